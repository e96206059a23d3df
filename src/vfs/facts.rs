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
use super::{Lookups, SharedPath, Snapshot};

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

/// The latest answer to each question, shared by all snapshots and threads. No guard of these maps
/// is held while a fact is worked out, since that asks for others.
#[derive(Default)]
pub(super) struct Facts {
    /// Each a [`Known`], for a tracked snapshot.
    known: DashMap<u64, Arc<dyn Answer>, FxBuildHasher>,
    /// Each a fact with its value, for any other.
    settled: DashMap<u64, Box<dyn Any + Send + Sync>, FxBuildHasher>,
    paths: DashSet<SharedPath, FxBuildHasher>,
}

struct Known<F: Fact> {
    fact: F,
    value: F::Value,
    lookups: Lookups,
    /// The `stamp` of the last snapshot in which `value` was found to be right.
    confirmed_in: AtomicU64,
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
        let kept = facts.get(&slot).map(|kept| Arc::clone(&kept) as Arc<dyn Any + Send + Sync>);
        if let Some(Ok(known)) = kept.map(Arc::downcast::<Known<F>>)
            && query.is(&known.fact)
            && let Some(basis) = known.confirm(self, || known.lookups.verify(self))
        {
            return (known, basis);
        }
        let fact = query.into_fact(self);
        let (value, lookups, basis) = self.logging(|files| fact.compute(files));
        let confirmed_in = AtomicU64::new(self.stamp(basis));
        let known = Arc::new(Known { fact, value, lookups, confirmed_in });
        if let Some(readers) = self.readers() {
            readers.add_fact(&(Arc::clone(&known) as _));
        }
        let mut kept = facts.entry(slot).or_insert_with(|| Arc::clone(&known) as _);
        if kept.lookups().as_of <= known.lookups.as_of {
            *kept = Arc::clone(&known) as _;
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
        (self.0, files.facts().shared(self.1).unwrap_or_else(|| Path::new(self.1).into()))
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
        self.confirm(files, || self.lookups.verify(files).or_else(anew))
    }

    fn lookups(&self) -> &Lookups {
        &self.lookups
    }
}
