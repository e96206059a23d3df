//! Tells an agent of the faults that its last tool call made: those that the files have now, and
//! did not have before it.

mod commands;
mod patch;
mod powershell;
mod reach;
mod relevance;
mod report;
mod rewind;

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::agents::hooks::{Earlier, Event, ToolAction};
use crate::agents::{LoadPlan, Target};
use crate::rules::baseline::{self, Baseline, Fingerprint};
use crate::rules::{self, CheckMode, Checked, Comparison, ProjectFindings};
use crate::vfs::paths::{folder_of, normalize};
use crate::workspace::{Base, Config, DIRECTIVE_PREFIX, Project, Severity, config, find_root};
use report::HookReport;
use rewind::{Past, Rewinder};

/// What a call did to one path.
#[derive(Debug)]
pub(crate) enum Touched {
    Written(PathBuf, Earlier),
    /// A file, a folder or a shell's pattern.
    Removed(PathBuf),
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
}

/// What to print for `agent`, if there is anything to tell. `baseline` starts from a project's root.
pub(crate) fn answer(
    agent: Target,
    event: &Value,
    cwd: &Path,
    baseline: Option<&Path>,
) -> Option<String> {
    let hook = agent.profile().hook?;
    let (cwd, touched) = touched_by(hook.event(event)?, cwd);
    let mut by_root: BTreeMap<PathBuf, Vec<Touched>> = BTreeMap::new();
    for one in touched {
        if let Some(root) = root_of(&one, &cwd) {
            by_root.entry(root).or_default().push(one);
        }
    }
    let mut hook_report = HookReport::new(agent, &cwd);
    for (root, touched) in &by_root {
        look_at(
            root,
            touched,
            baseline.unwrap_or(Path::new(baseline::DEFAULT_FILE)),
            &mut hook_report,
        );
    }
    hook_report.into_answer(hook)
}

/// The folder that a call ran in, and what it did.
pub(crate) fn touched_by(event: Event, cwd: &Path) -> (PathBuf, Vec<Touched>) {
    let cwd = normalize(&cwd.join(event.cwd.unwrap_or_default()));
    let touched = match event.action {
        ToolAction::Wrote(path, earlier) => {
            vec![Touched::Written(normalize(&cwd.join(path)), earlier)]
        }
        ToolAction::Ran { text, folder, is_powershell } => {
            let folder = normalize(&cwd.join(folder));
            let of_shell = if is_powershell { powershell::touched } else { commands::touched };
            patch::touched(&text, &folder).unwrap_or_else(|| of_shell(&text, &folder))
        }
    };
    (cwd, touched)
}

impl Touched {
    fn path(&self) -> &Path {
        match self {
            Touched::Written(path, _)
            | Touched::Removed(path)
            | Touched::Moved { from: path, .. } => path,
        }
    }
}

/// Outside a project, a folder that may be of any size is never searched.
fn root_of(touched: &Touched, cwd: &Path) -> Option<PathBuf> {
    let folder = folder_of(touched.path());
    let is_home = std::env::home_dir().is_some_and(|home| home.starts_with(cwd));
    let working = Some(cwd).filter(|cwd| folder.starts_with(cwd) && !is_home);
    let own = || folder.ancestors().find(|above| above.join(crate::agents::SKILL_FILE).is_file());
    find_root(folder).or(working).or_else(own).map(Path::to_owned)
}

fn look_at(root: &Path, touched: &[Touched], baseline: &Path, hook_report: &mut HookReport) {
    let (rewinder, files) = Rewinder::new();
    let files = files.reaching(root);
    let config = match Config::load(&files, root, &rules::NAMES) {
        Ok(config) => config,
        Err(error) => {
            if touched.iter().any(|one| one.path() == root.join(config::FILE_NAME)) {
                hook_report.add_broken_configuration(&error);
            }
            return;
        }
    };
    let now = Project::new(root, config.into(), files);
    let mut past = Past::default();
    for one in touched {
        past.add(&now, one, hook_report.cwd());
    }
    if past.is_empty() {
        return;
    }

    let now = now.indexed(&past.roots(&now));
    // The process is about to end, and freeing all that is known piece by piece takes a while.
    let now = ManuallyDrop::new(now);
    let project_findings = ProjectFindings::default().without_advice(&now);
    let affected = reach::affected(&now, &project_findings, &past);
    past.add_missed(&now, affected.iter().map(PathBuf::as_path));
    let renames = past.renames();
    // A removal is judged with the past at hand, which takes a snapshot of its own.
    let early_base = reach::may_have_removed(&now, &past).then(|| {
        let (rewinder, files) = Rewinder::new();
        let files = rewinder.rewind(&files.reaching(root), &past);
        let before = Project::new(root, Arc::clone(&now.config), files).indexed(&past.roots(&now));
        let renames = renames.clone();
        Arc::new(Base::new(&now, before, || renames))
    });
    let mut compared = Project::clone(&now);
    compared.base.clone_from(&early_base);
    let found = with_advice_if_needed(&now, &project_findings, &affected);
    let mut faulty =
        faults(&compared, found.as_ref().unwrap_or(&project_findings), &affected, &past);
    let is_priced = past.is_certain() && reach::may_change_startup(&now, &past);
    let start_now = is_priced.then(|| startup(&now, hook_report)).flatten();

    // Otherwise the present is rewound, which keeps all that the call did not change.
    let before = match &early_base {
        Some(base) => base.project.clone(),
        None => now.with_files(rewinder.rewind(&now.files, &past)),
    };
    if let Some(new) = start_now
        && let Some(old) = startup(&before, hook_report)
    {
        hook_report.add_startup(&now, &old, &new);
    }
    if faulty.is_empty() {
        return;
    }
    let base = early_base.unwrap_or_else(|| {
        Arc::new(Base::new(&now, before.updated(before.files.clone()), || renames))
    });
    let base = ManuallyDrop::new(base);
    let project_findings = match found {
        Some(found) => found.updated(&base.project, CheckMode::Report),
        None => project_findings.without_advice(&base.project),
    };
    let comparison = Comparison { base: &base, project_findings };
    let accepted = now.files.read(&root.join(baseline)).ok();
    let mut accepted =
        accepted.and_then(|source| Baseline::parse(source.text()).ok()).unwrap_or_default();
    faulty.sort_by_key(|(path, _)| !past.was_written(path));
    for (path, mut checked) in faulty {
        let (name, source) = (now.show(&path), Arc::clone(&checked.source));
        let all = checked.findings.iter();
        let listed = all.filter(|it| accepted.take(&name, &Fingerprint::of(source.text(), it)));
        let listed: FxHashSet<_> = listed.map(|it| (it.rule.name, it.span)).collect();
        comparison.retain_new(&path, &mut checked);
        for finding in
            checked.findings.into_iter().filter(|it| !listed.contains(&(it.rule.name, it.span)))
        {
            hook_report.add_finding(&path, &source, finding);
        }
    }
}

/// Whether a suppression is needed can depend on advice.
fn with_advice_if_needed(
    project: &Project,
    project_findings: &ProjectFindings,
    paths: &[PathBuf],
) -> Option<ProjectFindings> {
    let may_suppress = |path: &PathBuf| {
        reach::holds(project, path, |text| {
            let mut directives = text.split(DIRECTIVE_PREFIX).skip(1);
            directives.any(|rest| rest.trim_start().starts_with("ignore"))
        })
    };
    paths.iter().any(may_suppress).then(|| project_findings.updated(project, CheckMode::Report))
}

/// The errors and warnings of each file that has any. In a file that it has just written, the
/// model also hears of a likely path, since it can judge its own sentence.
fn faults(
    project: &Project,
    project_findings: &ProjectFindings,
    paths: &[PathBuf],
    past: &Past,
) -> Vec<(PathBuf, Checked)> {
    let faults = |path: &PathBuf| {
        let mut checked = rules::check(project, project_findings, path, CheckMode::Report)?;
        checked.findings.retain(|finding| {
            finding.severity >= Severity::Warning
                || finding.is_missing_path() && past.was_written(path)
        });
        (!checked.findings.is_empty()).then(|| (path.clone(), checked))
    };
    paths.par_iter().filter_map(faults).collect()
}

fn startup(project: &Project, hook_report: &HookReport) -> Option<LoadPlan> {
    let (agent, cwd) = (
        hook_report.agent(),
        Some(hook_report.cwd()).filter(|cwd| cwd.starts_with(&project.root))?,
    );
    Some(LoadPlan::new(agent, agent.model()?, &project.environment(agent, cwd)))
}
