//! Claude Code's settings files.

use super::others::{HOOKS, PERMISSION_MODES, format};
use super::skill::MODELS;
use super::{Field, Format, Shape, field};

pub(crate) const CLAUDE_SETTINGS: Format = Format {
    open: true,
    mix_ups: &[("hook", "hooks")],
    ..format(
        "settings file",
        &[HOOKS, MODEL, PERMISSIONS, FRACTION, DESCRIPTION_LIMIT, OVERRIDES, PLUGINS, BUNDLED],
    )
};

/// A value of another shape in one of these costs the whole file. Seen in 2.1.358.
pub(in crate::agents) const STRICT_SETTINGS: &[Field] = &[
    MODEL.fatal(),
    FRACTION.fatal(),
    DESCRIPTION_LIMIT.fatal(),
    OVERRIDES.fatal(),
    PLUGINS.fatal(),
    BUNDLED.fatal(),
    strict(
        PERMISSIONS.name,
        Shape::Fields(&[
            strict("allow", Shape::List),
            strict("ask", Shape::List),
            strict("deny", Shape::List),
            strict("additionalDirectories", Shape::List),
            strict("defaultMode", PERMISSION_MODES),
        ]),
    ),
    strict("alwaysThinkingEnabled", Shape::Bool),
    strict("claudeMdExcludes", Shape::ListOf(&Shape::Text)),
    strict("cleanupPeriodDays", Shape::PositiveInteger),
    strict("disableAllHooks", Shape::Bool),
    strict("enableAllProjectMcpServers", Shape::Bool),
    strict("env", Shape::Map),
    strict("includeCoAuthoredBy", Shape::Bool),
    strict("outputStyle", Shape::Text),
    strict("sandbox", Shape::Map),
    strict("statusLine", Shape::Fields(&[strict("type", Shape::Text).required()])),
];

const MODEL: Field =
    field("model", MODELS, "The model, which also decides the skill listing's budget.");
const PERMISSIONS: Field = field(
    "permissions",
    Shape::Fields(&[
        field("allow", Shape::Tools, "Tool rules that run without asking."),
        field("ask", Shape::Tools, "Tool rules that always ask."),
        field("deny", Shape::Tools, "Tool rules that are refused."),
    ]),
    "Which tools may run.",
);
const FRACTION: Field = field(
    "skillListingBudgetFraction",
    Shape::Share,
    "The share of the context window that the skill listing may take.",
);
const DESCRIPTION_LIMIT: Field = field(
    "skillListingMaxDescChars",
    Shape::PositiveInteger,
    "The longest text listed for one skill.",
);
const OVERRIDES: Field = field(
    "skillOverrides",
    Shape::MapOf(&Shape::OneOf(&["on", "name-only", "user-invocable-only", "off"])),
    "How each named skill is listed.",
);
const PLUGINS: Field = field(
    "enabledPlugins",
    Shape::MapOf(&Shape::Switch),
    "`true` or `false` for each plugin, as `name@marketplace`.",
);
const BUNDLED: Field = field(
    "disableBundledSkills",
    Shape::Bool,
    "Frees the part of the listing that the bundled skills take.",
);

const fn strict(name: &'static str, shape: Shape) -> Field {
    field(name, shape, "").fatal()
}
