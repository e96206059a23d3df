//! Finds a project's files by their name, or by how their path ends.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Project, Walk};
use crate::vfs::paths::{ancestors, below, name_of};
use crate::vfs::{Catalog, SharedPath};

/// So few paths are found again faster than their memory is worth.
const FEW: usize = 8;
/// What more files or packages share than this says nothing about which is meant.
pub(crate) const MOST_NAMESAKES: usize = 100;

/// Files and folders of any kind that are not ignored, sorted.
type Paths = Arc<[SharedPath]>;

impl Project {
    pub(crate) fn files_named(&self, name: &str) -> Paths {
        self.files_named_below(&self.root, name)
    }

    pub(crate) fn files_named_below(&self, top: &Path, name: &str) -> Paths {
        if self.origin.is_loose {
            return Paths::default();
        }
        // A kept answer also spares its readers when some other folder comes or goes.
        let is_kept = self.files.is_tracked() && *top == *self.root
            || self.catalog(top).count(&self.files, top, name) > FEW;
        self.cached_if(is_kept, (top.to_owned(), name.to_owned()), |project, (top, name)| {
            let mut paths = project.catalog(top).find(&project.files, top, name);
            paths.retain(|path| {
                name_of(path) == name && project.files.exists(path) && !project.is_ignored(path)
            });
            paths.sort_unstable();
            paths.into()
        })
    }

    pub(crate) fn files_ending_in(&self, top: &Path, ending: &Path) -> Paths {
        self.namesakes(top, ending).last().unwrap_or_default()
    }

    /// What has the name of `path`, then what also has its folder's, and so on while any is left.
    pub(crate) fn namesakes(&self, top: &Path, path: &Path) -> impl Iterator<Item = Paths> {
        let mut folders = path.iter().rev().skip(1);
        let mut ending = PathBuf::from(name_of(path));
        std::iter::successors(Some(self.files_named_below(top, name_of(path))), move |found| {
            let folder = folders.next().filter(|_| !found.is_empty())?;
            let longer = Path::new(folder).join(&ending);
            let shorter = std::mem::replace(&mut ending, longer);
            Some(if found.len() > MOST_NAMESAKES {
                self.by_next_folder(top, shorter).get(folder).cloned().unwrap_or_default()
            } else {
                found.iter().filter(|it| it.ends_with(&ending)).cloned().collect()
            })
        })
    }

    fn by_next_folder(&self, top: &Path, ending: PathBuf) -> Arc<FxHashMap<OsString, Paths>> {
        self.cached((top.to_owned(), ending), |project, (top, ending)| {
            let mut groups = FxHashMap::<OsString, Vec<SharedPath>>::default();
            for path in &*project.files_ending_in(top, ending) {
                let folder = ancestors(path).nth(ending.iter().count()).map_or("", name_of);
                groups.entry(folder.into()).or_default().push(path.clone());
            }
            Arc::new(groups.into_iter().map(|(folder, paths)| (folder, paths.into())).collect())
        })
    }

    /// One that covers `top`. Where results last, it covers no more, so that they outlast a new
    /// folder elsewhere.
    pub(super) fn catalog(&self, top: &Path) -> Arc<Catalog> {
        self.cached_for(if self.files.is_tracked() { top } else { &self.root }, |project, top| {
            let walk = Walk::below(project, &project.root);
            let own = walk.has_folder(top).then_some(top);
            Arc::new(Catalog::new(&project.files, own.into_iter().chain(below(&walk.folders, top))))
        })
    }
}
