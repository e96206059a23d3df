//! Finds the skill that a wrong name stands for, without comparing it with every name.

use crate::syntax::text::{Letters, MOST_TYPOS, near_miss};

/// How many names on each side are compared, in each of the two orders.
const NEIGHBOURS: usize = 12;

/// A slip leaves either the start or the end of a name intact, so names are sorted both ways.
#[derive(Default)]
pub(super) struct SortedNames {
    forwards: Vec<(String, Letters)>,
    /// Indices into `forwards`.
    backwards: Vec<usize>,
}

impl SortedNames {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> SortedNames {
        let mut forwards: Vec<_> = names.map(|name| (name.to_owned(), Letters::of(name))).collect();
        forwards.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        forwards.dedup_by(|a, b| a.0 == b.0);
        let mut backwards: Vec<usize> = (0..forwards.len()).collect();
        backwards.sort_unstable_by(|&a, &b| reversed(&forwards[a].0).cmp(reversed(&forwards[b].0)));
        SortedNames { forwards, backwards }
    }

    /// With `or_renamed`, a name that keeps most of the words counts too.
    pub(super) fn closest(&self, name: &str, or_renamed: bool) -> Option<&str> {
        let letters = Letters::of(name);
        let candidates =
            || self.around(name).map(|(other, theirs)| (other.as_str(), letters.unshared(theirs)));
        let slips = candidates().filter(|&(_, unshared)| unshared <= 2 * MOST_TYPOS);
        let renamed = || {
            candidates()
                .filter(|&(other, unshared)| 3 * unshared <= name.len() + other.len())
                .map(|(other, _)| (strsim::sorensen_dice(name, other), other))
                .filter(|&(score, _)| score >= 0.7)
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        near_miss(name, slips.map(|(other, _)| other))
            .or_else(|| or_renamed.then(renamed)?.map(|(_, other)| other))
    }

    fn around(&self, name: &str) -> impl Iterator<Item = &(String, Letters)> {
        let near =
            |at: usize| at.saturating_sub(NEIGHBOURS)..self.forwards.len().min(at + NEIGHBOURS);
        let by_start = self.forwards.partition_point(|(other, _)| other.as_str() < name);
        let by_end = self
            .backwards
            .partition_point(|&index| reversed(&self.forwards[index].0).lt(reversed(name)));
        let indices = near(by_start).chain(self.backwards[near(by_end)].iter().copied());
        indices.map(|index| &self.forwards[index])
    }
}

fn reversed(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().rev()
}
