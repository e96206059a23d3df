//! A disk on which no link leads out of one folder.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::{Disk, LocalDisk, Node};
use crate::syntax::Source;

/// This machine's disk. A link below the folder counts as broken unless it ends below it too.
pub(crate) struct Confined(pub PathBuf);

impl Disk for Confined {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        LocalDisk.list(folder)
    }

    fn node(&self, path: &Path) -> Option<Node> {
        LocalDisk.node(path)
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        LocalDisk.read(self.admit(path)?)
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        LocalDisk.size(self.admit(path)?)
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        LocalDisk.link_target(self.admit(path)?)
    }
}

impl Confined {
    fn admit<'p>(&self, path: &'p Path) -> io::Result<&'p Path> {
        let is_link = path.starts_with(&self.0) && LocalDisk.node(path) == Some(Node::Link);
        // The link's own text can look harmless and leave through a second link.
        if is_link && !dunce::canonicalize(path)?.starts_with(&self.0) {
            return Err(io::Error::other("it is a link that leads out of the folder"));
        }
        Ok(path)
    }
}
