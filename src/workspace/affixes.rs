//! Finds a project's files and folders by how their names start or end.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Project, Walk};
use crate::vfs::paths::child;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Start,
    End,
}

/// Every entry of the walked folders, sorted by its name as that is read from one side.
#[derive(PartialEq)]
pub(super) struct Affixes {
    side: Side,
    walk: Arc<Walk>,
    rows: Vec<Row>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    key: Box<[u8]>,
    /// Positions in the walk's folders, and in that folder's listing.
    folder: usize,
    entry: usize,
}

impl Affixes {
    pub(super) fn of(project: &Project, side: Side) -> Arc<Affixes> {
        project.cached(side, |project, &side| {
            let (walk, mut rows) = (Walk::below(project, &project.root), Vec::new());
            for (folder, path) in walk.folders.iter().enumerate() {
                for (entry, (name, _)) in project.files.nodes(path).iter().enumerate() {
                    rows.push(Row { key: side.key(name.as_encoded_bytes()), folder, entry });
                }
            }
            rows.sort_unstable();
            Arc::new(Affixes { side, walk, rows })
        })
    }

    /// The entries with this affix, in any case of its ASCII letters.
    pub(super) fn find<'a>(
        &'a self,
        project: &'a Project,
        affix: &str,
    ) -> impl ExactSizeIterator<Item = PathBuf> + use<'a> {
        let key = self.side.key(affix.as_bytes());
        let from = &self.rows[self.rows.partition_point(|row| row.key < key)..];
        from[..from.partition_point(|row| row.key.starts_with(&key))].iter().map(|row| {
            let folder = &self.walk.folders[row.folder];
            let nodes = project.files.nodes(folder);
            nodes.get(row.entry).map(|(name, _)| child(folder, name)).unwrap_or_default()
        })
    }
}

impl Side {
    fn key(self, name: &[u8]) -> Box<[u8]> {
        let mut key = name.to_ascii_lowercase();
        if self == Side::End {
            key.reverse();
        }
        key.into()
    }
}
