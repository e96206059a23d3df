//! `skill-lsp sync`.

mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Status, no_agent_files, output, write};
use crate::agents::{SKILL_FILE, Target, Targets};
use crate::change::Change;
use crate::git::Repository;
use crate::rules::{self, CheckMode, Comparison, Finding, ProjectFindings};
use crate::sync::{Difference, Options, Plan, differences};
use crate::syntax::text::counted;
use crate::syntax::{Source, lines};
use crate::vfs::Checkout;
use crate::vfs::paths::relative;
use crate::workspace::{AgentFile, Base, Project, Scope, Severity};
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
    let (plan, outcome) = plan_without_faults(&project, options(cwd, &project, args)?)?;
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

/// Leaves out each step after which `check` would have a new error or warning. Also gives the project
/// after the steps, if there are any.
fn plan_without_faults(project: &Project, mut options: Options) -> Result<(Plan, Option<Project>)> {
    let _progress = output::progress("Trying layouts");
    let mut known = None;
    loop {
        let plan = Plan::new(project, &options);
        if plan.steps.is_empty() {
            return Ok((plan, None));
        }
        let (base, project_findings) = known.take().unwrap_or_else(|| {
            (
                Base::new(project, project.clone(), Vec::new),
                ProjectFindings::of(project, CheckMode::Report),
            )
        });
        let (comparison, outcome) =
            (Comparison { base: &base, project_findings }, plan.outcome(project));
        let (faults, earlier) = (new_faults(&comparison, &plan, &outcome), options.withheld.len());
        for (path, finding) in &faults {
            let causes = finding.causes.iter().map(|cause| &**cause).chain([*path]);
            let reals: Vec<PathBuf> = causes.map(|cause| outcome.files.real_path(cause)).collect();
            for blamed in plan.blame(&reals, finding.agents) {
                options.withheld.entry(blamed).or_insert_with(|| reason(finding));
            }
        }
        match faults.first() {
            None => return Ok((plan, Some(outcome))),
            Some((path, finding)) if options.withheld.len() == earlier => {
                bail!("no layout was found: in {}, {}", project.show(path), reason(finding));
            }
            Some(_) => {}
        }
        let Comparison { project_findings, .. } = comparison;
        known = Some((base, project_findings));
    }
}

/// A copy is compared with its original, since one fault in both is no new one.
fn new_faults<'a>(
    comparison: &Comparison<'_>,
    plan: &Plan,
    outcome: &'a Project,
) -> Vec<(&'a Path, Finding)> {
    let project_findings = ProjectFindings::of(outcome, CheckMode::Report);
    let of_file = |AgentFile { path, .. }: &'a AgentFile| {
        let mut checked = rules::check(outcome, &project_findings, path, CheckMode::Report)?;
        checked.findings.retain(|finding| finding.severity >= Severity::Warning);
        comparison.retain_new(&plan.original_of(path), &mut checked);
        Some(checked.findings.into_iter().map(|finding| (&**path, finding)).collect::<Vec<_>>())
    };
    outcome.index.files().par_iter().filter_map(of_file).flatten().collect()
}

fn reason(finding: &Finding) -> String {
    let message = finding.message.trim_end_matches('.');
    format!("that would bring {}[{}]: {message}", finding.severity.name(), finding.rule.name)
}

/// Whatever is dropped must be in the last commit.
fn refuse_to_lose_text(cwd: &Path, project: &Project, plan: &Plan) -> Result<()> {
    let repository = project.repository().map(Repository::at);
    let is_safe = |difference: &Difference| {
        let path = &difference.paths[0];
        let lost = difference.lost_lines();
        if !project.files.exists(path) || project.files.is_link(path) || lost == Some(Vec::new()) {
            return true;
        }
        let real = project.files.real_path(path);
        let Some(bytes) = repository.as_ref().and_then(|it| it.committed_bytes(&real)) else {
            return false;
        };
        let Some(lost) = lost else { return std::fs::read(path).is_ok_and(|now| now == bytes) };
        let committed = Source::decode(&bytes);
        let committed: FxHashSet<&str> = lines(committed.text()).collect();
        lost.iter().all(|line| committed.contains(line))
    };
    for replacement in plan.replacements.iter().filter(|it| !project.files.is_link(&it.dropped)) {
        let all = differences(project, [&replacement.dropped, &replacement.kept]);
        if let Some(unsaved) = all.iter().find(|difference| !is_safe(difference)) {
            bail!(
                "nothing was changed: {} has text that would be dropped and is not in the last \
                 commit; commit it, or move it",
                relative(&unsaved.paths[0], cwd)
            );
        }
    }
    Ok(())
}
