//! Hooks, from the documentation of August 2026: event → list of `{matcher, hooks: [handler]}`.

use crate::agents::fields::GUARDS;
use crate::agents::manifests::Flaw;
use crate::agents::manifests::schema::{self, opening, quoted};
use crate::syntax::{Entry, Node, Type};

/// The list grows, so an unknown event is wrong only when it is close to a known one.
const EVENTS: &str = "ConfigChange DirectoryAdded Elicitation ElicitationResult FileChanged \
                      InstructionsLoaded Notification PermissionDenied PermissionRequest \
                      PostCompact PostModelSwitch PostToolUse PostToolUseFailure PreCompact \
                      PreModelSwitch PreToolUse SessionEnd SessionStart Setup StopFailure \
                      SubagentStart SubagentStop UserPromptExpansion";
const EVENTS_WITHOUT_MATCHER: &str = "CwdChanged MessageDisplay PostToolBatch Stop TaskCompleted \
                                      TaskCreated TeammateIdle UserPromptSubmit WorktreeCreate \
                                      WorktreeRemove";

/// These can refuse a tool call, so Claude Code loads nothing that has a malformed one.
const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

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
pub(crate) fn required_fields(handler_type: &str) -> &'static [&'static str] {
    match handler_type {
        "command" => &["command"],
        "http" => &["url"],
        "prompt" | "agent" => &["prompt"],
        "mcp_tool" => &["server", "tool"],
        _ => &[],
    }
}

/// Whether one handler that is not loaded takes its whole settings file with it. Seen in 2.1.358.
pub(crate) fn guards_permissions(event: &str) -> bool {
    matches!(event, "PreToolUse" | "PermissionRequest")
}

/// The names in a matcher that is compared exactly. Any other matcher is a regular expression.
pub(crate) fn exact_names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_plain = matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
    is_plain.then(|| matcher.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()))
}

/// The `command` of every handler under a `hooks` map.
pub(crate) fn commands(hooks: &Node) -> impl Iterator<Item = &Entry> {
    let groups = hooks.entries().iter().flat_map(|event| event.value.items());
    let handlers = groups.filter_map(|group| group.get("hooks")).flat_map(Node::items);
    handlers.filter_map(|handler| handler.entry("command"))
}

/// What is malformed in the guards of a `hooks` map.
pub(super) fn broken_guards(hooks: &Node) -> Vec<Flaw> {
    let of_event = |event: &Entry| {
        let mut flaws = schema::of_value(&quoted(&event.key), GUARDS, &event.value);
        let handlers =
            event.value.items().iter().filter_map(|group| group.get("hooks")).flat_map(Node::items);
        let lacks_command = |handler: &&Node| {
            handler.get("type").and_then(Node::text) == Some("command")
                && handler.get("command").is_none()
        };
        let commandless = handlers.filter(lacks_command);
        flaws
            .extend(commandless.map(|handler| {
                Flaw::new(handler.span, "This handler has no `command`", "Add it.")
            }));
        let is_handler =
            |group: &&Node| group.get("hooks").is_none() && group.get("type").is_some();
        for group in event.value.items().iter().filter(is_handler) {
            flaws.retain(|flaw| flaw.span != opening(group));
            let cause = format!("This handler is directly under `{}`", event.key);
            flaws.push(Flaw::new(group.span, cause, "Put it in a `hooks` list."));
        }
        flaws
    };
    guards(hooks).flat_map(of_event).collect()
}

pub(super) fn guards(hooks: &Node) -> impl Iterator<Item = &Entry> {
    GUARD_EVENTS
        .into_iter()
        .filter_map(|event| hooks.entry(event))
        .filter(|event| event.value.ty() != Type::Null)
}
