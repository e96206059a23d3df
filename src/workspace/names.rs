//! Finds the skill that a wrong name stands for, without comparing it with every name.

use std::collections::BTreeSet;

use crate::syntax::text::{near_miss, unshared_bytes};

/// How many names on each side are compared, in each of the two orders.
const NEIGHBOURS: usize = 12;

/// A slip leaves either the start or the end of a name intact, so names are sorted both ways.
#[derive(Default)]
pub(super) struct Names {
    forwards: BTreeSet<String>,
    backwards: BTreeSet<String>,
}

impl Names {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Names {
        let (forwards, backwards) = names.map(|name| (name.to_owned(), reversed(name))).unzip();
        Names { forwards, backwards }
    }

    /// With `or_renamed`, a name that keeps most of the words counts too.
    pub(super) fn closest(&self, name: &str, or_renamed: bool) -> Option<&str> {
        let by_end = around(&self.backwards, reversed(name))
            .filter_map(|other| self.forwards.get(&reversed(other)));
        let candidates: Vec<&str> =
            around(&self.forwards, name.to_owned()).chain(by_end).map(String::as_str).collect();
        let renamed = || {
            let alike = candidates.iter().filter(|other| {
                or_renamed && 3 * unshared_bytes(name, other) <= name.len() + other.len()
            });
            alike
                .map(|&other| (strsim::sorensen_dice(name, other), other))
                .filter(|&(score, _)| score >= 0.7)
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        near_miss(name, candidates.iter().copied()).or_else(|| renamed().map(|(_, other)| other))
    }
}

fn around(names: &BTreeSet<String>, name: String) -> impl Iterator<Item = &String> {
    names.range(..name.clone()).rev().take(NEIGHBOURS).chain(names.range(name..).take(NEIGHBOURS))
}

fn reversed(name: &str) -> String {
    name.chars().rev().collect()
}
