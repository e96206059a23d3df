//! What is left of a configuration file once its agent has loaded it.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::agents::fields::Cost;
use crate::agents::fields::validate::{Problem, ProblemKind};
use crate::agents::manifests::Flaw;
use crate::agents::{Environment, InvalidSettings, Kind};
use crate::syntax::{Encoding, Entry, Frontmatter, Node, Source, Span, Value};
use crate::vfs::{PathQuery, SharedPath, Snapshot};

/// Why nothing of a file applies.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Refusal {
    pub problem: String,
    /// What the agent does, to follow its name in a sentence.
    pub effect: &'static str,
}

impl Kind {
    /// The file's fields, less every value and entry that its agent drops.
    pub(crate) fn survivors(self, source: &Source, is_personal: bool) -> Result<Node, Refusal> {
        let (facts, text) = (self.facts(), source.text());
        let unparsed = |problem: String| Refusal { problem, effect: facts.if_invalid };
        if facts.refuses_byte_order_mark && source.encoding == Encoding::Utf8WithBom {
            return Err(unparsed("it starts with a byte order mark".to_owned()));
        }
        let tree = self.parse(text);
        let frontmatter = || {
            Frontmatter::parse(text).filter(|it| self.is_markdown() && it.is_well_delimited(text))
        };
        let root = match (tree.root.or_else(|| Some(frontmatter()?.root)), tree.error) {
            (_, Some(error)) => return Err(unparsed(error.message)),
            (None, None) if facts.refuses_empty => return Err(unparsed("it is empty".to_owned())),
            (root, None) => root.unwrap_or(Node::new(Span::default(), Value::Map(Vec::new()))),
        };
        let Some(configuration) = self.configuration() else { return Ok(root) };
        let problems = configuration.problems(&root, is_personal);
        let worst =
            problems.iter().map(|problem| problem.cost).max().filter(|&it| it >= Cost::File);
        let worst =
            worst.or_else(|| (!(configuration.refusals)(&root).is_empty()).then_some(Cost::File));
        if let Some(cost) = worst {
            let flaws = self.configuration_flaws(&root, is_personal);
            let flaw = flaws.iter().rev().max_by_key(|flaw| flaw.loss);
            let problem = flaw.map(Flaw::clause).unwrap_or_default();
            return Err(Refusal { problem, effect: self.whole_effect(cost) });
        }
        // A key that the table lacks may be one that a newer version reads.
        let is_new_key = |it: &&Problem<'_>| {
            matches!(it.kind, ProblemKind::Unknown(_))
                && it.cost == Cost::Drops(0)
                && it.last().field.entry.is_none()
        };
        let dropped = problems.iter().filter(|it| !is_new_key(it)).filter_map(Problem::dropped);
        Ok(without(&root, &dropped.map(|step| std::ptr::from_ref(step.node)).collect()))
    }
}

fn without(node: &Node, dropped: &FxHashSet<*const Node>) -> Node {
    let kept = |child: &Node| {
        (!dropped.contains(&std::ptr::from_ref(child))).then(|| without(child, dropped))
    };
    let entry = |entry: &Entry| {
        Some(Entry { key: entry.key.clone(), key_span: entry.key_span, value: kept(&entry.value)? })
    };
    let value = match &node.value {
        Value::List(items) => Value::List(items.iter().filter_map(kept).collect()),
        Value::Map(_) => Value::Map(node.effective_entries().filter_map(entry).collect()),
        scalar @ Value::Scalar(..) => scalar.clone(),
    };
    Node { value, ..*node }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Survivors {
    kind: Kind,
    is_personal: bool,
}

impl PathQuery for Survivors {
    type Value = Option<Result<Arc<Node>, Refusal>>;

    fn compute(&self, files: &Snapshot, path: &SharedPath) -> Self::Value {
        Some(self.kind.survivors(&*files.read(path).ok()?, self.is_personal).map(Arc::new))
    }

    fn is_worth_keeping(answer: &Self::Value) -> bool {
        answer.is_some()
    }
}

/// An agent's files of one kind, in the order in which they were added.
#[derive(Default)]
pub(in crate::agents) struct Layers {
    pub loaded: Vec<Arc<Node>>,
    pub invalid: Vec<InvalidSettings>,
}

impl Layers {
    /// Adds what survives of the file at `path`, if there is one, and gives it.
    pub(in crate::agents) fn add(
        &mut self,
        environment: &Environment<'_>,
        kind: Kind,
        path: &Path,
    ) -> Option<Arc<Node>> {
        let is_in_home = environment.home.is_some_and(|home| path.ancestors().nth(2) == Some(home));
        let query = Survivors { kind, is_personal: is_in_home || environment.is_personal(path) };
        match environment.files.query_about(path, query)? {
            Ok(root) => return Some(Arc::clone(self.loaded.push_mut(root))),
            Err(_) if self.invalid.iter().any(|known| known.path == path) => {}
            Err(Refusal { problem, effect }) => {
                self.invalid.push(InvalidSettings { path: path.to_owned(), problem, effect });
            }
        }
        None
    }
}
