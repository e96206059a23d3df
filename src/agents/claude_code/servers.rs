//! Which MCP servers Claude Code accepts. A bad one costs only itself in `.mcp.json`, and the whole
//! plugin in a manifest. Seen in 2.1.358.

use crate::agents::fields::{MCP_TRANSPORTS, Shape};
use crate::agents::manifests::schema::{self, effective_entries, wrong_type, wrong_value};
use crate::agents::manifests::{Correction, Flaw};
use crate::syntax::{Node, Type};

/// Types that pass its schema, and are for its own use.
const INTERNAL: [&str; 4] = ["sdk", "sse-ide", "ws-ide", "claudeai-proxy"];

/// The field that an entry cannot do without, if its `type` is a known one.
pub(crate) fn required_field(server: &Node) -> Option<&'static str> {
    transport(server).map(|transport| if transport == "stdio" { "command" } else { "url" })
}

/// The values for which an entry is refused, in the order of the text.
pub(crate) fn flaws(server: &Node) -> Vec<Flaw> {
    let Some(transport) = transport(server) else {
        let unknown = server.get("type").filter(|it| !INTERNAL.contains(&it.text().unwrap_or("")));
        let of_type = |value| schema::of_entry("type", Shape::OneOf(MCP_TRANSPORTS), value);
        return unknown.map(of_type).unwrap_or_default();
    };
    effective_entries(server)
        .filter_map(|entry| Some(of_field(&entry.key, shape(transport, &entry.key)?, &entry.value)))
        .flatten()
        .collect()
}

fn transport(server: &Node) -> Option<&str> {
    let Some(written) = server.get("type") else { return Some("stdio") };
    written.text().filter(|name| MCP_TRANSPORTS.contains(name))
}

/// Another transport's fields may hold anything.
fn shape(transport: &str, key: &str) -> Option<Shape> {
    let is_local = transport == "stdio";
    match key {
        "timeout" => Some(Shape::PositiveInteger),
        "alwaysLoad" => Some(Shape::Bool),
        "command" => is_local.then_some(Shape::Text),
        "args" => is_local.then_some(Shape::List),
        "env" => is_local.then_some(Shape::Map),
        "url" | "headersHelper" => (!is_local).then_some(Shape::Text),
        "headers" => (!is_local).then_some(Shape::Map),
        "oauth" => (!is_local && transport != "ws").then_some(Shape::Map),
        _ => None,
    }
}

fn of_field(key: &str, shape: Shape, value: &Node) -> Vec<Flaw> {
    let of_whole = schema::of_entry(key, shape, value);
    match key {
        _ if !of_whole.is_empty() => of_whole,
        "command" if value.text() == Some("") => {
            vec![wrong_value("`command`", value, "Fill it in.")]
        }
        "args" | "env" | "headers" => {
            let members = value.items().iter().chain(effective_entries(value).map(|it| &it.value));
            members.filter(|it| it.ty() != Type::Text).map(|it| of_member(key, it)).collect()
        }
        _ => Vec::new(),
    }
}

fn of_member(key: &str, member: &Node) -> Flaw {
    let literal = member.text().filter(|_| matches!(member.ty(), Type::Number | Type::Bool));
    wrong_type(&format!("A value in `{key}`"), member, "Write a string, in quotes.")
        .corrected(literal.map(|text| Correction::to(member.span, text).certain_if(true)))
}
