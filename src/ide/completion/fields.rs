//! Keys and values, from the same tables that the rules check against.

use super::cursor::Cursor;
use super::{Item, ItemKind, skills, subagents, typed};
use crate::agents::claude_code::{hooks, tools};
use crate::agents::fields::{Field, Shape, find};
use crate::agents::{Target, spec};
use crate::ide::hover::field_help;
use crate::syntax::{Span, line_at, line_ending, yaml};
use crate::workspace::{Document, Kind, Project};

pub(super) fn complete(
    project: &Project,
    document: &Document,
    cursor: &Cursor<'_>,
) -> Option<(Span, Vec<Item>)> {
    let text = document.text();
    let shape = cursor.path.iter().try_fold(
        Shape::Fields(document.kind().format()?.fields),
        |shape, key| match without_lists(shape.expanded()) {
            Shape::Fields(fields) => Some(find(fields, key)?.shape),
            Shape::MapOf(&inner) => Some(inner),
            _ => None,
        },
    )?;
    let span = typed(text, cursor.offset, |c| c.is_alphanumeric() || "_-".contains(c));
    let before = &text[line_at(text, span.start).start..span.start];
    let values = |names: &mut dyn Iterator<Item = &str>| {
        names.map(|name| Item::new(name, ItemKind::Value)).collect::<Vec<_>>()
    };
    let mut items = match (without_lists(shape), cursor.is_in_value) {
        (Shape::Fields(fields), false) => keys(document, cursor, fields),
        (Shape::Hooks, false) => {
            hooks::events().map(|event| key(document, cursor, event, Shape::List)).collect()
        }
        (Shape::Tools, _) if before.matches('(').count() == before.matches(')').count() => {
            values(&mut tools::names())
        }
        (Shape::Skills, _) => skills(project, document),
        (Shape::Subagent, true) => subagents(project),
        (Shape::Text, true)
            if cursor.path.last() == Some(&"matcher")
                && cursor.path.iter().any(|event| hooks::matches_tools(event)) =>
        {
            values(&mut tools::names())
        }
        (Shape::Text, true) if cursor.path == ["name"] && document.kind() == Kind::Skill => {
            values(&mut spec::valid_name(document.folder_name()).as_deref().into_iter())
        }
        (shape, true) => values(&mut shape.values().iter().copied()),
        _ => return None,
    };
    let needs_quotes = document.kind().is_json()
        && before.matches('"').count().is_multiple_of(2)
        && !matches!(shape, Shape::Bool | Shape::Switch | Shape::Flag);
    for item in &mut items {
        if needs_quotes {
            item.text = yaml::quote(&item.text);
        } else if before.ends_with(':') {
            item.text.insert(0, ' ');
        }
    }
    Some((span, items))
}

fn without_lists(shape: Shape) -> Shape {
    if let Shape::ListOf(&inner) = shape { without_lists(inner) } else { shape }
}

/// The fields that one of the file's targets reads, less those that it has.
fn keys(document: &Document, cursor: &Cursor<'_>, fields: &'static [Field]) -> Vec<Item> {
    let targets = document.role.targets.union(Target::Spec);
    let is_set = |field: &Field| {
        cursor.path.is_empty()
            && document
                .field(field.name)
                .is_some_and(|entry| !entry.key_span.touches(cursor.offset))
    };
    let offered = fields
        .iter()
        .filter(|field| !field.readers(targets).is_empty() && !field.is_ignored && !is_set(field));
    offered
        .map(|field| {
            key(document, cursor, field.name, field.shape).documented(field_help(document, field))
        })
        .collect()
}

fn key(document: &Document, cursor: &Cursor<'_>, name: &str, shape: Shape) -> Item {
    let text = document.text();
    let line = line_at(text, cursor.offset);
    let item = Item::new(name, ItemKind::Field);
    if document.kind().is_json() || text[cursor.offset..line.end].contains(':') {
        return item;
    }
    // Editors indent a snippet's later lines like its first.
    let value = match shape {
        Shape::Map | Shape::Hooks | Shape::Fields(_) | Shape::MapOf(_) => {
            format!("{}  $0", line_ending(text))
        }
        Shape::List | Shape::ListOf(_) | Shape::Skills => format!("{}  - $0", line_ending(text)),
        _ if name == "argument-hint" => " \"[${1:argument}]\"".to_owned(),
        Shape::Globs => " \"${1:src/**}\"".to_owned(),
        _ if shape.values().is_empty() => " $0".to_owned(),
        _ => format!(" ${{1|{}|}}", shape.values().join(",")),
    };
    Item { text: format!("{name}: "), snippet: Some(format!("{name}:{value}")), ..item }
}
