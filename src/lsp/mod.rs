//! The language server. One thread owns all state and handles messages in order. Indexing, and
//! checking the files that are not open, happen on another, a job at a time.

mod background;
mod buffer;
mod client;
mod commands;
mod diagnostics;
mod dispatch;
mod handshake;
mod notifications;
mod projects;
mod requests;
mod server;
mod to_proto;
mod watcher;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};

use lsp_server::Message;

enum Event {
    Message(Message),
    /// A frame that is not JSON-RPC.
    Malformed,
    EndOfInput,
    Disk(Vec<(PathBuf, watcher::Touch)>),
    JobDone(Box<background::Outcome>),
}

/// Serves until the client says `exit` or goes away. Returns whether it shut down first.
pub fn serve() -> bool {
    // One core stays free for the file that is being edited.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    _ = rayon::ThreadPoolBuilder::new().num_threads(cores.saturating_sub(1).max(1)).build_global();
    let (sender, events) = mpsc::channel();
    let input = sender.clone();
    std::thread::spawn(move || read_messages(&input));
    handshake::initialize(&events)
        .is_some_and(|setup| server::Server::new(setup, sender).run(&events))
}

fn read_messages(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        let event = match Message::read(&mut input) {
            Ok(Some(message)) => Event::Message(message),
            Err(error) if error.kind() == ErrorKind::InvalidData => Event::Malformed,
            Ok(None) | Err(_) => break,
        };
        _ = events.send(event);
    }
    _ = events.send(Event::EndOfInput);
}
