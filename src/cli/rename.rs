//! `skill-lsp rename`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::write::Writes;
use super::{Status, open_project, output};
use crate::agents::normalize;
use crate::ide::rename::{copies_of, rename};
use crate::syntax::text::{counted, some_of};
use crate::syntax::{ColumnUnit, LineIndex};
use crate::workspace::paths::relative;
use crate::workspace::{Project, Skill};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The skill's name, or the path of its folder
    old: String,
    new: String,
    /// Print the change as a diff and write nothing
    #[arg(long)]
    diff: bool,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let (_, project) = open_project(cwd, Path::new("."))?;
    let skill = find(cwd, &project, &args.old)?;
    let renaming = rename(&project, skill, &args.new).map_err(anyhow::Error::msg)?;
    let writes = Writes::of(&project.files, renaming.change)?;
    if args.diff {
        output::diff(&writes.diff(cwd))?;
    } else {
        writes.apply()?;
    }
    for in_file in renaming.uncertain.chunk_by(|(a, _), (b, _)| a.path == b.path) {
        let lines = LineIndex::new(in_file[0].0.source.text());
        for (location, why) in in_file {
            let at = lines.position(location.span.start, ColumnUnit::CodePoint);
            output::note(&format!(
                "{}:{}:{}: left alone: {why}",
                relative(&location.path, cwd),
                at.line + 1,
                at.column + 1
            ));
        }
    }
    let verb = if args.diff { "Would rename" } else { "Renamed" };
    output::note(&format!(
        "{verb} {} to {} in {}.",
        skill.name,
        args.new,
        counted(writes.files.len(), "file")
    ));
    Ok(Status::Fine)
}

fn find<'a>(cwd: &Path, project: &'a Project, old: &str) -> Result<&'a Arc<Skill>> {
    let path = normalize(&cwd.join(old));
    if let Some(skill) = project
        .index
        .skills()
        .find(|skill| old.contains(['/', '\\']) && (skill.folder() == path || skill.path == path))
    {
        return Ok(skill);
    }
    match (project.index.skills_named(old), project.index.similar_skill(old, true)) {
        ([], Some(meant)) => bail!("there is no skill `{old}`; did you mean `{meant}`?"),
        ([], None) => bail!("there is no skill `{old}` in {}", project.root.display()),
        (all @ [first, ..], _) if copies_of(project, first).len() >= all.len() => Ok(first),
        (all, _) => {
            let folders: Vec<String> =
                all.iter().map(|skill| relative(skill.folder(), cwd)).collect();
            bail!(
                "different skills are called `{old}`; name one by its folder: {}",
                some_of(&folders, 5)
            )
        }
    }
}
