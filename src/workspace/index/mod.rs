//! The agent files of a project, with the little that other files need to know about each.
//! No file's text is kept.

mod build;
mod names;
mod questions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use questions::Answers;

use super::{Place, Skill, Walk};
use crate::agents::Kind;
use crate::vfs::paths::{OwnedKey, key};
use crate::vfs::{Lookups, Snapshot};
use names::Names;
use questions::{Asked, Question};

#[derive(Debug, Clone, Hash)]
pub(crate) struct AgentFile {
    pub path: PathBuf,
    pub place: Place,
    /// The other path under which this same file is indexed and checked.
    pub alias_of: Option<PathBuf>,
    pub skill: Option<Arc<Skill>>,
}

#[derive(Clone)]
pub(crate) struct Index {
    contents: Arc<Contents>,
    /// What it was built from. `None` for the empty index.
    lookups: Option<Arc<Lookups>>,
    asked: Option<Arc<Asked>>,
}

#[derive(Default)]
struct Contents {
    /// Tells one build from another.
    number: u64,
    walk: Arc<Walk>,
    files: Vec<AgentFile>,
    by_path: FxHashMap<OwnedKey, usize>,
    /// Skills under their name, and under their folder's name if that differs.
    by_name: FxHashMap<String, Vec<Arc<Skill>>>,
    nested_projects: Vec<PathBuf>,
    subagents: Vec<(String, PathBuf)>,
    /// What commands and subagents are called, which a reference to a skill looks just like.
    other_names: FxHashSet<String>,
    sorted_names: Names,
    /// How many of `files` come from the walk, and so are in its order.
    walked: usize,
}

impl Index {
    pub(super) fn empty() -> Index {
        static NOTHING: LazyLock<Arc<Contents>> = LazyLock::new(Arc::default);
        Index { contents: Arc::clone(&NOTHING), lookups: None, asked: None }
    }

    /// Whether it would be built just the same from `files`.
    pub(super) fn holds_in(&self, files: &Snapshot) -> bool {
        self.lookups.as_ref().is_some_and(|lookups| lookups.hold_in(files))
    }

    pub(crate) fn walk(&self) -> &Walk {
        &self.ask(|| Question::Everything).walk
    }

    /// The folders below the root that have a configuration of their own.
    pub(crate) fn nested_projects(&self) -> &[PathBuf] {
        &self.ask(|| Question::Everything).nested_projects
    }

    pub(crate) fn files(&self) -> &[AgentFile] {
        &self.ask(|| Question::Everything).files
    }

    pub(crate) fn file(&self, path: &Path) -> Option<&AgentFile> {
        self.ask(|| Question::File(path.to_owned())).file(path)
    }

    /// Each file of a kind once, however many links lead to it.
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &AgentFile> {
        self.ask(|| Question::Everything).of_kind(kind)
    }

    /// Each skill once, in the order of their paths.
    pub(crate) fn skills(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.ask(|| Question::Everything).skills()
    }

    pub(crate) fn has_skills(&self) -> bool {
        !self.ask(|| Question::AnySkill).by_name.is_empty()
    }

    pub(crate) fn skills_named(&self, name: &str) -> &[Arc<Skill>] {
        self.ask(|| Question::Name(name.to_owned())).skills_named(name)
    }

    /// The skill of this name that lies closest to the file `from`.
    pub(crate) fn skill_near(&self, name: &str, from: &Path) -> Option<&Arc<Skill>> {
        let shared =
            |skill: &&Arc<Skill>| skill.path.iter().zip(from).take_while(|(a, b)| a == b).count();
        self.skills_named(name).iter().rev().max_by_key(shared)
    }

    /// Whether a skill, a command or a subagent is called this.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let contents = self.ask(|| Question::Name(name.to_owned()));
        contents.by_name.contains_key(name) || contents.other_names.contains(name)
    }

    /// The skill that `name` is a slip for or, with `or_renamed`, an earlier name of.
    pub(crate) fn similar_skill(&self, name: &str, or_renamed: bool) -> Option<&str> {
        let contents = self.ask(|| Question::Similar(name.to_owned(), or_renamed));
        contents.sorted_names.closest(name, or_renamed)
    }

    /// The files that the walk found below a folder.
    pub(crate) fn files_under(&self, folder: &Path) -> impl Iterator<Item = &AgentFile> + use<'_> {
        self.ask(|| Question::Under(folder.to_owned())).files_under(folder).iter()
    }

    /// The subagents by name.
    pub(crate) fn subagents(&self) -> &[(String, PathBuf)] {
        &self.ask(|| Question::Subagents).subagents
    }
}

impl Contents {
    fn file(&self, path: &Path) -> Option<&AgentFile> {
        self.by_path.get(key(path)).map(|&index| &self.files[index])
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &AgentFile> {
        self.files.iter().filter(move |file| file.place.kind == kind && file.alias_of.is_none())
    }

    fn skills(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.of_kind(Kind::Skill).filter_map(|file| file.skill.as_ref())
    }

    fn skills_named(&self, name: &str) -> &[Arc<Skill>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    fn files_under(&self, folder: &Path) -> &[AgentFile] {
        let (files, prefix) = (&self.files[..self.walked], folder.join("").into_os_string());
        let from = &files[files.partition_point(|file| *file.path.as_os_str() < *prefix)..];
        &from[..from.partition_point(|file| file.path.starts_with(&prefix))]
    }
}
