//! What was asked of an index, so that a new one re-checks only the files that it answers otherwise.

use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::{Index, Layout, Names};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AboutLayout {
    Everything,
    File(OsString),
    Under(OsString),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AboutNames {
    Everything,
    Subagents,
    At(OsString),
    Name(String),
    Similar(String, bool),
}

trait Question: Ord {
    /// The number of the build that answers this kind of question.
    fn build_in(index: &Index) -> u64;

    fn digest_in(&self, index: &Index) -> u64;
}

#[derive(Default)]
pub(super) struct Asked(Mutex<(Vec<AboutLayout>, Vec<AboutNames>)>);

pub(in crate::workspace) struct Answers(Digests<AboutLayout>, Digests<AboutNames>);

struct Digests<Q> {
    /// The last build that was found to give them.
    build: AtomicU64,
    digests: Box<[(Q, u64)]>,
}

impl Index {
    pub(in crate::workspace) fn record<T>(&self, work: impl FnOnce(Index) -> T) -> (T, Answers) {
        let asked = Arc::<Asked>::default();
        let result = work(Index { asked: Some(Arc::clone(&asked)), ..self.clone() });
        let (layout, names) = std::mem::take(&mut *asked.lock());
        (result, Answers(Digests::of(layout, self), Digests::of(names, self)))
    }

    /// The way to the layout, so that no question goes unnoted.
    pub(super) fn layout(&self, question: impl FnOnce() -> AboutLayout) -> &Layout {
        if let Some(asked) = &self.asked {
            asked.lock().0.push(question());
        }
        &self.layout.value
    }

    /// Likewise.
    pub(super) fn names(&self, question: impl FnOnce() -> AboutNames) -> &Names {
        if let Some(asked) = &self.asked {
            asked.lock().1.push(question());
        }
        &self.names.value
    }
}

impl Asked {
    fn lock(&self) -> std::sync::MutexGuard<'_, (Vec<AboutLayout>, Vec<AboutNames>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Answers {
    pub(in crate::workspace) fn hold_in(&self, index: &Index) -> bool {
        self.0.hold_in(index) && self.1.hold_in(index)
    }
}

impl<Q: Question> Digests<Q> {
    fn of(mut questions: Vec<Q>, index: &Index) -> Digests<Q> {
        questions.sort_unstable();
        questions.dedup();
        let answered = |question: Q| {
            let digest = question.digest_in(index);
            (question, digest)
        };
        let digests = questions.into_iter().map(answered).collect();
        Digests { build: Q::build_in(index).into(), digests }
    }

    fn hold_in(&self, index: &Index) -> bool {
        let build = Q::build_in(index);
        let holds = self.build.load(Ordering::Relaxed) == build
            || self.digests.iter().all(|(question, digest)| question.digest_in(index) == *digest);
        if holds {
            self.build.store(build, Ordering::Relaxed);
        }
        holds
    }
}

impl Question for AboutLayout {
    fn build_in(index: &Index) -> u64 {
        index.layout.number
    }

    fn digest_in(&self, index: &Index) -> u64 {
        let (layout, hasher) = (&index.layout.value, FxBuildHasher);
        match self {
            AboutLayout::Everything => index.layout.number,
            AboutLayout::File(path) => hasher.hash_one(layout.file(Path::new(path))),
            AboutLayout::Under(folder) => hasher.hash_one(layout.files_under(Path::new(folder))),
        }
    }
}

impl Question for AboutNames {
    fn build_in(index: &Index) -> u64 {
        index.names.number
    }

    fn digest_in(&self, index: &Index) -> u64 {
        let (names, hasher) = (&index.names.value, FxBuildHasher);
        match self {
            AboutNames::Everything => index.names.number,
            AboutNames::Subagents => hasher.hash_one(&names.subagents),
            AboutNames::At(path) => {
                hasher.hash_one(names.skill_at(&index.layout.value, Path::new(path)))
            }
            AboutNames::Name(name) => {
                hasher.hash_one((names.skills_named(name), names.others.contains(name)))
            }
            AboutNames::Similar(name, or_renamed) => {
                hasher.hash_one(names.similar(name, *or_renamed))
            }
        }
    }
}
