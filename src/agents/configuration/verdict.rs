//! The problems of a configuration file as flaws: one for each mistake, with what it costs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Configuration, meant};
use crate::agents::Kind;
use crate::agents::claude_code::keys::SETTINGS;
use crate::agents::fields::validate::{Problem, ProblemKind, Step, Validator, mismatch};
use crate::agents::fields::{Cost, Shape, Table, find};
use crate::agents::manifests::schema::{self, quoted};
use crate::agents::manifests::{Flaw, FlawKind};
use crate::syntax::{Entry, Node, Type};

/// Looking for what a key stands for takes a pass over the table, so it is done only this often.
pub(super) const MOST_UNKNOWN_KEYS: usize = 200;

pub(super) struct Judge<'a> {
    pub kind: Kind,
    pub file: &'a Configuration,
    pub root: &'a Node,
    /// What follows from the loss of the whole file, such as ", and its 4 deny rules do not apply".
    pub stakes: String,
}

impl Kind {
    /// What is wrong in a configuration file, or in the hooks of any other.
    pub(crate) fn configuration_flaws(self, root: &Node, is_personal: bool) -> Vec<Flaw> {
        let Some(format) = self.format() else { return Vec::new() };
        let file = format.configuration.unwrap_or(&SETTINGS);
        let judge = Judge { kind: self, file, root, stakes: self.stakes(root) };
        let (mut flaws, refusals) = if format.configuration.is_some() {
            (judge.flaws(&file.problems(root, is_personal)), (file.refusals)(root))
        } else {
            let tables = format.tables(root);
            let hooks = tables
                .iter()
                .flat_map(Table::known)
                .filter(|(_, field)| matches!(field.shape, Shape::Hooks) && !field.is_ignored);
            // A manifest may name a file of hooks in their place.
            let written = hooks
                .filter(|(entry, _)| !self.facts().is_manifest || entry.value.ty() == Type::Map);
            let flaws =
                written.flat_map(|(entry, _)| judge.hooks(Some(entry), &entry.value)).collect();
            (flaws, self.facts().hook_flaws.map_or(Vec::new(), |flaws| flaws(root)))
        };
        for refusal in refusals {
            let whole = refusal.span;
            flaws.retain(|flaw| !(whole.start <= flaw.span.start && flaw.span.end <= whole.end));
            flaws.push(judge.costing_all(refusal.of_kind(FlawKind::Hook), Cost::File));
        }
        flaws
    }
}

/// The flaws in a map of Claude Code's events for which it refuses the file that holds them.
pub(in crate::agents) fn fatal_hooks(events: &Node) -> Vec<Flaw> {
    let judge =
        Judge { kind: Kind::ClaudeSettings, file: &SETTINGS, root: events, stakes: String::new() };
    let fatal = judge.hooks(None, events).into_iter().filter(|flaw| flaw.is_fatal);
    fatal.map(|flaw| flaw.of_kind(FlawKind::Invalid)).collect()
}

impl Judge<'_> {
    /// Claude Code's hooks, wherever they stand.
    fn hooks(&self, entry: Option<&Entry>, node: &Node) -> Vec<Flaw> {
        let Some(field) = find(SETTINGS.root().shape.fields(), "hooks") else { return Vec::new() };
        let mut problems = Validator::PLAIN.problems(Step { entry, node, field });
        // In a skill, a malformed hook costs only the hooks.
        if self.kind.is_invocable() {
            problems.iter_mut().filter(|it| it.cost == Cost::File).for_each(|it| it.drop_to(1));
        }
        self.flaws(&problems)
    }

    fn flaws(&self, problems: &[Problem<'_>]) -> Vec<Flaw> {
        let address = |step: Step<'_>| std::ptr::from_ref(step.node);
        let mut missing: FxHashMap<_, Vec<&Problem<'_>>> = FxHashMap::default();
        for problem in problems.iter().filter(|it| matches!(it.kind, ProblemKind::Missing(_))) {
            missing.entry(address(problem.last())).or_default().push(problem);
        }
        // The values of which a flaw has said all that there is to say.
        let mut explained = FxHashSet::default();
        let mut incomplete = FxHashSet::default();
        let mut top_keys = FxHashSet::default();
        let (mut flaws, mut unknown_keys) = (Vec::new(), 0);
        for problem in problems {
            let step = problem.last();
            if problem.steps.iter().any(|&step| explained.contains(&address(step))) {
                continue;
            }
            let is_first_below =
                problem.steps.get(1).is_some_and(|it| top_keys.insert(address(*it)));
            if let Some(servers) = is_first_below.then(|| meant::by_value(problem)).flatten() {
                explained.insert(address(problem.steps[1]));
                flaws.extend(self.foreign_servers(problem, servers));
                continue;
            }
            match problem.kind {
                ProblemKind::Wrong => flaws.push(self.wrong(problem)),
                ProblemKind::Personal => flaws.extend(self.personal(problem)),
                ProblemKind::Missing(_) => {
                    let Some(all) = missing.remove(&address(step)) else { continue };
                    incomplete.insert(address(step));
                    flaws.push(self.incomplete(&all));
                }
                // It may be what was written in place of the missing key.
                ProblemKind::Unknown(_) if incomplete.contains(&address(problem.parent())) => {}
                ProblemKind::Unknown(keys)
                    if unknown_keys < MOST_UNKNOWN_KEYS
                        || problem.cost >= Cost::File && unknown_keys == MOST_UNKNOWN_KEYS =>
                {
                    unknown_keys += 1;
                    flaws.extend(self.unknown(problem, keys));
                }
                ProblemKind::Unknown(_) => {}
            }
        }
        flaws
    }

    fn wrong(&self, problem: &Problem<'_>) -> Flaw {
        let Step { entry, node, field } = problem.last();
        let flaw = self.costing(schema::wrong(problem, "The file"), problem);
        // A server's main keys are plain values to their authors, and baselines hold them as such.
        let is_basic = entry.is_some()
            && matches!(field.name, "type" | "command" | "args" | "env" | "url" | "headers")
            && mismatch(field.shape, node).is_some_and(|(wrong, _)| std::ptr::eq(wrong, node));
        match flaw.kind {
            FlawKind::Server if !is_basic => flaw,
            FlawKind::Hook if flaw.is_fatal => flaw,
            _ => flaw.of_kind(FlawKind::Value),
        }
    }

    fn personal(&self, problem: &Problem<'_>) -> Option<Flaw> {
        let entry = problem.last().entry?;
        let cause = format!("{} is in a project's file", quoted(&entry.key));
        let flaw = Flaw::new(entry.bare_key(), cause, "Set it in the file in your home folder.");
        Some(self.costing(flaw, problem).of_kind(FlawKind::Ignored))
    }
}
