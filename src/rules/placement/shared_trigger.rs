use std::collections::BTreeMap;
use std::sync::Arc;

use super::competing_description::{Listing, listings, points_to};
use crate::rules::prelude::*;
use crate::syntax::text::{one_line, some_of};
use crate::workspace::Skill;

rule! {
    /// Two skills that are listed together quote the same phrase as what a user says.
    ///
    /// The model has no way to tell which of them that request is for. A phrase counts from two words.
    /// Of two skills, the one that shares more phrases is reported. A pair in which one description
    /// names the other skill is left alone.
    ///
    /// ```diff
    /// @@ .claude/skills/drip/SKILL.md @@
    ///  ---
    ///  description: Writes a series of emails. Use when the user says "email sequence".
    ///  ---
    /// @@ .claude/skills/welcome/SKILL.md @@
    ///  ---
    /// -description: Plans a customer's first week, on "email sequence" or "onboarding plan".
    /// +description: Plans a customer's first week, on "onboarding plan".
    ///  ---
    /// ```
    "shared-trigger", Info, Check::Groups(check)
}

const QUOTES: [(char, char); 6] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('«', '»')];
/// A phrase that more skills quote is their template's, and tells none apart.
const MOST_HOLDERS: usize = 5;
/// Descriptions that are more alike than this are `competing-description`'s.
const ALIKE: f64 = 0.85;

fn check(project: &Project, is_asked: IsAsked<'_>) -> Vec<Note> {
    let listings = listings(project, is_asked).into_iter();
    listings.flat_map(|listing| project.cached_part(listing, notes)).collect()
}

fn notes(project: &Project, listing: &Listing) -> Vec<Note> {
    let listed =
        listing.iter().filter_map(|(path, readers)| Some((Skill::at(project, path)?, *readers)));
    let skills: Vec<(Arc<Skill>, Targets)> =
        listed.filter(|(skill, _)| !skill.manual_only).collect();
    let mut holders: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (number, (skill, _)) in skills.iter().enumerate() {
        for phrase in phrases(&skill.description) {
            holders.entry(phrase).or_default().push(number);
        }
    }
    holders.values_mut().for_each(Vec::dedup);
    holders.retain(|_, numbers| (2..=MOST_HOLDERS).contains(&numbers.len()));
    let mut totals = vec![0_usize; skills.len()];
    holders.values().flatten().for_each(|&number| totals[number] += 1);
    let compete = |a: usize, b: usize| {
        let ((first, own), (second, others)) = (&skills[a], &skills[b]);
        first.name != second.name
            && !own.among(*others).is_empty()
            && !points_to(first, second)
            && !points_to(second, first)
            && strsim::sorensen_dice(&first.description, &second.description) < ALIKE
    };
    let mut shared: BTreeMap<usize, Vec<(&str, usize)>> = BTreeMap::new();
    for (phrase, numbers) in &holders {
        for &own in numbers {
            let is_rival = |&&other: &&usize| {
                (totals[other], other) < (totals[own], own) && compete(own, other)
            };
            if let Some(&other) = numbers.iter().find(is_rival) {
                shared.entry(own).or_default().push((phrase, other));
            }
        }
    }
    let note = |(own, phrases): (usize, Vec<(&str, usize)>)| {
        let named = |&(phrase, other): &(&str, usize)| {
            format!("\"{phrase}\" with `{}`", skills[other].0.name)
        };
        let message = format!(
            "This description shares {}, so the model may pick either skill. Keep each phrase in one \
             of them, or say when to use which.",
            some_of(&phrases.iter().map(named).collect::<Vec<_>>(), 4)
        );
        let (skill, readers) = &skills[own];
        let note = Note::new(&skill.path, Anchor::Field("description"), *readers, message);
        phrases.iter().rfold(note, |note, &(_, other)| note.related(&skills[other].0.path))
    };
    shared.into_iter().map(note).collect()
}

/// The quoted phrases in lower case. A mark inside a word is an apostrophe, and no quote.
fn phrases(description: &str) -> Vec<String> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    let (mut found, mut open) = (Vec::new(), None);
    for (at, c) in description.char_indices() {
        let end = at + c.len_utf8();
        match open {
            Some((start, closer)) if c == closer && !description[end..].starts_with(is_in_word) => {
                found.push(&description[start..at]);
                open = None;
            }
            None if !description[..at].ends_with(is_in_word) => {
                open = QUOTES.iter().find(|quotes| quotes.0 == c).map(|quotes| (end, quotes.1));
            }
            _ => {}
        }
    }
    let bare = |it: &str| one_line(it.trim_matches(|c: char| !c.is_alphanumeric())).to_lowercase();
    // Some scripts put no space between words.
    let is_phrase =
        |it: &String| it.contains(' ') || it.chars().filter(|&c| c >= '\u{e00}').count() > 3;
    found.into_iter().map(bare).filter(is_phrase).collect()
}
