//! The files that belong to one agent. From documents of July to November 2026.

use super::skill::{EFFORT, MODELS};
use super::{Bounds, Field, Format, Shape, each, field, format};

const HOOKS: Field =
    field("hooks", Shape::Hooks, "For each event, a list of `matcher` and `hooks` pairs.");

const PERMISSION_MODES: Shape = Shape::OneOf(&[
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
            field("maxTurns", Shape::Number(Bounds::POSITIVE), "The most turns it may take."),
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
    written: &{
        let mut fields = [CLAUDE_SUBAGENT.written[0]; CLAUDE_SUBAGENT.written.len()];
        let mut at = 0;
        while at < fields.len() {
            let field = CLAUDE_SUBAGENT.written[at];
            fields[at] = match field.name.as_bytes() {
                b"name" => Field {
                    if_missing: None,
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

pub(crate) const CLAUDE_OUTPUT_STYLE: Format = format(
    "output style",
    &[
        field(
            "name",
            Shape::Text,
            "The name that `outputStyle` picks it by, in place of the file's.",
        ),
        field("description", Shape::Text, "Shown where the user picks a style."),
        field(
            "keep-coding-instructions",
            Shape::Flag,
            "Keeps the part of the system prompt that is about programming.",
        ),
        field("force-for-plugin", Shape::Flag, "In a plugin: applies it while the plugin is on."),
    ],
);

pub(crate) const PLUGIN_HOOKS: Format = Format {
    open: true,
    mix_ups: &[("hook", "hooks")],
    ..format("hooks file", &[HOOKS, field("description", Shape::Any, "What the hooks are for.")])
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
                    field("brand_color", Shape::Colour, "The skill's colour."),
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
                    Shape::ListOf(&each(Shape::Fields(&[
                        field("type", Shape::Text, "The kind of dependency, such as `mcp`.")
                            .required(),
                        field("value", Shape::Text, "Its name.").required(),
                        field("description", Shape::Text, "What it is for."),
                        field("transport", Shape::Text, "How to reach it."),
                        field("command", Shape::Text, "The program to start."),
                        field("url", Shape::Text, "A remote server's address."),
                        field("oauth", Shape::Any, "How to sign in to it."),
                    ]))),
                    "The tools that the skill needs.",
                )]),
                "What the skill needs.",
            ),
        ],
    )
};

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
