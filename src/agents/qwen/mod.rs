//! Qwen Code.

mod frontmatter;
mod instructions;
pub(super) mod keys;
mod skills;

use std::path::{Path, PathBuf};

use super::configuration::{Handlers, Layers};
use super::discovery::{Search, SkillFolder};
use super::hooks::{self, Hook};
use super::instructions::imports_as_words;
use super::listing::xml_escaped;
use super::{
    BodyCut, Environment, Import, Instruction, InvalidSettings, Kind, Later, Limits, Listing,
    Model, NamesSetting, Profile, Reading, SkillText, globs, mcp,
};
use crate::syntax::{Markdown, Node, Source};
use crate::vfs::paths::enclosing;

pub(super) const PROFILE: Profile = Profile {
    model: Some(&Qwen),
    is_opt_in: true,
    folder: Some(".qwen"),
    traces: &[".qwen", "QWEN.md"],
    skill_folders: &FOLDERS,
    instruction_files: &INSTRUCTION_NAMES,
    instruction_paths: &["AGENTS.md", "QWEN.md"],
    rule_folders: &[RULES],
    skill_fields: &[
        "allowedTools",
        "when_to_use",
        "argument-hint",
        "disable-model-invocation",
        "user-invocable",
        "model",
        "paths",
        "hooks",
    ],
    names_setting: Some(NamesSetting { file: SETTINGS, keys: &["context", "fileName"] }),
    mcp: Some(mcp::Registry {
        files: &[SETTINGS],
        key: "mcpServers",
        entry: mcp::command_and_args,
        variables: &[mcp::BRACED, mcp::BARE],
        switches: &[],
        approval: "It starts the server once you have approved it.",
    }),
    hook: Some(&HOOK),
    handlers: Some(Handlers {
        project_variables: &["QWEN_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
        // It takes a thousand or more for milliseconds, so no timeout is in the wrong unit.
        timeouts: &[],
        ..Handlers::USUAL
    }),
    ..Profile::named("qwen", "Qwen Code")
};

const LIMITS: Limits = Limits {
    version: "0.24.4",
    lists_descriptions: true,
    description_limit: None,
    listing_budget: Some(8000),
    instruction_bytes: None,
    skill_bytes: None,
    import_depth: 5,
};
const INSTRUCTION_NAMES: [&str; 2] = ["QWEN.md", "AGENTS.md"];
const SETTINGS: &str = ".qwen/settings.json";
const RULES: &str = ".qwen/rules";

const SEARCH: Search = Search { min_depth: 1, max_depth: 1, ..Search::EVERYWHERE };
/// The earlier one wins a name.
const FOLDERS: [SkillFolder; 2] = [
    SkillFolder { path: ".qwen/skills", search: SEARCH },
    SkillFolder { path: ".agents/skills", search: SEARCH },
];

const HOOK: Hook = Hook {
    file: SETTINGS,
    approval: "It runs the hook only in a trusted folder.",
    tools: &["write_file", "edit", "run_shell_command"],
    folder_argument: Some("directory"),
    original: hooks::GEMINI.original,
    is_creation: hooks::GEMINI.is_creation,
    ..hooks::CLAUDE_CODE
};

struct Qwen;

impl Model for Qwen {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, _folder: &str, _: &Limits) -> Result<Reading, String> {
        skills::read(source)
    }

    fn entry(&self, name: &str, description: &str, _path: &Path) -> String {
        skills::entry(&xml_escaped(name), description, Some("project"))
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        skills::listing(environment)
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        instructions::at_start(environment)
    }

    fn later(&self, environment: &Environment<'_>, file: &Path) -> Option<Later> {
        let instructions = instructions::after_reading(environment, file);
        Some(Later { instructions, skills: skills::after_reading(environment, file) })
    }

    fn body_cut(&self, _: &SkillText<'_>, _: &Limits) -> Option<BodyCut> {
        None
    }

    fn configured_names(&self, environment: &Environment<'_>) -> Vec<String> {
        // It still translates the key of its first format.
        let former = settings(environment, &["contextFileName"]);
        settings(environment, &["context", "fileName"]).chain(former).next().unwrap_or_default()
    }

    fn invalid_settings(&self, environment: &Environment<'_>) -> Vec<InvalidSettings> {
        layers(environment).invalid
    }

    fn imports(&self, text: &str, markdown: &Markdown) -> Vec<Import> {
        imports_as_words(text, markdown)
    }

    fn follows_imports_in(&self, path: &Path) -> bool {
        enclosing(path, RULES).is_none()
    }

    fn with_imports(&self, environment: &Environment<'_>, path: &Path) -> Vec<Instruction> {
        instructions::with_imports(environment, path)
    }
}

fn user_folder(environment: &Environment<'_>) -> Option<PathBuf> {
    environment.user_folder("QWEN_HOME", ".qwen")
}

/// The project's settings, and then the user's.
fn layers(environment: &Environment<'_>) -> Layers {
    let mut layers = Layers::default();
    for folder in [environment.cwd.join(".qwen")].into_iter().chain(user_folder(environment)) {
        layers.add(environment, Kind::QwenSettings, &folder.join("settings.json"));
    }
    layers
}

/// The value in each layer of a setting that is a string or a list.
fn settings(
    environment: &Environment<'_>,
    keys: &'static [&str],
) -> impl Iterator<Item = Vec<String>> {
    layers(environment).loaded.into_iter().filter_map(move |settings| {
        let values = settings.at(keys)?.one_or_many().iter();
        Some(values.filter_map(Node::text).map(str::to_owned).collect())
    })
}

/// Whether one of the `paths` of a rule or a skill matches `file`, from the folder `top`.
fn matches(patterns: &[String], top: &Path, file: &Path) -> bool {
    let Ok(file) = file.strip_prefix(top) else { return false };
    patterns.iter().any(|written| {
        let pattern = written.strip_prefix('!').unwrap_or(written);
        globs::is_match(pattern, file) == (pattern == written)
    })
}
