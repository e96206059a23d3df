//! Finds paths in the listings of their folders. Names match exactly on every disk, also on one
//! that ignores letter case, so that findings are the same on every machine.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::dependencies::{Folded, Key};
use super::paths::{child, folder_of, split};
use super::{Node, PathQuery, Revision, SharedPath, Snapshot};

/// As on Linux.
const MOST_LINKS: usize = 40;
/// A path with more parts than this counts as missing.
const DEEPEST: usize = 256;

/// A folder, or the place where one would be.
pub(super) struct Folder {
    /// Without links.
    pub real: SharedPath,
    pub key: Key,
    exists: bool,
    listing: Mutex<Option<(Revision, Arc<Listing>)>>,
}

pub(super) struct Listing {
    /// Sorted by name.
    pub entries: Arc<[(OsString, Node)]>,
    pub is_denied: bool,
    /// Each name in any letter case with its number in `entries`, sorted.
    folded: OnceLock<Box<[(Folded, usize)]>>,
}

/// An entry of a folder, or the place where one would be.
pub(super) struct ResolvedEntry<'a> {
    folder: Arc<Folder>,
    /// Empty for the top of the disk.
    name: Cow<'a, OsStr>,
    pub node: Option<Node>,
}

/// The folder that a path leads to. When an entry on the way changes it is a new one, so whatever
/// was known of the files below is forgotten.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FolderAt;

impl PathQuery for FolderAt {
    type Value = Arc<Folder>;

    fn compute(&self, files: &Snapshot, path: &SharedPath) -> Arc<Folder> {
        if path.parent().is_none() {
            let exists = path.has_root() && (!is_remote(path) || files.is_on_the_way(path));
            return Folder::new(path.components().collect::<PathBuf>().into(), exists);
        }
        let resolved = files.resolve(path);
        let exists = resolved.node == Some(Node::Folder);
        match resolved.path() {
            real if real.as_os_str() == path.as_os_str() => Folder::new(path.clone(), exists),
            real if exists => files.folder(&real),
            real => Folder::new(real.into(), false),
        }
    }

    /// Texts name more folders that are missing than there are real ones, most of them once.
    fn is_worth_keeping(folder: &Arc<Folder>) -> bool {
        folder.exists
    }
}

impl PartialEq for Folder {
    fn eq(&self, other: &Folder) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Folder {
    fn new(real: SharedPath, exists: bool) -> Arc<Folder> {
        Arc::new(Folder { key: Key::listing(&real), real, exists, listing: Mutex::default() })
    }
}

impl Listing {
    /// The names that may be this one in some letter case, in order.
    pub(super) fn like(&self, name: Folded) -> impl Iterator<Item = &OsString> {
        let all = self.folded.get_or_init(|| {
            let mut all: Box<[_]> =
                self.entries.iter().map(|(name, _)| Folded::of(name)).zip(0..).collect();
            all.sort_unstable();
            all
        });
        let from = all[all.partition_point(|&(other, _)| other < name)..].iter();
        from.take_while(move |&&(other, _)| other == name).map(|&(_, index)| &self.entries[index].0)
    }
}

impl ResolvedEntry<'_> {
    pub(super) fn path(&self) -> PathBuf {
        let Folder { real, .. } = &*self.folder;
        if self.name.is_empty() { real.to_path_buf() } else { child(real, &self.name) }
    }

    pub(super) fn key(&self) -> Key {
        self.folder.key.entry(Folded::of(&self.name))
    }

    fn into_owned(self) -> ResolvedEntry<'static> {
        ResolvedEntry { name: self.name.into_owned().into(), folder: self.folder, node: self.node }
    }
}

impl Snapshot {
    pub(super) fn folder(&self, path: &Path) -> Arc<Folder> {
        if path.as_os_str().len() > DEEPEST && path.components().nth(DEEPEST).is_some() {
            return Folder::new(path.into(), false);
        }
        self.query_about(path, FolderAt)
    }

    /// The entry that `path` names, which may be a link.
    pub(super) fn locate<'a>(&self, path: &'a Path) -> ResolvedEntry<'a> {
        if let Some((folder, name)) = split(path) {
            let folder = self.folder(folder);
            return ResolvedEntry { node: self.node_in(&folder, name), folder, name: name.into() };
        }
        let mut parts = path.components();
        if parts.next_back() == Some(Component::ParentDir) {
            return self.locate(folder_of(&self.folder(parts.as_path()).real)).into_owned();
        }
        let folder = self.folder(path);
        ResolvedEntry { node: folder.exists.then_some(Node::Folder), folder, name: Cow::default() }
    }

    /// What `path` leads to. That is a link only if the links go round in a circle.
    pub(super) fn resolve<'a>(&self, path: &'a Path) -> ResolvedEntry<'a> {
        let start = self.locate(path);
        if start.node != Some(Node::Link) {
            return start;
        }
        // One part at a time, so that no folder is asked for through a link that leads back to it.
        let (mut at, mut ahead, mut links) = (start.path(), Vec::<PathBuf>::new(), 0);
        loop {
            let resolved = self.locate(&at);
            if resolved.node == Some(Node::Link) {
                links += 1;
                let target = self.disk().link_target(&at).ok().filter(|_| links <= MOST_LINKS);
                let Some(target) = target else { return start };
                ahead.extend(target.iter().rev().map(PathBuf::from));
                at.pop();
                continue;
            }
            match ahead.pop() {
                None => return resolved.into_owned(),
                Some(part) if part == Path::new("..") => _ = at.pop(),
                Some(part) if part == Path::new(".") => {}
                Some(part) => at.push(part),
            }
        }
    }

    /// It is up to the caller to note what it takes from the listing.
    pub(super) fn listing(&self, folder: &Folder) -> Arc<Listing> {
        let as_of = self.last_change(&[folder.key]);
        let mut kept = folder.listing.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some((read_at, listing)) if *read_at == as_of => Arc::clone(listing),
            Some((read_at, _)) if *read_at > as_of => self.list(folder),
            _ => Arc::clone(&kept.insert((as_of, self.list(folder))).1),
        }
    }

    pub(super) fn node_in(&self, folder: &Folder, name: &OsStr) -> Option<Node> {
        self.note(|| folder.key.entry(Folded::of(name)));
        let listing = self.listing(folder);
        let is_named = || self.reaches_any() && self.is_on_the_way(&folder.real.join(name));
        match listing.entries.binary_search_by(|(entry, _)| (**entry).cmp(name)) {
            Ok(index) => Some(listing.entries[index].1),
            Err(_) if listing.is_denied || is_named() => self.disk().node(&folder.real.join(name)),
            Err(_) => None,
        }
    }

    /// Of two names that differ only in letter case, the first wins.
    pub(super) fn in_any_case(&self, folder: &Folder, name: &OsStr) -> Option<OsString> {
        let (folded, lower) =
            (Folded::of(name), |name: &OsStr| name.to_string_lossy().to_lowercase());
        self.note(|| folder.key.entry(folded));
        self.listing(folder).like(folded).find(|other| lower(other) == lower(name)).cloned()
    }

    fn list(&self, folder: &Folder) -> Arc<Listing> {
        let is_plain = folder.exists && self.buffers_under(&folder.real).next().is_none();
        if is_plain && let Some(entries) = self.disk().kept_listing(&folder.real) {
            return Arc::new(Listing { entries, is_denied: false, folded: OnceLock::new() });
        }
        let saved = if folder.exists { self.disk().list(&folder.real) } else { Ok(Vec::new()) };
        let is_denied = matches!(&saved, Err(error) if error.kind() == ErrorKind::PermissionDenied);
        let mut entries = saved.unwrap_or_default();
        entries.extend(self.buffers_under(&folder.real).filter_map(|below| {
            let mut parts = below.iter();
            let name = parts.next()?.to_owned();
            Some((name, if parts.next().is_some() { Node::Folder } else { Node::File }))
        }));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|buffer, saved| buffer.0 == saved.0);
        Arc::new(Listing { entries: entries.into(), is_denied, folded: OnceLock::new() })
    }
}

/// Windows would sign in to the host of a path such as `\\host\share`, just to look at it.
fn is_remote(path: &Path) -> bool {
    let is_local = |prefix| matches!(prefix, Prefix::Disk(_) | Prefix::VerbatimDisk(_));
    matches!(path.components().next(), Some(Component::Prefix(top)) if !is_local(top.kind()))
}
