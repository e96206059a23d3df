//! What the threads of a running server share.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::watch;

use super::analysis::Analysis;
use super::capabilities::Abilities;
use super::client::Client;
use super::diagnostics::Diagnostics;
use super::editor::Editor;
use super::watcher::{Events, WatchedDisk};
use crate::vfs::{Dependencies, Snapshot};

pub(super) struct Session {
    pub client: Client,
    pub abilities: Abilities,
    pub disk: Arc<WatchedDisk>,
    pub diagnostics: Diagnostics,
    pub editor: watch::Sender<Arc<Editor>>,
    pub analysis: watch::Sender<Arc<Analysis>>,
    /// The number of the last state that the open files' diagnostics are complete for.
    pub settled: watch::Sender<u64>,
    /// The number of the last state that a request has waited for.
    pub awaited: watch::Sender<u64>,
    /// The moves in our last rename, whose references that rename edits itself.
    pub own_moves: Mutex<Vec<(PathBuf, PathBuf)>>,
    /// The project of the last report of each kind, and what that report looked up.
    reports: Mutex<BTreeMap<String, (PathBuf, Dependencies)>>,
    /// Long requests have threads of their own, so that no short one queues behind them.
    searches: Option<ThreadPool>,
    /// Holds one call for a check at most, so a burst of edits is checked once.
    due: SyncSender<()>,
}

impl Session {
    pub(super) fn start(client: Client, abilities: Abilities) -> Arc<Session> {
        let (disk, events) = WatchedDisk::new();
        let disk = Arc::new(disk);
        let editor = Editor::new(Snapshot::tracked(Arc::clone(&disk) as _));
        let (due, calls) = sync_channel(1);
        let session = Arc::new(Session {
            diagnostics: Diagnostics::new(abilities),
            client,
            abilities,
            disk,
            analysis: watch::Sender::new(Arc::new(Analysis::none(&editor))),
            editor: watch::Sender::new(Arc::new(editor)),
            settled: watch::Sender::new(0),
            awaited: watch::Sender::new(0),
            own_moves: Mutex::default(),
            reports: Mutex::default(),
            searches: ThreadPoolBuilder::new().build().ok(),
            due,
        });
        let (watching, checking) = (Arc::clone(&session), Arc::clone(&session));
        std::thread::spawn(move || {
            for () in calls {
                _ = catch_unwind(AssertUnwindSafe(|| checking.check_tabs()));
            }
        });
        std::thread::spawn(move || watching.follow_disk(&events));
        session
    }

    pub(super) fn editor(&self) -> Arc<Editor> {
        Arc::clone(&self.editor.borrow())
    }

    pub(super) fn analysis(&self) -> Arc<Analysis> {
        Arc::clone(&self.analysis.borrow())
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut Editor)) {
        self.editor.send_modify(|editor| {
            let editor = Arc::make_mut(editor);
            editor.number += 1;
            change(editor);
        });
    }

    pub(super) fn check_tabs(&self) {
        self.diagnostics.check_tabs(|| (self.editor(), self.analysis()));
    }

    pub(super) fn check_tabs_soon(&self) {
        _ = self.due.try_send(());
    }

    /// Waits until the state of this number has been analysed, and has that start now.
    pub(super) async fn settle(&self, number: u64) {
        self.awaited
            .send_if_modified(|awaited| std::mem::replace(awaited, number.max(*awaited)) < number);
        _ = self.settled.subscribe().wait_for(|&settled| settled >= number).await;
    }

    pub(super) fn search<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.searches {
            Some(threads) => threads.install(work),
            None => work(),
        }
    }

    pub(super) fn remember_report(&self, command: &str, root: &Path, dependencies: Dependencies) {
        let mut reports = self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        reports.insert(command.to_owned(), (root.to_owned(), dependencies));
    }

    /// The projects whose last reports no longer hold in `files`. Each report is given once.
    pub(super) fn stale_reports(&self, files: &Snapshot) -> Vec<PathBuf> {
        let mut reports = self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        let stale = reports.extract_if(.., |_, (_, dependencies)| !dependencies.hold_in(files));
        stale.map(|(_, (root, _))| root).collect()
    }

    fn follow_disk(&self, events: &Events) {
        while let Ok(first) = events.recv() {
            self.editor().buffers.values().for_each(|open| self.disk.follow(&open.real_path));
            let touches = self.disk.touches([first].into_iter().chain(events.try_iter()));
            if touches.as_ref().is_none_or(|touches| !touches.is_empty()) {
                self.change(|editor| editor.touch(touches.as_deref()));
            }
        }
    }
}
