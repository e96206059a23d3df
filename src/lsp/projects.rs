//! The projects that the server follows, and what has gone stale in each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::buffer::Buffer;
use super::server::Server;
use super::watcher::Touch;
use crate::agents::SKILL_FILE;
use crate::rules::{self, Survey};
use crate::syntax::Source;
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::{Config, Document, Kind, Project, Skill, config, find_root};

/// Other files are checked again after a pause in typing, and soon after a change on disk.
const AFTER_TYPING: Duration = Duration::from_millis(200);
const AFTER_DISK: Duration = Duration::from_millis(30);

pub(super) struct Tracked {
    pub project: Arc<Project>,
    pub survey: Arc<Survey>,
    /// The text of skill-lsp.toml when it was last loaded, well or not.
    config_source: Option<Arc<Source>>,
    pub stale: Stale,
    /// The part of `stale` that a running job has taken.
    pub in_progress: Option<Stale>,
    /// Files that are not open and wait to be checked.
    pub backlog: BTreeSet<PathBuf>,
}

#[derive(Clone, Default)]
pub(super) struct Stale {
    pub due: Option<Instant>,
    pub paths: BTreeSet<PathBuf>,
    /// Those of `paths` whose change may alter the index, rather than just findings.
    pub for_index: BTreeSet<PathBuf>,
    pub needs_walk: bool,
    /// A new configuration.
    pub config: Option<Arc<Config>>,
}

impl Stale {
    fn add(&mut self, path: &Path, alters_index: bool, delay: Duration) {
        self.paths.insert(path.to_owned());
        self.for_index.extend(alters_index.then(|| path.to_owned()));
        let due = Instant::now() + delay;
        self.due = Some(if delay == AFTER_TYPING && !self.needs_walk {
            due
        } else {
            self.due.map_or(due, |earlier| earlier.min(due))
        });
    }

    pub(super) fn walk_again(&mut self) {
        self.needs_walk = true;
        self.due.get_or_insert(Instant::now() + AFTER_DISK);
    }
}

impl Server {
    pub(super) fn root_of(&self, path: &Path) -> Option<&PathBuf> {
        path.ancestors().find_map(|folder| Some(self.projects.get_key_value(folder)?.0))
    }

    pub(super) fn project_of(&self, path: &Path) -> Option<&Tracked> {
        self.projects.get(self.root_of(path)?)
    }

    pub(super) fn track_folders(&mut self) {
        for folder in self.folders.clone() {
            let root = find_root(&folder).unwrap_or(&folder).to_owned();
            if let Some(tracked) = self.projects.get_mut(&root) {
                tracked.stale.add(&root, false, AFTER_DISK);
            }
            self.track(&root);
        }
    }

    /// Follows the project of a file, unless no agent reads that file.
    pub(super) fn track_file(&mut self, path: &Path) {
        let in_folder = || {
            self.folders
                .iter()
                .filter(|folder| path.starts_with(folder))
                .max()
                .map(PathBuf::as_path)
        };
        let root = find_root(folder_of(path))
            .or_else(in_folder)
            .or(self.root_of(path).map(PathBuf::as_path))
            .unwrap_or_else(|| loose_root(path))
            .to_owned();
        if !self.projects.contains_key(&root)
            && Project::new(&root, Arc::default(), self.files.clone()).place(path).is_some()
        {
            self.track(&root);
        }
    }

    pub(super) fn track(&mut self, root: &Path) {
        if self.projects.contains_key(root) {
            return;
        }
        let config_source = self.files.read(&root.join(config::FILE_NAME)).ok();
        let project = Arc::new(Project::new(
            root,
            self.load_config(root).unwrap_or_default(),
            self.files.clone(),
        ));
        let stale = Stale {
            due: Some(Instant::now()),
            paths: [root.to_owned()].into(),
            needs_walk: true,
            ..Stale::default()
        };
        self.projects.insert(
            root.to_owned(),
            Tracked {
                project,
                survey: Arc::default(),
                config_source,
                stale,
                in_progress: None,
                backlog: BTreeSet::new(),
            },
        );
    }

    pub(super) fn forget_unused_projects(&mut self) {
        let (folders, buffers) = (&self.folders, &self.buffers);
        self.projects.retain(|root, _| {
            folders.iter().any(|folder| folder.starts_with(root) || root.starts_with(folder))
                || buffers.keys().any(|path| path.starts_with(root))
        });
        self.withdraw_unwanted();
    }

    /// Whether the index is current, but for edits to `spared`. If not, its job is made due now.
    pub(super) fn hurry_index(&mut self, document: Option<&Path>, spared: Option<&Path>) -> bool {
        let root = document.map(|path| self.root_of(path).cloned());
        let mut is_current = true;
        for (_, tracked) in self
            .projects
            .iter_mut()
            .filter(|(own, _)| root.as_ref().is_none_or(|root| root.as_ref() == Some(own)))
        {
            let matters = |stale: &Stale| {
                stale.config.is_some()
                    || stale.for_index.iter().any(|path| Some(path.as_path()) != spared)
            };
            if !tracked.project.is_indexed
                || matters(&tracked.stale)
                || tracked.in_progress.as_ref().is_some_and(matters)
            {
                tracked.stale.due = tracked.stale.due.map(|_| Instant::now());
                is_current = false;
            }
        }
        is_current
    }

    pub(super) fn on_open(&mut self, path: &Path) {
        let is_watched = self.watcher.is_complete();
        for tracked in
            self.projects.values_mut().filter(|tracked| path.starts_with(&tracked.project.root))
        {
            let is_new =
                tracked.project.index.file(path).is_none() && tracked.project.place(path).is_some();
            if (tracked.project.is_indexed || tracked.in_progress.is_some())
                && (is_new || !is_watched)
            {
                tracked.stale.add(path, true, AFTER_DISK);
                tracked.stale.walk_again();
            }
        }
    }

    /// Notes an edit. `document` is the file as it is now, if an agent reads it.
    pub(super) fn on_edit(&mut self, path: &Path, document: Option<&Document>) {
        if name_of(path) == config::FILE_NAME {
            return self.reload_config(folder_of(path));
        }
        let Some(document) = document else { return };
        for tracked in
            self.projects.values_mut().filter(|tracked| path.starts_with(&tracked.project.root))
        {
            let known = tracked.project.index.file(path).and_then(|file| file.skill.as_deref());
            let alters_index = match document.kind() {
                Kind::Skill => {
                    tracked.in_progress.is_some()
                        || known.is_none_or(|known| *known != Skill::of(&self.files, document))
                }
                kind => kind != Kind::Bundled,
            };
            tracked.stale.add(path, alters_index, AFTER_TYPING);
        }
    }

    pub(super) fn on_close(&mut self, path: &Path, buffer: &Buffer) {
        if !self.is_in_workspace(path) || !self.files.exists(path) {
            self.published.withdraw(path, Some(&buffer.uri));
        }
        self.on_disk_change(
            path,
            if self.files.exists(path) { Touch::Content } else { Touch::Structure },
        );
        self.forget_unused_projects();
    }

    pub(super) fn on_disk_change(&mut self, path: &Path, touch: Touch) {
        self.set_files(self.files.reloaded());
        if let Some(buffer) = self.buffers.get_mut(path) {
            let source = buffer.reload(path);
            self.set_buffer(path, Some(source));
        }
        if name_of(path) == config::FILE_NAME {
            self.reload_config(folder_of(path));
        }
        let needs_walk = touch == Touch::Structure
            || name_of(path) == ".gitignore"
            || touch == Touch::Saved && !self.watcher.is_complete();
        for tracked in
            self.projects.values_mut().filter(|tracked| path.starts_with(&tracked.project.root))
        {
            let is_bundled = || {
                path.ancestors()
                    .any(|folder| tracked.project.index.file(&folder.join(SKILL_FILE)).is_some())
            };
            if needs_walk || path.extension().is_some() || is_bundled() {
                // Without a watcher, anything may have changed since the last save.
                let changed =
                    if touch == Touch::Saved && needs_walk { &tracked.project.root } else { path };
                tracked.stale.add(changed, true, AFTER_DISK);
                tracked.stale.needs_walk |= needs_walk;
            }
        }
    }

    pub(super) fn is_in_workspace(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }

    /// A broken configuration leaves the last good one in force.
    pub(super) fn reload_config(&mut self, root: &Path) {
        let source = self.files.read(&root.join(config::FILE_NAME)).ok();
        let Some(tracked) = self.projects.get_mut(root) else { return };
        if std::mem::replace(&mut tracked.config_source, source.clone()) != source
            && let Some(config) = self.load_config(root)
            && let Some(tracked) = self.projects.get_mut(root)
        {
            tracked.stale.config = Some(config);
            tracked.stale.add(root, true, AFTER_DISK);
            tracked.stale.walk_again();
        }
    }

    fn load_config(&mut self, root: &Path) -> Option<Arc<Config>> {
        let loaded = Config::load(&self.files, root, &rules::NAMES);
        self.publish_config_error(&root.join(config::FILE_NAME), loaded.as_ref().err());
        loaded.ok().map(Arc::new)
    }
}

/// The root for a file that is in no repository and no workspace folder.
fn loose_root(path: &Path) -> &Path {
    let folder = folder_of(path);
    let agent_folder = folder.ancestors().find(|above| {
        matches!(
            name_of(above),
            ".claude" | ".agents" | ".codex" | ".opencode" | ".gemini" | ".github" | ".cursor"
        )
    });
    let library = || folder.ancestors().take(4).find(|above| name_of(above) == "skills");
    let skill = || folder.ancestors().take(3).find(|above| above.join(SKILL_FILE).exists());
    agent_folder.or_else(library).map(folder_of).or_else(skill).unwrap_or(folder)
}
