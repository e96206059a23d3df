//! Answers that are kept for as long as the files behind them stay the same.

use std::any::{Any, TypeId};
use std::ffi::OsStr;
use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::{DashMap, DashSet};
use rustc_hash::FxBuildHasher;

use super::lookups::{Answer, Basis};
use super::paths::native;
use super::{Lookups, Revision, SharedPath, Snapshot};

/// A question about the files. Whoever asks it depends on the answer alone, so a change that
/// leaves the answer as it was goes no further.
pub(crate) trait Fact: Clone + Eq + Hash + Send + Sync + 'static {
    /// Cheap to clone.
    type Value: Clone + PartialEq + Send + Sync;

    /// Depends on nothing but `self` and `files`.
    fn compute(&self, files: &Snapshot) -> Self::Value;

    /// Whether this answer is worth its memory where nothing has to outlast a change.
    fn is_worth_keeping(_: &Self::Value) -> bool {
        true
    }
}

/// A [`Fact`] about one path. Asking for it does not copy the path.
pub(crate) trait PathFact: Clone + Eq + Hash + Send + Sync + 'static {
    type Value: Clone + PartialEq + Send + Sync;

    fn compute(&self, files: &Snapshot, path: &SharedPath) -> Self::Value;

    fn is_worth_keeping(_: &Self::Value) -> bool {
        true
    }
}

pub(super) type Answers = DashMap<u64, Arc<dyn Answer>, FxBuildHasher>;

/// The latest answer to each question, shared by all snapshots and threads. No guard of these maps
/// is held while a fact is worked out, since that asks for others.
#[derive(Default)]
pub(super) struct Facts {
    /// Each a [`Known`], for a tracked snapshot.
    known: Answers,
    /// Each a fact with its value, for any other.
    settled: DashMap<u64, Box<dyn Any + Send + Sync>, FxBuildHasher>,
    paths: DashSet<SharedPath, FxBuildHasher>,
}

struct Known<F: Fact> {
    fact: F,
    value: F::Value,
    lookups: Lookups,
    computed_in: Revision,
    /// The `stamp` of the last snapshot in which `value` was found to be right.
    confirmed_in: AtomicU64,
    /// The last snapshot in which it was found to be wrong, which each of its readers will ask.
    refuted_in: AtomicU64,
}

/// Stands for a fact, and has the same hash.
trait Query<F: Fact>: Hash + Sized {
    fn is(&self, fact: &F) -> bool;

    fn into_fact(self, files: &Snapshot) -> F;

    fn slot(&self) -> u64 {
        FxBuildHasher.hash_one((TypeId::of::<F>(), self))
    }
}

impl Facts {
    fn shared(&self, path: &OsStr) -> Option<SharedPath> {
        self.paths.get(path).as_deref().cloned()
    }
}

impl Snapshot {
    pub(crate) fn fact<F: Fact>(&self, fact: F) -> F::Value {
        self.value::<F>(fact)
    }

    pub(crate) fn fact_about<F: PathFact>(&self, path: &Path, fact: F) -> F::Value {
        self.value::<(F, SharedPath)>((fact, native(path).as_os_str()))
    }

    /// The one copy of `path`, which later facts about it hold too.
    pub(crate) fn share(&self, path: &Path) -> SharedPath {
        self.facts().shared(native(path).as_os_str()).unwrap_or_else(|| {
            let shared = SharedPath::from(path);
            self.facts().paths.insert(shared.clone());
            shared
        })
    }

    /// The copy that `share` has made of `path`, or else one that is not kept.
    pub(crate) fn shared(&self, path: &Path) -> SharedPath {
        self.facts().shared(native(path).as_os_str()).unwrap_or_else(|| path.into())
    }

    fn value<F: Fact>(&self, query: impl Query<F>) -> F::Value {
        if !self.is_tracked() {
            return self.settled(query);
        }
        let (known, basis) = self.answer(query);
        let value = known.value.clone();
        if let Some(log) = self.log() {
            log.note_fact(known, basis);
        }
        value
    }

    fn settled<F: Fact>(&self, query: impl Query<F>) -> F::Value {
        let (facts, slot) = (&self.facts().settled, query.slot());
        if let Some(kept) = facts.get(&slot)
            && let Some((fact, value)) = kept.downcast_ref::<(F, F::Value)>()
            && query.is(fact)
        {
            return value.clone();
        }
        let fact = query.into_fact(self);
        let value = fact.compute(self);
        if F::is_worth_keeping(&value) {
            facts.insert(slot, Box::new((fact, value.clone())));
        }
        value
    }

    fn answer<F: Fact>(&self, query: impl Query<F>) -> (Arc<Known<F>>, Basis) {
        let (facts, slot) = (&self.facts().known, query.slot());
        let kept =
            self.outdated().get().and_then(|own| own.get(&slot)).or_else(|| facts.get(&slot));
        let kept = kept.map(|kept| Arc::clone(&kept) as Arc<dyn Any + Send + Sync>);
        if let Some(Ok(known)) = kept.map(Arc::downcast::<Known<F>>)
            && query.is(&known.fact)
            && let Some(basis) = known.confirm(self, || known.lookups.verify(self))
        {
            return (known, basis);
        }
        let fact = query.into_fact(self);
        let (value, lookups, basis) = self.logging(|files| fact.compute(files));
        let confirmed_in = AtomicU64::new(self.stamp(basis));
        let (computed_in, refuted_in) = (self.revision(), AtomicU64::default());
        let known = Arc::new(Known { fact, value, lookups, computed_in, confirmed_in, refuted_in });
        if let Some(readers) = self.readers() {
            readers.add_fact(&(Arc::clone(&known) as _));
        }
        let mut kept = facts.entry(slot).or_insert_with(|| Arc::clone(&known) as _);
        if kept.computed_in() <= computed_in {
            *kept = Arc::clone(&known) as _;
        } else {
            self.outdated().get_or_init(Answers::default).insert(slot, Arc::clone(&known) as _);
        }
        (known, basis)
    }

    /// The same for two snapshots only if they agree in all that `basis` covers.
    fn stamp(&self, basis: Basis) -> u64 {
        match basis {
            Basis::Structure => self.restructured_in() << 1,
            Basis::Markdown => self.revision() << 1 | 1,
        }
    }
}

impl<F: PathFact> Fact for (F, SharedPath) {
    type Value = F::Value;

    fn compute(&self, files: &Snapshot) -> F::Value {
        self.0.compute(files, &self.1)
    }

    fn is_worth_keeping(value: &F::Value) -> bool {
        F::is_worth_keeping(value)
    }
}

impl<F: Fact> Query<F> for F {
    fn is(&self, fact: &F) -> bool {
        self == fact
    }

    fn into_fact(self, _: &Snapshot) -> F {
        self
    }
}

impl<F: PathFact> Query<(F, SharedPath)> for (F, &OsStr) {
    fn is(&self, (fact, path): &(F, SharedPath)) -> bool {
        self.0 == *fact && self.1 == path.as_os_str()
    }

    fn into_fact(self, files: &Snapshot) -> (F, SharedPath) {
        (self.0, files.shared(Path::new(self.1)))
    }
}

impl<F: Fact> Known<F> {
    fn confirm(&self, files: &Snapshot, verify: impl FnOnce() -> Option<Basis>) -> Option<Basis> {
        let stamp = self.confirmed_in.load(Ordering::Relaxed);
        let known =
            [Basis::Structure, Basis::Markdown].into_iter().find(|&it| files.stamp(it) == stamp);
        known.or_else(|| {
            verify()
                .inspect(|&basis| self.confirmed_in.store(files.stamp(basis), Ordering::Relaxed))
        })
    }
}

impl<F: Fact> Answer for Known<F> {
    fn verify(&self, files: &Snapshot) -> Option<Basis> {
        let anew = || {
            let (current, basis) = files.answer::<F>(self.fact.clone());
            (current.value == self.value).then_some(basis)
        };
        if self.refuted_in.load(Ordering::Relaxed) == files.revision() {
            return None;
        }
        let basis = self.confirm(files, || self.lookups.verify(files).or_else(anew));
        if basis.is_none() {
            self.refuted_in.store(files.revision(), Ordering::Relaxed);
        }
        basis
    }

    fn lookups(&self) -> &Lookups {
        &self.lookups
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

    impl Fact for LengthOf {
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
        let length = |files: &Snapshot| files.fact(LengthOf(root.join("a.md"))).0;
        let older = typed(&Snapshot::tracked(Arc::new(LocalDisk)).reaching(&root), "a");
        let newer = typed(&older, "ab");
        let readers = [(); 5].map(|()| older.record(length).1);

        assert!(readers.iter().all(|reader| !reader.hold_in(&newer)));
        assert_eq!(COMPARED.load(Ordering::Relaxed), 1);

        // Work on the older snapshot goes on, though the newer one's answer has taken the place.
        assert_eq!([(); 5].map(|()| (length(&older), length(&newer))), [(1, 2); 5]);
        assert_eq!(COMPUTED.load(Ordering::Relaxed), 3);
    }
}
