//! Makes an index from a walk and the load plans.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::{AgentFile, Contents, Index};
use crate::agents::{Kind, Targets};
use crate::vfs::paths::{folder_of, is_markdown, key, name_of};
use crate::workspace::walk::is_excluded;
use crate::workspace::{Document, Place, Project, Skill, Walk};

impl Index {
    /// Of everything at or under `paths`.
    pub(in crate::workspace) fn new(project: &Project, paths: &[PathBuf]) -> Index {
        let (contents, lookups) =
            project.files.record(|files| Contents::new(&project.with_files(files.clone()), paths));
        Index { contents: Arc::new(contents), lookups: Some(Arc::new(lookups)), asked: None }
    }
}

impl Contents {
    fn new(project: &Project, paths: &[PathBuf]) -> Contents {
        static BUILDS: AtomicU64 = AtomicU64::new(1);
        let walk = Walk::of(project, paths);
        let describe = |path: &PathBuf| {
            let place = Place::of(project, path)?;
            let skill = (place.kind == Kind::Skill).then(|| Skill::at(project, path)).flatten();
            Some(AgentFile { path: path.clone(), place, alias_of: None, skill })
        };
        let files: Vec<AgentFile> = walk.files.par_iter().filter_map(describe).collect();
        let numbered = files.iter().enumerate();
        let mut contents = Contents {
            number: BUILDS.fetch_add(1, Ordering::Relaxed),
            by_path: numbered.map(|(index, file)| (key(&file.path).to_owned(), index)).collect(),
            walked: files.len(),
            nested_projects: walk.nested_projects(&project.root),
            walk,
            files,
            ..Contents::default()
        };
        contents.merge_aliases(project);
        contents.add_planned(project);
        contents.follow_imports(project);
        contents.collect_names(project);
        contents
    }

    /// A file that links lead to is checked once, for the targets of all its paths.
    fn merge_aliases(&mut self, project: &Project) {
        let links: FxHashSet<&Path> = self.walk.links.iter().map(PathBuf::as_path).collect();
        let real_root = project.files.real_path(&project.root);
        let mut first_alias: FxHashMap<PathBuf, usize> = FxHashMap::default();
        for alias in 0..self.files.len() {
            let path = &self.files[alias].path;
            if links.is_empty() || !path.ancestors().any(|ancestor| links.contains(ancestor)) {
                continue;
            }
            let real = project.files.real_path(path);
            let own = real
                .strip_prefix(&real_root)
                .ok()
                .and_then(|inside| self.by_path.get(key(&project.root.join(inside))));
            let linked = self.files[alias].place.clone();
            let own = own.copied().filter(|&own| self.files[own].place.kind == linked.kind);
            let primary = own.unwrap_or_else(|| *first_alias.entry(real).or_insert(alias));
            if primary != alias {
                self.files[alias].alias_of = Some(self.files[primary].path.clone());
                let place = &mut self.files[primary].place;
                place.targets = place.targets.and(linked.targets);
                place.bystanders = place.bystanders.without(linked.targets);
                place.loaded_by = place.loaded_by.and(linked.loaded_by);
                for (agent, depth) in linked.importers {
                    place.add_importer(agent, depth);
                }
            }
        }
    }

    /// Adds the files that a plan sends although their names alone do not say so.
    fn add_planned(&mut self, project: &Project) {
        let planned = self.files.iter().filter(|file| file.place.kind.is_planned());
        let folders = planned.map(|file| file.place.working_folder(project, &file.path));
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
                                && !is_excluded(project, path, false)
                    };
                    if load.is_sent && load.depth == 0 && is_searched() {
                        let place = &mut self.entry(path, Kind::Instructions).place;
                        // Its name may make it the file of another agent, which is no target.
                        if place.targets.is_empty() {
                            (place.kind, place.targets) = (Kind::Instructions, agent.into());
                            place.follow_plans(project, path, Targets::NONE);
                        }
                        place.loaded_by = place.loaded_by.and(agent);
                    }
                }
            }
        }
    }

    fn follow_imports(&mut self, project: &Project) {
        for index in 0..self.files.len() {
            let AgentFile { path, place, .. } = &self.files[index];
            if place.importers.is_empty() || !place.kind.is_planned() {
                continue;
            }
            let (cwd, path) = (place.working_folder(project, path).to_owned(), path.clone());
            for (agent, _) in place.importers.clone().into_iter().filter(|&(_, depth)| depth == 0) {
                let (imports, at_start) =
                    (project.imports(agent, &path), project.loads(agent, &cwd));
                for import in imports.all().iter().filter(|load| load.depth > 0 && load.is_sent) {
                    let kind =
                        if is_markdown(&import.path) { Kind::Imported } else { Kind::ImportedText };
                    let place = &mut self.entry(&import.path, kind).place;
                    place.add_importer(agent, import.depth);
                    if place.kind == kind {
                        place.targets = place.targets.and(agent);
                    }
                    if at_start.find(&import.real_path).is_some_and(|load| load.is_sent) {
                        place.loaded_by = place.loaded_by.and(agent);
                    }
                }
            }
        }
    }

    /// The file at `path`, which is added as one of this kind if it is new.
    fn entry(&mut self, path: &Path, kind: Kind) -> &mut AgentFile {
        let index = *self.by_path.entry(key(path).to_owned()).or_insert_with(|| {
            let place = Place::plain(kind, Targets::NONE);
            self.files.push(AgentFile {
                path: path.to_owned(),
                place,
                alias_of: None,
                skill: None,
            });
            self.files.len() - 1
        });
        &mut self.files[index]
    }

    fn collect_names(&mut self, project: &Project) {
        let mut by_name: FxHashMap<String, Vec<Arc<Skill>>> = FxHashMap::default();
        for skill in self.skills() {
            for name in skill.names() {
                by_name.entry(name.to_owned()).or_default().push(Arc::clone(skill));
            }
        }
        self.by_name = by_name;
        let named =
            |file: &AgentFile| Some((subagent_name(project, &file.path)?, file.path.clone()));
        let subagents = self
            .files
            .iter()
            .filter(|file| file.place.kind.is_subagent() && file.alias_of.is_none());
        self.subagents = subagents.filter_map(named).collect();
        let others = self.files.iter().filter(|file| file.place.kind.owner().is_some());
        let stems = others.filter_map(|file| name_of(&file.path).split('.').next());
        self.other_names = stems
            .chain(self.subagents.iter().map(|(name, _)| name.as_str()))
            .map(str::to_owned)
            .collect();
        self.sorted_names = Names::new(self.skills().map(|skill| skill.name.as_str()));
    }
}

fn subagent_name(project: &Project, path: &Path) -> Option<String> {
    project.cached(path.to_owned(), |project, path| {
        let place = Place::plain(Kind::ClaudeSubagent, Targets::NONE);
        let document = Document::new(path, place, project.files.read(path).ok()?);
        document.field_text("name").map(str::to_owned)
    })
}
