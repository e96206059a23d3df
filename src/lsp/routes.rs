//! The methods that the server answers, and how each is run.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use gen_lsp_types as lsp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::{ClientSocket, LanguageServer, LspService, LspServiceBuilder};

use super::capabilities::{self, Abilities};
use super::client::Client;
use super::session::Session;
use super::view::{Need, View};
use super::{commands, notifications, requests, to_proto, worker};
use crate::vfs::Cancellation;

pub(super) struct Server {
    requests: tower_lsp_server::Client,
    session: OnceLock<Arc<Session>>,
    worker: OnceLock<tokio::task::JoinHandle<()>>,
    is_shut_down: AtomicBool,
}

struct Routes(LspServiceBuilder<Server>);

pub(super) fn service() -> (LspService<Server>, ClientSocket) {
    let server = |requests| Server {
        requests,
        session: OnceLock::new(),
        worker: OnceLock::new(),
        is_shut_down: AtomicBool::new(false),
    };
    let Routes(routes) = Routes(LspService::build_with_lifecycle_methods(server))
        .notification("textDocument/didOpen", notifications::did_open)
        .notification("textDocument/didChange", notifications::did_change)
        .notification("textDocument/didSave", notifications::did_save)
        .notification("textDocument/didClose", notifications::did_close)
        .notification("workspace/didChangeWatchedFiles", notifications::did_change_files)
        .notification("workspace/didChangeWorkspaceFolders", notifications::did_change_folders)
        .notification("workspace/didChangeConfiguration", notifications::did_change_settings)
        .query("textDocument/documentSymbol", Need::Nothing, requests::document_symbols)
        .query("textDocument/inlayHint", Need::Little, requests::inlay_hints)
        .query("textDocument/hover", Need::Little, requests::hover)
        .query("textDocument/completion", Need::Little, requests::completion)
        .query("textDocument/definition", Need::Index, requests::definition)
        .query("textDocument/documentLink", Need::Index, requests::document_links)
        .query("textDocument/codeAction", Need::Everything, requests::code_actions)
        .query("textDocument/references", Need::Everything, requests::references)
        .query("textDocument/prepareRename", Need::Everything, requests::prepare_rename)
        .query("workspace/symbol", Need::Everything, requests::workspace_symbols)
        .request("textDocument/rename", Need::Everything, requests::rename)
        .request("workspace/willRenameFiles", Need::Everything, requests::will_rename_files)
        .request("workspace/executeCommand", Need::Everything, commands::execute);
    routes.finish()
}

impl LanguageServer for Server {
    async fn initialize(&self, wrapped: lsp::InitializeParams) -> Result<lsp::InitializeResult> {
        // The transport has put the client's own parameters here, untouched.
        let params = wrapped.initialization_options.unwrap_or_default();
        let abilities = Abilities::of(&params);
        let client = Client::new(self.requests.clone());
        let session = self.session.get_or_init(|| Session::start(client, abilities));
        notifications::take_folders(session, &params);
        notifications::take_settings(session, &params["initializationOptions"]);
        let result = json!({
            "capabilities": capabilities::offered(abilities, &commands::names(abilities)),
            "serverInfo": {"name": "skill-lsp", "version": env!("CARGO_PKG_VERSION")},
        });
        serde_json::from_value(result).map_err(|_| bug())
    }

    async fn initialized(&self, _: lsp::InitializedParams) {
        self.working_session();
    }

    async fn shutdown(&self) -> Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }
}

impl Server {
    pub(super) fn is_shut_down(&self) -> bool {
        self.is_shut_down.load(Ordering::Relaxed)
    }

    /// Work starts with the first message after `initialize`, which is not always `initialized`.
    fn working_session(&self) -> &Arc<Session> {
        let session = self.session.wait();
        self.worker.get_or_init(|| tokio::spawn(worker::run(Arc::clone(session))));
        session
    }
}

impl Routes {
    /// The handler runs to its end before the next message is looked at, which keeps edits in order.
    fn notification<P: DeserializeOwned + 'static>(
        self,
        method: &'static str,
        handler: fn(&Arc<Session>, P),
    ) -> Routes {
        Routes(self.0.custom_method(method, move |server: &Server, params: Value| {
            let session = server.working_session();
            match serde_json::from_value(params) {
                Ok(params) => _ = catch_unwind(AssertUnwindSafe(|| handler(session, params))),
                Err(error) => {
                    let (kind, message) =
                        (lsp::MessageType::Error, format!("{method} is ignored: {error}"));
                    let params = lsp::LogMessageParams { kind, message };
                    session.client.notify_soon("window/logMessage", params);
                }
            }
            ready(())
        }))
    }

    fn query<P, R>(self, method: &'static str, need: Need, handler: fn(&View, &P) -> R) -> Routes
    where
        P: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        self.request(method, need, move |view, params| Ok(handler(view, params)))
    }

    fn request<P: DeserializeOwned, R: Serialize>(
        self,
        method: &'static str,
        need: Need,
        handler: impl Fn(&View, &P) -> Result<R> + Send + Sync + 'static,
    ) -> Routes {
        let handler: Handler = Arc::new(move |view, params| {
            let params = serde_json::from_value(params)
                .map_err(|error| Error::invalid_params(error.to_string()))?;
            Ok(json!(handler(view, &params)?))
        });
        self.erased(method, need, handler)
    }

    fn erased(self, method: &'static str, need: Need, handler: Handler) -> Routes {
        Routes(self.0.custom_method(method, move |server: &Server, params: Value| {
            let (session, handler) = (Arc::clone(server.working_session()), Arc::clone(&handler));
            let editor = session.editor();
            async move {
                // A cancelled request is dropped, and dropping this stops the work.
                let cancellation = Cancellation::default();
                let document = to_proto::path_in(&params["textDocument"]["uri"]);
                let view =
                    View::new(session, editor, document.as_deref(), need, &cancellation).await?;
                let result = tokio::task::spawn_blocking(move || handler(&view, params)).await;
                result.unwrap_or_else(|_panic| Err(bug()))
            }
        }))
    }
}

type Handler = Arc<dyn Fn(&View, Value) -> Result<Value> + Send + Sync>;

fn bug() -> Error {
    Error {
        message: "skill-lsp hit a bug; its log has the details".into(),
        ..Error::internal_error()
    }
}
