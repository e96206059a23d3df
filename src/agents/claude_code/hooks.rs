//! Hooks, from the documentation of August 2026: event → list of `{matcher, hooks: [handler]}`.

use crate::syntax::{Entry, Node};

/// The list grows, so an unknown event is wrong only when it is close to a known one.
const EVENTS: &str = "ConfigChange DirectoryAdded Elicitation ElicitationResult FileChanged \
                      InstructionsLoaded Notification PermissionDenied PermissionRequest \
                      PostCompact PostToolUse PostToolUseFailure PreCompact PreToolUse SessionEnd \
                      SessionStart Setup StopFailure SubagentStart SubagentStop \
                      UserPromptExpansion";
const EVENTS_WITHOUT_MATCHER: &str = "CwdChanged MessageDisplay PostToolBatch Stop TaskCompleted \
                                      TaskCreated TeammateIdle UserPromptSubmit WorktreeCreate \
                                      WorktreeRemove";

pub fn events() -> impl Iterator<Item = &'static str> {
    EVENTS.split(' ').chain(EVENTS_WITHOUT_MATCHER.split(' '))
}

pub fn ignores_matcher(event: &str) -> bool {
    EVENTS_WITHOUT_MATCHER.split(' ').any(|known| known == event)
}

pub fn matches_tools(event: &str) -> bool {
    event.contains("ToolUse") || event.starts_with("Permission")
}

/// The names in a matcher that is compared exactly. Any other matcher is a regular expression.
pub fn exact_names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_plain = matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
    is_plain.then(|| matcher.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()))
}

/// The `command` of every handler under a `hooks` map.
pub fn commands(hooks: &Node) -> impl Iterator<Item = &Entry> {
    let groups = hooks.entries().iter().flat_map(|event| event.value.items());
    let handlers = groups.filter_map(|group| group.get("hooks")).flat_map(Node::items);
    handlers.filter_map(|handler| handler.entry("command"))
}
