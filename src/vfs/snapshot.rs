use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::cancellation::Flag;
use super::dependencies::{Durability, Folded, Key, Log};
use super::paths::{ancestors, folder_of, is_within};
use super::queries::{Answers, Memos};
use super::{Cancellation, Dependencies, Disk, LocalDisk, Node, Revision, within_limit};
use crate::syntax::Source;

/// Past this many changes everything is looked at again, which also lets go of the answers to
/// questions that nobody asks any more.
const MOST_CHANGES: usize = 1 << 16;

/// The files at one moment. It never changes: a change makes a new one, which shares what is known.
/// Saved text is read when it is asked for and is not kept. All paths are absolute.
#[derive(Clone)]
pub(crate) struct Snapshot {
    state: Arc<State>,
    log: Option<Arc<Log>>,
    cancelled: Option<Flag>,
}

#[derive(Clone)]
struct State {
    disk: Arc<dyn Disk>,
    queries: Arc<Memos>,
    /// The answers that hold here and have given way to those of a later snapshot.
    outdated: Arc<OnceLock<Answers>>,
    /// Whether lookups are recorded. If not, any change makes a snapshot that knows nothing.
    is_tracked: bool,
    /// By real path, so that a link sees the unsaved text of its target.
    buffers: BTreeMap<PathBuf, Arc<Source>>,
    /// The paths that are taken as they are spelt. See `reaching`.
    reached: Vec<PathBuf>,
    revision: Revision,
    /// The last snapshot in which more changed than the text of Markdown files.
    restructured_in: Revision,
    /// The snapshot that knew nothing yet.
    first: Revision,
    /// How many snapshots have followed that one.
    age: usize,
    changes: FxHashMap<Key, Revision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    File,
    Folder,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FolderEntry {
    pub name: OsString,
    pub kind: FileKind,
    pub is_link: bool,
}

/// What may have happened to a path on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Touch {
    Content,
    /// It appeared, went or was replaced, with everything below it.
    Entry,
}

impl Default for Snapshot {
    fn default() -> Snapshot {
        Snapshot::of(Arc::new(LocalDisk))
    }
}

/// Looking things up.
impl Snapshot {
    pub(crate) fn read(&self, path: &Path) -> io::Result<Arc<Source>> {
        let real = self.content(path)?;
        match self.state.buffers.get(&real) {
            Some(source) => within_limit(source.text().len() as u64).map(|_| Arc::clone(source)),
            None => self.disk().read(&real).map(Arc::new),
        }
    }

    /// A file's bytes, however many.
    pub(crate) fn size(&self, path: &Path) -> io::Result<u64> {
        let real = self.content(path)?;
        match self.state.buffers.get(&real) {
            Some(source) => Ok(source.bytes().len() as u64),
            None => self.disk().size(&real),
        }
    }

    /// What `path` is once links are followed.
    pub(crate) fn kind(&self, path: &Path) -> Option<FileKind> {
        kind_of(self.resolve(path).node?)
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    pub(crate) fn is_link(&self, path: &Path) -> bool {
        self.locate(path).node == Some(Node::Link)
    }

    /// Whether a folder has anything of this name.
    pub(crate) fn has_entry(&self, folder: &Path, name: &str) -> bool {
        self.names_in(folder)(name)
    }

    /// `has_entry` for one folder and many names.
    pub(crate) fn names_in(&self, folder: &Path) -> impl Fn(&str) -> bool + use<'_> {
        let folder = self.folder(folder);
        move |name| self.node_in(&folder, name.as_ref()).is_some()
    }

    /// What a link says, whether or not that exists.
    pub(crate) fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let resolved =
            Some(self.locate(path)).filter(|resolved| resolved.node == Some(Node::Link))?;
        self.disk().link_target(&resolved.path()).ok()
    }

    /// `path` with its links resolved, as far as it exists.
    pub(crate) fn real_path(&self, path: &Path) -> PathBuf {
        self.resolve(path).path()
    }

    /// The files and folders in a folder, sorted by name.
    pub(crate) fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        let describe = |(name, node): (OsString, Node)| {
            let is_link = node == Node::Link;
            let kind = if is_link { self.kind(&folder.join(&name)) } else { kind_of(node) }?;
            Some(FolderEntry { name, kind, is_link })
        };
        self.nodes(folder).iter().cloned().filter_map(describe).collect()
    }

    /// Like `entries`, but with no link followed and nothing left out.
    pub(crate) fn nodes(&self, folder: &Path) -> Arc<[(OsString, Node)]> {
        let folder = self.folder(folder);
        self.note(|| folder.key);
        Arc::clone(&self.listing(&folder).entries)
    }

    /// `path` as it is spelt on disk, which may differ in letter case below `base`.
    pub(crate) fn spelling(&self, base: &Path, path: &Path) -> Option<PathBuf> {
        if self.exists(path) {
            return Some(path.to_owned());
        }
        let shared = ancestors(base).find(|folder| is_within(path, folder))?;
        let mut found = shared.to_owned();
        for part in path.strip_prefix(shared).ok()? {
            let exact = found.join(part);
            found = if self.exists(&exact) {
                exact
            } else {
                found.join(self.in_any_case(&self.folder(&found), part)?)
            };
        }
        self.exists(&found).then_some(found)
    }

    /// Runs `work` on this snapshot, and returns what it looked up. The caller's own record is not told.
    pub(crate) fn record<T>(&self, work: impl FnOnce(&Snapshot) -> T) -> (T, Dependencies) {
        let (result, dependencies, _) = self.logging(work);
        (result, dependencies)
    }

    /// Whether any result can outlast a change.
    pub(crate) fn is_tracked(&self) -> bool {
        self.state.is_tracked
    }

    pub(crate) fn cancellable(&self, cancellation: &Cancellation) -> Snapshot {
        Snapshot { cancelled: Some(cancellation.0.clone()), ..self.clone() }
    }

    fn content(&self, path: &Path) -> io::Result<PathBuf> {
        self.cancelled.iter().for_each(Flag::unwind_if_set);
        let resolved = self.resolve(path);
        let real = resolved.path();
        self.note(|| resolved.key().text(&real));
        match resolved.node {
            Some(_) => Ok(real),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "there is no such file")),
        }
    }
}

/// Making the next one.
impl Snapshot {
    /// One for a single piece of work. No result outlasts a change, so nothing is recorded.
    pub(crate) fn of(disk: Arc<dyn Disk>) -> Snapshot {
        Snapshot::at(State::new(disk))
    }

    /// One whose results last until something that they looked up has changed.
    pub(crate) fn tracked(disk: Arc<dyn Disk>) -> Snapshot {
        Snapshot::at(State { is_tracked: true, ..State::new(disk) })
    }

    /// These files with a way to a folder that the user has named. Only such a folder may be on a
    /// network share, or be spelt otherwise than its disk lists it, as with `RUNNER~1`.
    pub(crate) fn reaching(&self, folder: &Path) -> Snapshot {
        if self.exists(folder) || self.is_on_the_way(folder) || self.disk().node(folder).is_none() {
            return self.clone();
        }
        let mut next = self.next();
        next.reached.push(folder.to_owned());
        Snapshot::at(next).reloaded()
    }

    /// These files with unsaved texts laid over them, or taken off again.
    pub(crate) fn with_buffers(
        &self,
        buffers: impl IntoIterator<Item = (PathBuf, Option<Arc<Source>>)>,
    ) -> Snapshot {
        let mut next = self.next();
        for (path, source) in buffers {
            let real = self.real_path(&path);
            next.mark(&real, Touch::Content);
            let is_set = source.is_some();
            let earlier = match source {
                Some(source) => next.buffers.insert(real.clone(), source),
                None => next.buffers.remove(&real),
            };
            if is_set != earlier.is_some() {
                let unsaved = real.ancestors().take_while(|path| self.disk().node(path).is_none());
                unsaved.for_each(|path| next.mark(path, Touch::Entry));
            }
        }
        Snapshot::at(next)
    }

    /// These files after changes on disk. No path leads through a link, though it may end in one.
    pub(crate) fn touched(&self, touches: impl IntoIterator<Item = (PathBuf, Touch)>) -> Snapshot {
        let mut next = self.next();
        for (path, touch) in touches {
            next.mark(&path, touch);
        }
        Snapshot::at(next)
    }

    /// These files after any change at all on disk.
    pub(crate) fn reloaded(&self) -> Snapshot {
        Snapshot::at(State { is_tracked: self.state.is_tracked, ..self.state.without_results() })
    }

    /// These files for a trial of some change, which must leave no results in the shared cache.
    pub(crate) fn untracked(&self) -> Snapshot {
        Snapshot::at(self.state.without_results())
    }

    fn at(state: State) -> Snapshot {
        let most_changes = if state.is_tracked { MOST_CHANGES } else { 0 };
        let is_worn = state.changes.len().max(state.age) > most_changes;
        let snapshot = Snapshot { state: Arc::new(state), log: None, cancelled: None };
        if is_worn { snapshot.reloaded() } else { snapshot }
    }

    fn next(&self) -> State {
        let (revision, age, outdated) = (new_revision(), self.state.age + 1, Arc::default());
        State { outdated, revision, age, ..State::clone(&self.state) }
    }
}

/// For the rest of this module.
impl Snapshot {
    pub(super) fn disk(&self) -> &dyn Disk {
        &*self.state.disk
    }

    pub(super) fn queries(&self) -> &Memos {
        &self.state.queries
    }

    pub(super) fn outdated(&self) -> &OnceLock<Answers> {
        &self.state.outdated
    }

    pub(super) fn log(&self) -> Option<&Log> {
        self.log.as_deref()
    }

    pub(super) fn revision(&self) -> Revision {
        self.state.revision
    }

    pub(super) fn restructured_in(&self) -> Revision {
        self.state.restructured_in
    }

    pub(super) fn logging<T>(
        &self,
        work: impl FnOnce(&Snapshot) -> T,
    ) -> (T, Dependencies, Durability) {
        let log = Arc::<Log>::default();
        let result = work(&Snapshot { log: Some(Arc::clone(&log)), ..self.clone() });
        let (dependencies, durability) = log.finish(self);
        (result, dependencies, durability)
    }

    pub(super) fn note(&self, key: impl FnOnce() -> Key) {
        if let Some(log) = self.log().filter(|_| self.is_tracked()) {
            log.note_key(key());
        }
    }

    pub(super) fn last_change(&self, keys: &[Key]) -> Revision {
        let changes = keys.iter().filter_map(|key| self.state.changes.get(key));
        changes.copied().max().unwrap_or(self.state.first)
    }

    pub(super) fn is_on_the_way(&self, path: &Path) -> bool {
        self.state.reached.iter().any(|folder| folder.starts_with(path))
    }

    pub(super) fn reaches_any(&self) -> bool {
        !self.state.reached.is_empty()
    }

    /// From that folder.
    pub(super) fn buffers_under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let after =
            self.state.buffers.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl State {
    fn new(disk: Arc<dyn Disk>) -> State {
        let revision = new_revision();
        State {
            disk,
            queries: Arc::default(),
            outdated: Arc::default(),
            is_tracked: false,
            buffers: BTreeMap::new(),
            reached: Vec::new(),
            revision,
            restructured_in: revision,
            first: revision,
            age: 0,
            changes: FxHashMap::default(),
        }
    }

    fn without_results(&self) -> State {
        let (buffers, reached) = (self.buffers.clone(), self.reached.clone());
        State { buffers, reached, ..State::new(Arc::clone(&self.disk)) }
    }

    fn mark(&mut self, path: &Path, touch: Touch) {
        let listing = Key::listing(folder_of(path));
        let name = Folded::of(path.file_name().unwrap_or_default());
        let entry = listing.entry(name);
        let keys = match touch {
            Touch::Content => &[entry.text(path)][..],
            Touch::Entry => &[entry, listing, Key::anywhere(name), Key::ANY_ENTRY],
        };
        if keys.iter().any(|key| key.durability() == Durability::Structure) {
            self.restructured_in = self.revision;
        }
        self.changes.extend(keys.iter().map(|&key| (key, self.revision)));
    }
}

fn kind_of(node: Node) -> Option<FileKind> {
    match node {
        Node::File => Some(FileKind::File),
        Node::Folder => Some(FileKind::Folder),
        Node::Link | Node::Special => None,
    }
}

fn new_revision() -> Revision {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
