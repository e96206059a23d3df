//! The load plan: what one agent loads in one working folder, and what it leaves out and why.
//! Nothing else decides which agent reads which file.

use std::path::{Path, PathBuf};

use super::{Environment, Instruction, Listing, Model, Target};

pub struct LoadPlan {
    pub agent: Target,
    pub version: &'static str,
    pub listing: Listing,
    pub instructions: Vec<Instruction>,
    pub invalid_settings: Vec<InvalidSettings>,
}

/// A settings file of the agent that does not parse, and so has no say in the plan.
#[derive(Debug, Clone)]
pub struct InvalidSettings {
    pub path: PathBuf,
    pub problem: String,
    /// What the agent does, to follow its name in a sentence.
    pub effect: &'static str,
}

impl LoadPlan {
    pub fn new(agent: Target, model: &dyn Model, environment: &Environment<'_>) -> LoadPlan {
        LoadPlan {
            agent,
            version: model.figures().version,
            listing: model.skills(environment),
            instructions: model.instructions(environment),
            invalid_settings: model.invalid_settings(environment),
        }
    }
}

/// The file at `path` in a plan's instructions, followed by all that it imports there.
pub fn with_its_imports<'a>(instructions: &'a [Instruction], path: &Path) -> &'a [Instruction] {
    let Some(start) = instructions.iter().position(|file| file.path == path) else { return &[] };
    let is_below = |file: &&Instruction| file.depth > instructions[start].depth;
    &instructions[start..=start + instructions[start + 1..].iter().take_while(is_below).count()]
}
