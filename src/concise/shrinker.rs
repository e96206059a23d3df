//! Writes the shortened JSON, and notes what it lacks.

use std::collections::{BTreeMap, BTreeSet};

use super::conventions::{Record, is_empty, is_id};
use super::{Choices, Concise, array, lists, object, quoted, verbatim};
use crate::syntax::text::{listed, some_of};
use crate::syntax::{Entry, Node, Type, Value};

const LONGEST_TEXT: usize = 160;
const NAMED_IN_NOTE: usize = 6;

#[derive(Default)]
struct Shrinker<'a> {
    choices: Choices<'a>,
    dropped: BTreeSet<&'a str>,
    empty: BTreeSet<&'a str>,
    shortened: BTreeSet<&'a str>,
    named: BTreeSet<&'a str>,
    /// The fields that are the same in each record, with what they are.
    patterns: BTreeSet<String>,
}

pub(crate) fn shrink<'a>(root: &'a Node, choices: Choices<'a>) -> Result<Concise, String> {
    let mut shrinker = Shrinker { choices, ..Shrinker::default() };
    let json = if shrinker.choices.only.is_empty() {
        shrinker.envelope(root, &lists::find(root))
    } else {
        shrinker.chosen(root).ok_or_else(|| no_such_fields(root))?
    };
    Ok(Concise { json, note: shrinker.note() })
}

fn no_such_fields(root: &Node) -> String {
    let mut keys = BTreeSet::new();
    root.walk(&mut |node| keys.extend(node.entries().iter().map(|entry| &entry.key)));
    let keys = if keys.is_empty() { "none".to_owned() } else { some_of(&Vec::from_iter(keys), 40) };
    format!("no record has any of these fields; there are {keys}")
}

impl<'a> Shrinker<'a> {
    /// Shortens those of `lists` that are at or below `node`.
    fn envelope(&mut self, node: &'a Node, lists: &[&Node]) -> String {
        match &node.value {
            Value::Map(entries) => {
                object(entries.iter().map(|it| (&*it.key, self.envelope(&it.value, lists))))
            }
            Value::List(items) if lists.binary_search_by_key(&node.span, |it| it.span).is_ok() => {
                // The note could not say which of several lists a pattern is for.
                let patterns = if lists.len() == 1 { lists::patterns(items) } else { [].into() };
                array(items.iter().map(|item| self.listed_record(item.entries(), &patterns)))
            }
            _ => verbatim(node),
        }
    }

    /// The records at or below `node` with the chosen fields alone. `None` if none has any.
    fn chosen(&mut self, node: &'a Node) -> Option<String> {
        let only = self.choices.only;
        if node.ty() == Type::List {
            let chosen: Vec<_> = node.items().iter().map(|item| self.chosen(item)).collect();
            let other =
                |item: &Node| if item.ty() == Type::Map { "{}".into() } else { verbatim(item) };
            return chosen.iter().any(Option::is_some).then(|| {
                array(
                    chosen
                        .into_iter()
                        .zip(node.items())
                        .map(|(it, item)| it.unwrap_or(other(item))),
                )
            });
        }
        let entries = node.entries();
        let is_chosen = |entry: &&Entry| only.contains(&entry.key);
        let is_envelope = lists::find(node).iter().any(|list| {
            !entries.iter().filter(is_chosen).any(|it| it.value.span.contains(list.span.start))
        });
        if entries.iter().any(|entry| is_chosen(&entry)) && !is_envelope {
            let is_wanted = |it: &&Entry| is_chosen(it) || self.choices.keep.contains(&it.key);
            let (wanted, others): (Vec<_>, Vec<_>) = entries.iter().partition(is_wanted);
            self.dropped.extend(others.iter().map(|entry| &*entry.key));
            return Some(object(wanted.into_iter().filter_map(|entry| self.field(entry))));
        }
        let inner: Vec<_> = entries.iter().map(|entry| self.chosen(&entry.value)).collect();
        inner.iter().any(Option::is_some).then(|| {
            let members = entries.iter().zip(inner);
            object(members.map(|(it, new)| (&*it.key, new.unwrap_or_else(|| verbatim(&it.value)))))
        })
    }

    fn listed_record(&mut self, entries: &'a [Entry], patterns: &BTreeMap<&str, String>) -> String {
        let record = Record::new(entries);
        object(entries.iter().filter_map(|entry| {
            let is_spare = record.can_spare(entry);
            match patterns.get(&*entry.key).filter(|_| !is_spare && !self.is_kept(entry)) {
                Some(pattern) => {
                    self.patterns.insert(format!("{} is {pattern}", entry.key));
                    None
                }
                None => self.field_unless(is_spare, entry),
            }
        }))
    }

    fn field_unless(&mut self, is_spare: bool, entry: &'a Entry) -> Option<(&'a str, String)> {
        if is_spare && !self.is_kept(entry) {
            self.dropped.insert(&entry.key);
            return None;
        }
        self.field(entry)
    }

    /// A field of a record. An empty one is left out, but a foreign key that is null stays.
    fn field(&mut self, entry: &'a Entry) -> Option<(&'a str, String)> {
        let is_null_key = is_id(&entry.key) && entry.value.ty() == Type::Null;
        if is_empty(&entry.value) && !is_null_key && !self.is_kept(entry) {
            self.empty.insert(&entry.key);
            return None;
        }
        Some(self.member(entry))
    }

    fn member(&mut self, entry @ Entry { key, value, .. }: &'a Entry) -> (&'a str, String) {
        (key, if self.is_kept(entry) { verbatim(value) } else { self.value(key, value) })
    }

    /// What stands inside a record, under `key`.
    fn value(&mut self, key: &'a str, node: &'a Node) -> String {
        match &node.value {
            Value::Scalar(text, _) if node.ty() == Type::Text => self.text(key, text),
            Value::Scalar(..) => verbatim(node),
            Value::List(items) => array(items.iter().map(|item| self.value(key, item))),
            Value::Map(entries) => match Record::nested(entries) {
                Some(record) => self.nested_record(key, entries, record),
                None => object(entries.iter().map(|entry| self.member(entry))),
            },
        }
    }

    fn nested_record(&mut self, key: &'a str, entries: &'a [Entry], record: Record<'a>) -> String {
        if let Some(name) = record.only_name()
            && !entries.iter().any(|entry| self.is_kept(entry))
        {
            self.named.insert(key);
            return verbatim(name);
        }
        object(entries.iter().filter_map(|entry| self.field_unless(record.can_spare(entry), entry)))
    }

    /// Only prose is cut: half of an address, a token or a cursor is worth nothing.
    fn text(&mut self, key: &'a str, text: &str) -> String {
        let is_prose = text.contains(char::is_whitespace) || !text.is_ascii();
        if !is_prose || text.chars().nth(LONGEST_TEXT).is_none() {
            return quoted(text);
        }
        self.shortened.insert(key);
        quoted(&text.chars().take(LONGEST_TEXT - 1).chain(['…']).collect::<String>())
    }

    fn is_kept(&self, entry: &Entry) -> bool {
        self.choices.keep.contains(&entry.key)
    }

    fn note(self) -> Option<String> {
        let names = |keys: BTreeSet<&str>| some_of(&Vec::from_iter(keys), NAMED_IN_NOTE);
        let remarks = [
            ("Left out", names(self.dropped)),
            ("Left out where empty", names(self.empty)),
            ("In every record", listed(self.patterns, "and")),
            ("Cut to 160 characters", names(self.shortened)),
            ("Reduced to names", names(self.named)),
        ];
        let remarks = remarks.iter().filter(|(_, keys)| !keys.is_empty());
        let remarks: Vec<String> = remarks.map(|(what, keys)| format!("{what}: {keys}.")).collect();
        (!remarks.is_empty()).then(|| remarks.join(" "))
    }
}
