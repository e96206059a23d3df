//! Which paths the .gitignore files hide. Only those count for findings, since only they are
//! checked in and so are the same on every machine.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::paths::{bytes_below, child};
use super::{PathQuery, SharedPath, Snapshot};
use crate::syntax::Gitignore;

pub(crate) const REPOSITORY_MARKER: &str = ".git";
pub(crate) const IGNORE_FILE: &str = ".gitignore";

/// The .gitignore files that apply in a folder, the nearest last.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ignores(Arc<[Arc<IgnoreFile>]>);

struct IgnoreFile {
    folder: SharedPath,
    patterns: Gitignore,
    /// Of its place and its text.
    digest: u64,
}

impl Ignores {
    /// Those that apply in a subfolder. Another checkout has only its own.
    pub(crate) fn entering(&self, files: &Snapshot, folder: &Path) -> Ignores {
        let is_checkout = files.has_entry(folder, REPOSITORY_MARKER)
            && files.exists(&child(folder, REPOSITORY_MARKER));
        if is_checkout { Ignores::default() } else { self.clone() }.and_that_of(files, folder)
    }

    pub(crate) fn and_that_of(self, files: &Snapshot, folder: &Path) -> Ignores {
        let own =
            files.has_entry(folder, IGNORE_FILE).then(|| files.query_about(folder, IgnoreFileIn));
        match own.flatten() {
            Some(own) => self.and(own),
            None => self,
        }
    }

    /// With patterns that start in `folder` and are not read from the snapshot.
    pub(crate) fn and_text(&self, folder: &Path, text: &str) -> Ignores {
        self.and(IgnoreFile::new(folder.into(), text))
    }

    fn and(&self, file: Arc<IgnoreFile>) -> Ignores {
        Ignores(self.0.iter().cloned().chain([file]).collect())
    }

    /// For an entry of the folder that these apply in.
    pub(crate) fn hide(&self, path: &Path, is_folder: bool) -> bool {
        let verdict = |file: &Arc<IgnoreFile>| {
            file.patterns.hides(&bytes_below(path, &file.folder)?, is_folder)
        };
        self.0.iter().rev().find_map(verdict).unwrap_or(false)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct IgnoreFileIn;

impl PathQuery for IgnoreFileIn {
    type Value = Option<Arc<IgnoreFile>>;

    fn compute(&self, files: &Snapshot, folder: &SharedPath) -> Self::Value {
        Some(IgnoreFile::new(folder.clone(), files.read(&child(folder, IGNORE_FILE)).ok()?.text()))
    }
}

impl IgnoreFile {
    fn new(folder: SharedPath, text: &str) -> Arc<IgnoreFile> {
        let digest = FxBuildHasher.hash_one((&folder, text));
        Arc::new(IgnoreFile { folder, patterns: Gitignore::parse(text), digest })
    }
}

impl PartialEq for IgnoreFile {
    fn eq(&self, other: &IgnoreFile) -> bool {
        self.digest == other.digest
    }
}

impl Eq for IgnoreFile {}

impl Hash for IgnoreFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}
