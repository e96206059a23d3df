//! Looks for one name in many folders, or among the many names of one.

use std::path::{Path, is_separator};
use std::sync::{Arc, Mutex, PoisonError};

use super::dependencies::{Folded, Key};
use super::paths::{child, is_within, native};
use super::tree::{Folder, Listing};
use super::{PathQuery, Revision, SharedPath, Snapshot};
use crate::syntax::similar::SortedNames;

/// A few threads may work on different snapshots at one time.
const KEPT_TABLES: usize = 3;
/// So few names are sorted again faster than their memory is worth.
const FEW_NAMES: usize = 32;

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
type Table = Arc<Vec<(Folded, usize)>>;

impl<'a> Bases<'a> {
    pub(crate) fn new(files: &'a Snapshot, paths: impl IntoIterator<Item = &'a Path>) -> Bases<'a> {
        let open = |path| {
            let folder = files.folder(path);
            (path, folder.key, files.listing(&folder))
        };
        Bases { files, folders: paths.into_iter().map(open).collect() }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &'a Path> {
        self.folders.iter().map(|&(path, ..)| path)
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
    pub(crate) fn new<'a>(
        files: &Snapshot,
        paths: impl Iterator<Item = &'a SharedPath>,
    ) -> Catalog {
        let folders = paths.map(|path| (path.clone(), files.folder(path))).collect();
        Catalog { folders, tables: Mutex::default() }
    }

    /// What has this name in some letter case, in those of the folders that are `top` or lie below it.
    pub(crate) fn find(&self, files: &Snapshot, top: &Path, name: &str) -> Vec<SharedPath> {
        let (folded, table) = (Folded::of(name.as_ref()), self.table(files));
        let mut numbers: Vec<usize> =
            self.rows(files, &table, top, folded).into_iter().flatten().map(|row| row.1).collect();
        numbers.dedup();
        let mut paths = Vec::new();
        for (path, folder) in numbers.into_iter().map(|number| &self.folders[number]) {
            paths.extend(
                files.listing(folder).like(folded).map(|name| files.shared(&child(path, name))),
            );
        }
        paths
    }

    /// How many paths `find` gives.
    pub(crate) fn count(&self, files: &Snapshot, top: &Path, name: &str) -> usize {
        let table = self.table(files);
        self.rows(files, &table, top, Folded::of(name.as_ref())).map(<[_]>::len).iter().sum()
    }

    /// The rows of `top` itself, and those of the folders below it.
    fn rows<'t>(
        &self,
        files: &Snapshot,
        table: &'t [(Folded, usize)],
        top: &Path,
        name: Folded,
    ) -> [&'t [(Folded, usize)]; 2] {
        files.note(|| Key::anywhere(name));
        let from = &table[table.partition_point(|row| row.0 < name)..];
        if from.first().is_none_or(|row| row.0 != name) {
            return [&[], &[]];
        }
        let named = &from[..from.partition_point(|row| row.0 == name)];
        let path_of = |row: &(Folded, usize)| self.folders[row.1].0.as_path();
        let (top, start) = (native(top), native(top).join(""));
        let from = |first: &Path| {
            &named[named.partition_point(|row| path_of(row).as_os_str() < first.as_os_str())..]
        };
        let (own, inner) = (from(&top), from(&start));
        let own = &own[..own.len() - inner.len()];
        [
            &own[..own.partition_point(|row| path_of(row).as_os_str() == top.as_os_str())],
            &inner[..inner.partition_point(|row| is_within(path_of(row), &top))],
        ]
    }

    fn table(&self, files: &Snapshot) -> Table {
        let as_of = files.last_change(&[Key::ANY_ENTRY]);
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, table)) = tables.iter().find(|(made_at, _)| *made_at == as_of) {
            return Arc::clone(table);
        }
        let listings: Vec<_> =
            self.folders.iter().map(|(_, folder)| files.listing(folder)).collect();
        let mut table = Vec::with_capacity(listings.iter().map(|it| it.entries.len()).sum());
        for (number, listing) in listings.iter().enumerate() {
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

impl Snapshot {
    /// The names in a folder, to find the one that a wrong name stands for.
    pub(crate) fn sorted_names(&self, folder: &Path) -> Arc<SortedNames> {
        self.query_about(folder, NamesIn)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct NamesIn;

impl PathQuery for NamesIn {
    type Value = Arc<SortedNames>;

    fn compute(&self, files: &Snapshot, folder: &SharedPath) -> Arc<SortedNames> {
        Arc::new(SortedNames::new(files.entries(folder).iter().filter_map(|it| it.name.to_str())))
    }

    fn is_worth_keeping(names: &Arc<SortedNames>) -> bool {
        names.len() > FEW_NAMES
    }
}
