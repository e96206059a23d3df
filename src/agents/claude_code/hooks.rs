//! Hooks, from the documentation of August 2026: event → list of `{matcher, hooks: [handler]}`.

use crate::syntax::{Entry, Node};

/// The list grows, so an unknown event is wrong only when it is close to a known one.
const EVENTS: &str = "ConfigChange DirectoryAdded Elicitation ElicitationResult FileChanged \
                      InstructionsLoaded Notification PermissionDenied PermissionRequest \
                      PostCompact PostModelSwitch PostToolUse PostToolUseFailure PreCompact \
                      PreModelSwitch PreToolUse SessionEnd SessionStart Setup StopFailure \
                      SubagentStart SubagentStop UserPromptExpansion";
const EVENTS_WITHOUT_MATCHER: &str = "CwdChanged MessageDisplay PostToolBatch Stop TaskCompleted \
                                      TaskCreated TeammateIdle UserPromptSubmit WorktreeCreate \
                                      WorktreeRemove";

pub(crate) fn events() -> impl Iterator<Item = &'static str> {
    EVENTS.split(' ').chain(EVENTS_WITHOUT_MATCHER.split(' '))
}

pub(crate) fn ignores_matcher(event: &str) -> bool {
    EVENTS_WITHOUT_MATCHER.split(' ').any(|known| known == event)
}

pub(crate) fn matches_tools(event: &str) -> bool {
    event.contains("ToolUse") || event.starts_with("Permission")
}

/// The fields without which a handler of this type is not loaded. Seen in 2.1.358.
pub(super) fn required_fields(handler_type: &str) -> &'static [&'static str] {
    match handler_type {
        "command" => &["command"],
        "http" => &["url"],
        "prompt" | "agent" => &["prompt"],
        "mcp_tool" => &["server", "tool"],
        _ => &[],
    }
}

/// The fields whose values must be right in a handler of this type. Seen in 2.1.358.
pub(super) fn fields_read_in(handler_type: &str) -> impl Iterator<Item = &'static str> {
    let optional: &[&str] =
        if handler_type == "command" { &["args", "async", "asyncRewake", "shell"] } else { &[] };
    let common = ["type", "if", "timeout", "statusMessage", "once"];
    common.into_iter().chain(required_fields(handler_type).iter().chain(optional).copied())
}

/// The names in a matcher that is compared exactly. Any other matcher is a regular expression.
pub(crate) fn exact_names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_plain = matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
    is_plain.then(|| matcher.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()))
}

/// The `command` of every handler under a `hooks` map.
pub(crate) fn commands(hooks: &Node) -> impl Iterator<Item = &Entry> {
    let groups = hooks.entries().iter().flat_map(|event| event.value.items());
    groups.flat_map(handlers_in).filter_map(|handler| handler.entry("command"))
}

pub(crate) fn handlers_in(group: &Node) -> impl Iterator<Item = &Node> {
    group.get("hooks").into_iter().flat_map(Node::items)
}
