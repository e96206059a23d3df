//! GitHub Copilot. The model is of its CLI; what VS Code does is known from documents only.

mod imports;
mod instructions;
pub(super) mod keys;
mod parse;
pub(super) mod scope;
mod skills;

use std::path::{Path, PathBuf};

pub(super) use parse::loss_of_agent;

use super::discovery::{Search, SkillFolder};
use super::{
    BodyCut, Environment, Import, Instruction, Later, Length, Limits, Listing, Model, Profile,
    Quirk, Reading, Setting, SkillText, mcp,
};
use crate::syntax::text::thousands;
use crate::syntax::{Markdown, Source};

pub(super) const PROFILE: Profile = Profile {
    documented_as: "Copilot in VS Code",
    model: Some(&Copilot),
    folder: Some(".github"),
    traces: &[
        ".github/copilot-instructions.md",
        ".github/skills",
        ".github/instructions",
        ".github/prompts",
        ".github/agents",
        ".github/hooks",
        ".github/mcp.json",
    ],
    skill_folders: &FOLDERS,
    instruction_files: &["copilot-instructions.md", "AGENTS.md"],
    instruction_paths: &["AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md", "GEMINI.md"],
    quirks: &[Quirk::StrictFields, Quirk::NameMustMatchFolder],
    mcp: Some(mcp::Registry {
        files: &[".mcp.json"],
        key: "mcpServers",
        entry: mcp::command_and_args,
        variables: &[mcp::BRACED, mcp::BARE],
        switches: &[("enabled", false), ("disabled", true)],
        approval: "It reads this file only in a trusted folder.",
    }),
    hook: Some(&super::hooks::COPILOT),
    handlers: Some(keys::HANDLERS),
    ..Profile::named("copilot", "Copilot CLI")
};

const LIMITS: Limits = Limits {
    version: "1.0.102",
    lists_descriptions: true,
    description_limit: Some(DESCRIPTION_LIMIT),
    listing_budget: Some(15_000),
    instruction_bytes: None,
    skill_bytes: None,
    import_depth: 8,
};
const DESCRIPTION_LIMIT: usize = 1024;
const NAME_LIMIT: usize = 64;
const BUDGET_VARIABLE: &str = "SKILL_CHAR_BUDGET";
const HOME_VARIABLE: &str = "COPILOT_HOME";
/// The built-in skills, with the length of their escaped descriptions.
const BUILTIN: [(&str, usize); 2] = [("customize-cloud-agent", 329), ("github-pr-media", 216)];

const SEARCH: Search = Search { hidden_folders: false, inner_skills: false, ..Search::EVERYWHERE };
/// The earlier one wins a name.
const FOLDERS: [SkillFolder; 3] = [
    SkillFolder { path: ".github/skills", search: SEARCH },
    SkillFolder { path: ".agents/skills", search: SEARCH },
    SkillFolder { path: ".claude/skills", search: SEARCH },
];
const COMMANDS: &str = ".claude/commands";

struct Copilot;

impl Model for Copilot {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, folder: &str, limits: &Limits) -> Result<Reading, String> {
        parse::skill(source, folder, limits)
    }

    fn refused_fields(&self, source: &Source) -> Vec<(&'static str, &'static str)> {
        parse::refused_fields(source)
    }

    fn entry(&self, name: &str, description: &str, _: &Path) -> String {
        skills::entry(name, description, "project")
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        skills::list(environment)
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        instructions::at_start(environment)
    }

    fn larger_budget(&self, _: &Environment<'_>, wanted: usize) -> Option<Setting> {
        Some(Setting::rounded(BUDGET_VARIABLE, wanted, "the environment"))
    }

    fn later(&self, environment: &Environment<'_>, file: &Path) -> Option<Later> {
        Some(Later {
            instructions: instructions::after_viewing(environment, file),
            skills: Vec::new(),
        })
    }

    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut> {
        let limit = limits.skill_bytes?;
        let effect = format!("sends only the first {} bytes", thousands(limit));
        Some(BodyCut { offset: skill.past_bytes("", limit)?, effect, after_compaction: false })
    }

    fn measure(&self, description: &str, _: Option<&str>, limits: &Limits) -> Option<Length> {
        Some(parse::measure(description, limits.description_limit?))
    }

    fn configured(&self, environment: &Environment<'_>) -> Limits {
        let budget = environment.variables.get(BUDGET_VARIABLE).and_then(|text| text.parse().ok());
        let listing_budget = budget.filter(|&budget| budget > 0).or(LIMITS.listing_budget);
        Limits { listing_budget, ..LIMITS }.with(environment.overrides)
    }

    fn imports(&self, text: &str, _: &Markdown) -> Vec<Import> {
        imports::find(text)
    }

    fn follows_imports_in(&self, path: &Path) -> bool {
        instructions::may_import(path)
    }

    fn with_imports(&self, environment: &Environment<'_>, path: &Path) -> Vec<Instruction> {
        instructions::with_imports(environment, path, instructions::root(environment))
    }
}

fn user_folder(environment: &Environment<'_>) -> Option<PathBuf> {
    environment.user_folder(HOME_VARIABLE, ".copilot")
}
