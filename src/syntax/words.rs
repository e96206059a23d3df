//! Words as names are written: with hyphens and underscores in them.

use super::{Span, occurrences};

pub(crate) fn whole_words<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Span> + 'a {
    occurrences(text, name).filter(|span| {
        !continues(text[..span.start].chars().rev()) && !continues(text[span.end..].chars())
    })
}

/// The runs of characters in `range` that could be a skill's name.
pub(crate) fn words(text: &str, range: Span) -> impl Iterator<Item = Span> {
    let runs =
        text[range].split(|c| !is_name_character(c)).map(|word| word.trim_matches(['_', '-']));
    runs.filter(|word| !word.is_empty()).map(|word| Span::of(text, word))
}

/// Scripts that are written without spaces end a word too.
pub(crate) fn is_name_character(c: char) -> bool {
    c == '-' || c == '_' || c.is_alphanumeric() && c < '\u{2e80}'
}

/// Whether `name` stands in `text` as a whole word.
pub(crate) fn has_word(text: &str, name: &str) -> bool {
    !name.is_empty()
        && occurrences(text, name).any(|at| {
            !text[..at.start].ends_with(is_name_character)
                && !text[at.end..].starts_with(is_name_character)
        })
}

/// Whether the characters beside a name make it part of a longer word. Emphasis marks do not.
fn continues(beside: impl Iterator<Item = char>) -> bool {
    beside.take(3).find(|&c| c != '_').is_some_and(is_name_character)
}
