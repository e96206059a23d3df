//! Which files of a folder an install brings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agents::{
    Environment, Installed, Kind, Listed, LoadPlan, LoadStatus, SKILL_FILE, Target, Targets,
    installer, is_agent_folder,
};
use crate::impact::powers::{self, Content, Holder, Holders};
use crate::impact::{Place, Subject, listing};
use crate::vfs::paths::{dot_folders, folder_of, is_within, name_of};
use crate::vfs::{Confined, Snapshot};
use crate::workspace::Project;

pub(crate) struct Pack {
    /// With the default configuration: the pack's own has no say in what is seen of it.
    pub project: Project,
    /// Its manifests and skills, as a plan takes them.
    pub(super) library: Vec<PathBuf>,
    pub(super) plugins: Vec<(Target, Installed)>,
    pub(super) holders: Holders,
    /// The files whose text is sent to a model.
    pub(super) texts: BTreeSet<PathBuf>,
}

impl Pack {
    /// `root` is a real path. What it brings is the same whichever agents the user has.
    pub(crate) fn at(root: &Path) -> Pack {
        let files = Snapshot::of(Arc::new(Confined(root.to_owned()))).reaching(root);
        let project = Project::new(root, Arc::default(), files).indexed(&[root.to_owned()]);
        let mut library = LoadPlan::library(&project, root);
        library.retain(|path| project.test_data_around(path).is_none());
        // A `.gitignore` keeps a file out of the index, and not out of an install.
        let own = Kind::ALL.iter().filter_map(|kind| kind.manifest_path()).map(|it| root.join(it));
        library.extend(own.filter(|path| project.files.is_file(path)));
        library.sort_unstable();
        library.dedup();
        let (holders, texts) = Default::default();
        let mut pack = Pack { project, library, plugins: Vec::new(), holders, texts };
        pack.add_plugins();
        pack.add_loose_skills();
        pack.library.retain(|path| !path.ends_with(SKILL_FILE));
        pack.library.extend(pack.texts.iter().filter(|path| path.ends_with(SKILL_FILE)).cloned());
        pack
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.library.is_empty()
    }

    /// The agents for which it is packaged.
    pub(crate) fn agents(&self) -> Targets {
        self.plugins.iter().map(|&(agent, _)| agent).collect()
    }

    /// The indexed files that an install brings.
    pub(crate) fn checked_files(&self) -> impl Iterator<Item = &Path> {
        let is_brought = |path: &Path, skill: Option<&Path>| {
            self.texts.contains(path)
                || skill.is_some_and(|folder| self.texts.contains(&folder.join(SKILL_FILE)))
                || Targets::MODELLED.iter().any(|it| self.holders.contains_key(&(it, path.into())))
        };
        let files = self.project.index.files().iter().filter(move |file| {
            file.role.kind.facts().is_manifest
                && self.project.test_data_around(&file.path).is_none()
                || is_brought(&file.path, file.role.skill_folder.as_deref())
        });
        files.map(|file| file.path.as_path())
    }

    pub(super) fn skill_folders(&self) -> impl Iterator<Item = &Path> {
        self.texts.iter().filter(|path| path.ends_with(SKILL_FILE)).map(|path| folder_of(path))
    }

    /// Whether a path lies in one of the pack's own agent folders, which are for working on it.
    pub(super) fn is_for_authors(&self, path: &Path) -> bool {
        let root = &self.project.root;
        dot_folders(path)
            .any(|at| is_within(at, root) && at != root && is_agent_folder(name_of(at)))
    }

    fn add_plugins(&mut self) {
        let (project, library) = (self.project.clone(), self.library.clone());
        for (agent, model) in Targets::MODELLED.models() {
            let environment =
                Environment { library: &library, ..project.environment(agent, &project.root) };
            for offering in model.offerings(&environment) {
                for one in &offering.skills {
                    let is_skill = listing::path_of(one).ends_with(SKILL_FILE);
                    self.add(
                        agent.into(),
                        if is_skill { Subject::Skill } else { Subject::Command },
                        one,
                    );
                }
                for one in &offering.subagents {
                    self.add(agent.into(), Subject::Subagent, one);
                }
                self.texts.extend(offering.instructions.into_iter().map(|file| file.path));
                self.plugins.push((agent, offering.plugin));
            }
            for one in model.plugin_powers(&environment) {
                powers::add_declared(
                    &mut self.holders,
                    &project,
                    agent,
                    &one.path,
                    Some(one.power),
                );
            }
        }
    }

    /// Those that `npx skills add` offers.
    fn add_loose_skills(&mut self) {
        let offered = self.project.listing(installer::TARGET, &self.project.root);
        for one in offered.skills.iter().filter(|one| one.status != LoadStatus::Shadowed) {
            if self.plugins.is_empty() || !self.is_for_authors(listing::path_of(one)) {
                self.add(Targets::MODELLED, Subject::Skill, one);
            }
        }
    }

    fn add(&mut self, agents: Targets, subject: Subject, one: &Listed) {
        let path = listing::path_of(one);
        let content = Content::File(listing::kind_of(&self.project, subject, one));
        let holder = Holder {
            path: path.to_owned(),
            content,
            owner: Some(one.name.clone()),
            place: Place::Root,
        };
        // A command that is written out in a manifest has no file of its own.
        if crate::vfs::paths::is_markdown(path) {
            for agent in agents.iter() {
                let key = (agent, self.project.files.real_path(path));
                self.holders.entry(key).or_insert_with(|| holder.clone());
            }
        }
        self.texts.insert(path.to_owned());
    }
}
