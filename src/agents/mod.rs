//! A profile for each agent: where it looks, and how it parses, lists, cuts and imports. Each
//! behaviour is written here once, and the load plan follows from it. Models are pure functions of
//! a snapshot.

pub(crate) mod claude_code;
mod cline;
mod codex;
pub(crate) mod configuration;
mod copilot;
mod cursor;
pub(crate) mod discovery;
mod environment;
pub(crate) mod expansion;
pub(crate) mod fields;
mod gemini;
mod globs;
pub(crate) mod hooks;
pub(crate) mod installer;
mod instructions;
mod js_yaml;
mod kinds;
mod libyaml;
mod limits;
mod listing;
mod loss;
pub(crate) mod manifests;
pub(crate) mod mcp;
mod naming;
mod npm_yaml;
pub(crate) mod opencode;
mod pi;
mod plan;
pub(crate) mod powers;
mod profile;
mod quirk;
mod qwen;
mod recent;
mod remedies;
pub(crate) mod spec;
mod stand_ins;
mod target;

use std::path::Path;

pub(crate) use configuration::Effect;
pub(crate) use environment::Environment;
pub(crate) use globs::{Defect, Glob, Globs, expand_braces};
pub(crate) use instructions::{
    Cause, Delivery, Import, ImportFailure, Instruction, resolve_import,
};
pub(crate) use kinds::{Kind, Purpose, Sending, Syntax};
pub(crate) use limits::{Limits, Overrides};
pub(crate) use listing::{Budget, Listed, Listing, LoadStatus, Usage};
pub(crate) use loss::Loss;
pub(crate) use naming::{
    MAIN_INSTRUCTIONS, Named, instruction_file, is_agent_folder, is_plugin, plugin_name,
    rule_readers,
};
pub(crate) use plan::{
    Installed, InvalidSettings, Later, LoadPlan, Offering, Origin, with_its_imports,
};
pub(crate) use profile::{NamesSetting, PolicyFile, Profile};
pub(crate) use quirk::Quirk;
pub(crate) use remedies::{Remedies, Setting};
pub(crate) use target::{Target, Targets};

use manifests::{Flaw, PluginLayout};

use crate::syntax::text::thousands;
use crate::syntax::{Frontmatter, Markdown, Node, Source, Span, line_start};
use crate::vfs::Snapshot;

pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) trait Model: Sync {
    /// The figures of the release that was observed.
    fn limits(&self) -> Limits;

    /// What it makes of a SKILL.md in a folder of this name, or why it drops the skill.
    fn read(&self, source: &Source, folder: &str, limits: &Limits) -> Result<Reading, String>;

    /// The fields of a SKILL.md for whose values it drops the skill, with what each has to be.
    fn refused_fields(&self, _source: &Source) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// Where it ends the frontmatter, if it may do so before the closing line.
    fn frontmatter_end(&self, _text: &str) -> Option<usize> {
        None
    }

    /// The character of a description after which it lists nothing, if there is one.
    fn ends_description_at(&self, _description: &str) -> Option<char> {
        None
    }

    /// What it does with a file that it loads without a description, to follow its name in a sentence.
    fn without_description(&self, _kind: Kind, _in_plugin: bool) -> Option<&'static str> {
        None
    }

    /// A skill's entry in the listing that the model gets.
    fn entry(&self, name: &str, description: &str, path: &Path) -> String;

    fn skills(&self, environment: &Environment<'_>) -> Listing;

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction>;

    fn subagents(&self, _environment: &Environment<'_>) -> Vec<Listed> {
        Vec::new()
    }

    /// The plugins or extensions that are switched on, whether or not they load.
    fn plugins(&self, _environment: &Environment<'_>) -> Vec<Installed> {
        Vec::new()
    }

    /// What each plugin of the library adds for a user who installs it and no other.
    fn offerings(&self, _environment: &Environment<'_>) -> Vec<Offering> {
        Vec::new()
    }

    /// What the library's plugins run or approve through their manifests and configuration files.
    fn plugin_powers(&self, _environment: &Environment<'_>) -> Vec<powers::PluginPower> {
        Vec::new()
    }

    /// The setting that gives the listing a budget of `wanted`, if there is one.
    fn larger_budget(&self, _environment: &Environment<'_>, _wanted: usize) -> Option<Setting> {
        None
    }

    /// The least that this part of a description takes of the listing's budget.
    fn listing_size(&self, text: &str) -> usize {
        text.encode_utf16().count()
    }

    /// What is added when the model reads `file`. `None` if the agent has no tool for that.
    fn later(&self, _environment: &Environment<'_>, _file: &Path) -> Option<Later> {
        None
    }

    /// The instruction files of `later`, for an agent that takes long to find the rest.
    fn later_instructions(
        &self,
        environment: &Environment<'_>,
        file: &Path,
    ) -> Option<Vec<Instruction>> {
        self.later(environment, file).map(|later| later.instructions)
    }

    /// What the manifests in the folder at `root` say about the files below it.
    fn plugin_layout(&self, _files: &Snapshot, _root: &Path) -> PluginLayout {
        PluginLayout::default()
    }

    /// Why a skill of the plugin at `root` does not load from where it lies, or keeps others from
    /// loading. No marketplace is looked for above `top`.
    fn stray_skill(
        &self,
        _files: &Snapshot,
        _top: &Path,
        _root: &Path,
        _skill: &Path,
    ) -> Option<Flaw> {
        None
    }

    /// What it makes of the `name` under which another agent's marketplace offers the plugin at `root`.
    fn offered_name_flaw(
        &self,
        _files: &Snapshot,
        _marketplace: &Path,
        _root: &Path,
        _name: &Node,
    ) -> Option<Flaw> {
        None
    }

    /// Where a skill's text stops reaching the model once the skill is used.
    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut>;

    /// Measures the listed text against the agent's limit, if it has one.
    fn measure(
        &self,
        _description: &str,
        _when_to_use: Option<&str>,
        _: &Limits,
    ) -> Option<Length> {
        None
    }

    /// The figures after the agent's own settings and the user's overrides.
    fn configured(&self, environment: &Environment<'_>) -> Limits {
        self.limits().with(environment.overrides)
    }

    /// The names of instruction files that its settings add.
    fn configured_names(&self, _environment: &Environment<'_>) -> Vec<String> {
        Vec::new()
    }

    fn invalid_settings(&self, _environment: &Environment<'_>) -> Vec<InvalidSettings> {
        Vec::new()
    }

    /// Why a file in the skill's folder keeps the skill out of the listing.
    fn withheld_by_bundled_file(&self, _files: &Snapshot, _folder: &Path) -> Option<&'static str> {
        None
    }

    /// The `@` imports that it sees in an instruction file.
    fn imports(&self, _text: &str, _markdown: &Markdown) -> Vec<Import> {
        Vec::new()
    }

    fn follows_imports_in(&self, _path: &Path) -> bool {
        self.limits().import_depth > 0
    }

    /// Whether it would import a file of this name.
    fn imports_file(&self, _path: &Path) -> bool {
        true
    }

    /// One instruction file as it is sent, followed by all that it imports.
    fn with_imports(&self, _environment: &Environment<'_>, _path: &Path) -> Vec<Instruction> {
        Vec::new()
    }
}

/// The text as most agents take it: as UTF-8, without a byte order mark, and with one line ending.
fn with_line_feeds(source: &Source) -> String {
    source.as_utf8().replace("\r\n", "\n").replace('\r', "\n")
}

/// A skill as one agent reads it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reading {
    pub name: String,
    /// As listed when the budget allows.
    pub description: String,
    pub header: Header,
    /// Why the description is not whole or not the author's.
    pub altered: Option<String>,
    /// Why the skill loads but is not listed.
    pub withheld: Option<&'static str>,
    /// Whether that lasts only until a matching file is read.
    pub is_deferred: bool,
    /// A second name that the skill answers to.
    pub alias: Option<String>,
}

impl Reading {
    fn new(name: String, description: String, header: Header) -> Reading {
        Reading {
            name,
            description,
            header,
            altered: None,
            withheld: None,
            is_deferred: false,
            alias: None,
        }
    }

    /// Notes it if the agent's parser ended the description before its author did.
    fn compared_with(mut self, text: &str) -> Reading {
        let header = text.get(3..).and_then(|rest| rest.split_once("\n---")).map_or("", |it| it.0);
        let is_suspect = self.altered.is_none() && (header.contains('#') || header.contains("---"));
        let written = is_suspect.then(|| Frontmatter::parse(text)).flatten();
        let Some(entry) = written.as_ref().and_then(|it| it.root.entry("description")) else {
            return self;
        };
        let lacks = |part: &str| !self.description.contains(part);
        if entry.lost_comment(text).is_some_and(|comment| lacks(&text[comment])) {
            self.altered =
                Some("` #` starts a comment, which takes the rest of the description".into());
        } else if entry.value.text().is_some_and(|it| it.contains("---")) && lacks("---") {
            self.altered = Some("`---` ends the frontmatter inside the description".into());
        }
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Header {
    Intact,
    /// Invalid, but the agent's second attempt read it.
    Repaired,
    /// The skill loads without any of its fields.
    Lost,
}

/// A description's length in the unit of whoever limits it.
#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_field_names, reason = "it is the plain word for it")]
pub(crate) struct Length {
    pub length: usize,
    pub limit: usize,
    /// The field, and the byte of its value, from which text is lost.
    pub lost_from: Option<(&'static str, usize)>,
}

pub(crate) struct SkillText<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub body_start: usize,
}

impl SkillText<'_> {
    fn body(&self) -> Span {
        Span::new(self.body_start, self.text.len()).trimmed(self.text)
    }

    /// For an agent that sends so many bytes or lines of `wrapper` and the body together.
    fn cut_at(&self, wrapper: &str, bytes: usize, lines: usize) -> Option<BodyCut> {
        let by_bytes = self.past_bytes(wrapper, bytes).map(|at| (at, bytes, "bytes"));
        let room = lines.saturating_sub(wrapper.matches('\n').count());
        let first_lost = line_start(&self.text[self.body()], room);
        let by_lines = first_lost.map(|offset| (self.body().start + offset, lines, "lines"));
        let (offset, limit, unit) = by_bytes.into_iter().chain(by_lines).min()?;
        let effect = format!("sends only the first {} {unit}", thousands(limit));
        Some(BodyCut { offset, effect, after_compaction: false })
    }

    /// Where the body reaches `limit` bytes, counting the text that the agent puts before it.
    fn past_bytes(&self, wrapper: &str, limit: usize) -> Option<usize> {
        let (body, room) = (self.body(), limit.saturating_sub(wrapper.len()));
        (body.len() > room).then(|| self.text.floor_char_boundary(body.start + room))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct BodyCut {
    pub offset: usize,
    /// What the agent does, to follow its name in a sentence.
    pub effect: String,
    /// The skill arrives whole at first.
    pub after_compaction: bool,
}
