//! The agent files of a project, with the little that other files need to know about each.
//! No file's text is kept.

mod layout;
mod names;
mod questions;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

pub(crate) use layout::AgentFile;
pub(super) use questions::Answers;

use super::{Project, Skill, Walk};
use crate::agents::Kind;
use crate::vfs::paths::{ancestors, below_by};
use crate::vfs::{Dependencies, SharedPath, Snapshot};
use layout::Layout;
use names::Names;
use questions::{AboutLayout, AboutNames, Asked};

#[derive(Clone, Default)]
pub(crate) struct Index {
    layout: Arc<Build<Layout>>,
    /// Made from that layout.
    names: Arc<Build<Names>>,
    asked: Option<Arc<Asked>>,
}

#[derive(Default)]
struct Build<T> {
    value: T,
    /// Tells one build from another.
    number: u64,
    /// What it was built from. `None` in the empty index.
    dependencies: Option<Dependencies>,
}

impl<T> Build<T> {
    fn new(project: &Project, build: impl FnOnce(&Project) -> T) -> Arc<Build<T>> {
        static BUILDS: AtomicU64 = AtomicU64::new(1);
        let (value, dependencies) =
            project.files.record(|files| build(&project.with_files(files.clone())));
        let number = BUILDS.fetch_add(1, Ordering::Relaxed);
        Arc::new(Build { value, number, dependencies: Some(dependencies) })
    }

    fn holds_in(&self, files: &Snapshot) -> bool {
        self.dependencies.as_ref().is_some_and(|dependencies| dependencies.hold_in(files))
    }
}

impl Index {
    pub(super) fn empty() -> Index {
        static NOTHING: LazyLock<Index> = LazyLock::new(Index::default);
        NOTHING.clone()
    }

    /// Of everything at or under `paths`.
    pub(super) fn new(project: &Project, paths: &[PathBuf]) -> Index {
        Index::of(project, Build::new(project, |project| Layout::new(project, paths)))
    }

    /// Of the skills at or under `paths`, and of the sorted `others`. It is never updated.
    pub(super) fn of_skills(project: &Project, paths: &[PathBuf], others: &[SharedPath]) -> Index {
        let is_wanted = |path: &SharedPath| {
            Kind::of_path(path).is_some_and(|named| named.kind == Kind::Skill)
                || others.binary_search(path).is_ok()
        };
        Index::of(project, Build::new(project, |it| Layout::of_some(it, paths, is_wanted)))
    }

    /// For the files of `project`, with only those parts built again that would now differ.
    pub(super) fn updated(&self, project: &Project) -> Index {
        if !self.layout.holds_in(&project.files) {
            Index::new(project, &self.walk().roots)
        } else if !self.names.holds_in(&project.files) {
            Index::of(project, Arc::clone(&self.layout))
        } else {
            self.clone()
        }
    }

    fn of(project: &Project, layout: Arc<Build<Layout>>) -> Index {
        let names = Build::new(project, |project| Names::new(project, &layout.value));
        Index { layout, names, asked: None }
    }

    /// Differs from that of any index with other files or places.
    pub(crate) fn layout_number(&self) -> u64 {
        self.layout.number
    }

    pub(crate) fn walk(&self) -> &Walk {
        &self.layout(|| AboutLayout::Everything).walk
    }

    /// The folders below the root that have a configuration of their own.
    pub(crate) fn nested_projects(&self) -> &[PathBuf] {
        &self.layout(|| AboutLayout::Everything).nested_projects
    }

    pub(crate) fn files(&self) -> &[AgentFile] {
        &self.layout(|| AboutLayout::Everything).files
    }

    pub(crate) fn file(&self, path: &Path) -> Option<&AgentFile> {
        self.layout(|| AboutLayout::File(path.into())).file(path)
    }

    /// The files that the walk found below a folder.
    pub(crate) fn files_under(&self, folder: &Path) -> impl Iterator<Item = &AgentFile> + use<'_> {
        self.layout(|| AboutLayout::Under(folder.into())).files_under(folder).iter()
    }

    /// Each file of a kind once, however many links lead to it.
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &AgentFile> {
        self.files().iter().filter(move |file| file.role.kind == kind && file.alias_of.is_none())
    }

    /// Each skill once, in the order of their paths.
    pub(crate) fn skills(&self) -> impl Iterator<Item = &Arc<Skill>> {
        self.placed_skills().map(|(_, skill)| skill)
    }

    pub(crate) fn placed_skills(&self) -> impl Iterator<Item = (&AgentFile, &Arc<Skill>)> {
        self.names(|| AboutNames::Everything).skills(&self.layout.value)
    }

    pub(crate) fn skill_at(&self, path: &Path) -> Option<&Arc<Skill>> {
        self.names(|| AboutNames::At(path.into())).skill_at(&self.layout.value, path)
    }

    pub(crate) fn skills_named(&self, name: &str) -> &[Arc<Skill>] {
        self.names(|| AboutNames::Name(name.to_owned())).skills_named(name)
    }

    /// The skill of this name that lies closest to the file `from`.
    pub(crate) fn skill_near(&self, name: &str, from: &Path) -> Option<&Arc<Skill>> {
        let named = self.skills_named(name);
        let first_in = |at: &Path| {
            let own = named.binary_search_by(|skill| skill.path.as_os_str().cmp(at.as_os_str()));
            own.ok()
                .map(|number| &named[number])
                .or(below_by(named, at, |skill| &skill.path).first())
        };
        match named {
            [] | [_] => named.first(),
            [first, ..] => ancestors(from).find_map(first_in).or(Some(first)),
        }
    }

    /// Whether a skill, a command or a subagent is called this.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let names = self.names(|| AboutNames::Name(name.to_owned()));
        names.by_name.contains_key(name) || names.others.contains(name)
    }

    /// What skills, commands and subagents are called.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &str> {
        let names = self.names(|| AboutNames::Everything);
        names.by_name.keys().chain(&names.others).map(String::as_str)
    }

    /// The skill that `name` is a typo of or, with `or_renamed`, an earlier name of.
    pub(crate) fn similar_skill(&self, name: &str, or_renamed: bool) -> Option<&str> {
        self.names(|| AboutNames::Similar(name.to_owned(), or_renamed)).similar(name, or_renamed)[0]
    }

    /// Likewise, or else such a command or subagent.
    pub(crate) fn similar_name(&self, name: &str, or_renamed: bool) -> Option<&str> {
        let names = self.names(|| AboutNames::Similar(name.to_owned(), or_renamed));
        names.similar(name, or_renamed).into_iter().flatten().next()
    }

    /// The subagents by name.
    pub(crate) fn subagents(&self) -> &[(String, PathBuf)] {
        &self.names(|| AboutNames::Subagents).subagents
    }
}
