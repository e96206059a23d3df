mod broken_hook;
mod description_too_long;
mod hook_script_not_found;
mod hook_timeout_unit;
mod ignored_field;
mod ineffective_negation;
mod invalid_name;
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
mod unset_hook_variable;
mod upload_rejected;

use super::prelude::*;
use super::{claude_code, gemini, opencode};
use crate::agents::configuration::Handlers;
use crate::agents::fields::{Shape, Table, find};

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
    &claude_code::invalid_tool_rule::RULE,
    &opencode::overruled_denial::RULE,
    &unmatchable_glob::RULE,
    &ineffective_negation::RULE,
    &unmatched_glob::RULE,
    &broken_hook::RULE,
    &hook_script_not_found::RULE,
    &hook_timeout_unit::RULE,
    &unset_hook_variable::RULE,
    &skipped_mcp_server::RULE,
    &gemini::unfilled_placeholder::RULE,
    &upload_rejected::RULE,
    &skill_dropped::RULE,
];

pub(super) fn fields_shaped<'a>(
    checker: &Checker<'a>,
    is_wanted: fn(Shape) -> bool,
) -> Vec<&'a Entry> {
    let tables = checker.document.tables();
    let known = tables.iter().flat_map(Table::known);
    known.filter(|(_, field)| is_wanted(field.shape)).map(|(entry, _)| entry).collect()
}

/// The agent that runs this file's hooks, how it does so, and their handlers.
fn handlers<'a>(checker: &Checker<'a>) -> Option<(Target, &'static Handlers, Vec<&'a Node>)> {
    let document = checker.document;
    let (agent, events) = match checker.readers().first_with(Quirk::HooksInFrontmatter) {
        _ if document.kind().is_markdown() && document.field("hooks").is_none() => return None,
        Some(agent) => (agent, fields_shaped(checker, |shape| matches!(shape, Shape::Hooks))),
        None => {
            let hooks = find(document.kind().configuration()?.root().shape.fields(), "hooks");
            (document.kind().owner()?, Vec::from_iter(document.field(hooks?.name)))
        }
    };
    let all = events.into_iter().flat_map(|events| Handlers::all_in(&events.value)).collect();
    Some((agent, agent.profile().handlers.as_ref()?, all))
}

/// The maps whose values are judged leniently. The others have flaws, each with its cost.
fn judged_tables(document: &Document) -> Vec<Table<'_>> {
    let mut tables = document.tables();
    tables.retain(|table| !table.has_costs && !document.kind().facts().is_manifest);
    tables
}

/// Whether a key that the table lacks is one of a target's own, or the configuration lists it.
fn is_allowed(checker: &Checker<'_>, entry: &Entry) -> bool {
    let readers = checker.targets().whose(|profile| profile.skill_fields.contains(&&*entry.key));
    checker.is_skill() && !readers.is_empty()
        || checker.project.config.allow_fields.contains(&entry.key)
}

/// A key without its quotes.
pub(super) fn bare_key(text: &str, entry: &Entry) -> Span {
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
