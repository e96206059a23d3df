//! What a result was worked out from.

use std::any::Any;
use std::ffi::OsStr;
use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::paths::is_markdown;
use super::{Revision, Snapshot};

/// Something that can be looked up and can change. Two that collide only cost a needless check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

/// What an answer rests on. Nearly every change is one to the text of a Markdown file, and a
/// cached result that read no Markdown is not checked again after such a change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Durability {
    #[default]
    Structure,
    Markdown,
}

/// A name in any letter case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Folded(u64);

impl Folded {
    pub(super) fn of(name: &OsStr) -> Folded {
        let mix = |hash: u64, byte: &u8| {
            (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3)
        };
        let hash = |bytes: &[u8]| Folded(bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix));
        if name.is_ascii() {
            hash(name.as_encoded_bytes())
        } else {
            hash(name.to_string_lossy().to_lowercase().as_bytes())
        }
    }
}

impl Key {
    /// Changes with every entry of every folder. No result rests on it.
    pub(super) const ANY_ENTRY: Key = Key(0);
    const MARKDOWN: u64 = 1;

    /// The names in a folder. The path has no links in it.
    pub(super) fn listing(folder: &Path) -> Key {
        Key::of(folder.as_os_str())
    }

    /// Whether this folder has an entry of that name, and of what kind.
    pub(super) fn entry(self, name: Folded) -> Key {
        Key::of((self, name))
    }

    /// Which folders have an entry of this name.
    pub(super) fn anywhere(name: Folded) -> Key {
        Key::of(name)
    }

    /// The content of this entry, which is at `path`.
    pub(super) fn text(self, path: &Path) -> Key {
        Key(Key::of(self).0 | if is_markdown(path) { Key::MARKDOWN } else { 0 })
    }

    pub(super) fn durability(self) -> Durability {
        if self.0 & Key::MARKDOWN == 0 { Durability::Structure } else { Durability::Markdown }
    }

    fn of(value: impl Hash) -> Key {
        Key(FxBuildHasher.hash_one(value) << 1)
    }
}

/// The answer to a query, whatever its type.
pub(super) trait Answer: Any + Send + Sync {
    /// What it rests on in `files`, if it is right there.
    fn verify(&self, files: &Snapshot) -> Option<Durability>;

    fn computed_in(&self) -> Revision;
}

/// The dependencies of a computation that is under way.
#[derive(Default)]
pub(super) struct Log(Mutex<Noted>);

#[derive(Default)]
struct Noted {
    keys: Vec<Key>,
    queries: Vec<Arc<dyn Answer>>,
    durability: Durability,
}

/// Everything that a result depends on.
pub(crate) struct Dependencies {
    keys: Box<[Key]>,
    queries: Box<[Arc<dyn Answer>]>,
    /// When the last of `keys` had changed.
    as_of: Revision,
}

impl Log {
    pub(super) fn note_key(&self, key: Key) {
        self.lock().keys.push(key);
    }

    pub(super) fn note_query(&self, query: Arc<dyn Answer>, durability: Durability) {
        let mut noted = self.lock();
        noted.queries.push(query);
        noted.durability = noted.durability.max(durability);
    }

    pub(super) fn finish(&self, files: &Snapshot) -> (Dependencies, Durability) {
        let Noted { mut keys, mut queries, durability } = std::mem::take(&mut *self.lock());
        let address = |query: &Arc<dyn Answer>| Arc::as_ptr(query).addr();
        keys.sort_unstable();
        keys.dedup();
        queries.sort_unstable_by_key(address);
        queries.dedup_by_key(|query| address(query));
        let (as_of, durability) = (files.last_change(&keys), durability.max(durability_of(&keys)));
        (Dependencies { as_of, keys: keys.into(), queries: queries.into() }, durability)
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Noted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Dependencies {
    /// Whether each of them would give the same answer in `files`, be that older or newer.
    pub(crate) fn hold_in(&self, files: &Snapshot) -> bool {
        self.verify(files).is_some()
    }

    /// What they rest on in `files`, if they hold there.
    pub(super) fn verify(&self, files: &Snapshot) -> Option<Durability> {
        let own =
            (files.last_change(&self.keys) == self.as_of).then(|| durability_of(&self.keys))?;
        self.queries
            .iter()
            .try_fold(own, |durability, query| Some(durability.max(query.verify(files)?)))
    }
}

fn durability_of(keys: &[Key]) -> Durability {
    keys.iter().map(|key| key.durability()).max().unwrap_or_default()
}
