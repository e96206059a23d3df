//! Shrinks a JSON tool result to what a model needs. It goes by the shapes and the conventions
//! that services share, and knows none of them by name.

use std::collections::BTreeSet;

use crate::syntax::text::some_of;
use crate::syntax::{ColumnUnit, Entry, LineIndex, Node, Style, Type, Value, json};

const LONGEST_TEXT: usize = 160;
/// What a thing is called, the most telling first.
const HANDLES: [&str; 5] = ["login", "username", "handle", "displayname", "nickname"];
const TITLES: [&str; 4] = ["fullname", "name", "title", "label"];
const ADDRESSED_THINGS: [&str; 9] =
    ["artifact", "asset", "attachment", "doc", "download", "file", "link", "reference", "source"];

#[derive(Default)]
pub struct Choices<'a> {
    /// Fields to leave exactly as they are.
    pub keep: &'a [String],
    /// The only fields of each record to return, if there are any.
    pub only: &'a [String],
}

pub struct Concise {
    pub json: String,
    /// What was left out, if anything was.
    pub note: Option<String>,
}

#[derive(Default)]
struct Shrinker<'a> {
    choices: Choices<'a>,
    dropped: BTreeSet<&'a str>,
    shortened: BTreeSet<&'a str>,
    named: BTreeSet<&'a str>,
    has_match: bool,
}

pub fn parse(text: &str) -> Result<Node, String> {
    let tree = json::parse(text);
    tree.root.ok_or_else(|| match tree.error {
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

pub fn shrink<'a>(root: &'a Node, choices: Choices<'a>) -> Result<Concise, String> {
    let mut shrinker = Shrinker { choices, ..Shrinker::default() };
    let json = shrinker.value("", root, false).unwrap_or_else(|| match root.ty() {
        Type::Map => "{}".to_owned(),
        Type::List => "[]".to_owned(),
        _ => verbatim(root),
    });
    let Shrinker { choices, dropped, shortened, named, has_match } = shrinker;
    if !choices.only.is_empty() && !has_match && !dropped.is_empty() {
        return Err(format!(
            "no record has any of these fields; there are {}",
            some_of(&Vec::from_iter(dropped), 40)
        ));
    }
    let remarks =
        [("Left out", dropped), ("Cut to 160 characters", shortened), ("Reduced to names", named)];
    let remarks = remarks
        .into_iter()
        .filter(|(_, keys)| !keys.is_empty())
        .map(|(what, keys)| format!("{what}: {}.", some_of(&Vec::from_iter(keys), 8)));
    let note = Some(remarks.collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty());
    Ok(Concise { json, note })
}

/// The same JSON without white space. Numbers keep every digit.
pub fn verbatim(node: &Node) -> String {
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
                let shrunk: Vec<Option<String>> =
                    items.iter().map(|item| self.value(key, item, in_record)).collect();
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
            Value::Map(entries) => {
                let is_kept =
                    |entry: &Entry| self.choices.keep.contains(&entry.key) && !is_machine_id(entry);
                let may_be_reduced = in_record && !entries.iter().any(is_kept);
                let Some(name) = name_of(key, node).filter(|_| may_be_reduced) else {
                    return self.object(entries, in_record);
                };
                self.named.insert(key);
                Some(self.text(key, name))
            }
        }
    }

    fn object(&mut self, entries: &'a [Entry], in_record: bool) -> Option<String> {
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
            let is_unwanted = if only.is_empty() {
                is_for_machines(entry) && !has_only_ids || is_tally && value.text() == Some("0")
            } else {
                !is_chosen && (is_record || value.text().is_some())
            };
            let shrunk = if self.choices.keep.contains(key) {
                Some(verbatim(value))
            } else if is_unwanted {
                None
            } else {
                self.value(key, value, is_record || is_chosen)
            };
            match shrunk {
                Some(shrunk) => members.push(member(key, &shrunk)),
                None => _ = self.dropped.insert(key),
            }
        }
        (!members.is_empty()).then(|| format!("{{{}}}", members.join(",")))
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

/// `display_name` and `displayName` alike.
fn folded(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether it is one thing with an identity, rather than a wrapper around results.
fn is_record(entries: &[Entry]) -> bool {
    let has = |keys: &[&str]| {
        entries.iter().any(|entry| {
            entry.value.text().is_some() && keys.contains(&folded(&entry.key).as_str())
        })
    };
    !has(&["jsonrpc"])
        && (has(&["id", "key", "number", "sha", "uuid"]) || has(&HANDLES) || has(&TITLES))
}

fn holds_records(node: &Node) -> bool {
    node.items().first().is_some_and(|item| is_record(item.entries()))
}

fn is_count(key: &str) -> bool {
    let key = folded(key);
    key.contains("total") || key.contains("count")
}

/// The name of a person, of a label, or of a resource that can be fetched by itself.
fn name_of<'a>(key: &str, node: &'a Node) -> Option<&'a str> {
    let entries = node.entries();
    let first_of = |keys: &[&str]| {
        keys.iter().find_map(|key| {
            entries
                .iter()
                .find(|entry| folded(&entry.key) == *key)?
                .value
                .text()
                .filter(|name| !name.is_empty())
        })
    };
    let has = |part: &str| entries.iter().any(|entry| folded(&entry.key).contains(part));
    let is_resource = entries.iter().any(is_machine_id)
        && entries.iter().any(|entry| entry.value.text().is_some_and(is_api_address));
    // A label's address only leads to its page, but a link or a file is nothing without its own.
    let is_label = first_of(&["name"]).is_some()
        && !ADDRESSED_THINGS.iter().any(|thing| folded(key).contains(thing));
    let says_little = entries.iter().all(|entry| {
        is_for_machines(entry)
            || is_label && folded(&entry.key).ends_with("url")
            || entry.value.ty() == Type::Null
            || TITLES.contains(&folded(&entry.key).as_str())
            || entry.key == "slug"
    });
    first_of(&HANDLES).or_else(|| {
        first_of(&TITLES).filter(|_| {
            is_resource
                || says_little
                || has("email")
                || has("avatar")
                || (has("color") || has("colour"))
                    && !entries
                        .iter()
                        .any(|entry| entry.value.ty() == Type::Number && !is_machine_id(entry))
        })
    })
}

fn is_for_machines(entry: &Entry) -> bool {
    let (key, text) = (folded(&entry.key), entry.value.text().unwrap_or_default());
    let is_picture = key.contains("avatar")
        || text.starts_with("http")
            && (text.contains("avatar") || key.contains("icon") || key.contains("image"));
    let is_hash = text.len() >= 32
        && text.rsplit(':').next().is_some_and(|hash| {
            hash.len() >= 32 && hash.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        });
    is_machine_id(entry)
        || is_picture
        || is_hash
        || is_api_address(text)
        || matches!(key.as_str(), "etag" | "typename")
        || entry.key == "_links"
}

/// An id such as `PROJ-12` is one that people use.
fn is_machine_id(Entry { key, value, .. }: &Entry) -> bool {
    let is_id = ["id", "ids", "gid", "uuid", "guid"].contains(&key.to_ascii_lowercase().as_str())
        || ["_id", "-id", "Id", "ID", "_ids", "Ids", "_uuid"]
            .iter()
            .any(|ending| key.ends_with(ending))
            && !key.ends_with("VALID");
    let is_ticket =
        value.text().and_then(|text| text.split_once('-')).is_some_and(|(project, number)| {
            project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u32>().is_ok()
        });
    is_id && !is_ticket && value.ty() != Type::Map
}

fn is_api_address(text: &str) -> bool {
    let Some(address) = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"))
        .filter(|address| !address.contains(' '))
    else {
        return false;
    };
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    host.split(['.', '-']).any(|label| label == "api" || label.ends_with("apis"))
        || path.split('/').take(2).any(|part| part == "api") && !host.starts_with("docs.")
        || path.contains('{')
}
