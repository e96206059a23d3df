//! Where saved files come from.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::syntax::{MAX_FILE_BYTES, Source};

/// A tree of saved files. No path that it is given leads through a link.
pub(crate) trait Disk: Send + Sync {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>>;

    /// A sorted listing that exists already, and so need not be copied.
    fn kept_listing(&self, _folder: &Path) -> Option<Arc<[(OsString, Node)]>> {
        None
    }

    /// One entry, for a folder that may be entered but not listed.
    fn node(&self, path: &Path) -> Option<Node>;

    fn read(&self, path: &Path) -> io::Result<Source>;

    fn size(&self, path: &Path) -> io::Result<u64>;

    fn link_target(&self, path: &Path) -> io::Result<PathBuf>;
}

/// What an entry of a folder is, before links are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Node {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Special,
}

/// This machine's disk.
pub(crate) struct LocalDisk;

impl Disk for LocalDisk {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let describe =
            |entry: fs::DirEntry| Some((entry.file_name(), entry.file_type().ok()?.into()));
        Ok(fs::read_dir(folder)?.flatten().filter_map(describe).collect())
    }

    fn node(&self, path: &Path) -> Option<Node> {
        Some(fs::symlink_metadata(path).ok()?.file_type().into())
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        let mut options = fs::OpenOptions::new();
        // Opening a named pipe would otherwise wait for a writer.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NONBLOCK | libc::O_NOCTTY,
        );
        let file = options.read(true).open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::with_capacity(within_limit(metadata.len())?);
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(Source::decode(&bytes))
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        Ok(fs::metadata(path)?.len())
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(dunce::simplified(&fs::read_link(path)?).to_owned())
    }
}

impl From<fs::FileType> for Node {
    fn from(file_type: fs::FileType) -> Node {
        match file_type {
            _ if file_type.is_symlink() => Node::Link,
            _ if file_type.is_dir() => Node::Folder,
            _ if file_type.is_file() => Node::File,
            _ => Node::Special,
        }
    }
}

pub(crate) fn within_limit(bytes: u64) -> io::Result<usize> {
    usize::try_from(bytes).ok().filter(|_| bytes <= MAX_FILE_BYTES).ok_or_else(|| {
        let message = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    })
}
