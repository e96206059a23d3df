use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::as_one;
use crate::agents::LoadStatus;
use crate::agents::installer::{self, Miss};
use crate::rules::prelude::*;
use crate::vfs::paths::{dot_folders, folder_of, is_within, name_of};
use crate::workspace::AgentFile;

rule! {
    /// `npx skills add` never finds a skill, or offers another of its name.
    ///
    /// It looks at the root, one folder below it, three folders deep in `skills/` and in the agents'
    /// folders, and in the plugins that a manifest at the root names. Only if those have no skill
    /// does it search five folders deep. There is one finding for each cause, about the skills that
    /// nothing else loads. Where targets are chosen, it is a warning if `installer` is one, then covers
    /// plugins too, and is silent if not.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// @@ extra/tools/tag/SKILL.md @@
    /// ----
    /// -name: tag
    /// -description: Tags a release.
    /// ----
    /// ```
    "skipped-by-installer", Info, Check::Project(check)
}

const SAME_NAME: Miss = Miss {
    cause: "it offers only the first skill of each name",
    advice: "Give each a name of its own.",
};

fn check(project: &Project) -> Vec<Note> {
    let is_published = |file: &AgentFile| {
        let is_in_agent_folder = |at: &Path| {
            is_within(at, &project.root) && at != project.root && name_of(folder_of(at)) != "skills"
        };
        !dot_folders(&file.path).any(is_in_agent_folder)
    };
    let is_target = project.config.targets.contains(&installer::TARGET);
    let is_wanted = is_target || project.config.targets.is_empty();
    if !is_wanted || !project.index.of_kind(Kind::Skill).any(is_published) {
        return Vec::new();
    }
    let listing = project.listing(installer::TARGET, &project.root);
    let paths = || listing.skills.iter().filter_map(|skill| Some((skill.path.as_deref()?, skill)));
    let by_path: FxHashMap<_, _> = paths().collect();
    let offered: FxHashMap<_, _> = paths()
        .filter(|(_, it)| it.status.is_listed())
        .map(|(path, it)| (&it.name, path))
        .collect();
    let mut missed: BTreeMap<Miss, Vec<&AgentFile>> = BTreeMap::new();
    for (file, skill) in project.index.placed_skills().filter(|(file, _)| is_published(file)) {
        let namesake = offered.get(&skill.name).and_then(|&path| project.index.skill_at(path));
        let miss = match by_path.get(&*file.path).map(|listed| listed.status) {
            // A copy of what is offered loses nothing, and a namesake beside it has its own finding.
            _ if namesake.is_some_and(|it| {
                it.description == skill.description
                    || folder_of(it.folder()) == folder_of(skill.folder())
            }) =>
            {
                continue;
            }
            Some(LoadStatus::Shadowed)
                if is_target || is_within(&file.path, &project.root.join("skills")) =>
            {
                SAME_NAME
            }
            Some(_) => continue,
            None => installer::miss(&project.files, &project.root, &listing, &file.path),
        };
        if !miss.is_inside_a_skill()
            && !skill.description.is_empty()
            && !project.is_ignored(&file.path)
            && project.test_data_around(&file.path).is_none()
            && (is_target || !project.is_loaded(&file.path, &file.role))
        {
            missed.entry(miss).or_default().push(file);
        }
    }
    let notes = missed.into_iter().flat_map(|(Miss { cause, advice }, files)| {
        as_one(&files, installer::TARGET.into(), |skills| {
            format!("{} does not offer {skills}: {cause}. {advice}", installer::TARGET)
        })
    });
    notes
        .map(|note| Note {
            severity: note.severity.or(is_target.then_some(Severity::Warning)),
            ..note
        })
        .collect()
}
