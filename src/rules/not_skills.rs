//! A SKILL.md that lacks fields because it is not meant to be listed as a skill.

use std::path::Path;

use crate::agents::{SKILL_FILE, Target};
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::{Document, Project};

/// A SKILL.md in another skill is a page of that one, and is read by its path. One that a
/// plugin or a library keeps in `skills` is meant as a skill.
pub(super) fn is_in_another_skill(project: &Project, skill: &Path) -> bool {
    let is_skill = |at: &Path| project.files.has_entry(at, SKILL_FILE);
    let above = skill.ancestors().skip(2);
    let mut above = above.take_while(|at| is_within(at, &project.root) && *at != project.root);
    above.find(|at| name_of(at) == "skills" || is_skill(at)).is_some_and(is_skill)
}

/// Whether a tool that goes by folders keeps it, as in `agent/skills`, beside a copy for the agents
/// that has the name.
pub(super) fn is_for_other_tool(project: &Project, skill: &Document) -> bool {
    let (shelf, name) = (folder_of(skill.folder()), skill.folder_name());
    let (tool, owner) = (folder_of(shelf), folder_of(folder_of(shelf)));
    let has_named_copy = |folder: &str| {
        project.has_fields(&owner.join(folder).join(name).join(SKILL_FILE), &["name"])
    };
    skill.role.installed_in.is_none()
        && name_of(shelf) == "skills"
        && skill.role.plugin.as_deref() != Some(tool)
        && owner.starts_with(&project.root)
        && Target::ALL.into_iter().flat_map(Target::skill_folders).any(has_named_copy)
}
