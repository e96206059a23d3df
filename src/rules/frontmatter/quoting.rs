//! Puts quotes around a value without changing its lines.

use crate::rules::prelude::*;
use crate::syntax::apply_edits;

pub(super) struct Quoted {
    pub edit: Edit,
    /// Whether the quotes and backslashes in the value have only one reading.
    pub is_certain: bool,
}

/// Double quotes fold lines as a plain value does, so the text stays what the author wrote.
pub(super) fn quote(text: &str, value: Span) -> Quoted {
    let (meant, is_certain) = meaning(&text[value]);
    let escaped = meant.replace('\\', "\\\\").replace('"', "\\\"");
    Quoted { edit: Edit::replace(value, format!("\"{escaped}\"")), is_certain }
}

/// Whether `field`, one top-level field, is valid once `edits` are made.
pub(super) fn fixes(text: &str, field: Span, edits: &[Edit]) -> bool {
    let local: Vec<Edit> = edits.iter().map(|edit| edit.clone().within(field)).collect();
    is_one_field(&apply_edits(&text[field], &local))
}

pub(super) fn is_one_field(yaml: &str) -> bool {
    yaml::parse_strictly(yaml, Span::at(0, yaml.len()))
        .root
        .is_some_and(|root| root.entries().len() == 1)
}

/// Whether a `#` between these two texts is plainly part of a sentence: it marks a number, or a
/// word without which the sentence would hang.
pub(super) fn hash_is_text(before: &str, after: &str) -> bool {
    const LEADING_ON: [&str; 18] = [
        "a", "an", "the", "in", "into", "on", "to", "for", "from", "of", "with", "by", "as",
        "like", "and", "or", "via", "e.g.",
    ];
    let last = before.split_whitespace().next_back().unwrap_or_default();
    let leads_on = LEADING_ON.iter().any(|word| word.eq_ignore_ascii_case(last));
    let is_mid_sentence = last.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    leads_on && after.starts_with(char::is_lowercase)
        || (leads_on || is_mid_sentence) && after.starts_with(|c: char| c.is_ascii_digit())
}

/// `"a" and "b"` is a sentence, while `"say "hi" now"` and `'it's'` are wrapped in their quotes.
fn meaning(written: &str) -> (String, bool) {
    let Some(mark) = written.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        return (written.to_owned(), true);
    };
    let rest = &written[1..];
    let has_escape = |text: &str| {
        mark == '"' && ["\\n", "\\t", "\\u", "\\x", "\\\\"].iter().any(|it| text.contains(it))
            || mark == '\'' && text.contains("''")
    };
    let unescaped = |text: &str| {
        if mark == '"' { text.replace("\\\"", "\"") } else { text.replace("''", "'") }
    };
    match rest.strip_suffix(mark) {
        Some(inner) if quotes_pair_up(&unescaped(inner), mark) => {
            (unescaped(inner), !has_escape(inner))
        }
        // `'90s` starts with an apostrophe.
        None if mark == '"' && !rest.contains(mark) => (rest.to_owned(), !has_escape(rest)),
        _ => (written.to_owned(), quotes_pair_up(written, mark) && !has_escape(written)),
    }
}

/// Whether each `mark` opens or closes a quotation in turn, or is an apostrophe within a word.
fn quotes_pair_up(text: &str, mark: char) -> bool {
    let mut is_open = false;
    let fits = |(at, _): (usize, &str)| {
        let (before, after) = (text[..at].chars().next_back(), text[at + 1..].chars().next());
        let [ends_word, starts_word] =
            [before, after].map(|c| c.is_some_and(char::is_alphanumeric));
        if mark == '\'' && ends_word && starts_word {
            return true;
        }
        is_open = !is_open;
        if is_open {
            before.is_none_or(|c| c.is_whitespace() || "([=".contains(c))
                && after.is_some_and(|c| !c.is_whitespace())
        } else {
            before.is_some_and(|c| !c.is_whitespace()) && !starts_word
        }
    };
    text.match_indices(mark).all(fits) && !is_open
}
