//! Where a change may write.

use std::path::{Path, PathBuf};

use super::Reason;
use crate::vfs::paths::{folder_of, name_of};
use crate::vfs::{REPOSITORY_MARKER, Snapshot};
use crate::workspace::config;

/// Real folders, each without the checkouts and projects that are nested in it.
#[derive(Debug, Clone)]
pub(crate) struct Bounds(Vec<PathBuf>);

impl Bounds {
    /// The innermost checkout or project that holds `path`, and at most the project at `root`.
    pub(crate) fn around(files: &Snapshot, root: &Path, path: &Path) -> Bounds {
        let is_top = |folder: &&Path| *folder == root || border(files, folder).is_some();
        let top = path.ancestors().find(is_top).unwrap_or(folder_of(path));
        Bounds(vec![files.real_path(top)])
    }

    /// Sorted.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.0
    }

    /// Whether the entries of a folder, given by its real path, may be changed.
    pub(super) fn admit(&self, files: &Snapshot, folder: &Path) -> Result<(), Reason> {
        let top = self.top_of(folder).ok_or(Reason::Outside)?;
        let mut between = folder.ancestors().take_while(|&above| above != top);
        between.find_map(|above| border(files, above)).map_or(Ok(()), Err)
    }

    /// The innermost of these folders that holds the real `folder`.
    pub(super) fn top_of(&self, folder: &Path) -> Option<&Path> {
        self.0.iter().rfind(|top| folder.starts_with(top)).map(PathBuf::as_path)
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<T: IntoIterator<Item = Bounds>>(all: T) -> Bounds {
        let mut folders: Vec<PathBuf> = all.into_iter().flat_map(|bounds| bounds.0).collect();
        folders.sort();
        folders.dedup();
        Bounds(folders)
    }
}

/// Why what is in `folder` does not belong to the project above it.
fn border(files: &Snapshot, folder: &Path) -> Option<Reason> {
    if name_of(folder) == REPOSITORY_MARKER {
        Some(Reason::Outside)
    } else if files.exists(&folder.join(REPOSITORY_MARKER)) {
        Some(Reason::OtherCheckout)
    } else {
        files.exists(&folder.join(config::FILE_NAME)).then_some(Reason::OtherProject)
    }
}
