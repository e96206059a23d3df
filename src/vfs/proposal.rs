//! Files as they would be after a change, so that it can be tried before it is made.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths::{folder_of, rebased};
use super::{Disk, Node, Snapshot};
use crate::syntax::Source;

/// What some paths are to be. No path lies below another.
pub(crate) type Proposal = BTreeMap<PathBuf, Proposed>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Proposed {
    Text(Source),
    /// With what the link says.
    Link(PathBuf),
    /// Of the file or folder at this real path.
    Copy(PathBuf),
    Absent,
}

/// It reads through a snapshot, which so records whatever a trial depends on.
struct Overlay {
    base: Snapshot,
    /// With no link on the way to a path.
    entries: Proposal,
}

impl Snapshot {
    pub(crate) fn with_proposal(&self, proposal: &Proposal, root: &Path) -> Snapshot {
        let entries = proposal.iter().map(|(path, entry)| (self.real_entry(path), entry.clone()));
        let overlay = Overlay { base: self.clone(), entries: entries.collect() };
        Snapshot::of(Arc::new(overlay)).reaching(root)
    }

    /// `path` with the links on its way resolved, but not one at its end.
    pub(crate) fn real_entry(&self, path: &Path) -> PathBuf {
        self.real_path(folder_of(path)).join(path.file_name().unwrap_or_default())
    }

    /// All at or below `path` that is no folder, in order. No link is followed.
    pub(crate) fn leaves(&self, path: &Path) -> Vec<(PathBuf, Node)> {
        let mut pending = Vec::from_iter(self.locate(path).node.map(|it| (path.to_owned(), it)));
        let mut leaves = Vec::new();
        while let Some((path, node)) = pending.pop() {
            if node == Node::Folder {
                let inside = self.nodes(&path);
                pending.extend(inside.iter().rev().map(|(name, node)| (path.join(name), *node)));
            } else {
                leaves.push((path, node));
            }
        }
        leaves
    }
}

impl Overlay {
    /// The path in the base that `path` stands for, or else what is proposed for it.
    fn origin(&self, path: &Path) -> Result<PathBuf, &Proposed> {
        match path.ancestors().find_map(|at| self.entries.get_key_value(at)) {
            None => Ok(path.to_owned()),
            Some((at, Proposed::Copy(original))) if at == path => Ok(original.clone()),
            Some((at, Proposed::Copy(original))) => Ok(rebased(path, at, original)),
            Some((at, entry)) if at == path => Err(entry),
            Some(_) => Err(&Proposed::Absent),
        }
    }

    /// The names in a folder at or below which something is proposed.
    fn proposed_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = OsString> + 'a {
        let after = self.entries.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after
            .map_while(move |(path, _)| Some(path.strip_prefix(folder).ok()?.iter().next()?.into()))
    }
}

impl Disk for Overlay {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let saved = self.base.nodes(&self.origin(folder).map_err(|_| io::ErrorKind::NotFound)?);
        let mut entries: BTreeMap<_, _> = saved.iter().cloned().collect();
        for name in self.proposed_in(folder) {
            match self.node(&folder.join(&name)) {
                Some(node) => entries.insert(name, node),
                None => entries.remove(&name),
            };
        }
        Ok(entries.into_iter().collect())
    }

    fn kept_listing(&self, folder: &Path) -> Option<Arc<[(OsString, Node)]>> {
        let is_same = |path: PathBuf| self.node(&path) == self.base.locate(&path).node;
        let is_kept = self.proposed_in(folder).all(|name| is_same(folder.join(name)));
        Some(self.base.nodes(&self.origin(folder).ok().filter(|_| is_kept)?))
    }

    fn node(&self, path: &Path) -> Option<Node> {
        match self.origin(path) {
            Ok(origin) => {
                let implied = || self.proposed_in(path).next().map(|_| Node::Folder);
                self.base.locate(&origin).node.or_else(implied)
            }
            Err(Proposed::Link(_)) => Some(Node::Link),
            Err(Proposed::Text(_)) => Some(Node::File),
            Err(_) => None,
        }
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        match self.origin(path) {
            Ok(origin) => self.base.read(&origin).map(Arc::unwrap_or_clone),
            Err(Proposed::Text(source)) => Ok(source.clone()),
            Err(_) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        match self.origin(path) {
            Ok(origin) => self.base.size(&origin),
            Err(_) => Ok(self.read(path)?.bytes().len() as u64),
        }
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        let target = match self.origin(path) {
            Ok(origin) => self.base.link_target(&origin),
            Err(Proposed::Link(target)) => Some(target.clone()),
            Err(_) => None,
        };
        target.ok_or_else(|| io::ErrorKind::InvalidInput.into())
    }
}
