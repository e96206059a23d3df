use std::collections::BTreeMap;
use std::path::Path;

use super::as_one;
use crate::agents::Cause;
use crate::rules::prelude::*;
use crate::sync::{Gap, gaps};
use crate::vfs::paths::folder_of;
use crate::workspace::{AgentFile, Load, Overlap};

rule! {
    /// A target does not get a skill or an instruction file that another agent does.
    ///
    /// Only where `targets` is set. It is what `skill-lsp sync` reports, and an editor's action runs
    /// `sync --write`. The skills of one folder share a finding. List a file that is meant for one
    /// agent under `agent-specific` in skill-lsp.toml.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  targets = ["claude-code", "codex"]
    /// @@ CLAUDE.md @@
    /// -Run the tests before you commit.
    /// @@ AGENTS.md @@
    /// +Run the tests before you commit.
    /// ```
    "unreached-by-target", Info, Check::Project(check)
}

const ADVICE: &str =
    "Run `skill-lsp sync`, or list what is meant for one agent under `agent-specific`.";

fn check(project: &Project) -> Vec<Note> {
    let targets = Targets::of(&project.config.targets).among(Targets::MODELLED);
    if targets.is_empty() {
        return Vec::new();
    }
    let mut notes = Vec::new();
    let mut skills: BTreeMap<(&Path, Vec<Target>), Vec<&AgentFile>> = BTreeMap::new();
    for Gap { path, missing, .. } in gaps(project, targets) {
        let Some(file) = project.index.file(&path) else { continue };
        let unexplained = missing.iter().filter(|&agent| !is_explained(project, file, agent));
        let agents: Targets = unexplained.collect();
        match &file.role.installed_in {
            _ if agents.is_empty() => {}
            Some(folder) => skills.entry((folder, agents.iter().collect())).or_default().push(file),
            None => {
                let message = format!("{} this file. {ADVICE}", agents.doing("lack"));
                notes.push(Note::new(&file.path, Anchor::FirstLine, agents, message));
            }
        }
    }
    for ((folder, agents), files) in skills {
        let (agents, folder) = (Targets::of(&agents), project.show(folder));
        notes.extend(as_one(&files, agents, |skills| {
            format!("{agents} will not find {skills} in `{folder}`. {ADVICE}")
        }));
    }
    notes
}

/// Whether `misplaced-skill`, `drifted-mirror`, `hidden-agents-md` or `unloaded-agents-md` has the cause.
fn is_explained(project: &Project, file: &AgentFile, agent: Target) -> bool {
    if file.role.installed_in.is_some() {
        return file.role.searched_by().has(agent);
    }
    let loads = project.loads(agent, folder_of(&file.path));
    let cause = loads.find(&project.files.real_path(&file.path)).and_then(Load::cause);
    let is_near_copy = |other: &Load| {
        other.is_sent
            && Overlap::of(project, &file.path, &other.path).is_some_and(|it| it.has_drifted())
    };
    agent.has(Quirk::OwnFileHidesShared) && matches!(cause, Some(Cause::OtherFile(_)))
        || loads.all().iter().any(is_near_copy)
}
