//! The flaw for a map that lacks a key, by what was probably written in its place.

use super::meant::{self, Meant};
use super::unknown::renaming;
use super::verdict::{Judge, MOST_UNKNOWN_KEYS};
use crate::agents::Kind;
use crate::agents::fields::validate::{Problem, ProblemKind, Step};
use crate::agents::fields::{Field, Keys};
use crate::agents::manifests::schema::{opening, quoted};
use crate::agents::manifests::{Correction, Flaw, FlawKind};
use crate::syntax::text::listed;
use crate::syntax::{Edit, Entry, Span};

impl Judge<'_> {
    /// For the keys that one map lacks.
    pub(super) fn incomplete(&self, all: &[&Problem<'_>]) -> Flaw {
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
        Flaw { kind, span, ..flaw }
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
}
