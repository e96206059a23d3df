//! Cursor's configuration files. `keys.txt` has their keys.

use crate::agents::configuration::{Configuration, Handlers};
use crate::agents::fields::KeyTable;

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);

pub(in crate::agents) static SERVERS: Configuration = Configuration::new(&TABLE, "mcp");
pub(in crate::agents) static HOOKS: Configuration = Configuration::new(&TABLE, "hooks");

pub(super) const HANDLERS: Handlers = Handlers {
    project_variables: &["CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    ..Handlers::USUAL
};

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("mcp.mcpServers", "The servers by name."),
    ("mcp.mcpServers.command", "The program to start."),
    ("mcp.mcpServers.args", "Its arguments."),
    ("mcp.mcpServers.env", "Its environment. `${env:VAR}` expands."),
    ("mcp.mcpServers.url", "A remote server's address."),
    ("hooks.version", "The format's version, which is 1. Without it no hook loads."),
    ("hooks.hooks", "For each event, a list of handlers."),
    ("hooks.hooks.command", "The shell command. It gets the event as JSON on its input."),
    ("hooks.hooks.timeout", "Seconds before the handler is stopped."),
    ("hooks.hooks.failClosed", "Blocks the action if the handler fails."),
];
