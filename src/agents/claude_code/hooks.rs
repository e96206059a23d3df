//! Hooks, from the documentation of August 2026: event → list of `{matcher, hooks: [handler]}`.

use super::keys;
use crate::agents::fields::find;
use crate::syntax::Node;

const EVENTS_WITHOUT_MATCHER: &str = "CwdChanged MessageDisplay PostToolBatch Stop TaskCompleted \
                                      TaskCreated TeammateIdle UserPromptSubmit WorktreeCreate \
                                      WorktreeRemove";

pub(crate) fn is_event(name: &str) -> bool {
    find(keys::events().fields(), name).is_some()
}

pub(crate) fn ignores_matcher(event: &str) -> bool {
    EVENTS_WITHOUT_MATCHER.split(' ').any(|known| known == event)
}

pub(crate) fn matches_tools(event: &str) -> bool {
    event.contains("ToolUse") || event.starts_with("Permission")
}

/// The names in a matcher that is compared exactly. Any other matcher is a regular expression.
pub(crate) fn exact_names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_plain = matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c));
    is_plain.then(|| matcher.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()))
}

pub(crate) fn handlers_in(group: &Node) -> impl Iterator<Item = &Node> {
    group.get("hooks").into_iter().flat_map(Node::items)
}
