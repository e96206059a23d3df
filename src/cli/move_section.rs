//! `skill-lsp move-section`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::{Status, open_project, output, write};
use crate::agents::SKILL_FILE;
use crate::ide::extract::{self, Links};
use crate::syntax::markdown::{Heading, slug};
use crate::syntax::text::some_of;
use crate::vfs::paths::relative;
use crate::workspace::{Document, Kind};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A SKILL.md or its folder, or an instruction file
    file: PathBuf,
    /// The section's title or anchor
    heading: String,
    /// What a section of an instruction file becomes [default: a rule with --paths, else a skill]
    #[arg(long, value_enum)]
    to: Option<To>,
    /// The files that the rule is for [default: the folders that the heading names]
    #[arg(long, value_name = "GLOB")]
    paths: Vec<String>,
    /// Print the change as a diff and write nothing
    #[arg(long)]
    diff: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum To {
    Skill,
    Rule,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let (scope, project) = open_project(cwd, &args.file)?;
    let named = &scope.paths[0];
    let path = if named.is_dir() { named.join(SKILL_FILE) } else { named.clone() };
    let name = relative(&path, cwd);
    let document = project.any_document(&path).with_context(|| format!("cannot read {name}"))?;
    let is_skill = document.kind() == Kind::Skill;
    if !is_skill && !document.kind().is_planned() {
        bail!("{name} is not a {SKILL_FILE} or an instruction file");
    }
    let heading = find(&document, &args.heading)?;
    let moved = match (args.to, &args.paths[..]) {
        (None, []) if is_skill => extract::to_reference(&project, &document, heading),
        _ if is_skill => bail!("--to and --paths are for a section of an instruction file"),
        (None | Some(To::Skill), []) => {
            extract::to_skill(&project, &document, heading, Links::Possible)
        }
        (Some(To::Skill), _) => bail!("--paths is for a rule, not a skill"),
        (_, paths) => extract::to_rule(&project, &document, heading, paths),
    };
    let moved = moved.map_err(|why| anyhow!("cannot move `{}`: {why}", heading.title))?;
    if args.diff {
        output::diff(&write::diff(cwd, &moved.change)?)?;
    } else {
        write::apply(cwd, &moved.change)?;
    }
    write::report_left(cwd, &moved.left);
    output::note(&format!(
        "{} `{}` to {}, which saves {} tokens.",
        if args.diff { "Would move" } else { "Moved" },
        heading.title,
        moved.describe(cwd),
        moved.tokenizer.show(moved.saved_tokens)
    ));
    Ok(Status::Fine)
}

/// A title that is repeated names no one section, but `#anchor` does.
fn find<'a>(document: &'a Document, wanted: &str) -> Result<&'a Heading> {
    let all: Vec<(String, &Heading)> = document.markdown().anchors().collect();
    let with_anchor = |anchor: &str| all.iter().find(|(it, _)| it == anchor).map(|(_, it)| *it);
    if let Some(heading) = wanted.strip_prefix('#').and_then(with_anchor) {
        return Ok(heading);
    }
    let title = wanted.trim_start_matches('#').trim();
    let mut titled: Vec<_> = all.iter().filter(|(_, it)| slug(&it.title) == slug(title)).collect();
    if titled.iter().any(|(_, it)| it.title == title) {
        titled.retain(|(_, it)| it.title == title);
    }
    match titled[..] {
        [(_, heading)] => Ok(heading),
        [] => with_anchor(title).with_context(|| {
            let titles: Vec<_> = all.iter().map(|(_, it)| format!("`{}`", it.title)).collect();
            let titles = if all.is_empty() { "none".to_owned() } else { some_of(&titles, 40) };
            format!("there is no section `{title}`; there are {titles}")
        }),
        _ => {
            let anchors: Vec<_> = titled.iter().map(|(anchor, _)| format!("'#{anchor}'")).collect();
            bail!("several sections are called `{title}`; name one of {}", some_of(&anchors, 40))
        }
    }
}
