//! Shortens the lists of like records in a JSON tool result, and leaves all else whole. It goes by
//! the shapes and the conventions that services share, and knows none of them by name.

mod conventions;
pub(crate) mod lists;
mod shrinker;

pub(crate) use shrinker::shrink;

use crate::syntax::{ColumnUnit, LineIndex, Node, Span, Style, Value, json};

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

/// The same JSON without white space. Numbers keep every digit.
pub(crate) fn verbatim(node: &Node) -> String {
    match &node.value {
        Value::Scalar(text, Style::Plain) => text.clone(),
        Value::Scalar(text, _) => quoted(text),
        Value::List(items) => array(items.iter().map(verbatim)),
        Value::Map(entries) => object(entries.iter().map(|it| (&*it.key, verbatim(&it.value)))),
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

fn object<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    let members = members.map(|(key, value)| format!("{}:{value}", quoted(key)));
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}
