//! Finds descriptions that are hard to tell apart, in time that grows with their number.

use rustc_hash::FxHashMap;

use super::terms::{each_word, stem};
use crate::workspace::Skill;

/// The cosine, over terms weighted by rarity, from which two descriptions compete.
const THRESHOLD: f32 = 0.7;
const FEWEST_SHARED: usize = 3;
/// A description is compared only with the latest few that have one of its rarest terms.
const RAREST: usize = 8;
const LATEST: usize = 6;
/// In a small library every term looks common, so rarity is judged as if among this many more.
const IMAGINED_SKILLS: f32 = 30.0;
const FILLER: &str = "a also an and any are as ask asks at be by can for from help helps how i if \
                      in including into is it its like mentions my need needs of on or should \
                      skill that the their them these this to use used user users using want \
                      wants when whenever with you your";

pub struct Rivalry {
    /// Indices into the skills that were given. `later` comes after `earlier`.
    pub later: usize,
    pub earlier: usize,
    /// The rarest first.
    pub shared: Vec<String>,
}

/// For each skill, the earlier one that it is most like, among those that `may_compete` with it.
pub fn rivals(
    stems: &mut Stems,
    skills: &[&Skill],
    may_compete: impl Fn(usize, usize) -> bool,
) -> Vec<Rivalry> {
    let mut vocabulary = Vocabulary { stems, by_stem: FxHashMap::default(), words: Vec::new() };
    let descriptions: Vec<Vec<usize>> =
        skills.iter().map(|skill| vocabulary.terms_of(&skill.description)).collect();
    let mut having = vec![0.0_f32; vocabulary.words.len()];
    descriptions.iter().flatten().for_each(|&term| having[term] += 1.0);
    let total = IMAGINED_SKILLS + skills.iter().map(|_| 1.0).sum::<f32>();
    let weight: Vec<f32> = having.iter().map(|having| (total / having).ln().powi(2)).collect();
    let mass = |terms: &mut dyn Iterator<Item = usize>| terms.map(|term| weight[term]).sum::<f32>();
    let lengths: Vec<f32> =
        descriptions.iter().map(|terms| mass(&mut terms.iter().copied()).sqrt()).collect();

    let mut holders: Vec<Vec<usize>> = vec![Vec::new(); having.len()];
    let mut is_own = vec![false; having.len()];
    let mut rivalries = Vec::new();
    for (later, terms) in descriptions.iter().enumerate() {
        let mut by_rarity: Vec<usize> =
            terms.iter().copied().filter(|&term| having[term] > 1.0).collect();
        by_rarity.sort_by(|&a, &b| having[a].total_cmp(&having[b]));
        let mut candidates: Vec<usize> = by_rarity
            .iter()
            .take(RAREST)
            .flat_map(|&term| holders[term].iter().rev().take(LATEST))
            .copied()
            .collect();
        candidates.sort_unstable();
        candidates.dedup();
        for &term in terms {
            is_own[term] = true;
        }
        let likeness = |earlier: usize| {
            mass(&mut descriptions[earlier].iter().copied().filter(|&term| is_own[term]))
                / (lengths[later] * lengths[earlier])
        };
        let alike = candidates
            .into_iter()
            .map(|earlier| (likeness(earlier), earlier))
            .filter(|&(likeness, earlier)| likeness >= THRESHOLD && may_compete(earlier, later));
        if let Some((_, earlier)) = alike.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let shared =
                by_rarity.iter().filter(|term| descriptions[earlier].binary_search(term).is_ok());
            let shared: Vec<String> = shared.map(|&term| vocabulary.words[term].clone()).collect();
            rivalries.extend((shared.len() >= FEWEST_SHARED).then_some(Rivalry {
                later,
                earlier,
                shared,
            }));
        }
        for &term in terms {
            is_own[term] = false;
            holders[term].push(later);
        }
    }
    rivalries
}

/// Numbers the stems of words. Stemming is the slow part, so all listings share one of these.
pub struct Stems {
    /// `None` for filler.
    by_word: FxHashMap<String, Option<usize>>,
    numbers: FxHashMap<String, usize>,
}

impl Stems {
    pub fn new() -> Stems {
        let by_word = FILLER.split(' ').map(|word| (word.to_owned(), None)).collect();
        Stems { by_word, numbers: FxHashMap::default() }
    }

    fn of(&mut self, word: &str) -> Option<usize> {
        self.by_word.get(word).copied().unwrap_or_else(|| {
            let next = self.numbers.len();
            let number = *self.numbers.entry(stem(word).into_owned()).or_insert(next);
            self.by_word.insert(word.to_owned(), Some(number));
            Some(number)
        })
    }
}

/// The terms of one listing, numbered from zero.
struct Vocabulary<'a> {
    stems: &'a mut Stems,
    by_stem: FxHashMap<usize, usize>,
    /// For each term, the first word that it was seen as.
    words: Vec<String>,
}

impl Vocabulary<'_> {
    /// Sorted, each once.
    fn terms_of(&mut self, text: &str) -> Vec<usize> {
        let mut terms = Vec::new();
        each_word(text, |word| {
            let Some(stem) = self.stems.of(word) else { return };
            terms.push(*self.by_stem.entry(stem).or_insert_with(|| {
                self.words.push(word.to_owned());
                self.words.len() - 1
            }));
        });
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
