//! The state and the loop.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use lsp_server::Message;

use super::Event;
use super::buffer::Buffer;
use super::client::{self, Abilities};
use super::diagnostics::Published;
use super::dispatch::{Parked, guarded};
use super::handshake::Setup;
use super::projects::Tracked;
use super::to_proto::Converter;
use super::watcher::Watcher;
use crate::vfs::Snapshot;
use crate::workspace::config::Hints;

pub(super) struct Server {
    pub abilities: Abilities,
    pub events: Sender<Event>,
    pub folders: Vec<PathBuf>,
    /// The editor's settings, which win over skill-lsp.toml.
    pub hints: Hints,
    pub files: Snapshot,
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// The buffers that have changed since they were last checked.
    pub unchecked: BTreeSet<PathBuf>,
    /// By root.
    pub projects: BTreeMap<PathBuf, Tracked>,
    pub published: Published,
    pub watcher: Arc<Watcher>,
    pub is_job_running: bool,
    /// The token of the progress report that is under way.
    pub progress: Option<String>,
    /// Events that have arrived, so that a cancellation can overtake its request.
    pub queue: VecDeque<Event>,
    /// Requests that wait for the index.
    pub parked: Vec<Parked>,
    /// The moves in our last rename, whose references that rename edits itself.
    pub own_moves: RefCell<Vec<(PathBuf, PathBuf)>>,
    pub is_shut_down: bool,
}

impl Server {
    pub(super) fn new(setup: Setup, events: Sender<Event>) -> Server {
        let mut server = Server {
            abilities: setup.abilities,
            watcher: Arc::new(Watcher::new(events.clone())),
            events,
            folders: setup.folders,
            hints: Hints::default(),
            files: Snapshot::default(),
            buffers: BTreeMap::new(),
            unchecked: BTreeSet::new(),
            projects: BTreeMap::new(),
            published: Published::default(),
            is_job_running: false,
            progress: None,
            queue: VecDeque::new(),
            parked: Vec::new(),
            own_moves: RefCell::default(),
            is_shut_down: false,
        };
        server.take_settings(&setup.options);
        server
    }

    /// Returns whether the client shut the server down before it ended.
    pub(super) fn run(mut self, events: &Receiver<Event>) -> bool {
        loop {
            let patience = self.next_deadline().map_or(Duration::MAX, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            });
            match events.recv_timeout(patience) {
                Ok(event) => self.enqueue(event),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.is_shut_down,
            }
            loop {
                for event in events.try_iter() {
                    self.enqueue(event);
                }
                match self.queue.pop_front() {
                    None => break,
                    Some(Event::EndOfInput) => return self.is_shut_down,
                    Some(Event::Message(Message::Notification(notification)))
                        if notification.method == "exit" =>
                    {
                        return self.is_shut_down;
                    }
                    Some(event) => _ = guarded(|| self.handle(event)),
                }
            }
            // A burst of edits is checked once, at its end.
            self.check_buffers();
            self.retry_parked();
            _ = guarded(|| self.start_job());
        }
    }

    pub(super) fn set_files(&mut self, files: Snapshot) {
        for tracked in self.projects.values_mut() {
            tracked.project = Arc::new(tracked.project.with_files(files.clone()));
        }
        self.files = files;
    }

    pub(super) fn set_buffer(
        &mut self,
        path: &std::path::Path,
        source: Option<Arc<crate::syntax::Source>>,
    ) {
        self.set_files(self.files.with_buffers([(path.to_owned(), source)]));
    }

    pub(super) fn converter(&self) -> Converter<'_> {
        Converter { abilities: self.abilities, buffers: &self.buffers, files: &self.files }
    }

    fn enqueue(&mut self, event: Event) {
        match event {
            Event::Message(Message::Notification(notification))
                if notification.method == "$/cancelRequest" =>
            {
                self.cancel(&notification.params["id"]);
            }
            event => self.queue.push_back(event),
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(request)) => self.on_request(request),
            Event::Message(Message::Notification(notification)) if !self.is_shut_down => {
                self.on_notification(notification);
            }
            Event::Malformed => client::report_malformed(),
            Event::Disk(touches) => {
                for (path, touch) in touches {
                    self.on_disk_change(&path, touch);
                }
            }
            Event::JobDone(outcome) => self.finish_job(*outcome),
            Event::Message(_) | Event::EndOfInput => {}
        }
    }

    fn next_deadline(&self) -> Option<Instant> {
        let jobs = self
            .projects
            .values()
            .filter_map(|tracked| tracked.stale.due)
            .filter(|_| !self.is_job_running && !self.is_shut_down);
        jobs.chain(self.parked.iter().filter_map(|parked| parked.deadline)).min()
    }
}
