//! OpenCode's configuration files. `keys.txt` has their keys.

use crate::agents::configuration::Configuration;
use crate::agents::fields::validate::{Problem, ProblemKind};
use crate::agents::fields::{Cost, KeyTable};
use crate::syntax::{Node, Type};

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);

pub(in crate::agents) static CONFIG: Configuration = Configuration {
    stands_in: |text, shape| {
        shape.takes(Type::Text) && VARIABLES.iter().any(|it| text.contains(it))
    },
    adjust: spare_servers_with_a_switch,
    moved: &[("rules", "instructions")],
    unread: &[
        ("hooks", "Write a plugin in `.opencode/plugins`."),
        ("plugins", "Write `plugin`."),
        ("providers", "Write `provider`."),
        ("mcp.*.args", "Put the arguments in `command`, after the program."),
    ],
    ..Configuration::new(&TABLE, "config")
};

pub(in crate::agents) static AGENT: Configuration = Configuration::new(&TABLE, "agent");
pub(in crate::agents) static COMMAND: Configuration = Configuration::new(&TABLE, "command");

/// What opens a variable. It is replaced in the text, before that is parsed.
pub(in crate::agents) const VARIABLES: [&str; 2] = ["{env:", "{file:"];

/// A server that it cannot read passes for a mere switch if it has `enabled`. Seen in 1.19.5.
fn spare_servers_with_a_switch(problems: &mut Vec<Problem<'_>>) {
    problems.retain_mut(|problem| {
        let Some(&server) = problem.steps.get(2).filter(|it| it.field.entry == Some("server"))
        else {
            return true;
        };
        let has_switch = server.node.get("enabled").map(Node::ty) == Some(Type::Bool);
        if has_switch && problem.cost == Cost::Stops {
            problem.drop_to(2);
        }
        let is_only_switch = has_switch && server.node.entries().len() == 1;
        !(is_only_switch && matches!(problem.kind, ProblemKind::Missing(_)))
    });
}

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("config.model", "The model, as `provider/id`."),
    ("config.small_model", "The model for small jobs, such as titles."),
    ("config.default_agent", "The agent that a session starts with."),
    ("config.instructions", "Files or globs whose text is sent on every turn, beside AGENTS.md."),
    ("config.permission", PERMISSION),
    ("config.tools", TOOLS),
    ("config.agent", "Agents by name, with the fields that their Markdown files take."),
    ("config.command", "Commands by name. Each needs a `template`."),
    ("config.plugin", "Plugins, as npm packages or paths."),
    ("config.provider", "Servers of models by name, with their options and models."),
    ("config.skills", "More folders and addresses to take skills from."),
    ("config.share", "When a session is published."),
    ("config.autoupdate", "Whether it installs its updates, or only tells of them."),
    ("config.formatter", "The formatters that run after an edit, or `false` for none."),
    ("config.lsp", "The language servers by name, or `false` for none."),
    ("config.mcp", "The MCP servers by name."),
    ("config.mcp.type", "`local` for a program, `remote` for an address."),
    ("config.mcp.command", "The program and its arguments, in one list."),
    ("config.mcp.environment", "Its environment. `{env:VAR}` expands."),
    ("config.mcp.url", "A remote server's address."),
    ("config.mcp.enabled", "With `false` it is not started."),
    ("config.mcp.timeout", "Milliseconds that one request may take."),
    ("agent.description", "When to use this agent."),
    ("agent.mode", "Whether the user, other agents or both start it."),
    ("agent.model", "The model, as `provider/id`."),
    ("agent.temperature", "The sampling temperature."),
    ("agent.top_p", "The nucleus sampling threshold."),
    ("agent.steps", "The most steps it may take."),
    ("agent.maxSteps", "The older spelling of `steps`."),
    ("agent.prompt", "The system prompt."),
    ("agent.permission", PERMISSION),
    ("agent.tools", TOOLS),
    ("agent.disable", "Turns the agent off."),
    ("agent.hidden", "Keeps it out of the `@` menu."),
    ("agent.color", "Its colour in the interface."),
    ("command.description", "Shown in the command menu."),
    ("command.agent", "The agent that runs the command."),
    ("command.model", "The model, as `provider/id`."),
    ("command.variant", "The model's variant, such as a level of reasoning."),
    ("command.subtask", "Runs the command in a subagent."),
];
const PERMISSION: &str =
    "`allow`, `ask` or `deny` for each tool or pattern. The last match wins, so put `*` first.";
const TOOLS: &str = "Tool names with `true` or `false`. A `permission` map is the current form.";
