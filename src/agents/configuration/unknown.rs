//! The flaw for a key that the agent does not know.

use super::Effect;
use super::meant::{self, Meant};
use super::verdict::Judge;
use crate::agents::fields::validate::Problem;
use crate::agents::fields::{Cost, Field, Keys, find};
use crate::agents::manifests::schema::quoted;
use crate::agents::manifests::{Correction, Flaw, FlawKind};
use crate::syntax::similar::is_plain_typo;
use crate::syntax::{Edit, Entry, Node, Type};

impl Judge<'_> {
    pub(super) fn unknown(&self, problem: &Problem<'_>, keys: Keys) -> Option<Flaw> {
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
            Some(Meant::Idle) => return None,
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
                (flaw(format!("{key} has no meaning here"), advice.to_owned()), FlawKind::Ignored)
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
    pub(super) fn foreign_servers(
        &self,
        problem: &Problem<'_>,
        servers: &'static Field,
    ) -> Option<Flaw> {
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
}

/// A flaw at a key of `map` that stands for another.
pub(super) fn renaming(map: &Node, entry: &Entry, meant: &Meant, cause: String) -> Option<Flaw> {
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
