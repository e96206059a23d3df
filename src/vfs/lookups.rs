//! What a result was worked out from.

use std::ffi::OsStr;
use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::Snapshot;
use super::facts::Answer;
use super::snapshot::Revision;

/// Something that can be looked up and can change. Two that collide only cost a needless check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

impl Key {
    /// The names in a folder. The path has no links in it.
    pub(super) fn listing(folder: &Path) -> Key {
        Key::of(folder.as_os_str())
    }

    /// Whether this folder has an entry of that name, and of what kind.
    pub(super) fn entry(self, name: &OsStr) -> Key {
        Key::of((self, name))
    }

    /// The content of this entry.
    pub(super) fn text(self) -> Key {
        Key::of(self)
    }

    fn of(value: impl Hash) -> Key {
        Key(FxBuildHasher.hash_one(value))
    }
}

/// Every key that was ever looked up, and a few others.
pub(super) struct Sieve(Box<[AtomicU64]>);

impl Sieve {
    const WORDS: u64 = 1 << 17;

    pub(super) fn new() -> Sieve {
        Sieve((0..Sieve::WORDS).map(|_| AtomicU64::new(0)).collect())
    }

    pub(super) fn add(&self, key: Key) {
        let (word, bit) = self.place(key);
        if word.load(Ordering::Relaxed) & bit == 0 {
            word.fetch_or(bit, Ordering::Relaxed);
        }
    }

    pub(super) fn may_have(&self, key: Key) -> bool {
        let (word, bit) = self.place(key);
        word.load(Ordering::Relaxed) & bit != 0
    }

    fn place(&self, Key(hash): Key) -> (&AtomicU64, u64) {
        (&self.0[(hash / 64 % Sieve::WORDS) as usize], 1 << (hash % 64))
    }
}

/// The lookups of a computation that is under way.
#[derive(Default)]
pub(super) struct Log(Mutex<Noted>);

#[derive(Default)]
struct Noted {
    keys: Vec<Key>,
    facts: Vec<Arc<dyn Answer>>,
}

/// Everything that a result depends on.
pub struct Lookups {
    keys: Box<[Key]>,
    facts: Box<[Arc<dyn Answer>]>,
    /// When the last of `keys` had changed.
    pub(super) as_of: Revision,
}

impl Log {
    pub(super) fn note_key(&self, key: Key) {
        self.lock().keys.push(key);
    }

    pub(super) fn note_fact(&self, fact: Arc<dyn Answer>) {
        self.lock().facts.push(fact);
    }

    pub(super) fn finish(&self, files: &Snapshot) -> Lookups {
        let Noted { mut keys, mut facts } = std::mem::take(&mut *self.lock());
        let address = |fact: &Arc<dyn Answer>| Arc::as_ptr(fact).addr();
        keys.sort_unstable();
        keys.dedup();
        facts.sort_unstable_by_key(address);
        facts.dedup_by_key(|fact| address(fact));
        Lookups { as_of: files.last_change(&keys), keys: keys.into(), facts: facts.into() }
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Noted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lookups {
    /// Whether each of them would give the same answer in `files`, be that older or newer.
    pub fn hold_in(&self, files: &Snapshot) -> bool {
        files.last_change(&self.keys) == self.as_of
            && self.facts.iter().all(|fact| fact.holds_in(files))
    }
}
