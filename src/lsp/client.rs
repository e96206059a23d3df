//! What the client can do, and the messages sent to it. Any thread may send.

use std::io::{self, Write};
use std::sync::atomic::{AtomicI32, Ordering};

use gen_lsp_types::{MessageType, ShowMessageNotification, ShowMessageParams};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use crate::syntax::ColumnUnit;

#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub unit: ColumnUnit,
    pub document_changes: bool,
    pub creates_files: bool,
    /// Neovim and Helix hold the text of a file that is not on disk, but do not make its folder.
    pub edits_absent_files: bool,
    pub renames_files: bool,
    /// Helix 25.07 leaves a buffer at its old path when the folder around it is renamed.
    pub strands_buffers: bool,
    /// VS Code can undo a rename from the moved file only if that is edited after the move.
    pub moves_first: bool,
    pub snippets: bool,
    pub nested_symbols: bool,
    pub progress: bool,
    pub refreshes_hints: bool,
    /// Our own clients ask to be told when a project has changed.
    pub wants_changes: bool,
}

/// Why a request gets an error.
pub(super) struct Refusal(pub ErrorCode, pub String);

impl Abilities {
    /// Reads loosely: clients send all sorts in the parts that do not matter here.
    pub(super) fn of(initialize: &Value) -> Abilities {
        let capabilities = &initialize["capabilities"];
        let is_on = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer: &str, item: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|items| items.contains(&item.into()))
        };
        Abilities {
            unit: if lists("/general/positionEncodings", "utf-8") {
                ColumnUnit::Byte
            } else {
                ColumnUnit::Utf16
            },
            document_changes: is_on("/workspace/workspaceEdit/documentChanges"),
            creates_files: lists("/workspace/workspaceEdit/resourceOperations", "create"),
            edits_absent_files: matches!(
                initialize["clientInfo"]["name"].as_str(),
                Some("Neovim" | "helix")
            ),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            strands_buffers: initialize["clientInfo"]["name"] == "helix",
            moves_first: initialize["initializationOptions"]["movesFirst"] == true,
            snippets: is_on("/textDocument/completion/completionItem/snippetSupport"),
            nested_symbols: is_on("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            progress: is_on("/window/workDoneProgress"),
            refreshes_hints: is_on("/workspace/inlayHint/refreshSupport"),
            wants_changes: initialize["initializationOptions"]["notifyChanges"] == true,
        }
    }
}

impl Refusal {
    pub(super) fn failed(message: impl Into<String>) -> Refusal {
        Refusal(ErrorCode::RequestFailed, message.into())
    }
}

pub(super) fn respond(id: RequestId, result: Result<Value, Refusal>) {
    send(&Message::Response(match result {
        Ok(value) => Response { id, response_result: Ok(value) },
        Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
    }));
}

pub(super) fn notify<N: gen_lsp_types::Notification>(params: N::Params) {
    notify_raw(N::METHOD.as_str(), params);
}

pub(super) fn notify_raw(method: &str, params: impl Serialize) {
    send(&Message::Notification(Notification::new(method.to_owned(), params)));
}

/// Nothing waits for the answer.
pub(super) fn request(method: &str, params: impl Serialize) {
    static NEXT_ID: AtomicI32 = AtomicI32::new(1);
    let id = format!("skill-lsp/{}", NEXT_ID.fetch_add(1, Ordering::Relaxed));
    send(&Message::Request(Request::new(id.into(), method.to_owned(), params)));
}

pub(super) fn show(kind: MessageType, message: String) {
    notify::<ShowMessageNotification>(ShowMessageParams { kind, message });
}

/// The reply to a frame without a readable id, which `Response` cannot express.
pub(super) fn report_malformed() {
    let error = json!({
        "jsonrpc": "2.0",
        "id": null,
        "error": {
            "code": ErrorCode::ParseError as i32,
            "message": "this is not a JSON-RPC message",
        },
    })
    .to_string();
    write(format!("Content-Length: {}\r\n\r\n{error}", error.len()).as_bytes());
}

fn send(message: &Message) {
    let mut frame = Vec::new();
    if message.write(&mut frame).is_ok() {
        write(&frame);
    }
}

/// If the client is gone, the end of input follows, so a failure here needs no handling.
fn write(frame: &[u8]) {
    let mut output = io::stdout().lock();
    _ = output.write_all(frame).and_then(|()| output.flush());
}
