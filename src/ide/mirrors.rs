//! Tells the copies of a skill from other skills that have its name.

use std::path::Path;
use std::sync::Arc;

use crate::workspace::{FileRole, Project, Skill};

/// The skill, and the mirrors that belong to it alone.
pub(crate) fn copies_of(project: &Project, skill: &Arc<Skill>) -> Vec<Arc<Skill>> {
    let namesakes = project.index.skills_named(&skill.name).iter();
    let (mirrors, others): (Vec<_>, Vec<_>) = namesakes
        .filter(|other| other.path != skill.path)
        .partition(|other| are_mirrors(project, skill, other));
    let is_own =
        |mirror: &&Arc<Skill>| !others.iter().any(|other| are_mirrors(project, mirror, other));
    [skill].into_iter().chain(mirrors.into_iter().filter(is_own)).cloned().collect()
}

/// Two plugins, or two folders that agents are started in, each have their own skills. Within one,
/// the copies for different agents may have drifted apart in the description or in the body.
fn are_mirrors(project: &Project, a: &Skill, b: &Skill) -> bool {
    let (Some(file_a), Some(file_b)) = (project.index.file(&a.path), project.index.file(&b.path))
    else {
        return false;
    };
    let (owner_a, owner_b) = (owner(project, &file_a.role, a), owner(project, &file_b.role, b));
    let installed = [&file_a.role.installed_in, &file_b.role.installed_in];
    let plugins = [&file_a.role.plugin, &file_b.role.plugin];
    let are_rivals = match (installed, plugins) {
        ([Some(one), Some(other)], _) => one == other || owner_a != owner_b,
        (_, [Some(one), Some(other)]) => project.plugin_name(one) != project.plugin_name(other),
        _ => false,
    };
    if a.name != b.name || are_rivals {
        return false;
    }
    let same_description = a.description == b.description;
    let same_body = || a.body_digest(project) == b.body_digest(project);
    if owner_a == owner_b && installed != [&None, &None] {
        same_description && !a.description.is_empty()
            || same_body() && (same_description || has_body(project, a))
    } else {
        same_description && same_body()
    }
}

fn owner<'a>(project: &'a Project, role: &'a FileRole, skill: &'a Skill) -> &'a Path {
    role.plugin.as_deref().unwrap_or_else(|| role.working_folder(project, &skill.path))
}

fn has_body(project: &Project, skill: &Skill) -> bool {
    let document = project.document(&skill.path);
    document.is_some_and(|document| !document.text()[document.body_start()..].trim().is_empty())
}
