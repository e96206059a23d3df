//! Frontmatter as Qwen Code reads it: as YAML, or else line by line.

use std::collections::BTreeMap;

use crate::agents::{Header, npm_yaml};
use crate::syntax::{Node, Type};

#[derive(PartialEq)]
pub(super) enum Value {
    Text(String),
    /// A number or a boolean.
    Word(String),
    List(Vec<String>),
    Map,
}

pub(super) struct Fields {
    pub header: Header,
    values: BTreeMap<String, Value>,
}

/// The fields and the body of a text with line feeds.
pub(super) fn split(text: &str) -> Option<(Fields, &str)> {
    let rest = text.strip_prefix("---\n")?;
    let (block, body) =
        rest.split_once("\n---\n").or_else(|| Some((rest.strip_suffix("\n---")?, "")))?;
    let fields = match npm_yaml::parse(block).filter(|root| root.ty() == Type::Map) {
        Some(root) => {
            let values =
                root.entries().iter().filter_map(|it| Some((it.key.clone(), of_node(&it.value)?)));
            Fields { header: Header::Intact, values: values.collect() }
        }
        None => Fields { header: Header::Repaired, values: by_lines(block) },
    };
    Some((fields, body))
}

impl Fields {
    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// Any value, as JavaScript makes a string of it.
    pub(super) fn text(&self, key: &str) -> Option<String> {
        Some(match self.get(key)? {
            Value::Text(text) | Value::Word(text) => text.clone(),
            Value::List(items) => items.join(","),
            Value::Map => return None,
        })
    }

    pub(super) fn is_set(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Value::Text(it) | Value::Word(it)) if it == "true")
    }
}

fn of_node(node: &Node) -> Option<Value> {
    let text = || node.text().unwrap_or_default().to_owned();
    Some(match node.ty() {
        Type::Null => return None,
        Type::Text => Value::Text(text()),
        Type::List => {
            Value::List(node.items().iter().filter_map(Node::text).map(str::to_owned).collect())
        }
        Type::Map => Value::Map,
        Type::Bool => Value::Word(text().to_lowercase()),
        Type::Number => Value::Word(node.number().map_or_else(text, |number| number.to_string())),
    })
}

/// Each line with a colon is a field, also an indented one, unless an empty field stands above it.
fn by_lines(block: &str) -> BTreeMap<String, Value> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let (mut lines, mut values) = (block.lines().filter(is_content).peekable(), BTreeMap::new());
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(':').filter(|_| !line.starts_with("  - ")) else {
            continue;
        };
        let value = match value.trim() {
            "" => {
                let items = std::iter::from_fn(|| lines.next_if(|next| next.starts_with("  - ")));
                let items: Vec<String> = items.map(|item| unquoted(item[4..].trim())).collect();
                let below = std::iter::from_fn(|| {
                    lines.next_if(|it| items.is_empty() && it.starts_with("  "))
                });
                match below.count() {
                    0 if items.is_empty() => continue,
                    0 => Value::List(items),
                    _ => Value::Map,
                }
            }
            "null" => continue,
            word @ ("true" | "false") => Value::Word(word.to_owned()),
            word if word.parse().is_ok_and(f64::is_finite) => Value::Word(word.to_owned()),
            text => Value::Text(unquoted(text)),
        };
        values.insert(key.trim().to_owned(), value);
    }
    values
}

/// Only double quotes count.
fn unquoted(text: &str) -> String {
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\\\"", "\"").replace("\\\\", "\\"),
        None => text.to_owned(),
    }
}
