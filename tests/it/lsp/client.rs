//! A small editor: it keeps buffers, applies edits and answers the server's requests.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Sandbox, items, split_fixture, text};

pub(crate) const CURSOR: char = '▮';
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_mins(1);

pub(crate) struct Client<'a> {
    pub sandbox: &'a Sandbox,
    pub server: Child,
    incoming: Receiver<Value>,
    /// The server's notifications and requests so far.
    pub received: Vec<Value>,
    pub buffers: BTreeMap<String, String>,
    pub answers_requests: bool,
    counter: u64,
}

/// A project, and the file and position of the cursor in its fixture.
pub(crate) fn with_cursor(fixture: &str) -> (Sandbox, String, Value) {
    let (path, marked) = split_fixture(fixture)
        .into_iter()
        .find(|(_, text)| text.contains(CURSOR))
        .expect("a cursor");
    (
        Sandbox::new(&fixture.replace(CURSOR, "")),
        path,
        position(&marked, marked.find(CURSOR).unwrap()),
    )
}

/// In UTF-16.
pub(crate) fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n");
    json!({
        "line": before.matches(['\n', '\r']).count(),
        "character": before.rsplit(['\n', '\r']).next().unwrap().encode_utf16().count(),
    })
}

/// A position cannot lie inside a character, or between CR and LF.
pub(crate) fn places(text: &str) -> impl Iterator<Item = usize> {
    (0..=text.len()).filter(|&at| {
        text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
    })
}

pub(crate) fn offset(text: &str, wanted: &Value) -> usize {
    places(text)
        .find(|&at| position(text, at) == *wanted)
        .unwrap_or_else(|| panic!("{wanted} is not in {text:?}"))
}

pub(crate) fn capabilities() -> Value {
    json!({
        "workspace": {
            "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]},
            "applyEdit": true,
            "inlayHint": {"refreshSupport": true},
        },
        "textDocument": {
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
            "completion": {
                "completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]},
            },
            "hover": {"contentFormat": ["markdown"]},
            "rename": {"prepareSupport": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
        "window": {"workDoneProgress": true},
    })
}

impl<'a> Client<'a> {
    pub(crate) fn spawn(sandbox: &'a Sandbox) -> Client<'a> {
        let mut server = sandbox
            .command(&["serve"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).is_ok_and(|read| read > 0) {
                let length =
                    header.trim().strip_prefix("Content-Length: ").unwrap().parse::<usize>();
                let mut frame = vec![0; 2 + length.unwrap()];
                if output.read_exact(&mut frame).is_ok() {
                    _ = sender.send(serde_json::from_slice(&frame).unwrap());
                }
                header.clear();
            }
        });
        Client {
            sandbox,
            server,
            incoming,
            received: Vec::new(),
            buffers: BTreeMap::new(),
            answers_requests: true,
            counter: 0,
        }
    }

    pub(crate) fn start(sandbox: &'a Sandbox) -> Client<'a> {
        Client::start_with(sandbox, &json!({}))
    }

    /// `changes` replace parts of the usual `initialize` parameters.
    pub(crate) fn start_with(sandbox: &'a Sandbox, changes: &Value) -> Client<'a> {
        let mut client = Client::spawn(sandbox);
        let mut params = json!({
            "capabilities": capabilities(),
            "workspaceFolders": [{"uri": client.uri(""), "name": "project"}],
        });
        params.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        client.request("initialize", &params);
        client.notify("initialized", &json!({}));
        client
    }

    pub(crate) fn uri(&self, path: &str) -> String {
        url::Url::from_file_path(self.sandbox.path(path)).unwrap().into()
    }

    pub(crate) fn path(&self, uri: &Value) -> String {
        let path = url::Url::parse(text(uri)).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.sandbox.root).unwrap().to_str().unwrap().replace('\\', "/")
    }

    /// Several messages in one write.
    pub(crate) fn send(&mut self, messages: &[Value]) {
        let frame = |message: &Value| {
            let mut message = message.clone();
            message["jsonrpc"] = "2.0".into();
            format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len())
        };
        self.server
            .stdin
            .as_ref()
            .unwrap()
            .write_all(messages.iter().map(frame).collect::<String>().as_bytes())
            .unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: &Value) {
        self.send(&[json!({"method": method, "params": params})]);
    }

    pub(crate) fn reply_to(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        loop {
            if let Some(reply) = self.receive().filter(|reply| reply["id"] == id) {
                return reply;
            }
        }
    }

    /// The result, or the error.
    pub(crate) fn try_request(&mut self, method: &str, params: &Value) -> Result<Value, Value> {
        self.counter += 1;
        self.send(&[json!({"id": self.counter, "method": method, "params": params})]);
        let mut reply = self.reply_to(self.counter);
        if reply["error"].is_null() {
            Ok(reply["result"].take())
        } else {
            Err(reply["error"].take())
        }
    }

    pub(crate) fn request(&mut self, method: &str, params: &Value) -> Value {
        self.try_request(method, params)
            .unwrap_or_else(|error| panic!("{method} {params}: {error}\n{:?}", self.buffers))
    }

    /// A request about a position, once the index is ready. `more` adds parameters.
    pub(crate) fn at(&mut self, method: &str, path: &str, position: &Value, more: &Value) -> Value {
        self.request("workspace/symbol", &json!({"query": "?"}));
        let mut params = json!({
            "textDocument": {"uri": self.uri(path)},
            "position": position,
            "range": {"start": position, "end": position},
        });
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.request(&format!("textDocument/{method}"), &params)
    }

    pub(crate) fn open(&mut self, path: &str) {
        self.open_with(path, &self.sandbox.read(path));
    }

    pub(crate) fn open_with(&mut self, path: &str, text: &str) {
        self.buffers.insert(path.to_owned(), text.to_owned());
        self.notify(
            "textDocument/didOpen",
            &json!({
                "textDocument": {
                    "uri": self.uri(path),
                    "languageId": "plaintext",
                    "version": 0,
                    "text": text,
                },
            }),
        );
    }

    pub(crate) fn change(&mut self, path: &str, change: &Value) {
        self.counter += 1;
        self.notify(
            "textDocument/didChange",
            &json!({
                "textDocument": {"uri": self.uri(path), "version": self.counter},
                "contentChanges": [change],
            }),
        );
    }

    /// Replaces the first `old` in a buffer, as an incremental change.
    pub(crate) fn replace(&mut self, path: &str, old: &str, new: &str) {
        let buffer = self.buffers.get_mut(path).unwrap();
        let start = buffer.find(old).unwrap();
        let range =
            json!({"start": position(buffer, start), "end": position(buffer, start + old.len())});
        buffer.replace_range(start..start + old.len(), new);
        self.change(path, &json!({"range": range, "text": new}));
    }

    pub(crate) fn close(&mut self, path: &str) {
        self.buffers.remove(path);
        self.notify("textDocument/didClose", &json!({"textDocument": {"uri": self.uri(path)}}));
    }

    /// The buffer, or else the saved file.
    pub(crate) fn text(&self, path: &str) -> String {
        self.buffers.get(path).cloned().unwrap_or_else(|| self.sandbox.read(path))
    }

    /// What an open file shows once the server has caught up.
    pub(crate) fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.request("workspace/symbol", &json!({"query": "?"}));
        self.shown(path)
    }

    /// Waits until a file shows exactly these rules.
    pub(crate) fn await_rules(&mut self, path: &str, rules: &[&str]) {
        self.await_state(|client| {
            client
                .shown(path)
                .iter()
                .map(|diagnostic| text(&diagnostic["code"]))
                .eq(rules.iter().copied())
        });
    }

    /// Waits for a message with this method, and takes it out of `received`.
    pub(crate) fn await_message(&mut self, method: &str) -> Value {
        let find = |client: &Client<'_>| {
            client.received.iter().position(|message| message["method"] == method)
        };
        self.await_state(|client| find(client).is_some());
        self.received.remove(find(self).unwrap())["params"].take()
    }

    /// Applies a workspace edit as an editor would, to the buffers and otherwise to the disk.
    pub(crate) fn apply(&mut self, edit: &Value) {
        let plain = edit["changes"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(uri, edits)| json!({"textDocument": {"uri": uri}, "edits": edits}));
        for step in plain.chain(edit["documentChanges"].as_array().into_iter().flatten().cloned()) {
            match step["kind"].as_str() {
                Some("create") => self.sandbox.write(&self.path(&step["uri"]), ""),
                Some(_) => {
                    let (from, to) = (self.path(&step["oldUri"]), self.path(&step["newUri"]));
                    for path in self
                        .buffers
                        .keys()
                        .filter(|path| path.starts_with(&from))
                        .cloned()
                        .collect::<Vec<_>>()
                    {
                        self.sandbox.write(&path, self.text(&path));
                        self.close(&path);
                    }
                    std::fs::rename(self.sandbox.path(&from), self.sandbox.path(&to)).unwrap();
                }
                None => self.edit(&self.path(&step["textDocument"]["uri"]), items(&step["edits"])),
            }
        }
    }

    fn edit(&mut self, path: &str, edits: &[Value]) {
        let old = self.text(path);
        let mut new = old.clone();
        for edit in edits.iter().rev() {
            new.replace_range(
                offset(&old, &edit["range"]["start"])..offset(&old, &edit["range"]["end"]),
                text(&edit["newText"]),
            );
        }
        if self.buffers.contains_key(path) {
            self.change(path, &json!({"text": new}));
            self.buffers.insert(path.to_owned(), new);
        } else {
            self.sandbox.write(path, new);
        }
    }

    pub(crate) fn shown(&self, path: &str) -> Vec<Value> {
        let is_it = |message: &&Value| {
            message["method"] == "textDocument/publishDiagnostics"
                && self.path(&message["params"]["uri"]) == path
        };
        self.received
            .iter()
            .rfind(is_it)
            .map(|message| items(&message["params"]["diagnostics"]).to_vec())
            .unwrap_or_default()
    }

    pub(crate) fn await_state(&mut self, is_reached: impl Fn(&Client<'_>) -> bool) {
        while !is_reached(self) {
            self.receive();
        }
    }

    /// The errors, warnings and infos that all files show now.
    pub(crate) fn findings(&self) -> BTreeSet<String> {
        let mut latest = BTreeMap::new();
        for message in self.received.iter().filter(|it| it["params"]["diagnostics"].is_array()) {
            latest.insert(self.path(&message["params"]["uri"]), &message["params"]["diagnostics"]);
        }
        let mut shown = BTreeSet::new();
        for (path, diagnostics) in latest {
            for found in items(diagnostics).iter().filter(|found| found["severity"] != 4) {
                let line = found["range"]["start"]["line"].as_u64().unwrap() + 1;
                shown.insert(format!("{path}:{line}: {} {}", found["code"], found["message"]));
            }
        }
        shown
    }

    /// Takes one message, and returns it if it is a reply.
    fn receive(&mut self) -> Option<Value> {
        let message = self.incoming.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            panic!(
                "{error} after {:#}",
                json!(self.received.iter().rev().take(4).collect::<Vec<_>>())
            )
        });
        if message["method"].is_null() {
            return Some(message);
        }
        if !message["id"].is_null() && self.answers_requests {
            self.send(&[json!({"id": message["id"], "result": null})]);
        }
        self.received.push(message);
        None
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
