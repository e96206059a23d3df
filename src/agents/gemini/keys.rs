//! Gemini CLI's configuration files. `keys.txt` has their keys.

use crate::agents::configuration::{Configuration, Handlers, Unit, spare_empty_values};
use crate::agents::fields::{KeyTable, Shape};
use crate::syntax::Type;

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);

pub(in crate::agents) static SETTINGS: Configuration = Configuration {
    stands_in,
    adjust: |problems| spare_empty_values(problems),
    // The flat keys of its first format. Those that only moved are found in the table.
    moved: &[
        ("contextFileName", "context.fileName"),
        ("excludeTools", "tools.exclude"),
        ("coreTools", "tools.core"),
        ("allowedTools", "tools.allowed"),
        ("toolDiscoveryCommand", "tools.discoveryCommand"),
        ("toolCallCommand", "tools.callCommand"),
        ("allowMCPServers", "mcp.allowed"),
        ("excludeMCPServers", "mcp.excluded"),
        ("selectedAuthType", "security.auth.selectedType"),
        ("checkpointing", "general.checkpointing"),
        ("accessibility", "ui.accessibility"),
        ("sandbox", "tools.sandbox"),
        ("theme", "ui.theme"),
    ],
    unread: &[("mcpServers.*.disabled", SWITCH_OFF), ("mcpServers.*.enabled", SWITCH_OFF)],
    ..Configuration::new(&TABLE, "settings")
};

pub(in crate::agents) static AGENT: Configuration = Configuration::new(&TABLE, "agent");
pub(in crate::agents) static COMMAND: Configuration = Configuration::new(&TABLE, "command");

pub(super) const HANDLERS: Handlers = Handlers {
    unit: Unit::Milliseconds,
    project_variables: &["GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"],
    ..Handlers::USUAL
};

const SWITCH_OFF: &str = "To keep it from starting, name it in `mcp.excluded`.";

/// It expands variables first, and reads a boolean or a number from a string.
fn stands_in(text: &str, shape: Shape) -> bool {
    let is_variable = text.contains('$') && !shape.takes(Type::List) && !shape.takes(Type::Map);
    is_variable
        || shape.takes(Type::Bool) && text.to_ascii_lowercase().parse::<bool>().is_ok()
        || shape.takes(Type::Number) && text.trim().parse::<f64>().is_ok()
}

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("settings.context.fileName", "The names of the instruction files to send, such as AGENTS.md."),
    ("settings.context.includeDirectories", "Folders outside the project that the tools may work in."),
    ("settings.context.fileFiltering", "Which files its searches pass over."),
    ("settings.general.defaultApprovalMode", "How a session asks for permission until the user changes that."),
    ("settings.general.checkpointing", "Saves the files before each edit, so that it can be undone."),
    ("settings.model.name", "The model."),
    ("settings.model.maxSessionTurns", "The most turns in one session. With -1 there is no limit."),
    ("settings.tools.core", "The only built-in tools that the model gets."),
    ("settings.tools.allowed", "Tools that run without asking, such as `run_shell_command(git)`."),
    ("settings.tools.exclude", "Tools that the model does not get."),
    ("settings.tools.sandbox", "Runs the tools in a container or under the system's sandbox."),
    ("settings.ui.theme", "The colours of the interface."),
    ("settings.security.auth.selectedType", "How it signs in."),
    ("settings.skills.disabled", "The skills that are not listed."),
    ("settings.mcp", "Which servers may start. The servers themselves go under `mcpServers`."),
    ("settings.mcp.excluded", "The servers that do not start."),
    ("settings.mcpServers", "The MCP servers by name."),
    ("settings.mcpServers.command", "The program to start, without its arguments."),
    ("settings.mcpServers.args", "Its arguments."),
    ("settings.mcpServers.env", "Its environment. `$VAR` and `${VAR}` expand."),
    ("settings.mcpServers.url", "A remote server's address."),
    ("settings.mcpServers.httpUrl", "The address of a remote server that speaks streamable HTTP."),
    ("settings.mcpServers.trust", "Its tools run without asking."),
    ("settings.mcpServers.timeout", "Milliseconds that one request may take."),
    ("settings.mcpServers.includeTools", "The only tools of it that the model gets."),
    ("settings.mcpServers.excludeTools", "Tools of it that the model does not get."),
    ("settings.hooks", "For each event, a list of `matcher` and `hooks` pairs. The events have names of their own here."),
    ("settings.hooks.matcher", "A regular expression for the tool's name. Without it the hooks always run."),
    ("settings.hooks.hooks", "The handlers to run."),
    ("settings.hooks.hooks.command", "The shell command. It gets the event as JSON on its input."),
    ("settings.hooks.hooks.timeout", "Milliseconds, not seconds, before the handler is stopped."),
    ("agent.name", "The agent's name. It is not taken from the file's."),
    ("agent.description", "When to hand work to this agent."),
    ("agent.tools", "The only tools it may use, by Gemini CLI's names for them."),
    ("agent.model", "A model's id, or `inherit`."),
    ("agent.max_turns", "The most turns it may take."),
    ("agent.timeout_mins", "Minutes before it is stopped."),
    ("command.prompt", "What the model gets. `{{args}}` stands for the words after the command."),
    ("command.description", "Shown in the command menu."),
];
