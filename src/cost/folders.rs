//! What each agent starts with, folder by folder.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Unit, Viewpoint};
use crate::agents::{LoadPlan, Target, Targets};
use crate::tokens::Tokenizer;
use crate::workspace::Project;

/// One agent's start-up, in the top folder and wherever below that it differs.
pub(crate) struct Startups {
    pub agent: Target,
    pub tokenizer: Tokenizer,
    pub folders: BTreeMap<PathBuf, usize>,
    /// In the top folder once its library is installed, if that adds anything.
    pub with_library: Option<usize>,
}

/// Counts each text once, since every folder inherits the texts of those above it.
#[derive(Default)]
pub(crate) struct Counter(Mutex<FxHashMap<(usize, u64), usize>>);

impl Counter {
    pub(crate) fn tokens(&self, plan: &LoadPlan, tokenizer: &Tokenizer) -> usize {
        let counts = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = |text: &str| {
            let key = (text.len(), FxBuildHasher.hash_one((tokenizer.name(), text)));
            let known = counts().get(&key).copied();
            let count = known.unwrap_or_else(|| tokenizer.count(text));
            *counts().entry(key).or_insert(count)
        };
        plan.texts().map(|text| count(&text)).sum()
    }
}

/// `top`, and the folders below it in which an agent may find more than there.
pub(crate) fn working_folders<'a>(project: &'a Project, top: &'a Path) -> BTreeSet<&'a Path> {
    let files = project.index.files().iter();
    let folders = files.map(|file| file.role.working_folder(project, &file.path));
    folders.filter(|folder| !top.starts_with(folder)).chain([top]).collect()
}

impl Startups {
    pub(crate) fn of_each(top: &Viewpoint<'_>, agents: Targets, unit: Unit) -> Vec<Startups> {
        let (folders, counter) = (working_folders(top.project, top.folder), Counter::default());
        let of_agent = |(agent, model)| {
            let tokenizer = unit.tokenizer(top.project, agent);
            let tokens =
                |folder: &Path| counter.tokens(&top.bare_in(folder).plan(agent, model), &tokenizer);
            let counts = folders.par_iter().map(|&at| (at, tokens(at))).collect();
            Startups::new(agent, tokenizer.clone(), counts)
        };
        agents.models().collect::<Vec<_>>().into_par_iter().map(of_agent).collect()
    }

    /// From the tokens in each folder. A folder comes before those below it.
    pub(crate) fn new(
        agent: Target,
        tokenizer: Tokenizer,
        counts: Vec<(&Path, usize)>,
    ) -> Startups {
        let mut startups =
            Startups { agent, tokenizer, folders: BTreeMap::new(), with_library: None };
        for (folder, tokens) in counts {
            if startups.at(folder) != Some(tokens) {
                startups.folders.insert(folder.to_owned(), tokens);
            }
        }
        startups
    }

    /// Sets `with_library`, which reads every skill once more for each agent.
    pub(crate) fn install_library(all: &mut [Startups], top: &Viewpoint<'_>) {
        all.par_iter_mut().for_each(|startups| {
            let model = startups.agent.model().filter(|_| !top.library.is_empty());
            let tokens = model.map(|it| top.plan(startups.agent, it).tokens(&startups.tokenizer));
            startups.with_library = tokens.filter(|&it| Some(it) != startups.at(top.folder));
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
