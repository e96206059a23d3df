//! Claude Code.

pub(crate) mod body;
mod commands;
mod description;
mod escapes;
pub(crate) mod frontmatter;
pub(super) mod guards;
pub(crate) mod hooks;
mod imports;
mod invisible;
pub(super) mod keys;
mod later;
mod listing;
pub(super) mod loss;
mod memory;
pub(super) mod paths;
pub(super) mod plugins;
mod settings;
pub(super) mod subagents;
pub(crate) mod tools;
mod usage;
mod workflows;

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::discovery::{Search, SkillFolder};
use super::manifests::{Flaw, PluginLayout};
use super::powers::PluginPower;
use super::{
    BodyCut, Environment, Import, Installed, Instruction, InvalidSettings, Kind, Later, Length,
    Limits, Listed, Listing, Model, Offering, Profile, Quirk, Reading, Setting, SkillText, mcp,
};
use crate::syntax::text::thousands;
use crate::syntax::{Markdown, Source};
use crate::vfs::Snapshot;
use description::{Invocable, Place};
use settings::Settings;

pub(super) const PROFILE: Profile = Profile {
    model: Some(&ClaudeCode),
    is_assumed: true,
    folder: Some(".claude"),
    traces: &[".claude"],
    manifests: &[PLUGIN_FOLDER],
    plugin_marker: Some(PLUGIN_FOLDER),
    skill_folders: &[SKILLS],
    instruction_files: &["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"],
    // The last is for an import that no other agent follows.
    instruction_paths: &[
        "CLAUDE.md",
        ".claude/CLAUDE.md",
        "AGENTS.md",
        ".claude/rules/import-instructions.md",
    ],
    mcp: Some(mcp::Registry {
        files: &[".mcp.json"],
        key: "mcpServers",
        entry: mcp::command_and_args,
        variables: &[mcp::BRACED],
        switches: &[],
        approval: "It asks once before it starts a project's server.",
    }),
    hook: Some(&super::hooks::CLAUDE_CODE),
    handlers: Some(keys::HANDLERS),
    expansion: Some(&body::EXPANSION),
    has_command,
    subagents: &["Explore", "Plan", "general-purpose"],
    reserved_servers: &[
        "workspace",
        "claude-in-chrome",
        "computer-use",
        "Claude Preview",
        "Claude Browser",
    ],
    quirks: &[
        Quirk::OwnSkillFormat,
        Quirk::CountsLikeClaude,
        Quirk::NeedsIndentation,
        Quirk::ListsByFolder,
        Quirk::JoinsWhenToUse,
        Quirk::JoinsHintLists,
        Quirk::HidesFromUsers,
        Quirk::HooksInFrontmatter,
        Quirk::KeepsAdvisedTokens,
        Quirk::OwnFileHidesShared,
        Quirk::ImportsOnlyText,
        Quirk::EscapesSpacesInImports,
    ],
    ..Profile::named("claude-code", "Claude Code")
};

const PLUGIN_FOLDER: &str = ".claude-plugin";
const LIMITS: Limits = Limits {
    version: "2.1.358",
    lists_descriptions: true,
    description_limit: Some(1536),
    listing_budget: Some(30_000),
    instruction_bytes: Some(4 << 20),
    // What is put back after compaction: 5,000 tokens, at four characters each.
    skill_bytes: Some(20_000),
    import_depth: 4,
};
const BUDGET_FRACTION: f64 = 0.01;
const MAX_SKILL_FILE_BYTES: usize = 1_000_000;
const MAX_ALIAS_LENGTH: usize = 128;

/// The bundled skills as listed, with the width of their text.
const BUNDLED: [(&str, usize); 13] = [
    ("dataviz", 1436),
    ("update-config", 690),
    ("keybindings-help", 228),
    ("code-review", 1060),
    ("simplify", 176),
    ("fewer-permission-prompts", 163),
    ("loop", 336),
    ("claude-api", 1170),
    ("workflow-authoring", 230),
    ("run", 361),
    ("plugin-authoring", 255),
    ("init", 59),
    ("security-review", 71),
];
/// The bundled skills that lose their text over budget. The others always keep it.
const COMPETING: [&str; 2] = ["init", "security-review"];
/// The slash commands that are not listed to the model.
const COMMANDS: &str = "agents auto-mode-setup autocompact batch clear color compact config \
                        context debug deep-research doctor effort fast focus goal heapdump help \
                        insights list-agents mcp model output-style recap reload-plugins \
                        reload-skills rename run-skill-generator team-onboarding usage verify";

const SKILLS: SkillFolder = SkillFolder {
    path: ".claude/skills",
    search: Search {
        min_depth: 1,
        max_depth: 1,
        skipped_folder: Some("synced"),
        ..Search::EVERYWHERE
    },
};

fn has_command(name: &str) -> bool {
    BUNDLED.iter().any(|&(bundled, _)| bundled == name)
        || COMMANDS.split(' ').any(|command| command == name)
}

pub(super) struct ClaudeCode;

impl Model for ClaudeCode {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, folder: &str, limits: &Limits) -> Result<Reading, String> {
        description::read(source, folder, Invocable::Skill, Place::StartUp, limits)
    }

    fn frontmatter_end(&self, text: &str) -> Option<usize> {
        frontmatter::block(text).map(|block| block.end)
    }

    fn without_description(&self, kind: Kind, in_plugin: bool) -> Option<&'static str> {
        match kind {
            Kind::PluginSubagent => Some("lists it as a subagent with a placeholder description"),
            Kind::Skill if in_plugin => Some("does not list the skill"),
            Kind::Skill => Some("lists the first line of the body as the description"),
            _ => None,
        }
    }

    fn ends_description_at(&self, description: &str) -> Option<char> {
        escapes::open_escape(description)
    }

    fn entry(&self, name: &str, description: &str, _: &Path) -> String {
        listing::entry(name, description)
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        listing::skills(environment, &Settings::load(environment))
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        memory::at_start(environment, &Settings::load(environment))
    }

    fn subagents(&self, environment: &Environment<'_>) -> Vec<Listed> {
        subagents::list(environment, &Settings::load(environment))
    }

    fn plugins(&self, environment: &Environment<'_>) -> Vec<Installed> {
        let plugins = plugins::all(environment, &Settings::load(environment));
        plugins.iter().map(|plugin| plugin.summary(environment.files)).collect()
    }

    fn offerings(&self, environment: &Environment<'_>) -> Vec<Offering> {
        let settings = Settings::untouched(environment);
        let offering = |plugin: plugins::Plugin| {
            let Listing { skills, budget, .. } =
                listing::of_plugin(environment.files, &plugin, &settings);
            let subagents = subagents::of_plugin_alone(environment.files, &plugin);
            Offering {
                plugin: plugin.summary(environment.files),
                skills,
                budget,
                subagents,
                instructions: Vec::new(),
            }
        };
        plugins::all(environment, &settings).into_iter().map(offering).collect()
    }

    fn plugin_powers(&self, environment: &Environment<'_>) -> Vec<PluginPower> {
        let all = plugins::all(environment, &Settings::untouched(environment));
        let own = all.iter().flat_map(|plugin| plugin.powers(environment.files));
        own.chain(plugins::powers::remote(environment)).collect()
    }

    fn larger_budget(&self, environment: &Environment<'_>, wanted: usize) -> Option<Setting> {
        Settings::load(environment).larger_budget(wanted)
    }

    fn listing_size(&self, text: &str) -> usize {
        text.width()
    }

    fn later(&self, environment: &Environment<'_>, file: &Path) -> Option<Later> {
        let settings = Settings::load(environment);
        Some(Later {
            instructions: memory::after_reading(environment, &settings, file),
            skills: later::skills(environment, &settings, file),
        })
    }

    fn later_instructions(
        &self,
        environment: &Environment<'_>,
        file: &Path,
    ) -> Option<Vec<Instruction>> {
        Some(memory::after_reading(environment, &Settings::load(environment), file))
    }

    fn plugin_layout(&self, files: &Snapshot, root: &Path) -> PluginLayout {
        plugins::layout(files, root)
    }

    fn stray_skill(&self, files: &Snapshot, top: &Path, root: &Path, skill: &Path) -> Option<Flaw> {
        plugins::strays::of_skill(files, top, root, skill)
    }

    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut> {
        let (body, limit) = (skill.body(), limits.skill_bytes?);
        let long = Some(&skill.text[body]).filter(|body| body.len() > limit)?;
        let (lost, _) = long.char_indices().nth(limit)?;
        Some(BodyCut {
            offset: body.start + lost,
            effect: format!(
                "keeps only about the first {} characters when it compacts a conversation",
                thousands(limit)
            ),
            after_compaction: true,
        })
    }

    fn measure(
        &self,
        description: &str,
        when_to_use: Option<&str>,
        limits: &Limits,
    ) -> Option<Length> {
        Some(description::listed_text(description, when_to_use, limits.description_limit?).1)
    }

    fn configured(&self, environment: &Environment<'_>) -> Limits {
        Settings::load(environment).limits()
    }

    fn invalid_settings(&self, environment: &Environment<'_>) -> Vec<InvalidSettings> {
        Settings::load(environment).invalid
    }

    fn imports(&self, text: &str, markdown: &Markdown) -> Vec<Import> {
        imports::find(text, markdown)
    }

    fn imports_file(&self, path: &Path) -> bool {
        imports::is_text_file(path)
    }

    fn with_imports(&self, environment: &Environment<'_>, path: &Path) -> Vec<Instruction> {
        let mut loader = memory::loader(environment);
        loader.load(path, environment.repository);
        loader.loaded
    }
}
