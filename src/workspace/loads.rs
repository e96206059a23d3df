//! The instruction files of load plans, without their text. Most edits leave these as they are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::agents::{Cause, Delivery, Instruction, Listing, Target};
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
