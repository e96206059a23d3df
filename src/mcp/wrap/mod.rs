//! Stands between a client and another stdio server.
//!
//! Messages are relayed as lines. Decoding them into `rmcp`'s types would drop each field that this
//! version of it does not know.

mod originals;
mod results;
mod session;

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rmcp::transport::child_process::process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::messages::{Lines, lines, send};
use session::{Route, Session};

/// How long the server has for each step of ending.
const GRACE: Duration = Duration::from_secs(2);

/// Runs until the client hangs up. It is an error if the server ends first.
pub(crate) fn serve(command: &[OsString]) -> Result<()> {
    super::block_on(async {
        let (name, session) = (command[0].display(), RefCell::new(Session::default()));
        let (mut input, mut output) = (lines(io::stdin()), io::stdout());
        let failure = match start(command) {
            Ok(server) => match relay(server, &session, &mut input, &mut output).await? {
                Some(status) => format!("the wrapped server `{name}` has ended ({status})"),
                None => return Ok(()),
            },
            Err(error) => format!("cannot start the wrapped server `{name}`: {error}"),
        };
        // An agent shows the answer to a request, but seldom what is written to standard error.
        while session.borrow().is_idle()
            && let Some(line) = tokio::select! {
                line = input.next_segment() => line?,
                () = told_to_end() => None,
            }
        {
            let route = session.borrow_mut().take_from_client(line);
            if let Route::Client(answer) = route {
                send(&mut output, answer).await?;
            }
        }
        for answer in session.take().into_errors(&failure) {
            send(&mut output, answer).await?;
        }
        bail!(failure)
    })
}

fn start(command: &[OsString]) -> io::Result<Box<dyn ChildWrapper>> {
    let mut server = CommandWrap::with_new(super::program(&command[0], Path::new(".")), |server| {
        server.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    });
    // A launcher such as npx keeps the real server as a child of its own.
    #[cfg(unix)]
    server.wrap(rmcp::transport::child_process::process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    server.wrap(rmcp::transport::child_process::process_wrap::tokio::JobObject);
    server.spawn()
}

/// Returns how the server ended, if it was the first to or still owes an answer.
async fn relay(
    mut server: Box<dyn ChildWrapper>,
    session: &RefCell<Session>,
    input: &mut Lines<io::Stdin>,
    output: &mut io::Stdout,
) -> Result<Option<ExitStatus>> {
    let pipes = server.stdin().take().zip(server.stdout().take());
    let (mut to_server, from_server) = pipes.context("the wrapped server has no pipes")?;
    let output = &Mutex::new(output);
    let requests = async move {
        while let Ok(Some(line)) = input.next_segment().await {
            let route = session.borrow_mut().take_from_client(line);
            // The other direction learns how it ended.
            _ = match route {
                Route::Server(line) => send(&mut to_server, line).await,
                Route::Client(answer) => send(&mut *output.lock().await, answer).await,
            };
        }
    };
    let mut has_ended = false;
    let mut answers = std::pin::pin!(async {
        let mut from_server = lines(from_server);
        while let Ok(Some(line)) = from_server.next_segment().await {
            let line = session.borrow_mut().take_from_server(line);
            _ = send(&mut *output.lock().await, line).await;
        }
    });
    let (is_failure, is_told_to_end) = tokio::select! {
        () = requests => (false, false),
        () = told_to_end() => (false, true),
        () = &mut answers => {
            has_ended = true;
            (true, false)
        }
        _ = server.inner_mut().wait() => (true, false),
    };
    if !has_ended && !is_told_to_end {
        // What was asked before the input ended is still answered, however long that takes.
        let draining = async {
            while timeout(GRACE, &mut answers).await.is_err()
                && !is_failure
                && !session.borrow().is_idle()
            {}
        };
        tokio::select! { () = draining => {}, () = told_to_end() => {} }
    }
    let status = end(&mut *server, if is_told_to_end { Duration::ZERO } else { GRACE }).await?;
    let is_owed = !is_told_to_end && !session.borrow().is_idle();
    Ok((is_failure || is_owed).then_some(status))
}

/// Waits, then asks, then kills, as the specification says. The server's input is closed already.
async fn end(server: &mut dyn ChildWrapper, patience: Duration) -> io::Result<ExitStatus> {
    _ = timeout(patience, server.inner_mut().wait()).await;
    #[cfg(unix)]
    if server.signal(libc::SIGTERM).is_ok() {
        _ = timeout(GRACE, server.wait()).await;
    }
    _ = server.start_kill();
    server.inner_mut().wait().await
}

#[cfg(unix)]
async fn told_to_end() {
    use tokio::signal::unix::{SignalKind, signal};
    let wait = async |kind| match signal(kind) {
        Ok(mut signals) => _ = signals.recv().await,
        Err(_) => std::future::pending().await,
    };
    tokio::select! {
        () = wait(SignalKind::terminate()) => {}
        () = wait(SignalKind::interrupt()) => {}
        () = wait(SignalKind::hangup()) => {}
    }
}

#[cfg(not(unix))]
async fn told_to_end() {
    _ = tokio::signal::ctrl_c().await;
}
