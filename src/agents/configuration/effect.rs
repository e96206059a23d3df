//! What a problem costs, in the words of a message.

use super::Effect;
use super::verdict::Judge;
use crate::agents::Kind;
use crate::agents::fields::Cost;
use crate::agents::fields::validate::Problem;
use crate::agents::kinds::{SKIPS, STOPS};
use crate::agents::manifests::schema::quoted;
use crate::agents::manifests::{Flaw, FlawKind};
use crate::syntax::Node;
use crate::syntax::text::counted;

impl Kind {
    /// What its agent does about a whole file, to follow its name in a sentence.
    pub(crate) fn whole_effect(self, cost: Cost) -> &'static str {
        if cost == Cost::Stops { STOPS } else { self.facts().if_fatal.unwrap_or(SKIPS) }
    }

    /// What follows from the loss of a whole file with these fields, to end a sentence on that.
    pub(crate) fn stakes(self, root: &Node) -> String {
        let stakes = self.configuration().map_or(&[][..], |file| file.stakes);
        let counts = stakes.iter().map(|&(path, noun)| (count(root, path), noun));
        match counts.into_iter().find(|&(count, _)| count > 0) {
            Some((1, noun)) => format!(", and its {noun} does not apply"),
            Some((count, noun)) => format!(", and its {} do not apply", counted(count, noun)),
            None => String::new(),
        }
    }
}

impl Judge<'_> {
    /// The flaw with what the problem costs, and of the kind that it is if that is a hook or a server.
    pub(super) fn costing(&self, flaw: Flaw, problem: &Problem<'_>) -> Flaw {
        let is_in_hook = problem.steps.iter().any(|step| step.field.entry == Some("event"));
        let flaw = flaw.of_kind(if is_in_hook { FlawKind::Hook } else { FlawKind::Value });
        let losing =
            |loss, effect: String| Flaw { loss: Some(loss), ..flaw.clone().partial(effect) };
        let Some(dropped) = problem.dropped() else {
            return match problem.cost {
                Cost::File | Cost::Stops => self.costing_all(flaw, problem.cost),
                Cost::Warns => {
                    losing(Effect::Key, "reports invalid settings at every start".into())
                }
                _ => Flaw { is_documented: true, ..flaw.partial("cannot use it") },
            };
        };
        let name = quoted(dropped.entry.map_or("", |entry| &entry.key));
        let is_itself = problem.cost == Cost::Drops(0);
        let flaw = match dropped.field.entry {
            Some("server") => {
                let flaw = losing(Effect::Entry, format!("skips the server {name}"));
                Flaw { kind: FlawKind::Server, ..flaw }
            }
            Some("event") => losing(Effect::Entry, "never runs these hooks".into()),
            Some("hook") => losing(Effect::Entry, "never runs this hook".into()),
            Some(noun) => losing(Effect::Entry, format!("ignores this {noun}")),
            None if is_itself => losing(Effect::Key, "ignores it".into()),
            None if dropped.entry.is_none() => {
                losing(Effect::Key, "ignores this whole item".into())
            }
            None => losing(Effect::Key, format!("ignores all of {name}")),
        };
        let is_documented = self.file.table.version().is_none();
        Flaw {
            is_documented,
            loss: flaw.loss.filter(|_| !is_documented),
            dropped: Some(dropped.node.span),
            ..flaw
        }
    }

    pub(super) fn costing_all(&self, flaw: Flaw, cost: Cost) -> Flaw {
        let effect = self.kind.whole_effect(cost);
        match cost {
            Cost::Stops => Flaw { loss: Some(Effect::Stops), ..flaw.fatal(effect) },
            _ if self.file.root().entry.is_some() => {
                Flaw { loss: Some(Effect::Entry), ..flaw.partial(effect) }
            }
            _ => {
                Flaw { loss: Some(Effect::File), ..flaw.fatal(&format!("{effect}{}", self.stakes)) }
            }
        }
    }
}

fn count(node: &Node, path: &str) -> usize {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match key {
        "" => 1,
        "*" => node.entries().iter().map(|entry| count(&entry.value, rest)).sum(),
        "[]" => node.items().iter().map(|item| count(item, rest)).sum(),
        _ => node.get(key).map_or(0, |child| count(child, rest)),
    }
}
