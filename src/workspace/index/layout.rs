//! Which files the agents read, from a walk and the load plans. Typing seldom changes it.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::agents::{Kind, Targets};
use crate::vfs::SharedPath;
use crate::vfs::paths::{below, folder_of, is_markdown, key};
use crate::workspace::{FileRole, Project, Walk};

#[derive(Debug, Clone, Hash)]
pub(crate) struct AgentFile {
    pub path: SharedPath,
    /// The files in one skill's folder share theirs.
    pub role: Arc<FileRole>,
    /// The other path under which this same file is indexed and checked.
    pub alias_of: Option<SharedPath>,
}

#[derive(Default)]
pub(super) struct Layout {
    pub walk: Arc<Walk>,
    pub files: Vec<AgentFile>,
    pub nested_projects: Vec<PathBuf>,
    /// Indices into `files`.
    by_path: HashTable<usize>,
    /// How many of `files` come from the walk, and so are in its order.
    walked: usize,
}

impl AsRef<Path> for AgentFile {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl Layout {
    /// Of everything at or under `paths`.
    pub(super) fn new(project: &Project, paths: &[PathBuf]) -> Layout {
        let mut layout = Layout::of_some(project, paths, |_| true);
        layout.add_planned(project);
        layout.follow_imports(project);
        layout.files.shrink_to_fit();
        layout
    }

    /// Of the files that `is_wanted` and that agents read for their names. Only an instruction file
    /// among them costs a load plan.
    pub(super) fn of_some(
        project: &Project,
        paths: &[PathBuf],
        is_wanted: impl Fn(&SharedPath) -> bool + Sync,
    ) -> Layout {
        let walk = Walk::of(project, paths);
        let role = |path| is_wanted(path).then(|| FileRole::of(project, path)).flatten();
        let roles: Vec<_> = walk.files.par_iter().map(role).collect();
        let mut layout = Layout {
            walk: Arc::clone(&walk),
            files: Vec::with_capacity(roles.len()),
            nested_projects: walk.nested_projects(&project.root),
            by_path: HashTable::with_capacity(roles.len()),
            walked: roles.iter().flatten().count(),
        };
        for (path, role) in walk.files.iter().zip(roles) {
            if let Some(role) = role {
                layout.push(path.clone(), role);
            }
        }
        layout.merge_aliases(project);
        layout
    }

    /// Its place in `files`.
    pub(super) fn number_of(&self, path: &Path) -> Option<usize> {
        self.by_path.find(hash_of(path), |&it| key(&self.files[it].path) == key(path)).copied()
    }

    pub(super) fn file(&self, path: &Path) -> Option<&AgentFile> {
        self.number_of(path).map(|number| &self.files[number])
    }

    pub(super) fn files_under(&self, folder: &Path) -> &[AgentFile] {
        below(&self.files[..self.walked], folder)
    }

    /// A file that links lead to is checked once, for the targets of all its paths.
    fn merge_aliases(&mut self, project: &Project) {
        let mut is_linked = vec![false; self.files.len()];
        for link in &self.walk.links {
            let linked = self.file(link).into_iter().chain(self.files_under(link));
            linked
                .filter_map(|file| self.number_of(&file.path))
                .for_each(|it| is_linked[it] = true);
        }
        let real_root = project.files.real_path(&project.root);
        let mut first_alias: FxHashMap<PathBuf, usize> = FxHashMap::default();
        for alias in (0..self.files.len()).filter(|&number| is_linked[number]) {
            let real = project.files.real_path(&self.files[alias].path);
            let own = real
                .strip_prefix(&real_root)
                .ok()
                .and_then(|inside| self.number_of(&project.root.join(inside)));
            let linked = self.files[alias].role.clone();
            let own = own.filter(|&own| self.files[own].role.kind == linked.kind);
            let primary = own.unwrap_or_else(|| *first_alias.entry(real).or_insert(alias));
            if primary != alias {
                self.files[alias].alias_of = Some(self.files[primary].path.clone());
                let role = Arc::make_mut(&mut self.files[primary].role);
                role.targets = role.targets.union(linked.targets);
                role.is_linked_in |= linked.installed_in.is_some();
                role.bystanders = role.bystanders.without(linked.targets);
                role.loaded_by = role.loaded_by.union(linked.loaded_by);
                for (agent, depth) in linked.importers.iter().copied() {
                    role.add_importer(agent, depth);
                }
            }
        }
    }

    /// Adds the files that a plan sends although their names alone do not say so.
    fn add_planned(&mut self, project: &Project) {
        let planned = self.files.iter().filter(|file| file.role.kind.is_planned());
        let folders = planned.map(|file| file.role.working_folder(project, &file.path));
        let folders: BTreeSet<PathBuf> =
            folders.chain([project.root.as_path()]).map(Path::to_owned).collect();
        for folder in &folders {
            for (agent, _) in project.agents().models() {
                for load in project.loads(agent, folder).all() {
                    let path = &load.path;
                    let is_searched = || {
                        self.walk.has_file(path)
                            || self.walk.has_folder(folder_of(path))
                                && !project.is_ignored(path)
                                && !project.is_excluded(path, false)
                    };
                    if load.is_sent && load.depth == 0 && is_searched() {
                        let role = self.entry(path, Kind::Instructions);
                        // Its name may make it the file of another agent, which is no target.
                        if role.targets.is_empty() {
                            (role.kind, role.targets) = (Kind::Instructions, agent.into());
                            role.follow_plans(project, path, Targets::NONE);
                        }
                        role.loaded_by = role.loaded_by.union(agent);
                    }
                }
            }
        }
    }

    fn follow_imports(&mut self, project: &Project) {
        for index in 0..self.files.len() {
            let AgentFile { path, role, .. } = &self.files[index];
            if role.importers.is_empty() || !role.kind.is_planned() {
                continue;
            }
            let (cwd, path) = (role.working_folder(project, path).to_owned(), path.clone());
            for (agent, _) in role.importers.clone().into_iter().filter(|&(_, depth)| depth == 0) {
                let (imports, at_start) =
                    (project.imports(agent, &path), project.loads(agent, &cwd));
                for import in imports.all().iter().filter(|load| load.depth > 0 && load.is_sent) {
                    let kind =
                        if is_markdown(&import.path) { Kind::Imported } else { Kind::ImportedText };
                    let role = self.entry(&import.path, kind);
                    role.add_importer(agent, import.depth);
                    if role.kind == kind {
                        role.targets = role.targets.union(agent);
                    }
                    if at_start.find(&import.real_path).is_some_and(|load| load.is_sent) {
                        role.loaded_by = role.loaded_by.union(agent);
                    }
                }
            }
        }
    }

    /// The place of the file at `path`, which is added as one of this kind if it is new.
    fn entry(&mut self, path: &Path, kind: Kind) -> &mut FileRole {
        let new = || FileRole::plain(kind, Targets::NONE);
        let number = self.number_of(path).unwrap_or_else(|| self.push(path.into(), new()));
        Arc::make_mut(&mut self.files[number].role)
    }

    fn push(&mut self, path: SharedPath, role: FileRole) -> usize {
        let (number, hash) = (self.files.len(), hash_of(&path));
        let last = self.files.last().map(|file| &file.role).filter(|&last| **last == role);
        let role = last.cloned().unwrap_or_else(|| Arc::new(role));
        self.files.push(AgentFile { path, role, alias_of: None });
        self.by_path.insert_unique(hash, number, |&it| hash_of(&self.files[it].path));
        number
    }
}

fn hash_of(path: &Path) -> u64 {
    FxBuildHasher.hash_one(key(path))
}
