use super::{bare_key, fields_shaped};
use crate::agents::claude_code::{handlers, hooks, tools};
use crate::agents::fields::Shape;
use crate::agents::manifests::Flaw;
use crate::rules::flaws;
use crate::rules::prelude::*;
use crate::syntax::{Style, Type};

rule! {
    /// A hook never fires, or fires regardless of its matcher.
    ///
    /// The shape is event, then a list of `matcher` and `hooks`, then handlers. Claude Code says
    /// nothing about a handler that is one level too high or lacks its `command`, `url` or `prompt`,
    /// an `if` on an event without a tool call, or a matcher that names no tool.
    ///
    /// A malformed `PreToolUse` or `PermissionRequest` hook is an error: Claude Code then skips the
    /// whole settings file, its `permissions` included, or drops the subagent.
    ///
    /// ```diff
    /// @@ .claude/settings.json @@
    /// -{"hooks": {"Stop": [{"type": "command", "command": "git status"}]}}
    /// +{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]}}
    /// ```
    "broken-hook", Warning, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    let Some(agent) = checker.reader_with(Quirk::HooksAndToolRules) else { return };
    let (document, text) = (checker.document, checker.text());
    let top_level = document
        .fields()
        .filter(|_| matches!(document.kind(), Kind::ClaudeSettings | Kind::PluginHooks))
        .map_or(&[][..], Node::entries);
    for stray in top_level.iter().filter(|entry| hooks::events().any(|event| event == entry.key)) {
        checker.report(
            bare_key(text, stray),
            format!(
                "`{}` is outside `hooks`, so {agent} never runs it. Move it in there.",
                stray.key
            ),
        );
    }
    let mut idle = Vec::new();
    for event in fields_shaped(checker, |shape| matches!(shape, Shape::Hooks))
        .into_iter()
        .flat_map(|entry| entry.value.entries())
    {
        if let Some(meant) =
            near_miss(&event.key, hooks::events()).filter(|&meant| meant != event.key)
        {
            let span = bare_key(text, event);
            let is_free = document.field("hooks").is_some_and(|all| all.value.get(meant).is_none());
            let message = format!(
                "{agent} has no event `{}`, so these hooks never run. Did you mean `{meant}`?",
                event.key
            );
            checker
                .report(span, message)
                .agents(agent)
                .fix(is_free.then(|| Fix::change_to(span, meant).safe_if(false)));
        }
        for group in event.value.items().iter().filter(|group| group.ty() == Type::Map) {
            idle.extend(idle_handlers(text, &event.key, group));
            check_conditions(checker, agent, &event.key, group);
            if let Some(matcher) = group.get("matcher") {
                check_matcher(checker, agent, &event.key, matcher);
            }
        }
    }
    flaws::report(checker, agent.into(), idle);
    // What the agent makes of hooks that do not parse is for `invalid-syntax` to say.
    let is_parsed =
        |root: &&Node| root.get("hooks").and_then(Node::style) != Some(Style::Recovered);
    if let Some(root) = document.fields().filter(is_parsed) {
        flaws::report(checker, agent.into(), document.kind().fatal_hooks(root));
    }
}

/// The handlers of a group that the agent does not load.
fn idle_handlers(text: &str, event: &str, group: &Node) -> Vec<Flaw> {
    if let Some(bare) = handlers::bare(event, group) {
        let correction = handlers::wrapping(group).filter(|_| text[group.span].starts_with('{'));
        return vec![Flaw { correction, ..bare }];
    }
    // A missing `type` is for `missing-field` to report.
    let typed = hooks::handlers_in(group).filter(|handler| handler.get("type").is_some());
    typed.filter_map(handlers::incomplete).collect()
}

fn check_conditions(checker: &mut Checker<'_>, agent: Target, event: &str, group: &Node) {
    if hooks::matches_tools(event) || hooks::events().all(|known| known != event) {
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
