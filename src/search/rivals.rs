//! Finds descriptions that are hard to tell apart, in time that grows with their number.
//!
//! Two compete if they are nearly the same text, or if they are fairly alike and state the same
//! job. The job is how a description opens, up to the means: "Generate images" in "Generate
//! images with Gemini".

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::terms::{each_word, stem};
use crate::workspace::Skill;

/// Cosines, over terms that are weighted by rarity.
const NEARLY_THE_SAME: f32 = 0.8;
const FAIRLY_ALIKE: f32 = 0.45;
/// How much of one's job the other has to mention.
const JOB_COVERED: f32 = 0.8;
const FEWEST_SHARED: usize = 3;
const LONGEST_JOB: usize = 8;
/// A term counts up to this many times, and this many more if it is part of the job.
const MOST_REPEATS: f32 = 3.0;
const JOB_BONUS: f32 = 2.0;
/// Without a limit, the names of products would outweigh what is done with them.
const GREATEST_RARITY: f32 = 3.5;
/// A description is compared only with the latest few that have one of its rarest terms, or two
/// terms of its job.
const RAREST: usize = 6;
const LATEST: usize = 6;
/// In a small library every term looks common, so rarity is judged as if among this many more.
const IMAGINED_SKILLS: f32 = 30.0;
/// A first sentence that this many descriptions share is a label, and states no job.
const FEWEST_WITH_LABEL: usize = 3;
const FILLER: &str = "a about ai all also an and any are as ask asked asks at be best by can \
                      comprehensive e etc existing expert for from g get guidance guide help helps how \
                      i if in including into is it its like mentions must my need needs new of on \
                      or practices requests s should skill such that the their them these this to \
                      trigger triggers use used user users using via want wants when whenever with \
                      you your";
/// These are all one term.
const MAKING: &str = "build builder compose create creation draft generate make produce write";
const MAKE: usize = 0;
const BEFORE_MEANS: [&str; 7] = ["by", "including", "through", "using", "via", "when", "with"];
const CLAUSE_ENDS: [&str; 6] = [". ", "; ", ": ", " - ", "—", "("];

thread_local!(static STEMS: RefCell<Stems> = RefCell::new(Stems::new()));

pub(crate) struct Rivalry {
    /// Indices into the skills that were given. `later` comes after `earlier`.
    pub later: usize,
    pub earlier: usize,
    /// Those that weigh most first.
    pub shared: Vec<String>,
}

/// A skill's name and description as terms.
struct Text {
    /// Sorted, each once, with its weight.
    terms: Vec<(usize, f32)>,
    job: Vec<usize>,
    /// The terms of the job that the name has too: what the skill is for in particular.
    subject: Vec<usize>,
}

/// For each skill, the earlier one that it is most like, among those that `may_compete` with it.
pub(crate) fn rivals(
    skills: &[&Skill],
    may_compete: impl Fn(usize, usize) -> bool,
) -> Vec<Rivalry> {
    let (mut texts, words) = STEMS.with_borrow_mut(|stems| {
        let mut vocabulary = Vocabulary::new(stems);
        (vocabulary.read(skills), vocabulary.words)
    });
    let having = weigh(&mut texts, words.len());
    let mut holders: FxHashMap<(usize, usize), Vec<usize>> = FxHashMap::default();
    let mut weights = vec![0.0; having.len()];
    let mut rivalries = Vec::new();
    for (later, text) in texts.iter().enumerate() {
        let mut candidates = Vec::new();
        for key in text.keys(&having) {
            let earlier = holders.entry(key).or_default();
            candidates.extend(earlier.iter().rev().take(LATEST).copied());
            earlier.push(later);
        }
        candidates.sort_unstable();
        candidates.dedup();
        for &(term, weight) in &text.terms {
            weights[term] = weight;
        }
        let shared = |earlier: usize| {
            texts[earlier].terms.iter().map(|&(term, weight)| (weight * weights[term], term))
        };
        let likeness = |earlier| (shared(earlier).map(|(weight, _)| weight).sum::<f32>(), earlier);
        let competing = candidates.into_iter().map(likeness).filter(|&(likeness, earlier)| {
            likeness >= FAIRLY_ALIKE
                && (likeness >= NEARLY_THE_SAME || text.has_the_job_of(&texts[earlier]))
                && may_compete(earlier, later)
        });
        if let Some((_, earlier)) = competing.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let mut terms: Vec<_> = shared(earlier).filter(|&(weight, _)| weight > 0.0).collect();
            terms.sort_by(|a, b| b.0.total_cmp(&a.0));
            let shared = terms.iter().filter(|&&(_, term)| term != MAKE);
            let shared = shared.map(|&(_, term)| words[term].clone());
            let shared = shared.filter(|word| word.contains(char::is_alphabetic)).collect();
            let rivalry = Rivalry { later, earlier, shared };
            rivalries.extend((terms.len() >= FEWEST_SHARED).then_some(rivalry));
        }
        for &(term, _) in &text.terms {
            weights[term] = 0.0;
        }
    }
    rivalries
}

/// Frees the words that this thread has kept from earlier calls of [`rivals`].
pub(crate) fn forget_words() {
    STEMS.set(Stems::new());
}

/// Turns counts into weights whose squares add up to one. Returns how many texts have each term.
fn weigh(texts: &mut [Text], terms: usize) -> Vec<f32> {
    let (mut having, mut total) = (vec![0.0_f32; terms], IMAGINED_SKILLS);
    for text in &*texts {
        total += 1.0;
        text.terms.iter().for_each(|&(term, _)| having[term] += 1.0);
    }
    let rarity: Vec<f32> = having.iter().map(|it| (total / it).ln().min(GREATEST_RARITY)).collect();
    for Text { terms, job, .. } in texts {
        for (term, weight) in &mut *terms {
            let bonus = if job.contains(term) { JOB_BONUS } else { 0.0 };
            *weight = (weight.min(MOST_REPEATS) + bonus) * rarity[*term];
        }
        let length = terms.iter().map(|(_, weight)| weight.powi(2)).sum::<f32>().sqrt();
        for (_, weight) in terms {
            *weight /= length;
        }
    }
    having
}

impl Text {
    /// What it is filed under: each of its rarest terms, and each pair of terms in its job.
    fn keys(&self, having: &[f32]) -> Vec<(usize, usize)> {
        let mut rare: Vec<usize> = self.terms.iter().map(|&(term, _)| term).collect();
        rare.retain(|&term| having[term] > 1.0);
        rare.sort_by(|&a, &b| having[a].total_cmp(&having[b]));
        let pairs = self.job.iter().flat_map(|&a| self.job.iter().map(move |&b| (a, b)));
        let rarest = rare.into_iter().take(RAREST).map(|term| (term, term));
        rarest.chain(pairs.filter(|(a, b)| a < b)).collect()
    }

    fn has_the_job_of(&self, other: &Text) -> bool {
        let knows_subject = |a: &Text, b: &Text| b.subject.iter().all(|&it| a.weight(it) > 0.0);
        self.job.iter().filter(|term| other.job.contains(term)).count() > 1
            && knows_subject(self, other)
            && knows_subject(other, self)
            && (self.covers(other) || other.covers(self))
    }

    fn covers(&self, other: &Text) -> bool {
        let job = || other.job.iter().copied();
        let mentioned = job().filter(|&term| self.weight(term) > 0.0);
        let weight = |term| other.weight(term);
        mentioned.map(weight).sum::<f32>() >= JOB_COVERED * job().map(weight).sum::<f32>()
    }

    fn weight(&self, term: usize) -> f32 {
        self.terms.binary_search_by_key(&term, |&(own, _)| own).map_or(0.0, |at| self.terms[at].1)
    }
}

/// Numbers the stems of words. Stemming is the slow part, so all listings share one of these.
struct Stems {
    /// `None` for filler.
    by_word: FxHashMap<String, Option<usize>>,
    numbers: FxHashMap<String, usize>,
}

impl Stems {
    fn new() -> Stems {
        Stems {
            by_word: FILLER.split(' ').map(|word| (word.to_owned(), None)).collect(),
            numbers: MAKING.split(' ').map(|word| (stem(word).into_owned(), MAKE)).collect(),
        }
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
    fn new(stems: &mut Stems) -> Vocabulary<'_> {
        Vocabulary {
            stems,
            by_stem: [(MAKE, MAKE)].into_iter().collect(),
            words: vec![String::new()],
        }
    }

    /// With counts in place of weights.
    fn read(&mut self, skills: &[&Skill]) -> Vec<Text> {
        let mut openings: FxHashMap<&str, usize> = FxHashMap::default();
        for (first, _) in skills.iter().filter_map(|skill| skill.description.split_once(". ")) {
            *openings.entry(first).or_default() += 1;
        }
        let text = |skill: &&Skill| {
            let mut all = self.terms_of(&skill.description);
            let name = self.terms_of(&skill.name);
            let labelled = skill.description.split_once(". ");
            let labelled = labelled.filter(|(first, _)| openings[first] >= FEWEST_WITH_LABEL);
            let job = self.job_of(labelled.map_or(&skill.description, |(_, rest)| rest));
            let subject =
                job.iter().copied().filter(|it| *it != MAKE && name.contains(it)).collect();
            all.extend(name);
            all.sort_unstable();
            let count = |same: &[usize]| (same[0], same.iter().map(|_| 1.0).sum());
            Text { terms: all.chunk_by(PartialEq::eq).map(count).collect(), job, subject }
        };
        skills.iter().map(text).collect()
    }

    /// The first clauses, until there are two terms.
    fn job_of(&mut self, mut description: &str) -> Vec<usize> {
        let (mut job, mut is_whole) = (Vec::new(), false);
        while !is_whole && !description.is_empty() {
            let ends_clause = |rest: &str| CLAUSE_ENDS.iter().any(|end| rest.starts_with(end));
            let mut starts = description.char_indices().skip(1).map(|(at, _)| at);
            let end = starts.find(|&at| ends_clause(&description[at..]));
            let clause;
            (clause, description) = description.split_at(end.unwrap_or(description.len()));
            each_word(clause, |word| {
                is_whole |=
                    job.len() == LONGEST_JOB || job.len() > 1 && BEFORE_MEANS.contains(&word);
                let term = if is_whole { None } else { self.term(word) };
                job.extend(term.filter(|term| !job.contains(term)));
            });
            is_whole |= job.len() > 1;
        }
        job
    }

    fn terms_of(&mut self, text: &str) -> Vec<usize> {
        let mut terms = Vec::new();
        each_word(text, |word| terms.extend(self.term(word)));
        terms
    }

    fn term(&mut self, word: &str) -> Option<usize> {
        let stem = self.stems.of(word)?;
        Some(*self.by_stem.entry(stem).or_insert_with(|| {
            self.words.push(word.to_owned());
            self.words.len() - 1
        }))
    }
}
