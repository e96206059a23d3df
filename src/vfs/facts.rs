//! Answers that are kept for as long as the files behind them stay the same.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::lookups::{Answer, Basis};
use super::{Lookups, Snapshot};

/// A question about the files. Whoever asks it depends on the answer alone, so a change that
/// leaves the answer as it was goes no further.
pub(crate) trait Fact: Clone + Eq + Hash + Send + Sync + 'static {
    /// Cheap to clone.
    type Value: Clone + PartialEq + Send + Sync;

    /// Depends on nothing but `self` and `files`.
    fn compute(&self, files: &Snapshot) -> Self::Value;
}

/// The latest answer to each question, shared by all snapshots and threads.
#[derive(Default)]
pub(super) struct Facts(DashMap<u64, Arc<dyn Answer>, FxBuildHasher>);

struct Known<F: Fact> {
    fact: F,
    value: F::Value,
    lookups: Lookups,
    /// The `stamp` of the last snapshot in which `value` was found to be right.
    confirmed_in: AtomicU64,
}

impl Snapshot {
    pub(crate) fn fact<F: Fact>(&self, fact: F) -> F::Value {
        let (known, basis) = self.answer(fact);
        let value = known.value.clone();
        if let Some(log) = self.log() {
            log.note_fact(known, basis);
        }
        value
    }

    fn answer<F: Fact>(&self, fact: F) -> (Arc<Known<F>>, Basis) {
        let Facts(facts) = self.facts();
        let slot = FxBuildHasher.hash_one((TypeId::of::<F>(), &fact));
        // The guard is let go at once: working out one fact asks for others.
        let kept = facts.get(&slot).map(|kept| Arc::clone(&kept) as Arc<dyn Any + Send + Sync>);
        if let Some(Ok(known)) = kept.map(Arc::downcast::<Known<F>>)
            && known.fact == fact
            && let Some(basis) = known.confirm(self, || known.lookups.verify(self))
        {
            return (known, basis);
        }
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
            let (current, basis) = files.answer(self.fact.clone());
            (current.value == self.value).then_some(basis)
        };
        self.confirm(files, || self.lookups.verify(files).or_else(anew))
    }

    fn lookups(&self) -> &Lookups {
        &self.lookups
    }
}
