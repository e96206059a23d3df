//! The compact list of skills that lives between two markers in an instruction file.

mod block;
mod own_text;
mod plan;
mod render;
mod summary;

pub(crate) use block::{Line, Loader, Markers, Options};
pub(crate) use plan::{Plan, for_new_skill, holders, preview, stored_options};
pub(crate) use render::{render, render_skills};

use std::fmt;

use crate::syntax::text::thousands;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum MenuError {
    /// The `skills` folder, such as one under `~`, is not on this machine.
    FolderAbsent(String),
    /// A new block for this folder would be a bare heading.
    NoSkills(String),
    NamesDoNotFit {
        needed: usize,
        limit: usize,
    },
    /// Markers cannot be trusted. The text says where and why.
    Unpaired(String),
    /// A file cannot take a block. The text says which and why.
    Blocked(String),
}

impl fmt::Display for MenuError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            MenuError::FolderAbsent(folder) => {
                write!(f, "the skills folder `{folder}` does not exist")
            }
            MenuError::NoSkills(folder) => write!(f, "there are no skills in `{folder}` to list"),
            MenuError::NamesDoNotFit { needed, limit } => write!(
                f,
                "the skills' names alone take {} tokens, over `max-tokens` of {}",
                thousands(*needed),
                thousands(*limit)
            ),
            MenuError::Unpaired(reason) | MenuError::Blocked(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for MenuError {}
