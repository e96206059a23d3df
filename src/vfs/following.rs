//! Tells from the changed files upwards whether any fact has changed. After most changes none has,
//! and then a result needs no more than a look at its own keys.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::dependencies::{Answer, Key};
use super::{Revision, Snapshot};

/// After this many changed files, one full comparison is cheaper than carrying them along.
const MOST_CHANGES: usize = 64;

/// Who has looked at what.
pub(super) struct Dependents {
    /// A Bloom filter of every key but those in `queries`.
    sieve: Box<[AtomicU64]>,
    /// The facts that have read each listing and text.
    queries: DashMap<Key, Vec<Arc<dyn Answer>>, FxBuildHasher>,
}

/// A run of snapshots in which every fact has kept its value.
pub(super) struct UnchangedRevisions {
    first: Revision,
    last: Revision,
    /// The listings and texts that a result may have looked up.
    changes: Vec<(Key, Revision)>,
}

impl Dependents {
    const WORDS: u64 = 1 << 19;

    pub(super) fn new() -> Dependents {
        let sieve = (0..Dependents::WORDS).map(|_| AtomicU64::new(0)).collect();
        Dependents { sieve, queries: DashMap::default() }
    }

    pub(super) fn add(&self, key: Key) {
        let (word, bits) = self.place(key);
        if word.load(Ordering::Relaxed) & bits != bits {
            word.fetch_or(bits, Ordering::Relaxed);
        }
    }

    pub(super) fn add_query(&self, query: &Arc<dyn Answer>) {
        for &key in query.dependencies().keys().iter().filter(|key| key.is_content()) {
            self.queries.entry(key).or_default().push(Arc::clone(query));
        }
    }

    fn may_have(&self, key: Key) -> bool {
        let (word, bits) = self.place(key);
        word.load(Ordering::Relaxed) & bits == bits
    }

    /// The facts that read `key` before its change. Their successors are added as they are made.
    fn take_outdated(&self, key: Key, changed_at: Revision) -> Vec<Arc<dyn Answer>> {
        let Some(mut queries) = self.queries.get_mut(&key) else { return Vec::new() };
        queries.extract_if(.., |query| query.dependencies().as_of < changed_at).collect()
    }

    fn place(&self, key: Key) -> (&AtomicU64, u64) {
        let hash = key.hash_bits();
        let bits = [0, 6, 12].into_iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63));
        (&self.sieve[((hash >> 18) % Dependents::WORDS) as usize], bits)
    }
}

impl UnchangedRevisions {
    /// `None` for a snapshot outside it.
    pub(super) fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = Key>> {
        let later = self.changes.iter().filter(move |&&(_, at)| at > revision);
        (self.first..=self.last).contains(&revision).then(|| later.map(|&(key, _)| key))
    }
}

impl Snapshot {
    /// These files as the successor of `earlier`, and whether anything that was looked up may differ.
    /// One thread follows a watched disk in this way, and only that thread keeps its results.
    pub(crate) fn following(&self, earlier: &Snapshot) -> (Snapshot, bool) {
        let (last, news) = (self.revision(), self.changes_since(earlier));
        let changes = earlier.unchanged().zip(self.dependents()).zip(news).and_then(
            |((unchanged, dependents), news)| {
                let outdated = news.iter().flat_map(|&(key, at)| dependents.take_outdated(key, at));
                let outdated: Vec<_> = outdated.collect();
                let is_asked = |key: Key| key != Key::ANY_ENTRY && dependents.may_have(key);
                let asked: Vec<_> = news.into_iter().filter(|&(key, _)| is_asked(key)).collect();
                let is_quiet = asked.iter().all(|(key, _)| key.is_content())
                    && outdated.iter().all(|query| query.verify(self).is_some());
                is_quiet.then_some((unchanged, asked))
            },
        );
        let Some((unchanged, mut changes)) = changes else {
            return (
                self.with_unchanged(UnchangedRevisions { first: last, last, changes: Vec::new() }),
                true,
            );
        };
        let differs = !changes.is_empty();
        let is_superseded = |key: Key| changes.iter().any(|&(new, _)| new == key);
        let older: Vec<_> =
            unchanged.changes.iter().filter(|(key, _)| !is_superseded(*key)).collect();
        changes.extend(older);
        let first = if changes.len() > MOST_CHANGES { last } else { unchanged.first };
        changes.retain(|&(_, at)| at > first);
        (self.with_unchanged(UnchangedRevisions { first, last, changes }), differs)
    }
}
