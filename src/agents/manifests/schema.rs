//! Holds JSON to a table of fields as strictly as the agents' own schemas do.

use serde_json::{Number, json};

use super::{Correction, Flaw};
use crate::agents::fields::{Field, Shape};
use crate::syntax::similar::near_miss;
use crate::syntax::text::excerpt;
use crate::syntax::{Edit, Node, Span, Type};

/// The flaws in the fields that are marked as fatal.
pub(in crate::agents) fn of_fields(fields: &[Field], map: &Node) -> Vec<Flaw> {
    let checked = fields.iter().filter(|field| field.fatal);
    checked.flat_map(|field| of_field(field, map)).collect()
}

pub(in crate::agents) fn of_entry(key: &str, shape: Shape, value: &Node) -> Vec<Flaw> {
    let all = of_value(&quoted(key), shape, value);
    // A string may stand for one argument or for several.
    if key == "args" { all.into_iter().map(|flaw| flaw.corrected(None)).collect() } else { all }
}

pub(in crate::agents) fn of_value(label: &str, shape: Shape, node: &Node) -> Vec<Flaw> {
    let below = |label: &str, shape, node| of_value(label, shape, node);
    match (shape, node.ty()) {
        (Shape::Fields(fields), Type::Map) => of_fields(fields, node),
        (Shape::MapOf(&inner), Type::Map) => effective_entries(node)
            .flat_map(|entry| below(&quoted(&entry.key), inner, &entry.value))
            .collect(),
        (Shape::ListOf(&inner), Type::List) => {
            let label = format!("An item of {label}");
            node.items().iter().flat_map(|item| below(&label, inner, item)).collect()
        }
        (Shape::OneOf(values), Type::Text) => {
            let text = node.text().unwrap_or_default();
            let meant = near_miss(text, values.iter().copied());
            let flaw = wrong_value(label, node, &expect(shape));
            let flaw = flaw.corrected(meant.map(|meant| Correction::to(node.span, meant)));
            Vec::from_iter((!values.contains(&text)).then_some(flaw))
        }
        (Shape::PositiveInteger | Shape::Share, Type::Number) => {
            let is_refused = node.number().is_some_and(|number| !shape.admits(number));
            Vec::from_iter(is_refused.then(|| wrong_value(label, node, &expect(shape))))
        }
        (Shape::Any, _)
        | (Shape::Switch, Type::Bool | Type::List)
        | (Shape::Text | Shape::Suggested(_), Type::Text)
        | (Shape::Bool, Type::Bool)
        | (Shape::Number, Type::Number)
        | (Shape::List, Type::List)
        | (Shape::Map, Type::Map) => Vec::new(),
        _ => vec![wrong_type(label, node, &expect(shape)).corrected(retyped(shape, node))],
    }
}

pub(in crate::agents) fn wrong_type(label: &str, node: &Node, advice: &str) -> Flaw {
    let found = if node.ty() == Type::Null { "`null`" } else { node.ty().noun() };
    Flaw::new(node.span, format!("{label} is {found}"), advice)
}

pub(in crate::agents) fn wrong_value(label: &str, node: &Node, advice: &str) -> Flaw {
    let found = node.text().filter(|text| !text.is_empty()).map_or("empty".to_owned(), quoted);
    Flaw::new(node.span, format!("{label} is {found}"), advice)
}

/// Where to point at a whole object without covering all of it.
pub(in crate::agents) fn opening(map: &Node) -> Span {
    Span::at(map.span.start, 1)
}

/// Of two entries with one key, only the last counts.
pub(in crate::agents) fn effective_entries(
    map: &Node,
) -> impl Iterator<Item = &crate::syntax::Entry> {
    let mut seen = rustc_hash::FxHashSet::default();
    let last: Vec<_> = map.entries().iter().rev().filter(|entry| seen.insert(&entry.key)).collect();
    last.into_iter().rev()
}

/// An author's text as a message quotes it.
pub(in crate::agents) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 60))
}

fn of_field(field: &Field, map: &Node) -> Vec<Flaw> {
    match map.get(field.name) {
        Some(value) if field.required && value.text() == Some("") => {
            vec![wrong_value(&quoted(field.name), value, "Fill it in.")]
        }
        Some(value) => of_entry(field.name, field.shape, value),
        None if field.required => vec![missing(field.name, map)],
        None => Vec::new(),
    }
}

pub(in crate::agents) fn missing(name: &str, map: &Node) -> Flaw {
    let cause = format!("There is no `{name}`");
    match map.entry_like(name) {
        Some(typo) => {
            Flaw::new(typo.key_span, cause, format!("Write it in place of `{}`.", typo.key))
                .corrected(Correction::to(typo.key_span, name))
        }
        None => Flaw::new(opening(map), cause, "Add it."),
    }
}

fn expect(shape: Shape) -> String {
    match shape {
        Shape::Fields(fields) if let Some(first) = fields.iter().find(|field| field.required) => {
            format!("Write an object with a `{}`.", first.name)
        }
        Shape::Map | Shape::Fields(_) | Shape::MapOf(_) => "Write an object.".to_owned(),
        _ => format!("Write {}.", shape.expected()),
    }
}

/// The same value in the type that is wanted.
fn retyped(shape: Shape, node: &Node) -> Option<Correction> {
    let text = node.text()?;
    let correction = match (shape, node.ty()) {
        (Shape::Text, Type::Number) => Correction::to(node.span, text),
        (Shape::Number | Shape::PositiveInteger | Shape::Share, Type::Text) => {
            let number = text.parse::<Number>().ok();
            Correction::to(
                node.span,
                number.filter(|it| it.as_f64().is_some_and(|it| shape.admits(it)))?,
            )
        }
        (Shape::Bool | Shape::Switch, Type::Text) => {
            Correction::to(node.span, text.parse::<bool>().ok()?)
        }
        (Shape::ListOf(Shape::Text) | Shape::List, Type::Text) if !text.contains(',') => {
            let brackets =
                vec![Edit::insert(node.span.start, "["), Edit::insert(node.span.end, "]")];
            Correction::guess("Put it in a list", brackets)
        }
        (Shape::Fields([Field { name: "name", .. }, ..]), Type::Text) if !text.is_empty() => {
            Correction::to(node.span, json!({"name": text}))
        }
        _ => return None,
    };
    Some(correction.certain_if(true))
}
