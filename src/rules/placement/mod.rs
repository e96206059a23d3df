mod competing_description;
mod drifted_mirror;
mod duplicate_name;
mod hidden_agents_md;
mod leaves_skill_folder;
mod misplaced_skill;
mod shared_trigger;
mod skipped_by_installer;
mod unloaded_agents_md;
mod unreached_by_target;

use std::collections::BTreeMap;
use std::path::Path;

use super::prelude::*;
use crate::syntax::text::some_of;
use crate::vfs::paths::{Key, folder_of, key, name_of};
use crate::workspace::{AgentFile, Skill};

pub(super) static RULES: &[&Rule] = &[
    &misplaced_skill::RULE,
    &skipped_by_installer::RULE,
    &leaves_skill_folder::RULE,
    &duplicate_name::RULE,
    &drifted_mirror::RULE,
    &competing_description::RULE,
    &shared_trigger::RULE,
    &super::claude_code::shadowed_builtin::RULE,
    &hidden_agents_md::RULE,
    &unloaded_agents_md::RULE,
    &unreached_by_target::RULE,
];

pub(super) static UNREACHED: &Rule = &unreached_by_target::RULE;

type Namesake<'a> = (&'a AgentFile, &'a Skill);

/// The skills that share a name and the folder that `scope` gives, in groups of two or more.
fn namesakes<'a>(
    project: &'a Project,
    scope: impl Fn(&'a AgentFile) -> &'a Path,
) -> impl Iterator<Item = Vec<Namesake<'a>>> {
    let mut groups: BTreeMap<(&str, &Key), Vec<Namesake<'a>>> = BTreeMap::new();
    for (file, skill) in project.index.placed_skills() {
        groups.entry((&skill.name, key(scope(file)))).or_default().push((file, skill));
    }
    groups.into_values().filter(|group| group.len() > 1)
}

/// The agents that list both files under one name.
fn confused_by(a: &AgentFile, b: &AgentFile) -> Targets {
    let both = a.role.targets.among(b.role.targets).agents();
    let searching = a.role.searched_by().among(b.role.searched_by());
    // Two skills in one place cannot share a folder's name.
    both.among(if a.role.installed_in.is_some() { searching } else { Targets::ALL })
        .lacking(Quirk::ListsByFolder)
}

/// One finding on the first of `skills` that names the others, which get hints. `message` is given
/// the words for those that it is about.
fn as_one(skills: &[&AgentFile], agents: Targets, message: impl Fn(&str) -> String) -> Vec<Note> {
    const NAMED: usize = 5;
    let note = |file: &AgentFile, subject: &str| {
        Note::new(&file.path, Anchor::FirstLine, agents, message(subject))
    };
    let Some((first, others)) = skills.split_first() else { return Vec::new() };
    let names: Vec<String> =
        others.iter().map(|file| format!("`{}`", name_of(folder_of(&file.path)))).collect();
    let subject = match others.len() {
        0 => "this skill".to_owned(),
        more => format!("this skill or {} ({})", counted(more, "other"), some_of(&names, NAMED)),
    };
    let causes = others.iter().map(|file| file.path.clone()).collect();
    let hints = others
        .iter()
        .map(|file| Note { severity: Some(Severity::Hint), ..note(file, "this skill") });
    [Note { causes, ..note(first, &subject) }].into_iter().chain(hints).collect()
}
