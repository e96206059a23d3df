//! Routes requests, and holds back those that need an index that is not ready.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Request, RequestId};
use serde_json::Value;

use super::client::{self, Refusal};
use super::server::Server;
use super::{Event, requests, to_proto};

/// How long a request that is useful without the index waits for it.
const BRIEFLY: Duration = Duration::from_millis(250);

pub(super) struct Parked {
    request: Request,
    document: Option<PathBuf>,
    /// When it is answered with what there is. An edit must never be made from a stale index.
    pub deadline: Option<Instant>,
}

/// Runs `work`, and turns a panic into an error.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        Refusal(ErrorCode::InternalError, "skill-lsp hit a bug; its log has the details".to_owned())
    })
}

impl Server {
    pub(super) fn on_request(&mut self, request: Request) {
        self.check_buffers();
        let uri = request.params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse().ok());
        let document = uri.as_ref().and_then(to_proto::path);
        if let Some(path) = &document {
            self.track_file(path);
        }
        let has_menu = || {
            document
                .as_ref()
                .and_then(|path| self.files.read(path).ok())
                .is_some_and(|source| source.text().contains("loader=mcp"))
        };
        let deadline = match request.method.as_str() {
            _ if self.is_shut_down => {
                return client::respond(
                    request.id,
                    Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".to_owned())),
                );
            }
            "textDocument/inlayHint" if !has_menu() => return self.answer(request),
            "textDocument/documentSymbol" | "shutdown" => return self.answer(request),
            "textDocument/inlayHint" | "textDocument/hover" | "textDocument/completion" => {
                Some(Instant::now() + BRIEFLY)
            }
            _ => None,
        };
        self.parked.push(Parked { request, document, deadline });
        self.retry_parked();
    }

    pub(super) fn retry_parked(&mut self) {
        for parked in std::mem::take(&mut self.parked) {
            // What the user is typing needs no index of itself.
            let spared = parked.document.as_deref().filter(|_| parked.deadline.is_some());
            let is_late = parked.deadline.is_some_and(|deadline| deadline <= Instant::now());
            if is_late || self.is_shut_down || self.hurry_index(parked.document.as_deref(), spared)
            {
                self.answer(parked.request);
            } else {
                self.parked.push(parked);
            }
        }
    }

    /// The positions in a waiting request would now point at other text.
    pub(super) fn drop_requests_about(&mut self, path: &Path) {
        for parked in self.parked.extract_if(.., |parked| parked.document.as_deref() == Some(path))
        {
            client::respond(
                parked.request.id,
                Err(Refusal(ErrorCode::ContentModified, "the document has changed".to_owned())),
            );
        }
    }

    pub(super) fn cancel(&mut self, id: &Value) {
        let Ok(id) = serde_json::from_value::<RequestId>(id.clone()) else { return };
        let waiting = self.queue.len() + self.parked.len();
        self.queue.retain(
            |event| !matches!(event, Event::Message(Message::Request(request)) if request.id == id),
        );
        self.parked.retain(|parked| parked.request.id != id);
        if self.queue.len() + self.parked.len() < waiting {
            client::respond(id, Err(Refusal(ErrorCode::RequestCanceled, "cancelled".to_owned())));
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = match method.as_str() {
            "shutdown" => {
                self.is_shut_down = true;
                self.retry_parked();
                Ok(Value::Null)
            }
            "workspace/executeCommand" => return self.execute_command(id, params),
            "textDocument/inlayHint" => {
                self.call::<lsp::InlayHintRequest>(params, requests::inlay_hints)
            }
            "textDocument/hover" => self.call::<lsp::HoverRequest>(params, requests::hover),
            "textDocument/completion" => {
                self.call::<lsp::CompletionRequest>(params, requests::completion)
            }
            "textDocument/codeAction" => {
                self.call::<lsp::CodeActionRequest>(params, requests::code_actions)
            }
            "textDocument/definition" => {
                self.call::<lsp::DefinitionRequest>(params, requests::definition)
            }
            "textDocument/references" => {
                self.call::<lsp::ReferencesRequest>(params, requests::references)
            }
            "textDocument/documentLink" => {
                self.call::<lsp::DocumentLinkRequest>(params, requests::document_links)
            }
            "textDocument/documentSymbol" => {
                self.call::<lsp::DocumentSymbolRequest>(params, requests::document_symbols)
            }
            "workspace/symbol" => {
                self.call::<lsp::WorkspaceSymbolRequest>(params, requests::workspace_symbols)
            }
            "textDocument/prepareRename" => {
                self.call::<lsp::PrepareRenameRequest>(params, requests::prepare_rename)
            }
            "textDocument/rename" => self.try_call::<lsp::RenameRequest>(params, requests::rename),
            "workspace/willRenameFiles" => {
                self.try_call::<lsp::WillRenameFilesRequest>(params, requests::will_rename_files)
            }
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        };
        client::respond(id, result);
    }

    fn call<R: lsp::Request>(
        &self,
        params: Value,
        handler: fn(&Server, &R::Params) -> R::Result,
    ) -> Result<Value, Refusal> {
        self.try_call::<R>(params, |server, params| Ok(handler(server, params)))
    }

    fn try_call<R: lsp::Request>(
        &self,
        params: Value,
        handler: impl FnOnce(&Server, &R::Params) -> Result<R::Result, Refusal>,
    ) -> Result<Value, Refusal> {
        let params = serde_json::from_value(params)
            .map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))?;
        let result = guarded(|| handler(self, &params))??;
        serde_json::to_value(result)
            .map_err(|error| Refusal(ErrorCode::InternalError, error.to_string()))
    }
}
