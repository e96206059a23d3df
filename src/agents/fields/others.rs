//! The files that belong to one agent. From documents of July to November 2026.

use super::skill::{EFFORT, MODELS};
use super::{Field, Format, Shape, field};

pub(super) const fn format(noun: &'static str, fields: &'static [Field]) -> Format {
    Format { noun, fields, open: false, mix_ups: &[] }
}

pub(super) const HOOKS: Field =
    field("hooks", Shape::Hooks, "For each event, a list of `matcher` and `hooks` pairs.");

pub(super) const PERMISSION_MODES: Shape = Shape::OneOf(&[
    "default",
    "manual",
    "acceptEdits",
    "auto",
    "dontAsk",
    "bypassPermissions",
    "plan",
]);

pub(crate) const CLAUDE_SUBAGENT: Format = Format {
    mix_ups: &[
        ("allowed-tools", "tools"),
        ("allowedTools", "tools"),
        ("allowed_tools", "tools"),
        ("colour", "color"),
    ],
    ..format(
        "subagent",
        &[
            field(
                "name",
                Shape::Text,
                "The subagent's name. It may not hold `:` or start with `-`.",
            )
            .required(),
            field(
                "description",
                Shape::Text,
                "When to hand work to this subagent. It is listed whole on every turn.",
            )
            .required(),
            field(
                "tools",
                Shape::Tools,
                "The only tools it may use. Without this field it gets all of them.",
            ),
            field("disallowedTools", Shape::Tools, "Tools that it may not use."),
            field("model", MODELS, "An alias, a model id or `inherit`."),
            field("permissionMode", PERMISSION_MODES, "How it asks for permission."),
            field("maxTurns", Shape::PositiveInteger, "The most turns it may take."),
            field(
                "skills",
                Shape::Skills,
                "Skills whose whole text it starts with. Manual-only skills are skipped.",
            ),
            field("mcpServers", Shape::List, "The MCP servers it may use."),
            HOOKS,
            field(
                "memory",
                Shape::OneOf(&["user", "project", "local"]),
                "Where it keeps notes between sessions.",
            ),
            field("background", Shape::Flag, "Whether it always runs in the background."),
            EFFORT,
            field(
                "isolation",
                Shape::OneOf(&["worktree", "remote"]),
                "Runs it on a copy of the repository.",
            ),
            field(
                "color",
                Shape::OneOf(&[
                    "red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan",
                ]),
                "Its colour in the interface.",
            ),
            field(
                "initialPrompt",
                Shape::Text,
                "The first message when it runs as the main agent.",
            ),
            field("omitClaudeMd", Shape::Flag, "Starts it without the CLAUDE.md files."),
            field("experimental", Shape::Any, "Options that may change between releases."),
        ],
    )
};

/// In a plugin the file's name stands in for `name`, and what would widen its rights is ignored.
pub(crate) const PLUGIN_SUBAGENT: Format = Format {
    fields: &{
        let mut fields = [CLAUDE_SUBAGENT.fields[0]; CLAUDE_SUBAGENT.fields.len()];
        let mut at = 0;
        while at < fields.len() {
            let field = CLAUDE_SUBAGENT.fields[at];
            fields[at] = match field.name.as_bytes() {
                b"name" => Field {
                    required: false,
                    doc: "Its name after the plugin's prefix, in place of the file's.",
                    ..field
                },
                b"permissionMode" | b"mcpServers" | b"hooks" => field.ignored(),
                _ => field,
            };
            at += 1;
        }
        fields
    },
    ..CLAUDE_SUBAGENT
};

pub(crate) const CLAUDE_RULE: Format = Format {
    open: true,
    mix_ups: &[("globs", "paths"), ("glob", "paths"), ("path", "paths"), ("applyTo", "paths")],
    ..format(
        "rule",
        &[field(
            "paths",
            Shape::Globs,
            "Globs, as in .gitignore. The rule loads once a matching file is read; without this \
             field, on every turn.",
        )],
    )
};

pub(crate) const MCP_TRANSPORTS: &[&str] = &["stdio", "http", "streamable-http", "ws", "sse"];

pub(crate) const MCP_SERVER: &[Field] = &[
    field("type", Shape::OneOf(MCP_TRANSPORTS), "The transport. Without it the entry is stdio."),
    field("command", Shape::Text, "The program to start."),
    field("args", Shape::List, "Its arguments."),
    field("env", Shape::Map, "Its environment. `${VAR}` and `${VAR:-default}` expand."),
    field("url", Shape::Text, "A remote server's address. Needs `type`."),
    field("headers", Shape::Map, "Headers for a remote server."),
];

pub(crate) const CLAUDE_MCP: Format = Format {
    open: true,
    mix_ups: &[("servers", "mcpServers")],
    ..format(
        "MCP configuration",
        &[field("mcpServers", Shape::MapOf(&Shape::Fields(MCP_SERVER)), "The servers by name.")],
    )
};

pub(crate) const CODEX_POLICY: Format = Format {
    open: true,
    ..format(
        "openai.yaml",
        &[
            field(
                "interface",
                Shape::Fields(&[
                    field(
                        "display_name",
                        Shape::Text,
                        "The name shown to the user, at most 64 characters.",
                    ),
                    field(
                        "short_description",
                        Shape::Text,
                        "Shown to the user, not to the model. At most 1,024 characters.",
                    ),
                    field(
                        "default_prompt",
                        Shape::Text,
                        "The suggested prompt, at most 1,024 characters.",
                    ),
                    field("icon_small", Shape::Text, "An image under `assets/`."),
                    field("icon_large", Shape::Text, "An image under `assets/`."),
                    field("brand_color", Shape::Colour(&[]), "The skill's colour."),
                ]),
                "How the skill is shown to the user. It does not change the listing.",
            ),
            field(
                "policy",
                Shape::Fields(&[
                    field(
                        "allow_implicit_invocation",
                        Shape::Bool,
                        "With `false` the skill is not listed, and only `$name` starts it.",
                    ),
                    field(
                        "products",
                        Shape::List,
                        "The products that list the skill, such as `codex`.",
                    ),
                ]),
                "Who may start the skill.",
            ),
            field(
                "dependencies",
                Shape::Fields(&[field(
                    "tools",
                    Shape::ListOf(&Shape::Fields(&[
                        field("type", Shape::Text, "The kind of dependency, such as `mcp`.")
                            .required(),
                        field("value", Shape::Text, "Its name.").required(),
                        field("description", Shape::Text, "What it is for."),
                        field("transport", Shape::Text, "How to reach it."),
                        field("command", Shape::Text, "The program to start."),
                        field("url", Shape::Text, "A remote server's address."),
                        field("oauth", Shape::Any, "How to sign in to it."),
                    ])),
                    "The tools that the skill needs.",
                )]),
                "What the skill needs.",
            ),
        ],
    )
};

pub(crate) const OPENCODE_AGENT: Format = Format {
    // Other keys go to the model provider.
    open: true,
    ..format(
        "agent",
        &[
            field("description", Shape::Text, "When to use this agent.").required(),
            field(
                "mode",
                Shape::OneOf(&["primary", "subagent", "all"]),
                "Whether the user, other agents or both start it.",
            )
            .fatal(),
            field("model", Shape::Text, "The model, as `provider/id`."),
            field("temperature", Shape::Number, "The sampling temperature.").fatal(),
            field("top_p", Shape::Number, "The nucleus sampling threshold.").fatal(),
            field("steps", Shape::PositiveInteger, "The most steps it may take.").fatal(),
            field("maxSteps", Shape::PositiveInteger, "The older spelling of `steps`.").fatal(),
            field("prompt", Shape::Text, "The system prompt."),
            field(
                "permission",
                Shape::Any,
                "`allow`, `ask` or `deny` for each tool or pattern. The last match wins.",
            ),
            field(
                "tools",
                Shape::MapOf(&Shape::Bool),
                "Tool names with `true` or `false`. A `permission` map is the current form.",
            )
            .fatal(),
            field("disable", Shape::Bool, "Turns the agent off.").fatal(),
            field("hidden", Shape::Bool, "Keeps it out of the `@` menu.").fatal(),
            field(
                "color",
                Shape::Colour(&[
                    "primary",
                    "secondary",
                    "accent",
                    "success",
                    "warning",
                    "error",
                    "info",
                ]),
                "Its colour in the interface.",
            )
            .fatal(),
        ],
    )
};

pub(crate) const OPENCODE_COMMAND: Format = format(
    "command",
    &[
        field("description", Shape::Text, "Shown in the command menu."),
        field("agent", Shape::Text, "The agent that runs the command."),
        field("model", Shape::Text, "The model, as `provider/id`."),
        field("variant", Shape::Text, "The model's variant, such as a level of reasoning."),
        field("subtask", Shape::Bool, "Runs the command in a subagent."),
    ],
);

const NAME: Field = field("name", Shape::Text, "The name shown in the interface.");
const ARGUMENT_HINT: Field = field("argument-hint", Shape::Text, "Shown in the chat input.");
const COPILOT_MODEL: Field =
    field("model", Shape::Strings, "The model, or several in order of preference.");
const COPILOT_TOOLS: Field = field("tools", Shape::Strings, "The tools that may be used.");

pub(crate) const COPILOT_INSTRUCTIONS: Format = Format {
    mix_ups: &[("globs", "applyTo"), ("paths", "applyTo")],
    ..format(
        "instructions file",
        &[
            NAME,
            field(
                "description",
                Shape::Text,
                "What the instructions are for. The model may pick them by it.",
            ),
            field(
                "applyTo",
                Shape::Strings,
                "Comma-separated globs. Without it Copilot CLI sends the file on every turn, and VS \
                 Code does not apply it by path.",
            ),
            field(
                "excludeAgent",
                Shape::Strings,
                "`code-review` or `cloud-agent`, to keep the file from that agent.",
            ),
        ],
    )
};

pub(crate) const COPILOT_PROMPT: Format = Format {
    mix_ups: &[("mode", "agent")],
    ..format(
        "prompt",
        &[
            NAME,
            field("description", Shape::Text, "What the prompt does."),
            ARGUMENT_HINT,
            field("agent", Shape::Text, "The agent that runs the prompt."),
            COPILOT_MODEL,
            COPILOT_TOOLS,
        ],
    )
};

pub(crate) const COPILOT_AGENT: Format = format(
    "agent",
    &[
        NAME,
        field("description", Shape::Text, "When to use this agent.").required(),
        COPILOT_TOOLS,
        COPILOT_MODEL,
        field(
            "model-policy",
            Shape::OneOf(&["preferred", "required"]),
            "Whether another model may stand in.",
        ),
        field("reasoning-effort", Shape::Text, "How hard the model thinks."),
        field("models", Shape::Strings, "Copilot CLI's list of models, in order of preference."),
        field(
            "modelPolicy",
            Shape::OneOf(&["preferred", "required"]),
            "Copilot CLI's spelling of `model-policy`.",
        ),
        field("reasoningEffort", Shape::Text, "Copilot CLI's spelling of `reasoning-effort`."),
        field("user-invocable", Shape::Bool, "Whether the user can pick it."),
        field("disable-model-invocation", Shape::Bool, "Keeps other agents from starting it."),
        field("target", Shape::OneOf(&["vscode", "github-copilot"]), "Where it is available."),
        field("hooks", Shape::Map, "Hooks that are active with the agent."),
        field(
            "infer",
            Shape::Bool,
            "The older form of `user-invocable` and `disable-model-invocation`.",
        ),
        ARGUMENT_HINT,
        field("agents", Shape::Strings, "The subagents it may start."),
        field("handoffs", Shape::List, "The next steps offered after it answers."),
        field("advancedOptions", Shape::Any, "Options for local runs."),
        field("skills", Shape::Strings, "The skills it starts with."),
        field("mcp-servers", Shape::Any, "The MCP servers it may use."),
        field("github", Shape::Any, "Options for runs on GitHub."),
        field("deferred-tool-loading", Shape::Bool, "Loads tools only when they are needed."),
        field("strict-tools-list", Shape::Bool, "Allows nothing beyond `tools`."),
        field(
            "include-custom-instructions",
            Shape::Bool,
            "Whether it gets the project's instructions.",
        ),
        field("metadata", Shape::Map, "A map for keys of your own."),
    ],
);

pub(crate) const CURSOR_RULE: Format = Format {
    open: true,
    mix_ups: &[("paths", "globs"), ("glob", "globs"), ("applyTo", "globs")],
    ..format(
        "rule",
        &[
            field(
                "description",
                Shape::Any,
                "When the rule applies. The model may pick it by this.",
            ),
            field(
                "globs",
                Shape::Any,
                "Comma-separated globs, without quotes. The rule is attached to matching files.",
            ),
            field("alwaysApply", Shape::Bool, "Sends the rule on every turn."),
        ],
    )
};

pub(crate) const CODEX_CONFIG: Format =
    Format { noun: "configuration", fields: &[], open: true, mix_ups: &[] };
