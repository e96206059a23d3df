//! Test data, samples, translations and retired skills, which no agent loads and nobody means to fix.

use std::path::Path;

use crate::agents::{SKILL_FILE, Target};
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::{Document, Project};

const FOR_SAMPLES: [&str; 9] =
    ["test", "tests", "evals", "examples", "samples", "demos", "cookbook", "templates", "assets"];

/// Whether the file is test data, and no path that the user named leads into that data.
pub(super) fn is_unnamed_fixture(project: &Project, path: &Path) -> bool {
    let is_skill = |folder: &Path| project.files.is_file(&folder.join(SKILL_FILE));
    let is_below_tests = |folder: &Path| {
        let mut inside = folder.strip_prefix(&project.root).into_iter().flatten();
        inside.any(|name| name == "test" || name == "tests")
    };
    let holds_test_data = |folder: &&Path| {
        let name = name_of(folder).trim_matches('_').to_lowercase().replace(['-', '_'], "");
        let is_for_data = matches!(name.as_str(), "fixture" | "testdata")
            || name.starts_with("fixtures")
            || name.ends_with("fixtures")
            || name.starts_with("mock") && is_below_tests(folder)
            || is_translation(folder);
        // A folder of tests or examples has instructions of its own, and so may one of fixtures.
        let is_for_tests = (FOR_SAMPLES.contains(&name.as_str()) || is_retired(&name))
            && path.ancestors().skip(1).take_while(|at| at != folder).any(is_skill)
            && !path.strip_prefix(folder).is_ok_and(|rest| rest.to_string_lossy().starts_with('.'));
        let is_group =
            matches!(name_of(folder_of(folder)), "skills" | "commands" | "agents" | "rules");
        (is_for_data || is_for_tests) && !is_group && !is_skill(folder)
    };
    let above = path
        .ancestors()
        .skip(2)
        .take_while(|at| is_within(at, &project.root) && *at != project.root);
    let data = above.filter(holds_test_data).last();
    let data = data.or_else(|| blank_skill(project, path)).or_else(|| aside(project, path));
    data.is_some_and(|data| {
        !project
            .index
            .walk()
            .roots
            .iter()
            .any(|named| is_within(named, data) && is_within(path, named))
    })
}

/// A SKILL.md there that has no fields is a page of that skill, and is read by its path. One that a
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

/// The folder of the skill that authors copy to start a new one. In `skills`, agents load that too.
fn blank_skill<'a>(project: &Project, path: &'a Path) -> Option<&'a Path> {
    let folder = folder_of(path);
    let name = name_of(folder).trim_start_matches('_').to_lowercase();
    let is_blank = matches!(name.as_str(), "template" | "skill-template" | "template-skill")
        && name_of(path) == SKILL_FILE
        && folder != project.root
        && name_of(folder_of(folder)) != "skills";
    is_blank.then_some(folder)
}

/// Such as `docs/pt-BR`.
fn is_translation(folder: &Path) -> bool {
    let is_locale = |(language, region): (&str, &str)| {
        language.len() == 2 && region.len() == 2 && region.bytes().all(|it| it.is_ascii_uppercase())
    };
    name_of(folder_of(folder)) == "docs" && name_of(folder).split_once('-').is_some_and(is_locale)
}

/// Such as `skills-legacy`, once its punctuation is gone.
fn is_retired(name: &str) -> bool {
    let state = name.trim_start_matches("skills").trim_end_matches("skills");
    matches!(state, "legacy" | "archive" | "archived" | "deprecated" | "retired")
}

/// The folder of a skill that lies deep in some other work, while the project keeps nearly all of
/// its skills in folders that are named for them: a copy, a draft or the input of an experiment.
fn aside<'a>(project: &Project, path: &'a Path) -> Option<&'a Path> {
    let is_aside = name_of(path) == SKILL_FILE
        && path.strip_prefix(&project.root).is_ok_and(|inside| inside.iter().count() > 2)
        && !is_shelved(project, path)
        && project.cached((), |project, ()| {
            let all = project.files_named_below(&project.root, SKILL_FILE);
            4 * all.iter().filter(|path| is_shelved(project, path)).count() > 3 * all.len()
        });
    is_aside.then(|| folder_of(folder_of(path)))
}

fn is_shelved(project: &Project, skill: &Path) -> bool {
    let inside = folder_of(skill).strip_prefix(&project.root).into_iter().flatten();
    inside.map(|name| name.to_string_lossy().to_lowercase()).any(|name| {
        name.ends_with("skills")
            || name.starts_with("skills")
            || name.starts_with('.')
            || name == "plugins"
    }) || project.plugin_of(folder_of(skill)).is_some_and(|plugin| plugin != project.root)
}
