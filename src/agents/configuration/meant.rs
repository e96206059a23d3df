//! What a key that an agent does not know stands for.

use super::{Configuration, synonyms};
use crate::agents::fields::validate::{Problem, Step, Validator, fits};
use crate::agents::fields::{Field, Keys, Shape};
use crate::syntax::similar::nearest;
use crate::syntax::{Entry, Node, Type};

pub(super) enum Meant {
    Typo(&'static Field),
    /// Another agent's word for this.
    Synonym(&'static Field),
    /// What is at these keys belongs at this dotted path.
    Moved(Vec<String>, String),
    /// It has no counterpart in this file, and this is what to do.
    Unread(&'static str),
    /// It asks for what the agent does anyway.
    Idle,
}

impl Meant {
    /// The field of the same map.
    pub(super) fn field(&self) -> Option<&'static Field> {
        match *self {
            Meant::Typo(field) | Meant::Synonym(field) => Some(field),
            Meant::Moved(..) | Meant::Unread(_) | Meant::Idle => None,
        }
    }
}

/// For an unknown key among `keys`.
pub(super) fn by_key(file: &Configuration, problem: &Problem<'_>, keys: Keys) -> Option<Meant> {
    let (entry, path) = (problem.last().entry?, problem.keys());
    let listed = |list: &'static [(&str, &str)]| {
        list.iter().find(|(pattern, _)| matches(pattern, &path)).map(|&(_, answer)| answer)
    };
    if let Some(advice) = listed(file.unread) {
        let is_idle = matches!(
            (&*entry.key, entry.value.text()),
            ("disabled", Some("false")) | ("enabled", Some("true"))
        );
        return Some(if is_idle { Meant::Idle } else { Meant::Unread(advice) });
    }
    if let Some(to) = listed(file.moved) {
        return Some(Meant::Moved(path.iter().map(|&key| key.to_owned()).collect(), to.to_owned()));
    }
    // The old place may be inside a table that is unknown as a whole, as in `[mcp.servers.name]`.
    if let [only] = entry.value.entries()
        && let Some((from, to)) =
            file.moved.iter().find(|(from, _)| *from == format!("{}.{}", path.join("."), only.key))
    {
        return Some(Meant::Moved(from.split('.').map(str::to_owned).collect(), (*to).to_owned()));
    }
    let moved = |to| Meant::Moved(path.iter().map(|&key| key.to_owned()).collect(), to);
    among(&entry.key, keys, |_| true).or_else(|| elsewhere(file, entry, &path).map(moved))
}

/// The field of the same map that `key` is a typo of, or another word for.
pub(super) fn among(key: &str, keys: Keys, is_wanted: impl Fn(&Field) -> bool) -> Option<Meant> {
    let is_real = |it: &&Field| it.name != "*" && !matches!(it.shape, Shape::Nothing);
    let fields = || keys.named().chain(keys.all.iter().filter(is_real)).filter(|it| is_wanted(it));
    let named = |name: &str| fields().find(|field| field.name == name);
    let others = fields().map(|field| field.name).filter(|name| *name != key);
    let typo = nearest(key, others).and_then(named).map(Meant::Typo);
    typo.or_else(|| synonyms::of_key(key).find_map(named).map(Meant::Synonym))
}

/// The field for servers, if the problem lies under a key at the top that is another agent's word
/// for them, and that holds nothing but maps of its own naming. Gemini CLI has an `mcp` of its own.
pub(super) fn by_value(problem: &Problem<'_>) -> Option<&'static Field> {
    let [top, step, ..] = problem.steps[..] else { return None };
    let (entry, keys) = (step.entry?, top.field.shape.keys_in(top.node)?);
    let holds_servers =
        |field: &&Field| field.shape.fields().iter().any(|it| it.entry == Some("server"));
    let named = |name| keys.all.iter().find(|field| field.name == name);
    let servers = synonyms::of_key(&entry.key).find_map(named).filter(holds_servers)?;
    let own = step.field.shape.keys_in(step.node)?;
    let is_foreign = |child: &Entry| {
        child.value.ty() == Type::Map && own.named().all(|field| field.name != child.key)
    };
    step.node.entries().iter().all(is_foreign).then_some(servers)
}

/// The one place in the table that has this key, if the key is not a word that many could have.
fn elsewhere(file: &Configuration, entry: &Entry, path: &[&str]) -> Option<String> {
    let is_compound = entry.key.contains(|c: char| c == '_' || c.is_ascii_uppercase());
    let mut places = Vec::new();
    search(file.root(), entry, &mut Vec::new(), &mut places);
    let is_from_top = |place: &Vec<&str>| place.len() == 1 && path.len() > 1;
    match &places[..] {
        _ if is_compound && places.iter().any(is_from_top) => Some(entry.key.clone()),
        [only] if is_compound && path.len() <= only.len() => Some(only.join(".")),
        _ => None,
    }
}

fn search(
    field: &Field,
    entry: &Entry,
    path: &mut Vec<&'static str>,
    places: &mut Vec<Vec<&'static str>>,
) {
    for child in field.shape.keys(|_| None).into_iter().flat_map(Keys::named) {
        path.push(child.name);
        if child.name == entry.key && fits(child.shape, &entry.value) {
            places.push(path.clone());
        }
        search(child, entry, path, places);
        path.pop();
    }
}

/// Whether renaming the key would leave a value that the agent takes.
pub(super) fn suits(field: &Field, value: &Node) -> bool {
    Validator::PLAIN.accepts(field, value)
}

/// Whether a key is a note for people or for an editor, as JSON has no comments.
pub(super) fn is_remark(Step { entry, .. }: Step<'_>) -> bool {
    entry.is_some_and(|entry| {
        entry.key.starts_with(['_', '/', '#', '$'])
            || matches!(&*entry.key, "comment" | "comments" | "description" | "note" | "notes")
    })
}

fn matches(pattern: &str, path: &[&str]) -> bool {
    pattern.split('.').count() == path.len()
        && pattern.split('.').zip(path).all(|(part, key)| part == "*" || part == *key)
}
