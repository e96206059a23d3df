//! Keeps `sync` from adding a fault, and from losing text.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::git::Repository;
use crate::rules::{self, CheckMode, Checked, Comparison, Finding, ProjectFindings};
use crate::sync::{Difference, Options, Plan, differences};
use crate::syntax::{Source, lines};
use crate::vfs::paths::relative;
use crate::workspace::{AgentFile, Base, Project, Severity};

/// Leaves out each step after which `check` would have a new error or warning. Also gives the project
/// after the steps, if they can be taken.
pub(super) fn plan_without_faults(
    project: &Project,
    mut options: Options,
) -> Result<(Plan, Option<Project>)> {
    let base = Base::new(project, project.clone(), Vec::new);
    let before = LazyCell::new(|| {
        let project_findings = ProjectFindings::of(project, CheckMode::Report);
        // A finding about a budget moves to another file when the order of a listing changes.
        let known = faults(project, &project_findings, |_, _| {}).into_iter();
        let sizes: FxHashSet<_> =
            known.filter_map(|(_, it)| Some((it.rule.name, it.size?))).collect();
        (Comparison { base: &base, project_findings }, sizes)
    });
    loop {
        let plan = Plan::new(project, &options);
        if plan.steps.is_empty() || !plan.conflicts.is_empty() {
            return Ok((plan, None));
        }
        let ((comparison, sizes), outcome) = (&*before, plan.outcome(project));
        let new =
            faults(&outcome, &ProjectFindings::of(&outcome, CheckMode::Report), |path, checked| {
                checked
                    .findings
                    .retain(|it| it.size.is_none_or(|size| !sizes.contains(&(it.rule.name, size))));
                // A fault that a copy shares with its original is no new one.
                comparison.retain_new(&plan.original_of(path), checked);
            });
        let Some((path, first)) = new.first() else { return Ok((plan, Some(outcome))) };
        let earlier = options.withheld.len();
        for (path, finding) in &new {
            let causes = finding.causes.iter().map(|cause| &**cause).chain([*path]);
            let reals: Vec<PathBuf> = causes.map(|cause| outcome.files.real_path(cause)).collect();
            for blamed in plan.blame(&reals, finding.agents) {
                options.withheld.entry(blamed).or_insert_with(|| reason(finding));
            }
        }
        if options.withheld.len() == earlier {
            bail!("no layout was found: in {}, {}", project.show(path), reason(first));
        }
    }
}

/// The errors and warnings that `sift` leaves, with their files.
fn faults<'a>(
    project: &'a Project,
    project_findings: &ProjectFindings,
    sift: impl Fn(&Path, &mut Checked) + Sync,
) -> Vec<(&'a Path, Finding)> {
    let of_file = |AgentFile { path, .. }: &'a AgentFile| {
        let mut checked = rules::check(project, project_findings, path, CheckMode::Report)?;
        checked.findings.retain(|finding| finding.severity >= Severity::Warning);
        sift(path, &mut checked);
        Some(checked.findings.into_iter().map(|finding| (&**path, finding)).collect::<Vec<_>>())
    };
    project.index.files().par_iter().filter_map(of_file).flatten().collect()
}

fn reason(finding: &Finding) -> String {
    let message = finding.message.trim_end_matches('.');
    format!("that would bring {}[{}]: {message}", finding.severity.name(), finding.rule.name)
}

/// Whatever is dropped must be in the last commit.
pub(super) fn refuse_to_lose_text(cwd: &Path, project: &Project, plan: &Plan) -> Result<()> {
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
