//! Keeps a change from moving anything into or out of git's sight.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Change, Reason, Rejection};
use crate::syntax::Source;
use crate::vfs::paths::{folder_of, name_of};
use crate::vfs::{Checkout, IGNORE_FILE, Ignores, Node, REPOSITORY_MARKER, Snapshot};

/// Compares what git sees before a change with what it sees after it.
pub(super) struct Visibility<'a> {
    files: &'a Snapshot,
    change: &'a Change,
    checkout: Checkout,
}

/// A real path with the patterns that apply to it, which are `None` inside an ignored folder.
struct Entry {
    path: PathBuf,
    patterns: Option<Ignores>,
}

#[derive(Clone, Copy)]
enum Time {
    Before,
    After,
}

impl<'a> Visibility<'a> {
    pub(super) fn around(files: &'a Snapshot, change: &'a Change, path: &Path) -> Visibility<'a> {
        let folder = files.real_path(folder_of(path));
        let repository = folder.ancestors().find(|at| files.exists(&at.join(REPOSITORY_MARKER)));
        let top = repository.or(change.bounds.top_of(&folder)).unwrap_or(&folder);
        Visibility { files, change, checkout: Checkout::at(top) }
    }

    /// For a file, a link, or a folder with all that is in it.
    pub(super) fn check_move(&self, from: &Path, to: &Path) -> Result<(), Rejection> {
        let is_folder = self.files.is_folder(from) && !self.files.is_link(from);
        self.compare(&self.entry(from, Time::Before), &self.entry(to, Time::After), is_folder)
    }

    /// For text that goes from one file to another.
    pub(super) fn check_transfer(&self, from: &Path, to: &Path) -> Result<(), Rejection> {
        let source = self.entry(&self.files.real_path(from), Time::Before);
        // Agents take `CLAUDE.local.md` and its like for private, even before it is ignored.
        let is_private = source.is_hidden(false) || name_of(from).contains(".local.");
        match (is_private && !self.checkout.tracks(&source.path), self.entry(to, Time::After)) {
            (true, new) if !new.is_hidden(false) => Err(Reason::SharesText.at(to)),
            (false, new) if new.is_hidden(false) => Err(Reason::HidesText.at(to)),
            _ => Ok(()),
        }
    }

    fn compare(&self, old: &Entry, new: &Entry, is_folder: bool) -> Result<(), Rejection> {
        let was_hidden = old.is_hidden(is_folder) && !self.checkout.tracks(&old.path);
        match (was_hidden, new.is_hidden(is_folder)) {
            (true, true) => return Ok(()),
            _ if is_folder => {}
            (true, false) => return Err(Reason::Exposed.at(&old.path)),
            (false, true) => return Err(Reason::Hidden.at(&old.path)),
            (false, false) => return Ok(()),
        }
        let before = old.patterns_inside(&self.ignore_file(&old.path, Time::Before));
        let after = new.patterns_inside(&self.ignore_file(&old.path, Time::After));
        let nodes = self.files.nodes(&old.path);
        nodes.iter().filter(|(name, _)| name != REPOSITORY_MARKER).try_for_each(|(name, node)| {
            let old = Entry { path: old.path.join(name), patterns: before.clone() };
            let new = Entry { path: new.path.join(name), patterns: after.clone() };
            self.compare(&old, &new, *node == Node::Folder)
        })
    }

    /// Links on the way to `path` are followed, but not one at its end.
    fn entry(&self, path: &Path, time: Time) -> Entry {
        let (top, folder) = (&self.checkout.top, self.files.real_path(folder_of(path)));
        let path = folder.join(path.file_name().unwrap_or_default());
        let mut entry = Entry { path: top.clone(), patterns: Some(self.checkout.excludes()) };
        for name in path.strip_prefix(top).into_iter().flatten() {
            let own = self.ignore_file(&entry.path, time);
            let patterns = if entry.path == *top {
                entry.patterns.map(|outer| outer.and_text(top, own.text()))
            } else {
                entry.patterns_inside(&own)
            };
            entry = Entry { path: entry.path.join(name), patterns };
        }
        entry
    }

    fn ignore_file(&self, folder: &Path, time: Time) -> Arc<Source> {
        let path = folder.join(IGNORE_FILE);
        let source = self.files.read(&path).unwrap_or_default();
        let rewrite = self.change.rewrites.get(&path).filter(|_| matches!(time, Time::After));
        rewrite.and_then(|rewrite| rewrite.applied_to(&source).ok()).map_or(source, Arc::new)
    }
}

impl Entry {
    fn is_hidden(&self, is_folder: bool) -> bool {
        self.patterns.as_ref().is_none_or(|patterns| patterns.hide(&self.path, is_folder))
    }

    /// The patterns for what is in this folder, given its own .gitignore.
    fn patterns_inside(&self, own: &Source) -> Option<Ignores> {
        let outer = self.patterns.as_ref().filter(|_| !self.is_hidden(true))?;
        Some(outer.and_text(&self.path, own.text()))
    }
}
