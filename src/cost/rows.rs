//! One row for each skill, whatever links and copies there are of it, with its status in each agent.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::agents::{Listed, LoadStatus, Origin, SKILL_FILE, Target, Targets};
use crate::vfs::paths::is_markdown;
use crate::workspace::{Document, FileRole, Kind, Project, Skill};

pub(crate) struct Row {
    /// The file, then its copies.
    pub paths: Vec<PathBuf>,
    /// At most one for each agent.
    pub outcomes: Vec<Outcome>,
}

pub(crate) struct Outcome {
    pub agent: Target,
    pub entry: Listed,
    /// Whether the agent finds the skill only once it is installed.
    pub if_installed: bool,
}

/// What copies of one skill have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Skill { name: String, description: String, scope: Option<PathBuf> },
    File(PathBuf),
}

impl Row {
    /// By source, and within that the rows with a loss first. Built-in skills are left out.
    pub(crate) fn all(project: &Project, outcomes: impl IntoIterator<Item = Outcome>) -> Vec<Row> {
        let (mut rows, mut positions) = (Vec::<Row>::new(), FxHashMap::default());
        let mut identities: FxHashMap<PathBuf, Identity> = FxHashMap::default();
        for outcome in outcomes {
            let Some(path) = outcome.entry.path.as_deref() else { continue };
            let real = project.files.real_path(path);
            let own =
                project.index.file(path).and_then(|it| it.alias_of.as_deref()).unwrap_or(path);
            let identity = identities
                .entry(real.clone())
                .or_insert_with(|| Identity::of(project, own).unwrap_or(Identity::File(real)));
            // The commands that are written in one manifest share its path.
            let name = (!is_markdown(path)).then(|| outcome.entry.name.clone());
            let position = *positions.entry((identity.clone(), name)).or_insert_with(|| {
                rows.push(Row { paths: Vec::new(), outcomes: Vec::new() });
                rows.len() - 1
            });
            let Row { paths, outcomes } = &mut rows[position];
            if !paths
                .iter()
                .any(|known| project.files.real_path(known) == project.files.real_path(own))
            {
                paths.push(own.to_owned());
            }
            let rank =
                |it: &Outcome| (!it.entry.status.is_loaded(), it.if_installed, it.entry.status);
            match outcomes.iter_mut().find(|known| known.agent == outcome.agent) {
                Some(known) if rank(&outcome) < rank(known) => *known = outcome,
                Some(_) => {}
                None => outcomes.push(outcome),
            }
        }
        rows.sort_by_cached_key(|row| (row.source().clone(), !row.has_loss(project)));
        rows
    }

    /// As the first agent that comes across it has it.
    pub(crate) fn entry(&self) -> &Listed {
        let found = self.outcomes.iter().find(|it| it.entry.status != LoadStatus::NotFound);
        &found.unwrap_or(&self.outcomes[0]).entry
    }

    pub(crate) fn source(&self) -> &Origin {
        &self.entry().source
    }

    pub(crate) fn has_loss(&self, project: &Project) -> bool {
        self.outcomes.iter().any(|outcome| self.is_loss(project, outcome))
    }

    /// Whether the model gets less than the author meant it to.
    pub(crate) fn is_loss(
        &self,
        project: &Project,
        Outcome { agent, entry, .. }: &Outcome,
    ) -> bool {
        match entry.status {
            LoadStatus::Cut | LoadStatus::Dropped | LoadStatus::Shadowed => true,
            // A skill in another agent's folder, or outside them all, was not meant for this one.
            LoadStatus::NotFound => self.paths.iter().any(|path| {
                let role = project.index.file(path).map(|file| &file.role);
                role.is_some_and(|it| {
                    it.targets.has(*agent) && it.miss(project, *agent, path).is_some()
                })
            }),
            LoadStatus::Whole | LoadStatus::NameOnly | LoadStatus::Hidden => entry.over_budget,
        }
    }
}

impl Identity {
    fn of(project: &Project, path: &Path) -> Option<Identity> {
        let (name, description) = project.cached_for(path, |project, path| {
            let source = project.files.read(path).ok().filter(|_| path.ends_with(SKILL_FILE))?;
            let document = Document::new(path, FileRole::plain(Kind::Skill, Targets::NONE), source);
            let Skill { name, description, .. } = Skill::of(&project.files, &document);
            Some((name, description))
        })?;
        let role = path.starts_with(&project.root).then(|| project.role(path)).flatten();
        let scope = role.map(|role| {
            role.plugin.as_deref().unwrap_or_else(|| role.working_folder(project, path)).to_owned()
        });
        Some(Identity::Skill { name, description, scope })
    }
}
