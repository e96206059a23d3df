use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{confused_by, namesakes};
use crate::agents::instruction_file;
use crate::references::is_among_templates;
use crate::rules::prelude::*;
use crate::vfs::paths::{dot_folders, is_within, name_of};
use crate::workspace::{AgentFile, Overlap};

rule! {
    /// Two copies of a skill or of an instruction file no longer say the same.
    ///
    /// Each agent follows the copy in its own folder, so an edit to one reaches only some of them.
    /// Line endings, `/name` against `$name`, `\$` against `$`, and fields other than the description may differ.
    /// A link never drifts.
    /// Four or more different versions are taken to be built for each agent on purpose. Where most
    /// skills of a folder differ from their copies, or one is described quite differently, it is info.
    /// So it is for two instruction files of one folder that share most of their lines. A file under
    /// `agent-specific` is left alone.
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

/// The copies in one agent's skill folder.
#[derive(Default)]
struct Mirror {
    copies: usize,
    drifted: Vec<Note>,
}

fn check(project: &Project) -> Vec<Note> {
    let mut notes = of_skills(project);
    notes.extend(of_instructions(project));
    notes.retain(|note| {
        !note.related.iter().chain([&note.path]).any(|path| project.is_agent_specific(path))
    });
    notes
}

fn of_instructions(project: &Project) -> Vec<Note> {
    let mut folders: BTreeMap<&Path, Vec<&AgentFile>> = BTreeMap::new();
    let is_shared = |file: &&AgentFile| {
        let name = name_of(&file.path);
        !file.role.targets.is_empty()
            && !name.contains(".local.")
            && instruction_file(name).is_some()
    };
    for file in project.index.of_kind(Kind::Instructions).filter(is_shared) {
        folders.entry(file.role.working_folder(project, &file.path)).or_default().push(file);
    }
    let mut notes = Vec::new();
    for (_, mut files) in
        folders.into_iter().filter(|(folder, _)| !is_among_templates(project, folder))
    {
        files.sort_by_key(|file| Reverse(file.role.loaded_by.iter().count()));
        let against_earlier = |(at, file): (usize, &&AgentFile)| {
            files[..at].iter().find_map(|original| near_copy(project, file, original))
        };
        notes.extend(files.iter().enumerate().filter_map(against_earlier));
    }
    notes
}

/// Where each agent that gets one gets the other too, `repeated-paragraph` has more to say.
fn near_copy(project: &Project, file: &AgentFile, original: &AgentFile) -> Option<Note> {
    let agents =
        Some(file.role.loaded_by.without(original.role.loaded_by)).filter(|it| !it.is_empty())?;
    let overlap = Overlap::of(project, &file.path, &original.path).filter(Overlap::has_drifted)?;
    let quoted = |line: &str| format!("\"{}\"", excerpt(line, 60));
    let difference = match &overlap.own_lines {
        [Some(own), Some(other)] => {
            format!("this has {} and that has {}", quoted(own), quoted(other))
        }
        [Some(own), None] => format!("only this has {}", quoted(own)),
        [None, Some(other)] => format!("only that has {}", quoted(other)),
        [None, None] => return None,
    };
    let message = format!(
        "This is {}% the same as {}, but {difference}, so agents get different versions. \
         `skill-lsp sync` shows each difference, and keeps one.",
        overlap.percent(),
        project.show(&original.path)
    );
    let note = Note::new(&file.path, Anchor::FirstLine, agents, message).related(&original.path);
    Some(Note { severity: Some(Severity::Info), ..note })
}

fn of_skills(project: &Project) -> Vec<Note> {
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
            note.severity = (!skill.resembles(project, first)).then_some(Severity::Info);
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
