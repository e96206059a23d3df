//! The kinds of file that agents read. Each is one entry in this table.

use std::path::Path;

use super::Target::{self, ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode, Pi, Qwen};
use super::claude_code::guards;
use super::claude_code::plugins::{self, flaws, marketplace};
use super::configuration::Configuration;
use super::fields::{self, Format};
use super::gemini::extensions;
use super::manifests::{Flaw, Packaging};
use super::{
    Effect, Globs, Loss, SKILL_FILE, claude_code, codex, copilot, cursor, gemini, opencode, pi,
    qwen,
};
use crate::syntax::{Node, Source, Span, Tree, json, toml, yaml};
use crate::vfs::Snapshot;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident => $facts:expr,)+) => {
        /// What an agent takes a file for.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum Kind {
            $($(#[$doc])* $kind,)+
        }

        impl Kind {
            pub(crate) const ALL: &[Kind] = &[$(Kind::$kind),+];

            pub(crate) fn facts(self) -> &'static KindFacts {
                match self {
                    $(Kind::$kind => const { &$facts },)+
                }
            }
        }
    };
}

/// The format of a file that an agent's table of keys describes.
macro_rules! configured {
    ($noun:literal, $configuration:path) => {
        &const { Format::configured($noun, &$configuration) }
    };
}

kinds! {
    Skill => KindFacts {
        needs_fields: true,
        format: Some(&fields::SKILL),
        sending: Sending::Listed,
        homes: &[Home::Named(SKILL_FILE)],
        globs: Some(&claude_code::paths::GLOBS),
        ..MARKDOWN
    },
    /// Markdown inside a skill's folder.
    Bundled => KindFacts { sending: Sending::Never, ..MARKDOWN },
    /// AGENTS.md, CLAUDE.md and their relatives, whose names are in the profiles.
    Instructions => KindFacts { sending: Sending::AsPlanned, ..MARKDOWN },
    /// Markdown that an instruction file imports.
    Imported => KindFacts { sending: Sending::AsPlanned, ..MARKDOWN },
    /// Any other text that an instruction file imports. It is paid for, and not checked.
    ImportedText => KindFacts { syntax: Syntax::Text, sending: Sending::AsPlanned, ..MARKDOWN },
    /// Meant for an agent, which will not read it under this name.
    Misnamed => KindFacts { sending: Sending::Never, ..MARKDOWN },
    ClaudeCommand => KindFacts {
        sending: Sending::Listed,
        homes: &[Home::Folder(".claude/commands", ".md"), Home::PluginFolder("commands")],
        loss: Some(claude_code::loss::of_file),
        ..owned(ClaudeCode, &fields::CLAUDE_COMMAND)
    },
    ClaudeSubagent => KindFacts {
        needs_fields: true,
        preloads_skills: true,
        name_problem: Some(claude_code::subagents::name_problem),
        sending: Sending::Listed,
        homes: &[Home::Folder(".claude/agents", ".md")],
        loss: Some(claude_code::loss::of_subagent),
        if_fatal: Some("drops the subagent"),
        hook_flaws: Some(guards::flaws_in_subagent),
        ..owned(ClaudeCode, &fields::CLAUDE_SUBAGENT)
    },
    PluginSubagent => KindFacts {
        preloads_skills: true,
        second_description: Some("when_to_use"),
        sending: Sending::Listed,
        homes: &[Home::PluginFolder("agents")],
        loss: Some(claude_code::loss::of_plugin_subagent),
        ..owned(ClaudeCode, &fields::PLUGIN_SUBAGENT)
    },
    ClaudeRule => KindFacts {
        globs: Some(&claude_code::paths::GLOBS),
        sending: Sending::AsPlanned,
        homes: &[Home::Folder(".claude/rules", ".md")],
        loss: Some(claude_code::loss::of_file),
        ..owned(ClaudeCode, &fields::CLAUDE_RULE)
    },
    ClaudeSettings => KindFacts {
        homes: &[
            Home::Named(".claude/settings.json"),
            Home::Named(".claude/settings.local.json"),
        ],
        ..settings(ClaudeCode, Syntax::Json, configured!("settings file", claude_code::keys::SETTINGS))
    },
    ClaudeOutputStyle => KindFacts {
        purpose: Some(Purpose::Instructions),
        homes: &[Home::Folder(".claude/output-styles", ".md"), Home::PluginFolder("output-styles")],
        loss: Some(claude_code::loss::of_file),
        ..owned(ClaudeCode, &fields::CLAUDE_OUTPUT_STYLE)
    },
    PluginLanguageServers => KindFacts {
        homes: &[Home::PluginFile(".lsp.json")],
        ..settings(ClaudeCode, Syntax::Json, configured!("file", claude_code::keys::LANGUAGE_SERVERS))
    },
    PluginHooks => KindFacts {
        homes: &[Home::PluginFile("hooks/hooks.json")],
        packaging: Some(&flaws::HOOKS),
        ..settings(ClaudeCode, Syntax::Json, &fields::PLUGIN_HOOKS)
    },
    ClaudePlugin => KindFacts {
        homes: &[Home::Named(plugins::MANIFEST)],
        if_invalid: "does not load the plugin",
        ..manifest(ClaudeCode, &fields::CLAUDE_PLUGIN, &flaws::PLUGIN)
    },
    ClaudeMarketplace => KindFacts {
        homes: &[Home::Named(marketplace::FILE)],
        if_invalid: "does not add the marketplace",
        ..manifest(ClaudeCode, &fields::CLAUDE_MARKETPLACE, &flaws::MARKETPLACE)
    },
    CodexPlugin => KindFacts {
        homes: &[Home::Named(codex::plugin::MANIFESTS[0])],
        if_invalid: "does not install the plugin",
        refuses_byte_order_mark: true,
        ..manifest(Codex, &fields::CODEX_PLUGIN, &codex::plugin::PACKAGING)
    },
    GeminiExtension => KindFacts {
        homes: &[Home::Named(extensions::MANIFEST)],
        if_invalid: "does not load the extension",
        refuses_byte_order_mark: true,
        ..manifest(Gemini, &fields::GEMINI_EXTENSION, &extensions::PACKAGING)
    },
    ClaudeMcp => KindFacts {
        homes: &[Home::Named(".mcp.json")],
        also_read_as: Some(Kind::CopilotMcp),
        // A plugin's servers may stand at the top.
        ..settings(ClaudeCode, Syntax::Json, &const { Format::configured("file", &claude_code::keys::SERVERS).opened() })
    },
    CodexPolicy => KindFacts {
        homes: &[
            Home::Named(codex::POLICY_FILE),
            Home::Misnamed("agents/openai.yml", "openai.yaml"),
        ],
        ..settings(Codex, Syntax::Yaml, &fields::CODEX_POLICY)
    },
    CodexConfig => KindFacts {
        home_only_key: Some("projects"),
        homes: &[Home::Named(".codex/config.toml")],
        if_invalid: STOPS,
        ..settings(Codex, Syntax::Toml, configured!("configuration", codex::keys::CONFIG))
    },
    CodexHooks => KindFacts {
        homes: &[Home::Named(".codex/hooks.json")],
        refuses_byte_order_mark: true,
        refuses_empty: true,
        ..settings(Codex, Syntax::Json, configured!("file", codex::keys::HOOKS))
    },
    CodexRole => KindFacts {
        purpose: Some(Purpose::Subagent),
        homes: &[Home::Folder(".codex/agents", ".toml")],
        is_declared: Some(codex::keys::is_declared_role),
        ..entry("drops the agent", settings(Codex, Syntax::Toml, configured!("agent", codex::keys::ROLE)))
    },
    GeminiSettings => KindFacts {
        homes: &[Home::Named(".gemini/settings.json")],
        if_invalid: STOPS,
        refuses_byte_order_mark: true,
        refuses_empty: true,
        ..settings(Gemini, Syntax::JsonWithComments, configured!("settings file", gemini::keys::SETTINGS))
    },
    GeminiAgent => KindFacts {
        purpose: Some(Purpose::Subagent),
        sending: Sending::Listed,
        homes: &[Home::Children(".gemini/agents", ".md")],
        loss: Some(gemini::loss_of_agent),
        ..entry("drops the agent", owned(Gemini, configured!("agent", gemini::keys::AGENT)))
    },
    GeminiCommand => KindFacts {
        purpose: Some(Purpose::Command),
        homes: &[Home::Folder(".gemini/commands", ".toml")],
        refuses_byte_order_mark: true,
        ..entry("drops the command", settings(Gemini, Syntax::Toml, configured!("command", gemini::keys::COMMAND)))
    },
    OpenCodeConfig => KindFacts {
        homes: &[Home::Named("opencode.json"), Home::Named("opencode.jsonc")],
        if_invalid: STOPS,
        variables: &opencode::keys::VARIABLES,
        ..settings(OpenCode, Syntax::Jsonc, configured!("configuration", opencode::keys::CONFIG))
    },
    OpenCodeAgent => KindFacts {
        purpose: Some(Purpose::Subagent),
        sending: Sending::Listed,
        homes: &[Home::Folder(".opencode/agents", ".md"), Home::Folder(".opencode/agent", ".md"), Home::Folder(".config/opencode/agents", ".md"), Home::Folder(".config/opencode/agent", ".md")],
        ..owned(OpenCode, configured!("agent", opencode::keys::AGENT))
    },
    OpenCodeCommand => KindFacts {
        takes_arguments: true,
        purpose: Some(Purpose::Command),
        homes: &[
            Home::Folder(".opencode/commands", ".md"),
            Home::Folder(".opencode/command", ".md"),
            Home::Folder(".config/opencode/commands", ".md"),
            Home::Folder(".config/opencode/command", ".md"),
        ],
        ..owned(OpenCode, configured!("command", opencode::keys::COMMAND))
    },
    CopilotInstructions => KindFacts {
        scoped_by: &["applyTo", "description"],
        purpose: Some(Purpose::Rule),
        sending: Sending::AsPlanned,
        globs: Some(&copilot::scope::GLOBS),
        homes: &[
            Home::Folder(".github/instructions", ".instructions.md"),
            Home::Ending(".instructions.md"),
        ],
        if_unscoped: "Copilot CLI sends this file on every turn, and Copilot in VS Code only when it \
                      is attached by hand. Add `applyTo`.",
        ..owned(Copilot, &fields::COPILOT_INSTRUCTIONS)
    },
    CopilotPrompt => KindFacts {
        shares_folder: true,
        purpose: Some(Purpose::Command),
        homes: &[Home::Folder(".github/prompts", ".prompt.md"), Home::Ending(".prompt.md")],
        ..owned(Copilot, &fields::COPILOT_PROMPT)
    },
    CopilotAgent => KindFacts {
        preloads_skills: true,
        purpose: Some(Purpose::Subagent),
        sending: Sending::Listed,
        homes: &[Home::Folder(".github/agents", ".md"), Home::Folder(".copilot/agents", ".md"), Home::Ending(".agent.md")],
        loss: Some(copilot::loss_of_agent),
        ..entry("drops the agent", owned(Copilot, configured!("agent", copilot::keys::AGENT)))
    },
    CopilotHooks => KindFacts {
        homes: &[Home::Folder(".github/hooks", ".json"), Home::Folder(".copilot/hooks", ".json")],
        refuses_byte_order_mark: true,
        ..settings(Copilot, Syntax::Json, configured!("file", copilot::keys::HOOKS))
    },
    CopilotMcp => KindFacts {
        homes: &[Home::Named(".github/mcp.json"), Home::Named(".copilot/mcp-config.json")],
        refuses_byte_order_mark: true,
        ..settings(Copilot, Syntax::Json, configured!("file", copilot::keys::SERVERS))
    },
    PiSettings => KindFacts {
        homes: &[Home::Named(".pi/settings.json"), Home::Named(".pi/agent/settings.json")],
        ..settings(Pi, Syntax::Json, configured!("settings file", pi::keys::SETTINGS))
    },
    PiMcp => KindFacts {
        homes: &[Home::Named(".pi/mcp.json"), Home::Named(".pi/agent/mcp.json")],
        ..settings(Pi, Syntax::Json, configured!("file", pi::keys::SERVERS))
    },
    QwenSettings => KindFacts {
        homes: &[Home::Named(".qwen/settings.json")],
        if_invalid: "empties this file, and leaves a copy beside it",
        ..settings(Qwen, Syntax::JsonWithComments, configured!("settings file", qwen::keys::SETTINGS))
    },
    VsCodeMcp => KindFacts {
        homes: &[Home::Named(".vscode/mcp.json")],
        ..settings(Copilot, Syntax::Jsonc, configured!("file", copilot::keys::VS_CODE_SERVERS))
    },
    CursorMcp => KindFacts {
        homes: &[Home::Named(".cursor/mcp.json")],
        ..settings(Cursor, Syntax::Jsonc, configured!("file", cursor::keys::SERVERS))
    },
    CursorHooks => KindFacts {
        homes: &[Home::Named(".cursor/hooks.json")],
        ..settings(Cursor, Syntax::Jsonc, configured!("file", cursor::keys::HOOKS))
    },
    CursorRule => KindFacts {
        link_scheme: Some("mdc:"),
        purpose: Some(Purpose::Rule),
        syntax: Syntax::MarkdownWithBareHeader,
        sending: Sending::AlwaysIf(|root| {
            root.get("alwaysApply").and_then(Node::text) == Some("true")
        }),
        homes: &[Home::Folder(".cursor/rules", ".mdc")],
        globs: Some(&cursor::GLOBS),
        if_unscoped: "Cursor uses this rule only when it is attached by hand. Add `globs`, a \
                      `description` or `alwaysApply`.",
        ..owned(Cursor, &fields::CURSOR_RULE)
    },
}

pub(super) const STOPS: &str = "does not start";
pub(super) const SKIPS: &str = "skips this whole file";

type Schema = fn(&Node) -> Vec<Flaw>;

#[expect(clippy::struct_excessive_bools, reason = "a table of unrelated facts")]
pub(crate) struct KindFacts {
    /// The one agent that reads it, if there is only one.
    pub owner: Option<Target>,
    pub syntax: Syntax,
    pub format: Option<&'static Format>,
    pub sending: Sending,
    pub homes: &'static [Home],
    /// What another agent takes the same file for.
    pub also_read_as: Option<Kind>,
    /// What its owner's parser loses of it.
    pub loss: Option<fn(&Source) -> Loss>,
    /// What its owner does about a settings file that does not parse.
    pub if_invalid: &'static str,
    /// What its owner does about a wrong value in a fatal field, where that is more than losing it.
    pub if_fatal: Option<&'static str>,
    /// What in the structure of its hooks is fatal.
    pub(super) hook_flaws: Option<Schema>,
    /// What becomes of it when no field says when it applies, and what to add.
    pub if_unscoped: &'static str,
    pub refuses_byte_order_mark: bool,
    pub refuses_empty: bool,
    /// Whether another file declares this one, and so gives the keys that it would need on its own.
    pub is_declared: Option<fn(&Snapshot, &Path) -> bool>,
    /// What opens a variable that may stand for any text, so that only its owner can parse the file.
    pub variables: &'static [&'static str],
    /// Whether it describes a plugin, a marketplace or an extension.
    pub is_manifest: bool,
    /// What in it loses a plugin or a part of one.
    pub packaging: Option<&'static Packaging>,
    pub globs: Option<&'static Globs>,
    /// What it is for, if no load plan lists it as that.
    pub purpose: Option<Purpose>,
    /// Whether it is dropped without the fields that it requires.
    pub needs_fields: bool,
    /// Why it is dropped for this `name`.
    pub name_problem: Option<fn(&str) -> Option<String>>,
    /// A field that does in place of `description`.
    pub second_description: Option<&'static str>,
    /// The fields of which one has to say when it applies. With none, any frontmatter does.
    pub scoped_by: &'static [&'static str],
    /// Whether its `skills` field names skills.
    pub preloads_skills: bool,
    /// Whether its owner replaces `$ARGUMENTS` in it, although it expands no skill.
    pub takes_arguments: bool,
    /// What starts a link that leads from the project's folder.
    pub link_scheme: Option<&'static str>,
    /// A key that its owner writes only in the home folder.
    pub home_only_key: Option<&'static str>,
    /// Whether other tools keep plain text in the same folder.
    pub shares_folder: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Command,
    Subagent,
    Rule,
    Instructions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Markdown,
    /// The header looks like YAML, and is read line by line.
    MarkdownWithBareHeader,
    Json,
    /// With comments, but without trailing commas.
    JsonWithComments,
    /// With both.
    Jsonc,
    Yaml,
    Toml,
    Text,
}

impl Syntax {
    pub(crate) fn is_json(self) -> bool {
        matches!(self, Syntax::Json | Syntax::JsonWithComments | Syntax::Jsonc)
    }
}

/// When a file's text reaches the model.
#[derive(Clone, Copy)]
pub(crate) enum Sending {
    /// Not for its own sake.
    Never,
    /// At start-up if a load plan says so, and otherwise perhaps later.
    AsPlanned,
    /// On every turn if its fields say so. This is for agents that have no model.
    AlwaysIf(fn(&Node) -> bool),
    /// A line about it on every turn, and the whole when it is used.
    Listed,
    OnUse,
}

/// Where files of a kind lie.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Home {
    /// Any path that ends in this.
    Named(&'static str),
    /// A path that ends in the first is meant as one, and is read only under the second name.
    Misnamed(&'static str, &'static str),
    /// At any depth in this folder, with the ending that a name needs.
    Folder(&'static str, &'static str),
    /// Directly in this folder. A name that starts with `_` is passed over.
    Children(&'static str, &'static str),
    /// An ending that says what a file is wherever it lies, as in a published collection.
    Ending(&'static str),
    /// From the root of a plugin, as is the next.
    PluginFolder(&'static str),
    PluginFile(&'static str),
}

const MARKDOWN: KindFacts = KindFacts {
    owner: None,
    syntax: Syntax::Markdown,
    format: None,
    sending: Sending::OnUse,
    homes: &[],
    also_read_as: None,
    loss: None,
    if_invalid: SKIPS,
    if_fatal: None,
    hook_flaws: None,
    if_unscoped: "",
    refuses_byte_order_mark: false,
    refuses_empty: false,
    is_declared: None,
    variables: &[],
    is_manifest: false,
    packaging: None,
    globs: None,
    purpose: None,
    needs_fields: false,
    name_problem: None,
    second_description: None,
    scoped_by: &[],
    preloads_skills: false,
    takes_arguments: false,
    link_scheme: None,
    home_only_key: None,
    shares_folder: false,
};

const fn owned(owner: Target, format: &'static Format) -> KindFacts {
    KindFacts { owner: Some(owner), format: Some(format), ..MARKDOWN }
}

const fn settings(owner: Target, syntax: Syntax, format: &'static Format) -> KindFacts {
    KindFacts { syntax, sending: Sending::Never, ..owned(owner, format) }
}

/// For a file that defines one agent or command, of which its owner loads many.
const fn entry(if_lost: &'static str, mut facts: KindFacts) -> KindFacts {
    (facts.if_invalid, facts.if_fatal) = (if_lost, Some(if_lost));
    facts
}

const fn manifest(
    owner: Target,
    format: &'static Format,
    packaging: &'static Packaging,
) -> KindFacts {
    KindFacts {
        is_manifest: true,
        packaging: Some(packaging),
        ..settings(owner, Syntax::Json, format)
    }
}

impl Kind {
    pub(crate) fn owner(self) -> Option<Target> {
        self.facts().owner
    }

    pub(crate) fn format(self) -> Option<&'static Format> {
        self.facts().format
    }

    pub(crate) fn configuration(self) -> Option<&'static Configuration> {
        self.format()?.configuration
    }

    /// Whether a file of this kind is one agent or command, which is all that a mistake in it costs.
    pub(crate) fn is_entry(self) -> bool {
        self.configuration().is_some_and(|file| file.root().entry.is_some())
    }

    /// Whether its table was written from documents, and nothing was observed.
    pub(crate) fn is_documented_only(self) -> bool {
        self.configuration().is_some_and(|file| file.table.version().is_none())
    }

    /// What it costs if a configuration file does not parse.
    pub(crate) fn effect_if_invalid(self) -> Option<Effect> {
        self.configuration().map(|_| match self.facts().if_invalid {
            STOPS => Effect::Stops,
            _ if self.is_entry() => Effect::Entry,
            _ => Effect::File,
        })
    }

    /// The whole of a JSON, TOML or YAML file.
    pub(crate) fn parse(self, text: &str) -> Tree {
        let tree = match self.syntax() {
            Syntax::Yaml => yaml::parse(text, Span::at(0, text.len())),
            Syntax::Json => json::parse(text),
            Syntax::JsonWithComments => json::parse_with_comments_only(text),
            Syntax::Jsonc => json::parse_with_comments(text),
            Syntax::Toml => toml::parse(text),
            Syntax::Markdown | Syntax::MarkdownWithBareHeader | Syntax::Text => Tree::default(),
        };
        let is_at_variable = tree.error.as_ref().is_some_and(|error| {
            let near = &text[Span::empty(error.offset).widened(text, "{file:".len())];
            self.facts().variables.iter().any(|opener| near.contains(opener))
        });
        if is_at_variable { Tree::default() } else { tree }
    }

    pub(crate) fn syntax(self) -> Syntax {
        self.facts().syntax
    }

    pub(crate) fn has_bare_header(self) -> bool {
        self.syntax() == Syntax::MarkdownWithBareHeader
    }

    pub(crate) fn is_json(self) -> bool {
        self.syntax().is_json()
    }

    pub(crate) fn is_markdown(self) -> bool {
        matches!(self.syntax(), Syntax::Markdown | Syntax::MarkdownWithBareHeader)
    }

    /// Whether load plans list files of this kind.
    pub(crate) fn is_planned(self) -> bool {
        matches!(self.facts().sending, Sending::AsPlanned)
    }

    /// The agent's folder for files of this kind, with the ending that their names need.
    pub(crate) fn home_folder(self) -> Option<(&'static str, &'static str)> {
        self.facts().homes.iter().find_map(|home| match *home {
            Home::Folder(folder, ending) => Some((folder, ending)),
            _ => None,
        })
    }

    /// For a manifest, its path from the folder that it describes.
    pub(crate) fn manifest_path(self) -> Option<&'static str> {
        match self.facts().homes {
            [Home::Named(path), ..] if self.facts().is_manifest => Some(path),
            _ => None,
        }
    }

    pub(crate) fn is_subagent(self) -> bool {
        matches!(self, Kind::ClaudeSubagent | Kind::PluginSubagent)
    }

    pub(crate) fn is_command(self) -> bool {
        self.is_invocable() && self != Kind::Skill
    }

    /// Whether files of this kind lie only in plugins.
    pub(crate) fn is_plugin_part(self) -> bool {
        matches!(self.facts().homes, [Home::PluginFolder(_) | Home::PluginFile(_)])
    }

    pub(crate) fn holds_menus(self) -> bool {
        self.is_planned() && self.is_markdown() && self != Kind::CopilotInstructions
    }

    /// Whether the user or the model starts it, with arguments.
    pub(crate) fn is_invocable(self) -> bool {
        matches!(self, Kind::Skill | Kind::ClaudeCommand)
    }
}
