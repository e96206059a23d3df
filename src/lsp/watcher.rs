//! Notices what other programs do on disk, since Neovim and Helix do not report it. A folder is
//! watched just before it is first listed, so nothing that was looked up can change unseen.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, MutexGuard, PoisonError};

use dashmap::DashSet;
use notify::event::ModifyKind;
use notify::{ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxBuildHasher;

use crate::syntax::Source;
use crate::vfs::paths::folder_of;
use crate::vfs::{Disk, LocalDisk, Node, Touch};

pub(super) type Events = Receiver<notify::Result<notify::Event>>;

/// This machine's disk, watched.
pub(super) struct WatchedDisk {
    watches: Mutex<Watches>,
    /// The hashes of the files whose content was asked for. A write to any other changes no result.
    read: DashSet<u64, FxBuildHasher>,
    has_failed: AtomicBool,
}

struct Watches {
    watcher: Option<RecommendedWatcher>,
    listed: BTreeSet<PathBuf>,
    /// The folders that are watched with all that is below them.
    covered: Vec<PathBuf>,
}

impl WatchedDisk {
    pub(super) fn new() -> (WatchedDisk, Events) {
        let (sender, events) = mpsc::channel();
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(sender, config).ok();
        let has_failed = AtomicBool::new(watcher.is_none());
        let watches = Watches { watcher, listed: BTreeSet::new(), covered: Vec::new() };
        (WatchedDisk { watches: Mutex::new(watches), read: DashSet::default(), has_failed }, events)
    }

    /// False once the system has refused a watch. Opening or saving a file then rereads everything.
    pub(super) fn is_complete(&self) -> bool {
        !self.has_failed.load(Ordering::Relaxed)
    }

    /// Has writes to a file reported, as those to an open one must be even if nothing has read it.
    pub(super) fn follow(&self, path: &Path) {
        self.read.insert(hash_of(path));
    }

    /// Says that most of what is below a folder will be looked at. Linux needs a watch for each
    /// folder anyway, and other systems do much better with one for all.
    pub(super) fn cover(&self, folder: &Path) {
        let mut watches = self.lock();
        if !cfg!(target_os = "linux") && !watches.covers(folder) {
            self.watch(&mut watches, folder, RecursiveMode::Recursive);
            watches.covered.push(folder.to_owned());
        }
    }

    /// What events say of the folders that were listed. `None` if some were lost.
    pub(super) fn touches(
        &self,
        events: impl Iterator<Item = notify::Result<notify::Event>>,
    ) -> Option<Vec<(PathBuf, Touch)>> {
        let events: Vec<notify::Event> = events.flatten().collect();
        let Watches { listed, covered, .. } = &mut *self.lock();
        if events.iter().any(notify::Event::need_rescan) {
            listed.clear();
            return None;
        }
        let mut touches = BTreeSet::new();
        for notify::Event { kind, paths, .. } in events {
            for path in paths.into_iter().filter(|path| listed.contains(folder_of(path))) {
                let touch = match kind {
                    EventKind::Access(_) => continue,
                    // A folder may have become readable.
                    EventKind::Modify(ModifyKind::Metadata(_)) if listed.contains(&path) => {
                        Touch::Entry
                    }
                    EventKind::Modify(ModifyKind::Name(_)) => Touch::Entry,
                    EventKind::Modify(_) if !self.read.contains(&hash_of(&path)) => continue,
                    EventKind::Modify(_) => Touch::Content,
                    _ => Touch::Entry,
                };
                touches.insert((path, touch));
            }
        }
        // A folder of the same name may be another one now.
        for (path, _) in touches.iter().filter(|(_, touch)| *touch == Touch::Entry) {
            covered.retain(|top| !top.starts_with(path));
            let from = listed.range::<PathBuf, _>((Bound::Included(path), Bound::Unbounded));
            let below: Vec<PathBuf> = from.take_while(|at| at.starts_with(path)).cloned().collect();
            for folder in &below {
                listed.remove(folder);
            }
        }
        Some(touches.into_iter().collect())
    }

    fn watch(&self, watches: &mut Watches, folder: &Path, mode: RecursiveMode) {
        let result = watches.watcher.as_mut().map(|watcher| watcher.watch(folder, mode));
        // A folder that is gone or unreadable is seen to change from the one above it.
        if let Some(Err(notify::Error { kind: ErrorKind::MaxFilesWatch, .. })) = result {
            self.has_failed.store(true, Ordering::Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Watches> {
        self.watches.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watches {
    fn covers(&self, folder: &Path) -> bool {
        self.covered.iter().any(|top| folder.starts_with(top))
    }
}

impl Disk for WatchedDisk {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let mut watches = self.lock();
        if watches.listed.insert(folder.to_owned()) && !watches.covers(folder) {
            self.watch(&mut watches, folder, RecursiveMode::NonRecursive);
        }
        drop(watches);
        LocalDisk.list(folder)
    }

    fn node(&self, path: &Path) -> Option<Node> {
        LocalDisk.node(path)
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        self.follow(path);
        LocalDisk.read(path)
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        self.follow(path);
        LocalDisk.size(path)
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        LocalDisk.link_target(path)
    }
}

fn hash_of(path: &Path) -> u64 {
    FxBuildHasher.hash_one(path)
}
