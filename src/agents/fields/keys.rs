//! Lays a format's table over a parsed file.

use super::tools;
use super::{COPILOT_PROMPT, Field, Format, Keys, Shape, find};
use crate::syntax::similar::near_miss;
use crate::syntax::{Entry, Node};

/// A map whose keys come from a table.
pub(crate) struct Table<'a> {
    pub map: &'a Node,
    pub keys: Keys,
    /// `None` below the top level.
    pub format: Option<&'static Format>,
    /// Whether its table says what a mistake costs, so that it is judged as configuration.
    pub has_costs: bool,
}

impl Format {
    /// The root, and every map below it that the table describes.
    pub(crate) fn tables<'a>(&'static self, root: &'a Node) -> Vec<Table<'a>> {
        let mut tables = Vec::new();
        collect(self.shape(), root, self.configuration.is_some(), &mut tables);
        tables[0].format = Some(self);
        tables
    }
}

impl<'a> Table<'a> {
    pub(crate) fn known(&self) -> impl Iterator<Item = (&'a Entry, &'static Field)> + use<'a> {
        let keys = self.keys;
        let named = move |entry: &'a Entry| keys.named().find(|field| field.name == entry.key);
        self.map.entries().iter().filter_map(move |entry| Some((entry, named(entry)?)))
    }

    pub(crate) fn unknown(&self) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let fields = self.keys.all;
        self.map
            .entries()
            .iter()
            .filter(move |entry| entry.key != "<<" && find(fields, &entry.key).is_none())
    }

    /// The field that an unknown key stands for.
    pub(crate) fn meant_by(&self, key: &str) -> Option<&'static str> {
        // `agent` is not a typo of `agents`, but a field of another kind of file.
        let is_real = self.format.is_some() && find(COPILOT_PROMPT.written, key).is_some();
        near_miss(key, self.keys.named().map(|field| field.name))
            .filter(|_| !is_real)
            .or_else(|| self.mixed_up(key))
    }

    /// The field that has this key's meaning in another format.
    pub(crate) fn mixed_up(&self, key: &str) -> Option<&'static str> {
        self.format?
            .mix_ups
            .iter()
            .find(|(wrong, _)| wrong.eq_ignore_ascii_case(key))
            .map(|&(_, right)| right)
            .filter(|right| *right != "allowed-tools" || self.map.get(key).is_none_or(names_a_tool))
    }
}

/// Under `tools`, catalogues list the agents that a skill suits, or the programs that it uses.
fn names_a_tool(value: &Node) -> bool {
    let mut rules = value.one_or_many().iter().filter_map(Node::text).flat_map(tools::rules);
    rules.any(|rule| {
        rule.starts_with("mcp__") || tools::names().any(|name| rule.split('(').next() == Some(name))
    })
}

fn collect<'a>(shape: Shape, node: &'a Node, has_costs: bool, tables: &mut Vec<Table<'a>>) {
    let has_costs = has_costs || matches!(shape, Shape::Hooks);
    if let Some(item) = shape.item() {
        node.items().iter().for_each(|node| collect(item.shape, node, has_costs, tables));
    }
    let Some(keys) = shape.keys_in(node) else { return };
    tables.push(Table { map: node, keys, format: None, has_costs });
    for entry in node.entries() {
        if let Some(field) = keys.get(&entry.key) {
            collect(field.shape, &entry.value, has_costs, tables);
        }
    }
}
