//! A project as it is now: disk and open buffers, configuration, parsed documents, and the index
//! of agent files.

mod affixes;
mod ancestors;
mod base;
mod bundle;
pub(crate) mod config;
mod document;
mod globs;
mod ignores;
mod index;
mod loads;
mod lookup;
mod overlap;
mod project;
mod reach;
mod reads;
mod role;
mod scope;
mod skill;
pub(crate) mod tasks;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use base::{Base, Rename};
pub(crate) use config::{Config, Severity};
pub(crate) use document::Document;
pub(crate) use index::{AgentFile, Index};
pub(crate) use loads::Load;
pub(crate) use lookup::MOST_NAMESAKES;
pub(crate) use overlap::Overlap;
pub(crate) use project::Project;
pub(crate) use reads::Reads;
pub(crate) use role::{FileRole, is_for_copying};
pub(crate) use scope::{Scope, find_root, find_root_by};
pub(crate) use skill::Skill;
pub(crate) use walk::Walk;

pub(crate) use crate::agents::Kind;
pub(crate) use crate::syntax::DIRECTIVE_PREFIX;
