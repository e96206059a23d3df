//! Shrinks a JSON tool result to what a model needs. It goes by the shapes and the conventions
//! that services share, and knows none of them by name.

mod conventions;
mod listing;

use std::collections::{BTreeMap, BTreeSet};

use conventions::{
    holds_records, is_continuation, is_count, is_for_machines, is_machine_id, is_record,
    is_repeated, name_of, needed_id,
};
use listing::Listing;

use crate::syntax::text::some_of;
use crate::syntax::{ColumnUnit, Entry, LineIndex, Node, Span, Style, Type, Value, json};

const LONGEST_TEXT: usize = 160;
/// A wider object is a map, whose members are not compared with each other.
const WIDEST_RECORD: usize = 200;
const NAMED_IN_NOTE: usize = 6;

#[derive(Default)]
pub(crate) struct Choices<'a> {
    /// Fields to leave exactly as they are.
    pub keep: &'a [String],
    /// The only fields of each record to return, if there are any.
    pub only: &'a [String],
}

pub(crate) struct Concise {
    pub json: String,
    /// What was left out, if anything was.
    pub note: Option<String>,
}

/// What a dropped field held. The note names the most valuable first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    ForPeople,
    ForMachines,
    Nothing,
}

#[derive(Default)]
struct Shrinker<'a> {
    choices: Choices<'a>,
    dropped: BTreeMap<&'a str, Worth>,
    shortened: BTreeSet<&'a str>,
    /// The fields that are the same in each record of a list, with what they are.
    patterns: BTreeSet<String>,
    named: BTreeSet<&'a str>,
    has_match: bool,
}

/// One JSON value, or JSON Lines as a list.
pub(crate) fn parse(text: &str) -> Result<Node, String> {
    let tree = json::parse(text);
    let mut error = tree.error;
    let root = tree.root.or_else(|| {
        let mut items = Vec::new();
        for line in text.split('\n').filter(|line| !line.trim().is_empty()) {
            let tree = json::parse(line);
            let Some(item) = tree.root.filter(|item| item.style().is_none()) else {
                if let Some(mut own) = tree.error.filter(|_| !items.is_empty()) {
                    own.offset += Span::of(text, line).start;
                    error = Some(own);
                }
                return None;
            };
            items.push(item);
        }
        (!items.is_empty()).then(|| Node::new(Span::new(0, text.len()), Value::List(items)))
    });
    root.ok_or_else(|| match error {
        Some(error) => {
            let at = LineIndex::new(text).position(error.offset, ColumnUnit::CodePoint);
            format!(
                "this cannot be read as JSON at line {}, column {}: {}",
                at.line + 1,
                at.column + 1,
                error.message
            )
        }
        None => "the input is empty".to_owned(),
    })
}

pub(crate) fn shrink<'a>(root: &'a Node, choices: Choices<'a>) -> Result<Concise, String> {
    let mut shrinker = Shrinker { choices, ..Shrinker::default() };
    let json =
        shrinker.item("", root, false, &Listing::default()).unwrap_or_else(|| match root.ty() {
            Type::Map => "{}".to_owned(),
            Type::List => "[]".to_owned(),
            _ => verbatim(root),
        });
    let Shrinker { choices, dropped, patterns, shortened, named, has_match } = shrinker;
    let mut left_out: Vec<&str> = dropped.keys().copied().collect();
    left_out.sort_by_key(|key| dropped[key]);
    if !choices.only.is_empty() && !has_match && !dropped.is_empty() {
        return Err(format!(
            "no record has any of these fields; there are {}",
            some_of(&left_out, 40)
        ));
    }
    let remarks = [
        ("Left out", left_out),
        ("In every record", patterns.iter().map(String::as_str).collect()),
        ("Cut to 160 characters", Vec::from_iter(shortened)),
        ("Reduced to names", Vec::from_iter(named)),
    ];
    let remarks = remarks
        .into_iter()
        .filter(|(_, keys)| !keys.is_empty())
        .map(|(what, keys)| format!("{what}: {}.", some_of(&keys, NAMED_IN_NOTE)));
    let note = Some(remarks.collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty());
    Ok(Concise { json, note })
}

/// The same JSON without white space. Numbers keep every digit.
pub(crate) fn verbatim(node: &Node) -> String {
    match &node.value {
        Value::Scalar(text, Style::Plain) => text.clone(),
        Value::Scalar(text, _) => quoted(text),
        Value::List(items) => {
            format!("[{}]", items.iter().map(verbatim).collect::<Vec<_>>().join(","))
        }
        Value::Map(entries) => format!(
            "{{{}}}",
            entries
                .iter()
                .map(|entry| member(&entry.key, &verbatim(&entry.value)))
                .collect::<Vec<_>>()
                .join(",")
        ),
    }
}

impl<'a> Shrinker<'a> {
    /// `None` if nothing is left. Outside a record, objects are the results or their envelope.
    fn value(&mut self, key: &'a str, node: &'a Node, in_record: bool) -> Option<String> {
        match &node.value {
            Value::Scalar(text, _) => node
                .text()
                .filter(|text| !text.trim().is_empty())
                .map(|_| if node.ty() == Type::Text { self.text(key, text) } else { text.clone() }),
            Value::List(items) => {
                let is_listing = !in_record && self.choices.only.is_empty();
                let listing = if is_listing { Listing::of(items) } else { Listing::default() };
                let shrunk: Vec<Option<String>> =
                    items.iter().map(|item| self.item(key, item, in_record, &listing)).collect();
                // An item's place can be its meaning, as in a row of a table.
                let placeholder = |item: &Node| {
                    if item.ty() == Type::Map { "{}".to_owned() } else { verbatim(item) }
                };
                shrunk.iter().any(Option::is_some).then(|| {
                    let items = shrunk
                        .into_iter()
                        .zip(items)
                        .map(|(shrunk, item)| shrunk.unwrap_or_else(|| placeholder(item)));
                    format!("[{}]", items.collect::<Vec<_>>().join(","))
                })
            }
            Value::Map(entries) => self.name(key, node, in_record).or_else(|| {
                let id = needed_id(entries).filter(|_| !in_record);
                self.object(entries, in_record, id, &Listing::default())
            }),
        }
    }

    /// A whole result, or one of a list, which the next call may ask for.
    fn item(
        &mut self,
        key: &'a str,
        node: &'a Node,
        in_record: bool,
        listing: &Listing<'a>,
    ) -> Option<String> {
        let Value::Map(entries) = &node.value else { return self.value(key, node, in_record) };
        self.name(key, node, in_record)
            .or_else(|| self.object(entries, in_record, needed_id(entries), listing))
    }

    /// A person or a label inside a record, as its name.
    fn name(&mut self, key: &'a str, node: &'a Node, in_record: bool) -> Option<String> {
        let is_kept =
            |entry: &Entry| self.choices.keep.contains(&entry.key) && !is_machine_id(entry);
        let name =
            name_of(key, node).filter(|_| in_record && !node.entries().iter().any(is_kept))?;
        self.named.insert(key);
        Some(self.text(key, name))
    }

    fn object(
        &mut self,
        entries: &'a [Entry],
        in_record: bool,
        id: Option<&Entry>,
        listing: &Listing<'a>,
    ) -> Option<String> {
        let only = if in_record { &[] } else { self.choices.only };
        let is_record = in_record
            || is_record(entries)
            || entries.iter().any(|entry| only.contains(&entry.key))
                && !entries
                    .iter()
                    .any(|entry| holds_records(&entry.value) && !only.contains(&entry.key));
        let is_tally = in_record
            && entries
                .iter()
                .filter(|entry| !is_for_machines(entry))
                .all(|entry| entry.value.ty() == Type::Number)
            && entries.iter().any(|entry| is_count(&entry.key));
        let has_only_ids = entries.iter().all(is_machine_id);
        let mut members = Vec::new();
        for entry @ Entry { key, value, .. } in entries {
            let is_chosen = only.contains(key);
            self.has_match |= is_chosen;
            let is_needed = id.is_some_and(|id| id.key == *key) || is_continuation(entry);
            let is_unwanted = if only.is_empty() {
                is_for_machines(entry) && !has_only_ids
                    || is_tally && value.text() == Some("0")
                    || entries.len() <= WIDEST_RECORD && is_repeated(entry, entries, is_tally)
            } else {
                !is_chosen && (is_record || value.text().is_some())
            };
            let is_spare = listing.spare.contains(key.as_str());
            let shrunk =
                if self.choices.keep.contains(key) || is_needed && (only.is_empty() || is_chosen) {
                    Some(verbatim(value))
                } else if let Some(pattern) = listing.patterns.get(key.as_str()) {
                    self.patterns.insert(format!("{key} is {pattern}"));
                    continue;
                } else if is_unwanted || is_spare {
                    None
                } else {
                    self.value(key, value, is_record || is_chosen)
                };
            match shrunk {
                Some(shrunk) => members.push(member(key, &shrunk)),
                None => self.leave_out(entry, is_spare || !only.is_empty()),
            }
        }
        (!members.is_empty()).then(|| format!("{{{}}}", members.join(",")))
    }

    fn leave_out(&mut self, entry: &'a Entry, is_by_choice: bool) {
        let worth = match entry.value.text() {
            None | Some("") => Worth::Nothing,
            Some(_) if is_for_machines(entry) => Worth::ForMachines,
            Some(_) if is_by_choice => Worth::ForPeople,
            Some(_) => Worth::Nothing,
        };
        let known = self.dropped.entry(&entry.key).or_insert(worth);
        *known = worth.min(*known);
    }

    fn text(&mut self, key: &'a str, text: &str) -> String {
        // Half of an address is worth nothing.
        let is_address =
            text.starts_with("http") && !text.contains(' ') && text.len() < 4 * LONGEST_TEXT;
        if is_address || text.chars().nth(LONGEST_TEXT).is_none() {
            return quoted(text);
        }
        self.shortened.insert(if key.is_empty() { "the text" } else { key });
        quoted(&text.chars().take(LONGEST_TEXT - 1).chain(['…']).collect::<String>())
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn member(key: &str, value: &str) -> String {
    format!("{}:{value}", quoted(key))
}
