//! The agent files of a project, with the little that other files need to know about each.
//! No file's text is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::paths::{OwnedKey, folder_of, is_markdown, key, name_of};
use super::{Document, Kind, Place, Project, Skill, Walk};
use crate::agents::{Files, SKILL_FILE, Target};

#[derive(Debug, Clone)]
pub struct AgentFile {
    pub path: PathBuf,
    pub place: Place,
    /// The other path under which this same file is indexed and checked.
    pub alias_of: Option<PathBuf>,
    pub skill: Option<Arc<Skill>>,
    /// For an imported file: who imports it, in how many hops.
    pub import_depths: Vec<(Target, usize)>,
}

#[derive(Default)]
pub struct Index {
    pub walk: Arc<Walk>,
    files: Vec<AgentFile>,
    by_path: FxHashMap<OwnedKey, usize>,
    /// Skills under their name, and under their folder's name if that differs.
    by_name: FxHashMap<String, Vec<Arc<Skill>>>,
    subagents: Vec<(String, PathBuf)>,
    /// What commands and subagents are called, which a reference to a skill looks just like.
    other_names: FxHashSet<String>,
    sorted_names: Names,
    /// How many of `files` come from the walk, and so are in its order.
    walked: usize,
}

impl Index {
    /// `known` gives a skill's summary if it is still good, which saves reading the file.
    pub(super) fn new(
        project: &Project,
        walk: Arc<Walk>,
        known: &(dyn Fn(&Path) -> Option<Arc<Skill>> + Sync),
    ) -> Index {
        let skill_files = walk.files.iter().filter(|path| name_of(path) == SKILL_FILE);
        let skill_folders: FxHashSet<_> = skill_files.map(|path| key(folder_of(path))).collect();
        let walked: FxHashSet<_> = walk.folders.iter().map(|path| key(path)).collect();
        let has_skill = |folder: &Path| {
            let key = key(folder);
            skill_folders.contains(key) || !walked.contains(key) && project.has_skill(folder)
        };
        let describe = |path: &PathBuf| {
            let place = Place::of(project, path, &has_skill)?;
            let read = || {
                let document = Document::new(path, place.clone(), project.files.read(path).ok()?);
                Some(Arc::new(Skill::of(&*project.files, &document)))
            };
            let skill = (place.kind == Kind::Skill).then(|| known(path).or_else(read)).flatten();
            Some(AgentFile {
                path: path.clone(),
                place,
                alias_of: None,
                skill,
                import_depths: Vec::new(),
            })
        };
        let files: Vec<AgentFile> = walk.files.par_iter().filter_map(describe).collect();
        let by_path = files
            .iter()
            .enumerate()
            .map(|(index, file)| (key(&file.path).to_owned(), index))
            .collect();
        let mut index = Index { walk, walked: files.len(), files, by_path, ..Index::default() };
        index.merge_aliases(project);
        index.follow_imports(project);
        index.collect_names(project);
        index
    }

    pub fn files(&self) -> &[AgentFile] {
        &self.files
    }

    pub fn file(&self, path: &Path) -> Option<&AgentFile> {
        self.by_path.get(key(path)).map(|&index| &self.files[index])
    }

    /// Each file of a kind once, however many links lead to it.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &AgentFile> {
        self.files.iter().filter(move |file| file.place.kind == kind && file.alias_of.is_none())
    }

    /// Each skill once, in the order of their paths.
    pub fn skills(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.of_kind(Kind::Skill).filter_map(|file| file.skill.as_ref())
    }

    pub fn skills_named(&self, name: &str) -> &[Arc<Skill>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The skill of this name that lies closest to the file `from`.
    pub fn skill_near(&self, name: &str, from: &Path) -> Option<&Arc<Skill>> {
        let shared =
            |skill: &&Arc<Skill>| skill.path.iter().zip(from).take_while(|(a, b)| a == b).count();
        self.skills_named(name).iter().rev().max_by_key(shared)
    }

    /// Whether a skill, a command or a subagent is called this.
    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name) || self.other_names.contains(name)
    }

    /// The skill that `name` is a slip for or, with `or_renamed`, an earlier name of.
    pub fn similar_skill(&self, name: &str, or_renamed: bool) -> Option<&str> {
        self.sorted_names.closest(name, or_renamed)
    }

    /// The files that the walk found below a folder.
    pub fn files_under(&self, folder: &Path) -> impl Iterator<Item = &AgentFile> {
        let (files, prefix) = (&self.files[..self.walked], folder.join("").into_os_string());
        let first = files.partition_point(|file| file.path.as_os_str() < prefix.as_os_str());
        files[first..].iter().take_while(move |file| file.path.starts_with(&prefix))
    }

    /// Claude Code's subagents by name.
    pub fn subagents(&self) -> &[(String, PathBuf)] {
        &self.subagents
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
            let Place { kind, targets, .. } = self.files[alias].place;
            let own = own.copied().filter(|&own| self.files[own].place.kind == kind);
            let primary = own.unwrap_or_else(|| *first_alias.entry(real).or_insert(alias));
            if primary != alias {
                self.files[alias].alias_of = Some(self.files[primary].path.clone());
                let place = &mut self.files[primary].place;
                place.targets = place.targets.and(targets);
                place.bystanders = place.bystanders.without(targets);
            }
        }
    }

    fn follow_imports(&mut self, project: &Project) {
        let mut imported = Vec::new();
        for file in self
            .files
            .iter()
            .filter(|file| matches!(file.place.kind, Kind::Instructions | Kind::ClaudeRule))
        {
            for (agent, model) in project.importers(&file.path, &file.place).models() {
                let loaded =
                    model.with_imports(&project.environment(agent, &project.root), &file.path);
                imported.extend(
                    loaded.into_iter().skip(1).map(|import| (import.path, agent, import.depth)),
                );
            }
        }
        for (path, agent, depth) in imported.into_iter().filter(|(path, ..)| is_markdown(path)) {
            let index = *self.by_path.entry(key(&path).to_owned()).or_insert_with(|| {
                let place = Place::plain(Kind::Imported, agent.into());
                self.files.push(AgentFile {
                    path,
                    place,
                    alias_of: None,
                    skill: None,
                    import_depths: Vec::new(),
                });
                self.files.len() - 1
            });
            let file = &mut self.files[index];
            file.import_depths.push((agent, depth));
            if file.place.kind == Kind::Imported {
                file.place.targets = file.place.targets.and(agent);
            }
        }
    }

    fn collect_names(&mut self, project: &Project) {
        let mut by_name: FxHashMap<String, Vec<Arc<Skill>>> = FxHashMap::default();
        for skill in self.skills() {
            for name in skill.names() {
                by_name.entry(name.to_owned()).or_default().push(Arc::clone(skill));
            }
        }
        self.by_name = by_name;
        let named = |file: &AgentFile| {
            let document =
                Document::new(&file.path, file.place.clone(), project.files.read(&file.path).ok()?);
            Some((document.field_text("name")?.to_owned(), file.path.clone()))
        };
        self.subagents = self.of_kind(Kind::ClaudeSubagent).filter_map(named).collect();
        let others = self.files.iter().filter(|file| file.place.kind.owner().is_some());
        let stems = others.filter_map(|file| name_of(&file.path).split('.').next());
        self.other_names = stems
            .chain(self.subagents.iter().map(|(name, _)| name.as_str()))
            .map(str::to_owned)
            .collect();
        self.sorted_names = Names::new(self.skills().map(|skill| skill.name.as_str()));
    }
}
