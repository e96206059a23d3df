//! What was asked of an index, so that a new one re-checks only the files that it answers otherwise.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::{Contents, Index};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    Everything,
    AnySkill,
    Subagents,
    File(PathBuf),
    Under(PathBuf),
    Name(String),
    Similar(String, bool),
}

#[derive(Default)]
pub(super) struct Asked(Mutex<Vec<Question>>);

pub(in crate::workspace) struct Answers {
    /// The build that gave them.
    number: u64,
    digests: Box<[(Question, u64)]>,
}

impl Index {
    pub(in crate::workspace) fn record<T>(&self, work: impl FnOnce(Index) -> T) -> (T, Answers) {
        let asked = Arc::<Asked>::default();
        let result = work(Index { asked: Some(Arc::clone(&asked)), ..self.clone() });
        let mut questions = std::mem::take(&mut *asked.lock());
        questions.sort_unstable();
        questions.dedup();
        let answered = |question: Question| {
            let digest = question.digest_in(&self.contents);
            (question, digest)
        };
        let digests = questions.into_iter().map(answered).collect();
        (result, Answers { number: self.contents.number, digests })
    }

    /// The only way to the contents, so that no question goes unnoted.
    pub(super) fn ask(&self, question: impl FnOnce() -> Question) -> &Contents {
        if let Some(asked) = &self.asked {
            asked.lock().push(question());
        }
        &self.contents
    }
}

impl Asked {
    fn lock(&self) -> std::sync::MutexGuard<'_, Vec<Question>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Answers {
    pub(in crate::workspace) fn hold_in(&self, index: &Index) -> bool {
        let holds =
            |(question, digest): &(Question, u64)| question.digest_in(&index.contents) == *digest;
        self.number == index.contents.number || self.digests.iter().all(holds)
    }
}

impl Question {
    fn digest_in(&self, contents: &Contents) -> u64 {
        let hasher = FxBuildHasher;
        match self {
            Question::Everything => contents.number,
            Question::AnySkill => contents.by_name.is_empty().into(),
            Question::Subagents => hasher.hash_one(&contents.subagents),
            Question::File(path) => hasher.hash_one(contents.file(path)),
            Question::Under(folder) => hasher.hash_one(contents.files_under(folder)),
            Question::Name(name) => {
                hasher.hash_one((contents.skills_named(name), contents.other_names.contains(name)))
            }
            Question::Similar(name, or_renamed) => {
                hasher.hash_one(contents.sorted_names.closest(name, *or_renamed))
            }
        }
    }
}
