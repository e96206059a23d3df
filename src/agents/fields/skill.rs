//! The specification's six fields, and those that agents add. From documents of August 2026.

use super::{Bounds, Field, Format, Shape, field, format};
use crate::agents::Target::{self, ClaudeCode, ClaudeUpload, Codex, Copilot, Cursor, Spec};

pub(super) const EFFORT: Field = field(
    "effort",
    Shape::Either(&[
        Shape::OneOf(&["low", "medium", "high", "xhigh", "max"]),
        Shape::Number(Bounds::WHOLE),
    ]),
    "How hard the model thinks while this is active.",
);
pub(in crate::agents) const MODELS: Shape =
    Shape::Suggested(&["inherit", "sonnet", "opus", "haiku", "fable"]);

pub(crate) const SKILL: Format = Format {
    mix_ups: &[("tools", "allowed-tools"), ("desc", "description"), ("path", "paths")],
    ..format("skill", FIELDS)
};

pub(crate) const CLAUDE_COMMAND: Format = Format { noun: "command", ..SKILL };

const FIELDS: &[Field] = &[
    field(
        "name",
        Shape::Text,
        "The skill's name: up to 64 small letters, digits and single hyphens, equal to its \
         folder's. Claude Code lists the folder's name and takes this as a second one.",
    )
    .by(&Target::ALL),
    field(
        "description",
        Shape::Text,
        "What the skill does and when to use it. This is all the model knows before it loads the \
         skill. At most 1,024 characters.",
    )
    .by(&Target::ALL),
    field(
        "license",
        Shape::Text,
        "The licence's name, or the bundled file that holds it. No agent acts on it.",
    )
    .by(&[Spec, ClaudeUpload]),
    field(
        "compatibility",
        Shape::Text,
        "What the skill needs from its environment, in at most 500 characters. No agent acts on \
         it.",
    )
    .by(&[Spec, ClaudeUpload]),
    field(
        "metadata",
        Shape::Map,
        "A map for keys of your own. `short-description` replaces the summary in the skill menu.",
    )
    .by(&[Spec, ClaudeUpload, Codex, Cursor]),
    field(
        "allowed-tools",
        Shape::Tools,
        "Tools that run without asking while the skill is active. It pre-approves them and does \
         not restrict the others; `disallowed-tools` does that.",
    )
    .by(&[Spec, ClaudeUpload, ClaudeCode]),
    field(
        "when_to_use",
        Shape::Text,
        "More on when to use the skill, listed after the description. The two together are cut at \
         1,536 characters.",
    )
    .by(&[ClaudeCode]),
    field(
        "argument-hint",
        Shape::Text,
        "Shown after the slash command as it is typed, such as `\"[issue]\"`. Quote it, or the \
         brackets make a list.",
    )
    .by(&[ClaudeCode, Copilot]),
    field(
        "arguments",
        Shape::Strings,
        "Names for the arguments, in order. `$name` in the body is replaced by each.",
    )
    .by(&[ClaudeCode]),
    field(
        "disable-model-invocation",
        Shape::Flag,
        "Keeps the skill out of the model's listing, so that only the user starts it. Codex needs \
         `agents/openai.yaml` for this.",
    )
    .by(&[ClaudeCode, Copilot, Cursor]),
    field(
        "user-invocable",
        Shape::Flag,
        "With `false` there is no slash command, and only the model starts the skill.",
    )
    .by(&[ClaudeCode, Copilot]),
    field("disallowed-tools", Shape::Tools, "Tools that are removed while the skill is active.")
        .by(&[ClaudeCode]),
    field(
        "model",
        MODELS,
        "The model to use while the skill is active: an alias, a model id or `inherit`.",
    )
    .by(&[ClaudeCode]),
    EFFORT.by(&[ClaudeCode]),
    field(
        "context",
        Shape::OneOf(&["fork", "inline"]),
        "With `fork` the skill runs in a subagent, without the conversation so far. `inline` is \
         the default.",
    )
    .by(&[ClaudeCode, Copilot]),
    field("agent", Shape::Subagent, "The subagent that runs the skill. Needs `context: fork`.")
        .by(&[ClaudeCode]),
    field(
        "background",
        Shape::Flag,
        "With `false` the conversation waits for the forked skill. Needs `context: fork`.",
    )
    .by(&[ClaudeCode]),
    field(
        "hooks",
        Shape::Hooks,
        "Hooks that are active with the skill, written as in settings.json. Commands run in the \
         working folder, not the skill's.",
    )
    .by(&[ClaudeCode]),
    field(
        "paths",
        Shape::Globs,
        "Globs. The skill is neither listed nor invocable until a matching file is read.",
    )
    .by(&[ClaudeCode, Cursor]),
    field(
        "shell",
        Shape::OneOf(&["bash", "powershell"]),
        "The shell that runs the body's inline commands.",
    )
    .by(&[ClaudeCode]),
    field("globs", Shape::Strings, "The older spelling of `paths`.").by(&[Cursor]),
    field("icon", Shape::Text, "The skill's icon.").by(&[Cursor]),
    field("color", Shape::Text, "The colour of the skill's icon.").by(&[Cursor]),
];
