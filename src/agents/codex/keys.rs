//! Codex's configuration files. `keys.txt` has their keys.

use std::path::Path;

use crate::agents::configuration::{Configuration, HOOKS_AT_STAKE};
use crate::agents::fields::KeyTable;
use crate::agents::fields::validate::Problem;
use crate::syntax::{Node, Value, toml};
use crate::vfs::Snapshot;
use crate::vfs::paths::{enclosing, folder_of, joined};

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);

pub(in crate::agents) static CONFIG: Configuration = Configuration {
    moved: &[
        ("mcp.servers", "mcp_servers"),
        ("experimental_instructions_file", "model_instructions_file"),
        ("base_instructions_file", "model_instructions_file"),
        ("ask_for_approval", "approval_policy"),
        ("approval_mode", "approval_policy"),
        ("network_access", "sandbox_workspace_write.network_access"),
        ("writable_roots", "sandbox_workspace_write.writable_roots"),
        ("*.model", "model"),
        ("mcp_servers.*.model", "model"),
    ],
    ..Configuration::new(&TABLE, "config")
};

pub(in crate::agents) static HOOKS: Configuration = Configuration {
    adjust: spare_empty_list,
    stakes: &[HOOKS_AT_STAKE],
    ..Configuration::new(&TABLE, "hooks")
};

pub(in crate::agents) static ROLE: Configuration = Configuration::new(&TABLE, "role");

/// A role that `config.toml` names under `agents` has its name and its description there.
pub(in crate::agents) fn is_declared_role(files: &Snapshot, path: &Path) -> bool {
    let Some(folder) = enclosing(path, ".codex/agents").map(folder_of) else { return false };
    let config = toml::parse(files.read(&folder.join("config.toml")).unwrap_or_default().text());
    let roles = config.root.iter().filter_map(|root| root.get("agents")).flat_map(Node::children);
    roles
        .filter_map(|role| role.get("config_file")?.text())
        .any(|file| joined(folder, file) == path)
}

/// It takes `"hooks": []` for no hooks.
fn spare_empty_list(problems: &mut Vec<Problem<'_>>) {
    problems.retain(|it| {
        it.steps.len() != 2
            || it.keys() != ["hooks"]
            || it.last().node.value != Value::List(Vec::new())
    });
}

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("config.model", "The model, which also decides the skill listing's budget."),
    ("config.model_provider", "Which of `model_providers` serves the model."),
    ("config.model_providers", "Other servers of models, by name."),
    ("config.model_reasoning_effort", "How hard the model thinks, such as `low` or `high`. A misspelt level is not refused."),
    ("config.model_verbosity", "How long the model's answers are."),
    ("config.model_context_window", "The model's context window in tokens, in place of the known size."),
    ("config.model_instructions_file", "A file whose text replaces the built-in system prompt."),
    ("config.developer_instructions", "Text that is sent on every turn, beside AGENTS.md."),
    ("config.approval_policy", "When it asks before running a command."),
    ("config.sandbox_mode", "What commands may write to."),
    ("config.sandbox_workspace_write", "More rights for commands under `workspace-write`."),
    ("config.sandbox_workspace_write.network_access", "Lets commands reach the network."),
    ("config.sandbox_workspace_write.writable_roots", "Folders outside the project that commands may write to."),
    ("config.shell_environment_policy", "Which variables commands get."),
    ("config.web_search", "Whether the model may search the web, and how fresh the results are."),
    ("config.project_doc_max_bytes", "How many bytes of a project's AGENTS.md files are sent, all together."),
    ("config.project_doc_fallback_filenames", "Names to read in a folder that has no AGENTS.md."),
    ("config.features", "Features to turn on or off. `codex features list` names them."),
    ("config.notify", "A command, word by word, that runs when a turn ends."),
    ("config.projects", "Whether each project, by its path, is trusted."),
    ("config.skills", "The skill listing's budget, and skills to turn off."),
    ("config.hooks", "For each event, a list of `matcher` and `hooks` pairs, as in hooks.json."),
    ("config.mcp_servers", "The MCP servers by name."),
    ("config.mcp_servers.command", "The program to start, without its arguments."),
    ("config.mcp_servers.args", "Its arguments."),
    ("config.mcp_servers.env", "Variables to set for it. Their values are not expanded."),
    ("config.mcp_servers.env_vars", "The names of the user's variables that it gets too."),
    ("config.mcp_servers.url", "A remote server's address, in place of `command`."),
    ("config.mcp_servers.bearer_token_env_var", "The name of the variable that holds a remote server's token."),
    ("config.mcp_servers.enabled", "With `false` it is not started."),
    ("config.mcp_servers.enabled_tools", "The only tools of it that the model gets."),
    ("config.mcp_servers.disabled_tools", "Tools of it that the model does not get."),
    ("config.mcp_servers.startup_timeout_sec", "Seconds that it may take to start."),
    ("config.mcp_servers.tool_timeout_sec", "Seconds that one call may take."),
    ("hooks.hooks", "For each event, a list of `matcher` and `hooks` pairs. They run once the user trusts them."),
    ("hooks.hooks.matcher", "A regular expression for the tool's name. Without it the hooks always run."),
    ("hooks.hooks.hooks", "The handlers to run."),
    ("hooks.hooks.hooks.type", "The kind of handler."),
    ("hooks.hooks.hooks.command", "The shell command. It runs in the working folder, and gets the event as JSON on its input."),
    ("hooks.hooks.hooks.commandWindows", "The command for Windows."),
    ("hooks.hooks.hooks.timeout", "Whole seconds before the handler is stopped."),
    ("hooks.hooks.hooks.statusMessage", "Shown while the handler runs."),
    ("role.name", "The agent's name. It is not taken from the file's."),
    ("role.description", "When to hand work to this agent."),
    ("role.developer_instructions", "The agent's prompt."),
    ("role.nickname_candidates", "Names to show for running copies of it."),
];
