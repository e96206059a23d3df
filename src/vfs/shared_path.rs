//! Paths that are held in many places and stored once.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ffi::OsStr;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::native;

/// Cheap to clone. It is compared, hashed and sorted by its bytes, not by its components.
#[derive(Debug, Clone)]
pub(crate) struct SharedPath(Arc<Path>);

impl SharedPath {
    pub(crate) fn as_path(&self) -> &Path {
        &self.0
    }
}

impl Deref for SharedPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for SharedPath {
    fn as_ref(&self) -> &Path {
        self
    }
}

impl Borrow<OsStr> for SharedPath {
    fn borrow(&self) -> &OsStr {
        self.as_os_str()
    }
}

impl From<&Path> for SharedPath {
    fn from(path: &Path) -> SharedPath {
        SharedPath(native(path).into())
    }
}

impl From<PathBuf> for SharedPath {
    fn from(path: PathBuf) -> SharedPath {
        path.as_path().into()
    }
}

impl PartialEq for SharedPath {
    fn eq(&self, other: &SharedPath) -> bool {
        self.as_os_str() == other.as_os_str()
    }
}

impl Eq for SharedPath {}

impl PartialOrd for SharedPath {
    fn partial_cmp(&self, other: &SharedPath) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for SharedPath {
    fn cmp(&self, other: &SharedPath) -> Ordering {
        self.as_os_str().cmp(other.as_os_str())
    }
}

impl Hash for SharedPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_os_str().hash(state);
    }
}
