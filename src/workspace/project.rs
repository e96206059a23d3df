use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ancestors::Ancestors;
use super::reads::Origin;
use super::{Base, Config, Document, FileRole, Index, Skill};
use crate::agents::{
    self, Environment, Kind, Length, Limits, Model, Profile, Target, Targets, spec,
};
use crate::syntax::Frontmatter;
use crate::vfs::paths::{is_within, relative};
use crate::vfs::{REPOSITORY_MARKER, SharedPath, Snapshot};

/// A project in one snapshot of the files. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Project {
    pub root: PathBuf,
    pub config: Arc<Config>,
    pub files: Snapshot,
    /// Empty until the project has been walked. It may be that of an earlier snapshot.
    pub index: Index,
    pub is_indexed: bool,
    /// The earlier state that it is compared with.
    pub base: Option<Arc<Base>>,
    pub(super) origin: Arc<Origin>,
}

impl Project {
    /// A project that can judge one file at a time. It has read nothing yet.
    pub(crate) fn new(root: &Path, config: Arc<Config>, files: Snapshot) -> Project {
        let origin = Origin { root: root.to_owned(), config, is_loose: false };
        Project::at(Arc::new(origin), files, Index::empty())
    }

    /// One around a file that belongs to none. Its root may be the home folder, and is not searched.
    pub(crate) fn loose(root: &Path, config: Arc<Config>, files: Snapshot) -> Project {
        let origin = Origin { root: root.to_owned(), config, is_loose: true };
        Project::at(Arc::new(origin), files, Index::empty())
    }

    pub(super) fn at(origin: Arc<Origin>, files: Snapshot, index: Index) -> Project {
        let (root, config) = (origin.root.clone(), Arc::clone(&origin.config));
        Project { root, config, files, index, is_indexed: false, base: None, origin }
    }

    /// This project with everything at or under `paths` indexed.
    pub(crate) fn indexed(&self, paths: &[PathBuf]) -> Project {
        Project { index: Index::new(self, paths), is_indexed: true, ..self.clone() }
    }

    /// Likewise, with only the skills and the sorted `others`. That spares a load plan for each
    /// folder with instructions.
    pub(crate) fn with_skills(&self, paths: &[PathBuf], others: &[SharedPath]) -> Project {
        Project { index: Index::of_skills(self, paths, others), is_indexed: true, ..self.clone() }
    }

    /// This project in another snapshot, with the index that it has now.
    pub(crate) fn with_files(&self, files: Snapshot) -> Project {
        Project { files, ..self.clone() }
    }

    /// This project in another snapshot, indexed again if that would make any difference.
    pub(crate) fn updated(&self, files: Snapshot) -> Project {
        let project = self.with_files(files);
        Project { index: self.index.updated(&project), is_indexed: true, ..project }
    }

    /// The checkout that the root is in.
    pub(crate) fn repository(&self) -> Option<&Path> {
        let levels_up = self.cached((), |project, ()| {
            let is_top = |folder: &Path| project.files.exists(&folder.join(REPOSITORY_MARKER));
            project.root.ancestors().position(is_top)
        });
        self.root.ancestors().nth(levels_up?)
    }

    /// The agents that files which several share are judged for.
    pub(crate) fn agents(&self) -> Targets {
        match self.chosen_targets() {
            Targets::NONE => Targets::assumed().union(self.agents_in_use()),
            chosen => chosen,
        }
    }

    /// The recorded agents that a table of all agents has here.
    pub(crate) fn modelled(&self) -> Targets {
        Targets::usual()
            .union(self.chosen_targets())
            .union(self.agents_in_use())
            .among(Targets::MODELLED)
    }

    /// Whether the configuration or a file of the project shows that this agent is used with it.
    pub(crate) fn is_meant_for(&self, agent: Target) -> bool {
        self.chosen_targets().union(self.agents_in_use()).has(agent)
    }

    /// Whether the configuration says that a file is not meant for every agent.
    pub(crate) fn is_agent_specific(&self, path: &Path) -> bool {
        let is_listed = |inside| self.config.agent_specific.matches(inside, false);
        path.strip_prefix(&self.root).is_ok_and(is_listed)
    }

    /// The kind that a file of this kind is here: another agent's, if only that one reads it.
    pub(super) fn read_as(&self, kind: Kind) -> Kind {
        let Some(other) = kind.facts().also_read_as else { return kind };
        let is_used = |agent: Target| match self.chosen_targets() {
            Targets::NONE => {
                let own_file = agent.profile().instruction_files.first();
                self.agents_in_use().has(agent)
                    || own_file.is_some_and(|it| self.files.exists(&self.root.join(it)))
            }
            chosen => chosen.has(agent),
        };
        if other.owner().is_some_and(is_used) && !kind.owner().is_some_and(is_used) {
            other
        } else {
            kind
        }
    }

    pub(super) fn chosen_targets(&self) -> Targets {
        self.config.targets.iter().copied().collect()
    }

    pub(crate) fn agents_in_use(&self) -> Targets {
        let traced = self.cached((), |project, ()| project.having(|profile| profile.traces));
        traced.union(self.agents_with_manifest())
    }

    /// The agents for which the project is packaged as a plugin or an extension.
    pub(super) fn agents_with_manifest(&self) -> Targets {
        self.cached((), |project, ()| project.having(|profile| profile.manifests))
    }

    fn having(&self, paths: fn(&Profile) -> &[&str]) -> Targets {
        let exists = |path: &&str| self.files.exists(&self.root.join(path));
        Targets::ALL.whose(|profile| paths(profile).iter().any(exists))
    }

    /// Everyone for whom some file of the project is judged.
    pub(crate) fn targets(&self) -> Targets {
        self.index.files().iter().fold(Targets::NONE, |all, file| all.union(file.role.targets))
    }

    /// `None` for a file that no agent reads.
    pub(crate) fn role(&self, path: &Path) -> Option<FileRole> {
        let indexed = self.index.file(path).map(|file| FileRole::clone(&file.role));
        indexed.or_else(|| FileRole::of(self, path))
    }

    /// An agent file that can be read.
    pub(crate) fn document(&self, path: &Path) -> Option<Document> {
        Some(Document::new(path, self.role(path)?, self.files.read(path).ok()?))
    }

    /// Any text file. One that no agent reads is taken for plain Markdown.
    pub(crate) fn any_document(&self, path: &Path) -> io::Result<Document> {
        Ok(Document::new(path, self.any_role(path), self.files.read(path)?))
    }

    /// Any text file, which is parsed only if its text `is_wanted`.
    pub(crate) fn document_if(
        &self,
        path: &Path,
        is_wanted: impl FnOnce(&str) -> bool,
    ) -> Option<Document> {
        let source = self.files.read(path).ok().filter(|source| is_wanted(source.text()))?;
        Some(Document::new(path, self.any_role(path), source))
    }

    fn any_role(&self, path: &Path) -> FileRole {
        self.role(path).unwrap_or_else(|| FileRole::plain(Kind::Imported, Targets::NONE))
    }

    /// The skills at or under a folder, which may lie outside the project.
    pub(crate) fn skills_under(&self, folder: &Path) -> Vec<Arc<Skill>> {
        let inside = |index: &Index| -> Vec<Arc<Skill>> {
            let files = index.files().iter().filter(|file| is_within(&file.path, folder));
            let once = files.filter(|file| {
                !file.alias_of.as_ref().is_some_and(|primary| primary.starts_with(folder))
            });
            once.filter_map(|file| index.skill_at(&file.path).cloned()).collect()
        };
        if self.index.walk().has_folder(folder) {
            inside(&self.index)
        } else {
            inside(&self.with_skills(&[folder.to_owned()], &[]).index)
        }
    }

    /// What `agent` finds when it is started in `cwd` on a machine that has only this project.
    pub(crate) fn environment<'a>(&'a self, agent: Target, cwd: &'a Path) -> Environment<'a> {
        let root = if cwd.starts_with(&self.root) { &self.root } else { cwd };
        Environment::in_project(&self.files, root, cwd, self.config.overrides_for(agent))
    }

    /// The figures that apply to a document, after the agent's settings and ours.
    pub(crate) fn limits(&self, agent: Target, model: &dyn Model, document: &Document) -> Limits {
        let cwd = document.role.working_folder(self, &document.path);
        let configured =
            self.cached((agent, cwd.as_os_str().to_owned()), |project, (agent, cwd)| {
                Some(agent.model()?.configured(&project.environment(*agent, Path::new(cwd))))
            });
        configured.unwrap_or_else(|| model.limits())
    }

    /// The listed text against each limit that applies to it.
    pub(crate) fn description_lengths(&self, document: &Document) -> Vec<(Target, Length)> {
        let Some(description) =
            document.field_text("description").filter(|_| document.kind().is_invocable())
        else {
            return Vec::new();
        };
        let when_to_use = document.field_text("when_to_use");
        let measure = |(agent, model): (Target, &dyn Model)| {
            Some((
                agent,
                model.measure(description, when_to_use, &self.limits(agent, model, document))?,
            ))
        };
        let standard =
            (document.kind() == Kind::Skill).then(|| (Target::Spec, spec::measure(description)));
        standard.into_iter().chain(document.role.targets.models().filter_map(measure)).collect()
    }

    /// A text file's tokens.
    pub(crate) fn tokens_of(&self, path: &Path) -> Option<usize> {
        self.cached_for(path, |project, path| {
            let source = project.files.read(path).ok()?;
            (!source.text().contains('\0')).then(|| project.config.tokenizer.count(source.text()))
        })
    }

    /// The name that prefixes a plugin's skills.
    pub(crate) fn plugin_name(&self, plugin: &Path) -> String {
        self.cached_for(plugin, |project, plugin| agents::plugin_name(&project.files, plugin))
    }

    /// `path` from the root, for a message.
    pub(crate) fn show(&self, path: &Path) -> String {
        relative(path, &self.root)
    }

    pub(crate) fn plugin_of(&self, folder: &Path) -> Option<PathBuf> {
        Ancestors::of(self, folder).plugin.as_deref().map(Path::to_owned)
    }

    pub(crate) fn has_fields(&self, path: &Path, keys: &[&str]) -> bool {
        let frontmatter =
            self.files.read(path).ok().and_then(|source| Frontmatter::parse(source.text()));
        frontmatter.is_some_and(|found| keys.iter().all(|key| found.root.get(key).is_some()))
    }
}
