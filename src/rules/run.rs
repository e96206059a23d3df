//! Checks every file in a scope, for `check` and for MCP.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::fixing::parted_from_mirrors;
use super::{Action, CheckMode, Checked, NAMES, ProjectFindings, Safety, check, fix_all};
use crate::agents::Target;
use crate::change::{Change, Reason, Rejection};
use crate::syntax::Source;
use crate::vfs::SharedPath;
use crate::vfs::paths::{ancestors, key};
use crate::workspace::config::ConfigError;
use crate::workspace::{AgentFile, Kind, Project, Scope};

/// A fix in one file can call for one in another, as when a name changes and the menu follows.
const MAX_PASSES: usize = 5;

pub(crate) struct Run {
    pub project: Project,
    pub files: Vec<SharedPath>,
    scope: Scope,
    project_findings: OnceLock<ProjectFindings>,
}

#[derive(Default)]
pub(crate) struct Fixed {
    /// The files that have fixes and may not be changed.
    pub left: Vec<Rejection>,
    pub count: usize,
}

impl Run {
    /// One run for each scope, and for each folder in them with a configuration of its own.
    pub(crate) fn of(scopes: Vec<Scope>, targets: &[Target]) -> Result<Vec<Run>, ConfigError> {
        Run::with_unsaved(scopes, targets, None)
    }

    /// Likewise, as if a text were saved at a path.
    pub(crate) fn with_unsaved(
        mut scopes: Vec<Scope>,
        targets: &[Target],
        unsaved: Option<&(PathBuf, Arc<Source>)>,
    ) -> Result<Vec<Run>, ConfigError> {
        let (mut runs, mut taken) = (Vec::new(), FxHashSet::<SharedPath>::default());
        let saved = Scope::files_of(&scopes);
        let buffer = unsaved.map(|(path, text)| (path.clone(), Some(Arc::clone(text))));
        let files = saved.with_buffers(buffer);
        while let Some(scope) = scopes.pop() {
            let project = scope.open_in(saved.clone(), &NAMES, |config| {
                if !targets.is_empty() {
                    config.targets = targets.to_vec();
                }
            })?;
            let project = project.with_files(files.clone()).indexed(&scope.with_root());
            let nested = project.index.nested_projects();
            let roots: FxHashSet<_> = nested.iter().map(|folder| key(folder)).collect();
            let is_nested = |path: &Path| {
                !roots.is_empty() && ancestors(path).any(|at| roots.contains(key(at)))
            };
            let outermost = nested
                .iter()
                .filter(|folder| scope.covers(folder) && !folder.parent().is_some_and(is_nested));
            scopes.extend(
                outermost.map(|root| Scope { root: root.clone(), paths: vec![root.clone()] }),
            );

            let wanted =
                project.index.files().iter().filter(|file| {
                    scope.covers(&file.path) && file.role.kind != Kind::ImportedText
                });
            // What is wrong inside a linked file is reported where the file really is.
            let paths = wanted.flat_map(|file| [&file.path].into_iter().chain(&file.alias_of));
            let mut files: Vec<SharedPath> =
                paths.filter(|path| !is_nested(path) && !taken.contains(*path)).cloned().collect();
            files.sort_unstable();
            files.dedup();
            if !scopes.is_empty() {
                taken.extend(files.iter().cloned());
            }
            runs.push(Run { project, files, scope, project_findings: OnceLock::new() });
        }
        Ok(runs)
    }

    /// What `keep` makes of the findings of each file that has any, in order.
    /// No file's text is held any longer.
    pub(crate) fn check<T: Send>(
        &self,
        keep: impl Fn(&Path, Checked) -> Vec<T> + Sync,
    ) -> Vec<Vec<T>> {
        let project_findings = self.project_findings();
        let one = |path: &SharedPath| {
            Some(keep(path, check(&self.project, project_findings, path, CheckMode::Report)?))
        };
        self.files.par_iter().filter_map(one).filter(|kept| !kept.is_empty()).collect()
    }

    /// Like `check`, for the findings that the named files bring about in the project's other files.
    pub(crate) fn check_effects<T: Send>(
        &self,
        keep: impl Fn(&Path, Checked) -> Vec<T> + Sync,
    ) -> Vec<Vec<T>> {
        let (project, project_findings) = (&self.project, self.project_findings());
        let is_named = |path: &Path| self.scope.covers(path);
        // Apart from the survey, a file has a say in another's findings only by sharing a plan.
        let in_plan = |file: &AgentFile| file.role.is_in_a_plan() && is_named(&file.path);
        let may_affect_plans = project.index.files().iter().any(in_plan);
        let one = |AgentFile { path, role, .. }: &AgentFile| {
            if self.files.binary_search(path).is_ok()
                || is_named(path)
                || !(may_affect_plans && role.kind.is_planned()
                    || project_findings.blames(path, is_named))
            {
                return None;
            }
            let mut checked = check(project, project_findings, path, CheckMode::Report)?;
            checked.findings.retain(|finding| finding.causes.iter().any(|cause| is_named(cause)));
            Some(keep(path, checked))
        };
        project.index.files().par_iter().filter_map(one).filter(|kept| !kept.is_empty()).collect()
    }

    /// The paths that are indexed, for a base to index too.
    pub(crate) fn roots(&self) -> Vec<PathBuf> {
        self.scope.with_root()
    }

    fn project_findings(&self) -> &ProjectFindings {
        let is_asked =
            |path: &SharedPath| self.scope.covers(path) || self.files.binary_search(path).is_ok();
        self.project_findings.get_or_init(|| ProjectFindings::around(&self.project, &is_asked))
    }

    /// Adds the fixes to `change`. The disk is left as it is.
    pub(crate) fn fix(&mut self, safety: Safety, change: &mut Change) -> Fixed {
        let (mut fixed, mut rewritten) = (Fixed::default(), BTreeMap::new());
        for _ in 0..MAX_PASSES {
            let (project, project_findings) = (&self.project, self.project_findings());
            let one = |path: &SharedPath| {
                let document = project.document(path)?;
                let (new, count) = fix_all(project, project_findings, &document, safety);
                (count > 0).then(|| (path.to_path_buf(), document.source, new, count))
            };
            let mut results: Vec<_> = self.files.par_iter().filter_map(one).collect();
            fixed.left.clear();
            results.retain(|(path, ..)| {
                change
                    .check_bounds(&project.files, path)
                    .map_err(|why| fixed.left.push(why))
                    .is_ok()
            });
            if safety == Safety::SafeOnly {
                let fixes = results.iter().map(|(path, _, new, _)| (path.as_path(), new));
                let parted = parted_from_mirrors(project, fixes);
                results.retain(|(path, ..)| !parted.contains(path));
                fixed.left.extend(parted.iter().map(|path| Reason::Mirrored.at(path)));
            }
            if results.is_empty() {
                break;
            }
            let texts =
                results.iter().map(|(path, _, new, _)| (path.clone(), Some(Arc::clone(new))));
            let files = project.files.with_buffers(texts);
            for (path, old, new, count) in results {
                let real = project.files.real_path(&path);
                rewritten.entry(real).or_insert((path, old, Arc::default())).2 = new;
                fixed.count += count;
            }
            (self.project, self.project_findings) = (project.updated(files), OnceLock::new());
        }
        let files = &self.project.files;
        for (path, old, new) in rewritten.into_values() {
            fixed.left.extend(change.replace(files, &path, &old, &new).err());
        }
        let actions = |path: &Path, checked: Checked| {
            checked
                .findings
                .iter()
                .filter_map(|finding| Some((path.to_owned(), safety.action_of(finding)?.clone())))
                .collect()
        };
        for (path, action) in self.check(actions).into_iter().flatten() {
            let added = match action {
                Action::MoveTo(to) => change.move_to(files, &path, &to),
                Action::Create(new) => {
                    new.into_iter().try_for_each(|(path, text)| change.create(files, &path, text))
                }
                _ => continue,
            };
            fixed.count += usize::from(added.is_ok());
            fixed.left.extend(added.err());
        }
        fixed
    }
}
