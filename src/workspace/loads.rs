//! The instruction files of load plans, without their text. Most edits leave these as they are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::agents::{Cause, Delivery, Instruction, Listing, Target};
use crate::vfs::SharedPath;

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
pub(crate) struct Loads(Arc<[Load]>);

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
    pub(super) fn imports(&self, agent: Target, path: &Path) -> Loads {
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
        Loads(instructions.into_iter().flatten().map(load).collect())
    }

    pub(crate) fn all(&self) -> &[Load] {
        &self.0
    }

    /// What becomes of a file, under whichever name the agent finds it.
    pub(crate) fn find(&self, real_path: &Path) -> Option<&Load> {
        let found = || self.0.iter().filter(|load| load.real_path == real_path);
        found().find(|load| load.is_sent).or_else(|| found().next())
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
