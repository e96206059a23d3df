//! The projects that the editor has to do with, indexed for one of its states.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;

use super::editor::Editor;
use super::roots::Root;
use crate::rules::{self, CheckMode, ProjectFindings};
use crate::syntax::Source;
use crate::vfs::Snapshot;
use crate::vfs::paths::is_within;
use crate::workspace::config::{self, ConfigError};
use crate::workspace::{Config, Project};

pub(super) struct Analysis {
    pub editor: Arc<Editor>,
    /// By root.
    pub projects: BTreeMap<PathBuf, Tracked>,
    /// The others that have been asked for, so that what is worked out for them lasts.
    unindexed: DashMap<Root, Tracked>,
}

#[derive(Clone)]
pub(super) struct Tracked {
    pub project: Project,
    pub project_findings: Arc<ProjectFindings>,
    /// While the configuration is broken, the last good one stays in force.
    pub config_error: Option<ConfigError>,
    pub root: Root,
    config_source: Option<Arc<Source>>,
}

impl Analysis {
    /// Of no state at all, for the time before the first.
    pub(super) fn none(editor: &Editor) -> Analysis {
        Analysis::of(Arc::new(Editor { number: 0, ..editor.clone() }), BTreeMap::new())
    }

    fn of(editor: Arc<Editor>, projects: BTreeMap<PathBuf, Tracked>) -> Analysis {
        Analysis { editor, projects, unindexed: DashMap::new() }
    }

    /// Works out again only what `editor` has changed. `on_root` hears of a project before its walk.
    pub(super) fn updated(&self, editor: Arc<Editor>, on_root: impl Fn(&Root)) -> Analysis {
        let files = &editor.files;
        let mut open: BTreeMap<PathBuf, Vec<&PathBuf>> = BTreeMap::new();
        let mut roots = Vec::new();
        for path in editor.buffers.keys() {
            let Tracked { project, root, .. } = self.project_of(&editor, path);
            if project.with_files(files.clone()).role(path).is_some() {
                open.entry(root.path.clone()).or_default().push(path);
                roots.push(root);
            }
        }
        roots.extend(editor.folders.iter().map(|folder| Root::of_folder(files, folder)));
        let mut projects = BTreeMap::new();
        while let Some(root) = roots.pop() {
            if projects.contains_key(&root.path) {
                continue;
            }
            on_root(&root);
            let open = open.remove(&root.path).unwrap_or_default();
            let tracked = self.tracked(files, &root).updated(files, &open);
            let nested = tracked.project.index.nested_projects();
            roots.extend(
                nested.iter().filter(|at| editor.is_in_workspace(at)).map(|at| Root::at(at)),
            );
            projects.insert(root.path, tracked);
        }
        Analysis::of(editor, projects)
    }

    /// A file's project as it was analysed, or else without an index.
    pub(super) fn project_of(&self, editor: &Editor, path: &Path) -> Tracked {
        self.tracked(&editor.files, &Root::of_file(editor, path))
    }

    pub(super) fn is_reconfigured_since(&self, earlier: &Analysis) -> bool {
        self.projects.iter().any(|(root, Tracked { project, .. })| {
            let before = earlier.projects.get(root);
            before.is_some_and(|before| !Arc::ptr_eq(&before.project.config, &project.config))
        })
    }

    /// The root of the innermost project around a path.
    pub(super) fn owner_of(&self, path: &Path) -> Option<&PathBuf> {
        self.projects.keys().rfind(|root| is_within(path, root))
    }

    fn tracked(&self, files: &Snapshot, root: &Root) -> Tracked {
        let known = self.projects.get(&root.path).filter(|known| known.root == *root).cloned();
        let new = || {
            let project = open(files, root, Config::default());
            let (project_findings, root) = (Arc::default(), root.clone());
            Tracked { project, project_findings, config_error: None, root, config_source: None }
                .configured(files)
        };
        known.unwrap_or_else(|| self.unindexed.entry(root.clone()).or_insert_with(new).clone())
    }
}

impl Tracked {
    fn configured(mut self, files: &Snapshot) -> Tracked {
        let source = files.read(&self.root.path.join(config::FILE_NAME)).ok();
        if std::mem::replace(&mut self.config_source, source) != self.config_source {
            let loaded = Config::load(files, &self.root.path, &rules::NAMES);
            self.config_error =
                loaded.map(|config| self.project = open(files, &self.root, config)).err();
        }
        self
    }

    /// An `open` file is checked even where the walk passes it by.
    fn updated(self, files: &Snapshot, open: &[&PathBuf]) -> Tracked {
        let mut tracked = self.configured(files);
        let project = tracked.project.with_files(files.clone());
        let mut paths = tracked.root.searched(files);
        let walk = project.walk(&paths);
        let passed_by = open.iter().filter(|path| !walk.has_file(path) && files.exists(path));
        paths.extend(passed_by.map(|&path| path.clone()));
        tracked.project = if project.is_indexed && project.index.walk().roots == paths {
            project.updated(files.clone())
        } else {
            project.indexed(&paths)
        };
        let project_findings =
            tracked.project_findings.updated(&tracked.project, CheckMode::Editor);
        if !project_findings.is(&tracked.project_findings) {
            tracked.project_findings = Arc::new(project_findings);
        }
        tracked
    }
}

fn open(files: &Snapshot, root: &Root, config: Config) -> Project {
    let open = if root.is_loose { Project::loose } else { Project::new };
    open(&root.path, Arc::new(config), files.clone())
}
