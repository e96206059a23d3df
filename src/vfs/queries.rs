//! Answers that are kept for as long as the files behind them stay the same.

use std::any::{Any, TypeId};
use std::ffi::OsStr;
use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::{DashMap, DashSet};
use rustc_hash::FxBuildHasher;

use super::dependencies::{Answer, Durability};
use super::paths::native;
use super::{Dependencies, Revision, SharedPath, Snapshot};

/// A question about the files. Whoever asks it depends on the answer alone, so a change that
/// leaves the answer as it was goes no further.
pub(crate) trait Query: Clone + Eq + Hash + Send + Sync + 'static {
    /// Cheap to clone.
    type Value: Clone + PartialEq + Send + Sync;

    /// Depends on nothing but `self` and `files`.
    fn compute(&self, files: &Snapshot) -> Self::Value;

    /// Whether this answer is worth its memory where nothing has to outlast a change.
    fn is_worth_keeping(_: &Self::Value) -> bool {
        true
    }
}

/// A [`Query`] about one path. Asking for it does not copy the path.
pub(crate) trait PathQuery: Clone + Eq + Hash + Send + Sync + 'static {
    type Value: Clone + PartialEq + Send + Sync;

    fn compute(&self, files: &Snapshot, path: &SharedPath) -> Self::Value;

    fn is_worth_keeping(_: &Self::Value) -> bool {
        true
    }
}

pub(super) type Answers = DashMap<u64, Arc<dyn Answer>, FxBuildHasher>;

/// The latest answer to each question, shared by all snapshots and threads. No guard of these maps
/// is held while a query is worked out, since that asks for others.
#[derive(Default)]
pub(super) struct Memos {
    /// Each a [`Memo`], for a tracked snapshot.
    memo: Answers,
    /// Each a query with its value, for any other.
    settled: DashMap<u64, Box<dyn Any + Send + Sync>, FxBuildHasher>,
    paths: DashSet<SharedPath, FxBuildHasher>,
}

struct Memo<F: Query> {
    query: F,
    value: F::Value,
    dependencies: Dependencies,
    computed_in: Revision,
    /// The `stamp` of the last snapshot in which `value` was found to be right.
    confirmed_in: AtomicU64,
    /// The last snapshot in which it was found to be wrong, which each of its dependents will ask.
    refuted_in: AtomicU64,
}

/// Stands for a query, and has the same hash.
trait QueryKey<F: Query>: Hash + Sized {
    fn is(&self, query: &F) -> bool;

    fn into_query(self, files: &Snapshot) -> F;

    fn slot(&self) -> u64 {
        FxBuildHasher.hash_one((TypeId::of::<F>(), self))
    }
}

impl Memos {
    fn shared(&self, path: &OsStr) -> Option<SharedPath> {
        self.paths.get(path).as_deref().cloned()
    }
}

impl Snapshot {
    pub(crate) fn query<F: Query>(&self, query: F) -> F::Value {
        self.value::<F>(query)
    }

    pub(crate) fn query_about<F: PathQuery>(&self, path: &Path, query: F) -> F::Value {
        self.value::<(F, SharedPath)>((query, native(path).as_os_str()))
    }

    /// The one copy of `path`, which later queries about it hold too.
    pub(crate) fn share(&self, path: &Path) -> SharedPath {
        self.queries().shared(native(path).as_os_str()).unwrap_or_else(|| {
            let shared = SharedPath::from(path);
            self.queries().paths.insert(shared.clone());
            shared
        })
    }

    /// The copy that `share` has made of `path`, or else one that is not kept.
    pub(crate) fn shared(&self, path: &Path) -> SharedPath {
        self.queries().shared(native(path).as_os_str()).unwrap_or_else(|| path.into())
    }

    fn value<F: Query>(&self, key: impl QueryKey<F>) -> F::Value {
        if !self.is_tracked() {
            return self.settled(key);
        }
        let (memo, durability) = self.answer(key);
        let value = memo.value.clone();
        if let Some(log) = self.log() {
            log.note_query(memo, durability);
        }
        value
    }

    fn settled<F: Query>(&self, key: impl QueryKey<F>) -> F::Value {
        let (queries, slot) = (&self.queries().settled, key.slot());
        if let Some(kept) = queries.get(&slot)
            && let Some((query, value)) = kept.downcast_ref::<(F, F::Value)>()
            && key.is(query)
        {
            return value.clone();
        }
        let query = key.into_query(self);
        let value = query.compute(self);
        if F::is_worth_keeping(&value) {
            queries.insert(slot, Box::new((query, value.clone())));
        }
        value
    }

    fn answer<F: Query>(&self, key: impl QueryKey<F>) -> (Arc<Memo<F>>, Durability) {
        let (queries, slot) = (&self.queries().memo, key.slot());
        let kept =
            self.outdated().get().and_then(|own| own.get(&slot)).or_else(|| queries.get(&slot));
        let kept = kept.map(|kept| Arc::clone(&kept) as Arc<dyn Any + Send + Sync>);
        if let Some(Ok(memo)) = kept.map(Arc::downcast::<Memo<F>>)
            && key.is(&memo.query)
            && let Some(durability) = memo.confirm(self, || memo.dependencies.verify(self))
        {
            return (memo, durability);
        }
        let query = key.into_query(self);
        let (value, dependencies, durability) = self.logging(|files| query.compute(files));
        let confirmed_in = AtomicU64::new(self.stamp(durability));
        let (computed_in, refuted_in) = (self.revision(), AtomicU64::default());
        let memo =
            Arc::new(Memo { query, value, dependencies, computed_in, confirmed_in, refuted_in });
        let mut kept = queries.entry(slot).or_insert_with(|| Arc::clone(&memo) as _);
        if kept.computed_in() <= computed_in {
            *kept = Arc::clone(&memo) as _;
        } else {
            self.outdated().get_or_init(Answers::default).insert(slot, Arc::clone(&memo) as _);
        }
        (memo, durability)
    }

    /// The same for two snapshots only if they agree in all that `durability` covers.
    fn stamp(&self, durability: Durability) -> u64 {
        match durability {
            Durability::Structure => self.restructured_in() << 1,
            Durability::Markdown => self.revision() << 1 | 1,
        }
    }
}

impl<F: PathQuery> Query for (F, SharedPath) {
    type Value = F::Value;

    fn compute(&self, files: &Snapshot) -> F::Value {
        self.0.compute(files, &self.1)
    }

    fn is_worth_keeping(value: &F::Value) -> bool {
        F::is_worth_keeping(value)
    }
}

impl<F: Query> QueryKey<F> for F {
    fn is(&self, query: &F) -> bool {
        self == query
    }

    fn into_query(self, _: &Snapshot) -> F {
        self
    }
}

impl<F: PathQuery> QueryKey<(F, SharedPath)> for (F, &OsStr) {
    fn is(&self, (query, path): &(F, SharedPath)) -> bool {
        self.0 == *query && self.1 == path.as_os_str()
    }

    fn into_query(self, files: &Snapshot) -> (F, SharedPath) {
        (self.0, files.shared(Path::new(self.1)))
    }
}

impl<F: Query> Memo<F> {
    fn confirm(
        &self,
        files: &Snapshot,
        verify: impl FnOnce() -> Option<Durability>,
    ) -> Option<Durability> {
        let stamp = self.confirmed_in.load(Ordering::Relaxed);
        let memo = [Durability::Structure, Durability::Markdown]
            .into_iter()
            .find(|&it| files.stamp(it) == stamp);
        memo.or_else(|| {
            verify().inspect(|&durability| {
                self.confirmed_in.store(files.stamp(durability), Ordering::Relaxed);
            })
        })
    }
}

impl<F: Query> Answer for Memo<F> {
    fn verify(&self, files: &Snapshot) -> Option<Durability> {
        let anew = || {
            let (current, durability) = files.answer::<F>(self.query.clone());
            (current.value == self.value).then_some(durability)
        };
        if self.refuted_in.load(Ordering::Relaxed) == files.revision() {
            return None;
        }
        let durability = self.confirm(files, || self.dependencies.verify(files).or_else(anew));
        if durability.is_none() {
            self.refuted_in.store(files.revision(), Ordering::Relaxed);
        }
        durability
    }

    fn computed_in(&self) -> Revision {
        self.computed_in
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::syntax::{Encoding, Source};
    use crate::vfs::LocalDisk;

    static COMPUTED: AtomicU64 = AtomicU64::new(0);
    static COMPARED: AtomicU64 = AtomicU64::new(0);

    #[derive(Clone, PartialEq, Eq, Hash)]
    struct LengthOf(PathBuf);

    #[derive(Clone)]
    struct Length(usize);

    impl PartialEq for Length {
        fn eq(&self, other: &Length) -> bool {
            COMPARED.fetch_add(1, Ordering::Relaxed);
            self.0 == other.0
        }
    }

    impl Query for LengthOf {
        type Value = Length;

        fn compute(&self, files: &Snapshot) -> Length {
            COMPUTED.fetch_add(1, Ordering::Relaxed);
            Length(files.read(&self.0).unwrap().text().len())
        }
    }

    #[test]
    fn a_change_costs_no_more_for_many_readers() {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let typed = |files: &Snapshot, text: &str| {
            let source = Arc::new(Source::new(text.to_owned(), Encoding::Utf8));
            files.with_buffers([(root.join("a.md"), Some(source))])
        };
        let length = |files: &Snapshot| files.query(LengthOf(root.join("a.md"))).0;
        let older = typed(&Snapshot::tracked(Arc::new(LocalDisk)).reaching(&root), "a");
        let newer = typed(&older, "ab");
        let dependents = [(); 5].map(|()| older.record(length).1);

        assert!(dependents.iter().all(|reader| !reader.hold_in(&newer)));
        assert_eq!(COMPARED.load(Ordering::Relaxed), 1);

        // Work on the older snapshot goes on, though the newer one's answer has taken the place.
        assert_eq!([(); 5].map(|()| (length(&older), length(&newer))), [(1, 2); 5]);
        assert_eq!(COMPUTED.load(Ordering::Relaxed), 3);
    }
}
