//! What the wrapper changes in the messages. Each change is an edit, so all other bytes stay.

use std::collections::BTreeMap;

use rmcp::ErrorData;
use serde::Deserialize;
use serde_json::{Value, json};

use super::originals::{self, Originals};
use super::results;
use crate::mcp::messages::{append, edited, remove};
use crate::syntax::{Edit, Node, Type};

const FORMAT: &str = "response_format";
const PROPERTY: &str = r#""response_format":{"type":"string","enum":["concise","detailed"]}"#;

#[derive(Default)]
pub(super) struct Session {
    /// The client's open requests, by the JSON of their ids.
    pending: BTreeMap<String, Asked>,
    tools: BTreeMap<String, Tool>,
    /// What the client calls itself.
    client: String,
    originals: Originals,
}

/// Where a line from the client goes.
pub(super) enum Route {
    Server(Vec<u8>),
    /// It was a call to our own tool, and this is the answer.
    Client(Vec<u8>),
}

enum Asked {
    List {
        is_first_page: bool,
    },
    /// `None` for a tool that the client has not listed.
    ConciseCall(Option<Tool>),
    Discover,
    Other,
}

#[derive(Clone, Copy)]
struct Tool {
    has_own_format: bool,
    has_output_schema: bool,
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

    pub(super) fn take_from_client(&mut self, line: Vec<u8>) -> Route {
        let Ok(Head { id, method: Some(method) }) = serde_json::from_slice(&line) else {
            return Route::Server(line);
        };
        let (mut asked, mut own_result) = (Asked::Other, None);
        let line = match method.as_str() {
            "initialize" => {
                let message: Value = serde_json::from_slice(&line).unwrap_or_default();
                let name = message["params"]["clientInfo"]["name"].as_str();
                name.unwrap_or_default().clone_into(&mut self.client);
                line
            }
            "tools/list" => {
                let message: Value = serde_json::from_slice(&line).unwrap_or_default();
                asked = Asked::List { is_first_page: message["params"]["cursor"].is_null() };
                line
            }
            "server/discover" => {
                asked = Asked::Discover;
                line
            }
            "tools/call" => edited(line, "params", |params, _| {
                let (name, arguments) = (params.get("name")?.text()?, params.get("arguments"));
                let tool = self.tools.get(name).copied();
                if name == originals::TOOL && tool.is_none() {
                    own_result = Some(self.originals.answer(arguments, &self.client));
                    return None;
                }
                if tool.is_some_and(|tool| tool.has_own_format) {
                    return None;
                }
                let format = arguments.and_then(|arguments| arguments.get(FORMAT)?.text());
                if format != Some("detailed")
                    && !tool.is_some_and(|tool| tool.has_output_schema)
                    && !results::names_a_file(name, arguments)
                    // The server is another wrapper, and would be asked for our originals.
                    && !self.tools.contains_key(originals::TOOL)
                {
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
        if let Some((id, result)) = id.as_ref().zip(own_result) {
            return Route::Client(
                format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#).into(),
            );
        }
        self.pending.extend(id.map(|id| (id.to_string(), asked)));
        Route::Server(line)
    }

    pub(super) fn take_from_server(&mut self, line: Vec<u8>) -> Vec<u8> {
        let Ok(Head { id: Some(id), method: None }) = serde_json::from_slice(&line) else {
            return line;
        };
        match self.pending.remove(&id.to_string()) {
            Some(Asked::List { is_first_page }) => edited(line, "result", |result, _| {
                let tools = result.get("tools").filter(|tools| tools.ty() == Type::List)?;
                let mut edits: Vec<_> =
                    tools.items().iter().filter_map(|it| self.offer(it)).collect();
                if is_first_page && !self.tools.contains_key(originals::TOOL) {
                    edits.push(append(tools, &originals::definition().to_string()));
                }
                Some(edits)
            }),
            Some(Asked::ConciseCall(tool)) => edited(line, "result", |result, message| {
                let original = &message[result.span];
                let may_be_bound = tool.is_none() && result.get("structuredContent").is_some();
                if may_be_bound || original.len() > originals::MOST_BYTES {
                    return None;
                }
                let id = originals::id_of(original);
                let advice = format!(r#"For everything, call {} with id="{id}"."#, originals::TOOL);
                results::shorten(result, &self.client, &advice)
                    .inspect(|_| self.originals.keep(id, original))
            }),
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
        let schema = Some(schema).filter(|schema| schema.ty() == Type::Map)?;
        let properties = schema.get("properties");
        let noted = Tool {
            has_own_format: properties.is_some_and(|it| it.get(FORMAT).is_some()),
            has_output_schema: tool.get("outputSchema").is_some_and(|it| it.ty() == Type::Map),
        };
        self.tools.insert(name.to_owned(), noted);
        match properties {
            _ if noted.has_own_format => None,
            Some(properties) if properties.ty() != Type::Map => None,
            Some(properties) => Some(append(properties, PROPERTY)),
            None => Some(append(schema, &format!(r#""properties":{{{PROPERTY}}}"#))),
        }
    }
}
