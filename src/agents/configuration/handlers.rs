//! How an agent runs the commands of hooks.

use crate::syntax::{Entry, Node};

pub(crate) struct Handlers {
    /// The keys that hold a command for a POSIX shell.
    pub commands: &'static [&'static str],
    pub timeouts: &'static [&'static str],
    pub unit: Unit,
    /// The variables that it sets to the project's folder, the usual one first.
    pub project_variables: &'static [&'static str],
    /// Whether the matchers of this event take the names in `fields::tools`.
    pub matches_tools: fn(&str) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Seconds,
    Milliseconds,
}

impl Handlers {
    pub(in crate::agents) const USUAL: Handlers = Handlers {
        commands: &["command"],
        timeouts: &["timeout"],
        unit: Unit::Seconds,
        project_variables: &[],
        matches_tools: |_| false,
    };

    /// The handlers in a map of events, whether or not they are in groups.
    pub(crate) fn all_in(events: &Node) -> impl Iterator<Item = &Node> {
        let items = events.entries().iter().flat_map(|event| event.value.items());
        items.flat_map(|item| item.get("hooks").map_or(std::slice::from_ref(item), Node::items))
    }

    pub(crate) fn commands_of<'a>(&self, handler: &'a Node) -> impl Iterator<Item = &'a Entry> {
        self.commands.iter().filter_map(|key| handler.entry(key))
    }
}
