//! What a project was in its history. Only git's plumbing is asked, and it uses no network.

mod repository;
mod revision;

pub(crate) use repository::{Absent, Repository};
pub(crate) use revision::Revision;
