//! Which of a project's paths a clone would lack.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::syntax::lines;
use crate::vfs::Ignores;
use crate::vfs::paths::{folder_of, is_within, joined, key};

impl Project {
    /// Whether git would ignore a path, which need not exist.
    pub(crate) fn is_ignored(&self, path: &Path) -> bool {
        is_within(path, &self.root)
            && key(path) != key(&self.root)
            && self
                .ignores_inside(folder_of(path))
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

    /// The patterns for the entries of `folder`. `None` if the folder itself is ignored.
    pub(super) fn ignores_inside(&self, folder: &Path) -> Option<Ignores> {
        self.cached_for(folder, |project, folder| {
            Some(project.ignores_around(folder)?.entering(&project.files, folder))
        })
    }

    /// Those of the folders above `folder`. `None` if they hide it.
    pub(super) fn ignores_around(&self, folder: &Path) -> Option<Ignores> {
        let top = self.repository().unwrap_or(&self.root);
        if folder == top || !is_within(folder, top) {
            return Some(Ignores::default());
        }
        let above = self.ignores_inside(folder_of(folder));
        let shown = above.filter(|ignores| !ignores.hide(folder, true));
        // A project that lies in an ignored folder is still a project.
        shown.or_else(|| (folder == self.root).then(Ignores::default))
    }
}
