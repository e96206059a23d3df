//! Finds the name that a wrong one stands for.

/// How many typos [`near_miss`] allows in a long word.
const MOST_TYPOS: usize = 2;
/// How many names on each side are compared, in each of the two orders.
const NEIGHBOURS: usize = 12;

/// Too many names to compare a wrong one with each. A typo leaves either the start or the end of a
/// name intact, so they are sorted both ways.
#[derive(Default, PartialEq)]
pub(crate) struct SortedNames {
    forwards: Vec<(String, Letters)>,
    /// Indices into `forwards`.
    backwards: Vec<usize>,
}

impl SortedNames {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>) -> SortedNames {
        let mut forwards: Vec<_> = names.map(|name| (name.to_owned(), Letters::of(name))).collect();
        forwards.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        forwards.dedup_by(|a, b| a.0 == b.0);
        let mut backwards: Vec<usize> = (0..forwards.len()).collect();
        backwards.sort_unstable_by(|&a, &b| reversed(&forwards[a].0).cmp(reversed(&forwards[b].0)));
        SortedNames { forwards, backwards }
    }

    /// With `or_renamed`, a name that keeps most of the words counts too.
    pub(crate) fn closest(&self, name: &str, or_renamed: bool) -> Option<&str> {
        let letters = Letters::of(name);
        let candidates = || {
            self.neighbours(name).map(|(other, theirs)| (other.as_str(), letters.unshared(theirs)))
        };
        let typos = candidates().filter(|&(_, unshared)| unshared <= 2 * MOST_TYPOS);
        let renamed = || {
            candidates()
                .filter(|&(other, unshared)| 3 * unshared <= name.len() + other.len())
                .map(|(other, _)| (strsim::sorensen_dice(name, other), other))
                .filter(|&(score, _)| score >= 0.7)
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        near_miss(name, typos.map(|(other, _)| other))
            .or_else(|| or_renamed.then(renamed)?.map(|(_, other)| other))
    }

    /// Those that `name` could be a typo of, in order.
    pub(crate) fn around(&self, name: &str) -> impl Iterator<Item = &str> {
        self.neighbours(name).map(|(other, _)| other.as_str())
    }

    pub(crate) fn len(&self) -> usize {
        self.forwards.len()
    }

    fn neighbours(&self, name: &str) -> impl Iterator<Item = &(String, Letters)> {
        let near =
            |at: usize| at.saturating_sub(NEIGHBOURS)..self.forwards.len().min(at + NEIGHBOURS);
        let by_start = self.forwards.partition_point(|(other, _)| other.as_str() < name);
        let by_end = self
            .backwards
            .partition_point(|&index| reversed(&self.forwards[index].0).lt(reversed(name)));
        let mut indices: Vec<usize> = near(by_start).collect();
        indices.extend(&self.backwards[near(by_end)]);
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| &self.forwards[index])
    }
}

/// The candidate that `word` is most likely a typo of: the same but for letter case and
/// separators, or a typo away. Short words get no typo, since `mode` is not `model`.
pub(crate) fn near_miss<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fold = |word: &str| {
        let mut folded = word.to_lowercase();
        folded.retain(char::is_alphanumeric);
        folded
    };
    let (letters, written, word) = (Letters::of(word), word, fold(word));
    let mut best: Option<(usize, &str)> = None;
    for name in candidates {
        let unshared = letters.unshared(&Letters::of(name));
        // One typo changes at most two letters.
        let fewest = unshared.div_ceil(2);
        if fewest > MOST_TYPOS || best.is_some_and(|(distance, _)| fewest >= distance) {
            continue;
        }
        let candidate = fold(name);
        let allowed = match candidate.chars().count().min(word.chars().count()) {
            0..4 => 0,
            4 => usize::from(unshared == 0),
            5..10 => 1,
            _ if differ_in_a_short_word(written, name) => 1,
            _ => MOST_TYPOS,
        };
        let distance = strsim::osa_distance(&word, &candidate);
        if distance <= allowed && best.is_none_or(|(best, _)| distance < best) {
            best = Some((distance, name));
        }
    }
    best.map(|(_, name)| name)
}

/// As [`near_miss`], where the candidates are all that is allowed. Then a short word may be a typo
/// too, if it is one letter from a single candidate.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let mut candidates: Vec<&str> = candidates.collect();
    near_miss(word, candidates.iter().copied()).or_else(|| {
        candidates.retain(|it| {
            it.len().abs_diff(word.len()) <= 1
                && word.len() > 2
                && strsim::osa_distance(word, it) == 1
        });
        candidates.first().copied().filter(|first| candidates.iter().all(|it| it == first))
    })
}

/// Whether `written` can be nothing but a typo of `meant`.
pub(crate) fn is_plain_typo(written: &str, meant: &str) -> bool {
    /// No other word is one letter from a word of this length.
    const LONG: usize = 10;
    let letters = |word: &str| -> Vec<char> {
        word.chars().filter(|c| !"-_ ".contains(*c)).flat_map(char::to_lowercase).collect()
    };
    let is_marked = written.trim_matches(['-', '_']) != written;
    let (written, meant) = (letters(written), letters(meant));
    let start = written.iter().zip(&meant).take_while(|(a, b)| a == b).count();
    let ends = written[start..].iter().rev().zip(meant[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let is_long = meant.len() >= LONG && start > 0;
    !is_marked
        && match (&written[start..written.len() - end], &meant[start..meant.len() - end]) {
            ([], []) => true,
            ([a, b], [c, d]) => a == d && b == c,
            ([], [left_out]) => left_out.is_alphabetic() && (is_long || start > 0 && end > 0),
            ([added], []) if added.is_alphabetic() => {
                is_long || written[..start].last() == Some(added)
            }
            ([other], [_]) => other.is_alphabetic() && is_long,
            _ => false,
        }
}

/// As `zoom-automation` and `fomo-automation` do, and `allow-tools` and `allowed-tools` do not.
fn differ_in_a_short_word(one: &str, other: &str) -> bool {
    let words = |name| str::split(name, |c: char| !c.is_alphanumeric());
    let mut differing = words(one).zip(words(other)).filter(|(a, b)| !a.eq_ignore_ascii_case(b));
    let is_other_word = |(a, b): (&str, &str)| {
        a.chars().count().min(b.chars().count()) < 6 && !a.starts_with(b) && !b.starts_with(a)
    };
    words(one).count() == words(other).count()
        && differing.next().is_some_and(is_other_word)
        && differing.next().is_none()
}

/// How often each letter and digit is in a word: a cheap bound on how unlike two words are.
#[derive(PartialEq)]
struct Letters([u8; 32]);

impl Letters {
    fn of(word: &str) -> Letters {
        let mut counts = [0_u8; 32];
        for c in word.chars().filter(|c| c.is_alphanumeric()) {
            // Both cases of an ASCII letter fall on one count as it is.
            let small = if c.is_ascii() { c } else { c.to_lowercase().next().unwrap_or(c) };
            let count = &mut counts[small as usize % 32];
            *count = count.saturating_add(1);
        }
        Letters(counts)
    }

    /// At least how many letters one word has and the other lacks.
    fn unshared(&self, other: &Letters) -> usize {
        self.0.iter().zip(other.0).map(|(own, other)| usize::from(own.abs_diff(other))).sum()
    }
}

fn reversed(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().rev()
}
