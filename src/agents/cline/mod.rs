//! Cline's command line. It lists skills by name alone.

mod rules;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::json;

use super::discovery::{Finder, Search, SkillFolder};
use super::hooks::{Hook, Registration};
use super::listing::locale_key;
use super::{
    BodyCut, Environment, Header, Instruction, Later, Limits, Listed, Listing, LoadStatus, Model,
    Profile, Reading, SkillText, Target, npm_yaml,
};
use crate::syntax::{Node, Source, Type};

pub(super) const PROFILE: Profile = Profile {
    model: Some(&Cline),
    is_opt_in: true,
    folder: Some(".cline"),
    traces: &[".cline", ".clinerules"],
    skill_folders: &FOLDERS,
    instruction_files: &["AGENTS.md"],
    instruction_paths: &["AGENTS.md"],
    rule_folders: &rules::FOLDERS,
    hook: Some(&HOOK),
    ..Profile::named("cline", "Cline")
};

const LIMITS: Limits = Limits {
    version: "3.0.76",
    lists_descriptions: false,
    description_limit: None,
    listing_budget: None,
    instruction_bytes: None,
    skill_bytes: None,
    import_depth: 0,
};

const SEARCH: Search = Search { max_depth: 1, ..Search::EVERYWHERE };
/// The later one wins a name, and the user's folders come last.
const FOLDERS: [SkillFolder; 4] = [
    SkillFolder { path: ".clinerules/skills", search: SEARCH },
    SkillFolder { path: ".cline/skills", search: SEARCH },
    SkillFolder { path: ".claude/skills", search: SEARCH },
    SkillFolder { path: ".agents/skills", search: SEARCH },
];

const HOOK: Hook = Hook {
    file: ".cline/hooks/PostToolUse.sh",
    registration: Registration::Script(
        "#!/bin/sh\n# Tells the model of the faults that its edit made.\nexec skill-lsp hook cline\n",
    ),
    approval: "",
    call: ["/tool_result/name", "/tool_result/input"],
    tools: &["editor", "apply_patch", "run_commands"],
    arguments: ["path", "old_text", "new_text"],
    folder_argument: None,
    original: None,
    is_creation: |event| {
        let input = &event["tool_result"]["input"];
        input["old_text"].is_null() && input["insert_line"].is_null()
    },
    answer: |text| json!({"context": text}).to_string(),
};

/// A skill or a rule.
struct Entry {
    name: Option<String>,
    is_disabled: bool,
    fields: Option<Node>,
    body: String,
}

struct Cline;

impl Model for Cline {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, folder: &str, _: &Limits) -> Result<Reading, String> {
        let Entry { name, is_disabled, fields, .. } = Entry::of(source)?;
        let description = string(fields.as_ref(), "description")?.unwrap_or_default();
        let reading =
            Reading::new(name.unwrap_or_else(|| folder.to_owned()), description, Header::Intact);
        Ok(Reading {
            withheld: is_disabled.then_some("its frontmatter switches it off"),
            ..reading
        })
    }

    fn entry(&self, name: &str, _description: &str, _path: &Path) -> String {
        format!("{name},")
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        let top = environment.repository.unwrap_or(environment.cwd);
        let (files, project) = (environment.files, FOLDERS.map(|it| top.join(it.path)));
        let own = user_folder(environment).map(|folder| folder.join("skills"));
        let shared = environment.home.map(|home| home.join(".agents/skills"));
        let (mut finder, mut found) = (Finder::new(files), Vec::new());
        for root in project.into_iter().chain(own).chain(shared).rev() {
            found.extend(finder.skills(&root, SEARCH).into_iter().rev());
        }
        found.extend(finder.library(environment));
        let mut skills: Vec<Listed> =
            found.iter().map(|one| Listed::read(Target::Cline, files, one, &LIMITS)).collect();
        let mut names = FxHashSet::default();
        for skill in skills.iter_mut().filter(|skill| skill.status != LoadStatus::Dropped) {
            if !names.insert(skill.name.to_lowercase()) {
                skill.demote(LoadStatus::Shadowed, "a later one has the same name");
            } else if skill.status.is_listed() {
                let entry = std::mem::take(&mut skill.entry);
                skill.demote(
                    LoadStatus::NameOnly,
                    "Cline lists no descriptions, so a menu pays here",
                );
                skill.entry = entry;
            }
        }
        skills.sort_by_cached_key(|skill| locale_key(&skill.name));
        Listing::new(skills)
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        rules::all(environment)
    }

    fn later(&self, _: &Environment<'_>, _file: &Path) -> Option<Later> {
        Some(Later::default())
    }

    fn body_cut(&self, _: &SkillText<'_>, _: &Limits) -> Option<BodyCut> {
        None
    }
}

impl Entry {
    fn of(source: &Source) -> Result<Entry, String> {
        let text = source.as_utf8().replace("\r\n", "\n");
        let parts = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
        let (block, body) = parts.unwrap_or(("", &text));
        let has_fields =
            block.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'));
        let fields =
            has_fields.then(|| npm_yaml::parse(block).ok_or("its frontmatter is invalid YAML"));
        let (fields, body) = (fields.transpose()?, body.trim().to_owned());
        if body.is_empty() {
            return Err("it has no body".to_owned());
        }
        let switch = |key: &str| {
            let value = field(fields.as_ref(), key).map(npm_yaml::boolean);
            value.map(|it| it.ok_or(format!("its `{key}` is not `true` or `false`"))).transpose()
        };
        let is_disabled = match switch("disabled")? {
            Some(is_disabled) => is_disabled,
            None => switch("enabled")? == Some(false),
        };
        Ok(Entry { name: string(fields.as_ref(), "name")?, is_disabled, fields, body })
    }
}

fn field<'a>(fields: Option<&'a Node>, key: &str) -> Option<&'a Node> {
    fields?.get(key).filter(|value| value.ty() != Type::Null)
}

fn string(fields: Option<&Node>, key: &str) -> Result<Option<String>, String> {
    let Some(value) = field(fields, key) else { return Ok(None) };
    let text = npm_yaml::string(value).ok_or(format!("its `{key}` is not a string"))?.trim();
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

fn user_folder(environment: &Environment<'_>) -> Option<PathBuf> {
    environment.user_folder("CLINE_DIR", ".cline")
}
