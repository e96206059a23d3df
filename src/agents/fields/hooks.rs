//! Claude Code's hooks, from its documentation of August 2026.

use super::{Field, Shape, field};

/// Events, each with its list of groups.
pub(super) const EVENTS: Shape = Shape::MapOf(&Shape::ListOf(&Shape::Fields(GROUP)));

/// A group of an event in which Claude Code lets no wrong value pass, down to its handlers.
pub(in crate::agents) const GUARD: Shape = Shape::Fields(&[
    GROUP[0].fatal(),
    Field { shape: Shape::ListOf(&Shape::Map), ..GROUP[1].required().fatal() },
]);

const GROUP: &[Field] = &[
    field(
        "matcher",
        Shape::Text,
        "Names joined by `|`, or a regular expression. Without it the hooks always run.",
    ),
    field("hooks", Shape::ListOf(&Shape::Fields(HANDLER)), "The handlers to run."),
];

pub(in crate::agents) const HANDLER: &[Field] = &[
    field(
        "type",
        Shape::OneOf(&["command", "http", "mcp_tool", "prompt", "agent"]),
        "The kind of handler.",
    )
    .required(),
    field("command", Shape::Text, "The shell command. It runs in the working folder."),
    field("args", Shape::ListOf(&Shape::Text), "The command's arguments."),
    field("url", Shape::Text, "Where an `http` handler posts the event."),
    field("prompt", Shape::Text, "What a `prompt` or `agent` handler asks the model."),
    field("server", Shape::Text, "The MCP server of an `mcp_tool` handler."),
    field("tool", Shape::Text, "The tool that an `mcp_tool` handler calls."),
    field(
        "if",
        Shape::Text,
        "A tool rule, such as `Bash(git *)`, that the call must match. Only for tool events.",
    ),
    field("timeout", Shape::Number, "Seconds before the handler is stopped."),
    field("statusMessage", Shape::Text, "Shown while the handler runs."),
    field("once", Shape::Bool, "Runs the handler once in a session. Only in skills."),
    field("async", Shape::Bool, "Runs the command in the background."),
    field(
        "asyncRewake",
        Shape::Bool,
        "Runs the command in the background, and lets it wake the model.",
    ),
    field("shell", Shape::OneOf(&["bash", "powershell"]), "The shell that runs the command."),
];
