//! The instruction files of load plans, without their text. Most edits leave these as they are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::agents::{Cause, Delivery, Instruction, Kind, Listing, Target, Targets};
use crate::vfs::SharedPath;
use crate::vfs::paths::key;

/// One file of a plan.
#[derive(Debug, PartialEq)]
pub(crate) struct Load {
    pub path: SharedPath,
    pub real_path: PathBuf,
    /// How many imports lead here.
    pub depth: usize,
    pub delivery: Delivery,
    pub is_sent: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Loads {
    all: Arc<[Load]>,
    /// Positions in `all`, in the order of the real paths. Of one file, what is sent comes first.
    by_real_path: Arc<[usize]>,
}

impl Project {
    /// What `agent` loads at start-up in `cwd`, and what it leaves out.
    pub(crate) fn loads(&self, agent: Target, cwd: &Path) -> Loads {
        self.cached((agent, cwd.to_owned()), |project, (agent, cwd)| {
            let environment = project.environment(*agent, cwd);
            Loads::of(project, agent.model().map(|model| model.instructions(&environment)))
        })
    }

    /// The skills that `agent` finds there.
    pub(crate) fn listing(&self, agent: Target, cwd: &Path) -> Arc<Listing> {
        self.cached((agent, cwd.to_owned()), |project, (agent, cwd)| {
            let environment = project.environment(*agent, cwd);
            Arc::new(agent.model().map(|model| model.skills(&environment)).unwrap_or_default())
        })
    }

    /// The files that agents load in the root and that git ignores, each with the topmost ignored
    /// folder around it, or else itself.
    pub(crate) fn loaded_and_ignored(&self) -> BTreeMap<PathBuf, PathBuf> {
        let mut loaded: Vec<PathBuf> =
            Kind::settings_paths().map(|it| self.root.join(it)).collect();
        loaded.retain(|path| self.files.is_file(path));
        for agent in self.agents().among(Targets::MODELLED).iter() {
            let sent = self.loads(agent, &self.root);
            loaded
                .extend(sent.all().iter().filter(|it| it.is_sent).map(|it| it.path.to_path_buf()));
            // A listing reads every skill, so it is made only where it can add something.
            let folders = agent.skill_folders().map(|folder| self.root.join(folder));
            let mut entries = folders
                .flat_map(|at| self.files.entries(&at).into_iter().map(move |it| at.join(it.name)));
            if entries.any(|path| self.is_ignored(&path)) {
                loaded.extend(
                    self.listing(agent, &self.root).skills.iter().filter_map(|it| it.path.clone()),
                );
            }
        }
        let is_indexed = |path: &Path| self.index.file(path).is_some();
        loaded.retain(|it| {
            !is_indexed(it)
                && !is_indexed(&self.files.real_path(it))
                && !self.is_excluded(it, false)
        });
        let with_top = |path: PathBuf| {
            let top = path.ancestors().take_while(|at| self.is_ignored(at)).last()?.to_owned();
            Some((path, top))
        };
        loaded.into_iter().filter_map(with_top).collect()
    }

    /// A file and all that `agent` imports with it, whenever it loads that file.
    pub(crate) fn imports(&self, agent: Target, path: &Path) -> Loads {
        self.cached((agent, path.to_owned()), |project, (agent, path)| {
            let environment = project.environment(*agent, &project.root);
            Loads::of(project, agent.model().map(|model| model.with_imports(&environment, path)))
        })
    }
}

impl Loads {
    fn of(project: &Project, instructions: Option<Vec<Instruction>>) -> Loads {
        let load = |file: Instruction| Load {
            real_path: project.files.real_path(&file.path),
            is_sent: file.is_sent(),
            path: project.files.share(&file.path),
            depth: file.depth,
            delivery: file.delivery,
        };
        let all: Arc<[Load]> = instructions.into_iter().flatten().map(load).collect();
        let mut positions: Vec<usize> = (0..all.len()).collect();
        positions.sort_by_key(|&at| (key(&all[at].real_path), !all[at].is_sent));
        Loads { all, by_real_path: positions.into() }
    }

    pub(crate) fn all(&self) -> &[Load] {
        &self.all
    }

    /// What becomes of a file, under whichever name the agent finds it.
    pub(crate) fn find(&self, real_path: &Path) -> Option<&Load> {
        self.position(real_path).map(|at| &self.all[at])
    }

    /// Where in `all` that is.
    pub(crate) fn position(&self, real_path: &Path) -> Option<usize> {
        let key_at = |at: &usize| key(&self.all[*at].real_path);
        let next = self.by_real_path.partition_point(|at| key_at(at) < key(real_path));
        self.by_real_path.get(next).copied().filter(|at| key_at(at) == key(real_path))
    }
}

impl Load {
    pub(crate) fn cause(&self) -> Option<&Cause> {
        match &self.delivery {
            Delivery::Skipped(cause, _) => Some(cause),
            Delivery::Whole | Delivery::Cut(_) => None,
        }
    }
}
