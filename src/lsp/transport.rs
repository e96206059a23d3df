//! Standard input and output. tower-lsp's own stop at the first message that they cannot decode, and
//! are stricter than clients are.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Request, Response};

pub(super) enum Message {
    /// Or a notification.
    Request(Request),
    Response(Response),
}

/// Each message until the input ends, or why it is none.
pub(super) fn received() -> impl Iterator<Item = Result<Message, Error>> {
    let mut input = io::stdin().lock();
    std::iter::from_fn(move || read_body(&mut input).map(|body| decode(&body)))
}

/// Writes at once and whole, from any thread. If the client has gone, so has the input.
pub(super) fn send(message: &impl Serialize) {
    let body = serde_json::to_vec(message).unwrap_or_default();
    let frame = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat();
    let mut output = io::stdout().lock();
    _ = output.write_all(&frame).and_then(|()| output.flush());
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

fn decode(body: &[u8]) -> Result<Message, Error> {
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_str(&fixed(body)));
    let mut message: Value = parsed.map_err(|_| Error::parse_error())?;
    let fields = message.as_object_mut().ok_or_else(Error::invalid_request)?;
    fields.insert("jsonrpc".to_owned(), "2.0".into());
    match message["method"].as_str() {
        // Clients send all sorts in the parts that do not matter here, so these are read loosely.
        Some("initialize") => {
            let params = message["params"].take();
            message["params"] = json!({"capabilities": {}, "initializationOptions": params});
        }
        Some("initialized") => message["params"] = json!({}),
        Some("shutdown") => message["params"] = Value::Null,
        _ => {}
    }
    let decoded = match message.get("method") {
        Some(_) => serde_json::from_value(message).map(Message::Request),
        None => serde_json::from_value(message).map(Message::Response),
    };
    decoded.map_err(|_| Error::invalid_request())
}

/// Replaces what is not Unicode by text of the same length, so that later edits still fit.
fn fixed(body: &[u8]) -> String {
    let chunks = body.utf8_chunks();
    let text: String =
        chunks.map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let unit = |escape: &str| u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut fixed, mut rest) = (String::new(), text.as_str());
    while let Some(at) = rest.find('\\') {
        fixed += &rest[..at];
        rest = &rest[at..];
        let (length, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (Some(0xd800..0xe000), _) => (6, Some("\u{fffd}")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        fixed += replacement.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    fixed + rest
}
