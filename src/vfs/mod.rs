//! Files as they are at one moment: the disk, with the editor's buffers laid over it.
//!
//! A [`Snapshot`] can record what is looked up in it, misses included. A later snapshot tells from
//! those [`Lookups`] whether a result still holds, so nothing else has to know what a change affects.

mod cancellation;
mod disk;
mod facts;
mod following;
mod lookups;
pub mod paths;
mod search;
mod snapshot;
mod tree;

pub use cancellation::Cancellation;
pub use disk::{Disk, LocalDisk, Node, within_limit};
pub use facts::Fact;
pub use lookups::Lookups;
pub use search::{Bases, Catalog};
pub use snapshot::{FileKind, FolderEntry, Snapshot, Touch};

/// Names one snapshot. A later one has a higher number.
type Revision = u64;
