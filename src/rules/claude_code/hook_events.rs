//! The part of `broken-hook` that needs to know the events and the tools.

use super::reader;
use crate::agents::claude_code::{hooks, tools};
use crate::agents::fields::Shape;
use crate::rules::fields::{bare_key, fields_shaped};
use crate::rules::prelude::*;

pub(in crate::rules) fn check(checker: &mut Checker<'_>) {
    let Some(agent) = reader(checker) else { return };
    let document = checker.document;
    let top_level = document.fields().filter(|_| document.kind() == Kind::PluginHooks);
    for stray in
        top_level.map_or(&[][..], Node::entries).iter().filter(|it| hooks::is_event(&it.key))
    {
        let message = format!(
            "`{}` is outside `hooks`, so {agent} never runs it. Move it in there.",
            stray.key
        );
        checker.report(stray.bare_key(), message);
    }
    for event in fields_shaped(checker, |shape| matches!(shape, Shape::Hooks))
        .into_iter()
        .flat_map(|entry| entry.value.entries())
    {
        for group in event.value.items() {
            check_conditions(checker, agent, &event.key, group);
            if let Some(matcher) = group.get("matcher") {
                check_matcher(checker, agent, &event.key, matcher);
            }
        }
    }
}

fn check_conditions(checker: &mut Checker<'_>, agent: Target, event: &str, group: &Node) {
    if hooks::matches_tools(event) || !hooks::is_event(event) {
        return;
    }
    for condition in hooks::handlers_in(group).filter_map(|handler| handler.entry("if")) {
        let message = format!(
            "`if` tests a tool call and `{event}` has none, so {agent} never runs this \
             handler. Remove the `if`."
        );
        checker.report(bare_key(checker.text(), condition), message).agents(agent);
    }
}

fn check_matcher(checker: &mut Checker<'_>, agent: Target, event: &str, matcher: &Node) {
    let text = checker.text();
    let Some(pattern) = matcher.text().filter(|pattern| !matches!(pattern.trim(), "" | "*" | ".*"))
    else {
        return;
    };
    if hooks::ignores_matcher(event) {
        let message = format!(
            "{agent} ignores a matcher on `{event}`, so these hooks run every time. Remove it."
        );
        checker.report(matcher.span, message).agents(agent);
    }
    if !hooks::matches_tools(event) {
        return;
    }
    if pattern.split_once('(').is_some_and(|(tool, rest)| {
        tools::names().any(|known| known == tool) && rest.contains([' ', ':', '*', '/'])
    }) {
        let message = format!(
            "A matcher sees only the tool's name, so this one never matches in {agent}. Put the \
             pattern in the handler's `if`."
        );
        checker.report(matcher.span, message).agents(agent);
    }
    for name in hooks::exact_names(pattern).into_iter().flatten() {
        let is_server = name.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__"));
        let meant = if is_server {
            Some(format!("{name}__.*"))
        } else {
            near_miss(name, tools::names()).map(str::to_owned)
        };
        if let Some(meant) = meant.filter(|meant| meant != name) {
            let span = matcher.span_of(text, Span::of(pattern, name));
            let message = format!(
                "No tool is called `{name}`, so this never matches in {agent}. Write \
                 `{meant}`."
            );
            checker
                .report(span, message)
                .agents(agent)
                .fix(Fix::change_to(span, &meant).safe_if(false));
        }
    }
}
