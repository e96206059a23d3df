//! `skill-lsp sync`.

mod guards;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Status, no_agent_files, output, write};
use crate::agents::{SKILL_FILE, Target, Targets};
use crate::change::Change;
use crate::rules;
use crate::sync::Options;
use crate::syntax::text::counted;
use crate::vfs::Checkout;
use crate::workspace::{Project, Scope};
use guards::{plan_without_faults, refuse_to_lose_text};
use report::Report;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("mode").args(["check", "diff", "write"]))]
pub(super) struct Args {
    /// A folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Exit with status 1 if a target misses something that it can be given
    #[arg(long)]
    check: bool,
    /// Print the change as a diff and write nothing
    #[arg(long)]
    diff: bool,
    /// Make the change
    #[arg(long)]
    write: bool,
    /// Make no links [default where git has `core.symlinks` off]
    #[arg(long)]
    copy: bool,
    /// Of versions that differ, keep the one at or under this path. May be repeated
    #[arg(long, value_name = "PATH")]
    prefer: Vec<PathBuf>,
    /// The agents to serve, in place of `targets`. May be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    target: Vec<Target>,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let project = open(cwd, args)?;
    let (options, progress) = (options(cwd, &project, args)?, output::progress("Trying layouts"));
    let (plan, outcome) = plan_without_faults(&project, options)?;
    drop(progress);
    let report = Report { cwd, project: &project, plan: &plan, is_whole: args.diff };
    // No commit can make a step that git ignores.
    let is_open = !plan.conflicts.is_empty() || plan.steps.keys().any(|it| !project.is_ignored(it));
    if !args.diff && !args.write {
        output::content(&(report.findings() + &report.steps(outcome.as_ref()) + report.advice()))?;
        return Ok(Status::failed_if(args.check && is_open));
    }
    if !plan.conflicts.is_empty() {
        output::content(&report.findings())?;
        output::note(
            "Nothing was written, because versions differ. Name those to keep with --prefer.",
        );
        return Ok(Status::Failed);
    }
    refuse_to_lose_text(cwd, &project, &plan)?;
    let change =
        Change::of_proposal(&project, &plan.steps).map_err(|it| write::refusal(cwd, &it))?;
    if args.diff {
        output::diff(&write::diff(cwd, &change)?)?;
        output::note(report.findings().trim_end());
    } else {
        let text = report.findings() + &report.steps(outcome.as_ref());
        write::apply(cwd, &change)?;
        output::content(&text)?;
        output::note(&match plan.steps.len() {
            0 => "Nothing had to change.".to_owned(),
            count => format!("Changed {}.", counted(count, "path")),
        });
    }
    Ok(Status::Fine)
}

fn open(cwd: &Path, args: &Args) -> Result<Project> {
    let folder = dunce::canonicalize(cwd.join(&args.path))
        .with_context(|| format!("cannot read {}", args.path.display()))?;
    let scope = Scope::of(cwd, &folder)?;
    let project = scope.open(&rules::NAMES, |config| {
        if !args.target.is_empty() {
            config.targets.clone_from(&args.target);
        }
    })?;
    let project = project.indexed(std::slice::from_ref(&scope.root));
    if project.index.files().is_empty() {
        return Err(no_agent_files(&project.root));
    }
    Ok(project)
}

fn options(cwd: &Path, project: &Project, args: &Args) -> Result<Options> {
    let targets = project.agents().among(Targets::MODELLED);
    if targets.is_empty() {
        bail!(
            "no target is an agent that can be synced; expected {}",
            Targets::MODELLED.as_choice()
        );
    }
    let unknown = project.agents().without(targets).whose(|it| !it.skill_folders.is_empty());
    if !unknown.is_empty() && !project.config.targets.is_empty() {
        output::warning(&format!("left out, because nothing is recorded of it: {unknown}"));
    }
    let real = |path: &PathBuf| {
        let real = dunce::canonicalize(cwd.join(path));
        let real = real.with_context(|| format!("cannot read {}", path.display()))?;
        // A SKILL.md stands for its skill.
        let folder = real.parent().filter(|_| real.ends_with(SKILL_FILE));
        Ok(folder.unwrap_or(&real).to_owned())
    };
    let checkout = Checkout::at(project.repository().unwrap_or(&project.root));
    Ok(Options {
        targets,
        copies: args.copy || !checkout.has_links(),
        preferred: args.prefer.iter().map(real).collect::<Result<_>>()?,
        ..Options::default()
    })
}
