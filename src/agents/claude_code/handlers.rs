//! The hook handlers that Claude Code never runs. Seen in 2.1.358.

use super::hooks;
use crate::agents::manifests::schema::quoted;
use crate::agents::manifests::{Correction, Flaw};
use crate::syntax::text::listed;
use crate::syntax::{Edit, Entry, Node};

const EFFECT: &str = "never runs it";

/// For an item of an event's list that is a handler, and not a group of them.
pub(crate) fn bare(event: &str, item: &Node) -> Option<Flaw> {
    let has = |key| item.get(key).is_some();
    let is_bare = !has("hooks") && ["type", "command", "prompt", "url"].into_iter().any(has);
    is_bare.then(|| {
        let cause = format!("This handler is directly under {}", quoted(event));
        Flaw::new(item.span, cause, "Put it in a `hooks` list.").partial(EFFECT)
    })
}

/// The edit that puts a bare handler, written in braces, into a group.
pub(crate) fn wrapping(handler: &Node) -> Option<Correction> {
    let edits = vec![
        Edit::insert(handler.span.start, "{ \"hooks\": ["),
        Edit::insert(handler.span.end, "] }"),
    ];
    handler.get("matcher").is_none().then(|| Correction::guess("Wrap it in a `hooks` list", edits))
}

/// For a handler that lacks a field which its type needs, in any spelling.
pub(crate) fn incomplete(handler: &Node) -> Option<Flaw> {
    let mut absent =
        required_in(handler).filter(|key| handler.entry_like(key).is_none()).peekable();
    absent.peek()?;
    let cause = format!("This handler has no {}", listed(absent.map(quoted), "or"));
    let entry = handler.entry("type").or(handler.entries().first());
    Some(Flaw::new(entry.map_or(handler.span, Entry::span), cause, "Add it.").partial(EFFECT))
}

pub(super) fn required_in(handler: &Node) -> impl Iterator<Item = &'static str> {
    let kind = handler.get("type").and_then(Node::text).unwrap_or_default();
    ["type"].iter().chain(hooks::required_fields(kind)).copied()
}
