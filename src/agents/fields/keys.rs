//! Lays a format's table over a parsed file.

use super::tools;
use super::{COPILOT_PROMPT, Field, Format, Shape, find, hooks};
use crate::syntax::similar::near_miss;
use crate::syntax::{Entry, Node};

/// A map whose keys come from a table.
pub(crate) struct Table<'a> {
    pub map: &'a Node,
    pub fields: &'static [Field],
    /// `None` below the top level.
    pub format: Option<&'static Format>,
    pub is_in_hooks: bool,
}

impl Format {
    /// The root, and every map below it that the table describes.
    pub(crate) fn tables<'a>(&'static self, root: &'a Node) -> Vec<Table<'a>> {
        let mut tables = Vec::new();
        collect(Shape::Fields(self.fields), root, &mut tables);
        tables[0].format = Some(self);
        tables
    }
}

impl<'a> Table<'a> {
    pub(crate) fn known(&self) -> impl Iterator<Item = (&'a Entry, &'static Field)> + use<'a> {
        let fields = self.fields;
        self.map.entries().iter().filter_map(move |entry| Some((entry, find(fields, &entry.key)?)))
    }

    pub(crate) fn unknown(&self) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let fields = self.fields;
        self.map
            .entries()
            .iter()
            .filter(move |entry| entry.key != "<<" && find(fields, &entry.key).is_none())
    }

    /// The field that an unknown key stands for.
    pub(crate) fn meant_by(&self, key: &str) -> Option<&'static str> {
        // `agent` is not a typo of `agents`, but a field of another kind of file.
        let is_real = self.format.is_some() && find(COPILOT_PROMPT.fields, key).is_some();
        near_miss(key, self.fields.iter().map(|field| field.name))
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

impl Shape {
    /// This shape with its structure spelt out.
    pub(crate) fn expanded(self) -> Shape {
        if matches!(self, Shape::Hooks) { hooks::EVENTS } else { self }
    }
}

/// Under `tools`, catalogues list the agents that a skill suits, or the programs that it uses.
fn names_a_tool(value: &Node) -> bool {
    let mut rules = value.one_or_many().iter().filter_map(Node::text).flat_map(tools::rules);
    rules.any(|rule| {
        rule.starts_with("mcp__") || tools::names().any(|name| rule.split('(').next() == Some(name))
    })
}

fn collect<'a>(shape: Shape, node: &'a Node, tables: &mut Vec<Table<'a>>) {
    match shape {
        Shape::Hooks => {
            let first = tables.len();
            collect(hooks::EVENTS, node, tables);
            tables[first..].iter_mut().for_each(|table| table.is_in_hooks = true);
        }
        Shape::Fields(fields) => {
            let table = Table { map: node, fields, format: None, is_in_hooks: false };
            let known = table.known();
            tables.push(table);
            known.for_each(|(entry, field)| collect(field.shape, &entry.value, tables));
        }
        Shape::MapOf(&inner) => {
            node.entries().iter().for_each(|entry| collect(inner, &entry.value, tables));
        }
        Shape::ListOf(&inner) => node.items().iter().for_each(|item| collect(inner, item, tables)),
        _ => {}
    }
}
