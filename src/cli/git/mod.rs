//! A checkout as it was at an old revision: today's disk, with what has changed since put back
//! from git's objects. Whatever git takes for unchanged or ignored is so the same on both sides.

mod repository;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::output;
use crate::syntax::Source;
use crate::vfs::paths::{folder_of, relative};
use crate::vfs::{Disk, LocalDisk, Node, REPOSITORY_MARKER};
use crate::workspace::Project;
use repository::{Repository, Then, path_from};

#[derive(Default)]
pub(super) struct Revision {
    /// The entries of each folder that differ from today's. `None` was not there.
    entries: BTreeMap<PathBuf, BTreeMap<OsString, Option<Node>>>,
    blobs: BTreeMap<PathBuf, (Arc<Repository>, String)>,
}

impl Revision {
    pub(super) fn of(project: &Project, name: &str) -> Result<Revision> {
        let read = || {
            let top = project.repository().map(|top| project.files.real_path(top));
            let mut revision = Revision::default();
            revision.rewind(Repository::open(top, &project.root)?, name)?;
            anyhow::Ok(revision)
        };
        read().with_context(|| format!("cannot read the revision `{name}`"))
    }

    fn rewind(&mut self, repository: Repository, name: &str) -> Result<()> {
        let (tree, repository) = (repository.tree(name)?, Arc::new(repository));
        let top = &repository.top;
        for path in repository.untracked()? {
            self.set(&path, None);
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
                && Repository::open(Some(path.clone()), &path)
                    .and_then(|inner| self.rewind(inner, &commit))
                    .is_err()
            {
                let path = relative(&path, top);
                output::warning(&format!("{path} lacks the commit {commit}, and is not compared"));
            }
        }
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
