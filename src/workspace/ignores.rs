//! Which paths the .gitignore files hide. Only those count, since only they are checked in and so
//! are the same on every machine.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxBuildHasher;

use super::Project;
use crate::syntax::lines;
use crate::vfs::paths::{child, folder_of, is_within, joined, key};
use crate::vfs::{Fact, Snapshot};

pub(super) const REPOSITORY_MARKER: &str = ".git";
const FILE_NAME: &str = ".gitignore";

/// The .gitignore files that apply in a folder, the nearest last.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Ignores(Arc<[IgnoreFile]>);

#[derive(Clone)]
struct IgnoreFile {
    patterns: Arc<Gitignore>,
    /// Of its place and its text.
    digest: u64,
}

impl Project {
    /// Whether git would ignore a path, which need not exist.
    pub(crate) fn is_ignored(&self, path: &Path) -> bool {
        is_within(path, &self.root)
            && key(path) != key(&self.root)
            && Ignores::inside(self, folder_of(path))
                .is_none_or(|ignores| ignores.hide(path, self.files.is_folder(path)))
    }

    /// Whether a path lies in a submodule, which a clone may well have left empty.
    pub(crate) fn is_in_submodule(&self, path: &Path) -> bool {
        let submodules: Arc<[PathBuf]> = self.cached((), |project, ()| {
            let top = project.repository().unwrap_or(&project.root);
            let source = project.files.read(&top.join(".gitmodules")).unwrap_or_default();
            let settings = lines(source.text()).filter_map(|line| line.split_once('='));
            let paths = settings.filter(|(name, _)| name.trim() == "path");
            paths.map(|(_, path)| joined(top, path.trim().trim_matches('"'))).collect()
        });
        submodules.iter().any(|submodule| is_within(path, submodule))
    }
}

impl Ignores {
    /// Those that apply to the entries of `folder`. `None` if the folder itself is ignored.
    pub(super) fn inside(project: &Project, folder: &Path) -> Option<Ignores> {
        project.cached_for(folder, |project, folder| {
            Some(Ignores::around(project, folder)?.entering(&project.files, folder))
        })
    }

    /// Those of the folders above `folder`. `None` if they hide it.
    pub(super) fn around(project: &Project, folder: &Path) -> Option<Ignores> {
        let top = project.repository().unwrap_or(&project.root);
        if folder == top || !is_within(folder, top) {
            return Some(Ignores::default());
        }
        let above = Ignores::inside(project, folder_of(folder));
        let shown = above.filter(|ignores| !ignores.hide(folder, true));
        // A project that lies in an ignored folder is still a project.
        shown.or_else(|| (folder == project.root).then(Ignores::default))
    }

    pub(super) fn entering(&self, files: &Snapshot, folder: &Path) -> Ignores {
        let has = files.names_in(folder);
        let is_checkout = has(REPOSITORY_MARKER) && files.exists(&child(folder, REPOSITORY_MARKER));
        let above = if is_checkout { Ignores::default() } else { self.clone() };
        let path = has(FILE_NAME).then(|| child(folder, FILE_NAME));
        match path.filter(|path| files.is_file(path)).and_then(|path| files.fact(Parsed(path))) {
            Some(own) => Ignores(above.0.iter().cloned().chain([own]).collect()),
            None => above,
        }
    }

    /// For an entry of the folder that these apply in.
    pub(super) fn hide(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|file| file.patterns.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Parsed(PathBuf);

impl Fact for Parsed {
    type Value = Option<IgnoreFile>;

    fn compute(&self, files: &Snapshot) -> Option<IgnoreFile> {
        let source = files.read(&self.0).ok()?;
        let mut builder = GitignoreBuilder::new(folder_of(&self.0));
        for line in source.text().lines() {
            // Git passes over a pattern that it cannot read, too.
            _ = builder.add_line(None, line);
        }
        let digest = FxBuildHasher.hash_one((&self.0, source.text()));
        Some(IgnoreFile { patterns: Arc::new(builder.build().ok()?), digest })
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
