//! Copilot's configuration files. `keys.txt` has the keys of its CLI, and `vscode.txt` those of VS Code.

use crate::agents::configuration::{Configuration, Handlers};
use crate::agents::fields::KeyTable;

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);
static VS_CODE: KeyTable = KeyTable::new(include_str!("vscode.txt"), VS_CODE_HELP, &[]);

pub(in crate::agents) static HOOKS: Configuration =
    Configuration { stakes: &[("hooks.*.[]", "hook")], ..Configuration::new(&TABLE, "hooks") };
pub(in crate::agents) static SERVERS: Configuration =
    Configuration { stakes: &[("mcpServers.*", "server")], ..Configuration::new(&TABLE, "mcp") };
pub(in crate::agents) static AGENT: Configuration = Configuration::new(&TABLE, "agent");
pub(in crate::agents) static VS_CODE_SERVERS: Configuration = Configuration::new(&VS_CODE, "mcp");

pub(super) const HANDLERS: Handlers = Handlers {
    commands: &["bash", "command"],
    timeouts: &["timeoutSec", "timeout"],
    project_variables: &["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    ..Handlers::USUAL
};

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("hooks.version", "The format's version. It may be left out."),
    ("hooks.hooks", "For each event, a list of handlers."),
    ("hooks.hooks.type", "The kind of handler. Without it, a command."),
    ("hooks.hooks.bash", "The command for macOS and Linux. It gets the event as JSON on its input."),
    ("hooks.hooks.powershell", "The command for Windows."),
    ("hooks.hooks.command", "The command for every system."),
    ("hooks.hooks.matcher", "A regular expression for the tool's name."),
    ("hooks.hooks.cwd", "The folder that it runs in, from the repository's root."),
    ("hooks.hooks.env", "More variables for it."),
    ("hooks.hooks.timeoutSec", "Seconds before the handler is stopped."),
    ("mcp.mcpServers", "The servers by name."),
    ("mcp.mcpServers.type", "The transport. `local` is the same as `stdio`."),
    ("mcp.mcpServers.command", "The program to start."),
    ("mcp.mcpServers.args", "Its arguments."),
    ("mcp.mcpServers.env", "Its environment. `$VAR` and `${VAR}` expand."),
    ("mcp.mcpServers.url", "A remote server's address."),
    ("mcp.mcpServers.tools", "The tools of it that the model gets, or `[\"*\"]` for all."),
    ("agent.name", "The name shown in the interface."),
    ("agent.description", "When to use this agent."),
    ("agent.tools", "The tools that may be used."),
    ("agent.model", "The model, or several in order of preference."),
    ("agent.models", "A list of models. Copilot CLI reads such a list only from `model`."),
    ("agent.model-policy", "Whether another model may stand in."),
    ("agent.reasoning-effort", "How hard the model thinks."),
    ("agent.user-invocable", "Whether the user can pick it."),
    ("agent.disable-model-invocation", "Keeps other agents from starting it."),
    ("agent.target", "Where it is available. Copilot CLI does not read this."),
    ("agent.hooks", "Hooks that are active with the agent."),
    ("agent.infer", "The older form of `user-invocable` and `disable-model-invocation`."),
    ("agent.argument-hint", "Shown in the chat input of VS Code."),
    ("agent.agents", "The subagents it may start in VS Code."),
    ("agent.handoffs", "The next steps that VS Code offers after it answers."),
    ("agent.advancedOptions", "Options for local runs."),
    ("agent.skills", "The skills it starts with."),
    ("agent.mcp-servers", "The MCP servers it may use, by name."),
    ("agent.github", "Options for runs on GitHub."),
    ("agent.deferred-tool-loading", "Loads tools only when they are needed."),
    ("agent.strict-tools-list", "Allows nothing beyond `tools`."),
    ("agent.include-custom-instructions", "Whether it gets the project's instructions."),
    ("agent.metadata", "A map for keys of your own."),
];

#[rustfmt::skip]
const VS_CODE_HELP: &[(&str, &str)] = &[
    ("mcp.servers", "The servers by name. Other agents call this `mcpServers`."),
    ("mcp.inputs", "Values that the user is asked for, which a server names as `${input:id}`."),
    ("mcp.servers.type", "The transport."),
    ("mcp.servers.command", "The program to start."),
    ("mcp.servers.args", "Its arguments."),
    ("mcp.servers.env", "Its environment."),
    ("mcp.servers.envFile", "A file of more variables for it."),
    ("mcp.servers.url", "A remote server's address."),
];
