//! A checkout as it was at an old revision: today's disk, with what has changed since put back
//! from git's objects. Whatever git takes for unchanged or ignored is so the same on both sides.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::repository::{Repository, Then, path_from};
use crate::syntax::Source;
use crate::vfs::paths::{folder_of, relative};
use crate::vfs::{Disk, LocalDisk, Node, REPOSITORY_MARKER, Snapshot};
use crate::workspace::{Base, Project, Rename};

/// How many new files of one size a removed one is compared with.
const MOST_COMPARED: usize = 100;

#[derive(Default)]
pub(crate) struct Revision {
    /// The entries of each folder that differ from today's. `None` was not there.
    entries: BTreeMap<PathBuf, BTreeMap<OsString, Option<Node>>>,
    blobs: BTreeMap<PathBuf, (Arc<Repository>, String)>,
    /// The checkout and its submodules, each with the tree that it is compared with.
    trees: Vec<(Arc<Repository>, String)>,
    untracked: Vec<PathBuf>,
    /// Why a submodule is not compared, as sentences.
    pub omissions: Vec<String>,
}

impl Revision {
    pub(crate) fn of(project: &Project, name: &str) -> Result<Arc<Revision>> {
        let read = || {
            let top = project.repository().map(|top| project.files.real_path(top));
            let mut revision = Revision::default();
            revision.rewind(Repository::open(top.as_deref(), &project.root)?, name)?;
            revision.drop_new_folders();
            anyhow::Ok(Arc::new(revision))
        };
        read().with_context(|| format!("cannot read the revision `{name}`"))
    }

    /// The project as it was, with those of `paths` indexed that were there. Both sides are judged
    /// by today's configuration.
    pub(crate) fn base_of(self: &Arc<Revision>, now: &Project, paths: &[PathBuf]) -> Base {
        let files = Snapshot::of(Arc::<Revision>::clone(self)).reaching(&now.root);
        let paths: Vec<PathBuf> = paths.iter().filter(|path| files.exists(path)).cloned().collect();
        let before = Project::new(&now.root, Arc::clone(&now.config), files).indexed(&paths);
        let revision = Arc::clone(self);
        Base::new(now, before, move || revision.renames())
    }

    /// The files and links that may differ from today's, by their real paths.
    pub(crate) fn touched(&self) -> BTreeSet<PathBuf> {
        let entries = self.entries.iter().flat_map(|(folder, entries)| {
            let files = entries.iter().filter(|(_, node)| **node != Some(Node::Folder));
            files.map(|(name, _)| folder.join(name))
        });
        let entries = entries.filter(|path| LocalDisk.node(path) != Some(Node::Folder));
        entries.chain(self.blobs.keys().cloned()).collect()
    }

    /// The default branch, and the commit at which the current one left it.
    pub(crate) fn of_default_branch(project: &Project) -> Result<(String, String)> {
        let top = project.repository().map(|top| project.files.real_path(top));
        Repository::open(top.as_deref(), &project.root)?.fork_point()
    }

    /// Those that git sees, and the files that were moved without telling it. Either is certain
    /// if the file has kept its name, or has the only text of its kind.
    fn renames(&self) -> Vec<Rename> {
        // Most changes remove no file, and git would compare the whole checkout once more.
        let kind_of = |path: &Path| LocalDisk.node(path).filter(|&node| node != Node::Folder);
        if self.blobs.keys().all(|path| kind_of(path).is_some()) {
            return Vec::new();
        }
        let of_tree = |(repository, tree): &(Arc<Repository>, String)| {
            repository.renames(tree).unwrap_or_default()
        };
        let mut pairs: Vec<(PathBuf, PathBuf, bool)> =
            self.trees.iter().flat_map(of_tree).collect();
        let mut by_size: BTreeMap<u64, Vec<&Path>> = BTreeMap::new();
        for path in &self.untracked {
            by_size.entry(LocalDisk.size(path).unwrap_or_default()).or_default().push(path);
        }
        let paired: BTreeSet<PathBuf> = pairs.iter().map(|(from, ..)| from.clone()).collect();
        let is_removed = |path: &&PathBuf| {
            !by_size.is_empty() && !paired.contains(*path) && LocalDisk.node(path).is_none()
        };
        for from in self.blobs.keys().filter(is_removed) {
            let Some(Ok(bytes)) = self.blob(from) else { continue };
            let alike =
                by_size.get(&(bytes.len() as u64)).into_iter().flatten().take(MOST_COMPARED);
            let mut same: Vec<&Path> =
                alike.copied().filter(|to| std::fs::read(to).is_ok_and(|it| it == bytes)).collect();
            if same.len() > 1 {
                same.retain(|to| to.file_name() == from.file_name());
            }
            if let [to] = same[..] {
                pairs.push((from.clone(), to.to_owned(), true));
            }
        }
        let mut twins: BTreeMap<&str, usize> = BTreeMap::new();
        let id_of = |path: &Path| self.blobs.get(path).map_or("", |(_, id)| id.as_str());
        for path in self.blobs.keys() {
            *twins.entry(id_of(path)).or_default() += 1;
        }
        let judged = |(from, to, is_identical): (PathBuf, PathBuf, bool)| {
            let (keeps_name, is_empty) = (
                from.file_name() == to.file_name(),
                LocalDisk.size(&to).is_ok_and(|size| size == 0),
            );
            let is_unique = twins.get(id_of(&from)) == Some(&1);
            let is_certain = is_unique && (keeps_name || is_identical && !is_empty);
            Rename { from, to, is_certain }
        };
        pairs.into_iter().map(judged).collect()
    }

    /// Git has no empty folders, so one that holds only new files was not there.
    fn drop_new_folders(&mut self) {
        let mut folders: BTreeSet<PathBuf> = self.entries.keys().cloned().collect();
        while let Some(folder) = folders.pop_last() {
            if self.list(&folder).is_ok_and(|entries| entries.is_empty())
                && self.node(&folder) == Some(Node::Folder)
            {
                self.set(&folder, None);
                folders.insert(folder_of(&folder).to_owned());
            }
        }
    }

    fn rewind(&mut self, repository: Repository, name: &str) -> Result<()> {
        let (tree, repository) = (repository.tree(name)?, Arc::new(repository));
        let top = &repository.top;
        for path in repository.untracked()? {
            self.set(&path, None);
            self.untracked.push(path);
        }
        for (path, then) in repository.changes(&tree)? {
            let id = match then {
                Then::Absent => {
                    // A folder may stand where this file is now.
                    self.entries_beside(&path).entry(name_of(&path)).or_insert(None);
                    continue;
                }
                Then::Other(id) => id,
                Then::Present(node, id) => {
                    self.set(&path, Some(node));
                    for folder in folder_of(&path).ancestors().take_while(|above| above != top) {
                        self.set(folder, Some(Node::Folder));
                    }
                    id
                }
            };
            self.blobs.insert(path, (Arc::clone(&repository), id));
        }
        for (path, commit) in repository.submodules(&tree)? {
            if LocalDisk.node(&path.join(REPOSITORY_MARKER)).is_some()
                && Repository::open(Some(&path), &path)
                    .and_then(|inner| self.rewind(inner, &commit))
                    .is_err()
            {
                let path = relative(&path, top);
                self.omissions
                    .push(format!("{path} lacks the commit {commit}, and is not compared"));
            }
        }
        self.trees.push((repository, tree));
        Ok(())
    }

    fn set(&mut self, path: &Path, node: Option<Node>) {
        self.entries_beside(path).insert(name_of(path), node);
    }

    fn entries_beside(&mut self, path: &Path) -> &mut BTreeMap<OsString, Option<Node>> {
        self.entries.entry(folder_of(path).to_owned()).or_default()
    }

    fn blob(&self, path: &Path) -> Option<io::Result<Vec<u8>>> {
        self.blobs.get(path).map(|(repository, id)| repository.blob(id))
    }
}

impl Disk for Revision {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let Some(changed) = self.entries.get(folder) else { return LocalDisk.list(folder) };
        let is_still_there = folder.ancestors().all(|at| LocalDisk.node(at) == Some(Node::Folder));
        let mut entries = if is_still_there { LocalDisk.list(folder)? } else { Vec::new() };
        entries.retain(|(name, _)| !changed.contains_key(name));
        entries.extend(changed.iter().filter_map(|(name, node)| Some((name.clone(), (*node)?))));
        Ok(entries)
    }

    fn node(&self, path: &Path) -> Option<Node> {
        let changed = self.entries.get(folder_of(path)).and_then(|all| all.get(&name_of(path)));
        changed.copied().unwrap_or_else(|| LocalDisk.node(path))
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        let today = LocalDisk.read(path);
        let Some(bytes) = self.blob(path) else { return today };
        let old = Source::decode(&bytes?);
        // Git stores line feeds, whatever it checks out.
        let is_converted =
            today.is_ok_and(|today| today.text().contains("\r\n")) && !old.text().contains('\r');
        Ok(if is_converted {
            Source::new(old.text().replace('\n', "\r\n"), old.encoding)
        } else {
            old
        })
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        if self.blobs.contains_key(path) {
            Ok(self.read(path)?.bytes().len() as u64)
        } else {
            LocalDisk.size(path)
        }
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        self.blob(path).map_or_else(|| LocalDisk.link_target(path), |bytes| Ok(path_from(&bytes?)))
    }
}

fn name_of(path: &Path) -> OsString {
    path.file_name().unwrap_or_default().to_owned()
}
