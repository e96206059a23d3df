//! The change that makes a proposal come true.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::{Change, Reason, Rejection, Visibility};
use crate::vfs::paths::rebased;
use crate::vfs::{Proposal, Proposed, Snapshot};
use crate::workspace::Project;

/// Of a file, a link, or a folder with all that is in it.
#[derive(Debug, Clone)]
pub(crate) struct Removal {
    pub path: PathBuf,
    /// The digest of what was there when the change was computed.
    basis: u64,
}

impl Change {
    /// It is up to the caller to replace no text that would be lost.
    pub(crate) fn of_proposal(project: &Project, proposal: &Proposal) -> Result<Change, Rejection> {
        let (mut change, files) = (Change::around(project, &project.root), &project.files);
        for (path, entry) in proposal {
            change.check_entry(files, path)?;
            let is_link = files.is_link(path);
            if let (Proposed::Text(new), Ok(old), false) = (entry, files.read(path), is_link) {
                change.replace(files, path, &old, new)?;
                continue;
            }
            if is_link || files.exists(path) {
                change.removals.push(Removal { path: path.clone(), basis: digest(files, path) });
            }
            match entry {
                Proposed::Text(new) => _ = change.new_files.insert(path.clone(), new.text().into()),
                Proposed::Link(target) => change.link(files, path, target.clone())?,
                Proposed::Copy(original) => change.copy(project, original, path)?,
                Proposed::Absent => {}
            }
        }
        Ok(change)
    }

    /// What git does not see stays behind.
    fn copy(&mut self, project: &Project, original: &Path, to: &Path) -> Result<(), Rejection> {
        let files = &project.files;
        self.check_bounds(files, original)?;
        let (visibility, mut copies) = (Visibility::around(files, self, to), Vec::new());
        for (file, _) in files.leaves(original).into_iter().filter(|it| !project.is_ignored(&it.0))
        {
            let copy = if file == original { to.to_owned() } else { rebased(&file, original, to) };
            match visibility.check_transfer(&file, &copy) {
                Err(rejection) if rejection.reason == Reason::SharesText && file != original => {}
                checked => copies.push(checked.map(|()| (file, copy))?),
            }
        }
        self.copies.extend(copies);
        Ok(())
    }
}

impl Removal {
    /// Whether the path still holds what it held.
    pub(crate) fn check(&self, files: &Snapshot) -> Result<(), Rejection> {
        let is_same = digest(files, &self.path) == self.basis;
        if is_same { Ok(()) } else { Err(Reason::Stale.at(&self.path)) }
    }
}

fn digest(files: &Snapshot, path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (leaf, _) in files.leaves(path) {
        match files.link_target(&leaf) {
            Some(target) => target.hash(&mut hasher),
            None => (files.read(&leaf).ok(), files.size(&leaf).ok()).hash(&mut hasher),
        }
        leaf.hash(&mut hasher);
    }
    hasher.finish()
}
