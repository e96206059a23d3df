//! Searches for the steps that give each target of a folder each text once.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::folder::{Folder, Text};
use super::{Options, setting, with_steps};
use crate::agents::{Target, Targets};
use crate::syntax::{Edit, Encoding, Source, Span, line_ending};
use crate::vfs::paths::{folder_of, name_of, relative};
use crate::vfs::{Proposal, Proposed};
use crate::workspace::Project;

type Step = (PathBuf, Proposed);

/// What is wrong with a layout. The earlier field weighs more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    missing: usize,
    lost_from_root: usize,
    /// The steps that git ignores, which serve only this clone.
    ignored: usize,
    pub repeated_at_start: usize,
    pub repeated_later: usize,
}

pub(super) struct Search<'a> {
    folder: &'a Folder<'a>,
    texts: &'a [Text],
    /// The steps of the folders above.
    above: &'a Proposal,
    /// For each of the folder's counts, whether that agent is to get that text.
    wanted: Vec<bool>,
    /// What the targets get when they are started in the root, and are to get here too.
    from_root: FxHashSet<(Target, PathBuf)>,
}

impl<'a> Search<'a> {
    /// The `held` agents are to get just what they get now.
    pub(super) fn new(
        folder: &'a Folder<'a>,
        texts: &'a [Text],
        above: &'a Proposal,
        held: Targets,
    ) -> Search<'a> {
        let counts = folder.counts(above, texts).into_iter();
        let wanted = counts.map(|count| count.times > 0 || !held.has(count.agent)).collect();
        let root = &folder.project.root;
        let from_root = (folder.path != *root).then(|| folder.root_files(above, root));
        Search { folder, texts, above, wanted, from_root: from_root.unwrap_or_default() }
    }

    /// Takes the step that helps most until none helps. The files at `dropped` give way in any case.
    pub(super) fn run(&self, options: &Options, dropped: &[PathBuf]) -> (Proposal, Score) {
        let (project, source) = (self.folder.project, self.texts[0].path());
        let stand_in = |path: &PathBuf| (path.clone(), options.stand_in(project, source, path));
        let mut steps: Proposal = dropped.iter().map(stand_in).collect();
        let mut score = self.score(&steps);
        while score != Score::default() {
            let candidates = self.candidates(options, dropped);
            // An import may have to leave one file before it can help in another.
            let moved = || {
                let firsts = self.without_imports().into_iter();
                firsts
                    .map(|first| steps.clone().into_iter().chain([first]).collect())
                    .flat_map(|steps: Proposal| {
                        [(self.score(&steps), steps.clone())]
                            .into_iter()
                            .chain(self.best(&steps, &candidates))
                    })
                    .min_by_key(|&(score, _)| score)
            };
            let helps = |(new, _): &(Score, Proposal)| *new < score;
            let best =
                self.best(&steps, &candidates).filter(helps).or_else(|| moved().filter(helps));
            let Some(best) = best else { break };
            (score, steps) = best;
        }
        (steps, score)
    }

    fn best(&self, steps: &Proposal, candidates: &[Step]) -> Option<(Score, Proposal)> {
        let untaken = candidates.par_iter().filter(|(path, step)| steps.get(path) != Some(step));
        let tried = untaken.map(|step| {
            let steps = steps.clone().into_iter().chain([step.clone()]).collect();
            (self.score(&steps), steps)
        });
        tried.collect::<Vec<_>>().into_iter().min_by_key(|&(score, _)| score)
    }

    pub(super) fn score(&self, steps: &Proposal) -> Score {
        let all = self.above.clone().into_iter().chain(steps.clone()).collect();
        let ignored = steps.keys().filter(|path| self.folder.project.is_ignored(path)).count();
        let here =
            (!self.from_root.is_empty()).then(|| self.folder.root_files(&all, &self.folder.path));
        let lost_from_root = here.map_or(0, |here| self.from_root.difference(&here).count());
        let mut score = Score { lost_from_root, ignored, ..Score::default() };
        for (count, &is_wanted) in self.folder.counts(&all, self.texts).iter().zip(&self.wanted) {
            score.missing += usize::from(is_wanted != (count.times > 0));
            let repeated = if count.is_later {
                &mut score.repeated_later
            } else {
                &mut score.repeated_at_start
            };
            *repeated += count.times.saturating_sub(1);
        }
        score
    }

    /// Of two steps that help as much, the earlier is taken: an edit before a new file, and a link
    /// before an import or a new settings file. A link in another folder would break relative paths in its text.
    fn candidates(&self, options: &Options, dropped: &[PathBuf]) -> Vec<Step> {
        let (project, source) = (self.folder.project, self.texts[0].path());
        let files = &project.files;
        let [mut edits, mut links, mut imports, mut last] = [const { Vec::new() }; 4];
        for (place, _) in self.folder.places.iter().filter(|(_, is_read)| *is_read) {
            let is_there = files.exists(place) || files.is_link(place);
            if is_there && project.is_ignored(place)
                || place.ancestors().skip(1).any(|it| files.is_file(it))
            {
                continue;
            }
            if is_there && !dropped.contains(place) && !self.holds_only_imports(place) {
                let is_text = self.texts.iter().any(|text| text.paths.contains(place));
                let edit = importing(project, place, source).filter(|_| !is_text);
                edits.extend(edit.map(|edit| (place.clone(), edit)));
                continue;
            }
            let import = Source::new(import_line(place, source) + "\n", Encoding::Utf8);
            imports.push((place.clone(), Proposed::Text(import)));
            let is_linked_to = |(other, _): &(PathBuf, bool)| {
                other != place && files.real_path(other) == files.real_entry(place)
            };
            if is_there && !self.folder.places.iter().any(is_linked_to) {
                imports.push((place.clone(), Proposed::Absent));
            }
            let is_first = !options.copies && folder_of(place) == folder_of(source);
            let step = (place.clone(), options.stand_in(project, source, place));
            if is_first { &mut links } else { &mut last }.push(step);
        }
        let above = with_steps(project, self.above);
        let names = [name_of(source).to_owned()];
        let agents = self.folder.targets.iter().filter(|&agent| {
            folder_of(source) == self.folder.path
                && setting::may_add(project, options, agent, &names)
        });
        let settings =
            agents.filter_map(|agent| setting::naming(&above, &self.folder.path, agent, &names));
        let (edited, created): (Vec<Step>, Vec<Step>) =
            settings.partition(|(path, _)| files.exists(path));
        let mut all = [edits, edited, links, imports, last, created].concat();
        // A copy that git ignores would drift unseen.
        all.retain(|(path, step)| !matches!(step, Proposed::Copy(_)) || !project.is_ignored(path));
        all
    }

    fn holds_only_imports(&self, path: &Path) -> bool {
        let Some(source) = editable(self.folder.project, path) else { return false };
        !self.folder.project.is_agent_specific(path)
            && self.without_imports_in(path, &source).text().trim().is_empty()
    }

    fn without_imports(&self) -> Vec<Step> {
        let step = |(path, _): &(PathBuf, bool)| {
            let source = editable(self.folder.project, path)?;
            let rest =
                Some(self.without_imports_in(path, &source)).filter(|rest| *rest != source)?;
            Some((path.clone(), Proposed::Text(rest)))
        };
        self.folder.places.iter().filter_map(step).collect()
    }

    fn without_imports_in(&self, path: &Path, source: &Source) -> Source {
        let text = source.text();
        let with_breaks = |line: Span| {
            Edit::delete(Span::new(
                line.start,
                text.len() - text[line.end..].trim_start_matches(['\r', '\n']).len(),
            ))
        };
        let lines = self.folder.import_lines(&self.folder.project.files, path, text);
        source.edited(&lines.into_iter().map(with_breaks).collect::<Vec<_>>())
    }
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        self.missing += other.missing;
        self.lost_from_root += other.lost_from_root;
        self.ignored += other.ignored;
        self.repeated_at_start += other.repeated_at_start;
        self.repeated_later += other.repeated_later;
    }
}

pub(super) fn import_line(importer: &Path, file: &Path) -> String {
    format!("@{}", relative(file, folder_of(importer)))
}

/// The file at `path`, which may be new, with an import at the start of its body.
pub(super) fn importing(project: &Project, path: &Path, file: &Path) -> Option<Proposed> {
    let line = import_line(path, file);
    if !project.files.exists(path) && !project.files.is_link(path) {
        return Some(Proposed::Text(Source::new(line + "\n", Encoding::Utf8)));
    }
    let (source, start) = (editable(project, path)?, project.any_document(path).ok()?.body_start());
    let newline = line_ending(source.text());
    Some(Proposed::Text(source.edited(&[Edit::insert(start, format!("{line}{newline}{newline}"))])))
}

/// An edit through a link would change another file too.
fn editable(project: &Project, path: &Path) -> Option<Source> {
    let source = project.files.read(path).ok().filter(|_| !project.files.is_link(path))?;
    source.is_decoded().then(|| Source::clone(&source))
}
