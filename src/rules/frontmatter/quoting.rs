//! Puts quotes around a value without changing its lines.

use crate::rules::prelude::*;
use crate::syntax::apply_edits;

/// Double quotes fold lines as a plain value does, so the text stays what the author wrote.
pub(super) fn quote(text: &str, value: Span) -> Edit {
    let written = &text[value];
    let between = |quote: char| written.strip_prefix(quote)?.strip_suffix(quote);
    // `"a" and "b"` is a sentence, while `"say "hi" now"` and `'it's'` have quotes to escape.
    let is_wrapped = |inner: &&str| {
        inner
            .split_once('"')
            .is_none_or(|(before, _)| before.is_empty() || before.ends_with([' ', '(', '\\']))
    };
    let unclosed =
        || written.strip_prefix(['"', '\'']).filter(|rest| !rest.contains(&written[..1]));
    let inner = between('"').filter(is_wrapped).map(|inner| inner.replace("\\\"", "\""));
    let inner =
        inner.unwrap_or_else(|| between('\'').or_else(unclosed).unwrap_or(written).to_owned());
    Edit::replace(value, format!("\"{}\"", inner.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Whether `field`, one top-level field, is valid once `edits` are made.
pub(super) fn mends(text: &str, field: Span, edits: &[Edit]) -> bool {
    let local: Vec<Edit> = edits.iter().map(|edit| edit.clone().within(field)).collect();
    is_one_field(&apply_edits(&text[field], &local))
}

pub(super) fn is_one_field(yaml: &str) -> bool {
    yaml::parse_strictly(yaml, Span::at(0, yaml.len()))
        .root
        .is_some_and(|root| root.entries().len() == 1)
}
