//! Notices what other programs do on disk, since Neovim and Helix do not report it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Mutex, PoisonError};

use notify::event::ModifyKind;
use notify::{EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::Event;
use crate::workspace::Walk;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Touch {
    Content,
    /// By the editor.
    Saved,
    /// Something may have appeared, gone or moved.
    Structure,
}

pub(super) struct Watcher {
    events: Sender<Event>,
    /// Started by the first job, so that it does not delay the first diagnostics.
    inner: Mutex<Option<RecommendedWatcher>>,
    has_failed: AtomicBool,
}

impl Watcher {
    pub(super) fn new(events: Sender<Event>) -> Watcher {
        Watcher { events, inner: Mutex::new(None), has_failed: AtomicBool::new(false) }
    }

    /// False once the system has refused a watch. Opening or saving a file then rereads the project.
    pub(super) fn is_complete(&self) -> bool {
        !self.has_failed.load(Ordering::Relaxed)
    }

    /// Watches the folders that `walk` has and `old` had not, or that were `replaced`. Returns
    /// whether there were any.
    pub(super) fn follow(
        &self,
        root: &Path,
        old: &Walk,
        walk: &Walk,
        replaced: &BTreeSet<PathBuf>,
    ) -> bool {
        let known: FxHashSet<&PathBuf> = old.folders.iter().collect();
        let is_new = |folder: &&PathBuf| {
            !known.contains(folder)
                || folder
                    .ancestors()
                    .take_while(|above| *above != root)
                    .any(|above| replaced.contains(above))
        };
        let mut inner = self.inner.lock().unwrap_or_else(PoisonError::into_inner);
        if inner.is_none() {
            *inner = self.start(root);
        }
        // Linux needs a watch for each folder anyway, and this way ignored ones cost none.
        let (folders, mode): (Vec<&PathBuf>, _) = if cfg!(target_os = "linux") {
            (walk.folders.iter().filter(is_new).collect(), RecursiveMode::NonRecursive)
        } else {
            (
                walk.roots.iter().filter(|root| root.is_dir() && !known.contains(root)).collect(),
                RecursiveMode::Recursive,
            )
        };
        let is_watched = inner.as_mut().is_some_and(|inner| {
            folders.iter().all(|folder| inner.watch(folder, mode).is_ok() || !folder.exists())
        });
        self.has_failed.fetch_or(!is_watched, Ordering::Relaxed);
        !folders.is_empty()
    }

    fn start(&self, root: &Path) -> Option<RecommendedWatcher> {
        let (events, root) = (self.events.clone(), root.to_owned());
        let forward = move |event: notify::Result<notify::Event>| {
            let Ok(mut event) = event else { return };
            if event.need_rescan() {
                event.paths.push(root.clone());
            }
            let touch = match event.kind {
                EventKind::Access(_) => return,
                EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_)) => Touch::Content,
                _ => Touch::Structure,
            };
            let paths = event
                .paths
                .into_iter()
                .filter(|path| !path.iter().any(|part| part == ".git" || part == "node_modules"));
            _ = events.send(Event::Disk(paths.map(|path| (path, touch)).collect()));
        };
        RecommendedWatcher::new(
            forward,
            notify::Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .ok()
    }
}
