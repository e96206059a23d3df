use std::collections::BTreeMap;

use super::{confused_by, namesakes};
use crate::rules::prelude::*;
use crate::vfs::paths::{dot_folders, folder_of, is_within};

rule! {
    /// Two different skills, or two subagents, have one name.
    ///
    /// OpenCode and Gemini CLI keep one of them, and in OpenCode the winner changes between runs.
    /// Codex lists both, and then `$name` starts neither. An identical copy is not reported.
    ///
    /// ```diff
    /// @@ .agents/skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// @@ .codex/skills/notes/SKILL.md @@
    /// ----
    /// -name: notes
    /// -description: Keeps the minutes of a meeting.
    /// ----
    /// ```
    "duplicate-name", Warning, Check::Project(check)
}

fn check(project: &Project) -> Vec<Note> {
    let mut notes = Vec::new();
    let groups = namesakes(project, |file| match file.role.installed_in {
        Some(_) => file.role.working_folder(project, &file.path),
        None => folder_of(folder_of(&file.path)),
    });
    for group in groups {
        for (index, &(file, skill)) in group.iter().enumerate() {
            let mut earlier = group[..index].iter().take(Target::ALL.len());
            let Some(&(other, _)) = earlier.find(|(other, namesake)| {
                namesake.description != skill.description && !confused_by(file, other).is_empty()
            }) else {
                continue;
            };
            let agents = confused_by(file, other);
            let message = format!(
                "`{}` is also the name of a different skill, {}, so {agents} may pick the wrong \
                 one. Rename one of them.",
                skill.name,
                project.show(&other.path)
            );
            notes.push(
                Note::new(&file.path, Anchor::Field("name"), agents, message).related(&other.path),
            );
        }
    }
    let mut first_subagent = BTreeMap::new();
    for (name, path) in project.index.subagents() {
        let Some(role) = project.index.file(path).map(|file| &file.role) else { continue };
        let scope = role.plugin.as_deref().unwrap_or_else(|| role.working_folder(project, path));
        // A plugin's subagents carry its prefix, also where the project is that plugin.
        let is_prefixed = role.plugin.is_some()
            && dot_folders(path).all(|at| !is_within(at, scope) || at == scope);
        let first = *first_subagent.entry((name, scope, is_prefixed)).or_insert(path);
        if let Some(agent) = role.kind.owner().filter(|_| first != path) {
            let message = format!(
                "`{name}` is also the name of {}, so {agent} keeps only one. Rename one of \
                 them.",
                project.show(first)
            );
            notes.push(Note::new(path, Anchor::Field("name"), agent, message).related(first));
        }
    }
    notes
}
