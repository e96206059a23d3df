//! Files as they are at one moment: the disk, with the editor's buffers laid over it.
//!
//! A tracked [`Snapshot`] records what is looked up in it, misses included. A later snapshot tells from
//! those [`Dependencies`] whether a result still holds, so nothing else has to know what a change affects.

mod cancellation;
mod checkout;
mod confined;
mod dependencies;
mod disk;
pub(crate) mod generated;
mod ignores;
pub(crate) mod paths;
mod proposal;
mod queries;
mod search;
mod shared_path;
mod snapshot;
mod tree;

pub(crate) use cancellation::Cancellation;
pub(crate) use checkout::Checkout;
pub(crate) use confined::Confined;
pub(crate) use dependencies::Dependencies;
pub(crate) use disk::{Disk, LocalDisk, Node, within_limit};
pub(crate) use ignores::{IGNORE_FILE, Ignores, REPOSITORY_MARKER};
pub(crate) use proposal::{Proposal, Proposed};
pub(crate) use queries::{PathQuery, Query};
pub(crate) use search::{Bases, Catalog};
pub(crate) use shared_path::SharedPath;
pub(crate) use snapshot::{FileKind, FolderEntry, Snapshot, Touch};

/// Names one snapshot. A later one has a higher number.
type Revision = u64;
