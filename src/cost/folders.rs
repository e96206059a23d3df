//! What each agent starts with, folder by folder.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::agents::{LoadPlan, Target, Targets};
use crate::workspace::Project;

/// One agent's start-up, in the top folder and wherever below that it differs.
pub(crate) struct Startups {
    pub agent: Target,
    pub folders: BTreeMap<PathBuf, usize>,
    /// In the top folder once its library is installed, if that adds anything.
    pub with_library: Option<usize>,
}

impl Startups {
    pub(crate) fn of_each(project: &Project, top: &Path, agents: Targets) -> Vec<Startups> {
        let files = project.index.files().iter();
        let folders = files.map(|file| file.role.working_folder(project, &file.path));
        let folders: BTreeSet<&Path> =
            folders.filter(|folder| !top.starts_with(folder)).chain([top]).collect();
        // Every folder inherits the texts of those above it.
        let counts = Mutex::new(FxHashMap::default());
        let count = |text: &str| {
            let counts = || counts.lock().unwrap_or_else(PoisonError::into_inner);
            let key = (text.len(), FxBuildHasher.hash_one(text));
            let known = counts().get(&key).copied();
            let count = known.unwrap_or_else(|| project.config.tokenizer.count(text));
            *counts().entry(key).or_insert(count)
        };
        let of_agent = |(agent, model)| {
            let tokens = |folder: &Path| -> usize {
                let plan = LoadPlan::in_folder(project, agent, model, folder, &[]);
                plan.texts().map(|text| count(&text)).sum()
            };
            let all: Vec<_> = folders.par_iter().map(|&at| (at, tokens(at))).collect();
            let mut startups = Startups { agent, folders: BTreeMap::new(), with_library: None };
            for (folder, tokens) in all {
                if folder == top || startups.at(folder) != Some(tokens) {
                    startups.folders.insert(folder.to_owned(), tokens);
                }
            }
            startups
        };
        agents.models().collect::<Vec<_>>().into_par_iter().map(of_agent).collect()
    }

    /// Sets `with_library`, which reads every skill once more for each agent.
    pub(crate) fn install_library(all: &mut [Startups], project: &Project, top: &Path) {
        let library = LoadPlan::library(project, top);
        all.par_iter_mut().for_each(|startups| {
            let model = startups.agent.model().filter(|_| !library.is_empty());
            let plan =
                model.map(|it| LoadPlan::in_folder(project, startups.agent, it, top, &library));
            let tokens = plan.map(|plan| plan.tokens(&project.config.tokenizer));
            startups.with_library = tokens.filter(|&tokens| Some(tokens) != startups.at(top));
        });
    }

    /// The tokens in any folder at or below the top.
    pub(crate) fn at(&self, folder: &Path) -> Option<usize> {
        self.nearest(folder).map(|(_, tokens)| tokens)
    }

    /// The folder above from which `folder` differs.
    pub(crate) fn above(&self, folder: &Path) -> Option<(&Path, usize)> {
        self.nearest(folder.parent()?)
    }

    fn nearest(&self, folder: &Path) -> Option<(&Path, usize)> {
        let (folder, &tokens) = folder.ancestors().find_map(|at| self.folders.get_key_value(at))?;
        Some((folder, tokens))
    }
}

/// The rows of a table of folder by agent.
pub(super) fn folders_of<'a>(all: impl IntoIterator<Item = &'a Startups>) -> BTreeSet<&'a Path> {
    all.into_iter().flat_map(|one| one.folders.keys().map(PathBuf::as_path)).collect()
}
