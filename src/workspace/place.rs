//! What a file is and whom it is judged for, worked out from where it lies.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::kind::{Named, enclosing};
use super::paths::{dot_folders, folder_of, is_markdown, is_within, name_of};
use super::{Kind, Project};
use crate::agents::Target::{self, ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode, Spec};
use crate::agents::{Model, SKILL_FILE, Targets};

/// Files in a skill's folder that are written for people.
const FOR_PEOPLE: [&str; 7] =
    ["readme", "changelog", "license", "licence", "contributing", "code_of_conduct", "security"];

static SKILL_FOLDERS: LazyLock<Vec<(&str, Targets)>> = LazyLock::new(|| {
    let mut folders: Vec<&str> = Target::ALL.into_iter().flat_map(Target::skill_folders).collect();
    folders.sort_unstable();
    folders.dedup();
    let readers = |folder| {
        Target::ALL.into_iter().filter(|target| target.skill_folders().contains(&folder)).collect()
    };
    folders.into_iter().map(|folder| (folder, readers(folder))).collect()
});

#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub kind: Kind,
    pub targets: Targets,
    /// The other modelled agents, into which a plugin is often installed too.
    pub bystanders: Targets,
    /// The agent's skill folder that it is under, such as `.claude/skills`.
    pub installed_in: Option<PathBuf>,
    /// The folder with the `.claude-plugin/` that it belongs to.
    pub plugin: Option<PathBuf>,
    /// The folder of the skill that it is, or is part of.
    pub skill_folder: Option<PathBuf>,
    /// For a misnamed file, the path at which it would be read.
    pub proper_path: Option<PathBuf>,
}

impl Place {
    /// `None` for a file that no agent reads. `has_skill` says whether a folder holds a SKILL.md.
    pub(super) fn of(
        project: &Project,
        path: &Path,
        has_skill: &dyn Fn(&Path) -> bool,
    ) -> Option<Place> {
        let named = Kind::of_path(path);
        if named.is_none() && !is_markdown(path) && !path.ends_with("hooks/hooks.json") {
            return None;
        }
        let installed = SKILL_FOLDERS
            .iter()
            .filter_map(|&(folder, readers)| Some((enclosing(path, folder)?, folder, readers)));
        let installed = installed.max_by_key(|(root, ..)| root.as_os_str().len());
        let within = |folder: &&Path| is_within(folder, &project.root);
        let skill_folder =
            path.ancestors().skip(1).take_while(within).find(|folder| has_skill(folder));
        let plugin = project.plugin_of(folder_of(path)).filter(|_| installed.is_none());
        let mut place = Place {
            skill_folder: skill_folder.map(Path::to_owned),
            installed_in: installed.map(|(root, ..)| root.to_owned()),
            plugin,
            ..Place::plain(Kind::Skill, Targets::NONE)
        };
        let Named { kind, proper_name } = place.classify(project, path, named)?;
        if kind == Kind::Skill {
            place.skill_folder = Some(folder_of(path).to_owned());
        }
        let (natural, readers) = match (kind, installed) {
            (Kind::Instructions, _) => {
                let (name, readers) = Kind::instruction_file(name_of(path))?;
                (
                    readers,
                    if name == "AGENTS.md" { readers.and(Copilot).and(Cursor) } else { readers },
                )
            }
            (Kind::Skill | Kind::Bundled, Some((_, folder, readers))) => {
                (folder_targets(folder), readers)
            }
            (Kind::Skill | Kind::Bundled, None) if place.plugin.is_some() => {
                (ClaudeCode.into(), Targets::ALL)
            }
            (Kind::Skill | Kind::Bundled, None) => (Targets::MODELLED.and(Spec), Targets::ALL),
            _ => (kind.owner()?.into(), Targets::NONE),
        };
        let chosen: Targets = project.config.targets.iter().copied().collect();
        let is_skill = matches!(kind, Kind::Skill | Kind::Bundled);
        place.targets = match (chosen.is_empty(), installed) {
            (false, _) if is_skill => chosen,
            (false, _) => chosen.among(natural.and(readers)),
            // An agent's own folder says nothing about a library that lies beside it.
            (true, None) if is_skill => natural.and(project.agents_with_manifest),
            (true, _) => natural.and(readers.among(project.agents_in_use)),
        };
        if is_skill && place.plugin.is_some() && chosen.is_empty() {
            place.bystanders = Targets::MODELLED.without(place.targets);
        }
        place.proper_path = proper_name.map(|name| path.with_file_name(name));
        place.kind = if place.proper_path.is_some() { Kind::Misnamed } else { kind };
        Some(place)
    }

    pub fn plain(kind: Kind, targets: Targets) -> Place {
        let bystanders = Targets::NONE;
        Place {
            kind,
            targets,
            bystanders,
            installed_in: None,
            plugin: None,
            skill_folder: None,
            proper_path: None,
        }
    }

    /// The agents that look in the skill folder that this file is under.
    pub fn searched_by(&self) -> Targets {
        let is_it = |(folder, _): &&(&str, Targets)| {
            self.installed_in.as_ref().is_some_and(|root| root.ends_with(folder))
        };
        SKILL_FOLDERS.iter().find(is_it).map_or(Targets::NONE, |&(_, readers)| readers)
    }

    /// Why an agent that looks in this skill's folder does not find the skill.
    pub fn miss(&self, model: &dyn Model, path: &Path) -> Option<String> {
        let root = self.installed_in.as_ref()?;
        let search =
            model.skill_folders().iter().find(|folder| root.ends_with(folder.path))?.search;
        let is_refused_link = !search.linked_files && path.is_symlink();
        let miss = search.miss(folder_of(path).strip_prefix(root).ok()?);
        miss.or_else(|| {
            is_refused_link.then(|| "a SKILL.md that is itself a link is skipped".to_owned())
        })
    }

    /// The folder that an agent works in when it finds this file.
    pub fn working_folder<'a>(&'a self, project: &'a Project, path: &'a Path) -> &'a Path {
        let agent_folder =
            dot_folders(path).take_while(|folder| is_within(folder, &project.root)).find(
                |folder| matches!(name_of(folder), ".claude" | ".opencode" | ".github" | ".cursor"),
            );
        match (&self.installed_in, agent_folder) {
            (Some(root), _) => folder_of(folder_of(root)),
            (None, Some(folder)) => folder_of(folder),
            (None, None) if self.kind == Kind::Instructions => folder_of(path),
            (None, None) => &project.root,
        }
    }

    fn classify(&self, project: &Project, path: &Path, named: Option<Named>) -> Option<Named> {
        let (name, folder) = (name_of(path), folder_of(path));
        let is = |kind| Some(Named { kind, proper_name: None });
        let should_be = |kind, name: String| Some(Named { kind, proper_name: Some(name) });
        let stem = path.file_stem()?.to_str()?;
        let for_people = FOR_PEOPLE.iter().any(|known| stem.eq_ignore_ascii_case(known));
        let in_skill = self.skill_folder.as_ref().is_some_and(|skill| *skill != project.root);
        match named {
            // A skill's own AGENTS.md or prompt file is a template, not a live one.
            Some(named) if in_skill && named.kind.is_markdown() && !named.kind.is_invocable() => {
                return is(Kind::Bundled);
            }
            Some(named) => return Some(named),
            None => {}
        }
        let in_plugin = |part: &str| {
            self.plugin.as_ref().is_some_and(|plugin| is_within(path, &plugin.join(part)))
        };
        let in_library = self.installed_in.is_some() || name_of(folder_of(folder)) == "skills";
        let means_skill =
            name.eq_ignore_ascii_case(SKILL_FILE) || name.eq_ignore_ascii_case("SKILLS.md");
        let beside_agent = folder == project.root || folder.ends_with(".claude");
        if in_plugin("hooks/hooks.json") {
            is(Kind::ClaudeSettings)
        } else if for_people || !is_markdown(path) {
            None
        } else if in_plugin("commands") && !in_skill {
            is(Kind::ClaudeCommand)
        } else if in_plugin("agents") && !in_skill {
            is(Kind::ClaudeSubagent)
        } else if self.skill_folder.is_some() {
            is(Kind::Bundled)
        } else if self.installed_in.as_deref() == Some(folder) && project.has_description(path) {
            should_be(Kind::Skill, format!("{stem}/{SKILL_FILE}"))
        } else if means_skill
            && (in_library || project.has_description(path))
            && self.installed_in.as_deref() != Some(folder)
        {
            should_be(Kind::Skill, SKILL_FILE.to_owned())
        } else {
            let (proper, _) = Kind::instruction_file(name).filter(|_| beside_agent)?;
            should_be(Kind::Instructions, proper.to_owned())
        }
    }
}

fn folder_targets(folder: &str) -> Targets {
    match folder.split('/').next() {
        Some(".claude") => ClaudeCode.into(),
        Some(".codex") => Targets::of(&[Spec, Codex]),
        Some(".opencode") => Targets::of(&[Spec, OpenCode]),
        Some(".gemini") => Targets::of(&[Spec, Gemini]),
        Some(".github") => Targets::of(&[Spec, Copilot]),
        Some(".cursor") => Targets::of(&[Spec, Cursor]),
        _ => Targets::of(&[Spec, Codex, OpenCode, Gemini]),
    }
}
