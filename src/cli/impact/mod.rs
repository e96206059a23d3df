//! `skill-lsp diff` and `skill-lsp inspect`, which share their report.

mod json;
mod markdown;
mod outline;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use rayon::prelude::*;

use super::agents::{choice, modelled};
use super::check::{Reported, comparison_with_base, located};
use super::{Status, output, read_revision};
use crate::agents::{Target, Targets};
use crate::cost::{Machine, Viewpoint};
use crate::git::Revision;
use crate::impact::{self, Impact, Pack};
use crate::rules::{self, CheckMode, ProjectFindings, Run};
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::{Project, Scope};

#[derive(clap::Args)]
pub(super) struct DiffArgs {
    /// A git revision [default: where this branch left the default branch]
    #[arg(value_name = "REV")]
    revision: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Compare the project that this folder is in, and give paths from it [default: the current folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Exit with status 1 if anything has changed for an agent
    #[arg(long)]
    exit_code: bool,
}

#[derive(clap::Args)]
pub(super) struct InspectArgs {
    /// The folder of a skill, a library, a plugin or a marketplace
    path: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[arg(long, value_name = "NAME", value_parser = modelled, help = choice("Report for this agent only", Targets::MODELLED))]
    agent: Option<Target>,
    /// Compare with the project alone, without your home folder
    #[arg(long)]
    no_home: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

struct Report<'a> {
    /// A sentence. Like the next two, it has the user's text between backticks.
    title: String,
    /// The whole report, if there is no change.
    if_empty: String,
    caveat: Option<&'static str>,
    impact: Impact,
    findings: Vec<Reported>,
    project: &'a Project,
    show: &'a dyn Fn(&Path) -> String,
}

const NO_VERDICT: &str = "This is an inventory, not a verdict: nothing was run, and neither the \
                          programs nor the prose were judged.";

pub(super) fn diff(cwd: &Path, args: &DiffArgs) -> Result<Status> {
    let named = args.project.as_deref().unwrap_or(Path::new("."));
    let folder = Scope::of(cwd, named)?.folder().to_owned();
    let cwd = &dunce::canonicalize(folder)?;
    let root = Scope::of(cwd, Path::new("."))?.root;
    let progress = output::progress("Comparing");
    let mut runs = Run::of(vec![Scope { paths: vec![root.clone()], root }], &[])?;
    let (label, name) = match &args.revision {
        Some(name) => (format!("`{name}`"), name.clone()),
        None => Revision::of_default_branch(&runs[0].project)
            .map(|(branch, commit)| (format!("this branch left `{branch}`"), commit))?,
    };
    let revision = progress.suspend(|| read_revision(&runs[0].project, &name))?;
    let mut findings = Vec::new();
    for run in &mut runs {
        run.project.base = Some(Arc::new(revision.base_of(&run.project, &run.roots())));
        let comparison = comparison_with_base(run);
        let keep = |path: &Path, mut checked| {
            if let Some(comparison) = &comparison {
                comparison.retain_new(path, &mut checked);
            }
            located(&run.project, path, checked, cwd)
        };
        findings.extend(run.check(keep).into_iter().flatten());
    }
    let project = &runs[0].project;
    let base = project.base.as_deref().context("the revision was not read")?;
    let report = Report {
        title: format!("What changes for each agent since {label}"),
        if_empty: format!("No agent sees a change since {label}."),
        caveat: None,
        impact: impact::since(base, project, &revision.touched()),
        findings,
        project,
        show: &|path| relative(path, cwd),
    };
    drop(progress);
    report.print(args.format)?;
    let status = Status::failed_if(args.exit_code && !report.is_empty());
    // The process ends here, and freeing two large indexes piece by piece takes a while.
    std::mem::forget(runs);
    Ok(status)
}

pub(super) fn inspect(cwd: &Path, args: &InspectArgs) -> Result<Status> {
    let named = args.path.display();
    let unreadable = || format!("cannot read {named}");
    let path = cwd.join(&args.path);
    // A file stands for its folder. It may be a link, which is not to be followed.
    let is_file =
        std::fs::symlink_metadata(&path).with_context(unreadable).map(|_| !path.is_dir())?;
    if is_file && !path.ends_with(crate::agents::SKILL_FILE) {
        bail!("{named} is not a folder; unpack it first if it is an archive");
    }
    let root = dunce::canonicalize(if is_file { folder_of(&path) } else { &path })
        .with_context(unreadable)?;
    let progress = output::progress("Reading");
    let pack = Pack::at(&root);
    if pack.is_empty() {
        bail!("there is no skill, plugin, extension or marketplace in {named}");
    }
    let scope = Scope::of(cwd, Path::new("."))?;
    let folders = [Some(scope.root.clone()), std::env::home_dir()].into_iter().flatten();
    let files = folders.fold(pack.project.files.clone(), |files, folder| files.reaching(&folder));
    let project = scope.open_in(files, &rules::NAMES, |_| ())?;
    let machine = Some(Machine::this_one(&project, !args.no_home));
    let here = Viewpoint { project: &project, folder: cwd, library: Vec::new(), machine };
    let agents = args.agent.map_or(project.agents().union(pack.agents()), Targets::from);
    let mut impact = impact::of_pack(&pack, &here, agents);
    if let Some(agent) = args.agent {
        impact.changes.retain(|change| change.agents.is_empty() || change.agents.has(agent));
    }
    let shared = ProjectFindings::of(&pack.project, CheckMode::Report);
    let of_file = |path: &Path| {
        let checked = rules::check(&pack.project, &shared, path, CheckMode::Report)?;
        Some(located(&pack.project, path, checked, cwd))
    };
    let files: Vec<&Path> = pack.checked_files().collect();
    let report = Report {
        title: format!("What `{named}` would bring"),
        if_empty: format!("Installing `{named}` would change nothing here."),
        caveat: Some(NO_VERDICT),
        impact,
        findings: files.into_par_iter().filter_map(of_file).flatten().collect(),
        project: &project,
        show: &|path| if path.starts_with(&root) { relative(path, cwd) } else { here.show(path) },
    };
    drop(progress);
    report.print(args.format)?;
    Ok(Status::Fine)
}

impl Report<'_> {
    fn is_empty(&self) -> bool {
        self.impact.changes.is_empty()
            && self.findings.is_empty()
            && self.impact.startups.iter().all(|change| change.tokens.size() == 0)
    }

    fn print(&self, format: Format) -> Result<()> {
        match format {
            Format::Text => output::styled(&text::render(self))?,
            Format::Markdown => output::plain(&markdown::render(self))?,
            Format::Json => output::json(&json::report(self))?,
        }
        Ok(())
    }
}
