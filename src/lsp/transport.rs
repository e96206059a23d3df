//! Standard input and output. tower-lsp stops reading at the first message that it cannot decode,
//! and is stricter than clients are, so each message is mended or answered before it gets there.

use std::io::{self, BufRead, Cursor, Read, Write};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};

use futures_channel::mpsc::{self, UnboundedSender};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::io::StreamReader;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

/// How far the session has come. Input waits at each step, for a client that does not.
#[derive(Default)]
pub(super) struct Lifecycle {
    started: OnceLock<()>,
    shut_down: OnceLock<()>,
}

/// Writes at once and whole, which saves a hop to another thread.
pub(super) struct Output;

type Frames = UnboundedSender<io::Result<Cursor<Vec<u8>>>>;

pub(super) fn input() -> (impl AsyncRead + Unpin, Arc<Lifecycle>) {
    let (frames, received) = mpsc::unbounded();
    let lifecycle = Arc::<Lifecycle>::default();
    let own = Arc::clone(&lifecycle);
    std::thread::spawn(move || forward(&mut io::stdin().lock(), &frames, &own));
    (StreamReader::new(received), lifecycle)
}

/// From any thread. If the client has gone, the end of the input stops the server.
pub(super) fn send(message: &Value) {
    _ = write_whole(&frame(message));
}

impl Lifecycle {
    pub(super) fn start(&self) {
        _ = self.started.set(());
    }

    pub(super) fn shut_down(&self) {
        _ = self.shut_down.set(());
    }

    pub(super) fn is_shut_down(&self) -> bool {
        self.shut_down.get().is_some()
    }
}

fn forward(input: &mut impl BufRead, frames: &Frames, lifecycle: &Lifecycle) {
    let pass_on = |message: &Value| _ = frames.unbounded_send(Ok(Cursor::new(frame(message))));
    while let Some(body) = read_body(input) {
        let mut message = match decode(&body) {
            Ok(message) => message,
            Err(error) => {
                send(&json!(Response::from_error(Id::Null, error)));
                continue;
            }
        };
        let is_request = message.get("id").is_some_and(|id| !id.is_null());
        let step = match message["method"].as_str() {
            // Clients send all sorts in the parts that do not matter here, so these are read loosely.
            Some("initialize") if is_request => {
                let params = message["params"].take();
                message["params"] = json!({"capabilities": {}, "initializationOptions": params});
                Some(&lifecycle.started)
            }
            Some("initialized") => {
                message["params"] = json!({});
                None
            }
            Some("shutdown") if is_request => {
                message["params"] = Value::Null;
                lifecycle.started.get().map(|()| &lifecycle.shut_down)
            }
            _ => None,
        };
        pass_on(&message);
        step.map(OnceLock::wait);
    }
    pass_on(&json!({"jsonrpc": "2.0", "method": "exit"}));
}

/// `None` at the end of the input. A frame that gives no length has an empty body.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut length, mut bytes) = (0, Vec::new());
    loop {
        bytes.clear();
        input.read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        match String::from_utf8_lossy(&bytes).trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().unwrap_or(0);
            }
            Some(_) => {}
            None => break,
        }
    }
    bytes.clear();
    let read = input.take(length).read_to_end(&mut bytes).ok()?;
    (read as u64 == length).then_some(bytes)
}

fn decode(body: &[u8]) -> Result<Value, Error> {
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_str(&mended(body)));
    let mut message: Value = parsed.map_err(|_| Error::parse_error())?;
    let fields = message.as_object_mut().ok_or_else(Error::invalid_request)?;
    fields.insert("jsonrpc".to_owned(), "2.0".into());
    // Any parameters are valid here, and they may be a whole file, which checking would copy.
    let params = fields.remove("params");
    let is_valid =
        Request::deserialize(&message).is_ok() || Response::deserialize(&message).is_ok();
    if let Some(params) = params {
        message["params"] = params;
    }
    is_valid.then_some(message).ok_or_else(Error::invalid_request)
}

/// Replaces what is not Unicode by text of the same length, so that later edits still fit.
fn mended(body: &[u8]) -> String {
    let chunks = body.utf8_chunks();
    let text: String =
        chunks.map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), text.as_str());
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (Some(0xd800..0xe000), _) => (6, Some("\u{fffd}")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        mended += replacement.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    mended + rest
}

fn frame(message: &Value) -> Vec<u8> {
    let body = serde_json::to_vec(message).unwrap_or_default();
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat()
}

fn write_whole(bytes: &[u8]) -> io::Result<usize> {
    let mut output = io::stdout().lock();
    output.write_all(bytes).and_then(|()| output.flush()).map(|()| bytes.len())
}

impl AsyncWrite for Output {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(write_whole(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
