//! What a list of records can do without, since it is read in order to choose one.

use std::collections::{BTreeMap, BTreeSet};

use super::conventions::{folded, is_for_machines};
use crate::syntax::{Node, Type};

/// In a shorter list, little is saved and sameness may be chance.
const FEWEST: usize = 5;
const BOOKKEEPING: [&str; 5] = ["created", "updated", "modified", "edited", "closed"];

#[derive(Default)]
pub(super) struct Listing<'a> {
    /// The fields that no record needs.
    pub spare: BTreeSet<&'a str>,
    /// Those that can be said once for all, such as `url is https://example.com/{number}`.
    pub patterns: BTreeMap<&'a str, String>,
}

impl<'a> Listing<'a> {
    pub(super) fn of(items: &'a [Node]) -> Listing<'a> {
        let mut listing = Listing::default();
        if items.len() < FEWEST {
            return listing;
        }
        let mut columns: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for entry in items.iter().flat_map(Node::entries).filter(|it| !is_for_machines(it)) {
            if matches!(entry.value.ty(), Type::Text | Type::Number | Type::Bool) {
                columns.entry(&entry.key).or_default().extend(entry.value.text());
            }
        }
        let full = |key: &str| columns.get(key).filter(|column| column.len() == items.len());
        let handle = ["number", "key"].into_iter().find_map(|key| Some((key, full(key)?)));
        for &key in columns.keys() {
            // Numbered things are in order without their dates, unlike runs, files or a log's lines.
            if handle.is_some() && full("title").is_some() && is_bookkeeping(key) {
                listing.spare.insert(key);
                continue;
            }
            let Some(column) = full(key) else { continue };
            if column.iter().all(|&value| value == column[0])
                && matches!(column[0], "false" | "NONE")
            {
                listing.patterns.insert(key, column[0].to_owned());
            } else if let Some((name, handles)) = handle
                && let Some(start) = shared_start(column, handles)
            {
                listing.patterns.insert(key, format!("{start}{{{name}}}"));
            }
        }
        listing
    }
}

fn is_bookkeeping(key: &str) -> bool {
    let key = folded(key);
    let mut endings = BOOKKEEPING.iter().filter_map(|event| key.strip_prefix(event));
    endings.any(|ending| matches!(ending, "at" | "on" | "date" | "time"))
}

/// What stands before the handle in each address.
fn shared_start<'a>(addresses: &[&'a str], handles: &[&str]) -> Option<&'a str> {
    let start = addresses[0].strip_suffix(handles[0]).filter(|start| start.starts_with("http"))?;
    let mut pairs = addresses.iter().zip(handles);
    pairs.all(|(address, handle)| address.strip_prefix(start) == Some(handle)).then_some(start)
}
