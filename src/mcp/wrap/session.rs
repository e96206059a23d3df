//! What the wrapper changes in the messages. Each change is an edit, so all other bytes stay.

use std::collections::BTreeMap;

use rmcp::ErrorData;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::mcp::lead_in;
use crate::concise::{self, Choices, verbatim};
use crate::syntax::{Edit, MAX_FILE_BYTES, Node, Span, Type, apply_edits, json};

const FORMAT: &str = "response_format";
const PROPERTY: &str = r#""response_format":{"type":"string","enum":["concise","detailed"]}"#;

#[derive(Default)]
pub(super) struct Session {
    /// The client's open requests, by the JSON of their ids.
    pending: BTreeMap<String, Asked>,
    tools: BTreeMap<String, Tool>,
    /// What the client calls itself.
    client: String,
}

enum Asked {
    List,
    /// `None` for a tool that the client has not listed.
    ConciseCall(Option<Tool>),
    Discover,
    Other,
}

#[derive(Clone, Copy)]
struct Tool {
    has_own_format: bool,
    has_output_schema: bool,
    changes_things: bool,
}

#[derive(Deserialize)]
struct Head {
    id: Option<Value>,
    method: Option<String>,
}

impl Session {
    pub(super) fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn pass_to_server(&mut self, line: Vec<u8>) -> Vec<u8> {
        let Ok(Head { id, method: Some(method) }) = serde_json::from_slice(&line) else {
            return line;
        };
        let mut asked = Asked::Other;
        let line = match method.as_str() {
            "initialize" => {
                let message: Value = serde_json::from_slice(&line).unwrap_or_default();
                let name = message["params"]["clientInfo"]["name"].as_str();
                name.unwrap_or_default().clone_into(&mut self.client);
                line
            }
            "tools/list" => {
                asked = Asked::List;
                line
            }
            "server/discover" => {
                asked = Asked::Discover;
                line
            }
            "tools/call" => edited(line, "params", |params| {
                let tool = self.tools.get(params.get("name")?.text()?).copied();
                if tool.is_some_and(|tool| tool.has_own_format) {
                    return None;
                }
                let arguments = params.get("arguments");
                let format = arguments.and_then(|arguments| arguments.get(FORMAT)?.text());
                if format != Some("detailed") && !tool.is_some_and(|tool| tool.has_output_schema) {
                    asked = Asked::ConciseCall(tool);
                }
                let is_ours = tool.is_some() || matches!(format, Some("concise" | "detailed"));
                Some(vec![remove(arguments.filter(|_| is_ours)?, FORMAT)?])
            }),
            "notifications/cancelled" => {
                let message: Value = serde_json::from_slice(&line).unwrap_or_default();
                self.pending.remove(&message["params"]["requestId"].to_string());
                line
            }
            _ => line,
        };
        self.pending.extend(id.map(|id| (id.to_string(), asked)));
        line
    }

    pub(super) fn pass_to_client(&mut self, line: Vec<u8>) -> Vec<u8> {
        let Ok(Head { id: Some(id), method: None }) = serde_json::from_slice(&line) else {
            return line;
        };
        match self.pending.remove(&id.to_string()) {
            Some(Asked::List) => edited(line, "result", |result| {
                Some(
                    result
                        .get("tools")?
                        .items()
                        .iter()
                        .filter_map(|tool| self.offer(tool))
                        .collect(),
                )
            }),
            Some(Asked::ConciseCall(tool)) => {
                edited(line, "result", |result| shrink(result, tool, &self.client))
            }
            _ => line,
        }
    }

    /// An answer to each open request. A client starts a server again if it ends on `server/discover`.
    pub(super) fn into_errors(self, message: &str) -> Vec<Vec<u8>> {
        let error = json!(ErrorData::internal_error(message.to_owned(), None));
        let open = self.pending.into_iter().filter(|(_, asked)| !matches!(asked, Asked::Discover));
        open.map(|(id, _)| format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#).into())
            .collect()
    }

    /// Notes a tool, and adds the option to its schema.
    fn offer(&mut self, tool: &Node) -> Option<Edit> {
        let (name, schema) = (tool.get("name")?.text()?, tool.get("inputSchema")?);
        let properties = schema.get("properties");
        let read_only = tool.get("annotations").and_then(|hints| hints.get("readOnlyHint")?.text());
        let noted = Tool {
            has_own_format: properties.is_some_and(|it| it.get(FORMAT).is_some()),
            has_output_schema: tool.get("outputSchema").is_some_and(|it| it.ty() == Type::Map),
            changes_things: read_only == Some("false"),
        };
        self.tools.insert(name.to_owned(), noted);
        match properties {
            _ if noted.has_own_format => None,
            Some(properties) => append(properties, PROPERTY),
            None => append(schema, &format!(r#""properties":{{{PROPERTY}}}"#)),
        }
    }
}

/// Makes each JSON text of a result concise, and adds a line on what is missing.
fn shrink(result: &Node, tool: Option<Tool>, client: &str) -> Option<Vec<Edit>> {
    let structured = result.get("structuredContent");
    let may_be_bound = tool.is_none() && structured.is_some();
    if may_be_bound || result.get("isError").and_then(Node::text) == Some("true") {
        return None;
    }
    let advice = if tool.is_some_and(|tool| tool.changes_things) {
        r#"response_format="detailed" gives everything, but a new call acts again."#
    } else {
        r#"For everything, call again with response_format="detailed"."#
    };
    let (content, structured) = (result.get("content")?, structured.map(verbatim));
    let (mut edits, mut notes, mut is_copied) = (Vec::new(), Vec::new(), false);
    for (index, block) in content.items().iter().enumerate() {
        let is_text = block.get("type").and_then(Node::text) == Some("text");
        let Some(node) = block.get("text").filter(|_| is_text) else { continue };
        let text = node.text().unwrap_or_default();
        if text.len() as u64 > MAX_FILE_BYTES || !text.trim_start().starts_with(['{', '[']) {
            continue;
        }
        let Ok(root) = concise::parse(text) else { continue };
        let short = concise::shrink(&root, Choices::default()).ok()?;
        let note = short.note.filter(|note| !notes.contains(note));
        if short.json.len() + note.as_ref().map_or(0, |note| note.len() + advice.len()) < text.len()
        {
            if let Some(lead) = lead_in(client, &short.json).filter(|_| index == 0) {
                let lead = json!({"type": "text", "text": lead});
                edits.push(Edit::insert(block.span.start, format!("{lead},")));
            }
            edits.push(Edit::replace(node.span, json!(short.json).to_string()));
            notes.extend(note);
            is_copied |= structured.as_ref().is_some_and(|copy| *copy == verbatim(&root));
        }
    }
    if !notes.is_empty() {
        notes.truncate(3);
        let block = json!({"type": "text", "text": format!("{} {advice}", notes.join(" "))});
        edits.push(Edit::insert(content.span.end - 1, format!(",{block}")));
    }
    // Some agents give the model this copy in place of the text.
    edits.extend(remove(result, "structuredContent").filter(|_| is_copied));
    Some(edits)
}

/// The message after the edits to its member `key`. One that cannot be read stays as it is.
fn edited(line: Vec<u8>, key: &str, edit: impl FnOnce(&Node) -> Option<Vec<Edit>>) -> Vec<u8> {
    let new = str::from_utf8(&line).ok().and_then(|text| {
        let mut edits = edit(json::parse(text).root?.get(key)?)?;
        edits.sort();
        Some(apply_edits(text, &edits))
    });
    new.map_or(line, String::into_bytes)
}

fn append(object: &Node, member: &str) -> Option<Edit> {
    let comma = if object.entries().is_empty() { "" } else { "," };
    (object.ty() == Type::Map)
        .then(|| Edit::insert(object.span.end - 1, format!("{comma}{member}")))
}

/// Takes a member out, with one of the commas beside it.
fn remove(object: &Node, key: &str) -> Option<Edit> {
    let entries = object.entries();
    let index = entries.iter().position(|entry| entry.key == key)?;
    let own = entries[index].span();
    Some(Edit::delete(match (index.checked_sub(1), entries.get(index + 1)) {
        (Some(before), _) => Span::new(entries[before].span().end, own.end),
        (None, Some(next)) => Span::new(own.start, next.span().start),
        (None, None) => own,
    }))
}
