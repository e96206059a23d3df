//! Qwen Code's settings. `keys.txt` has their keys.

use crate::agents::configuration::{Configuration, HOOKS_AT_STAKE, spare_empty_values};
use crate::agents::fields::{KeyTable, Shape};

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);

pub(in crate::agents) static SETTINGS: Configuration = Configuration {
    stands_in,
    adjust: |problems| spare_empty_values(problems),
    stakes: &[("permissions.deny.[]", "deny rule"), HOOKS_AT_STAKE, ("mcpServers.*", "server")],
    ..Configuration::new(&TABLE, "settings")
};

/// It expands variables first, and takes a mode of approval in several spellings.
fn stands_in(text: &str, shape: Shape) -> bool {
    let mode = text
        .trim()
        .to_lowercase()
        .replace("auto_edit", "auto-edit")
        .replace("autoedit", "auto-edit");
    let values = shape.values();
    !values.is_empty() && text.contains('$') || values.contains(&"yolo") && values.contains(&&*mode)
}

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("settings.context.fileName", "The names of the instruction files to send, in place of QWEN.md and AGENTS.md."),
    ("settings.model.name", "The model."),
    ("settings.skills.disabled", "The skills that are not listed."),
    ("settings.permissions.allow", "Rules for the tool calls that run without asking."),
    ("settings.permissions.ask", "Rules for the tool calls that always ask."),
    ("settings.permissions.deny", "Rules for the tool calls that never run."),
    ("settings.tools.approvalMode", "How a session asks for permission until the user changes that."),
    ("settings.mcpServers", "The MCP servers by name."),
    ("settings.hooks", "For each event, a list of `matcher` and `hooks` pairs."),
];
