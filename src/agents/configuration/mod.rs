//! How an agent loads a configuration file: what a mistake in it costs, and what survives. The rules
//! and the load plans both ask here, so they cannot disagree.

mod effect;
mod handlers;
mod meant;
mod missing;
mod survivors;
pub(super) mod synonyms;
mod unknown;
mod verdict;

use serde::Serialize;

pub(crate) use handlers::{Handlers, Unit};
pub(super) use survivors::Layers;
pub(super) use verdict::fatal_hooks;

use super::fields::validate::{Problem, Step, Validator};
use super::fields::{Cost, Field, KeyTable, Shape};
use super::manifests::Flaw;
use crate::syntax::{Node, Type};

/// One kind of configuration file of one agent.
pub(crate) struct Configuration {
    pub table: &'static KeyTable,
    /// The name of its top row there.
    pub(super) name: &'static str,
    /// Whether the agent turns this string into a value of this shape before it checks it.
    pub(super) stands_in: fn(&str, Shape) -> bool,
    /// Corrects the costs that depend on more than one value.
    pub(super) adjust: fn(&mut Vec<Problem<'_>>),
    /// What else costs the whole file.
    pub(super) refusals: fn(&Node) -> Vec<Flaw>,
    /// Keys that are obsolete or often misplaced, each with the path that it has now.
    pub(super) moved: &'static [(&'static str, &'static str)],
    /// Keys that people expect it to read, each with what to do instead. `*` is any key.
    pub(super) unread: &'static [(&'static str, &'static str)],
    /// What the file is there for, most important first: a path to its items, and their noun.
    pub(super) stakes: &'static [(&'static str, &'static str)],
}

/// What a mistake costs, as a finding tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Effect {
    /// One key is ignored.
    Key,
    /// One server, hook, rule, agent or command is lost.
    Entry,
    /// The whole file is skipped.
    File,
    /// The agent does not start.
    Stops,
}

pub(super) const HOOKS_AT_STAKE: (&str, &str) = ("hooks.*.[].hooks.[]", "hook");

impl Configuration {
    pub(super) const fn new(table: &'static KeyTable, name: &'static str) -> Configuration {
        Configuration {
            table,
            name,
            stands_in: |_, _| false,
            adjust: |_| {},
            refusals: |_| Vec::new(),
            moved: &[],
            unread: &[],
            stakes: &[],
        }
    }

    pub(crate) fn root(&self) -> &'static Field {
        self.table.root(self.name)
    }

    fn problems<'a>(&self, root: &'a Node, is_personal: bool) -> Vec<Problem<'a>> {
        let validator = Validator { stands_in: self.stands_in, is_personal };
        let mut problems = validator.problems(Step { entry: None, node: root, field: self.root() });
        // A file that is one entry among others does not keep the agent from starting.
        if self.root().entry.is_some() {
            for problem in &mut problems {
                problem.cost = problem.cost.min(Cost::File);
            }
        }
        (self.adjust)(&mut problems);
        problems
    }
}

/// For an agent that stops where it comes to use a wrong value, and takes these for no value.
pub(super) fn spare_empty_values(problems: &mut [Problem<'_>]) {
    for problem in problems.iter_mut().filter(|problem| problem.cost == Cost::Stops) {
        let Step { entry, node, field } = problem.last();
        let is_empty = matches!(
            (node.ty(), node.text()),
            (Type::Bool, Some("false")) | (Type::Number, Some("0")) | (_, Some(""))
        );
        let if_null = field.cost(Type::Null);
        if is_empty && entry.is_some() && matches!(if_null, Cost::Nothing | Cost::Warns) {
            problem.cost = if_null;
        }
    }
}
