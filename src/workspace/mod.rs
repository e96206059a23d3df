//! A project as it is now: disk and open buffers, configuration, parsed documents, the index of
//! agent files and the references between them.

pub mod config;
mod document;
mod globs;
mod ignores;
mod index;
mod loads;
mod place;
mod project;
mod reads;
pub mod references;
mod scope;
mod skill;
mod surroundings;
mod walk;

pub use config::{Config, Severity};
pub use document::{DIRECTIVE_PREFIX, Document};
pub use index::{AgentFile, Index};
pub use loads::Load;
pub use place::Place;
pub use project::Project;
pub use reads::Reads;
pub use scope::{Scope, find_root, find_root_by};
pub use skill::Skill;
pub use walk::Walk;

pub use crate::agents::Kind;
