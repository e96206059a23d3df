//! Messages to the client. Any thread may send, and none has to wait for an answer.

use std::sync::atomic::{AtomicU64, Ordering};

use gen_lsp_types as lsp;
use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tower_lsp_server::jsonrpc::{Error, ErrorCode};

use super::transport;

#[derive(Clone)]
pub(super) struct Client {
    requests: tower_lsp_server::Client,
    runtime: Handle,
}

impl Client {
    pub(super) fn new(requests: tower_lsp_server::Client) -> Client {
        Client { requests, runtime: Handle::current() }
    }

    /// Sent from a task of its own, since a handler that awaited the client could deadlock.
    /// That task ends with whether the client agreed.
    pub(super) fn request<R>(&self, params: R::Params) -> JoinHandle<bool>
    where
        R: lsp::Request + 'static,
        R::Params: Send,
    {
        let requests = self.requests.clone();
        self.runtime.spawn(async move { requests.send_request::<R>(params).await.is_ok() })
    }

    /// For the thread that reads, which must never wait for the client to read in turn.
    pub(super) fn notify_soon(
        &self,
        method: &'static str,
        params: impl Serialize + Send + 'static,
    ) {
        self.runtime.spawn(async move { notify(method, params) });
    }
}

/// Written at once, so that no reply overtakes it and no other thread has to wake.
pub(super) fn notify(method: &str, params: impl Serialize) {
    #[derive(Serialize)]
    struct Notification<'a, P> {
        jsonrpc: &'a str,
        method: &'a str,
        params: P,
    }
    transport::send(&Notification { jsonrpc: "2.0", method, params });
}

pub(super) fn show(kind: lsp::MessageType, message: String) {
    notify("window/showMessage", lsp::ShowMessageParams { kind, message });
}

/// Likewise written at once, so that the edit comes before the reply to its command. The client
/// tells the user itself if it cannot apply it.
pub(super) fn apply_edit(params: &lsp::ApplyWorkspaceEditParams) {
    static SENT: AtomicU64 = AtomicU64::new(0);
    let id = format!("edit-{}", SENT.fetch_add(1, Ordering::Relaxed));
    let method = "workspace/applyEdit";
    transport::send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
}

/// The error for a request that was understood and cannot be done.
pub(super) fn refusal(message: impl Into<String>) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    let message = message.into().into();
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message, data: None }
}
