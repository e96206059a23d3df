//! Each kind of file is one entry in this table.

use super::facts::{
    Home, KindFacts, MARKDOWN, Purpose, STOPS, Sending, Syntax, entry, manifest, owned, settings,
};
use crate::agents::Target::{ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode, Pi, Qwen};
use crate::agents::claude_code::guards;
use crate::agents::claude_code::plugins::{self, flaws, marketplace};
use crate::agents::fields::{self, Format};
use crate::agents::gemini::extensions;
use crate::agents::{SKILL_FILE, claude_code, codex, copilot, cursor, gemini, opencode, pi, qwen};
use crate::syntax::Node;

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
