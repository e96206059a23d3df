//! Which entries of `.mcp.json` Claude Code starts. A bad one costs only itself. Seen in 2.1.358.

use crate::agents::fields::MCP_TRANSPORTS;
use crate::syntax::{Node, Type};

/// The field that an entry cannot do without, if its `type` is a known one.
pub(crate) fn required_field(server: &Node) -> Option<&'static str> {
    match server.get("type").and_then(Node::text) {
        None | Some("stdio") => Some("command"),
        Some(remote) => MCP_TRANSPORTS.contains(&remote).then_some("url"),
    }
}

/// Its arguments and variables that are no strings, for any of which it is skipped.
pub(crate) fn values_of_wrong_type(server: &Node) -> impl Iterator<Item = &Node> {
    let is_started = required_field(server) == Some("command");
    let variables = server.get("env").into_iter().flat_map(Node::entries).map(|it| &it.value);
    let values = server.get("args").into_iter().flat_map(Node::items).chain(variables);
    values.filter(move |value| is_started && value.ty() != Type::Text)
}
