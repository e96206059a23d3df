//! The hooks that can refuse a tool call. Claude Code loads no settings file, plugin or subagent
//! that has a malformed or misplaced one. Seen in 2.1.358. Its table says what is malformed,
//! and this module what is misplaced.

use crate::agents::configuration::fatal_hooks;
use crate::agents::manifests::schema::{quoted, wrong_type};
use crate::agents::manifests::{Correction, Flaw};
use crate::syntax::{Edit, Entry, Node, Span, Style, Type};

const EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];
/// How many maps and lists below a file's top a misplaced one is noticed.
const DEEPEST: usize = 4;
/// Fields whose keys are the author's own, in which some kinds of file are not searched.
const FREE_FORM: [&str; 3] = ["env", "mcpServers", "metadata"];

/// Other faults in the type of `hooks` cost only the hooks.
pub(in crate::agents) fn flaws_in_settings(root: &Node) -> Vec<Flaw> {
    in_file(root, |events| maps_in(events).next().is_some())
}

pub(super) fn flaws_in_plugin_file(root: &Node) -> Vec<Flaw> {
    let malformed = root.get("hooks").into_iter().flat_map(fatal_hooks);
    malformed.chain(in_file(root, is_no_map)).collect()
}

pub(super) fn refusal_of_subagent(root: &Node) -> Option<Flaw> {
    root.get("hooks").into_iter().flat_map(fatal_hooks).chain(flaws_in_subagent(root)).next()
}

pub(in crate::agents) fn flaws_in_subagent(root: &Node) -> Vec<Flaw> {
    // What the agent makes of hooks that do not parse is for `invalid-syntax` to say.
    if root.get("hooks").and_then(Node::style) == Some(Style::Recovered) {
        return Vec::new();
    }
    let events = root.get("hooks").into_iter().flat_map(among);
    let empty = events
        .filter(|event| event.value.ty() == Type::Null)
        .map(|event| Flaw::new(event.key_span, format!("`{}` is empty", event.key), "Remove it."));
    // Corrections are written in JSON.
    in_file(root, is_no_map).into_iter().chain(empty).map(|flaw| flaw.corrected(None)).collect()
}

/// For a map of events.
pub(super) fn flaws(events: &Node) -> Vec<Flaw> {
    fatal_hooks(events).into_iter().chain(in_second_map(events)).collect()
}

fn in_second_map(events: &Node) -> Option<Flaw> {
    let inner = events.entry("hooks").filter(|inner| among(&inner.value).any(is_in_use))?;
    Some(Flaw { span: inner.span(), ..wrapped(events)? })
}

fn is_no_map(events: &Node) -> bool {
    !matches!(events.ty(), Type::Map | Type::Null)
}

fn in_file(root: &Node, has_wrong_type: impl Fn(&Node) -> bool) -> Vec<Flaw> {
    const AS_A_MAP: &str = "Write each event as a key, with a list of `matcher` and `hooks`.";
    let others = root.effective_entries().filter(|entry| entry.key != "hooks");
    let mut all: Vec<Flaw> = others.filter_map(outside).collect();
    let Some(events) = root.get("hooks") else { return all };
    if has_wrong_type(events) {
        all.push(wrong_type("`hooks`", events, AS_A_MAP));
        return all;
    }
    all.extend(in_second_map(events));
    for entry in events.effective_entries() {
        let is_wrapping = entry.key == "hooks" && entry.value.ty() == Type::Map;
        if entry.key == "hooks" && maps_in(&entry.value).next().is_some() {
            all.push(Flaw::new(events.span, "These handlers have no event", AS_A_MAP));
        } else if !is_wrapping && let Some(guard) = first_within(&entry.value, 2) {
            let cause = format!("`{}` is inside {}", guard.key, quoted(&entry.key));
            all.push(Flaw::new(guard.key_span, cause, "Move it up into `hooks`."));
        }
    }
    all
}

/// For a field beside `hooks`.
fn outside(field: &Entry) -> Option<Flaw> {
    if EVENTS.contains(&&*field.key) {
        let cause = format!("`{}` is outside `hooks`", field.key);
        return is_in_use(field).then(|| Flaw::new(field.key_span, cause, "Move it in there."));
    }
    let guard = first_within(&field.value, 1).filter(|_| !FREE_FORM.contains(&&*field.key))?;
    let cause = format!("{} holds a `{}`", quoted(&field.key), guard.key);
    Some(Flaw::new(field.key_span, cause, "Keep it only in `hooks`."))
}

fn first_within(node: &Node, depth: usize) -> Option<&Entry> {
    let mut children = node.children();
    let below = || children.find_map(|child| first_within(child, depth + 1));
    (depth <= DEEPEST).then(|| among(node).find(|event| is_in_use(event)).or_else(below))?
}

/// A map of events that has a `hooks` of its own around them.
pub(super) fn wrapped(outer: &Node) -> Option<Flaw> {
    let inner = outer.entry("hooks").filter(|inner| inner.value.ty() == Type::Map)?;
    let edits = vec![
        Edit::delete(Span::new(outer.span.start, inner.value.span.start)),
        Edit::delete(Span::new(inner.value.span.end, outer.span.end)),
    ];
    let unwrapped = Correction::guess("Remove the second `hooks`", edits).certain_if(true);
    let flaw = Flaw::new(
        inner.key_span,
        "The events are inside a second `hooks`",
        "Move them up one level.",
    );
    Some(flaw.corrected((outer.entries().len() == 1).then_some(unwrapped)))
}

fn among(events: &Node) -> impl Iterator<Item = &Entry> {
    EVENTS.into_iter().filter_map(|event| events.entry(event))
}

fn is_in_use(event: &Entry) -> bool {
    match event.value.ty() {
        Type::List => !event.value.items().is_empty(),
        ty => ty != Type::Null,
    }
}

fn maps_in(list: &Node) -> impl Iterator<Item = &Node> {
    list.items().iter().filter(|item| item.ty() == Type::Map)
}
