//! Tells an agent of the faults that its last tool call made: those that the files have now, and
//! did not have before it.

mod commands;
mod history;
mod patch;
mod reach;
mod relevance;
mod report;
mod rewind;

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use crate::agents::hooks::{Earlier, Event, ToolAction};
use crate::agents::{LoadPlan, Target};
use crate::rules::baseline::{self, Baseline, Fingerprint};
use crate::rules::{self, CheckMode, Checked, ProjectFindings};
use crate::vfs::paths::{folder_of, normalize};
use crate::workspace::{Config, DIRECTIVE_PREFIX, Project, Severity, config, find_root};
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
        ToolAction::Ran(text) => {
            patch::touched(&text, &cwd).unwrap_or_else(|| commands::touched(&text, &cwd))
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
    let mut faulty =
        faults(&now, &project_findings, &reach::affected(&now, &project_findings, &past));
    past.add_missed(&now, faulty.iter().map(|(path, _)| path.as_path()));
    let is_priced = past.is_certain() && reach::may_change_startup(&now, &past);
    let start_now = is_priced.then(|| startup(&now, hook_report)).flatten();

    let before = now.with_files(rewinder.rewind(&now.files, &past));
    if let Some(new) = start_now
        && let Some(old) = startup(&before, hook_report)
    {
        hook_report.add_startup(&now, &old, &new);
    }
    if faulty.is_empty() {
        return;
    }
    let paths = faulty.iter().map(|(path, _)| past.earlier_path(path));
    let mut known = known_faults(&before, &project_findings, paths.collect());
    let accepted = now.files.read(&root.join(baseline)).ok();
    let mut accepted =
        accepted.and_then(|source| Baseline::parse(source.text()).ok()).unwrap_or_default();
    faulty.sort_by_key(|(path, _)| !past.was_written(path));
    for (path, Checked { source, findings }) in faulty {
        let [name, old_name] = [&path, &past.earlier_path(&path)].map(|path| now.show(path));
        for finding in findings {
            let fingerprint = Fingerprint::of(source.text(), &finding);
            let was_told =
                [known.take(&old_name, &fingerprint), accepted.take(&name, &fingerprint)];
            if was_told == [false; 2] {
                hook_report.add_finding(&path, &source, finding);
            }
        }
    }
}

/// What was wrong with these files already. `before` still has the index of now.
fn known_faults(
    before: &Project,
    project_findings: &ProjectFindings,
    mut paths: Vec<PathBuf>,
) -> Baseline {
    let mut known = Baseline::default();
    paths.retain(|path| before.files.exists(path));
    if paths.is_empty() {
        return known;
    }
    let before = before.updated(before.files.clone());
    for (path, old) in faults(&before, &project_findings.without_advice(&before), &paths) {
        for finding in &old.findings {
            known.add(&before.show(&path), &Fingerprint::of(old.source.text(), finding));
        }
    }
    known
}

/// The files with an error or a warning, with those alone.
fn faults(
    project: &Project,
    project_findings: &ProjectFindings,
    paths: &[PathBuf],
) -> Vec<(PathBuf, Checked)> {
    // Whether a suppression is needed can depend on advice.
    let may_suppress = |path: &PathBuf| {
        reach::holds(project, path, |text| {
            let mut directives = text.split(DIRECTIVE_PREFIX).skip(1);
            directives.any(|rest| rest.trim_start().starts_with("ignore"))
        })
    };
    let whole = paths
        .iter()
        .any(may_suppress)
        .then(|| project_findings.updated(project, CheckMode::Report));
    let project_findings = whole.as_ref().unwrap_or(project_findings);
    let faults = |path: &PathBuf| {
        let mut checked = rules::check(project, project_findings, path, CheckMode::Report)?;
        checked.findings.retain(|finding| finding.severity >= Severity::Warning);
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
