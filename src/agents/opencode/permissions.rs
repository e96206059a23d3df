//! OpenCode takes the last permission rule that matches. Seen in 1.19.5.

use crate::syntax::{Entry, Node};

/// A `*` and the rules above it that deny something, which it overrules.
pub(crate) struct Overruled<'a> {
    pub map: &'a Node,
    pub wildcard: &'a Entry,
    pub denials: Vec<&'a Entry>,
}

/// In a configuration file or the fields of an agent.
pub(crate) fn overruled(root: &Node) -> Vec<Overruled<'_>> {
    let agents =
        ["agent", "mode"].into_iter().filter_map(|key| root.get(key)).flat_map(Node::children);
    let permissions = [root].into_iter().chain(agents).filter_map(|owner| owner.get("permission"));
    permissions
        .flat_map(|tools| [tools].into_iter().chain(tools.children()))
        .filter_map(in_map)
        .collect()
}

fn in_map(map: &Node) -> Option<Overruled<'_>> {
    let at = map.entries().iter().position(|entry| entry.key == "*")?;
    let (above, wildcard) = (&map.entries()[..at], &map.entries()[at]);
    let is_denial = |value: &Node| value.text() == Some("deny");
    let denies = |entry: &&Entry| is_denial(&entry.value) || entry.value.children().any(is_denial);
    let denials: Vec<&Entry> = above.iter().filter(denies).collect();
    let permits = matches!(wildcard.value.text(), Some("allow" | "ask"));
    (permits && !denials.is_empty()).then_some(Overruled { map, wildcard, denials })
}
