//! Codex CLI.

mod budget;
mod config;
pub(super) mod keys;
mod listing;
mod parse;
pub(super) mod plugin;

use std::path::Path;

use super::discovery::{Search, SkillFolder};
use super::manifests::Flaw;
use super::powers::PluginPower;
use super::{
    BodyCut, Cause, Delivery, Environment, Instruction, InvalidSettings, Length, Limits, Listing,
    Model, Offering, PolicyFile, Profile, Quirk, Reading, Setting, SkillText, mcp,
};
use crate::syntax::text::thousands;
use crate::syntax::{Node, Source};
use crate::vfs::Snapshot;
use config::Config;
use parse::unlisted_by_policy;

pub(super) const PROFILE: Profile = Profile {
    model: Some(&Codex),
    is_assumed: true,
    folder: Some(".codex"),
    traces: &[".codex"],
    manifests: &[".codex-plugin"],
    skill_folders: &FOLDERS,
    instruction_files: &INSTRUCTION_NAMES,
    instruction_paths: &["AGENTS.md"],
    names_setting: Some(super::NamesSetting {
        file: ".codex/config.toml",
        keys: &["project_doc_fallback_filenames"],
    }),
    mcp: Some(mcp::Registry {
        files: &[".codex/config.toml"],
        key: "mcp_servers",
        entry: mcp::command_and_args,
        variables: &[],
        switches: &[("enabled", false)],
        approval: "It reads this file only in a trusted project.",
    }),
    hook: Some(&super::hooks::CODEX),
    handlers: Some(super::configuration::Handlers::USUAL),
    policy_file: Some(PolicyFile {
        path: POLICY_FILE,
        setting: "policy.allow_implicit_invocation: false",
        content: "policy:\n  allow_implicit_invocation: false\n",
    }),
    quirks: &[Quirk::CutsDescriptions, Quirk::DollarMentions, Quirk::InstructionsShareBudget],
    ..Profile::named("codex", "Codex")
};

/// The first that a folder has is read.
const INSTRUCTION_NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
const LIMITS: Limits = Limits {
    version: "0.177.3",
    lists_descriptions: false,
    description_limit: Some(1024),
    listing_budget: Some(DEFAULT_WINDOW / WINDOW_SHARE),
    instruction_bytes: Some(32 << 10),
    skill_bytes: Some(40_000),
    import_depth: 0,
};
const NAME_LIMIT: usize = 64;
/// The listing gets one fiftieth of the context window.
const WINDOW_SHARE: usize = 50;
const DEFAULT_WINDOW: usize = 272_000;
const LARGEST_WINDOW: usize = 872_000;
const MODEL_WINDOWS: [(&str, usize); 1] = [("gpt-6.2-sol", 500_000)];
const LARGEST_EXPLICIT_BUDGET: usize = 10_000;
/// The listed system skills, with the bytes of their descriptions.
const BUILTIN: [(&str, usize); 4] =
    [("imagegen", 570), ("openai-docs", 624), ("skill-creator", 106), ("skill-installer", 225)];
/// The text before the entries, when roots are aliased and when paths are absolute.
const ALIASED_INTRO_BYTES: usize = 49 + 247;
const ABSOLUTE_INTRO_BYTES: usize = 33 + 404;
const DESCRIPTIONS_INTRO_BYTES: usize = 14;

const SEARCH: Search =
    Search { max_depth: 6, hidden_folders: false, linked_files: false, ..Search::EVERYWHERE };
const FOLDERS: [SkillFolder; 2] = [
    SkillFolder { path: ".agents/skills", search: SEARCH },
    SkillFolder { path: ".codex/skills", search: SEARCH },
];

/// Beside SKILL.md.
pub(super) const POLICY_FILE: &str = "agents/openai.yaml";

pub(super) struct Codex;

impl Model for Codex {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, folder: &str, limits: &Limits) -> Result<Reading, String> {
        parse::read(source, folder, limits)
    }

    fn frontmatter_end(&self, text: &str) -> Option<usize> {
        parse::frontmatter_end(text)
    }

    fn offered_name_flaw(
        &self,
        files: &Snapshot,
        marketplace: &Path,
        root: &Path,
        name: &Node,
    ) -> Option<Flaw> {
        plugin::other_name(files, marketplace, root, name)
    }

    fn entry(&self, name: &str, description: &str, path: &Path) -> String {
        budget::line(name, description, &path.to_string_lossy())
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        listing::skills(environment, &Config::load(environment))
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        let config = Config::load(environment);
        let files = environment.files;
        let global = |name: &str| {
            let path = config.home.as_ref()?.join(name);
            let text = String::from_utf8_lossy(&files.read(&path).ok()?.bytes()).trim().to_owned();
            Some(Instruction::new(&path, text)).filter(Instruction::is_sent)
        };
        let mut loaded = Vec::from_iter(INSTRUCTION_NAMES.into_iter().find_map(global));
        let mut left = config.limits(environment).instruction_bytes.unwrap_or(usize::MAX);
        for folder in config.project_folders(environment) {
            let names = INSTRUCTION_NAMES.into_iter().chain(config.fallback_names());
            let mut present =
                names.map(|name| folder.join(name)).filter(|path| files.is_file(path));
            let Some(path) = present.next() else { continue };
            match files.read(&path) {
                _ if config.untrusted => {
                    loaded.push(Instruction::skipped(
                        &path,
                        Cause::Setting,
                        "the project is untrusted",
                    ));
                }
                Ok(source) => loaded.push(spend(&path, &source, &mut left)),
                Err(error) => {
                    loaded.push(Instruction::skipped(&path, Cause::Content, error.to_string()));
                }
            }
            let others = present.filter(|other| *other != path);
            loaded.extend(others.map(|other| Instruction::replaced(&other, &path)));
        }
        loaded
    }

    fn offerings(&self, environment: &Environment<'_>) -> Vec<Offering> {
        let roots = environment.published(plugin::MANIFESTS[0]);
        roots.filter_map(|root| plugin::offering(environment, root)).collect()
    }

    fn plugin_powers(&self, environment: &Environment<'_>) -> Vec<PluginPower> {
        let roots = environment.published(plugin::MANIFESTS[0]);
        roots.flat_map(|root| plugin::powers(environment, root)).collect()
    }

    fn larger_budget(&self, _: &Environment<'_>, wanted: usize) -> Option<Setting> {
        (wanted <= LARGEST_EXPLICIT_BUDGET)
            .then(|| Setting::rounded("skills.max_context_tokens", wanted, ".codex/config.toml"))
    }

    fn listing_size(&self, text: &str) -> usize {
        text.len() / 4
    }

    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut> {
        let limit = limits.skill_bytes.filter(|&limit| skill.text.len() > limit)?;
        Some(BodyCut {
            offset: skill.text.floor_char_boundary(limit / 2),
            effect: format!(
                "keeps {} bytes when the model reads the file, and loses the middle",
                thousands(limit)
            ),
            after_compaction: false,
        })
    }

    fn measure(&self, description: &str, _: Option<&str>, limits: &Limits) -> Option<Length> {
        Some(parse::measure(description, limits.description_limit?))
    }

    fn configured(&self, environment: &Environment<'_>) -> Limits {
        Config::load(environment).limits(environment)
    }

    fn configured_names(&self, environment: &Environment<'_>) -> Vec<String> {
        Config::load(environment).fallback_names().map(str::to_owned).collect()
    }

    fn invalid_settings(&self, environment: &Environment<'_>) -> Vec<InvalidSettings> {
        Config::load(environment).layers.invalid
    }

    fn withheld_by_bundled_file(&self, files: &Snapshot, folder: &Path) -> Option<&'static str> {
        let policy = files.read(&folder.join(POLICY_FILE)).ok()?;
        unlisted_by_policy(&policy)
    }
}

/// Takes as much of a project file as the shared budget has left, to the exact byte.
fn spend(path: &Path, source: &Source, left: &mut usize) -> Instruction {
    let bytes = source.bytes();
    let kept = bytes.len().min(*left);
    let text = String::from_utf8_lossy(&bytes[..kept]);
    if text.trim().is_empty() && kept == bytes.len() {
        return Instruction::skipped(path, Cause::Content, "it is empty");
    }
    *left -= kept;
    let delivery = if kept < bytes.len() { Delivery::Cut(kept) } else { Delivery::Whole };
    Instruction { delivery, ..Instruction::new(path, text) }
}
