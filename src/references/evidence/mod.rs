//! Weighs what speaks for and against each path that leads nowhere.

mod bundled;
mod made;
mod reading;
mod scales;
mod stale;

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::commands::Step;
use super::shapes::{has_file_extension, is_conventional};
use super::wording::Stance;
use super::{Evidence, FileReference, Form, ResolveContext, folders_present, is_placeholder};
use crate::vfs::paths::{ancestors, folder_of, is_within, key, name_of};
use reading::Reading;
use scales::{Scales, Tally};

/// How far from a path the name of the skill that has it may stand.
const REACH: usize = 160;

/// Sets the evidence of what is missing, and drops what is found only by chance.
pub(super) fn weigh(
    context: &ResolveContext<'_>,
    steps: &[Step],
    references: &mut Vec<FileReference>,
) {
    let is_open = |to: &FileReference| !to.exists && to.form != Form::Import;
    let readings: Vec<Option<Reading>> =
        references.iter().map(|to| is_open(to).then(|| Reading::of(context, steps, to))).collect();
    if readings.iter().any(Option::is_some) {
        let scales = Scales::new(context, steps, references, &readings);
        let weighed = |(to, reading): (&FileReference, &Option<Reading>)| match reading
            .as_ref()
            .filter(|_| to.form.is_plain())
        {
            Some(reading) if to.is_suspect => scales.weigh(to, reading),
            Some(_) => Evidence::Against,
            None => to.evidence,
        };
        let verdicts: Vec<Evidence> = references.iter().zip(&readings).map(weighed).collect();
        for (reference, evidence) in references.iter_mut().zip(verdicts) {
            reference.evidence = evidence;
        }
    }
    references.retain(|to| !to.exists || to.evidence >= Evidence::Corroborated);
}

/// Sets the evidence of links that lead nowhere. Of the others, only one to the same file has a say.
pub(super) fn weigh_links(context: &ResolveContext<'_>, links: Vec<&mut FileReference>) {
    let readings: Vec<Reading> = links.iter().map(|to| Reading::of(context, &[], to)).collect();
    let written = links.iter().zip(&readings).filter(|(_, reading)| reading.is_written_to);
    let outputs: FxHashSet<PathBuf> = written.map(|(to, _)| to.target.clone()).collect();
    for (to, reading) in links.into_iter().zip(&readings) {
        let is_output = to.spelling.is_none() && outputs.contains(&to.target);
        to.evidence = if is_output { Evidence::Against } else { of_link(context, to, reading) };
    }
}

fn of_link(context: &ResolveContext<'_>, to: &FileReference, reading: &Reading) -> Evidence {
    let ResolveContext { project, document, skill, is_about_project, .. } = *context;
    let path = &document.text()[to.span];
    let names_file = to.target.extension().is_some_and(|extension| extension.len() <= 8)
        || path.ends_with('/')
        || is_about_project
            && path.starts_with('.')
            && is_within(&to.target, &project.root)
            && project.files.exists(folder_of(&to.target));
    let leads_into_plugin = || {
        let in_plugin = |plugin| folders_present(project, plugin, path) > 0;
        path.starts_with('.')
            || is_conventional(path)
            || document.role.plugin.as_deref().is_some_and(in_plugin)
            || folders_present(project, &to.base, path) > 0
    };
    // A published prompt or agent links to files of the project that will install it.
    let is_for_another_project = !is_about_project
        && (skill.is_none() && (document.role.plugin.is_none() || !leads_into_plugin())
            || path.starts_with(".github/"));
    if to.spelling.is_some() {
        Evidence::Proven
    } else if !names_file
        || is_placeholder(path)
        || is_for_another_project
        || context.is_sample(to)
        || context.is_ignored(to)
        || reading.is_quoted
        || reading.stance == Stance::Illustrates
            && (reading.is_labelled_as_example || !context.has_folder(to))
            && !is_conventional(path)
    {
        Evidence::Against
    } else {
        Evidence::Proven
    }
}

impl Scales<'_> {
    fn weigh(&self, to: &FileReference, reading: &Reading) -> Evidence {
        let ResolveContext { project, .. } = *self.context;
        if self.is_cut_short(to)
            || !is_within(&to.target, &project.root) && !self.context.is_in_skill(&to.base)
        {
            return Evidence::Against;
        }
        if to.spelling.is_some() {
            return self.of_miscased(to, reading);
        }
        if reading.stance.accounts_for_absence() && !self.is_real_example(to, reading) {
            return Evidence::Against;
        }
        match self.in_favour(to, reading) {
            evidence if evidence > Evidence::Against && !self.is_rightly_absent(to, reading) => {
                evidence
            }
            _ => Evidence::Against,
        }
    }

    fn is_rightly_absent(&self, to: &FileReference, reading: &Reading) -> bool {
        let ResolveContext { project, document, .. } = *self.context;
        let path = &document.text()[to.span];
        let is_accounted_for = ancestors(&to.target).any(|at| {
            self.accounted_for.contains(key(at))
                && (at == to.target || !is_conventional(path) && !project.files.exists(at))
        });
        // A script's row often gives its path, and then how to call it from its own folder.
        let is_call_of_neighbour = path
            .strip_prefix("./")
            .is_some_and(|name| self.found_names.contains(&(reading.group, name)));
        // A path's end is short for one that the text gives in full.
        let is_short_form = to.form == Form::Path && self.endings.contains(path);
        let comment = document.markdown().html_at(to.span.start);
        is_accounted_for
            || is_call_of_neighbour
            || is_short_form
            || comment.is_some_and(|html| document.text()[html.span].starts_with("<!--"))
            || is_placeholder(path)
            || self.context.is_sample(to)
            || self.is_made_from_another(to)
            || self.context.is_ignored(to)
    }

    fn in_favour(&self, to: &FileReference, reading: &Reading) -> Evidence {
        let document = self.context.document;
        let path = &document.text()[to.span];
        let (group, section) =
            (self.groups.get(&reading.group), self.sections.get(&reading.section));
        let (group, section) =
            (group.copied().unwrap_or_default(), section.copied().unwrap_or_default());
        let is_among_examples = !group.mostly_resolves()
            && !self.is_real_example(to, reading)
            && (reading.lead.accounts_for_absence()
                && !(reading.stance == Stance::Runs && self.context.has_folder(to))
                || (section.is_of_examples() || group.examples > group.found)
                    && !reading.is_needed()
                    && !self.is_deep(to));
        // A text that is mostly examples teaches how such things are written.
        let teaches = self.whole.examples > self.whole.found.max(2);
        let is_in_block = document.markdown().code_block_at(to.span.start).is_some();
        let is_borne_out = if teaches && is_in_block && !self.context.has_folder(to)
            || self.is_about_authoring
                && !group.mostly_resolves()
                && (is_in_block || !reading.is_needed())
                && !(reading.stance == Stance::Runs && self.context.has_folder(to))
        {
            false
        } else if to.evidence == Evidence::Proven {
            true
        } else if self.context.is_in_skill(&to.base) && self.is_bundled(to, reading, group) {
            reading.opens_passage && group.is_sound() || !self.is_in_named_skill(to)
        } else {
            self.context.is_about_project && self.is_stale(to, reading, group)
        };
        match to.evidence {
            _ if is_borne_out && !is_among_examples => to.evidence.max(Evidence::Corroborated),
            _ if has_file_extension(path)
                && path.contains('/')
                && (self.context.is_about_project || is_conventional(path)) =>
            {
                Evidence::Shape
            }
            _ => Evidence::Against,
        }
    }

    /// Whether a pattern, a variable or a call goes on where the path seems to end. The folder
    /// before a project's `*` is whole.
    fn is_cut_short(&self, to: &FileReference) -> bool {
        let text = self.context.document.text();
        let path = &text[to.span];
        let mut after = text[to.span.end..].chars();
        match after.next() {
            Some('{' | '<' | '[' | '$' | '~') => true,
            Some('\\') => after.next() != Some('`'),
            Some('.') => self.is_code(to) && matches!(after.next(), Some('{' | '<' | '*' | '$')),
            Some('*') if self.is_code(to) => {
                to.form != Form::Path || !path.ends_with('/') || !self.context.has_folder(to)
            }
            Some('*') => !path.ends_with(char::is_alphanumeric),
            Some('(') => !path.contains('/'),
            // An image and its tag.
            Some(':') => {
                !has_file_extension(path)
                    && text[to.span.end + 1..].starts_with(char::is_alphabetic)
            }
            _ => false,
        }
    }

    fn of_miscased(&self, to: &FileReference, reading: &Reading) -> Evidence {
        let ResolveContext { document, is_about_project, .. } = *self.context;
        let path = &document.text()[to.span];
        let is_code = self.is_code(to);
        let is_path = if path.contains('/') {
            is_code || has_file_extension(path)
        } else {
            is_code && has_file_extension(path)
        };
        let is_ours =
            is_about_project || self.context.is_in_skill(&to.base) || to.form == Form::AnchoredPath;
        let is_said_otherwise = matches!(reading.stance, Stance::Denies | Stance::Elsewhere)
            || reading.lead == Stance::Illustrates && !self.is_real_example(to, reading)
            || reading.stance == Stance::Passes
                && !self.context.is_in_skill(&to.base)
                && document.markdown().code_block_at(to.span.start).is_none()
            || reading.stance.accounts_for_absence() && !path.trim_end_matches('/').contains('/');
        // Such as `SCRIPTS/`, which the text has defined.
        let is_variable = path.split_once('/').is_some_and(|(top, _)| {
            top.len() > 1 && top.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        }) && self.context.is_in_skill(&to.base);
        let is_skill_file = to.spelling.as_deref() == Some(&document.path);
        // A text that has both spellings side by side, or both of a bare name, means two things.
        let is_contrasted = to.spelling.as_deref().is_some_and(|real| {
            let text = document.text();
            let near = if path.contains('/') { &text[to.span.widened(text, REACH)] } else { text };
            name_of(real) != name_of(&to.target) && near.contains(name_of(real))
        });
        // Such as the folders that some language's projects should have git ignore.
        let is_one_of_others = !path.trim_end_matches('/').contains('/')
            && self.groups.get(&reading.group).is_some_and(|it| it.is_mostly_missing());
        if is_path
            && is_ours
            && !is_one_of_others
            && !(is_said_otherwise || is_variable || is_skill_file || is_contrasted)
        {
            Evidence::Proven
        } else {
            Evidence::Against
        }
    }

    /// Nobody makes up a path of which so many folders are real.
    fn is_deep(&self, to: &FileReference) -> bool {
        let ResolveContext { project, document, .. } = *self.context;
        self.context.has_folder(to)
            && folders_present(project, &to.base, &document.text()[to.span]) >= 3
    }

    /// "E.g." often points at real files, as its neighbours and the depth of its folder show.
    fn is_real_example(&self, to: &FileReference, reading: &Reading) -> bool {
        let document = self.context.document;
        let outweighs =
            |tally: Option<&Tally>| tally.is_some_and(|tally| tally.found > tally.examples);
        let is_in_block = document.markdown().code_block_at(to.span.start).is_some();
        reading.stance == Stance::Illustrates
            && self.context.has_folder(to)
            && if is_in_block {
                self.context.is_in_skill(&to.base)
                    && self.groups.get(&reading.group).is_some_and(|group| {
                        reading.opens_passage && group.found >= group.examples || group.is_sound()
                    })
            } else {
                let is_sound = || self.groups.get(&reading.group).is_some_and(|it| it.is_sound());
                outweighs(self.sections.get(&reading.section))
                    && (!reading.speaks_of_making && (self.is_deep(to) || is_sound())
                        || self.context.is_in_skill(&to.base)
                            && outweighs(self.groups.get(&reading.group)))
            }
    }
}
