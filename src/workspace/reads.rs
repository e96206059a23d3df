//! What a result was worked out from, so that it is worked out again only when that has changed.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::Answers;
use super::{Config, Index, Project};
use crate::vfs::{Dependencies, PathQuery, Query, SharedPath, Snapshot};

/// All that a computation asked of a project.
pub(crate) struct Reads {
    origin: Arc<Origin>,
    is_indexed: bool,
    dependencies: Dependencies,
    answers: Answers,
}

impl Reads {
    /// Whether the computation would give the same result in `project`.
    pub(crate) fn hold_in(&self, project: &Project) -> bool {
        Arc::ptr_eq(&self.origin, &project.origin)
            && self.is_indexed == project.is_indexed
            && self.answers.hold_in(&project.index)
            && self.dependencies.hold_in(&project.files)
    }
}

impl Project {
    /// Runs `work` on this project, and returns what it asked.
    pub(crate) fn record<T>(&self, work: impl FnOnce(&Project) -> T) -> (T, Reads) {
        let ((result, answers), dependencies) = self.files.record(|files| {
            self.index.record(|index| work(&Project { index, ..self.with_files(files.clone()) }))
        });
        let origin = Arc::clone(&self.origin);
        (result, Reads { origin, is_indexed: self.is_indexed, dependencies, answers })
    }

    /// What `compute` makes of `key`, kept for as long as the files that it looked at stay the same.
    /// It sees this project without its index, and may capture nothing.
    pub(crate) fn cached<K, V, F>(&self, key: K, compute: F) -> V
    where
        K: Clone + Eq + Hash + Send + Sync + 'static,
        V: Clone + PartialEq + Send + Sync,
        F: Fn(&Project, &K) -> V + Copy + Send + Sync + 'static,
    {
        self.files.query(Cached::new(self, key, compute))
    }

    /// `cached` with a path for its key.
    pub(crate) fn cached_for<V, F>(&self, path: &Path, compute: F) -> V
    where
        V: Clone + PartialEq + Send + Sync,
        F: Fn(&Project, &SharedPath) -> V + Copy + Send + Sync + 'static,
    {
        self.files.query_about(path, Cached::new(self, (), compute))
    }

    /// `cached` for a question that is worth its memory only now and then.
    pub(crate) fn cached_if<K, V, F>(&self, is_kept: bool, key: K, compute: F) -> V
    where
        K: Clone + Eq + Hash + Send + Sync + 'static,
        V: Clone + PartialEq + Send + Sync,
        F: Fn(&Project, &K) -> V + Copy + Send + Sync + 'static,
    {
        if is_kept { self.cached(key, compute) } else { compute(self, &key) }
    }

    /// `cached` for a part of some larger result. Nothing else asks for it, so it is kept only where
    /// that result may have to be worked out again.
    pub(crate) fn cached_part<K, V, F>(&self, key: K, compute: F) -> V
    where
        K: Clone + Eq + Hash + Send + Sync + 'static,
        V: Clone + PartialEq + Send + Sync,
        F: Fn(&Project, &K) -> V + Copy + Send + Sync + 'static,
    {
        self.cached_if(self.files.is_tracked(), key, compute)
    }
}

/// What stays the same in all states of one project.
pub(super) struct Origin {
    pub root: PathBuf,
    pub config: Arc<Config>,
    pub is_loose: bool,
}

#[derive(Clone)]
struct Cached<K, F> {
    origin: Arc<Origin>,
    key: K,
    compute: F,
}

impl<K, F> Cached<K, F> {
    fn new(project: &Project, key: K, compute: F) -> Cached<K, F> {
        const { assert!(size_of::<F>() == 0, "whatever the answer depends on belongs in the key") };
        Cached { origin: Arc::clone(&project.origin), key, compute }
    }

    fn project(&self, files: &Snapshot) -> Project {
        Project::at(Arc::clone(&self.origin), files.clone(), Index::empty())
    }
}

impl<K, V, F> Query for Cached<K, F>
where
    K: Clone + Eq + Hash + Send + Sync + 'static,
    V: Clone + PartialEq + Send + Sync,
    F: Fn(&Project, &K) -> V + Copy + Send + Sync + 'static,
{
    type Value = V;

    fn compute(&self, files: &Snapshot) -> V {
        (self.compute)(&self.project(files), &self.key)
    }
}

impl<V, F> PathQuery for Cached<(), F>
where
    V: Clone + PartialEq + Send + Sync,
    F: Fn(&Project, &SharedPath) -> V + Copy + Send + Sync + 'static,
{
    type Value = V;

    fn compute(&self, files: &Snapshot, path: &SharedPath) -> V {
        (self.compute)(&self.project(files), path)
    }
}

impl<K: PartialEq, F> PartialEq for Cached<K, F> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &other.origin) && self.key == other.key
    }
}

impl<K: Eq, F> Eq for Cached<K, F> {}

impl<K: Hash, F> Hash for Cached<K, F> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.origin), &self.key).hash(state);
    }
}
