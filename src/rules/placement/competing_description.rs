use std::collections::BTreeMap;
use std::path::Path;

use super::Namesake;
use crate::rules::prelude::*;
use crate::search::{Stems, rivals};
use crate::vfs::paths::folder_of;
use crate::workspace::Skill;
use crate::workspace::references::mentions::words;

rule! {
    /// Two skills that are listed together have descriptions that are hard to tell apart.
    ///
    /// The description is all that the model has to choose by. Two compete if they are nearly the
    /// same text, or state the same job with other means, as two image generators do. Mirrors are
    /// left alone, as is a pair in which one description names the other skill, or each names its
    /// own variant.
    ///
    /// ```diff
    /// @@ .claude/skills/changelog/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes from merged pull requests.
    ///  ---
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    /// -description: Drafts the release notes from the merged pull requests.
    /// +description: Announces a release to customers. For the technical list, see changelog.
    ///  ---
    /// ```
    "competing-description", Info, Check::Project(check)
}

fn check(project: &Project) -> Vec<Note> {
    let mut listings: BTreeMap<(&Path, bool), Vec<Namesake<'_>>> = BTreeMap::new();
    for file in project.index.of_kind(Kind::Skill) {
        let Some(skill) = file.skill.as_deref().filter(|skill| !skill.manual_only) else {
            continue;
        };
        let scope = match (&file.place.installed_in, &file.place.plugin) {
            (Some(_), _) => file.place.working_folder(project, &file.path),
            (None, Some(plugin)) => plugin,
            (None, None) => skill
                .folder()
                .ancestors()
                .find(|above| above.ends_with("skills"))
                .unwrap_or(folder_of(skill.folder())),
        };
        listings.entry((scope, file.place.installed_in.is_some())).or_default().push((file, skill));
    }
    let mut stems = Stems::new();
    listings
        .values()
        .filter(|listing| listing.len() > 1)
        .flat_map(|listing| notes(project, &mut stems, listing))
        .collect()
}

fn notes(project: &Project, stems: &mut Stems, listing: &[Namesake<'_>]) -> Vec<Note> {
    let readers = |index: usize| {
        let place = &listing[index].0.place;
        if place.installed_in.is_some() {
            place.targets.among(place.searched_by())
        } else {
            place.targets.agents()
        }
    };
    let may_compete = |a: usize, b: usize| {
        let (first, second) = (listing[a].1, listing[b].1);
        first.name != second.name
            && !readers(a).among(readers(b)).is_empty()
            && !points_to(first, second)
            && !points_to(second, first)
            && !are_variants(first, second)
    };
    let skills: Vec<&Skill> = listing.iter().map(|&(_, skill)| skill).collect();
    let found = rivals(stems, &skills, may_compete).into_iter().map(|rivalry| {
        let (skill, other) = (skills[rivalry.later], skills[rivalry.earlier]);
        let shared = rivalry.shared[..rivalry.shared.len().min(6)].join(", ");
        let message = format!(
            "This is hard to tell from the description of `{}` ({}), so the model may pick the \
             wrong one. Both have: {shared}. Say when to use which.",
            other.name,
            project.show(&other.path)
        );
        Note::new(
            &skill.path,
            Anchor::Field("description"),
            readers(rivalry.earlier).among(readers(rivalry.later)),
            message,
        )
        .related(&other.path)
    });
    found.collect()
}

/// Such as `aws-audit` and `azure-audit`, where each description says which of the two it is.
fn are_variants(a: &Skill, b: &Skill) -> bool {
    let stands_out = |skill: &Skill, other: &Skill| {
        let (own, others) = (skill.description.to_lowercase(), other.description.to_lowercase());
        let mut words = skill
            .name
            .split('-')
            .filter(|word| !other.name.split('-').any(|shared| shared == *word));
        words.next().is_some_and(|word| own.contains(word) && !others.contains(word))
            && words.next().is_none()
    };
    a.name.contains('-') && stands_out(a, b) && stands_out(b, a)
}

/// A name that the other's own description has too is only a shared word.
fn points_to(skill: &Skill, other: &Skill) -> bool {
    let has_name = |text: &str| {
        text.contains(&other.name)
            && words(text, Span::at(0, text.len())).any(|word| text[word] == *other.name)
    };
    has_name(&skill.description) && (other.name.contains('-') || !has_name(&other.description))
}
