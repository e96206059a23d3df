//! Weighs what speaks for and against each path that leads nowhere.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::commands::{Step, step_at};
use super::paths::has_file_extension;
use super::wording::{Sentence, Stance};
use super::{
    Evidence, FileReference, Form, Setting, folders_present, is_placeholder, is_template, mentions,
};
use crate::syntax::Span;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, is_markdown, is_within, name_of};
use crate::workspace::Kind;

/// How far from a path the name of the skill that has it may stand.
const REACH: usize = 160;

/// What the text says of one path.
struct Reading {
    stance: Stance,
    /// What the introduction of its list, column or block says.
    lead: Stance,
    opens_passage: bool,
    is_locative: bool,
    /// Whether it is in words that the model is given to write.
    is_quoted: bool,
    is_labelled_as_example: bool,
    /// Whether the sentence is about something else that is written with slashes.
    names_no_file: bool,
    group: usize,
    section: usize,
}

/// The paths of a list, a section or a document.
#[derive(Default, Clone, Copy)]
struct Tally {
    found: usize,
    missing: usize,
    examples: usize,
}

struct Scales<'a> {
    setting: &'a Setting<'a>,
    groups: FxHashMap<usize, Tally>,
    sections: FxHashMap<usize, Tally>,
    whole: Tally,
    /// The paths into the project, rather than into the skill.
    project_paths: Tally,
    /// The extensions of the files that are found, by group.
    extensions: FxHashSet<(usize, &'a OsStr)>,
    /// What some step writes, or allows to be absent.
    accounted_for: FxHashSet<&'a Path>,
    /// Whether the text runs scripts that no skill would bundle, or fetches a repository.
    works_elsewhere: bool,
}

/// Sets the evidence of what is missing, and drops what is found only by chance.
pub(super) fn weigh(setting: &Setting<'_>, steps: &[Step], references: &mut Vec<FileReference>) {
    let is_open = |to: &FileReference| !to.exists && to.form != Form::Import;
    let readings: Vec<Option<Reading>> =
        references.iter().map(|to| is_open(to).then(|| Reading::of(setting, steps, to))).collect();
    if readings.iter().any(Option::is_some) {
        let scales = Scales::new(setting, steps, references, &readings);
        let weighed = |(to, reading): (&FileReference, &Option<Reading>)| {
            reading.as_ref().map_or(to.evidence, |reading| scales.weigh(to, reading))
        };
        let verdicts: Vec<Evidence> = references.iter().zip(&readings).map(weighed).collect();
        for (reference, evidence) in references.iter_mut().zip(verdicts) {
            reference.evidence = evidence;
        }
    }
    references.retain(|to| !to.exists || to.evidence >= Evidence::Corroborated);
}

fn group_and_section(setting: &Setting<'_>, offset: usize) -> (usize, usize) {
    let markdown = setting.document.markdown();
    (
        markdown.passage_at(offset).map_or(offset, |passage| passage.group),
        markdown.heading_above(offset).map_or(0, |heading| heading.span.end),
    )
}

impl Reading {
    fn of(setting: &Setting<'_>, steps: &[Step], to: &FileReference) -> Reading {
        let (text, markdown) = (setting.document.text(), setting.document.markdown());
        let sentence = Sentence::around(text, markdown, to.whole);
        let in_command = step_at(steps, to.span.start).map(|step| step.stance(text, to.span.start));
        let stance = match (markdown.code_block_at(to.span.start), in_command, sentence.stance()) {
            (Some(_), Some(stance), _) => stance,
            // A remark in code may point at a file, but sample Markdown is only a sample.
            (Some(block), None, Stance::Uses) if sentence.has(&["see"]) && !block.is_prose() => {
                Stance::Uses
            }
            (Some(block), None, _)
                if to.evidence == Evidence::Proven && block.language == "text" =>
            {
                Stance::Neutral
            }
            (Some(_), None, _) => Stance::Illustrates,
            (None, _, Stance::Illustrates) if to.form == Form::Link && sentence.is_indefinite() => {
                Stance::Neutral
            }
            (None, Some(Stance::Runs), Stance::Writes | Stance::Illustrates) => Stance::Runs,
            (None, Some(stance), said) if !said.accounts_for_absence() => stance,
            (None, _, said) => said,
        };
        let lead = markdown.passage_at(to.span.start).and_then(|passage| passage.lead);
        let lead = match lead
            .map(|lead| Sentence::of_lead(text, markdown, lead).stance_on_what_follows())
        {
            _ if sentence.stance() == Stance::Illustrates
                && markdown.code_block_at(to.span.start).is_none() =>
            {
                Stance::Illustrates
            }
            Some(Stance::Tests | Stance::Writes | Stance::Denies)
                if matches!(stance, Stance::Runs | Stance::Uses) =>
            {
                Stance::Neutral
            }
            lead => lead.unwrap_or(Stance::Neutral),
        };
        let (group, section) = group_and_section(setting, to.span.start);
        Reading {
            stance,
            lead,
            opens_passage: sentence.opens_passage
                && stance != Stance::Passes
                && !text[..to.span.start].trim_end_matches(' ').ends_with('─'),
            is_labelled_as_example: sentence.is_labelled_as_example(),
            is_quoted: {
                let (before, _) = to.whole.neighbours(text, REACH);
                before.contains(": \"") && before.matches('"').count() % 2 == 1
            },
            is_locative: sentence.is_locative(),
            names_no_file: sentence.has(&[
                "branch", "branches", "import", "imports", "label", "labels", "route", "url",
                "endpoint",
            ]),
            group,
            section,
        }
    }

    fn is_needed(&self) -> bool {
        matches!(self.stance, Stance::Runs | Stance::Uses)
    }
}

impl Tally {
    fn is_of_examples(self) -> bool {
        self.examples > self.found && self.examples * 2 > self.missing
    }

    /// Whether the others of a list bear out one that is missing.
    fn mostly_resolves(self) -> bool {
        self.found > 0 && self.found >= self.missing
    }
}

impl<'a> Scales<'a> {
    fn new(
        setting: &'a Setting<'a>,
        steps: &[Step],
        references: &'a [FileReference],
        readings: &[Option<Reading>],
    ) -> Scales<'a> {
        let text = setting.document.text();
        let clones = |step: &Step| matches!(step.words[..], [git, clone, ..] if &text[git] == "git" && &text[clone] == "clone");
        // A skill about a tool runs the scripts in that tool's repository.
        let installs_subject = |step: &Step| {
            let mut words =
                step.words.iter().map(|&word| &text[word]).skip_while(|word| *word != "install");
            words.any(|word| {
                word.starts_with("git+")
                    || setting
                        .skill
                        .is_some_and(|skill| word.split('[').next() == Some(name_of(skill)))
            })
        };
        let mut scales = Scales {
            setting,
            groups: FxHashMap::default(),
            sections: FxHashMap::default(),
            whole: Tally::default(),
            project_paths: Tally::default(),
            extensions: FxHashSet::default(),
            accounted_for: FxHashSet::default(),
            works_elsewhere: steps.iter().any(|step| clones(step) || installs_subject(step)),
        };
        let (mut counted, mut needed) = (FxHashSet::default(), FxHashMap::default());
        for (to, reading) in references.iter().zip(readings) {
            let (path, stance) = (&text[to.span], reading.as_ref().map(|reading| reading.stance));
            let (group, section) = group_and_section(setting, to.span.start);
            let is_file = has_file_extension(path);
            // What the text has needed twice already is not something that a later step makes.
            let times_needed: &mut usize = needed.entry(&to.target).or_default();
            match stance.filter(|_| to.form != Form::Link) {
                Some(Stance::Runs | Stance::Uses) => *times_needed += 1,
                Some(Stance::Writes | Stance::Elsewhere) if *times_needed > 1 => {}
                // To write a file in a folder is not to make the folder.
                Some(Stance::Writes)
                    if !is_file
                        && reading.as_ref().is_some_and(|said| said.is_locative)
                        && scales.has_folder(to) => {}
                Some(Stance::Writes | Stance::Tests | Stance::Elsewhere) => {
                    _ = scales.accounted_for.insert(&to.target);
                }
                _ => {}
            }
            scales.works_elsewhere |= stance == Some(Stance::Runs)
                && is_file
                && to.form == Form::Path
                && !is_conventional(path)
                && !is_placeholder(path)
                && folders_present(setting.project, &to.base, path) == 0
                && path.contains('/');
            let count = |tally: &mut Tally| match stance {
                None if setting.is_about_project || to.evidence > Evidence::Shape => {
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
            if counted.insert((group, &to.target)) && !path.is_empty() {
                count(&mut scales.whole);
                count(scales.groups.entry(group).or_default());
                count(scales.sections.entry(section).or_default());
                scales.extensions.extend(
                    to.target.extension().filter(|_| to.exists).map(|found| (group, found)),
                );
            }
            let is_bundled = setting.is_in_skill(&to.base) && (to.exists || is_conventional(path));
            if !is_bundled && path.contains('/') && counted.insert((usize::MAX, &to.target)) {
                count(&mut scales.project_paths);
            }
        }
        scales
    }

    fn weigh(&self, to: &FileReference, reading: &Reading) -> Evidence {
        let Setting { project, document, .. } = *self.setting;
        let (text, path) = (document.text(), &document.text()[to.span]);
        if to.form == Form::Link {
            return self.of_link(to, reading);
        }
        let is_cut_short = text[to.span.end..].starts_with(['{', '<', '[', '$', '\\'])
            || text[to.span.end..].starts_with('*')
                && (document.markdown().is_code(to.span.start)
                    || !path.ends_with(char::is_alphanumeric))
            || text[to.span.end..].starts_with('(') && !path.contains('/');
        if is_cut_short
            || !is_within(&to.target, &project.root) && !self.setting.is_in_skill(&to.base)
        {
            return Evidence::Against;
        }
        if to.spelling.is_some() {
            return self.of_miscased(to, reading);
        }
        let is_accounted_for = to.target.ancestors().any(|at| {
            self.accounted_for.contains(at)
                && (at == to.target || !is_conventional(path) && !project.files.exists(at))
        });
        if reading.stance.accounts_for_absence() && !self.is_real_example(to, reading)
            || is_accounted_for
            || self.is_made_from_another(to)
            || is_placeholder(path)
            || is_template(project, document)
            || self.is_ignored(to)
        {
            return Evidence::Against;
        }
        let (group, section) =
            (self.groups.get(&reading.group), self.sections.get(&reading.section));
        let (group, section) =
            (group.copied().unwrap_or_default(), section.copied().unwrap_or_default());
        let is_among_examples = !group.mostly_resolves()
            && !self.is_real_example(to, reading)
            && (reading.lead.accounts_for_absence()
                && !(reading.stance == Stance::Runs && self.has_folder(to))
                || (section.is_of_examples() || group.examples > group.found)
                    && !reading.is_needed());
        // A text that is mostly examples teaches how such things are written.
        let teaches = self.whole.examples > self.whole.found.max(2);
        let is_in_block = document.markdown().code_block_at(to.span.start).is_some();
        let is_borne_out = if teaches && is_in_block && !self.has_folder(to)
            || self.setting.is_about_authoring()
                && !group.mostly_resolves()
                && (is_in_block || !reading.is_needed())
        {
            false
        } else if to.evidence == Evidence::Proven {
            true
        } else if self.setting.is_in_skill(&to.base) && self.is_bundled(to, reading, group) {
            !self.is_in_named_skill(to)
        } else {
            self.setting.is_about_project && self.is_stale(to, reading, group)
        };
        match to.evidence {
            _ if is_borne_out && !is_among_examples => to.evidence.max(Evidence::Corroborated),
            _ if has_file_extension(path)
                && path.contains('/')
                && (self.setting.is_about_project || is_conventional(path)) =>
            {
                Evidence::Shape
            }
            _ => Evidence::Against,
        }
    }

    fn of_link(&self, to: &FileReference, reading: &Reading) -> Evidence {
        let Setting { project, document, skill, is_about_project, .. } = *self.setting;
        let path = &document.text()[to.span];
        let names_file = to.target.extension().is_some_and(|extension| extension.len() <= 8)
            || path.ends_with('/');
        // A published prompt or agent links to files of the project that will install it.
        let is_for_another_project =
            skill.is_none() && !is_about_project && document.place.plugin.is_none();
        if to.spelling.is_some() {
            Evidence::Proven
        } else if !names_file
            || is_placeholder(path)
            || is_for_another_project
            || is_template(project, document)
            || self.is_ignored(to)
            || reading.is_quoted
            || reading.stance == Stance::Illustrates
                && (reading.is_labelled_as_example || !self.has_folder(to))
                && !is_conventional(path)
        {
            Evidence::Against
        } else {
            Evidence::Proven
        }
    }

    fn of_miscased(&self, to: &FileReference, reading: &Reading) -> Evidence {
        let Setting { document, is_about_project, .. } = *self.setting;
        let path = &document.text()[to.span];
        let is_code = document.markdown().is_code(to.span.start);
        let is_path = if path.contains('/') {
            is_code || has_file_extension(path)
        } else {
            is_code && has_file_extension(path)
        };
        let is_ours =
            is_about_project || self.setting.is_in_skill(&to.base) || to.form == Form::AnchoredPath;
        let is_said_otherwise = matches!(reading.stance, Stance::Denies | Stance::Elsewhere)
            || reading.lead == Stance::Illustrates && !self.is_real_example(to, reading)
            || reading.stance == Stance::Passes
                && !self.setting.is_in_skill(&to.base)
                && document.markdown().code_block_at(to.span.start).is_none()
            || reading.stance.accounts_for_absence() && !path.trim_end_matches('/').contains('/');
        let is_skill_file = to.spelling.as_deref() == Some(&document.path);
        if is_path && is_ours && !is_said_otherwise && !is_skill_file {
            Evidence::Proven
        } else {
            Evidence::Against
        }
    }

    /// "E.g." often points at real files, as its neighbours and the depth of its folder show.
    fn is_real_example(&self, to: &FileReference, reading: &Reading) -> bool {
        let Setting { project, document, .. } = *self.setting;
        let outweighs =
            |tally: Option<&Tally>| tally.is_some_and(|tally| tally.found > tally.examples);
        let is_deep = || folders_present(project, &to.base, &document.text()[to.span]) >= 3;
        let is_in_block = document.markdown().code_block_at(to.span.start).is_some();
        reading.stance == Stance::Illustrates
            && self.has_folder(to)
            && if is_in_block {
                self.setting.is_in_skill(&to.base)
                    && reading.opens_passage
                    && self
                        .groups
                        .get(&reading.group)
                        .is_some_and(|group| group.found >= group.examples)
            } else {
                outweighs(self.sections.get(&reading.section))
                    && (is_deep()
                        || self.setting.is_in_skill(&to.base)
                            && outweighs(self.groups.get(&reading.group)))
            }
    }

    /// Whether a path from the skill's folder means a file that should come with the skill.
    fn is_bundled(&self, to: &FileReference, reading: &Reading, group: Tally) -> bool {
        let Setting { project, document, skill, .. } = *self.setting;
        let path = document.text()[to.span].trim_start_matches("./");
        let has_like_neighbour = || {
            group.mostly_resolves()
                && to
                    .target
                    .extension()
                    .is_some_and(|own| self.extensions.contains(&(reading.group, own)))
        };
        let is_code = document.markdown().is_code(to.span.start);
        let Some((first, _)) = path.split_once('/') else {
            let is_anchored =
                to.form == Form::AnchoredPath || document.text()[to.span].starts_with("./");
            return has_file_extension(path)
                && (has_like_neighbour()
                    && (reading.opens_passage
                        || reading.stance == Stance::Uses && is_markdown(&to.target))
                    && !is_well_known(path)
                    || is_anchored
                        && is_markdown(&to.target)
                        && reading.stance == Stance::Uses
                        && !is_well_known(path));
        };
        if !has_file_extension(path) {
            return first == "scripts"
                && reading.stance == Stance::Runs
                && self.has_folder(to)
                && !path.ends_with('/')
                && is_code;
        }
        let has_moved = || {
            let namesakes = project.files_named(name_of(&to.target));
            namesakes.iter().any(|found| {
                skill.is_some_and(|skill| is_within(found, skill) && skill != project.root)
            })
        };
        let is_listed_as_bundled = || {
            let heading = document.markdown().heading_above(to.span.start);
            let title = heading.map(|heading| heading.title.to_lowercase()).unwrap_or_default();
            reading.opens_passage
                && ["resource", "script", "asset", "bundled"]
                    .iter()
                    .any(|word| title.contains(word))
        };
        if to.form == Form::AnchoredPath && reading.is_needed() {
            return true;
        }
        let is_main = document.kind() == Kind::Skill;
        let has_top_folder = folders_present(project, &to.base, path) > 0;
        match first {
            "references" | "reference" => reading.stance != Stance::Passes || has_top_folder,
            ".." => {
                has_top_folder
                    && self.has_folder(to)
                    && is_markdown(&to.target)
                    && (reading.is_needed() || group.mostly_resolves())
            }
            _ if has_top_folder && skill == Some(&project.root) && !is_conventional(path) => {
                self.has_folder(to) && is_main && (reading.is_needed() || group.mostly_resolves())
            }
            _ if has_top_folder => {
                (is_main || reading.is_needed())
                    && (self.has_folder(to) || is_conventional(path) || has_moved())
                    && (reading.stance != Stance::Passes || self.has_folder(to) && group.found > 0)
            }
            _ if !is_main => false,
            "scripts" | "assets" | "resources" => {
                has_moved()
                    || has_like_neighbour()
                    || is_listed_as_bundled()
                    || reading.is_needed() && !self.works_elsewhere
            }
            "templates" | "examples" | "prompts" | "rules" | "workflows" => {
                has_moved()
                    || is_markdown(&to.target)
                        && (reading.stance == Stance::Uses || group.mostly_resolves())
            }
            _ => false,
        }
    }

    /// Whether a path means a file or a folder of this project.
    fn is_stale(&self, to: &FileReference, reading: &Reading, group: Tally) -> bool {
        let Setting { project, document, .. } = *self.setting;
        let written = &document.text()[to.span];
        let path = written.trim_start_matches("./").trim_end_matches('/');
        let is_code = document.markdown().is_code(to.span.start);
        let present = folders_present(project, &to.base, written);
        let has_folder = present > 0 && self.has_folder(to) || self.has_folder_elsewhere(path);
        let has_moved = || {
            path.contains('/')
                && !is_well_known(name_of(&to.target))
                && project.files_named(name_of(&to.target)).len() == 1
        };
        let is_host = path
            .split_once('/')
            .is_some_and(|(first, _)| first.trim_start_matches('.').contains('.'));
        let Tally { found, missing, .. } = self.project_paths;
        // A skill or a rule that was copied in speaks of projects in general.
        let is_grounded = found * 2 >= missing
            || missing <= 2 && has_folder
            || document.kind() == Kind::Instructions && missing <= 3;
        let is_in_list = group.mostly_resolves() && reading.opens_passage;
        let is_told =
            reading.is_needed() && matches!(document.kind(), Kind::Instructions | Kind::Imported);
        let name = name_of(&to.target);
        // A test that is passed to a runner stands for the one in hand.
        let is_any_operand = reading.stance == Stance::Passes
            && (present < 2
                || !has_folder
                || ["test", "spec"].iter().any(|part| path.contains(part)));
        let is_personal =
            name.contains(".local") || path.starts_with('.') && name.starts_with("settings.");
        let is_next_door = path.starts_with("..") && present == 0;
        if is_host
            || !is_code
                && present == 0
                && path.contains('/')
                && (!is_told || path.starts_with(char::is_uppercase))
            || is_any_operand
            || is_personal
            || is_next_door && !has_moved()
        {
            false
        } else if !path.contains('/') && !written.ends_with('/') {
            let has_like_neighbour = to
                .target
                .extension()
                .is_some_and(|own| self.extensions.contains(&(reading.group, own)));
            let is_document = is_markdown(&to.target) && path.starts_with(char::is_uppercase);
            is_grounded
                && !path.starts_with('.')
                && !is_well_known(path)
                && (is_code && is_in_list && has_like_neighbour
                    || is_told
                        && (reading.stance == Stance::Runs && written.starts_with("./")
                            || is_document))
        } else if has_file_extension(path) {
            has_moved() && (present > 0 || is_grounded || document.kind() == Kind::Instructions)
                || is_grounded
                    && (has_folder
                        || present > 1
                        || is_in_list
                        || is_told
                        || present > 0 && found > missing)
        } else if !is_code || !is_grounded {
            false
        } else if written.ends_with('/') {
            path.contains('/') && (has_folder || present > 1)
                || !path.starts_with('.')
                    && (is_in_list
                        || path.contains('/')
                            && document.kind() == Kind::Instructions
                            && found > 2 * missing)
        } else {
            let is_deep = present > 1
                || reading.is_locative
                || is_in_list
                || reading.stance == Stance::Runs
                || self.has_few_suffixes(folder_of(&to.target));
            present > 0
                && self.has_folder(to)
                && is_deep
                && name_of(&to.base) != "skills"
                && !reading.names_no_file
                && !self.is_module(to)
        }
    }

    fn has_folder(&self, to: &FileReference) -> bool {
        let folder = folder_of(&to.target);
        folder != to.base && self.setting.project.files.exists(folder)
    }

    /// Whether some package has the path's folders, of which there are at least two.
    fn has_folder_elsewhere(&self, path: &str) -> bool {
        let folder = folder_of(Path::new(path));
        let namesakes = || self.setting.project.files_named(name_of(folder));
        folder.components().count() > 1 && namesakes().iter().any(|found| found.ends_with(folder))
    }

    /// As a folder of packages or of programs has.
    fn has_few_suffixes(&self, folder: &Path) -> bool {
        let entries = self.setting.project.files.entries(folder);
        let suffixed = entries.iter().filter(|entry| Path::new(&entry.name).extension().is_some());
        suffixed.count() * 2 < entries.len()
    }

    /// Whether it is a file's path without the suffix, as in an import.
    fn is_module(&self, to: &FileReference) -> bool {
        let stem = format!("{}.", name_of(&to.target).split('.').next().unwrap_or_default());
        let entries = self.setting.project.files.entries(folder_of(&to.target));
        entries.iter().any(|entry| entry.name.to_string_lossy().starts_with(&stem))
    }

    /// Whether it is compiled from a TypeScript file, or is each person's copy of a sample.
    fn is_made_from_another(&self, to: &FileReference) -> bool {
        let Setting { project, document, .. } = *self.setting;
        let (name, path) = (name_of(&to.target), document.text()[to.span].trim_start_matches("./"));
        let has_sample = |ending: &&str| {
            project.files.exists(&to.target.with_file_name(format!("{name}.{ending}")))
        };
        let has_source = |ending: &&str| {
            let source = Path::new(path).with_extension(ending);
            project.files_named(name_of(&source)).iter().any(|found| found.ends_with(&source))
        };
        ["example", "sample", "template"].iter().any(has_sample)
            || name.ends_with(".js")
                && !self.has_folder(to)
                && path.contains('/')
                && ["ts", "tsx"].iter().any(has_source)
    }

    /// Whether git ignores it from any folder that it may start from.
    fn is_ignored(&self, to: &FileReference) -> bool {
        let Setting { project, document, is_about_project, .. } = *self.setting;
        let path = &document.text()[to.span];
        let others =
            self.setting.working.iter().filter(|_| is_about_project && to.form == Form::Path);
        let mut targets = others.map(|base| normalize(&base.join(path))).chain([to.target.clone()]);
        let is_ignored = |target: PathBuf| {
            project.is_ignored(&target)
                || !has_file_extension(path) && project.is_ignored(&target.join("any"))
        };
        path.split('/').any(|part| matches!(part, "node_modules" | ".git"))
            || targets.any(is_ignored)
    }

    /// Whether a skill that is named nearby has the file, as in "see `x` in the y skill".
    fn is_in_named_skill(&self, to: &FileReference) -> bool {
        let Setting { project, document, .. } = *self.setting;
        let text = document.text();
        let around = Span::new(
            text.ceil_char_boundary(to.span.start.saturating_sub(REACH)),
            text.floor_char_boundary(to.span.end + REACH),
        );
        let mut named = mentions::words(text, around)
            .filter_map(|word| project.index.skill_near(&text[word], &document.path));
        let (before, after) = to.span.neighbours(text, REACH);
        let is_theirs = before.trim_end_matches([' ', '`']).ends_with("skill's")
            && !before.to_lowercase().contains("this skill")
            || after.trim_start_matches('`').starts_with(" in the `");
        is_theirs || named.any(|skill| project.files.exists(&skill.folder().join(&text[to.span])))
    }
}

/// Whether it starts in a folder that means "bundled" even when the skill has none of that name.
pub(super) fn is_conventional(path: &str) -> bool {
    let first = path.trim_start_matches("./").split('/').next();
    matches!(first, Some("references" | "reference" | "resources" | "scripts" | "assets"))
}

/// Whether nearly any project may have a file of this name.
fn is_well_known(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    matches!(
        stem.as_str(),
        "readme"
            | "agents"
            | "claude"
            | "gemini"
            | "skill"
            | "index"
            | "main"
            | "mod"
            | "package"
            | "config"
            | "settings"
            | "utils"
            | "types"
    )
}
