//! The copies of each skill in the agents' folders, and how often each target finds it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Gap, is_shared, is_worked_in};
use crate::agents::{LoadStatus, SKILL_FILE, Target, Targets};
use crate::vfs::paths::{ancestors, folder_of, name_of};
use crate::workspace::{AgentFile, Kind, Project, Skill};

/// The skills of one name in one working folder.
#[derive(Clone)]
pub(super) struct Copies {
    /// Their folders, of which links come last.
    pub folders: Vec<PathBuf>,
    /// The one of them that lies outside the agents' folders, and that the others were made from.
    pub published: Option<PathBuf>,
}

/// What each target makes of each SKILL.md that it finds, by real path.
pub(super) struct Found(Vec<(Target, FxHashMap<PathBuf, Outcome>)>);

/// `Err` says why the skill is not loaded.
type Outcome = Result<(), String>;

/// By working folder. A copy that no target looks at counts only if there is no other.
pub(super) fn all(project: &Project, targets: Targets) -> BTreeMap<&Path, Vec<Copies>> {
    let mut named: BTreeMap<(&Path, &str), Vec<&AgentFile>> = BTreeMap::new();
    for file in project.index.files().iter().filter(|file| file.role.kind == Kind::Skill) {
        if let Some(skill) =
            project.index.skill_at(&file.path).filter(|_| is_own_skill(project, file))
        {
            let folder = file.role.working_folder(project, &file.path);
            named.entry((folder, &skill.name)).or_default().push(file);
        }
    }
    let mut all: BTreeMap<&Path, Vec<Copies>> = BTreeMap::new();
    for ((folder, _), mut files) in named {
        let is_searched = |file: &&AgentFile| !file.role.searched_by().among(targets).is_empty();
        if files.iter().any(is_searched) {
            files.retain(is_searched);
        }
        // An agent's own edition takes the name, so that the agent can have no other.
        if files.iter().all(|file| is_shared(project, &file.path)) {
            files.sort_by_key(|file| project.files.real_path(&file.path) != *file.path);
            let published = published(project, folder, files[0]);
            let installed = files.iter().map(|file| folder_of(&file.path).to_owned());
            let folders = installed.chain(published.clone()).collect();
            all.entry(folder).or_default().push(Copies { folders, published });
        }
    }
    all.retain(|folder, _| is_worked_in(project, folder));
    all
}

/// The folder of the library's skill that an installed one is a copy of.
fn published(project: &Project, folder: &Path, copy: &AgentFile) -> Option<PathBuf> {
    let own = project.index.skill_at(&copy.path).filter(|_| folder == project.root)?;
    let is_original = |skill: &&Arc<Skill>| {
        project.index.file(&skill.path).is_some_and(|file| file.role.installed_in.is_none())
            && skill.name == own.name
            && is_shared(project, &skill.path)
            && is_worked_in(project, folder_of(skill.folder()))
            && skill.resembles(project, own)
    };
    let originals = project.index.skills_named(&own.name).iter().filter(is_original);
    let original = originals.min_by_key(|skill| skill.path.iter().count())?;
    (original.folder() != project.root).then(|| original.folder().to_owned())
}

/// Whether it is installed, and is no part of another skill.
fn is_own_skill(project: &Project, file: &AgentFile) -> bool {
    let Some(top) = file.role.installed_in.as_deref() else { return false };
    let mut above = ancestors(folder_of(&file.path)).take_while(|at| *at != top).skip(1);
    folder_of(&file.path) != top && !above.any(|folder| project.files.has_entry(folder, SKILL_FILE))
}

impl Copies {
    pub(super) fn path(&self) -> PathBuf {
        self.folders[0].join(SKILL_FILE)
    }

    /// The folder that has the skill's own files, also where only its SKILL.md is a link.
    pub(super) fn original(&self, project: &Project) -> PathBuf {
        let real = project.files.real_path(&self.path());
        if real.ends_with(SKILL_FILE) {
            folder_of(&real).to_owned()
        } else {
            self.folders[0].clone()
        }
    }

    /// The copies that say the same, together.
    pub(super) fn versions(&self, project: &Project) -> Vec<Copies> {
        let real = |folder: &PathBuf| project.files.real_path(&folder.join(SKILL_FILE));
        if self.folders.iter().all(|folder| real(folder) == real(&self.folders[0])) {
            return vec![self.clone()];
        }
        let mut versions: Vec<(u64, Copies)> = Vec::new();
        for folder in &self.folders {
            let copy = Copies { folders: vec![folder.clone()], published: None };
            let digest = digest(project, &copy.original(project));
            match versions.iter_mut().find(|(other, _)| *other == digest) {
                Some((_, version)) => version.folders.extend(copy.folders),
                None => versions.push((digest, copy)),
            }
        }
        versions.into_iter().map(|(_, version)| version).collect()
    }

    /// Whether two of them are different skills side by side, which only share a name.
    pub(super) fn are_namesakes(&self, project: &Project) -> bool {
        let mut reals: FxHashMap<&Path, PathBuf> = FxHashMap::default();
        self.folders.iter().any(|folder| {
            let real = project.files.real_path(folder);
            *reals.entry(folder_of(folder)).or_insert_with(|| real.clone()) != real
        })
    }
}

impl Found {
    pub(super) fn in_folder(project: &Project, folder: &Path, targets: Targets) -> Found {
        let of = |agent: Target| {
            let listing = project.listing(agent, folder);
            let outcomes = listing.skills.iter().filter_map(|skill| {
                let is_loaded = skill.status.is_listed() || skill.status == LoadStatus::Hidden;
                let outcome =
                    if is_loaded { Ok(()) } else { Err(skill.reason.clone().unwrap_or_default()) };
                Some((project.files.real_path(skill.path.as_deref()?), outcome))
            });
            (agent, outcomes.collect())
        };
        Found(targets.iter().map(of).collect())
    }

    /// For a skill that has these folders in `project`.
    pub(super) fn gap(&self, project: &Project, path: PathBuf, folders: &[PathBuf]) -> Gap {
        let those = |is_it: fn(usize) -> bool| {
            let agents = self.0.iter().map(|&(agent, _)| agent);
            let times =
                |agent| self.outcomes(project, agent, folders).filter(|it| it.is_ok()).count();
            agents.filter(|&agent| is_it(times(agent))).collect()
        };
        Gap { path, missing: those(|times| times == 0), repeating: those(|times| times > 1) }
    }

    /// Why an agent that finds the skill does not load it.
    pub(super) fn refusal(
        &self,
        project: &Project,
        agent: Target,
        folders: &[PathBuf],
    ) -> Option<String> {
        self.outcomes(project, agent, folders).find_map(|outcome| outcome.clone().err())
    }

    fn outcomes(
        &self,
        project: &Project,
        agent: Target,
        folders: &[PathBuf],
    ) -> impl Iterator<Item = &Outcome> {
        let mut reals: Vec<PathBuf> = folders
            .iter()
            .map(|folder| project.files.real_path(&folder.join(SKILL_FILE)))
            .collect();
        reals.sort();
        reals.dedup();
        let found = self.0.iter().find(|(own, _)| *own == agent).map(|(_, found)| found);
        reals.into_iter().filter_map(move |real| found?.get(&real))
    }
}

/// Equal for copies that differ only as `drifted-mirror` allows, or in one agent's own file.
fn digest(project: &Project, folder: &Path) -> u64 {
    let (files, mut hasher) = (&project.files, DefaultHasher::new());
    let skill = Skill::at(project, &folder.join(SKILL_FILE));
    skill.map(|skill| (skill.description.clone(), skill.body_digest(project))).hash(&mut hasher);
    let policies =
        || Target::ALL.into_iter().filter_map(|agent| agent.profile().policy_file.as_ref());
    for (file, _) in files.leaves(folder) {
        let inside = file.strip_prefix(folder).unwrap_or(&file);
        let is_personal = name_of(&file).contains(".local.") || name_of(&file) == ".DS_Store";
        let is_apart = inside == SKILL_FILE || policies().any(|policy| inside == policy.path);
        if is_personal || is_apart || project.is_ignored(&file) {
            continue;
        }
        inside.hash(&mut hasher);
        match files.read(&file) {
            Ok(source) if source.is_decoded() => {
                let text = source.text().replace(&project.show(folder), "");
                text.split_whitespace().for_each(|word| word.hash(&mut hasher));
            }
            read => (read.ok(), files.size(&file).ok()).hash(&mut hasher),
        }
    }
    hasher.finish()
}
