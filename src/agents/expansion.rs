//! What an agent replaces in the body of a skill or command, and the variables that authors write
//! before a path for any agent.

use super::{Target, Targets};
use crate::syntax::{Markdown, Node, Span};

pub(crate) const SKILL_DIR: &str = "CLAUDE_SKILL_DIR";
pub(crate) const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// Ways of writing "this skill's folder" before a path.
pub(crate) const SKILL_FOLDER_PREFIXES: [&str; 8] = [
    "${CLAUDE_SKILL_DIR}/",
    "$CLAUDE_SKILL_DIR/",
    "{baseDir}/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
    "{skill_dir}/",
    "<skill-dir>/",
    "<skill_dir>/",
];

pub(crate) struct Expansion {
    /// How the name of each of its variables starts.
    pub prefix: &'static str,
    pub variables: &'static [Variable],
    /// The names that a file's fields give to its arguments.
    pub declared_arguments: fn(&Node) -> Vec<&str>,
    /// Each `$N` in a text from an offset on, with its number.
    pub positional_arguments: fn(&str, usize) -> Vec<(Span, usize)>,
    pub inline_commands: fn(&str, usize, &Markdown) -> Vec<Span>,
}

pub(crate) struct Variable {
    pub name: &'static str,
    pub meaning: &'static str,
    pub only_in_plugins: bool,
}

impl Targets {
    /// That of the first which expands bodies.
    pub(crate) fn expansion(self) -> Option<&'static Expansion> {
        self.iter().map(Target::profile).find_map(|profile| profile.expansion)
    }
}
