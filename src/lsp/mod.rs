//! The language server, on tower-lsp.
//!
//! Notifications and the watcher change the [`editor::Editor`] at once and in order. The
//! [`worker`] follows with an [`analysis::Analysis`] of it. A request is a function of a
//! [`view::View`] of the two, and runs on a thread of its own.

mod analysis;
mod buffer;
mod capabilities;
mod client;
mod commands;
mod diagnostics;
mod dispatch;
mod editor;
mod notifications;
mod published;
mod requests;
mod roots;
mod routes;
mod session;
mod to_proto;
mod transport;
mod view;
mod watcher;
mod worker;
mod workspace_edit;
mod workspace_files;

use std::io;

/// Serves until the client says `exit` or goes away. Returns whether it shut down first.
pub(crate) fn serve() -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let handle = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok(dispatch::run(&handle))
}
