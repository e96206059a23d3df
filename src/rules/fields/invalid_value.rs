use rustc_hash::FxHashSet;

use super::{is_literal, judged_tables};
use crate::agents::claude_code::frontmatter::flag;
use crate::agents::fields::{Field, Shape};
use crate::agents::spec::COMPATIBILITY_LIMIT;
use crate::rules::flaws;
use crate::rules::frontmatter::is_prose;
use crate::rules::prelude::*;
use crate::syntax::{Style, Type};

rule! {
    /// A field has a value of the wrong type, or one that is not allowed.
    ///
    /// The agent ignores the field or drops the file. A wrong `color` or `tools` in an OpenCode
    /// agent stops OpenCode from starting, and one wrong setting makes Claude Code skip the whole
    /// settings file, its `permissions` included.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    /// -effort: hihg
    /// +effort: high
    ///  ---
    /// ```
    "invalid-value", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let needs_fields = matches!(checker.document.kind(), Kind::Skill | Kind::ClaudeSubagent);
    for table in judged_tables(checker.document) {
        for (entry, field) in table
            .known()
            .filter(|(entry, _)| entry.value.style() != Some(Style::Recovered))
            .filter(|(_, field)| !field.is_ignored)
        {
            if table.format.is_some() && needs_fields && makes_agents_drop(checker, entry) {
                continue;
            }
            if let Some((node, shape)) = mismatch(field.shape, &entry.value) {
                report(checker, entry, field, node, shape);
            }
        }
    }
    if let Some(root) = checker.document.fields() {
        flaws::report(checker, checker.targets(), checker.document.kind().fatal_values(root));
    }
    let compatibility = checker
        .document
        .field("compatibility")
        .filter(|_| checker.is_skill() && checker.is_for(Target::Spec));
    if let Some(entry) = compatibility
        && let Some(length) = entry
            .value
            .text()
            .map(|text| text.trim().chars().count())
            .filter(|&length| length > COMPATIBILITY_LIMIT)
    {
        let message = format!(
            "`compatibility` has {} characters, and the specification allows \
             {COMPATIBILITY_LIMIT}. Shorten it.",
            thousands(length)
        );
        checker.report(entry.value.span, message).agents(Target::Spec);
    }
}

/// Reports the types that only some agents' parsers refuse.
fn makes_agents_drop(checker: &mut Checker<'_>, entry: &Entry) -> bool {
    let (text, value) = (checker.text(), &entry.value);
    let is_date =
        value.style() == Some(Style::Plain) && value.text().is_some_and(yaml::is_timestamp);
    let short =
        value.get("short-description").filter(|short| matches!(short.ty(), Type::List | Type::Map));
    let (key, node, wanted) = match (entry.key.as_str(), value.ty(), short) {
        ("name" | "description", Type::Null, _) => return true,
        ("name" | "description", ty, _) if ty != Type::Text || is_date => {
            (entry.key.as_str(), value, "a string")
        }
        ("metadata", _, Some(short)) => ("short-description", short, "a string"),
        ("metadata", ty, _) if !matches!(ty, Type::Map | Type::Null) => {
            ("metadata", value, "a map")
        }
        ("name" | "description", ..) => return false,
        (key, ..) => {
            return checker
                .refusal_of(key)
                .is_some_and(|wanted| is_refused(checker, entry, wanted));
        }
    };
    if checker.loss_is_explained || checker.loss().agents().is_empty() {
        return false;
    }
    let fix = (wanted == "a string" && is_literal(text, entry))
        .then(|| quoted(text, key, node))
        .flatten();
    let found = if is_date { "a date" } else { node.ty().noun() };
    let advice = if fix.is_some() { "Quote it.".to_owned() } else { format!("Make it {wanted}.") };
    checker.report_loss(node.span, &format!("`{key}` is {found}, not {wanted}"), &advice).fix(fix);
    true
}

/// Reports a value that is fine with other agents, or merely ignored by them.
fn is_refused(checker: &mut Checker<'_>, entry: &Entry, wanted: &str) -> bool {
    let (text, value) = (checker.text(), &entry.value);
    let fix = match flag(value) {
        Some(meant) if wanted.contains("`true`") => {
            Some(Fix::change_to(value.span, &meant.to_string()))
        }
        _ if wanted == "a string" => quoted(text, &entry.key, value),
        _ => None,
    };
    let cause = format!("`{}` is not {wanted}", entry.key);
    let advice = if wanted == "a string" { "Quote it." } else { "Write it so, or remove it." };
    checker
        .report_loss(entry.visible_span(), &cause, advice)
        .fix(fix.filter(|_| is_literal(text, entry)));
    true
}

/// The first value that does not have its shape.
pub(super) fn mismatch(shape: Shape, node: &Node) -> Option<(&Node, Shape)> {
    let (ty, text) = (node.ty(), node.text().unwrap_or_default().trim());
    let is_listed = shape.values().contains(&text);
    let fits = match shape.expanded() {
        Shape::Flag => flag(node).is_some(),
        _ if ty == Type::Null => true,
        Shape::Any => true,
        Shape::Text | Shape::Subagent => node.text().is_some(),
        // Any id may be a model, but not one that is a typo away from an alias.
        Shape::Suggested(values) => {
            node.text().is_some()
                && near_miss(text, values.iter().copied())
                    .is_none_or(|meant| meant.eq_ignore_ascii_case(text))
        }
        Shape::Bool => ty == Type::Bool,
        Shape::Switch => matches!(ty, Type::Bool | Type::List),
        Shape::Number | Shape::Share => ty == Type::Number,
        Shape::OneOf(_) => is_listed,
        Shape::PositiveInteger | Shape::Level(_) => {
            let number = node.number().or_else(|| text.parse::<u32>().ok().map(f64::from));
            is_listed || number.is_some_and(|number| shape.admits(number))
        }
        Shape::Colour(_) => {
            is_listed
                || text.strip_prefix('#').is_some_and(|hex| {
                    hex.len() == 6 && hex.bytes().all(|byte| byte.is_ascii_hexdigit())
                })
        }
        Shape::List => ty == Type::List,
        Shape::Strings | Shape::Tools | Shape::Globs | Shape::Skills => {
            return node
                .one_or_many()
                .iter()
                .find(|item| matches!(item.ty(), Type::List | Type::Map))
                .map(|item| (item, shape));
        }
        Shape::MapOf(&inner) if ty == Type::Map => {
            return node.entries().iter().find_map(|entry| mismatch(inner, &entry.value));
        }
        Shape::ListOf(&inner) if ty == Type::List => {
            return node.items().iter().find_map(|item| mismatch(inner, item));
        }
        Shape::ListOf(_) => false,
        Shape::Map | Shape::Hooks | Shape::Fields(_) | Shape::MapOf(_) => ty == Type::Map,
    };
    (!fits).then_some((node, shape))
}

fn report(checker: &mut Checker<'_>, entry: &Entry, field: &Field, node: &Node, shape: Shape) {
    let (text, kind) = (checker.text(), checker.document.kind());
    let readers = field.readers(checker.targets());
    let agents = readers.without(Target::Spec);
    let is_hint_in_brackets =
        field.name == "argument-hint" && node.items().iter().all(|item| item.text().is_some());
    if readers.is_empty()
        || is_hint_in_brackets && node.ty() == Type::List && agents.are_all(Quirk::JoinsHintLists)
    {
        return;
    }
    let (severity, effect) = match kind.owner().zip(kind.facts().if_fatal) {
        Some((owner, effect)) if field.fatal => (Severity::Error, format!("{owner} {effect}")),
        _ if field.name == "color" => (Severity::Info, format!("{agents} may show another colour")),
        _ if field.name == "arguments" && only_describes(text, &entry.value) => {
            (Severity::Info, format!("{} it", agents.doing("ignore")))
        }
        _ if agents.is_empty() => {
            (Severity::Info, "the specification's validator may reject it".to_owned())
        }
        _ if matches!(shape, Shape::Flag) => {
            (RULE.severity, format!("{} it as `false`", agents.doing("read")))
        }
        _ => (RULE.severity, format!("{} cannot use it", checker.by_documents(agents))),
    };
    let found = match node.text() {
        Some(value) if node.style() == Some(Style::Quoted) => {
            format!("the string `{}`", excerpt(value, 40))
        }
        Some(value) => format!("`{}`", excerpt(value, 40)),
        None => node.ty().noun().to_owned(),
    };
    let meant = node.text().and_then(|value| near_miss(value, shape.values().iter().copied()));
    let advice = match (meant, shape) {
        (Some(meant), _) => format!("Did you mean `{meant}`?"),
        (_, Shape::MapOf(Shape::Bool)) => {
            "Write a `permission` map, such as `edit: deny`.".to_owned()
        }
        _ => format!("Expected {}.", shape.expected()),
    };
    let fix = match (meant, shape) {
        (Some(meant), _) => respelt(text, node, shape, meant),
        (_, Shape::Text) if !kind.is_json() => quoted(text, field.name, node),
        _ => None,
    };
    let verb = if std::ptr::eq(node, &raw const entry.value) { "is" } else { "holds" };
    let span = if node.span.is_empty() { entry.key_span } else { node.span };
    let message = format!("`{}` {verb} {found}, so {effect}. {advice}", field.name);
    checker
        .report(span, message)
        .severity(severity)
        .agents(readers.agents())
        .fix(fix.filter(|_| is_literal(text, entry)));
}

/// Whether each argument has a `name` that the text never asks for as `$name`, so nothing is lost.
fn only_describes(text: &str, arguments: &Node) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let asked = text.split('$').skip(1).filter_map(|rest| rest.split(|c| !is_in_name(c)).next());
    let asked: FxHashSet<&str> = asked.collect();
    let mut names = arguments.one_or_many().iter().map(|argument| argument.get("name")?.text());
    names.all(|name| name.is_some_and(|name| !asked.contains(name)))
}

fn respelt(text: &str, node: &Node, shape: Shape, meant: &str) -> Option<Fix> {
    let content = node.content_span(text);
    let span = if matches!(shape, Shape::Bool | Shape::Switch) { node.span } else { content };
    let written =
        node.text().filter(|&written| written == &text[content] && !written.contains('\n'))?;
    Some(Fix::change_to(span, meant).safe_if_typo(written, meant))
}

/// Makes a string of a number, or of brackets on one line, which only in prose are plainly text.
fn quoted(text: &str, key: &str, node: &Node) -> Option<Fix> {
    let written = &text[node.span];
    let is_inline = (node.text().is_some() || written.starts_with(['[', '{']))
        && !written.contains(['\n', '\r']);
    let is_real_list = node.items().iter().any(|item| item.style() == Some(Style::Quoted));
    // In `[a] #12 and more`, the text may go on.
    let rest = text[node.span.end..].trim_start_matches(' ');
    let may_go_on = rest.starts_with('#') && !rest.starts_with("# ");
    is_inline.then(|| {
        Fix::safe("Quote the value", Edit::replace(node.span, yaml::quote(written)))
            .safe_if(!may_go_on && (node.text().is_some() || is_prose(key) && !is_real_list))
    })
}
