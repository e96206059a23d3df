//! Claude Code's configuration files. `keys.txt` has their keys.

use super::guards;
use crate::agents::configuration::{Configuration, HOOKS_AT_STAKE, Handlers};
use crate::agents::fields::{KeyTable, MODELS, Shape};
use crate::syntax::Node;

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, MEANINGS);

pub(in crate::agents) static SETTINGS: Configuration = Configuration {
    refusals: guards::flaws_in_settings,
    moved: &[
        ("allow", "permissions.allow"),
        ("ask", "permissions.ask"),
        ("deny", "permissions.deny"),
        ("allowedTools", "permissions.allow"),
        ("disallowedTools", "permissions.deny"),
        ("permissionMode", "permissions.defaultMode"),
        ("permissions.allowedTools", "permissions.allow"),
        ("permissions.disallowedTools", "permissions.deny"),
        ("permissions.hooks", "hooks"),
        ("permissions.env", "env"),
    ],
    unread: &[
        ("mcpServers", "Move the servers to `.mcp.json`."),
        ("ignorePatterns", "Deny `Read` for these paths in `permissions.deny`."),
        ("customInstructions", "Put the text in CLAUDE.md."),
    ],
    stakes: &[("permissions.deny.[]", "deny rule"), HOOKS_AT_STAKE, ("*", "setting")],
    ..Configuration::new(&TABLE, "settings")
};

pub(in crate::agents) static SERVERS: Configuration = Configuration {
    adjust: |problems| {
        problems.retain(|it| !it.steps.get(2).is_some_and(|it| is_internal(it.node)));
    },
    unread: &[("mcpServers.*.disabled", SWITCH_OFF), ("mcpServers.*.enabled", SWITCH_OFF)],
    stakes: &[("mcpServers.*", "server")],
    ..Configuration::new(&TABLE, "mcp")
};

pub(in crate::agents) static LANGUAGE_SERVERS: Configuration =
    Configuration { stakes: &[("*", "language server")], ..Configuration::new(&TABLE, "lsp") };

pub(super) const HANDLERS: Handlers = Handlers {
    project_variables: &["CLAUDE_PROJECT_DIR"],
    matches_tools: super::hooks::matches_tools,
    ..Handlers::USUAL
};

const SWITCH_OFF: &str =
    "To keep it from starting, name it in `disabledMcpjsonServers` in the settings.";

/// Whether a server has one of the types that pass its schema, and are for its own use.
pub(super) fn is_internal(server: &Node) -> bool {
    let transport = server.get("type").and_then(Node::text);
    matches!(transport, Some("sdk" | "sse-ide" | "ws-ide" | "claudeai-proxy"))
}

pub(in crate::agents) fn events() -> Shape {
    TABLE.shape("settings.hooks")
}

pub(in crate::agents) fn servers() -> Shape {
    TABLE.shape("mcp.mcpServers")
}

pub(in crate::agents) fn server() -> Shape {
    TABLE.shape("mcp.mcpServers.*")
}

pub(in crate::agents) fn language_servers() -> Shape {
    TABLE.shape("lsp")
}

const MEANINGS: &[(&str, Shape)] = &[
    ("settings.hooks", Shape::Hooks),
    ("settings.model", MODELS),
    ("settings.permissions.allow.[]", Shape::Tools),
    ("settings.permissions.ask.[]", Shape::Tools),
    ("settings.permissions.deny.[]", Shape::Tools),
];

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("settings.permissions", "Which tools may run."),
    ("settings.permissions.allow", "Tool rules that run without asking."),
    ("settings.permissions.ask", "Tool rules that always ask."),
    ("settings.permissions.deny", "Tool rules that are refused. They win over `allow` and `ask`."),
    ("settings.permissions.defaultMode", "How a session asks for permission until the user changes that."),
    ("settings.permissions.additionalDirectories", "Folders outside the project that the tools may work in."),
    ("settings.permissions.disableBypassPermissionsMode", "Rules out the mode that never asks. It takes the word `disable`, not `true`."),
    ("settings.model", "The model, which also decides the skill listing's budget."),
    ("settings.availableModels", "The only models that the user can pick."),
    ("settings.effortLevel", "How hard the model thinks."),
    ("settings.alwaysThinkingEnabled", "Whether the model thinks before every answer."),
    ("settings.language", "The language that the model answers in."),
    ("settings.outputStyle", "The name of the output style that sessions start with."),
    ("settings.agent", "The subagent whose prompt and tools the main conversation takes on."),
    ("settings.env", "Variables for Claude Code itself and for all that it starts."),
    ("settings.attribution", "What it adds to commits and pull requests. An empty string adds nothing."),
    ("settings.includeCoAuthoredBy", "Whether commits name it as a co-author. `attribution` is the newer form."),
    ("settings.cleanupPeriodDays", "How many days transcripts are kept."),
    ("settings.apiKeyHelper", "A command that prints the API key."),
    ("settings.statusLine", "A command whose output is shown below the prompt."),
    ("settings.plansDirectory", "Where plans are saved."),
    ("settings.autoMemoryEnabled", "Whether it keeps notes of its own between sessions."),
    ("settings.claudeMdExcludes", "Globs for CLAUDE.md files that are not to be sent."),
    ("settings.sandbox", "Limits on the files and hosts that shell commands can reach."),
    ("settings.sandbox.enabled", "Turns the sandbox on."),
    ("settings.sandbox.autoAllowBashIfSandboxed", "Commands in the sandbox run without asking."),
    ("settings.sandbox.excludedCommands", "Programs that run outside the sandbox."),
    ("settings.sandbox.network.allowedDomains", "The hosts that commands may reach."),
    ("settings.enableAllProjectMcpServers", "Starts every server in .mcp.json without asking."),
    ("settings.enabledMcpjsonServers", "The servers in .mcp.json that start without asking."),
    ("settings.disabledMcpjsonServers", "The servers in .mcp.json that do not start."),
    ("settings.enabledPlugins", "`true` or `false` for each plugin, as `name@marketplace`."),
    ("settings.extraKnownMarketplaces", "Marketplaces by name, for the plugins that the project uses."),
    ("settings.skillListingBudgetFraction", "The share of the context window that the skill listing may take."),
    ("settings.skillListingMaxDescChars", "The longest text listed for one skill."),
    ("settings.skillOverrides", "How each named skill is listed."),
    ("settings.disableBundledSkills", "Frees the part of the listing that the bundled skills take."),
    ("settings.disableAllHooks", "Turns every hook off."),
    ("settings.hooks", "For each event, a list of `matcher` and `hooks` pairs."),
    ("settings.hooks.matcher", "Names joined by `|`, or a regular expression. Without it the hooks always run."),
    ("settings.hooks.hooks", "The handlers to run."),
    ("settings.hooks.hooks.type", "The kind of handler."),
    ("settings.hooks.hooks.command", "The shell command. It runs in the working folder."),
    ("settings.hooks.hooks.args", "The command's arguments."),
    ("settings.hooks.hooks.url", "Where an `http` handler posts the event."),
    ("settings.hooks.hooks.prompt", "What a `prompt` or `agent` handler asks the model."),
    ("settings.hooks.hooks.server", "The MCP server of an `mcp_tool` handler."),
    ("settings.hooks.hooks.tool", "The tool that an `mcp_tool` handler calls."),
    ("settings.hooks.hooks.if", "A tool rule, such as `Bash(git *)`, that the call must match. Only for tool events."),
    ("settings.hooks.hooks.timeout", "Seconds before the handler is stopped."),
    ("settings.hooks.hooks.statusMessage", "Shown while the handler runs."),
    ("settings.hooks.hooks.once", "Runs the handler once in a session. Only in skills."),
    ("settings.hooks.hooks.async", "Runs the command in the background."),
    ("settings.hooks.hooks.asyncRewake", "Runs the command in the background, and lets it wake the model."),
    ("settings.hooks.hooks.shell", "The shell that runs the command."),
    ("mcp.mcpServers", "The servers by name."),
    ("mcp.mcpServers.type", "The transport. Without it the entry is stdio."),
    ("mcp.mcpServers.command", "The program to start."),
    ("mcp.mcpServers.args", "Its arguments."),
    ("mcp.mcpServers.env", "Its environment. `${VAR}` and `${VAR:-default}` expand."),
    ("mcp.mcpServers.url", "A remote server's address. Needs `type`."),
    ("mcp.mcpServers.headers", "Headers for a remote server."),
    ("lsp.command", "The program to start."),
    ("lsp.args", "Its arguments."),
    ("lsp.extensionToLanguage", "The language of each file suffix, such as `\".go\": \"go\"`."),
];
