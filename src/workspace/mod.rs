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
