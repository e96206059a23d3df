use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::agents::{Budget, Environment, Listed, LoadPlan, LoadStatus, Offering, Remedies};
use crate::rules::prelude::*;
use crate::syntax::text::some_of;
use crate::vfs::SharedPath;

rule! {
    /// The installed skills do not all fit an agent's listing.
    ///
    /// Over its budget Claude Code and Copilot CLI list some skills by name only, and Codex trims
    /// every description and then drops skills. The model cannot pick a skill by a description that
    /// it never sees. The message names the agent's setting that would fit them all, with its price,
    /// and the fewest descriptions to shorten instead. A menu with `--undescribed-by` is a third
    /// way. A plugin is judged as if it were the only one installed. Any other library outside the
    /// agents' folders is not judged by this.
    "listing-over-budget", Warning, Check::Project(check)
}

/// One agent's listing in one working folder.
pub(super) struct Overflow {
    pub agent: Target,
    pub budget: Budget,
    /// The skills that lose something, those of the working folder first.
    pub affected: Vec<Listed>,
    /// Every file that takes room in it.
    pub listed: Vec<SharedPath>,
    pub folder: PathBuf,
}

fn check(project: &Project) -> Vec<Note> {
    let note = |Overflow { agent, budget, affected, listed, folder }: Overflow| {
        let (model, environment) = (agent.model()?, project.environment(agent, &folder));
        let listing = project.listing(agent, &folder);
        let remedies = Remedies::of(model, &environment, &listing)?;
        let advice = remedies.advice(project, agent, &listing);
        let message =
            format!("The skill listing takes {} {advice}", loss(agent, budget, &affected));
        let path = affected.first()?.path.as_ref()?;
        Some(Note {
            causes: listed,
            size: Some(budget.wanted),
            ..Note::new(path, Anchor::Field("description"), agent, message)
        })
    };
    overflows(project).into_iter().filter_map(note).chain(of_plugins(project)).collect()
}

/// The rest of a sentence about what a listing takes.
fn loss(agent: Target, budget: Budget, affected: &[Listed]) -> String {
    let names: Vec<&str> = affected.iter().map(|skill| skill.name.as_str()).collect();
    let has = |status| affected.iter().any(|skill| skill.status == status);
    let effect = if has(LoadStatus::Dropped) {
        "drops"
    } else if has(LoadStatus::Cut) {
        "trims the descriptions of"
    } else {
        "lists only the names of"
    };
    format!(
        "{} {} and {agent}'s budget is {}, so it {effect} {}: {}.",
        thousands(budget.wanted),
        budget.unit,
        thousands(budget.limit),
        counted(names.len(), "skill"),
        some_of(&names, 5)
    )
}

fn of_plugins(project: &Project) -> Vec<Note> {
    let manifests = project.index.files().iter().filter(|file| file.role.kind.facts().is_manifest);
    let agents = manifests.fold(Targets::NONE, |all, file| all.union(file.role.targets));
    let mut notes = Vec::new();
    for (agent, model) in agents.models().filter(|(_, it)| it.limits().listing_budget.is_some()) {
        let library = LoadPlan::library(project, &project.root);
        let environment =
            Environment { library: &library, ..project.environment(agent, &project.root) };
        let offerings = model.offerings(&environment).into_iter();
        notes.extend(offerings.filter_map(|offering| of_plugin(project, agent, offering)));
    }
    notes
}

/// Its users' settings are not the author's to change.
fn of_plugin(project: &Project, agent: Target, offering: Offering) -> Option<Note> {
    let Offering { plugin, skills, budget, .. } = offering;
    let causes = skills.iter().filter_map(|skill| Some(skill.path.as_deref()?.into())).collect();
    let affected: Vec<Listed> = skills.into_iter().filter(|skill| skill.over_budget).collect();
    let file = affected.iter().find_map(|skill| project.index.file(skill.path.as_ref()?))?;
    let budget = budget?;
    let message = format!(
        "With only the plugin `{}` installed, the skill listing takes {} Shorten its descriptions by \
         {} {} in all, or split the plugin.",
        plugin.name,
        loss(agent, budget, &affected),
        thousands(budget.wanted.saturating_sub(budget.limit)),
        budget.unit
    );
    let note = Note::new(&file.path, Anchor::Field("description"), agent, message);
    Some(Note { causes, size: Some(budget.wanted), ..note })
}

pub(super) fn overflows(project: &Project) -> Vec<Overflow> {
    let mut folders: BTreeMap<&Path, Targets> = BTreeMap::new();
    for file in project.index.files().iter().filter(|file| file.role.kind.is_invocable()) {
        let is_command = file.role.kind.is_command() && file.role.plugin.is_none();
        let agents = file.role.targets.among(if is_command {
            Targets::ALL
        } else {
            file.role.searched_by()
        });
        if !agents.is_empty() {
            let listers = folders.entry(file.role.working_folder(project, &file.path)).or_default();
            *listers = listers.union(agents);
        }
    }
    let mut overflows = Vec::new();
    for (folder, agents) in folders {
        for (agent, _) in
            agents.models().filter(|(_, model)| model.limits().listing_budget.is_some())
        {
            let listing = project.listing(agent, folder);
            let is_own = |skill: &Listed| {
                let file = skill.path.as_ref().and_then(|path| project.index.file(path));
                file.is_some_and(|file| file.role.working_folder(project, &file.path) == folder)
            };
            let takes_room = listing.skills.iter().filter(|skill| !skill.entry.is_empty());
            let listed =
                takes_room.filter_map(|skill| Some(skill.path.as_deref()?.into())).collect();
            let mut affected: Vec<Listed> = listing
                .skills
                .iter()
                .filter(|skill| skill.over_budget && skill.path.is_some())
                .cloned()
                .collect();
            affected.sort_by_cached_key(|skill| !is_own(skill));
            overflows.extend(listing.budget.filter(|_| affected.first().is_some_and(is_own)).map(
                |budget| Overflow { agent, budget, affected, listed, folder: folder.to_owned() },
            ));
        }
    }
    overflows
}
