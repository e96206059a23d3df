//! A project as it is now: disk and open buffers, configuration, parsed documents, the index of
//! agent files and the references between them.

pub mod config;
mod document;
mod file_system;
mod index;
mod kind;
mod names;
pub mod paths;
mod place;
mod project;
pub mod references;
mod scope;
mod skill;
mod walk;

use std::path::PathBuf;

pub use config::{Config, Severity};
pub use document::{DIRECTIVE_PREFIX, Document};
pub use file_system::FileSystem;
pub use index::{AgentFile, Index};
pub use kind::Kind;
pub use place::Place;
pub use project::Project;
pub use scope::{Scope, find_root};
pub use skill::Skill;
pub use walk::{Walk, may_matter};

use crate::syntax::Edit;

/// A change to a project that is made whole or not at all.
#[derive(Debug, Clone, Default)]
pub struct Change {
    /// Made first, at the paths as they are now.
    pub edits: Vec<(PathBuf, Vec<Edit>)>,
    pub new_files: Vec<(PathBuf, String)>,
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// Links to point at a new target, after the moves. Only the command line can make these.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Change {
    pub fn edit(path: impl Into<PathBuf>, edits: Vec<Edit>) -> Change {
        Change { edits: vec![(path.into(), edits)], ..Change::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.new_files.is_empty() && self.moves.is_empty()
    }
}
