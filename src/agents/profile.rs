//! All that is known of one target, as a value.

use super::configuration::Handlers;
use super::discovery::SkillFolder;
use super::expansion::Expansion;
use super::hooks::Hook;
use super::{Model, Quirk, mcp};

pub(crate) struct Profile {
    /// The name in flags, settings and JSON.
    pub id: &'static str,
    /// The name in a sentence.
    pub name: &'static str,
    /// The product whose documents describe its own kinds of file, if not the one that was recorded.
    pub documented_as: &'static str,
    /// For an agent whose behaviour was recorded. The others are known from their documents.
    pub model: Option<&'static dyn Model>,
    /// False for a tool that only copies skills, and sends nothing to a model.
    pub is_agent: bool,
    /// Whether files that it shares with others are judged for it where nothing shows it is used.
    pub is_assumed: bool,
    /// Whether tables of all agents have it only where the project has its traces or names it.
    pub is_opt_in: bool,
    /// Its own folder in a project, such as `.claude`.
    pub folder: Option<&'static str>,
    /// Paths in a project's root that show it is used there.
    pub traces: &'static [&'static str],
    /// Paths in a project's root that package the project for it.
    pub manifests: &'static [&'static str],
    /// The folder that makes its parent one of this agent's plugins, wherever that lies.
    pub plugin_marker: Option<&'static str>,
    pub skill_folders: &'static [SkillFolder],
    /// The instruction files that are written for it. Whether one is loaded is for the plan to say.
    pub instruction_files: &'static [&'static str],
    /// The paths from a folder at which it may read a team's instructions, the most usual first.
    pub instruction_paths: &'static [&'static str],
    /// The folders whose Markdown files it sends as instructions too.
    pub rule_folders: &'static [&'static str],
    /// The fields of a skill that it acts on, besides those that the table of fields gives it.
    pub skill_fields: &'static [&'static str],
    /// Its setting that adds names of instruction files.
    pub names_setting: Option<NamesSetting>,
    pub mcp: Option<mcp::Registry>,
    pub hook: Option<&'static Hook>,
    /// How it runs the hooks that its users write.
    pub handlers: Option<Handlers>,
    /// What it replaces in the body of a skill as that is used.
    pub expansion: Option<&'static Expansion>,
    /// Whether a skill of this name replaces one of its own slash commands.
    pub has_command: fn(&str) -> bool,
    /// Its own subagents that a skill can run in.
    pub subagents: &'static [&'static str],
    /// The names under which it starts no MCP server.
    pub reserved_servers: &'static [&'static str],
    pub policy_file: Option<PolicyFile>,
    pub quirks: &'static [Quirk],
}

/// A list in one of a project's settings files.
pub(crate) struct NamesSetting {
    pub file: &'static str,
    pub keys: &'static [&'static str],
}

/// A file in a skill's folder that keeps the model from starting the skill.
pub(crate) struct PolicyFile {
    pub path: &'static str,
    /// What to set in it, for a sentence.
    pub setting: &'static str,
    pub content: &'static str,
}

impl Profile {
    /// A target that looks nowhere, for a profile to start from.
    pub(super) const fn named(id: &'static str, name: &'static str) -> Profile {
        Profile {
            id,
            name,
            documented_as: name,
            model: None,
            is_agent: true,
            is_assumed: false,
            is_opt_in: false,
            folder: None,
            traces: &[],
            manifests: &[],
            plugin_marker: None,
            skill_folders: &[],
            instruction_files: &[],
            instruction_paths: &[],
            rule_folders: &[],
            skill_fields: &[],
            names_setting: None,
            mcp: None,
            hook: None,
            handlers: None,
            expansion: None,
            has_command: |_| false,
            subagents: &[],
            reserved_servers: &[],
            policy_file: None,
            quirks: &[],
        }
    }
}
