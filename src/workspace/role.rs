//! What a file is and whom it is judged for, by the agents' profiles and load plans.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Project;
use super::ancestors::Ancestors;
use crate::agents::{
    Cause, Kind, Named, Quirk, SKILL_FILE, Target, Targets, instruction_file, is_agent_folder,
    rule_readers,
};
use crate::vfs::SharedPath;
use crate::vfs::paths::{
    ancestors, dot_folders, enclosing, folder_of, is_markdown, is_within, key, name_of,
};

/// Files in a skill's folder that are written for people.
const FOR_PEOPLE: [&str; 7] =
    ["readme", "changelog", "license", "licence", "contributing", "code_of_conduct", "security"];

static SKILL_FOLDERS: LazyLock<Vec<(&str, Targets)>> = LazyLock::new(|| {
    let mut folders: Vec<&str> = Target::ALL.into_iter().flat_map(Target::skill_folders).collect();
    folders.sort_unstable();
    folders.dedup();
    let readers = |folder| {
        Targets::ALL
            .iter()
            .filter(|target| target.skill_folders().any(|own| own == folder))
            .collect()
    };
    folders.into_iter().map(|folder| (folder, readers(folder))).collect()
});

#[derive(Debug, Clone, PartialEq, Hash)]
pub(crate) struct FileRole {
    pub kind: Kind,
    pub targets: Targets,
    /// The other modelled agents, into which a plugin is often installed too.
    pub bystanders: Targets,
    /// The agents that are sent all of it on every turn, when they work in its folder.
    pub loaded_by: Targets,
    /// The agents that follow its imports, each with the fewest imports that lead to it.
    pub importers: Vec<(Target, usize)>,
    /// The agent's skill folder that it is under, such as `.claude/skills`.
    pub installed_in: Option<SharedPath>,
    /// Whether a link in an agent's skill folder leads to it.
    pub is_linked_in: bool,
    /// The root of the plugin that it belongs to.
    pub plugin: Option<SharedPath>,
    /// The folder of the skill that it is, or is part of.
    pub skill_folder: Option<SharedPath>,
    /// For a misnamed file, the path at which it would be read.
    pub proper_path: Option<PathBuf>,
}

impl FileRole {
    /// `None` for a file that no agent reads for its name. The index adds those that are imported.
    pub(super) fn of(project: &Project, path: &Path) -> Option<FileRole> {
        let around = Ancestors::of(project, folder_of(path));
        let configured = around.naming(path).union(rule_readers(path));
        let named = Kind::of_path(path).or_else(|| {
            (!configured.is_empty())
                .then_some(Named { kind: Kind::Instructions, proper_name: None })
        });
        let is_hidden = dot_folders(path).next().is_some();
        let installed = SKILL_FOLDERS
            .iter()
            .filter(|_| is_hidden)
            .filter_map(|&(folder, readers)| Some((enclosing(path, folder)?, folder, readers)));
        let installed = installed.max_by_key(|(root, ..)| root.as_os_str().len());
        let mut role = FileRole {
            skill_folder: around.skill_folder.clone(),
            installed_in: installed.map(|(root, ..)| project.files.share(root)),
            plugin: around.plugin.clone().filter(|_| installed.is_none()),
            ..FileRole::plain(Kind::Skill, Targets::NONE)
        };
        let Named { kind, proper_name } = role.classify(project, path, named)?;
        if kind == Kind::Skill {
            role.skill_folder = Some(project.files.share(folder_of(path)));
        }
        let chosen = project.chosen_targets();
        role.targets = match (kind, installed) {
            (Kind::Skill | Kind::Bundled, Some((_, _, readers)))
                if !chosen.among(readers).is_empty() =>
            {
                chosen
                    .whose(|profile| profile.skill_folders.is_empty())
                    .union(chosen.among(readers))
            }
            (Kind::Skill | Kind::Bundled, _) if !chosen.is_empty() => chosen,
            (Kind::Skill | Kind::Bundled, Some((_, folder, readers))) => {
                folder_targets(folder, readers).union(readers.among(project.agents_in_use()))
            }
            (Kind::Skill | Kind::Bundled, None) => match edition_for(project, &role, path) {
                Some(agent) => Targets::from(agent).union(Target::Spec),
                None => library_targets(project, around.marked.as_deref()),
            },
            (Kind::Instructions, _) => {
                let readers = instruction_file(name_of(path)).map_or(Targets::NONE, |(_, all)| all);
                instruction_targets(project, readers.union(configured))
            }
            _ if chosen.is_empty() => kind.owner()?.into(),
            _ => chosen.among(kind.owner()?),
        };
        if matches!(kind, Kind::Skill | Kind::Bundled) && role.plugin.is_some() && chosen.is_empty()
        {
            role.bystanders = Targets::assumed().without(role.targets);
        }
        role.proper_path = proper_name.map(|name| path.with_file_name(name));
        role.kind = if role.proper_path.is_some() { Kind::Misnamed } else { kind };
        if role.kind.is_planned() {
            role.follow_plans(project, path, configured);
        }
        Some(role)
    }

    pub(crate) fn plain(kind: Kind, targets: Targets) -> FileRole {
        FileRole {
            kind,
            targets,
            bystanders: Targets::NONE,
            loaded_by: Targets::NONE,
            importers: Vec::new(),
            installed_in: None,
            is_linked_in: false,
            plugin: None,
            skill_folder: None,
            proper_path: None,
        }
    }

    /// Whether some agent may load it as instructions, or import it into those.
    pub(crate) fn is_in_a_plan(&self) -> bool {
        self.kind.is_planned() || !self.loaded_by.is_empty() || !self.importers.is_empty()
    }

    /// The agents that look in the skill folder that this file is under.
    pub(crate) fn searched_by(&self) -> Targets {
        let is_it = |(folder, _): &&(&str, Targets)| {
            self.installed_in.as_ref().is_some_and(|root| root.ends_with(folder))
        };
        SKILL_FOLDERS.iter().find(is_it).map_or(Targets::NONE, |&(_, readers)| readers)
    }

    /// Why an agent that looks in this skill's folder does not find the skill.
    pub(crate) fn miss(&self, project: &Project, agent: Target, path: &Path) -> Option<String> {
        let root = self.installed_in.as_ref()?;
        let mut folders = agent.profile().skill_folders.iter();
        let search = folders.find(|folder| root.ends_with(folder.path))?.search;
        let is_refused_link = !search.linked_files && project.files.is_link(path);
        let miss = search.miss(folder_of(path).strip_prefix(root).ok()?);
        let mut above = folder_of(path).ancestors().skip(1).take_while(|at| is_within(at, root));
        let is_hidden =
            !search.inner_skills && above.any(|at| project.files.is_file(&at.join(SKILL_FILE)));
        miss.or_else(|| is_hidden.then(|| "a SKILL.md in a folder above hides it".to_owned()))
            .or_else(|| {
                is_refused_link.then(|| "a SKILL.md that is itself a link is skipped".to_owned())
            })
    }

    /// The folder that an agent works in when it finds this file.
    pub(crate) fn working_folder<'a>(&'a self, project: &'a Project, path: &'a Path) -> &'a Path {
        let agent_folder = dot_folders(path)
            .take_while(|folder| is_within(folder, &project.root) && *folder != project.root)
            .find(|folder| is_agent_folder(name_of(folder)));
        match (&self.installed_in, agent_folder) {
            (Some(root), _) => folder_of(folder_of(root)),
            (None, Some(folder)) => folder_of(folder),
            (None, None) if self.kind == Kind::Instructions => folder_of(path),
            (None, None) => &project.root,
        }
    }

    pub(super) fn add_importer(&mut self, agent: Target, depth: usize) {
        self.importers.push((agent, depth));
        self.importers.sort_unstable();
        self.importers.dedup_by_key(|&mut (agent, _)| agent);
    }

    /// Lets each agent's plan say whether it reads the file. `configured` agents stay its targets.
    pub(super) fn follow_plans(&mut self, project: &Project, path: &Path, configured: Targets) {
        let (cwd, real) =
            (self.working_folder(project, path).to_owned(), project.files.real_path(path));
        for agent in project.agents().union(self.targets).iter() {
            let Some(model) = agent.model() else {
                if self.kind == Kind::Instructions && self.targets.has(agent) {
                    self.loaded_by = self.loaded_by.union(agent);
                }
                continue;
            };
            let loads = project.loads(agent, &cwd);
            let load = loads.find(&real);
            let is_sent = load.is_some_and(|load| load.is_sent);
            if is_sent {
                self.loaded_by = self.loaded_by.union(agent);
            }
            let cause = load.and_then(|load| load.cause());
            if matches!(cause, Some(Cause::OtherFile(_) | Cause::Setting)) {
                self.targets = self.targets.without(Targets::from(agent).without(configured));
            } else if (is_sent || self.targets.has(agent)) && model.follows_imports_in(path) {
                self.add_importer(agent, load.map_or(0, |load| load.depth));
            }
        }
    }

    fn classify(&self, project: &Project, path: &Path, named: Option<Named>) -> Option<Named> {
        let (name, folder) = (name_of(path), folder_of(path));
        let is = |kind| Some(Named { kind, proper_name: None });
        let should_be = |kind, name: String| Some(Named { kind, proper_name: Some(name) });
        let in_skill = self.skill_folder.as_deref().is_some_and(|skill| skill != project.root);
        match named {
            // A skill's own AGENTS.md or prompt file is a template, not a live one.
            Some(named) if in_skill && named.kind.is_markdown() && !named.kind.is_invocable() => {
                return is(Kind::Bundled);
            }
            Some(named) if self.plugin.is_none() => {
                return Some(Named { kind: project.read_as(named.kind), ..named });
            }
            Some(named) => return Some(named),
            None => {}
        }
        let component = self
            .plugin
            .as_ref()
            .and_then(|plugin| project.plugin_layout(plugin).kind_of(plugin, path));
        if let Some(kind) = component.filter(|kind| !kind.is_markdown()) {
            return is(kind);
        }
        let stem = path.file_stem()?.to_str()?;
        // `/readme` and `/security` are commands like any other.
        let is_command = component.is_some() && !in_skill && FOR_PEOPLE.contains(&stem);
        let is_for_people = FOR_PEOPLE.iter().any(|known| stem.eq_ignore_ascii_case(known));
        if !is_markdown(path) || is_for_people && !is_command {
            return None;
        }
        let in_library = self.installed_in.is_some() || name_of(folder_of(folder)) == "skills";
        let means_skill =
            name.eq_ignore_ascii_case(SKILL_FILE) || name.eq_ignore_ascii_case("SKILLS.md");
        // A site serves its skill at `/skill.md`, in just these letters.
        let is_web_page = name == "skill.md" && matches!(name_of(folder), "docs" | "static");
        // A plugin that is one skill loads its subagents and commands too.
        let is_beside_skill =
            || self.skill_folder == self.plugin && project.has_fields(path, &["description"]);
        if let Some(kind) = component.filter(|_| !in_skill || is_beside_skill()) {
            is(kind)
        } else if self.skill_folder.is_some() {
            is(Kind::Bundled)
        } else if self.installed_in.as_deref() == Some(folder)
            && project.has_fields(path, &["description"])
        {
            should_be(Kind::Skill, format!("{stem}/{SKILL_FILE}"))
        } else if means_skill
            && !is_for_copying(name_of(folder))
            && (in_library || !is_web_page && project.has_fields(path, &["name", "description"]))
            && self.installed_in.as_deref() != Some(folder)
        {
            should_be(Kind::Skill, SKILL_FILE.to_owned())
        } else {
            let (proper, readers) = instruction_file(name)?;
            let is_theirs = |agent: Target| agent.profile().folder == Some(name_of(folder));
            let is_looked_for = folder == project.root || readers.iter().any(is_theirs);
            should_be(Kind::Instructions, proper.to_owned()).filter(|_| is_looked_for)
        }
    }
}

/// Whether a folder of this name holds what a project hands out.
pub(crate) fn is_for_copying(name: &str) -> bool {
    const NAMES: [&str; 7] = [
        "template",
        "templates",
        "skill-template",
        "skill-skeleton",
        "skill-name",
        "assets",
        "public",
    ];
    NAMES.iter().any(|known| known.eq_ignore_ascii_case(name.trim_matches(['_', '.'])))
        || name.ends_with("_template")
        || name.ends_with("_templates")
}

/// The agent that a library keeps an edition of its skills for, in `codex/skills` or `skills-codex`.
fn edition_for(project: &Project, role: &FileRole, path: &Path) -> Option<Target> {
    // A plugin with an agent's name is about that agent.
    let top = role.plugin.as_deref().unwrap_or(&project.root);
    let mut folders = ancestors(path).take_while(|at| is_within(at, top) && key(at) != key(top));
    folders.find_map(|folder| {
        let name = match name_of(folder).strip_prefix("skills")? {
            "" => Some(folder_of(folder)).filter(|above| *above != top).map(name_of)?,
            rest => rest.strip_prefix('-')?,
        };
        Targets::assumed().iter().find(|agent| agent.id() == name)
    })
}

/// For a skill outside the agents' own folders. Those say nothing about a library beside them.
fn library_targets(project: &Project, marked: Option<&Path>) -> Targets {
    let natural = match marked {
        Some(folder) => Targets::ALL.whose(|profile| {
            profile.plugin_marker.is_some_and(|marker| project.files.exists(&folder.join(marker)))
        }),
        None => Targets::assumed().union(Target::Spec),
    };
    natural.union(project.agents_with_manifest())
}

/// Whom the skills in a folder are written for: its owner, or else the agents that share it.
fn folder_targets(folder: &str, readers: Targets) -> Targets {
    let owners = readers.whose(|profile| profile.folder == folder.split('/').next());
    match owners {
        _ if owners.any_with(Quirk::OwnSkillFormat) => owners,
        Targets::NONE => readers.among(Targets::assumed()).union(Target::Spec),
        _ => owners.union(Target::Spec),
    }
}

fn instruction_targets(project: &Project, readers: Targets) -> Targets {
    let is_shared = !readers.among(Targets::assumed()).is_empty();
    if is_shared || !project.chosen_targets().is_empty() {
        readers.among(project.agents())
    } else {
        readers
    }
}
