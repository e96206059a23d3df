mod body_too_large;
mod crowded_out;
mod instructions_cut;
mod listing_over_budget;
mod repeated_paragraph;
mod sent_twice;
mod skill_over_budget;
mod startup_over_budget;

use super::prelude::*;
use crate::syntax::text::some_of;

pub(super) static RULES: &[&Rule] = &[
    &listing_over_budget::RULE,
    &crowded_out::RULE,
    &instructions_cut::RULE,
    &sent_twice::RULE,
    &repeated_paragraph::RULE,
    &body_too_large::RULE,
    &skill_over_budget::RULE,
    &startup_over_budget::RULE,
];

/// The rest of the first line with text from a cut on. All of the lost text would be a wall of red.
fn at_cut(text: &str, offset: usize) -> Span {
    let start = text.len() - text[text.floor_char_boundary(offset)..].trim_start().len();
    Span::new(start, line_at(text, start).end)
}

/// `, and loses "Setup" and "Release"`, for the sections that start after a cut.
fn lost_sections(document: &Document, offset: usize) -> String {
    let headings =
        document.markdown().headings.iter().filter(|heading| heading.span.start >= offset);
    let titles: Vec<String> =
        headings.map(|heading| format!("\"{}\"", excerpt(&heading.title, 40))).collect();
    if titles.is_empty() { String::new() } else { format!(", and loses {}", some_of(&titles, 3)) }
}
