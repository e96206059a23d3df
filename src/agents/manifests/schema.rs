//! Puts what the validator finds into words, with a correction where one is plain.

use serde_json::{Number, json};

use super::{Correction, Flaw};
use crate::agents::configuration::synonyms;
use crate::agents::fields::validate::{Problem, ProblemKind, Step, Validator};
use crate::agents::fields::{Cost, Field, Keys, Shape, each};
use crate::syntax::similar::{is_plain_typo, nearest};
use crate::syntax::text::{excerpt, listed};
use crate::syntax::{Edit, Node, Span, Style, Type, yaml};

/// The flaws in the fields that are marked as fatal.
pub(in crate::agents) fn of_fields(fields: &'static [Field], map: &Node) -> Vec<Flaw> {
    let required =
        fields.iter().filter(|it| it.if_missing.is_some() && it.cost(Type::Text) == Cost::File);
    let empty = required.filter_map(|field| {
        let value = map.get(field.name).filter(|value| value.text() == Some(""))?;
        Some(wrong_value(&quoted(field.name), value, "Fill it in."))
    });
    empty.chain(of_value("The manifest", Shape::Fields(fields), map)).collect()
}

/// What in this value costs more than a key of its own.
pub(in crate::agents) fn of_value(label: &str, shape: Shape, node: &Node) -> Vec<Flaw> {
    let field = each(shape);
    let problems = Validator::PLAIN.problems(Step { entry: None, node, field: &field });
    let flaw = |problem: &Problem<'_>| match problem.kind {
        ProblemKind::Wrong => Some(wrong(problem, label)),
        ProblemKind::Missing(field) => Some(missing(field.name, problem.last().node)),
        ProblemKind::Unknown(_) | ProblemKind::Personal => None,
    };
    problems.iter().filter(|problem| problem.cost > Cost::Documented).filter_map(flaw).collect()
}

/// For a value that lacks its shape. `top` is what to call the first of its steps.
pub(in crate::agents) fn wrong(problem: &Problem<'_>, top: &str) -> Flaw {
    let Step { entry, node, field } = problem.last();
    let key = problem.keys().pop();
    let whose = key.map_or(top.to_owned(), quoted);
    let label = if entry.is_none() && problem.steps.len() > 1 {
        format!("An item of {whose}")
    } else {
        whose
    };
    let meant = meant_value(field.shape, node);
    let advice = match (meant, field.name, node.ty()) {
        (Some(meant), ..) => format!("Did you mean `{meant}`?"),
        _ if node.text() == Some("") && matches!(field.shape, Shape::Filled) => {
            "Fill it in.".into()
        }
        (_, "command", Type::List) => {
            "Write the program as a string, and the rest in `args`.".into()
        }
        _ => expect(field.shape),
    };
    let flaw = if field.shape.takes(node.ty()) || node.ty() == Type::Bool {
        wrong_value(&label, node, &advice)
    } else {
        wrong_type(&label, node, &advice)
    };
    // A string may stand for one word of a command or for several.
    let is_command = matches!(key, Some("args" | "command")) && field.shape.takes(Type::List);
    let retyped =
        retyped(field.shape, node, matches!(field.name, "*" | "[]")).filter(|_| !is_command);
    let correction = retyped.or_else(|| meant.map(|meant| respelt(node, meant)));
    let span = entry.map_or(node.span, crate::syntax::Entry::visible_span);
    Flaw { span, ..flaw }.corrected(correction)
}

pub(in crate::agents) fn wrong_type(label: &str, node: &Node, advice: &str) -> Flaw {
    let is_null = node.ty() == Type::Null && !node.span.is_empty();
    let found = if is_null { "`null`" } else { node.ty().noun() };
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

/// An author's text as a message quotes it.
pub(in crate::agents) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text, 60))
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
    let required = shape.keys(|_| None).into_iter().flat_map(Keys::named);
    let required: Vec<String> =
        required.filter(|it| it.if_missing.is_some()).map(|it| quoted(it.name)).collect();
    if let [Field { name: "*", shape: each @ Shape::Bool, .. }] = shape.fields() {
        return format!("Write a map with {} for each name.", each.expected());
    }
    if required.is_empty() || shape.alternatives().count() > 1 {
        return format!("Write {}.", shape.expected());
    }
    format!("Write a map with {}.", listed(required, "and"))
}

/// The allowed value that this one is a typo of, or another agent's word for.
fn meant_value(shape: Shape, node: &Node) -> Option<&'static str> {
    let (written, mut values) = (node.text()?.trim(), shape.values());
    values.retain(|value| Type::of_plain(value) == Type::Text);
    match values[..] {
        [only] if written == "true" && node.ty() == Type::Bool => Some(only),
        _ => nearest(written, values.iter().copied())
            .or_else(|| synonyms::of_value(written).find(|other| values.contains(other))),
    }
}

fn respelt(node: &Node, meant: &str) -> Correction {
    let is_bare = node.ty() == Type::Text && node.style() == Some(Style::Plain);
    let text = if is_bare { yaml::scalar(meant) } else { yaml::quote(meant) };
    Correction::guess(format!("Change to `{meant}`"), vec![Edit::replace(node.span, text)])
        .certain_if(is_plain_typo(node.text().unwrap_or_default(), meant))
}

/// The same value in the type that is wanted. Only as an argument or a variable is `true` a word.
fn retyped(shape: Shape, node: &Node, is_member: bool) -> Option<Correction> {
    let text = node.text()?;
    let correction = |shape| match (shape, node.ty()) {
        (Shape::Text | Shape::Filled, Type::Number) => Some(Correction::to(node.span, text)),
        (Shape::Text, Type::Bool) if is_member => Some(Correction::to(node.span, text)),
        (Shape::Number(bounds), Type::Text) => {
            let is_admitted = |it: &Number| it.as_f64().is_some_and(|it| bounds.admit(it));
            Some(Correction::to(node.span, text.parse().ok().filter(is_admitted)?))
        }
        (Shape::Bool, Type::Text) => Some(Correction::to(node.span, text.parse::<bool>().ok()?)),
        (Shape::ListOf(_) | Shape::List, Type::Text) if !text.contains(',') => {
            let is_item = shape.item().is_none_or(|item| Validator::PLAIN.accepts(item, node));
            // Without quotes, YAML reads brackets and braces inside a list otherwise.
            let is_whole = node.style() == Some(Style::Quoted)
                || node.style() == Some(Style::Plain) && !text.contains(['[', ']', '{', '}']);
            let brackets =
                vec![Edit::insert(node.span.start, "["), Edit::insert(node.span.end, "]")];
            (is_item && is_whole).then(|| Correction::guess("Put it in a list", brackets))
        }
        (Shape::Fields([Field { name: "name", .. }, ..]), Type::Text) if !text.is_empty() => {
            Some(Correction::to(node.span, json!({"name": text})))
        }
        _ => None,
    };
    shape.alternatives().find_map(correction).map(|it| it.certain_if(true))
}
