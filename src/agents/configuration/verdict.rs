//! The problems of a configuration file as flaws: one for each mistake, with what it costs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::meant::{self, Meant};
use super::{Configuration, Effect};
use crate::agents::Kind;
use crate::agents::claude_code::keys::SETTINGS;
use crate::agents::fields::validate::{Problem, ProblemKind, Step, Validator, mismatch};
use crate::agents::fields::{Cost, Field, Keys, Shape, Table, find};
use crate::agents::kinds::{SKIPS, STOPS};
use crate::agents::manifests::schema::{self, opening, quoted};
use crate::agents::manifests::{Correction, Flaw, FlawKind};
use crate::syntax::similar::is_plain_typo;
use crate::syntax::text::{counted, listed};
use crate::syntax::{Edit, Entry, Node, Span, Type};

/// Looking for what a key stands for takes a pass over the table, so it is done only this often.
const MOST_UNKNOWN_KEYS: usize = 200;

struct Judge<'a> {
    kind: Kind,
    file: &'a Configuration,
    root: &'a Node,
    /// What follows from the loss of the whole file, such as ", and its 4 deny rules do not apply".
    stakes: String,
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

/// The flaws in a map of Claude Code's events for which it refuses the file that holds them.
pub(in crate::agents) fn fatal_hooks(events: &Node) -> Vec<Flaw> {
    let judge =
        Judge { kind: Kind::ClaudeSettings, file: &SETTINGS, root: events, stakes: String::new() };
    let fatal = judge.hooks(None, events).into_iter().filter(|flaw| flaw.is_fatal);
    fatal.map(|flaw| flaw.of_kind(FlawKind::Invalid)).collect()
}

fn count(node: &Node, path: &str) -> usize {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    match key {
        "" => 1,
        "*" => node.children().map(|child| count(child, rest)).sum(),
        _ => node.get(key).map_or(0, |child| count(child, rest)),
    }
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
        // These were `invalid-value` before a server's other values were checked.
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

    /// For the keys that one map lacks.
    fn incomplete(&self, all: &[&Problem<'_>]) -> Flaw {
        let worst = all.iter().rev().max_by_key(|problem| problem.cost).unwrap_or(&all[0]);
        let Step { entry, node: map, field } = worst.last();
        let keys = field.shape.keys_in(map);
        let field_of = |it: &&Problem<'_>| {
            if let ProblemKind::Missing(field) = it.kind { Some(field) } else { None }
        };
        let mut names: Vec<&str> =
            all.iter().filter_map(field_of).map(|field| field.name).collect();
        // Another key may do in place of the one that makes the usual variant.
        let others = keys
            .iter()
            .flat_map(|keys| keys.conditions.iter().rev())
            .filter(|it| !it.contains(['=', '*']));
        if let [usual, other] = others.take(2).collect::<Vec<_>>()[..]
            && names == [*usual]
            && keys.is_some_and(|keys| keys.variant == Some(keys.conditions.len() - 1))
        {
            names.push(other);
        }
        if let Some(flaw) = self.untyped(worst).or_else(|| self.misnamed(worst, keys?, &names)) {
            return flaw;
        }
        let is_handler = |key| map.get(key).is_some();
        let is_bare = names == ["hooks"]
            && worst.steps.len() > 1
            && ["type", "command", "prompt", "url"].into_iter().any(is_handler);
        // Another agent's key for all the servers is taken for the name of one.
        if let [top, _] = worst.steps[..]
            && let Some((entry, keys)) = entry.zip(top.field.shape.keys_in(top.node))
            && let Some(meant) =
                meant::among(&entry.key, keys, |_| true).as_ref().and_then(Meant::field)
            && let Some(flaw) = self.foreign_servers(worst, meant).filter(|_| field.name == "*")
        {
            return flaw;
        }
        let whose = field.entry.filter(|_| worst.steps.len() > 1);
        let names_shown = listed(names.iter().map(|name| quoted(name)), "or");
        let cause = match (whose, entry) {
            _ if is_bare => return self.costing(self.bare(worst), worst),
            (Some(noun), _) => format!("This {noun} has no {names_shown}"),
            (None, Some(entry)) => format!("{} has no {names_shown}", quoted(&entry.key)),
            (None, None) => format!("There is no {names_shown}"),
        };
        let advice =
            all.iter().find_map(field_of).map(|it| it.shape.values()).filter(|it| !it.is_empty());
        let advice = advice.map_or("Add it.".to_owned(), |values| {
            format!("Add it, as {}.", listed(values.into_iter().map(quoted), "or"))
        });
        let flaw = self.costing(Flaw::new(Span::default(), cause, advice), worst);
        let first = map.entry("type").or(map.entries().first()).map_or(map.span, Entry::span);
        let (span, kind) = match flaw.kind {
            _ if worst.steps.len() == 1 => (Span::default(), FlawKind::Missing),
            FlawKind::Hook if names == ["hooks"] && self.kind.is_json() => {
                (opening(map), FlawKind::Hook)
            }
            FlawKind::Hook if names == ["type"] && !flaw.is_fatal => (first, FlawKind::Missing),
            FlawKind::Hook => (first, FlawKind::Hook),
            _ if whose == Some("server") => {
                (entry.map_or(first, Entry::bare_key), FlawKind::Server)
            }
            _ if flaw.is_fatal && self.kind.is_json() => (opening(map), FlawKind::Value),
            _ => (entry.map_or(first, Entry::bare_key), FlawKind::Missing),
        };
        Flaw { span, kind, ..flaw }
    }

    /// For a remote server that is taken for a local one.
    fn untyped(&self, problem: &Problem<'_>) -> Option<Flaw> {
        let Step { node: server, field, .. } = problem.last();
        let is_local = matches!(problem.kind, ProblemKind::Missing(it) if it.name == "command");
        let is_untyped =
            is_local && field.entry == Some("server") && server.entry_like("type").is_none();
        let url = server.entry("url").filter(|_| is_untyped)?;
        let transport =
            if url.value.text().is_some_and(|url| url.ends_with("/sse")) { "sse" } else { "http" };
        let edit = Edit::insert(url.key_span.start, format!("\"type\": \"{transport}\", "));
        let flaw = Flaw::new(
            url.bare_key(),
            "A server without `type` needs a `command`",
            format!("Add `\"type\": \"{transport}\"`."),
        );
        Some(self.costing(
            flaw.corrected(Correction::guess(format!("Add the type `{transport}`"), vec![edit])),
            problem,
        ))
    }

    /// For a map that has one of the missing `names` under another.
    fn misnamed(&self, problem: &Problem<'_>, keys: Keys, names: &[&str]) -> Option<Flaw> {
        let map = problem.last().node;
        let is_unknown = |entry: &&Entry| keys.all.iter().all(|field| field.name != entry.key);
        let (entry, field) =
            map.entries().iter().filter(is_unknown).take(MOST_UNKNOWN_KEYS).find_map(|entry| {
                let is_wanted = |field: &Field| {
                    names.contains(&field.name) || keys.conditions.contains(&field.name)
                };
                Some((entry, meant::among(&entry.key, keys, is_wanted)?))
            })?;
        let cause = format!("There is {} but no `{}`", quoted(&entry.key), field.field()?.name);
        let flaw = self.costing(renaming(map, entry, &field, cause)?, problem);
        Some(match flaw.kind {
            FlawKind::Hook if flaw.is_fatal => Flaw { span: entry.key_span, ..flaw },
            _ if flaw.is_fatal && self.kind == Kind::ClaudeSettings => {
                Flaw { span: entry.key_span, kind: FlawKind::Value, ..flaw }
            }
            _ => flaw.of_kind(FlawKind::Misspelt),
        })
    }

    /// For a handler that stands where a group of them belongs.
    fn bare(&self, problem: &Problem<'_>) -> Flaw {
        let handler = problem.last().node;
        let event = problem.keys().pop().unwrap_or_default();
        let edits = vec![
            Edit::insert(handler.span.start, "{ \"hooks\": ["),
            Edit::insert(handler.span.end, "] }"),
        ];
        let can_wrap = self.kind.is_json() && handler.get("matcher").is_none();
        let cause = format!("This handler is directly under {}", quoted(event));
        Flaw::new(handler.span, cause, "Put it in a `hooks` list.")
            .corrected(can_wrap.then(|| Correction::guess("Wrap it in a `hooks` list", edits)))
    }

    fn unknown(&self, problem: &Problem<'_>, keys: Keys) -> Option<Flaw> {
        let (step, map) = (problem.last(), problem.parent().node);
        let (entry, is_event) = (step.entry?, step.field.entry == Some("event"));
        let (key, noun) = (quoted(&entry.key), if is_event { "event" } else { "key" });
        let is_costly = problem.cost > Cost::Drops(0);
        let flaw = |cause: String, advice: String| Flaw::new(entry.bare_key(), cause, advice);
        let is_stray_event =
            problem.steps.len() == 2 && self.events().any(|it| it.name == entry.key);
        let meant = match meant::by_key(self.file, problem, keys) {
            _ if is_stray_event => {
                Some(Meant::Moved(vec![entry.key.clone()], format!("hooks.{}", entry.key)))
            }
            _ if meant::is_remark(step) && !is_costly => return None,
            // Where any key may stand, one that is far from all known ones is the author's own.
            Some(Meant::Moved(..)) if problem.cost == Cost::Nothing => None,
            meant => meant,
        };
        let (flaw, kind) = match meant {
            _ if keys.is_of_another_variant(&entry.key) && step.field.name != "*" => {
                let other = quoted(keys.conditions[keys.variant?]);
                (
                    flaw(format!("{key} does not go with {other}"), "Remove one.".into()),
                    FlawKind::Value,
                )
            }
            Some(Meant::Unread(advice)) => {
                (flaw(format!("This file takes no {key}"), advice.to_owned()), FlawKind::Ignored)
            }
            Some(Meant::Moved(from, path)) => {
                let advice = match path.rsplit_once('.') {
                    None if path == entry.key => "Move it to the top, above any table.".to_owned(),
                    Some((above, name)) if name == entry.key => format!("Move it into `{above}`."),
                    _ => format!("Write it as `{path}`."),
                };
                let is_in_list = problem.steps[1..].iter().any(|step| step.entry.is_none());
                let cause = format!(
                    "{} is not read here",
                    quoted(&from[problem.keys().len() - 1..].join("."))
                );
                let moved = (!is_in_list).then_some((from, path));
                (Flaw { moved, ..flaw(cause, advice) }, FlawKind::Misspelt)
            }
            Some(meant) => (
                renaming(map, entry, &meant, format!("{key} is not a known {noun}"))?,
                FlawKind::Misspelt,
            ),
            None if !is_costly && (problem.cost == Cost::Nothing || self.is_open(problem)) => {
                return None;
            }
            None => {
                let source = self
                    .file
                    .table
                    .version()
                    .map_or("The documentation".to_owned(), |it| format!("Version {it}"));
                let advice = if is_costly {
                    "Remove it."
                } else {
                    "Remove it, or list it in `allow-fields`."
                };
                let flaw = flaw(format!("{source} has no {noun} {key} here"), advice.to_owned());
                (Flaw { is_guess: !is_costly, ..flaw }, FlawKind::Unknown)
            }
        };
        let cost = if problem.cost == Cost::Nothing { Cost::Drops(0) } else { problem.cost };
        let flaw = self.costing(flaw, &Problem { cost, ..problem.clone() });
        let is_about_hooks = (is_event || is_stray_event) && kind == FlawKind::Misspelt;
        Some(Flaw {
            kind: if is_about_hooks { FlawKind::Hook } else { kind },
            is_guess: flaw.is_guess && !is_costly,
            ..flaw
        })
    }

    /// For servers under another agent's key for them.
    fn foreign_servers(&self, problem: &Problem<'_>, servers: &'static Field) -> Option<Flaw> {
        let entry = problem.steps[1].entry?;
        let cause = format!("Servers are not read from {}", quoted(&entry.key));
        let flaw = renaming(self.root, entry, &Meant::Synonym(servers), cause)?;
        Some(Flaw {
            loss: Some(Effect::Entry),
            ..flaw.partial("starts none of these").of_kind(FlawKind::Misspelt)
        })
    }

    fn events(&self) -> impl Iterator<Item = &'static Field> {
        let hooks = find(self.file.root().shape.fields(), "hooks");
        let events = hooks.into_iter().flat_map(|hooks| hooks.shape.fields());
        events.filter(|field| field.entry == Some("event"))
    }

    fn is_open(&self, problem: &Problem<'_>) -> bool {
        problem.steps.len() == 2
            && self.kind.format().is_some_and(|it| it.open && it.configuration.is_some())
    }

    /// The flaw with what the problem costs, and of the kind that it is if that is a hook or a server.
    fn costing(&self, flaw: Flaw, problem: &Problem<'_>) -> Flaw {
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

    fn costing_all(&self, flaw: Flaw, cost: Cost) -> Flaw {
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

/// A flaw at a key of `map` that stands for another.
fn renaming(map: &Node, entry: &Entry, meant: &Meant, cause: String) -> Option<Flaw> {
    let (span, field) = (entry.bare_key(), meant.field()?);
    let name = field.name;
    if map.get(name).is_some() {
        // An event's hooks are lost even so. Beside any other key, the real one does its work.
        let is_guess = field.entry.is_none() && !matches!(entry.value.ty(), Type::List | Type::Map);
        let advice = format!("`{name}` is set too; keep only that.");
        return Some(Flaw { is_guess, ..Flaw::new(span, cause, advice) });
    }
    let is_certain = matches!(meant, Meant::Typo(_))
        && field.entry.is_none()
        && is_plain_typo(&entry.key, name)
        && meant::suits(field, &entry.value);
    let rename = Correction::guess(format!("Rename to `{name}`"), vec![Edit::replace(span, name)]);
    // An alias in YAML has no key of its own to change.
    let correction = (entry.key_span != entry.value.span || entry.value.ty() == Type::Map)
        .then(|| rename.certain_if(is_certain));
    Some(Flaw::new(span, cause, format!("Did you mean `{name}`?")).corrected(correction))
}
