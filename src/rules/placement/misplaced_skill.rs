use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::as_one;
use crate::agents::SKILL_FILE;
use crate::agents::is_plugin;
use crate::rules::prelude::*;
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::AgentFile;

rule! {
    /// The skill is in an agent's folder, but not where the agent looks.
    ///
    /// Claude Code and Gemini CLI look exactly one folder deep, so a category folder hides its
    /// skills. Codex follows a linked folder but skips a SKILL.md that is itself a link. The skills
    /// that are missed for one cause share one finding.
    ///
    /// ```diff
    /// @@ .claude/skills/writing/notes/SKILL.md @@
    /// ----
    /// -description: Drafts release notes.
    /// ----
    /// @@ .claude/skills/notes/SKILL.md @@
    /// +---
    /// +description: Drafts release notes.
    /// +---
    /// ```
    "misplaced-skill", Error, Check::Project(check)
}

fn check(project: &Project) -> Vec<Note> {
    let skills = || project.index.files().iter().filter(|file| file.role.kind == Kind::Skill);
    let real = |file: &'_ AgentFile| file.alias_of.clone().unwrap_or_else(|| file.path.clone());
    let mut found = FxHashSet::default();
    let mut missed = Vec::new();
    for file in skills().filter(|file| file.role.installed_in.is_some()) {
        for (agent, _) in file.role.targets.among(file.role.searched_by()).models() {
            match file.role.miss(project, agent, &file.path) {
                Some(reason) => missed.push((file, agent, reason)),
                None => _ = found.insert((real(file), agent)),
            }
        }
    }
    missed.retain(|(file, agent, _)| {
        !found.contains(&(real(file), *agent)) && !is_part_of_something(project, file)
    });
    let mut groups: BTreeMap<_, (Targets, Vec<&AgentFile>)> = BTreeMap::new();
    for misses in missed.chunk_by(|a, b| a.0.path == b.0.path) {
        let (file, _, reason) = &misses[0];
        let agents: Vec<Target> = misses.iter().map(|&(_, agent, _)| agent).collect();
        let key = (file.role.installed_in.as_deref(), reason, agents.clone());
        groups.entry(key).or_insert((agents.into_iter().collect(), Vec::new())).1.push(file);
    }
    let misses = groups.into_iter().flat_map(|((root, reason, _), (agents, files))| {
        let advice = if project.files.is_link(&files[0].path) {
            "Link the skill's folder instead".to_owned()
        } else {
            format!(
                "Give each skill a folder directly under `{}`",
                project.show(root.unwrap_or(&project.root))
            )
        };
        as_one(&files, agents, |skills| {
            format!("{agents} will not find {skills}: {reason}. {advice}.")
        })
    });
    let linked: FxHashSet<_> = skills().filter_map(|file| file.alias_of.as_ref()).collect();
    let unlinked = skills().filter(|file| !linked.contains(&file.path));
    misses.chain(unlinked.filter_map(|file| beside_the_skill_folder(project, file))).collect()
}

/// Whether it is an example inside another skill, or belongs to a plugin.
fn is_part_of_something(project: &Project, file: &AgentFile) -> bool {
    let is_below_root = |folder: &&Path| Some(*folder) != file.role.installed_in.as_deref();
    let mut above = folder_of(&file.path).ancestors().take_while(is_below_root).skip(1);
    above.any(|folder| {
        project.files.exists(&folder.join(SKILL_FILE)) || is_plugin(&project.files, folder)
    })
}

/// A skill in `.claude/skill/` or directly in `.claude/`, and the like.
fn beside_the_skill_folder(project: &Project, file: &AgentFile) -> Option<Note> {
    let parent = folder_of(folder_of(&file.path));
    let owner = name_of(if near_miss(name_of(parent), ["skills"]).is_some() {
        folder_of(parent)
    } else {
        parent
    });
    if file.role.installed_in.is_some() || !owner.starts_with('.') {
        return None;
    }
    let proper = format!("{owner}/skills");
    let agents: Targets = project
        .modelled()
        .iter()
        .filter(|agent| agent.skill_folders().any(|folder| folder == proper))
        .collect();
    let message = format!(
        "No agent looks for skills in `{}`. Move this one to `{proper}`.",
        project.show(parent)
    );
    (!agents.is_empty()).then(|| Note::new(&file.path, Anchor::FirstLine, agents, message))
}
