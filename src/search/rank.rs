//! BM25 over a skill's name, description and whole file. Nothing is indexed ahead: only the
//! query's terms are counted, so a result is never out of date.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{each_word, stem};
use crate::agents::Listed;
use crate::workspace::{Project, Skill};

/// The weights of the name, the description and the whole file.
const WEIGHTS: [f64; 3] = [0.3, 0.5, 1.0];
const SATURATION: f64 = 1.5;
const LENGTH_DAMPING: f64 = 0.75;

struct Query {
    terms: FxHashMap<String, usize>,
    /// A stem starts with its word's first letter, so most words need no stemming.
    initials: FxHashSet<char>,
}

#[derive(Default)]
struct Counts {
    words: f64,
    of_terms: FxHashMap<usize, f64>,
}

/// The skills that the model may start and that share a term with `query`, the best first.
pub(crate) fn rank<'a>(
    project: &Project,
    skills: &'a [Arc<Skill>],
    query: &str,
) -> Vec<(&'a Arc<Skill>, f64)> {
    let mut seen = FxHashSet::default();
    let skills: Vec<&Arc<Skill>> = skills
        .iter()
        .filter(|skill| !skill.manual_only && seen.insert((&skill.name, &skill.description)))
        .collect();
    let text = |skill: &&Arc<Skill>| project.files.read(&skill.path).unwrap_or_default();
    let count = |skill: &&Arc<Skill>, count: &mut dyn FnMut(&str) -> Counts| {
        [&skill.name, &skill.description, text(skill).text()].map(count)
    };
    ranked(skills, query, count)
}

/// Likewise for the entries of an agent's listing, of which the model sees no more when it chooses.
pub(crate) fn rank_listed<'a>(skills: &'a [Listed], query: &str) -> Vec<(&'a Listed, f64)> {
    let count = |skill: &&Listed, count: &mut dyn FnMut(&str) -> Counts| {
        [&skill.name, &skill.description, ""].map(count)
    };
    ranked(skills.iter().collect(), query, count)
}

/// `parts` applies a function to a skill's name, description and file.
fn ranked<T: Sync>(
    skills: Vec<T>,
    query: &str,
    parts: impl Fn(&T, &mut dyn FnMut(&str) -> Counts) -> [Counts; 3] + Sync,
) -> Vec<(T, f64)> {
    let query = Query::new(query);
    let count = |known: &mut _, skill: &T| parts(skill, &mut |text| query.count(known, text));
    let counts: Vec<[Counts; 3]> = skills.par_iter().map_init(FxHashMap::default, count).collect();
    let mut scores = vec![0.0; skills.len()];
    for (part, weight) in WEIGHTS.into_iter().enumerate() {
        let own =
            bm25(&counts.iter().map(|counts| &counts[part]).collect::<Vec<_>>(), query.terms.len());
        // In standard deviations, so that the parts weigh as stated whatever the query.
        let mean = mean_of(own.iter().copied());
        let deviation = mean_of(own.iter().map(|score| (score - mean).powi(2))).sqrt();
        let unit = if deviation > 1e-9 { deviation } else { mean.max(1e-9) };
        scores.iter_mut().zip(own).for_each(|(total, score)| *total += weight * score / unit);
    }
    let mut ranked: Vec<_> =
        skills.into_iter().zip(scores).filter(|&(_, score)| score > 0.0).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

impl Query {
    fn new(text: &str) -> Query {
        let mut terms = FxHashMap::default();
        let mut initials = FxHashSet::default();
        each_word(text, |word| {
            let next = terms.len();
            terms.entry(stem(word).into_owned()).or_insert(next);
            initials.extend(word.chars().next());
        });
        Query { terms, initials }
    }

    /// `known` remembers which term, if any, each word stems to.
    fn count(&self, known: &mut FxHashMap<String, Option<usize>>, text: &str) -> Counts {
        let mut counts = Counts::default();
        each_word(text, |word| {
            counts.words += 1.0;
            if !word.starts_with(|c| self.initials.contains(&c)) {
                return;
            }
            let term = known.get(word).copied().unwrap_or_else(|| {
                *known.entry(word.to_owned()).or_insert(self.terms.get(&*stem(word)).copied())
            });
            if let Some(term) = term {
                *counts.of_terms.entry(term).or_default() += 1.0;
            }
        });
        counts
    }
}

fn bm25(texts: &[&Counts], terms: usize) -> Vec<f64> {
    let total: f64 = texts.iter().map(|_| 1.0).sum();
    let mut having = vec![0.0; terms];
    texts.iter().flat_map(|text| text.of_terms.keys()).for_each(|&term| having[term] += 1.0);
    let rarity: Vec<f64> = having
        .into_iter()
        .map(|having: f64| ((total - having + 0.5) / (having + 0.5)).ln_1p())
        .collect();
    let usual_length = mean_of(texts.iter().map(|text| text.words)).max(1.0);
    let score = |text: &&Counts| {
        let damping =
            SATURATION * (1.0 - LENGTH_DAMPING + LENGTH_DAMPING * text.words / usual_length);
        text.of_terms
            .iter()
            .map(|(&term, count)| rarity[term] * count * (SATURATION + 1.0) / (count + damping))
            .sum()
    };
    texts.iter().map(score).collect()
}

fn mean_of(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
