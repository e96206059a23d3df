//! `skill-lsp show`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};

use super::{Status, output};
use crate::rules;
use crate::search::find;
use crate::search::packet::{DEFAULT_BUDGET, Selection};
use crate::syntax::text::{counted, thousands};
use crate::workspace::Scope;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The skill's name
    name: String,
    /// Only this section, by its title or anchor
    #[arg(long, value_name = "TITLE")]
    section: Option<String>,
    /// A bundled file, by its path from the skill's folder
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Print this piece of a text that is over --max-chars, counted from 1
    #[arg(long, value_name = "N")]
    part: Option<usize>,
    /// Print no more characters than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    max_chars: usize,
    /// Write the characters, bytes and tokens to standard error
    #[arg(long)]
    stats: bool,
    /// The folder that has the skills [default: the project]
    #[arg(long, value_name = "DIR")]
    skills: Option<PathBuf>,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let (project, skills) =
        Scope::of_library(cwd, args.skills.as_deref())?.skills(&rules::NAMES)?;
    let skill = find(&project, &skills, &args.name).map_err(Error::msg)?;
    let selection = Selection::new(&project, skill, args.file.as_deref(), args.section.as_deref())
        .map_err(Error::msg)?;
    let text = match args.part {
        Some(number) => {
            let (part, count) = selection.part(number, args.max_chars).map_err(Error::msg)?;
            output::note(&format!("Part {number} of {count}."));
            part
        }
        None if selection.fits(args.max_chars) => selection.text(),
        None => {
            output::error(&too_large(args, &selection));
            return Ok(Status::Failed);
        }
    };
    output::content(text)?;
    if args.stats {
        let tokenizer = &project.config.tokenizer;
        let [characters, bytes] = [text.chars().count(), text.len()].map(thousands);
        output::note(&format!(
            "{characters} characters, {bytes} bytes, {} tokens ({})",
            tokenizer.show(tokenizer.count(text)),
            tokenizer.name()
        ));
    }
    Ok(Status::Fine)
}

fn too_large(args: &Args, selection: &Selection) -> String {
    let size = counted(selection.text().chars().count(), "character");
    let mut message =
        format!("this has {size}, over --max-chars of {}.", thousands(args.max_chars));
    let sections = selection
        .sections()
        .into_iter()
        .filter(|section| args.section.is_none() || !section.name.starts_with('('));
    for (index, section) in sections.enumerate() {
        message.push_str(if index == 0 { " Fetch a section, by adding:\n" } else { "\n" });
        let in_parts = if section.characters > args.max_chars { " --part 1" } else { "" };
        _ = write!(
            message,
            "  --section '{}'{in_parts}  ({})",
            section.name,
            counted(section.characters, "character")
        );
    }
    format!(
        "{message}\nTo read it all in order, add --part 1 to --part {}.",
        selection.parts(args.max_chars).len()
    )
}
