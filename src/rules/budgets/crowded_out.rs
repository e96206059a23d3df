use super::listing_over_budget::{Overflow, overflows};
use crate::agents::{Listed, LoadStatus};
use crate::rules::prelude::*;

rule! {
    /// This skill is one of those that lose when the listing is over its budget.
    ///
    /// It marks each of the skills that `listing-over-budget` reports together.
    "crowded-out", Hint, Check::Project(check)
}

fn check(project: &Project) -> Vec<Note> {
    let note = |agent: Target, skill: &Listed| {
        let effect = match skill.status {
            LoadStatus::Cut => format!(
                "keeps only {} of this description",
                counted(skill.description.chars().count(), "character")
            ),
            LoadStatus::NameOnly => "lists this skill by name only".to_owned(),
            _ => "does not list this skill".to_owned(),
        };
        let path = skill.path.as_ref()?;
        let path =
            project.index.file(path).and_then(|file| file.alias_of.as_deref()).unwrap_or(path);
        Some(Note::new(
            path,
            Anchor::Field("description"),
            agent,
            format!("{agent} {effect}, because its listing is over budget."),
        ))
    };
    let notes = |Overflow { agent, affected, .. }| {
        affected.into_iter().filter_map(move |skill| note(agent, &skill))
    };
    overflows(project).into_iter().flat_map(notes).collect()
}
