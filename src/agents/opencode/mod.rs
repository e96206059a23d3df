//! OpenCode.

mod instructions;
pub(super) mod keys;
pub(crate) mod permissions;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::configuration::Layers;
use super::discovery::{Finder, Search, SkillFolder};
use super::listing::{locale_key, settle_names, xml_entry};
use super::{
    BodyCut, Environment, Header, Instruction, InvalidSettings, Kind, Later, Limits, Listed,
    Listing, LoadStatus, Model, Profile, Reading, SkillText, Target, js_yaml, mcp,
};
use crate::syntax::{Node, Source, line_at, lines};
use crate::vfs::paths::has_extension;

pub(super) const PROFILE: Profile = Profile {
    model: Some(&OpenCode),
    is_assumed: true,
    folder: Some(".opencode"),
    traces: &[".opencode", "opencode.json", "opencode.jsonc"],
    skill_folders: &FOLDERS,
    instruction_files: &["AGENTS.md"],
    instruction_paths: &["AGENTS.md", "CLAUDE.md"],
    mcp: Some(mcp::Registry {
        files: &["opencode.jsonc", "opencode.json"],
        key: "mcp",
        entry: |program, arguments| json!({"type": "local", "command": ([&[program.to_owned()], arguments].concat())}),
        variables: &[("{env:", "}")],
        switches: &[("enabled", false), ("disabled", true)],
        approval: "",
    }),
    hook: Some(&super::hooks::OPENCODE),
    ..Profile::named("opencode", "OpenCode")
};

const LIMITS: Limits = Limits {
    version: "1.19.5",
    lists_descriptions: true,
    description_limit: None,
    listing_budget: None,
    instruction_bytes: None,
    skill_bytes: Some(50 << 10),
    import_depth: 0,
};
const SKILL_LINES: usize = 2000;
const BUILTIN: &str = "customize-opencode";
const INSTRUCTION_NAMES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];

const OWN: Search = Search { hidden_folders: false, ..Search::EVERYWHERE };
const FOLDERS: [SkillFolder; 4] = [
    SkillFolder { path: ".opencode/skills", search: OWN },
    SkillFolder { path: ".opencode/skill", search: OWN },
    SkillFolder { path: ".agents/skills", search: Search::EVERYWHERE },
    SkillFolder { path: ".claude/skills", search: Search::EVERYWHERE },
];

pub(super) struct OpenCode;

impl Model for OpenCode {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, _folder: &str, _: &Limits) -> Result<Reading, String> {
        let text = source.as_utf8();
        let block = block(&text).ok_or("it does not start with frontmatter")?;
        let parse = |block: &str| js_yaml::parse(block, js_yaml::Dialect::Loose);
        let (root, header) = if let Some(root) = parse(block) {
            (root, Header::Intact)
        } else {
            (parse(&repair(block)).ok_or("its frontmatter does not parse")?, Header::Repaired)
        };
        let field = |key: &str| match root.get(key) {
            Some(value) => js_yaml::string(value).ok_or(format!("its `{key}` is not a string")),
            None => Err(format!("it has no `{key}`")),
        };
        Ok(Reading::new(field("name")?.to_owned(), field("description")?.to_owned(), header))
    }

    fn entry(&self, name: &str, description: &str, path: &Path) -> String {
        xml_entry(name, description, path)
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        let mut finder = Finder::new(environment.files);
        let mut found = Vec::new();
        for base in environment.up_to_repository().chain(environment.home) {
            for folder in FOLDERS {
                found.extend(finder.skills(&base.join(folder.path), folder.search));
            }
        }
        for root in other_roots(environment) {
            found.extend(finder.skills(&root, OWN));
        }
        found.extend(finder.library(environment));
        let read = |found| Listed::read(Target::OpenCode, environment.files, found, &LIMITS);
        let mut skills: Vec<Listed> =
            found.iter().map(read).chain([Listed::builtin(BUILTIN)]).collect();
        settle_names(&mut skills);
        skills.sort_by_cached_key(|skill| locale_key(&skill.name));
        let clash = skills.iter().any(|skill| skill.status == LoadStatus::Shadowed);
        let assumption =
            clash.then_some("Which of two skills with one name wins varies between runs.");
        Listing { assumption, ..Listing::new(skills) }
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        instructions::at_start(environment)
    }

    /// One wrong agent or command stops it too.
    fn invalid_settings(&self, environment: &Environment<'_>) -> Vec<InvalidSettings> {
        let (mut layers, mut finder) =
            (configurations(environment), Finder::new(environment.files));
        let project = environment.up_to_repository().map(|base| base.join(".opencode"));
        for base in config_folder(environment).into_iter().chain(project) {
            for (kind, name) in [(Kind::OpenCodeAgent, "agent"), (Kind::OpenCodeCommand, "command")]
            {
                for folder in [base.join(name), base.join(format!("{name}s"))] {
                    for found in finder
                        .files_named(&folder, OWN, |name| has_extension(name.as_ref(), &["md"]))
                    {
                        layers.add(environment, kind, &found.path);
                    }
                }
            }
        }
        layers.invalid
    }

    fn later(&self, environment: &Environment<'_>, file: &Path) -> Option<Later> {
        Some(Later {
            instructions: instructions::after_reading(environment, file),
            skills: Vec::new(),
        })
    }

    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut> {
        let wrapper = format!("<skill_content name=\"{0}\">\n# Skill: {0}\n\n", skill.name);
        skill.cut_at(&wrapper, limits.skill_bytes?, SKILL_LINES)
    }
}

/// From the opening line to the next line that starts with `---`, or to the end of the file.
fn block(text: &str) -> Option<&str> {
    let opener = line_at(text, 0);
    let language = text[opener].strip_prefix("---")?.trim();
    let rest = &text[opener.end..];
    let starts =
        matches!(language, "" | "yaml") && (rest.starts_with('\n') || rest.starts_with("\r\n"));
    starts.then(|| rest.find("\n---").map_or(rest, |end| &rest[..=end]))
}

/// The second attempt: an unquoted value with a colon becomes a literal block.
fn repair(block: &str) -> String {
    let repaired = |line: &str| {
        let (key, value) = line.split_once(':')?;
        let (key, value) = (key.trim_end(), value.trim());
        let is_key = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (is_key && value.contains(':') && !value.starts_with(['"', '\'']))
            .then(|| format!("{key}: |-\n  {value}\n"))
    };
    lines(block).map(|line| repaired(line).unwrap_or_else(|| format!("{line}\n"))).collect()
}

fn config_folder(environment: &Environment<'_>) -> Option<PathBuf> {
    Some(environment.user_folder("XDG_CONFIG_HOME", ".config")?.join("opencode"))
}

/// From the weakest to the strongest: the user's, the project's from the top down, and then
/// those in its `.opencode` folders.
fn configurations(environment: &Environment<'_>) -> Layers {
    let project = || environment.up_to_repository().rev();
    let folders = config_folder(environment).into_iter().chain(project().map(Path::to_owned));
    let mut layers = Layers::default();
    for base in folders.chain(project().map(|base| base.join(".opencode"))) {
        for name in ["opencode.json", "opencode.jsonc"] {
            layers.add(environment, Kind::OpenCodeConfig, &base.join(name));
        }
    }
    layers
}

/// The skill folders in the user's configuration folder, and those under `skills.paths`.
fn other_roots(environment: &Environment<'_>) -> Vec<PathBuf> {
    let user = config_folder(environment);
    let mut roots: Vec<PathBuf> =
        user.iter().flat_map(|user| [user.join("skills"), user.join("skill")]).collect();
    let configurations = configurations(environment).loaded;
    let paths = configurations.iter().rev().find_map(|config| config.get("skills")?.get("paths"));
    for path in paths.into_iter().flat_map(Node::items).filter_map(Node::text) {
        roots.extend(environment.resolved(environment.cwd, path));
    }
    roots
}
