//! The instruction files of one folder, and how often each target gets each of their texts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Gap, is_shared, with_steps};
use crate::agents::{Instruction, Target, Targets};
use crate::syntax::{Source, Span, lines};
use crate::vfs::paths::{folder_of, joined, name_of};
use crate::vfs::{Proposal, Proposed, Snapshot};
use crate::workspace::Project;

/// The file that the model is taken to read in a nested folder.
const PROBE: &str = "file";

pub(super) struct Folder<'a> {
    pub project: &'a Project,
    pub path: PathBuf,
    pub targets: Targets,
    /// Where some agent may read instructions, each with whether a target does. Those come first.
    pub places: Vec<(PathBuf, bool)>,
}

/// What one or more files say, apart from their imports of one another.
#[derive(Clone)]
pub(super) struct Text {
    /// Links come last.
    pub paths: Vec<PathBuf>,
    digest: u64,
}

/// How often one agent gets one text.
pub(super) struct Count {
    pub agent: Target,
    pub text: usize,
    /// Whether it is started in the root and reads a file of the folder, and not started there.
    pub is_later: bool,
    pub times: usize,
}

impl<'a> Folder<'a> {
    pub(super) fn new(project: &'a Project, path: &Path, targets: Targets) -> Folder<'a> {
        let mut places: Vec<(PathBuf, bool)> = Vec::new();
        for (agent, model) in targets.models().chain(Targets::MODELLED.without(targets).models()) {
            let configured = model.configured_names(&project.environment(agent, &project.root));
            let usual = agent.profile().instruction_paths.iter().copied();
            // The first stands for the usual file. Any others add to it, and are no versions of it.
            let own = configured.iter().find(|name| project.files.is_file(&joined(path, name)));
            for name in usual.chain(own.map(String::as_str)) {
                let place = joined(path, name);
                if place.starts_with(path) && places.iter().all(|(other, _)| *other != place) {
                    places.push((place, targets.has(agent)));
                }
            }
        }
        Folder { project, path: path.to_owned(), targets, places }
    }

    /// The texts that are for all agents. A file that no target reads counts only if there is no other.
    pub(super) fn texts(&self) -> Vec<Text> {
        let of = |is_read: bool| {
            let mut texts: Vec<Text> = Vec::new();
            let places = self.places.iter().filter(|place| place.1 == is_read);
            let mut paths: Vec<&PathBuf> = places.map(|(path, _)| path).collect();
            paths.retain(|path| self.project.files.is_file(path) && is_shared(self.project, path));
            paths.sort_by_key(|path| self.project.files.is_link(path));
            for new in paths.into_iter().filter_map(|path| self.text_at(path)) {
                match texts.iter_mut().find(|text| text.digest == new.digest) {
                    Some(text) => text.paths.extend(new.paths),
                    None => texts.push(new),
                }
            }
            texts
        };
        Some(of(true)).filter(|texts| !texts.is_empty()).unwrap_or_else(|| of(false))
    }

    pub(super) fn text_at(&self, path: &Path) -> Option<Text> {
        Some(Text { paths: vec![path.to_owned()], digest: self.digest(&self.project.files, path)? })
    }

    /// The lines of the file at `path` that only import another of the folder's files.
    pub(super) fn import_lines(&self, files: &Snapshot, path: &Path, text: &str) -> Vec<Span> {
        let real = files.real_path(path);
        let is_import = |line: &&str| {
            line.trim().strip_prefix('@').is_some_and(|written| {
                let imported = files.real_entry(&joined(folder_of(&real), written));
                self.places.iter().any(|(place, _)| files.real_entry(place) == imported)
            })
        };
        lines(text).filter(is_import).map(|line| Span::of(text, line)).collect()
    }

    /// For each target, way of starting it and text, always in the same order.
    pub(super) fn counts(&self, steps: &Proposal, texts: &[Text]) -> Vec<Count> {
        let (mut steps, probe) = (steps.clone(), self.path.join(PROBE));
        let is_nested = self.path != self.project.root;
        if is_nested {
            steps.insert(probe.clone(), Proposed::Text(Source::default()));
        }
        let trial = with_steps(self.project, &steps);
        let files = &trial.files;
        let known = self.places.iter().map(|it| &it.0).chain(texts.iter().flat_map(|it| &it.paths));
        let reals: FxHashSet<PathBuf> = known.map(|path| files.real_path(path)).collect();
        let digests: FxHashMap<&PathBuf, u64> =
            reals.iter().filter_map(|real| Some((real, self.digest(files, real)?))).collect();
        let mut counts = Vec::new();
        for (agent, model) in self.targets.models() {
            let at_start = model.instructions(&trial.environment(agent, &self.path));
            let from_root = trial.environment(agent, &trial.root);
            let later = is_nested.then(|| model.later_instructions(&from_root, &probe)).flatten();
            for (is_later, loaded) in
                [(false, at_start)].into_iter().chain(later.map(|it| (true, it)))
            {
                let digest_of = |file: &Instruction| digests.get(&files.real_path(&file.path));
                let sent: Vec<_> = loaded.iter().filter(|it| it.is_sent()).map(digest_of).collect();
                counts.extend(texts.iter().enumerate().map(|(text, Text { digest, .. })| {
                    let times = sent.iter().filter(|&&it| it == Some(digest)).count();
                    Count { agent, text, is_later, times }
                }));
            }
        }
        counts
    }

    /// The root's files that a target gets if it is started in `folder`. Only a setting of the root
    /// makes that differ between folders, so the agents without one are left out.
    pub(super) fn root_files(
        &self,
        steps: &Proposal,
        folder: &Path,
    ) -> FxHashSet<(Target, PathBuf)> {
        let (trial, mut sent) = (with_steps(self.project, steps), FxHashSet::default());
        for (agent, model) in self.targets.whose(|it| it.names_setting.is_some()).models() {
            if model.configured_names(&trial.environment(agent, &trial.root)).is_empty() {
                continue;
            }
            let all = model.instructions(&trial.environment(agent, folder)).into_iter();
            let in_root = all.filter(|it| it.is_sent() && folder_of(&it.path) == trial.root);
            sent.extend(in_root.map(|file| (agent, trial.files.real_path(&file.path))));
        }
        sent
    }

    /// One for each text, open or not.
    pub(super) fn gaps(&self, steps: &Proposal, texts: &[Text]) -> Vec<Gap> {
        let counts = self.counts(steps, texts);
        let gap = |(number, text): (usize, &Text)| {
            let those = |is_it: fn(usize) -> bool| {
                let own = counts.iter().filter(|it| it.text == number && is_it(it.times));
                own.map(|count| count.agent).collect()
            };
            Gap {
                path: text.path().to_owned(),
                missing: those(|it| it == 0),
                repeating: those(|it| it > 1),
            }
        };
        texts.iter().enumerate().map(gap).collect()
    }

    /// `None` for a file with nothing of its own to say: a heading alone is no instruction.
    fn digest(&self, files: &Snapshot, path: &Path) -> Option<u64> {
        let source = files.read(path).ok()?;
        let (text, mut hasher) = (source.text(), DefaultHasher::new());
        let imports = self.import_lines(files, path, text);
        let own =
            || lines(text).filter(|line| imports.binary_search(&Span::of(text, line)).is_err());
        own().flat_map(str::split_whitespace).for_each(|word| word.hash(&mut hasher));
        own().any(|line| !line.trim().is_empty() && !line.starts_with('#')).then(|| hasher.finish())
    }
}

impl Text {
    pub(super) fn path(&self) -> &Path {
        &self.paths[0]
    }
}

/// Whether the folder is a project of its own for users to start from, or is one agent's.
pub(crate) fn stands_apart(project: &Project, folder: &Path) -> bool {
    let mut above = folder_of(folder).strip_prefix(&project.root).into_iter().flatten();
    above.any(|name| matches!(name.to_str(), Some("examples" | "samples" | "demos" | "cookbook")))
        || Target::ALL.iter().any(|agent| {
            agent.profile().folder.and_then(|own| own.strip_prefix('.')) == Some(name_of(folder))
        })
}
