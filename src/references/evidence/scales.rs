//! What the other paths of a document show: how many resolve, and which it writes or tests for.

use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reading::{Reading, group_and_section};
use crate::references::commands::Step;
use crate::references::shapes::{has_file_extension, is_conventional, is_note};
use crate::references::wording::Stance;
use crate::references::{
    Evidence, FileReference, Form, ResolveContext, folders_present, is_placeholder,
};
use crate::syntax::Span;
use crate::vfs::paths::{Key, ancestors, folder_of, key, name_of};

/// A group, and what introduces its passages.
type Column = (usize, Option<Span>);

/// The paths of a list, a section or a document.
#[derive(Default, Clone, Copy)]
pub(super) struct Tally {
    pub found: usize,
    pub missing: usize,
    pub examples: usize,
}

pub(super) struct Scales<'a> {
    pub context: &'a ResolveContext<'a>,
    pub groups: FxHashMap<usize, Tally>,
    /// A table's columns apart: one may list this project's files, and the next another's.
    pub columns: FxHashMap<Column, Tally>,
    pub sections: FxHashMap<usize, Tally>,
    pub whole: Tally,
    /// The paths into the project, rather than into the skill.
    pub project_paths: Tally,
    /// The extensions of the files that are found, by group.
    extensions: FxHashSet<(usize, &'a OsStr)>,
    /// The groups in which a file is found by its name alone.
    groups_of_names: FxHashSet<usize>,
    /// The extensions of the files that are found in the skill's own folder by their names alone.
    extensions_in_skill: FxHashSet<&'a OsStr>,
    /// The names of the files that are found, by group.
    pub found_names: FxHashSet<(usize, &'a str)>,
    /// The names, alone or with their folder, that end some longer path which is not missing itself.
    pub endings: FxHashSet<&'a str>,
    /// What some step writes, or allows to be absent.
    pub accounted_for: FxHashSet<&'a Key>,
    /// Whether the text runs scripts that no skill would bundle, or fetches a repository.
    pub works_elsewhere: bool,
    pub is_about_authoring: bool,
    /// How many missing notes and folders of them the text writes or tests for.
    pub artefacts: usize,
}

impl Tally {
    pub(super) fn is_of_examples(self) -> bool {
        self.examples > self.found && self.examples * 2 > self.missing
    }

    /// Whether the others of a list bear out one that is missing.
    pub(super) fn mostly_resolves(self) -> bool {
        self.found > 0 && self.found >= self.missing
    }

    pub(super) fn is_mostly_missing(self) -> bool {
        self.missing > self.found.max(2)
    }

    /// Whether the others of a list are many, and all there.
    pub(super) fn is_sound(self) -> bool {
        self.found >= 3 && self.missing + self.examples <= 1
    }

    /// Likewise for a bare name, which says less of itself.
    pub(super) fn nearly_all_resolve(self) -> bool {
        self.found >= 2 * self.missing.max(1)
    }
}

impl<'a> Scales<'a> {
    pub(super) fn new(
        context: &'a ResolveContext<'a>,
        steps: &[Step],
        references: &'a [FileReference],
        readings: &[Option<Reading>],
    ) -> Scales<'a> {
        let text = context.document.text();
        let mut scales = Scales {
            context,
            groups: FxHashMap::default(),
            columns: FxHashMap::default(),
            sections: FxHashMap::default(),
            whole: Tally::default(),
            project_paths: Tally::default(),
            extensions: FxHashSet::default(),
            groups_of_names: FxHashSet::default(),
            extensions_in_skill: FxHashSet::default(),
            found_names: FxHashSet::default(),
            endings: last_names(text).collect(),
            accounted_for: FxHashSet::default(),
            is_about_authoring: context.is_about_authoring(),
            artefacts: 0,
            works_elsewhere: steps.iter().any(|step| gets_repository(context, step)),
        };
        let (mut counted, mut needed) = (FxHashSet::default(), FxHashMap::default());
        let mut in_columns = FxHashSet::default();
        for (to, reading) in references.iter().zip(readings) {
            let (path, stance) = (&text[to.span], reading.as_ref().map(|reading| reading.stance));
            let (group, section) = group_and_section(context, to.span.start);
            let is_file = has_file_extension(path);
            if let Some(reading) = reading.as_ref().filter(|_| to.form != Form::Link) {
                scales.account_for(to, reading, needed.entry(key(&to.target)).or_default());
            }
            scales.works_elsewhere |= stance == Some(Stance::Runs)
                && is_file
                && to.form == Form::Path
                && !is_conventional(path)
                && !is_placeholder(path)
                && folders_present(context.project, &to.base, path) == 0
                && path.contains('/');
            let count = |tally: &mut Tally| match stance {
                None if context.is_about_project || to.evidence > Evidence::Shape => {
                    tally.found += 1;
                }
                Some(stance)
                    if is_file
                        && path.contains('/')
                        && (stance == Stance::Illustrates || is_placeholder(path)) =>
                {
                    tally.examples += 1;
                }
                Some(stance)
                    if !stance.accounts_for_absence() && (is_file || path.ends_with('/')) =>
                {
                    tally.missing += 1;
                }
                _ => {}
            };
            if counted.insert((group, key(&to.target))) && !path.is_empty() {
                count(&mut scales.whole);
                count(scales.groups.entry(group).or_default());
                count(scales.sections.entry(section).or_default());
                if to.exists {
                    scales.extensions.extend(to.target.extension().map(|found| (group, found)));
                    scales.found_names.insert((group, name_of(&to.target)));
                }
            }
            if !to.exists && path.contains('/') && context.has_folder(to) {
                scales.endings.remove(name_of(&to.target));
            }
            if let Some((slash, _)) = path.rmatch_indices('/').nth(1).filter(|_| to.exists) {
                scales.endings.insert(&path[slash + 1..]);
            }
            if to.exists && !path.trim_start_matches("./").contains('/') {
                scales.groups_of_names.insert(group);
                let is_on_top = context.skill == Some(folder_of(&to.target));
                scales.extensions_in_skill.extend(to.target.extension().filter(|_| is_on_top));
            }
            let is_bundled = context.is_in_skill(&to.base) && (to.exists || is_conventional(path));
            let counted_as = key(lost_folder(context, to).unwrap_or(&to.target));
            if !is_bundled && path.contains('/') && counted.insert((usize::MAX, counted_as)) {
                count(&mut scales.project_paths);
            }
            let column = scales.column_of(to);
            if in_columns.insert((column, counted_as)) {
                count(scales.columns.entry(column).or_default());
            }
        }
        scales
    }

    /// Notes a missing path that some step writes, or allows to be absent.
    fn account_for(&mut self, to: &'a FileReference, reading: &Reading, times_needed: &mut usize) {
        let context = self.context;
        let path = &context.document.text()[to.span];
        match reading.stance {
            Stance::Runs | Stance::Uses => *times_needed += 1,
            // What the text has needed twice already is not something that a later step makes.
            Stance::Writes | Stance::Elsewhere if *times_needed > 1 => {}
            // A skill's script is run in other people's projects, and is still the skill's.
            Stance::Elsewhere
                if is_among_own_files(context, to) && path.starts_with("scripts/") => {}
            // To write a file in a folder is not to make the folder.
            Stance::Writes
                if !has_file_extension(path) && reading.is_locative && context.has_folder(to) => {}
            // A skill seldom writes its own files, so a verb nearby is about something else.
            Stance::Writes if is_among_own_files(context, to) && !reading.is_surely_written => {}
            Stance::Writes | Stance::Tests | Stance::Elsewhere => {
                let is_new = self.accounted_for.insert(key(&to.target));
                let is_artefact = path.contains('/')
                    && (is_note(&to.target) || path.ends_with('/'))
                    && reading.stance != Stance::Elsewhere;
                self.artefacts += usize::from(is_new && is_artefact);
            }
            _ => {}
        }
    }

    fn column_of(&self, to: &FileReference) -> Column {
        let passage = self.context.document.markdown().passage_at(to.span.start);
        passage.map_or((to.span.start, None), |passage| (passage.group, passage.lead))
    }

    /// Files go missing one or two at a time. A list of which most are missing is about files that
    /// are yet to be made, or are somebody else's.
    pub(super) fn is_among_missing(&self, to: &FileReference) -> bool {
        let column = self.columns.get(&self.column_of(to));
        column.is_some_and(|column| column.is_mostly_missing())
    }

    pub(super) fn is_code(&self, to: &FileReference) -> bool {
        self.context.document.markdown().is_code(to.span.start)
    }

    /// Whether a file with the same extension is found in its list or paragraph.
    pub(super) fn has_like_neighbour(&self, to: &FileReference, reading: &Reading) -> bool {
        to.target.extension().is_some_and(|own| self.extensions.contains(&(reading.group, own)))
    }

    /// Whether the skill keeps such files beside its SKILL.md, and calls them by their names.
    pub(super) fn names_its_like_in_skill(&self, to: &FileReference) -> bool {
        to.target.extension().is_some_and(|own| self.extensions_in_skill.contains(own))
    }

    pub(super) fn has_bare_neighbour(&self, reading: &Reading) -> bool {
        self.groups_of_names.contains(&reading.group)
    }
}

fn is_among_own_files(context: &ResolveContext<'_>, to: &FileReference) -> bool {
    context.is_in_skill(&to.base)
        && context.has_folder(to)
        && is_conventional(&context.document.text()[to.span])
}

/// A skill about a tool that it clones or installs runs the scripts in that tool's repository.
fn gets_repository(context: &ResolveContext<'_>, step: &Step) -> bool {
    let words = || step.words.iter().map(|&word| &context.document.text()[word]);
    let is_subject =
        |word: &str| context.skill.is_some_and(|it| word.split('[').next() == Some(name_of(it)));
    let mut installed = words().skip_while(|word| *word != "install");
    words().take(2).eq(["git", "clone"])
        || installed.any(|word| word.starts_with("git+") || is_subject(word))
}

/// The folder whose loss explains that of `to`, where a folder above it is still there.
fn lost_folder<'a>(context: &ResolveContext<'_>, to: &'a FileReference) -> Option<&'a Path> {
    let below_base = ancestors(&to.target).take_while(|at| !to.exists && key(at) != key(&to.base));
    let lost = below_base.take_while(|at| !context.project.files.exists(at)).last()?;
    (folder_of(lost) != to.base).then_some(lost)
}

/// What follows each slash, but for that of a leading `./`.
fn last_names(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
    let slashes = memchr::memchr_iter(b'/', text.as_bytes());
    let inner = slashes.filter(|&at| !text[..at].ends_with('.') || text[..at].ends_with(".."));
    let names = inner.filter_map(move |at| text[at + 1..].split(|c| !is_in_name(c)).next());
    names.map(|name| name.trim_end_matches('.')).filter(|name| name.contains('.'))
}
