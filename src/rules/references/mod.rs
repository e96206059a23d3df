mod accidental_import;
mod broken_anchor;
mod broken_import;
mod broken_link;
mod inert_import;
mod missing;
mod missing_bundled_file;
mod stale_menu;
mod stale_path;
mod stale_version;
mod unknown_script;
mod unknown_skill;
mod unpaired_menu_marker;
mod unpreloadable_skill;
mod unreferenced_file;
mod unresolved_path;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::references::Tier;

pub(super) static RULES: &[&Rule] = &[
    &broken_link::RULE,
    &broken_anchor::RULE,
    &unknown_skill::RULE,
    &missing_bundled_file::RULE,
    &stale_path::RULE,
    &unresolved_path::RULE,
    &unknown_script::RULE,
    &stale_version::RULE,
    &unreferenced_file::RULE,
    &unpreloadable_skill::RULE,
    &broken_import::RULE,
    &inert_import::RULE,
    &accidental_import::RULE,
    &stale_menu::RULE,
    &unpaired_menu_marker::RULE,
];

/// After this many missing files in one document, none gets a suggestion.
const MOST_SUGGESTIONS: usize = 50;

/// The rules for a path outside a link.
pub(super) static FOR_PATHS: [&Rule; 2] = [&missing_bundled_file::RULE, &stale_path::RULE];

/// The rules of which `check --base` may report what a plain check does not.
pub(super) const BY_TIER: [&str; 4] =
    ["missing-bundled-file", "stale-path", "unknown-script", "unknown-skill"];

/// The rules that come earlier and report a missing target too.
pub(super) const NAME_TARGETS: [&str; 4] =
    ["hook-script-not-found", "broken-manifest-path", "unmatched-glob", "unknown-skill"];

/// What a message says has become of a target.
fn absence(tier: Tier) -> &'static str {
    if tier == Tier::Change { "was removed by this change" } else { "was not found" }
}

/// The items that share a key, in the order in which each key first comes.
fn grouped<'a, T, K: Eq + Hash>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let (mut groups, mut places) = (Vec::<Vec<&T>>::new(), FxHashMap::default());
    for item in items {
        let index = *places.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(item);
    }
    groups
}
