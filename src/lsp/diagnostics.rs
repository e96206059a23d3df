//! Checks a file again when, and only when, something that its last check read has changed.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gen_lsp_types::{Diagnostic, MessageType};
use rayon::prelude::*;

use super::analysis::{Analysis, Tracked};
use super::buffer::Buffer;
use super::capabilities::Abilities;
use super::client;
use super::editor::Editor;
use super::published::{Published, Tab};
use super::to_proto::{self, Converter};
use super::workspace_files::{Enrolled, WorkspaceFiles};
use crate::rules::{self, CheckMode, ProjectFindings};
use crate::workspace::{Project, Reads, Severity};

/// The workspace is checked in batches, so that a new change never waits long for its turn.
const BATCH: usize = 128;

pub(super) struct Diagnostics {
    abilities: Abilities,
    published: Mutex<Published>,
    tabs: Mutex<BTreeMap<PathBuf, (Arc<Buffer>, Check)>>,
    workspace: Mutex<Workspace>,
}

#[derive(Default)]
struct Workspace {
    workspace_files: WorkspaceFiles<Check>,
    broken_configurations: Vec<PathBuf>,
}

/// What one file's diagnostics came from.
struct Check {
    reads: Reads,
    project_findings: Arc<ProjectFindings>,
    mode: CheckMode,
}

pub(super) struct Outcome {
    pub is_complete: bool,
    /// The projects in which some file was checked again.
    pub changed: Vec<PathBuf>,
}

impl Diagnostics {
    pub(super) fn new(abilities: Abilities) -> Diagnostics {
        Diagnostics {
            abilities,
            published: Mutex::default(),
            tabs: Mutex::default(),
            workspace: Mutex::default(),
        }
    }

    /// Checks the open files at once, with the index that there is. `latest` is asked only when no
    /// other thread is at this, so that old diagnostics never replace new ones.
    pub(super) fn check_tabs(&self, latest: impl FnOnce() -> (Arc<Editor>, Arc<Analysis>)) {
        let mut tabs = lock(&self.tabs);
        let (editor, analysis) = latest();
        for (path, _) in tabs.extract_if(.., |path, _| !editor.buffers.contains_key(path)) {
            lock(&self.published).set_tab(&path, None);
        }
        let mut buffers: Vec<_> = editor.buffers.iter().collect();
        buffers.sort_by_key(|(_, buffer)| std::cmp::Reverse(buffer.changed_at));
        for (path, buffer) in buffers {
            let Tracked { project, project_findings, .. } = analysis.project_of(&editor, path);
            let project = project.with_files(editor.files.clone());
            let is_current = tabs.get_mut(path).is_some_and(|(checked, check)| {
                Arc::ptr_eq(checked, buffer)
                    && check.holds(&project, &project_findings, path, CheckMode::Editor)
            });
            if !is_current {
                let (diagnostics, check) =
                    self.check(&editor, &project, &project_findings, path, CheckMode::Editor);
                let tab = Tab { uri: buffer.uri.clone(), version: buffer.version, diagnostics };
                lock(&self.published).set_tab(path, Some(tab));
                tabs.insert(path.clone(), (Arc::clone(buffer), check));
            }
        }
    }

    /// Checks the files in the workspace folders, until all are done or `should_yield`.
    pub(super) fn check_workspace(
        &self,
        analysis: &Analysis,
        should_yield: impl Fn() -> bool,
    ) -> Outcome {
        let (editor, mut workspace) = (&analysis.editor, lock(&self.workspace));
        self.show_configurations(analysis, &mut workspace.broken_configurations);
        let left = workspace.workspace_files.follow(analysis);
        let mut changed: Vec<&PathBuf> =
            left.iter().filter_map(|path| analysis.owner_of(path)).collect();
        for path in &left {
            lock(&self.published).set_listed(path, Vec::new());
        }
        let mut stale = Vec::new();
        for ((root, tracked), files) in
            analysis.projects.iter().zip(&mut workspace.workspace_files.files)
        {
            let (Tracked { project, project_findings, .. }, before) = (tracked, stale.len());
            for file in files {
                let Enrolled { path, mode, check } = file;
                if !check
                    .as_mut()
                    .is_some_and(|it| it.holds(project, project_findings, path, *mode))
                {
                    stale.push((tracked, file));
                }
            }
            changed.extend((stale.len() > before).then_some(root));
        }
        let mut batches = stale.chunks_mut(BATCH);
        for batch in batches.by_ref() {
            batch.par_iter_mut().for_each(|(Tracked { project, project_findings, .. }, file)| {
                let (diagnostics, check) =
                    self.check(editor, project, project_findings, &file.path, file.mode);
                lock(&self.published).set_listed(&file.path, diagnostics.unwrap_or_default());
                file.check = Some(check);
            });
            if should_yield() {
                break;
            }
        }
        changed.sort_unstable();
        changed.dedup();
        Outcome { is_complete: batches.len() == 0, changed: changed.into_iter().cloned().collect() }
    }

    /// The diagnostics are `None` for a file that no agent reads, and after a panic.
    fn check(
        &self,
        editor: &Editor,
        project: &Project,
        project_findings: &Arc<ProjectFindings>,
        path: &Path,
        mode: CheckMode,
    ) -> (Option<Vec<Diagnostic>>, Check) {
        let (checked, reads) = project.record(|project| {
            catch_unwind(AssertUnwindSafe(|| rules::check(project, project_findings, path, mode)))
                .ok()?
        });
        let diagnostics = checked.map(|rules::Checked { source, findings }| {
            let converter = Converter { abilities: self.abilities, editor };
            let lines = std::cell::LazyCell::new(|| converter.lines(path, source.text()));
            findings.iter().map(|finding| lines.diagnostic(finding)).collect()
        });
        (diagnostics, Check { reads, project_findings: Arc::clone(project_findings), mode })
    }

    fn show_configurations(
        &self,
        Analysis { editor, projects, .. }: &Analysis,
        broken: &mut Vec<PathBuf>,
    ) {
        let errors = || projects.values().filter_map(|tracked| tracked.config_error.as_ref());
        let earlier = std::mem::replace(broken, errors().map(|error| error.path.clone()).collect());
        for path in earlier.iter().filter(|path| !broken.contains(path)) {
            lock(&self.published).set_listed(path, Vec::new());
        }
        for error in errors() {
            // Few editors show the diagnostics of a file that is not open.
            if !earlier.contains(&error.path) && !editor.buffers.contains_key(&error.path) {
                let message = format!("skill-lsp cannot use its configuration: {error}");
                client::show(MessageType::Error, message);
            }
            let source = editor.files.read(&error.path).unwrap_or_default();
            let converter = Converter { abilities: self.abilities, editor };
            let range = converter.lines(&error.path, source.text()).range(error.span);
            let diagnostic = to_proto::diagnostic(
                range,
                Severity::Error,
                "invalid-configuration",
                error.message.clone(),
            );
            lock(&self.published).set_listed(&error.path, vec![diagnostic]);
        }
    }
}

impl Check {
    fn holds(
        &mut self,
        project: &Project,
        project_findings: &Arc<ProjectFindings>,
        path: &Path,
        mode: CheckMode,
    ) -> bool {
        let has_these_findings = Arc::ptr_eq(&self.project_findings, project_findings);
        let holds = self.mode == mode
            && (has_these_findings || self.project_findings.agrees_on(project_findings, path))
            && self.reads.hold_in(project);
        if holds && !has_these_findings {
            // The old one can be let go.
            self.project_findings = Arc::clone(project_findings);
        }
        holds
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
