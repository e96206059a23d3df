//! pi.

pub(super) mod keys;
mod skills;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::discovery::{Search, SkillFolder};
use super::hooks::{self, Hook, Registration};
use super::listing::{xml_entry, xml_escaped};
use super::{
    BodyCut, Environment, Header, Instruction, Later, Limits, Listing, Model, Profile, Reading,
    SkillText, mcp, npm_yaml,
};
use crate::syntax::Source;

pub(super) const PROFILE: Profile = Profile {
    model: Some(&Pi),
    is_opt_in: true,
    folder: Some(".pi"),
    traces: &[".pi"],
    skill_folders: &FOLDERS,
    instruction_files: &["AGENTS.md"],
    instruction_paths: &["AGENTS.md", "CLAUDE.md"],
    skill_fields: &["disable-model-invocation"],
    mcp: Some(mcp::Registry {
        files: &[".pi/mcp.json"],
        key: "mcpServers",
        entry: |program, arguments| serde_json::json!({"command": program, "args": arguments, "exposure": "direct"}),
        variables: &[mcp::BRACED, mcp::BARE],
        switches: &[("enabled", false)],
        approval: "It starts the server once you have trusted the project.",
    }),
    hook: Some(&HOOK),
    ..Profile::named("pi", "pi")
};

const LIMITS: Limits = Limits {
    version: "1.11.0",
    lists_descriptions: true,
    description_limit: None,
    listing_budget: None,
    instruction_bytes: None,
    skill_bytes: Some(50 << 10),
    import_depth: 0,
};
const SKILL_LINES: usize = 2000;
/// Of each folder, it sends the first of these that is there.
const INSTRUCTION_NAMES: [&str; 5] =
    ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

const SEARCH: Search = Search {
    hidden_folders: false,
    skipped_folder: Some("node_modules"),
    inner_skills: false,
    ..Search::EVERYWHERE
};
const FOLDERS: [SkillFolder; 2] = [
    SkillFolder { path: ".pi/skills", search: SEARCH },
    SkillFolder { path: ".agents/skills", search: SEARCH },
];

/// It has extensions in place of hooks, so the event is the one that our extension makes.
const HOOK: Hook = Hook {
    file: ".pi/extensions/skill-lsp.js",
    registration: Registration::Script(include_str!("hook.js")),
    approval: "It runs the hook once you have trusted the project.",
    tools: &["write", "edit", "bash", "powershell"],
    arguments: ["path", "oldText", "newText"],
    folder_argument: None,
    ..hooks::OPENCODE
};

struct Pi;

impl Model for Pi {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, folder: &str, _: &Limits) -> Result<Reading, String> {
        let text = super::with_line_feeds(source);
        let block = text.strip_prefix("---").and_then(|rest| rest.split_once("\n---")?.0.get(1..));
        let root = npm_yaml::parse(block.ok_or("it has no frontmatter")?);
        let root = root.ok_or("its frontmatter is invalid YAML")?;
        let field = |key| root.get(key).and_then(npm_yaml::string);
        let description = field("description").filter(|it| !it.trim().is_empty());
        let description = xml_escaped(description.ok_or("it has no `description`")?);
        let name = field("name").filter(|name| !name.is_empty()).unwrap_or(folder);
        let is_manual = root.get("disable-model-invocation").and_then(npm_yaml::boolean);
        let withheld = (is_manual == Some(true)).then_some("`disable-model-invocation` is set");
        Ok(Reading { withheld, ..Reading::new(name.to_owned(), description, Header::Intact) })
    }

    fn entry(&self, name: &str, description: &str, path: &Path) -> String {
        xml_entry(&xml_escaped(name), description, path)
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        skills::listing(environment)
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        let (files, user) = (environment.files, user_folder(environment));
        let (mut loaded, mut seen) = (Vec::new(), FxHashSet::default());
        let above = environment.ancestors.iter().rev().copied();
        for folder in user.as_deref().into_iter().chain(above) {
            let paths = INSTRUCTION_NAMES.iter().map(|name| folder.join(name));
            let mut present = paths.filter(|path| files.is_file(path));
            let Some(first) = present.next() else { continue };
            let real = files.real_path(&first);
            let others = present.filter(|other| files.real_path(other) != real);
            let others: Vec<_> =
                others.map(|other| Instruction::replaced(&other, &first)).collect();
            if let Ok(source) = files.read(&first)
                && seen.insert(real)
            {
                loaded.push(Instruction::new(&first, source.as_utf8()));
            }
            loaded.extend(others);
        }
        loaded
    }

    fn later(&self, _: &Environment<'_>, _file: &Path) -> Option<Later> {
        Some(Later::default())
    }

    /// The model reads the whole file with the tool that it has for any other.
    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut> {
        skill.cut_at(&skill.text[..skill.body().start], limits.skill_bytes?, SKILL_LINES)
    }
}

fn user_folder(environment: &Environment<'_>) -> Option<PathBuf> {
    environment.user_folder("PI_CODING_AGENT_DIR", ".pi/agent")
}
