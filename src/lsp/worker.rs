//! Follows the editor's state with an analysis of it, and with the diagnostics of closed files.

use std::sync::Arc;
use std::time::Duration;

use gen_lsp_types as lsp;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::json;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};

use super::session::Session;
use super::{client, to_proto};

/// Other files are checked again after a pause in typing, and soon after any other change.
const AFTER_TYPING: Duration = Duration::from_millis(200);
const AFTER_CHANGE: Duration = Duration::from_millis(30);
const LONGEST_DELAY: Duration = Duration::from_secs(2);
const PROGRESS_TOKEN: &str = "skill-lsp/index";

pub(super) async fn run(session: Arc<Session>) {
    // One core stays free for the file that is being edited.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = Arc::new(ThreadPoolBuilder::new().num_threads(cores.max(2) - 1).build().ok());
    let mut progress = report_progress(&session);
    loop {
        let (own, threads) = (Arc::clone(&session), Arc::clone(&threads));
        let number = session.editor().number;
        let work = move || on(threads.as_ref().as_ref(), || pass(&own));
        let is_complete = tokio::task::spawn_blocking(work).await.unwrap_or_else(|_panic| {
            // Requests must not wait for what will never come.
            session.settled.send_modify(|settled| *settled = number.max(*settled));
            true
        });
        if is_complete {
            drop(progress.take());
            await_change(&session).await;
        }
    }
}

/// Returns whether it got through before a request needed a newer analysis.
fn pass(session: &Session) -> bool {
    let (editor, old) = (session.editor(), session.analysis());
    let analysis = Arc::new(old.updated(Arc::clone(&editor), |root| {
        if !root.is_loose {
            session.disk.cover(&editor.files.real_path(&root.path));
        }
    }));
    let number = analysis.editor.number;
    session.analysis.send_replace(Arc::clone(&analysis));
    if analysis.is_reconfigured_since(&old) {
        // Nothing else lets go of what was worked out under the old configuration.
        session.change(|editor| editor.touch(None));
        return false;
    }
    session.check_tabs();
    session.settled.send_replace(number);
    if session.abilities.refreshes_hints && !analysis.editor.buffers.is_empty() {
        session.client.request::<lsp::InlayHintRefreshRequest>(());
    }
    let outcome =
        session.diagnostics.check_workspace(&analysis, || *session.awaited.borrow() > number);
    let mut changed = session.stale_reports(&analysis.editor.files);
    changed.extend(outcome.changed);
    changed.sort_unstable();
    changed.dedup();
    for root in changed.iter().filter(|_| session.abilities.wants_changes) {
        client::notify("skill-lsp/changed", json!({"root": to_proto::file_uri(root)}));
    }
    outcome.is_complete
}

fn on<T: Send>(threads: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match threads {
        Some(threads) => threads.install(work),
        None => work(),
    }
}

/// Waits for a change, and then for more of the same unless a request is waiting too.
async fn await_change(session: &Session) {
    let (done, mut awaited) = (*session.settled.borrow(), session.awaited.subscribe());
    _ = session.editor.subscribe().wait_for(|editor| editor.number > done).await;
    let (latest, mut seen) = (Instant::now() + LONGEST_DELAY, done);
    let mut delay = AFTER_CHANGE;
    loop {
        let editor = session.editor();
        let is_typing = editor.rearranged_at <= done && editor.last_action(None) > seen;
        if is_typing {
            delay = AFTER_TYPING;
        } else if seen > done {
            return;
        }
        seen = editor.number;
        let until = latest.min(Instant::now() + delay);
        let is_awaited = timeout_at(until, awaited.wait_for(|&number| number > done)).await.is_ok();
        if is_awaited || until == latest {
            return;
        }
    }
}

/// Shows the first indexing until the result is dropped.
fn report_progress(session: &Session) -> Option<oneshot::Sender<()>> {
    let client = Some(session.client.clone()).filter(|_| session.abilities.progress)?;
    let (running, ended) = oneshot::channel();
    let token = lsp::ProgressToken::String(PROGRESS_TOKEN.to_owned());
    let created = client
        .request::<lsp::WorkDoneProgressCreateRequest>(lsp::WorkDoneProgressCreateParams { token });
    tokio::spawn(async move {
        let report =
            |value| client::notify("$/progress", json!({"token": PROGRESS_TOKEN, "value": value}));
        if created.await.unwrap_or(false) {
            report(json!({"kind": "begin", "title": "Indexing skills"}));
            _ = ended.await;
            report(json!({"kind": "end"}));
        }
    });
    Some(running)
}
