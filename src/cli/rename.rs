//! `skill-lsp rename`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::{Status, open_project, output, write};
use crate::agents::SKILL_FILE;
use crate::change::Change;
use crate::ide::Location;
use crate::ide::mirrors::copies_of;
use crate::ide::rename::rename;
use crate::references::mentions::Doubt;
use crate::syntax::text::{counted, some_of, thousands};
use crate::syntax::{ColumnUnit, LineIndex};
use crate::vfs::paths::normalize;
use crate::vfs::paths::relative;
use crate::workspace::{Project, Skill};

const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The skill's name, `plugin:name`, or the path of its folder
    old: String,
    /// The new name
    new: String,
    /// Print the change as a diff and write nothing
    #[arg(long)]
    diff: bool,
    /// List every uncertain mention that is left alone, not only the likeliest
    #[arg(long)]
    list_all: bool,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let named = Some(Path::new(&args.old))
        .filter(|path| args.old.contains(['/', '\\']) && cwd.join(path).exists());
    let (_, project) = open_project(cwd, Path::new("."))?;
    let skill = match named {
        Some(path) => at_path(cwd, &project, path)?,
        None => by_name(cwd, &project, &args.old)?,
    };
    let renaming = rename(&project, cwd, None, skill, &args.new).map_err(anyhow::Error::msg)?;
    if args.diff {
        output::diff(&write::diff(cwd, &renaming.change)?)?;
    } else {
        write::apply(cwd, &renaming.change)?;
    }
    write::report_left(cwd, &renaming.left);
    report_uncertain(cwd, &renaming.uncertain, args.list_all);
    let verb = if args.diff { "Would rename" } else { "Renamed" };
    output::note(&format!(
        "{verb} {} to {} in {}.",
        skill.name,
        args.new,
        counted(renaming.change.written().count(), "file")
    ));
    Ok(Status::Fine)
}

fn report_uncertain(cwd: &Path, uncertain: &[(Location, Doubt)], list_all: bool) {
    let (shown, rest) = uncertain.split_at(if list_all {
        uncertain.len()
    } else {
        uncertain.len().min(MOST_LISTED)
    });
    for in_file in shown.chunk_by(|(a, _), (b, _)| a.path == b.path) {
        let lines = LineIndex::new(in_file[0].0.source.text());
        for (location, why) in in_file {
            let at = lines.position(location.span.start, ColumnUnit::CodePoint);
            let path = relative(&location.path, cwd);
            output::note(&format!("{path}:{}:{}: left alone: {why}", at.line + 1, at.column + 1));
        }
    }
    if !rest.is_empty() {
        let kinds = rest.chunk_by(|(_, a), (_, b)| a == b);
        let kinds: Vec<String> =
            kinds.map(|alike| format!("{} ({})", alike[0].1, thousands(alike.len()))).collect();
        output::note(&format!("Also left alone: {}. --list-all shows them.", kinds.join("; ")));
    }
}

fn at_path<'a>(cwd: &Path, project: &'a Project, named: &Path) -> Result<&'a Arc<Skill>> {
    let path = normalize(&cwd.join(named));
    let file = project.index.file(&path).or_else(|| project.index.file(&path.join(SKILL_FILE)));
    let primary = file.and_then(|file| project.index.file(file.alias_of.as_ref()?)).or(file);
    if let Some(skill) = primary.and_then(|file| project.index.skill_at(&file.path)) {
        return Ok(skill);
    }
    let bounded = Change::around(project, cwd).check_bounds(&project.files, &path.join(SKILL_FILE));
    bounded.map_err(|rejection| write::refusal(cwd, &rejection))?;
    bail!("there is no skill at {}", named.display())
}

fn by_name<'a>(cwd: &Path, project: &'a Project, name: &str) -> Result<&'a Arc<Skill>> {
    let mut all: Vec<&Arc<Skill>> = project.index.skills_named(name).iter().collect();
    if let Some((prefix, bare)) = name.split_once(':').filter(|_| all.is_empty()) {
        all.extend(project.index.skills_named(bare).iter().filter(|skill| {
            project.plugin_of(skill.folder()).is_some_and(|at| project.plugin_name(&at) == prefix)
        }));
    }
    let Some(&first) = all.first() else {
        match project.index.similar_skill(name, true) {
            Some(meant) => bail!("there is no skill `{name}`; did you mean `{meant}`?"),
            None => bail!("there is no skill `{name}` in {}", project.root.display()),
        }
    };
    let change = Change::around(project, cwd);
    all.retain(|skill| change.check_bounds(&project.files, &skill.path).is_ok());
    let is_installed = |skill: &&&Arc<Skill>| {
        project.index.file(&skill.path).is_some_and(|file| file.role.installed_in.is_some())
    };
    // With none in bounds, the renaming says where the skill is.
    let original = all.iter().min_by_key(is_installed).copied().unwrap_or(first);
    let copies = copies_of(project, original);
    if all.iter().all(|skill| copies.iter().any(|copy| copy.path == skill.path)) {
        return Ok(original);
    }
    let folders: Vec<String> = all.iter().map(|skill| relative(skill.folder(), cwd)).collect();
    bail!("different skills are called `{name}`; name one by its folder: {}", some_of(&folders, 20))
}
