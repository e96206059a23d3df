use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{confused_by, namesakes};
use crate::references::is_among_templates;
use crate::rules::prelude::*;
use crate::vfs::paths::{dot_folders, is_within};

rule! {
    /// Two copies of a skill no longer say the same.
    ///
    /// Each agent follows the copy in its own folder, so an edit to one reaches only some of them.
    /// Line endings, `/name` against `$name`, `\$` against `$`, and fields other than the description may differ.
    /// A link never drifts.
    /// Four or more different versions are taken to be built for each agent on purpose. Where most
    /// skills of a folder differ from their copies, or one is described quite differently, it is info.
    ///
    /// ```diff
    /// @@ .agents/skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    ///  Group the changes by kind.
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// -List the changes by date.
    /// +Group the changes by kind.
    /// ```
    "drifted-mirror", Warning, Check::Project(check)
}

/// The share of letter pairs that two descriptions of one skill have in common.
const ALIKE: f64 = 0.6;

/// The copies in one agent's skill folder.
#[derive(Default)]
struct Mirror {
    copies: usize,
    drifted: Vec<Note>,
}

fn check(project: &Project) -> Vec<Note> {
    let mut folders: BTreeMap<_, Mirror> = BTreeMap::new();
    for mut group in namesakes(project, |file| file.role.working_folder(project, &file.path)) {
        // A copy outside the agents' folders is the one that the others were made from.
        // Those further down are translations, examples or for other agents.
        group.sort_by_key(|(file, _)| {
            let is_hidden = dot_folders(&file.path)
                .any(|it| is_within(it, &project.root) && it != project.root);
            (file.role.installed_in.is_some(), is_hidden, file.path.iter().count())
        });
        let (original, first) = group[0];
        let bodies = || group.iter().map(|(_, skill)| skill.body_digest(project));
        let is_built_for_each =
            group.iter().filter(|(file, _)| file.role.installed_in.is_some()).count() > 2
                && bodies().collect::<FxHashSet<_>>().len() > 3;
        if is_built_for_each {
            continue;
        }
        for &(file, skill) in group[1..].iter().filter(|(file, _)| {
            file.role.installed_in.is_some()
                && !is_among_templates(project, file.role.working_folder(project, &file.path))
        }) {
            let mirror = folders.entry(&file.role.installed_in).or_default();
            mirror.copies += 1;
            let is_clash =
                original.role.installed_in.is_some() && !confused_by(file, original).is_empty();
            let (part, anchor) = match (skill.description == first.description, is_clash) {
                (false, true) => continue,
                (false, false) => ("description", Anchor::Field("description")),
                _ if skill.body_digest(project) == first.body_digest(project) => continue,
                _ => ("body", Anchor::FirstLine),
            };
            let message = format!(
                "The {part} differs from that of its copy, {}, so agents get different versions. \
                 Update one, or make it a link.",
                project.show(&original.path)
            );
            let mut note = Note::new(&file.path, anchor, file.role.targets.agents(), message);
            let is_namesake = skill.body_digest(project) != first.body_digest(project)
                && strsim::sorensen_dice(&skill.description, &first.description) < ALIKE;
            note.severity = is_namesake.then_some(Severity::Info);
            mirror.drifted.push(note.related(&original.path));
        }
    }
    folders.into_values().flat_map(Mirror::into_notes).collect()
}

impl Mirror {
    fn into_notes(mut self) -> Vec<Note> {
        let is_adapted = self.drifted.len() > 3 && 2 * self.drifted.len() > self.copies;
        for note in self.drifted.iter_mut().filter(|_| is_adapted) {
            note.severity = Some(Severity::Info);
        }
        self.drifted
    }
}
