use rustc_hash::FxHashSet;

use super::{is_literal, judged_tables};
use crate::agents::fields::validate::mismatch;
use crate::agents::fields::{Field, Shape};
use crate::agents::manifests::FlawKind;
use crate::agents::spec::COMPATIBILITY_LIMIT;
use crate::rules::flaws;
use crate::rules::frontmatter::is_prose;
use crate::rules::prelude::*;
use crate::syntax::{Style, Type};

rule! {
    /// A field has a value of the wrong type, or one that is not allowed.
    ///
    /// The message says what that costs. One wrong value stops Codex and OpenCode from starting, and
    /// makes Claude Code skip the whole settings file, its `permissions` included: these are errors.
    /// Elsewhere the agent drops one server, hook or agent, or ignores the field.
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
    let needs_fields = checker.document.kind().facts().needs_fields;
    for table in judged_tables(checker.document) {
        for (entry, field) in table
            .known()
            .filter(|(entry, _)| entry.value.style() != Some(Style::Recovered))
            .filter(|(_, field)| !field.is_ignored && !matches!(field.shape, Shape::Hooks))
        {
            if table.format.is_some() && needs_fields && makes_agents_drop(checker, entry) {
                continue;
            }
            if let Some((node, shape)) = mismatch(field.shape, &entry.value) {
                report(checker, entry, field, node, shape);
            }
        }
    }
    flaws::report_kind(checker, FlawKind::Value);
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
    let fix = match value.flag() {
        Some(meant) if wanted.contains("`true`") => {
            Some(Fix::change_to(value.span, &meant.to_string()))
        }
        _ if wanted == "a string" => quoted(text, &entry.key, value),
        _ => None,
    };
    let cause = format!("`{}` is not {wanted}", entry.key);
    let advice =
        if wanted == "a string" { "Quote it." } else { "Correct the value, or remove it." };
    checker
        .report_loss(entry.visible_span(), &cause, advice)
        .fix(fix.filter(|_| is_literal(text, entry)));
    true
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
    let (severity, effect) = match field.name {
        "color" => (Severity::Info, format!("{agents} may show another colour")),
        "arguments" if only_describes(text, &entry.value) => {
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
    let meant = node.text().and_then(|value| near_miss(value, shape.values()));
    let advice = meant.map_or_else(
        || format!("Expected {}.", shape.expected()),
        |meant| format!("Did you mean `{meant}`?"),
    );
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
    let span = if matches!(shape, Shape::Bool) { node.span } else { content };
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
