//! Finds the lists of like records in a result. Only those are read in order to choose one.

use std::collections::BTreeMap;

use super::conventions::{has_identity, is_api_address, is_id};
use crate::syntax::{Node, Type};

/// In a shorter list, little is saved and sameness may be chance.
const FEWEST_FOR_PATTERNS: usize = 5;

/// The lists that make up `root`, alone or in an envelope, in order. A single record has none, and
/// neither has a document of which lists are only a part.
pub(crate) fn find(root: &Node) -> Vec<&Node> {
    let lists = in_envelope(root);
    let listed: usize = lists.iter().map(|list| list.span.len()).sum();
    if 2 * listed > root.span.len() { lists } else { Vec::new() }
}

fn in_envelope(node: &Node) -> Vec<&Node> {
    if are_like_records(node.items()) {
        vec![node]
    } else if has_identity(node.entries()) {
        Vec::new()
    } else {
        node.entries().iter().flat_map(|entry| in_envelope(&entry.value)).collect()
    }
}

/// Whether these are several objects, and most of their fields are in most of them.
fn are_like_records(items: &[Node]) -> bool {
    if items.len() < 2 || items.iter().any(|item| item.ty() != Type::Map) {
        return false;
    }
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for entry in items.iter().flat_map(Node::entries) {
        *counts.entry(&entry.key).or_default() += 1;
    }
    let common: usize = counts.values().filter(|&&count| 2 * count > items.len()).sum();
    2 * common > counts.values().sum()
}

/// The fields that can be said once for all records, such as `https://example.com/{number}`.
pub(super) fn patterns(items: &[Node]) -> BTreeMap<&str, String> {
    let mut columns: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for entry in items.iter().flat_map(Node::entries).filter(|entry| !is_id(&entry.key)) {
        columns.entry(&entry.key).or_default().extend(entry.value.text());
    }
    columns.retain(|_, column| column.len() == items.len() && items.len() >= FEWEST_FOR_PATTERNS);
    let handle = ["number", "key"].into_iter().find_map(|key| columns.get_key_value(key));
    let pattern = |column: &[&str]| {
        let is_routine = matches!(column[0], "false" | "NONE") || is_api_address(column[0]);
        if is_routine && column.iter().all(|&value| value == column[0]) {
            return Some(column[0].to_owned());
        }
        let (name, handles) = handle?;
        Some(format!("{}{{{name}}}", shared_start(column, handles)?))
    };
    columns.iter().filter_map(|(&key, column)| Some((key, pattern(column)?))).collect()
}

/// What stands before the handle in each address.
fn shared_start<'a>(addresses: &[&'a str], handles: &[&str]) -> Option<&'a str> {
    let start = addresses[0].strip_suffix(handles[0]).filter(|start| start.starts_with("http"))?;
    let mut pairs = addresses.iter().zip(handles);
    pairs.all(|(address, handle)| address.strip_prefix(start) == Some(handle)).then_some(start)
}
