//! The load plan: what one agent loads in one working folder, and what it leaves out and why.
//! Nothing else decides which agent reads which file.

use std::path::{Path, PathBuf};

use super::{Budget, Environment, Instruction, Listed, Listing, Model, Target};

pub(crate) struct LoadPlan {
    pub agent: Target,
    pub version: &'static str,
    pub listing: Listing,
    pub subagents: Vec<Listed>,
    pub instructions: Vec<Instruction>,
    pub plugins: Vec<Installed>,
    /// Set by [`LoadPlan::after_reading`].
    pub later: Option<Later>,
    pub invalid_settings: Vec<InvalidSettings>,
}

/// Where a skill, a subagent or an instruction file comes from.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    #[default]
    Project,
    /// The user's own files, wherever a variable has moved them.
    Home,
    /// A plugin or an extension of this name.
    Plugin(String),
    BuiltIn,
}

/// A plugin or an extension.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Installed {
    pub name: String,
    pub root: PathBuf,
    /// Why it does not load.
    pub refusal: Option<String>,
    /// What it brings that reaches the model and is known only once it runs: `hooks` and `mcp`.
    pub not_counted: Vec<&'static str>,
}

/// What one plugin adds to start-up.
pub(crate) struct Offering {
    pub plugin: Installed,
    pub skills: Vec<Listed>,
    /// Of the listing that has these skills and the agent's own.
    pub budget: Option<Budget>,
    pub subagents: Vec<Listed>,
    pub instructions: Vec<Instruction>,
}

/// What is added to a conversation when the model reads one file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Later {
    pub instructions: Vec<Instruction>,
    pub skills: Vec<Listed>,
}

/// A settings file of the agent that it skips or refuses, and that so has no say in the plan.
#[derive(Debug, Clone)]
pub(crate) struct InvalidSettings {
    pub path: PathBuf,
    pub problem: String,
    /// What the agent does, to follow its name in a sentence.
    pub effect: &'static str,
}

impl LoadPlan {
    pub(crate) fn new(agent: Target, model: &dyn Model, environment: &Environment<'_>) -> LoadPlan {
        let mut plan = LoadPlan {
            agent,
            version: model.limits().version,
            listing: model.skills(environment),
            subagents: model.subagents(environment),
            instructions: model.instructions(environment),
            plugins: model.plugins(environment),
            later: None,
            invalid_settings: model.invalid_settings(environment),
        };
        plan.mark_personal(environment);
        plan
    }

    /// This plan with what reading `file` adds, if the agent has a tool that reads files.
    pub(crate) fn after_reading(mut self, environment: &Environment<'_>, file: &Path) -> LoadPlan {
        self.later = self.agent.model().and_then(|model| model.later(environment, file));
        self.mark_personal(environment);
        self
    }

    /// Whether none of its settings keeps the agent from starting.
    pub(crate) fn starts(&self) -> bool {
        self.invalid_settings.iter().all(|settings| settings.effect != super::kinds::STOPS)
    }

    fn mark_personal(&mut self, environment: &Environment<'_>) {
        let mut nothing = Later::default();
        let later = self.later.as_mut().unwrap_or(&mut nothing);
        let entries = self.listing.skills.iter_mut().chain(&mut self.subagents);
        let entries = entries
            .chain(&mut later.skills)
            .filter_map(|entry| Some((entry.path.as_deref()?, &mut entry.source)));
        let files = self.instructions.iter_mut().chain(&mut later.instructions);
        for (path, source) in entries.chain(files.map(|file| (&*file.path, &mut file.source))) {
            if *source == Origin::Project && environment.is_personal(path) {
                *source = Origin::Home;
            }
        }
    }
}

impl Origin {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Origin::Project => "project",
            Origin::Home => "home",
            Origin::Plugin(_) => "plugin",
            Origin::BuiltIn => "builtin",
        }
    }

    pub(crate) fn plugin(&self) -> Option<&str> {
        if let Origin::Plugin(name) = self { Some(name) } else { None }
    }
}

/// The file at `path` in a plan's instructions, followed by all that it imports there.
pub(crate) fn with_its_imports<'a>(
    instructions: &'a [Instruction],
    path: &Path,
) -> &'a [Instruction] {
    let Some(start) = instructions.iter().position(|file| file.path == path) else { return &[] };
    let is_below = |file: &&Instruction| file.depth > instructions[start].depth;
    &instructions[start..=start + instructions[start + 1..].iter().take_while(is_below).count()]
}
