//! What the skills, commands and subagents of a layout are called.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{AgentFile, Layout};
use crate::agents::{Kind, Targets};
use crate::syntax::similar::SortedNames;
use crate::vfs::paths::name_of;
use crate::workspace::{Document, FileRole, Project, Skill};

#[derive(Default)]
pub(super) struct Names {
    /// For each file of the layout.
    skills: Vec<Option<Arc<Skill>>>,
    /// Skills under their name, and under their folder's name if that differs. Each list is sorted.
    pub by_name: FxHashMap<String, Vec<Arc<Skill>>>,
    pub subagents: Vec<(String, PathBuf)>,
    /// What commands and subagents are called, which a reference to a skill looks just like.
    pub others: FxHashSet<String>,
    /// The names of the skills, and the others.
    sorted: [SortedNames; 2],
}

impl Names {
    pub(super) fn new(project: &Project, layout: &Layout) -> Names {
        let skill = |file: &AgentFile| {
            (file.role.kind == Kind::Skill).then(|| Skill::at(project, &file.path)).flatten()
        };
        let subagent = |file: &AgentFile| {
            let is_one = file.role.kind.is_subagent() && file.alias_of.is_none();
            Some((is_one.then(|| subagent_name(project, &file.path))??, file.path.to_path_buf()))
        };
        let mut names = Names {
            skills: layout.files.par_iter().map(skill).collect(),
            subagents: layout.files.par_iter().filter_map(subagent).collect(),
            ..Names::default()
        };
        let mut by_name: FxHashMap<String, Vec<Arc<Skill>>> = FxHashMap::default();
        let mut skills: Vec<_> = names.skills(layout).map(|(_, skill)| skill).collect();
        skills.sort_by_key(|skill| skill.path.as_os_str());
        for skill in skills {
            for name in skill.names() {
                by_name.entry(name.to_owned()).or_default().push(Arc::clone(skill));
            }
        }
        names.by_name = by_name;
        let others = layout.files.iter().filter(|file| {
            let kind = file.role.kind;
            kind.owner().is_some() && kind.is_markdown() && !kind.is_planned()
        });
        let stems = others.filter_map(|file| name_of(&file.path).split('.').next());
        let subagents = names.subagents.iter().map(|(name, _)| name.as_str());
        names.others = stems.chain(subagents).map(str::to_owned).collect();
        let skills = names.skills(layout).map(|(_, skill)| skill.name.as_str());
        names.sorted =
            [SortedNames::new(skills), SortedNames::new(names.others.iter().map(String::as_str))];
        names
    }

    /// Each skill once, however many links lead to it.
    pub(super) fn skills<'a>(
        &'a self,
        layout: &'a Layout,
    ) -> impl Iterator<Item = (&'a AgentFile, &'a Arc<Skill>)> {
        let files =
            layout.files.iter().zip(&self.skills).filter(|(file, _)| file.alias_of.is_none());
        files.filter_map(|(file, skill)| Some((file, skill.as_ref()?)))
    }

    pub(super) fn skill_at(&self, layout: &Layout, path: &Path) -> Option<&Arc<Skill>> {
        self.skills[layout.number_of(path)?].as_ref()
    }

    /// The closest skill, and the closest command or subagent.
    pub(super) fn similar(&self, name: &str, or_renamed: bool) -> [Option<&str>; 2] {
        self.sorted.each_ref().map(|names| names.closest(name, or_renamed))
    }

    pub(super) fn skills_named(&self, name: &str) -> &[Arc<Skill>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

fn subagent_name(project: &Project, path: &Path) -> Option<String> {
    project.cached_for(path, |project, path| {
        let role = FileRole::plain(Kind::of_subagent(false), Targets::NONE);
        let document = Document::new(path, role, project.files.read(path).ok()?);
        document.field_text("name").map(str::to_owned)
    })
}
