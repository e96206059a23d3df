//! Looks for one name in many folders.

use std::path::{Path, PathBuf, is_separator};
use std::sync::{Arc, Mutex, PoisonError};

use super::lookups::{Folded, Key};
use super::paths::{child, is_within, native};
use super::tree::{Folder, Listing};
use super::{Revision, SharedPath, Snapshot};

/// A few threads may work on different snapshots at one time.
const KEPT_TABLES: usize = 3;

/// The folders that the paths in one text may start from. Most words start in none of them.
pub(crate) struct Bases<'a> {
    files: &'a Snapshot,
    folders: Vec<(&'a Path, Key, Arc<Listing>)>,
}

/// Any number of folders. What is found in it depends on the name alone, not on their listings.
pub(crate) struct Catalog {
    folders: Vec<(SharedPath, Arc<Folder>)>,
    tables: Mutex<Vec<(Revision, Table)>>,
}

/// Each name with the number of a folder that has it, sorted.
type Table = Arc<[(Folded, usize)]>;

impl<'a> Bases<'a> {
    pub(crate) fn new(files: &'a Snapshot, paths: impl IntoIterator<Item = &'a Path>) -> Bases<'a> {
        let open = |path| {
            let folder = files.folder(path);
            (path, folder.key, files.listing(&folder))
        };
        Bases { files, folders: paths.into_iter().map(open).collect() }
    }

    pub(crate) fn first(&self) -> Option<&'a Path> {
        self.folders.first().map(|&(path, ..)| path)
    }

    /// All but those in which `written` has not even its first part, in any letter case.
    pub(crate) fn that_may_have(
        &self,
        written: &str,
    ) -> impl Iterator<Item = &'a Path> + use<'a, '_> {
        let first = written.trim_start_matches("./").split(is_separator).next().unwrap_or_default();
        let may_leave = matches!(first, "" | ".")
            || written.as_bytes().windows(2).any(|pair| pair == b"..")
            || cfg!(windows) && first.contains(':');
        let name = (!may_leave && !self.files.reaches_any()).then(|| Folded::of(first.as_ref()));
        let may_have = move |(_, key, listing): &&(&Path, Key, Arc<Listing>)| {
            name.is_none_or(|name| {
                self.files.note(|| key.entry(name));
                listing.is_denied || listing.like(name).next().is_some()
            })
        };
        self.folders.iter().filter(may_have).map(|&(path, ..)| path)
    }
}

impl Catalog {
    /// `paths` are in the order of their bytes.
    pub(crate) fn new(files: &Snapshot, paths: &[SharedPath]) -> Catalog {
        let folders = paths.iter().map(|path| (path.clone(), files.folder(path))).collect();
        Catalog { folders, tables: Mutex::default() }
    }

    /// What has this name in those of the folders that are `top` or lie below it.
    pub(crate) fn find(&self, files: &Snapshot, top: &Path, name: &str) -> Vec<PathBuf> {
        let (folded, table) = (Folded::of(name.as_ref()), self.table(files));
        files.note(|| Key::anywhere(folded));
        let top = &*native(top);
        let path_of = |&(_, number): &(Folded, usize)| &*self.folders[number].0;
        let is_before = |row: &(Folded, usize)| {
            row.0.cmp(&folded).then_with(|| path_of(row).as_os_str().cmp(top.as_os_str())).is_lt()
        };
        let from = table[table.partition_point(is_before)..].iter();
        let start = top.as_os_str().as_encoded_bytes();
        let near = from.take_while(|row| row.0 == folded).map(path_of);
        let near = near.take_while(|path| path.as_os_str().as_encoded_bytes().starts_with(start));
        let paths = near.filter(|path| is_within(path, top)).map(|path| child(path, name));
        let mut paths: Vec<PathBuf> = paths.filter(|path| files.exists(path)).collect();
        paths.dedup();
        paths
    }

    fn table(&self, files: &Snapshot) -> Table {
        let as_of = files.last_change(&[Key::ANY_ENTRY]);
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = tables.iter().find(|(made_at, _)| *made_at == as_of) {
            return Arc::clone(table);
        }
        let mut table = Vec::new();
        for (number, (_, folder)) in self.folders.iter().enumerate() {
            let listing = files.listing(folder);
            table.extend(listing.entries.iter().map(|(name, _)| (Folded::of(name), number)));
        }
        table.sort_unstable();
        tables.truncate(KEPT_TABLES - 1);
        tables.insert(0, (as_of, table.into()));
        Arc::clone(&tables[0].1)
    }
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Catalog) -> bool {
        self.folders == other.folders
    }
}
