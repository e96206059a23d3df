use std::collections::BTreeMap;

use crate::rules::prelude::*;
use crate::search::{forget_words, rivals};
use crate::syntax::words::words;
use crate::vfs::SharedPath;
use crate::vfs::paths::{Key, folder_of, key, name_of};
use crate::workspace::{AgentFile, Skill};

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
    "competing-description", Info, Check::Groups(check)
}

/// The skills that are listed together, each with the agents that list it.
pub(super) type Listing = Vec<(SharedPath, Targets)>;

fn check(project: &Project, is_asked: IsAsked<'_>) -> Vec<Note> {
    let listings = listings(project, is_asked).into_iter();
    let found = listings.flat_map(|listing| project.cached_part(listing, notes)).collect();
    if !project.files.is_tracked() {
        forget_words();
    }
    found
}

/// Those with two skills or more, of which one is asked about.
pub(super) fn listings(project: &Project, is_asked: IsAsked<'_>) -> Vec<Listing> {
    let mut listings: BTreeMap<(&Key, bool), Listing> = BTreeMap::new();
    for AgentFile { path, role, .. } in project.index.of_kind(Kind::Skill) {
        let in_library = || path.ancestors().find(|above| name_of(above) == "skills");
        let (scope, readers) = match (&role.installed_in, &role.plugin) {
            (Some(_), _) => {
                (role.working_folder(project, path), role.targets.among(role.searched_by()))
            }
            (None, Some(plugin)) => (&**plugin, role.targets.agents()),
            (None, None) => {
                (in_library().unwrap_or(folder_of(folder_of(path))), role.targets.agents())
            }
        };
        let listing = listings.entry((key(scope), role.installed_in.is_some())).or_default();
        listing.push((path.clone(), readers));
    }
    let matters =
        |listing: &Listing| listing.len() > 1 && listing.iter().any(|(it, _)| is_asked(it));
    listings.into_values().filter(matters).collect()
}

fn notes(project: &Project, listing: &Listing) -> Vec<Note> {
    let read = |(path, readers): &(SharedPath, Targets)| {
        Some((Skill::at(project, path).filter(|skill| !skill.manual_only)?, *readers))
    };
    let listing: Vec<_> = listing.iter().filter_map(read).collect();
    let skills: Vec<&Skill> = listing.iter().map(|(skill, _)| &**skill).collect();
    let readers = |index: usize| listing[index].1;
    let may_compete = |a: usize, b: usize| {
        let (first, second) = (skills[a], skills[b]);
        first.name != second.name
            && !readers(a).among(readers(b)).is_empty()
            && !points_to(first, second)
            && !points_to(second, first)
            && !are_variants(first, second)
    };
    let found = rivals(&skills, may_compete).into_iter().map(|rivalry| {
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
pub(super) fn points_to(skill: &Skill, other: &Skill) -> bool {
    let has_name = |text: &str| {
        text.contains(&other.name)
            && words(text, Span::at(0, text.len())).any(|word| text[word] == *other.name)
    };
    has_name(&skill.description) && (other.name.contains('-') || !has_name(&other.description))
}
