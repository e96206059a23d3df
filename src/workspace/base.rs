//! A project as it was before a change, and what the change renamed.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use crate::vfs::paths::{ancestors, is_within, rebased};

pub(crate) struct Base {
    pub project: Project,
    /// What skills, commands and subagents were called then, and none is now.
    pub lost_names: FxHashSet<String>,
    /// Finding them may read every removed file, and few runs ask.
    renames: LazyLock<Renames, Box<dyn FnOnce() -> Renames + Send>>,
}

/// Of a file or a folder.
#[derive(Debug, Clone)]
pub(crate) struct Rename {
    pub from: PathBuf,
    pub to: PathBuf,
    /// False where only a likeness of the texts suggests it.
    pub is_certain: bool,
}

struct Renames {
    by_old_path: BTreeMap<PathBuf, Rename>,
    old_paths: FxHashMap<PathBuf, PathBuf>,
}

impl Base {
    /// Both projects are indexed.
    pub(crate) fn new(
        now: &Project,
        before: Project,
        renames: impl FnOnce() -> Vec<Rename> + Send + 'static,
    ) -> Base {
        let lost = before.index.all_names().filter(|name| !now.index.has_name(name));
        let lost_names = lost.map(str::to_owned).collect();
        let indexed = move || {
            let all = renames();
            let old_paths = all.iter().map(|it| (it.to.clone(), it.from.clone())).collect();
            Renames {
                by_old_path: all.into_iter().map(|it| (it.from.clone(), it)).collect(),
                old_paths,
            }
        };
        Base { project: before, lost_names, renames: LazyLock::new(Box::new(indexed)) }
    }

    /// Where the file that is now at `path` was.
    pub(crate) fn earlier_path(&self, path: &Path) -> PathBuf {
        let moved = |at: &Path| Some(rebased(path, at, self.renames.old_paths.get(at)?));
        let is_new = !self.project.files.exists(path);
        ancestors(path).filter(|_| is_new).find_map(moved).unwrap_or_else(|| path.to_owned())
    }

    /// What became of a file or a folder that `now` lacks, if it or a folder above it was renamed.
    pub(crate) fn rename_of(&self, now: &Project, path: &Path) -> Option<Rename> {
        let mut gone = ancestors(path).take_while(|at| !now.files.exists(at));
        gone.find_map(|at| {
            let found = self.renames.by_old_path.get(at).cloned().or_else(|| self.of_folder(at))?;
            let to = Some(rebased(path, at, &found.to)).filter(|to| now.files.exists(to))?;
            Some(Rename { from: path.to_owned(), to, ..found })
        })
    }

    /// Git knows only files. A folder was renamed if most of those that left it went to one new folder.
    fn of_folder(&self, folder: &Path) -> Option<Rename> {
        const MOST_COMPARED: usize = 200;
        let after =
            self.renames.by_old_path.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let inside = after.map(|(_, rename)| rename).take_while(|it| is_within(&it.from, folder));
        let (mut counts, mut total) = (BTreeMap::<&Path, usize>::new(), 0);
        for Rename { from, to, .. } in inside.take(MOST_COMPARED) {
            let rest = from.strip_prefix(folder).ok()?;
            total += 1;
            if let Some(new) = ancestors(to).nth(rest.iter().count()).filter(|_| to.ends_with(rest))
            {
                *counts.entry(new).or_default() += 1;
            }
        }
        let (new, count) = counts
            .into_iter()
            .find(|&(new, count)| 2 * count > total && !self.project.files.exists(new))?;
        Some(Rename { from: folder.to_owned(), to: new.to_owned(), is_certain: count == total })
    }
}
