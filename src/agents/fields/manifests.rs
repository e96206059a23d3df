//! The manifests of plugins, marketplaces and extensions. A field is fatal where the agent was
//! seen to refuse a wrong value.

use super::{Field, Format, Shape, each, field, format};
use crate::agents::claude_code::keys;

const fn manifest(noun: &'static str, fields: &'static [Field]) -> Format {
    Format { open: true, ..format(noun, fields) }
}

const WORDS: Shape = Shape::ListOf(&each(Shape::Text));
const PERSON: Shape = Shape::Fields(&[
    field("name", Shape::Text, "The person or the team.").required().fatal(),
    field("email", Shape::Text, "An address to write to.").fatal(),
    field("url", Shape::Text, "A page about them.").fatal(),
]);

const DISPLAY_NAME: Field = field("displayName", Shape::Text, "The name shown to the user.");
const DESCRIPTION: Field =
    field("description", Shape::Text, "Shown to the user. The model does not get it.");
const AUTHOR: Field = field("author", PERSON, "Who made it.");
const HOMEPAGE: Field = field("homepage", Shape::Text, "The address of its documentation.");
const REPOSITORY: Field = field("repository", Shape::Text, "The address of its source.");
const LICENSE: Field = field("license", Shape::Text, "The licence's SPDX name.");
const KEYWORDS: Field = field("keywords", WORDS, "Words to find it by.");

const SKILLS: Field = field(
    "skills",
    Shape::Any,
    "Folders from `./`, each one skill or a parent of skills. They add to `skills/`.",
);
const COMMANDS: Field = field(
    "commands",
    Shape::Any,
    "`.md` files or folders from `./`, or names with a `source` or a `content`. In plugin.json \
     they replace `commands/`.",
);
const AGENTS: Field = field(
    "agents",
    Shape::Any,
    "`.md` files from `./`, never folders. In plugin.json they replace `agents/`.",
);
const WORKFLOWS: Field =
    field("workflows", Shape::Any, "`.js` files or folders from `./`. They replace `workflows/`.");
const OUTPUT_STYLES: Field =
    field("outputStyles", Shape::Any, "Files or folders of output styles, from `./`.");
const HOOKS: Field = field(
    "hooks",
    Shape::Hooks,
    "A `.json` file from `./`, or the events themselves. `hooks/hooks.json` loads anyway.",
);
const MCP_SERVERS: Field = field(
    "mcpServers",
    Shape::Recorded(keys::servers),
    "A `.json` file from `./`, or the servers by name. `.mcp.json` loads anyway.",
);
const LSP_SERVERS: Field = field(
    "lspServers",
    Shape::Recorded(keys::language_servers),
    "A `.json` file from `./`, or the language servers by name.",
);

const OPTION: Shape = Shape::Fields(&[
    field(
        "type",
        Shape::Suggested(&["string", "number", "boolean", "directory", "file"]),
        "What kind of value it takes.",
    )
    .required()
    .fatal(),
    field("title", Shape::Text, "Its label.").required().fatal(),
    field("description", Shape::Text, "What it is for.").required().fatal(),
]);

pub(crate) const CLAUDE_PLUGIN: Format = Format {
    mix_ups: &[("subagents", "agents"), ("mcp", "mcpServers"), ("hook", "hooks")],
    ..manifest(
        "plugin",
        &[
            field("name", Shape::Text, "The prefix of its skills and subagents. No spaces.")
                .required()
                .fatal(),
            field(
                "version",
                Shape::Text,
                "Any string. Users get an update only when it changes, whatever the marketplace says.",
            )
            .fatal(),
            DISPLAY_NAME,
            DESCRIPTION,
            AUTHOR,
            HOMEPAGE,
            REPOSITORY,
            LICENSE,
            KEYWORDS,
            SKILLS,
            COMMANDS,
            AGENTS,
            WORKFLOWS,
            OUTPUT_STYLES,
            HOOKS,
            MCP_SERVERS,
            LSP_SERVERS,
            field("dependencies", Shape::List, "Plugins without which it does not load.").fatal(),
            field("userConfig", Shape::Fields(&[each(OPTION)]), "Options that the user is asked for.")
                .fatal(),
            field("defaultEnabled", Shape::Bool, "With `false` it installs switched off.").fatal(),
            field("settings", Shape::Map, "Settings that apply while it is enabled.").fatal(),
            field("channels", Shape::List, "The message channels that it provides.").fatal(),
        ],
    )
};

pub(in crate::agents) const MARKETPLACE_ENTRY: &[Field] = &[
    field("name", Shape::Text, "The name to install it by, as `name@marketplace`.")
        .required()
        .fatal(),
    field(
        "source",
        Shape::Any,
        "Its folder, as `./path` from the folder that holds `.claude-plugin`, or a remote source.",
    )
    .required()
    .fatal(),
    field("version", Shape::Text, "Counts only where plugin.json has none.").fatal(),
    field(
        "strict",
        Shape::Bool,
        "With `false` this entry defines the components, and a plugin.json conflicts with them.",
    )
    .fatal(),
    DISPLAY_NAME.fatal(),
    DESCRIPTION.fatal(),
    AUTHOR.fatal(),
    HOMEPAGE.fatal(),
    REPOSITORY.fatal(),
    LICENSE.fatal(),
    KEYWORDS.fatal(),
    field("category", Shape::Text, "The group that it is shown in.").fatal(),
    field("tags", WORDS, "Words to find it by.").fatal(),
    SKILLS,
    COMMANDS,
    AGENTS,
    WORKFLOWS,
    OUTPUT_STYLES,
    HOOKS,
    MCP_SERVERS,
    LSP_SERVERS,
];

pub(crate) const CLAUDE_MARKETPLACE: Format = manifest(
    "marketplace",
    &[
        field("name", Shape::Text, "What follows the `@` in its plugins' ids.").required().fatal(),
        field("owner", PERSON, "Who keeps it.").required().fatal(),
        field("plugins", Shape::ListOf(&each(Shape::Fields(MARKETPLACE_ENTRY))), "Its plugins.")
            .required(),
        DESCRIPTION.fatal(),
        field("version", Shape::Text, "The marketplace's own version.").fatal(),
        field(
            "metadata",
            Shape::Fields(&[
                field(
                    "pluginRoot",
                    Shape::Text,
                    "The folder in which a `source` that is a bare name is looked for.",
                )
                .fatal(),
                DESCRIPTION.fatal(),
                field("version", Shape::Text, "The marketplace's own version.").fatal(),
            ]),
            "More about the marketplace.",
        )
        .fatal(),
    ],
);

pub(crate) const CODEX_PLUGIN: Format = manifest(
    "plugin",
    &[
        field("name", Shape::Text, "The prefix of its skills, and its name in a marketplace.")
            .fatal(),
        field("version", Shape::Text, "ASCII letters, digits and `.+_-`.").fatal(),
        DESCRIPTION.fatal(),
        AUTHOR,
        HOMEPAGE,
        REPOSITORY,
        LICENSE,
        KEYWORDS.fatal(),
        field("skills", Shape::Any, "Folders from `./`. They replace `skills/`."),
        field("mcpServers", Shape::Any, "Its MCP servers."),
        field("apps", Shape::Any, "Its apps."),
        field("hooks", Shape::Any, "Its hooks."),
        field("interface", Shape::Map, "How it is shown to the user.").fatal(),
    ],
);

pub(crate) const GEMINI_EXTENSION: Format = manifest(
    "extension",
    &[
        field("name", Shape::Text, "ASCII letters, digits and `-`.").required().fatal(),
        field("version", Shape::Any, "Its version.").required().fatal(),
        DESCRIPTION,
        field(
            "contextFileName",
            Shape::Strings,
            "The files that are sent on every turn. They replace GEMINI.md.",
        ),
        field("mcpServers", Shape::Map, "Its MCP servers by name."),
        field("excludeTools", WORDS, "Tools that the model does not get."),
    ],
);
