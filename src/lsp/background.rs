//! The jobs that run beside the editor: bringing an index up to date, and checking closed files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use gen_lsp_types::Diagnostic;
use rayon::prelude::*;
use serde_json::json;

use super::dispatch::guarded;
use super::projects::{Stale, Tracked};
use super::server::Server;
use super::to_proto::{self, Lines};
use super::watcher::Watcher;
use super::{Event, client};
use crate::agents::Target;
use crate::rules::{self, Audience, Survey};
use crate::syntax::ColumnUnit;
use crate::vfs::paths::name_of;
use crate::workspace::{Kind, Project, config};

/// Closed files are checked in batches, so that a new index never waits long for its turn.
const BATCH: usize = 128;

pub(super) struct Outcome {
    root: PathBuf,
    /// `None` after a panic.
    work: Option<Work>,
}

enum Work {
    Indexed {
        project: Arc<Project>,
        survey: Arc<Survey>,
        affected: BTreeSet<PathBuf>,
        has_new_folders: bool,
    },
    Checked(Vec<(PathBuf, Vec<Diagnostic>)>),
}

impl Server {
    pub(super) fn start_job(&mut self) {
        if self.is_job_running || self.is_shut_down {
            return;
        }
        let is_due =
            |tracked: &&mut Tracked| tracked.stale.due.is_some_and(|due| due <= Instant::now());
        if let Some(tracked) = self.projects.values_mut().find(is_due) {
            let stale = tracked.in_progress.insert(std::mem::take(&mut tracked.stale)).clone();
            let (old, survey, watcher) = (
                Arc::clone(&tracked.project),
                Arc::clone(&tracked.survey),
                Arc::clone(&self.watcher),
            );
            let open: Vec<PathBuf> = self
                .buffers
                .keys()
                .filter(|path| path.starts_with(&old.root) && old.place(path).is_some())
                .cloned()
                .collect();
            let flagged = self.published.paths_under(&old.root);
            self.begin_progress(!old.is_indexed);
            self.spawn(old.root.clone(), move || {
                index(&old, &survey, &stale, &open, flagged, &watcher)
            });
        } else if let Some(tracked) =
            self.projects.values_mut().find(|tracked| !tracked.backlog.is_empty())
        {
            let batch: Vec<PathBuf> =
                std::iter::from_fn(|| tracked.backlog.pop_first()).take(BATCH).collect();
            let (project, survey, unit) =
                (Arc::clone(&tracked.project), Arc::clone(&tracked.survey), self.abilities.unit);
            let open_skills: Vec<PathBuf> = self
                .buffers
                .keys()
                .filter_map(|path| project.index.file(path)?.place.skill_folder.clone())
                .collect();
            self.spawn(project.root.clone(), move || {
                check(&project, &survey, batch, &open_skills, unit)
            });
        } else if let Some(token) = self.progress.take() {
            client::notify_raw("$/progress", json!({"token": token, "value": {"kind": "end"}}));
        }
    }

    pub(super) fn finish_job(&mut self, Outcome { root, work }: Outcome) {
        self.is_job_running = false;
        let Some(tracked) = self.projects.get_mut(&root).filter(|_| !self.is_shut_down) else {
            return;
        };
        tracked.in_progress = None;
        match work {
            Some(Work::Indexed { project, survey, affected, has_new_folders }) => {
                (tracked.project, tracked.survey) =
                    (Arc::new(project.with_files(self.files.clone())), survey);
                // A file may have appeared in a folder before that was watched.
                if has_new_folders {
                    tracked.stale.walk_again();
                    self.set_files(self.files.reloaded());
                    self.reload_config(&root);
                }
                for nested in project
                    .index
                    .walk()
                    .nested_projects(&root)
                    .iter()
                    .filter(|nested| self.is_in_workspace(nested))
                    .collect::<Vec<_>>()
                {
                    self.track(nested);
                }
                self.adopt(&root, affected);
            }
            Some(Work::Checked(files)) => {
                for (path, diagnostics) in files {
                    if !self.buffers.contains_key(&path) && self.root_of(&path) == Some(&root) {
                        self.published.update(&path, None, diagnostics);
                    }
                }
            }
            // Requests must not wait for an index that will never come.
            None if !tracked.project.is_indexed => {
                tracked.project = Arc::new(tracked.project.indexed(&[]));
            }
            None => {}
        }
    }

    /// Brings what the editor shows in line with a new snapshot.
    fn adopt(&mut self, root: &Path, mut affected: BTreeSet<PathBuf>) {
        let has_changed = !affected.is_empty();
        affected.retain(|path| self.is_in_workspace(path) && !self.buffers.contains_key(path));
        if let Some(tracked) = self.projects.get_mut(root) {
            tracked.backlog.append(&mut affected);
        }
        if has_changed {
            self.recheck_buffers_under(root);
            self.refresh_hints();
        }
        if has_changed && self.abilities.wants_changes {
            client::notify_raw("skill-lsp/changed", json!({"root": to_proto::file_uri(root)}));
        }
    }

    fn spawn(&mut self, root: PathBuf, job: impl FnOnce() -> Work + Send + 'static) {
        self.is_job_running = true;
        let events = self.events.clone();
        std::thread::spawn(move || {
            _ = events.send(Event::JobDone(Box::new(Outcome { root, work: guarded(job).ok() })));
        });
    }

    fn begin_progress(&mut self, is_first_index: bool) {
        if is_first_index && self.abilities.progress && self.progress.is_none() {
            let token = self.progress.insert("skill-lsp/index".to_owned());
            client::request("window/workDoneProgress/create", json!({"token": token}));
            client::notify_raw(
                "$/progress",
                json!({"token": token, "value": {"kind": "begin", "title": "Indexing skills"}}),
            );
        }
    }
}

fn index(
    old: &Project,
    old_survey: &Survey,
    stale: &Stale,
    open: &[PathBuf],
    flagged: Vec<PathBuf>,
    watcher: &Watcher,
) -> Work {
    let reconfigured = stale
        .config
        .as_ref()
        .map(|config| Project::new(&old.root, Arc::clone(config), old.files.clone()));
    let base = reconfigured.as_ref().unwrap_or(old);
    let project = base.indexed(&[searched(base), open.to_vec()].concat());
    let has_new_folders =
        watcher.follow(&old.root, old.index.walk(), project.index.walk(), &stale.paths);
    let survey = Survey::of(&project, Audience::Editor);

    let mut affected = affected_files(old, &project, stale);
    let files = project.index.files().iter().map(|file| &file.path);
    affected.extend(files.filter(|path| !survey.agrees_on(old_survey, path)).cloned());
    if stale.needs_walk && !stale.paths.is_empty() {
        // A new file may be the one that a finding misses.
        affected.extend(flagged.into_iter().filter(|path| name_of(path) != config::FILE_NAME));
    }
    Work::Indexed {
        project: Arc::new(project),
        survey: Arc::new(survey),
        affected,
        has_new_folders,
    }
}

/// The home folder and the top of the disk are far too large to be walked for one loose file.
fn searched(project: &Project) -> Vec<PathBuf> {
    let root = &project.root;
    if root.parent().is_some() && std::env::home_dir().as_ref() != Some(root) {
        return vec![root.clone()];
    }
    let folders =
        Target::ALL.into_iter().flat_map(Target::skill_folders).map(|folder| root.join(folder));
    folders.filter(|folder| project.files.exists(folder)).collect()
}

/// The files whose findings may differ between two snapshots.
fn affected_files(old: &Project, new: &Project, stale: &Stale) -> BTreeSet<PathBuf> {
    let is_scratch = |path: &Path| {
        name_of(path).ends_with('~')
            || path.extension().is_none_or(|extension| {
                extension.as_encoded_bytes().starts_with(b"sw") || extension == "tmp"
            })
    };
    let is_gone = |path: &PathBuf| {
        !new.files.exists(path) && (!is_scratch(path) || old.index.walk().folders.contains(path))
    };
    let has_same_names =
        old.index.skills().map(|skill| &skill.name).eq(new.index.skills().map(|skill| &skill.name));
    let is_everything =
        !has_same_names || stale.paths.contains(&new.root) || stale.paths.iter().any(is_gone);

    let is_stale = |path: &Path| path.ancestors().any(|part| stale.paths.contains(part));
    let touched = stale.paths.iter().flat_map(|path| path.ancestors());
    let touched: BTreeSet<&Path> = touched.collect();
    let affected = new.index.files().iter().filter(|file| {
        let is_as_before =
            old.index.file(&file.path).is_some_and(|before| before.place == file.place);
        // These depend on files anywhere: on skills for the menu, on imports, on preloaded skills.
        let looks_far = !stale.paths.is_empty()
            && (file.place.kind.holds_menus()
                || matches!(file.place.kind, Kind::ClaudeSubagent | Kind::ClaudeSettings));
        is_everything
            || !is_as_before
            || looks_far
            || is_stale(&file.path)
            || file.alias_of.as_deref().is_some_and(is_stale)
            || file.place.skill_folder.as_deref().is_some_and(|skill| touched.contains(skill))
    });
    let removed = old.index.files().iter().filter(|file| new.index.file(&file.path).is_none());
    affected.chain(removed).map(|file| file.path.clone()).collect()
}

/// Hints are for the skills that are being worked on.
fn check(
    project: &Project,
    survey: &Survey,
    batch: Vec<PathBuf>,
    open_skills: &[PathBuf],
    unit: ColumnUnit,
) -> Work {
    let one = |path: PathBuf| {
        let audience = if open_skills.iter().any(|skill| path.starts_with(skill)) {
            Audience::Editor
        } else {
            Audience::Report
        };
        let checked = project
            .index
            .file(&path)
            .and_then(|_| guarded(|| rules::check(project, survey, &path, audience)).ok()?);
        let diagnostics = checked.filter(|checked| !checked.findings.is_empty()).map(|checked| {
            let lines = Lines::new(checked.source.text(), unit, false);
            checked.findings.iter().map(|finding| lines.diagnostic(finding)).collect()
        });
        (path, diagnostics.unwrap_or_default())
    };
    Work::Checked(batch.into_par_iter().map(one).collect())
}
