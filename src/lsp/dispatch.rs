//! Hands each message to tower-lsp on the thread that read it, so that an edit waits for no other.

use std::future::{poll_fn, ready};

use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tower_lsp_server::jsonrpc::{Id, Request, Response};
use tower_lsp_server::{ExitedError, LspService};
use tower_service::Service;

use super::routes::{self, Server};
use super::transport::{self, Message};

struct Dispatcher<'a> {
    runtime: &'a Handle,
    service: LspService<Server>,
    /// Each request holds a receiver of this until its reply is written.
    unanswered: watch::Sender<()>,
}

/// Until the client says `exit` or goes away. Returns whether it shut down first.
pub(super) fn run(runtime: &Handle) -> bool {
    let _handlers_may_spawn = runtime.enter();
    let (service, socket) = routes::service();
    let (to_client, mut from_client) = socket.split();
    runtime.spawn(to_client.for_each(async |request| transport::send(&request)));
    let mut dispatcher = Dispatcher { runtime, service, unanswered: watch::Sender::new(()) };
    for message in transport::received() {
        match message {
            Ok(Message::Request(request)) => match request.method() {
                "exit" => break,
                // The input waits for these, in case the client does not.
                "initialize" | "shutdown" => {
                    dispatcher.await_replies();
                    dispatcher.start(request);
                    dispatcher.await_replies();
                }
                _ => dispatcher.start(request),
            },
            Ok(Message::Response(response)) => _ = runtime.block_on(from_client.send(response)),
            Err(error) => dispatcher.reply(ready(Ok(Some(Response::from_error(Id::Null, error))))),
        }
    }
    // This cancels whatever is still under way.
    dispatcher.start(Request::build("exit").finish());
    dispatcher.await_replies();
    dispatcher.service.inner().is_shut_down()
}

impl Dispatcher<'_> {
    /// Up to its first wait a handler runs here, which keeps the messages in order.
    fn start(&mut self, request: Request) {
        _ = self.runtime.block_on(poll_fn(|context| self.service.poll_ready(context)));
        let mut answer = self.service.call(request);
        match answer.as_mut().now_or_never() {
            Some(Ok(None)) => {}
            Some(done) => self.reply(ready(done)),
            None => self.reply(answer),
        }
    }

    /// From another thread, since a client may not read until it has sent all that it has.
    fn reply(
        &self,
        answer: impl Future<Output = Result<Option<Response>, ExitedError>> + Send + 'static,
    ) {
        let unanswered = self.unanswered.subscribe();
        self.runtime.spawn(async move {
            if let Ok(Some(response)) = answer.await {
                transport::send(&response);
            }
            drop(unanswered);
        });
    }

    fn await_replies(&self) {
        self.runtime.block_on(self.unanswered.closed());
    }
}
