//! Says once what several agents, copies or folders share.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Change, Direction, Place, Section, Subject};
use crate::vfs::Snapshot;

/// What makes two changes the same, whoever sees them and in whichever file.
type Content = (Section, Subject, Direction, [Option<String>; 3], String, Vec<String>);

pub(super) fn merged(files: &Snapshot, changes: Vec<Change>) -> Vec<Change> {
    let is_same_file =
        |a: &Change, b: &Change| files.real_path(&a.path) == files.real_path(&b.path);
    // A pack's inventory names each place. Equal hooks in one file stay apart too.
    let mut occurrences: FxHashMap<_, usize> = FxHashMap::default();
    let of_agents = |it: &Change| {
        let own = (it.section.widens() && it.section != Section::WiderPowers
            || it.section == Section::HiddenText)
            .then(|| (it.path.clone(), it.line));
        let seen = occurrences.entry((content(it), it.path.clone(), it.agents, it.place.clone()));
        let occurrence = *seen.and_modify(|count| *count += 1).or_default();
        (content(it), it.place.clone(), own, occurrence)
    };
    let changes = merged_by(changes, of_agents, |first, other| {
        first.agents = first.agents.union(other.agents);
        if !is_same_file(first, &other) && first.copies.last() != Some(&other.path) {
            first.copies.push(other.path);
        }
    });
    let mut number = 0..;
    let of_folders = |it: &Change| {
        let alone = if matches!(it.place, Place::Folders(_)) { None } else { number.next() };
        (content(it), it.path.clone(), it.agents, alone)
    };
    let mut changes = merged_by(changes, of_folders, |first, other| {
        if let (Place::Folders(known), Place::Folders(more)) = (&mut first.place, other.place) {
            known.extend(more);
        }
    });
    for change in &mut changes {
        change.copies.sort_unstable();
        change.copies.dedup();
    }
    changes.sort_by(|a, b| order(a).cmp(&order(b)));
    changes
}

fn order(change: &Change) -> impl Ord {
    let Change { section, place, subject, path, line, .. } = change;
    (section, *place == Place::Installed, subject, path, line)
}

fn content(change: &Change) -> Content {
    let Change { section, subject, direction, name, before, after, detail, lines, .. } = change;
    let name = match subject {
        // Only some agents put a plugin's name in front.
        Subject::Skill => name.rsplit(':').next(),
        // Copies of instructions have other names.
        Subject::Instructions | Subject::Rule if !lines.is_empty() => None,
        _ => Some(name.as_str()),
    };
    let values = [name.map(str::to_owned), before.clone(), after.clone()];
    (*section, *subject, *direction, values, detail.clone(), lines.clone())
}

fn merged_by<K: Hash + Eq>(
    changes: Vec<Change>,
    mut key: impl FnMut(&Change) -> K,
    add: impl Fn(&mut Change, Change),
) -> Vec<Change> {
    let (mut merged, mut positions) = (Vec::<Change>::new(), FxHashMap::<K, usize>::default());
    for change in changes {
        match positions.entry(key(&change)) {
            Entry::Occupied(known) => add(&mut merged[*known.get()], change),
            Entry::Vacant(new) => {
                new.insert(merged.len());
                merged.push(change);
            }
        }
    }
    merged
}
