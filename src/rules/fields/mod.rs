mod broken_hook;
mod description_too_long;
mod hook_script_not_found;
mod ignored_field;
mod ineffective_negation;
mod invalid_name;
pub(super) mod invalid_tool_rule;
mod invalid_value;
mod listing_text_too_long;
mod missing_field;
mod misspelled_field;
mod name_mismatch;
mod never_loaded;
mod skill_dropped;
mod skipped_mcp_server;
mod unknown_field;
mod unmatchable_glob;
mod unmatched_glob;
mod upload_rejected;

use super::prelude::*;
use crate::agents::fields::{Shape, Table};

pub(super) static RULES: &[&Rule] = &[
    &misspelled_field::RULE,
    &unknown_field::RULE,
    &invalid_value::RULE,
    &missing_field::RULE,
    &invalid_name::RULE,
    &name_mismatch::RULE,
    &description_too_long::RULE,
    &listing_text_too_long::RULE,
    &ignored_field::RULE,
    &never_loaded::RULE,
    &invalid_tool_rule::RULE,
    &unmatchable_glob::RULE,
    &ineffective_negation::RULE,
    &unmatched_glob::RULE,
    &broken_hook::RULE,
    &hook_script_not_found::RULE,
    &skipped_mcp_server::RULE,
    &upload_rejected::RULE,
    &skill_dropped::RULE,
];

fn fields_shaped<'a>(checker: &Checker<'a>, is_wanted: fn(Shape) -> bool) -> Vec<&'a Entry> {
    let tables = checker.document.tables();
    let known = tables.iter().flat_map(Table::known);
    known.filter(|(_, field)| is_wanted(field.shape)).map(|(entry, _)| entry).collect()
}

/// The maps whose values the field rules judge. A manifest's own are for the manifest rules.
fn judged_tables(document: &Document) -> Vec<Table<'_>> {
    let mut tables = document.tables();
    tables.retain(|table| table.is_in_hooks || !document.kind().facts().is_manifest);
    tables
}

/// A key without its quotes.
fn bare_key(text: &str, entry: &Entry) -> Span {
    Span::of(text, text[entry.key_span].trim_matches(['"', '\'']))
}

/// Replaces a whole YAML value, or fills an empty one.
fn set_value(value: &Node, text: &str) -> Edit {
    let space = if value.span.is_empty() { " " } else { "" };
    Edit::replace(value.span, format!("{space}{}", yaml::scalar(text)))
}

/// Whether a value is written where it stands, and no alias copies it elsewhere.
fn is_literal(text: &str, entry: &Entry) -> bool {
    let gap = Span::new(entry.key_span.end, entry.value.span.start);
    !text[gap].contains('&')
        && !text[entry.value.span].starts_with('*')
        && entry.key_span != entry.value.span
}
