//! Messages to the client. Any thread may send, and none has to wait.

use std::future::ready;

use futures_channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use futures_channel::oneshot;
use futures_util::stream::{self, BoxStream, StreamExt};
use gen_lsp_types as lsp;
use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Request};
use tower_lsp_server::{ClientSocket, Loopback};

#[derive(Clone)]
pub(super) struct Client {
    requests: tower_lsp_server::Client,
    notifications: UnboundedSender<Outgoing>,
    runtime: Handle,
}

pub(super) enum Outgoing {
    Notification(Request),
    /// Told when all before it has been written.
    Mark(oneshot::Sender<()>),
}

/// tower-lsp's own channel to the client, and ours for notifications, which keeps their order.
pub(super) struct Wire(pub ClientSocket, pub UnboundedReceiver<Outgoing>);

impl Client {
    pub(super) fn new(
        requests: tower_lsp_server::Client,
        notifications: mpsc::UnboundedSender<Outgoing>,
    ) -> Client {
        Client { requests, notifications, runtime: Handle::current() }
    }

    pub(super) fn notify(&self, method: &'static str, params: impl Serialize) {
        let notification = Request::build(method).params(json!(params)).finish();
        _ = self.notifications.unbounded_send(Outgoing::Notification(notification));
    }

    pub(super) fn show(&self, kind: lsp::MessageType, message: String) {
        self.notify("window/showMessage", lsp::ShowMessageParams { kind, message });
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

    /// Waits until the notifications so far are written, so that a reply cannot overtake them.
    pub(super) async fn flush(&self) {
        let (mark, reached) = oneshot::channel();
        _ = self.notifications.unbounded_send(Outgoing::Mark(mark));
        _ = reached.await;
    }
}

impl Loopback for Wire {
    type RequestStream = BoxStream<'static, Request>;
    type ResponseSink = <ClientSocket as Loopback>::ResponseSink;

    fn split(self) -> (Self::RequestStream, Self::ResponseSink) {
        let (requests, responses) = Loopback::split(self.0);
        let notifications = self.1.filter_map(|outgoing| {
            ready(match outgoing {
                Outgoing::Notification(notification) => Some(notification),
                Outgoing::Mark(mark) => mark.send(()).ok().and(None),
            })
        });
        (stream::select(requests, notifications).boxed(), responses)
    }
}

/// The error for a request that was understood and cannot be done.
pub(super) fn refusal(message: impl Into<String>) -> Error {
    const REQUEST_FAILED: i64 = -32803;
    let message = message.into().into();
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message, data: None }
}
