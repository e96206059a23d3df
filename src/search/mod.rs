//! Loading on demand: finding the skill for a request, and handing over no more than is needed.

pub(crate) mod packet;
pub(crate) mod prompts;
mod rank;
mod rivals;
mod secrets;
mod terms;

pub(crate) use rank::{rank, rank_listed};
pub(crate) use rivals::{forget_words, rivals};

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::agents::Targets;
use crate::syntax::text::{excerpt, some_of};
use crate::workspace::{Project, Skill};

pub(crate) type Skills = Vec<Arc<Skill>>;

/// The skills that are kept from the model, and the others. A field, a policy or an agent's setting
/// may do that, and it holds for each copy of the skill.
pub(crate) fn manual_only(project: &Project, skills: Skills) -> (Skills, Skills) {
    let listings = Targets::ALL
        .models()
        .map(|(agent, model)| model.skills(&project.environment(agent, &project.root)));
    let listed = listings.flat_map(|listing| listing.skills);
    let hidden: FxHashSet<PathBuf> = listed
        .filter(|skill| skill.is_for_user)
        .filter_map(|skill| Some(project.files.real_path(&skill.path?)))
        .collect();
    let identity = |skill: &Skill| (skill.name.clone(), skill.description.clone());
    let is_kept = |skill: &&Arc<Skill>| {
        skill.manual_only || hidden.contains(&project.files.real_path(&skill.path))
    };
    let kept: FxHashSet<_> = skills.iter().filter(is_kept).map(|skill| identity(skill)).collect();
    skills.into_iter().partition(|skill| kept.contains(&identity(skill)))
}

/// The skill of this name, with or without a sigil or a plugin's prefix. The error suggests others.
pub(crate) fn find<'a>(
    project: &Project,
    skills: &'a [Arc<Skill>],
    wanted: &str,
) -> Result<&'a Arc<Skill>, String> {
    let wanted = wanted.trim().trim_start_matches(['/', '$', '@']);
    let is_called =
        |skill: &Skill, name: &str| skill.names().iter().any(|own| own.eq_ignore_ascii_case(name));
    let in_plugin = |skill: &Skill| {
        let (prefix, name) = wanted.split_once(':')?;
        Some(
            is_called(skill, name)
                && project.plugin_name(&project.plugin_of(skill.folder())?) == prefix,
        )
    };
    // Of mirrored copies the menu names the one outside the agents' folders.
    let named =
        skills.iter().filter(|skill| is_called(skill, wanted) || in_plugin(skill) == Some(true));
    named
        .min_by_key(|skill| (skill.name != wanted, project.show(&skill.path).starts_with('.')))
        .ok_or_else(|| {
            let likeness = |skill: &'a Arc<Skill>| {
                (
                    strsim::normalized_damerau_levenshtein(&excerpt(wanted, 80), &skill.name),
                    skill.name.as_str(),
                )
            };
            let typo = skills
                .iter()
                .map(likeness)
                .filter(|&(likeness, _)| likeness >= 0.6)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, name)| name);
            let related = rank(project, skills, wanted)
                .into_iter()
                .map(|(skill, _)| skill.name.as_str())
                .filter(|&name| Some(name) != typo);
            let names: Vec<String> =
                typo.into_iter().chain(related).take(3).map(|name| format!("`{name}`")).collect();
            let all: Vec<&str> = skills.iter().map(|skill| skill.name.as_str()).collect();
            let advice = if names.is_empty() {
                format!(
                    "there are {}",
                    if all.is_empty() { "none".to_owned() } else { some_of(&all, 10) }
                )
            } else {
                format!("the closest are {}", names.join(", "))
            };
            format!("there is no skill `{}`; {advice}", excerpt(wanted, 80))
        })
}
