//! What the text says of one path: in its sentence, its command and its introduction.

use super::REACH;
use crate::references::commands::{Step, step_at};
use crate::references::shapes::is_source;
use crate::references::wording::{Sentence, Stance};
use crate::references::{Evidence, FileReference, Form, ResolveContext};
use crate::syntax::Span;

pub(super) struct Reading {
    pub stance: Stance,
    /// What the introduction of its list, column or block says.
    pub lead: Stance,
    pub opens_passage: bool,
    /// Whether it ends an item of a list, after the label that says what it is for.
    pub closes_item: bool,
    pub is_locative: bool,
    /// As in "Save the report to `x`".
    pub is_written_to: bool,
    /// Whether a command writes it, or it is the very object or destination of such a verb.
    pub is_surely_written: bool,
    pub states_place: bool,
    /// Whether the reader is referred to it, as to a further page of the same text.
    pub is_cited: bool,
    pub is_placed_in_skill: bool,
    /// Whether the address of a repository, or a folder in the home, comes just before it.
    pub follows_other_root: bool,
    /// Whether it is in words that the model is given to write.
    pub is_quoted: bool,
    pub is_labelled_as_example: bool,
    /// As in "Script: `x`".
    pub is_labelled_as_script: bool,
    /// Whether the sentence is about what a build or a program makes.
    pub speaks_of_output: bool,
    /// Whether the sentence is about how to name a new thing, or where to put it.
    pub speaks_of_making: bool,
    /// Whether the sentence is about something else that is written with slashes.
    pub names_no_file: bool,
    pub group: usize,
    pub section: usize,
}

impl Reading {
    pub(super) fn of(context: &ResolveContext<'_>, steps: &[Step], to: &FileReference) -> Reading {
        let (text, markdown) = (context.document.text(), context.document.markdown());
        let sentence = Sentence::around(text, markdown, to.whole);
        let in_command = step_at(steps, to.span.start).map(|step| step.stance(text, to.span.start));
        let said = context.stance(&sentence);
        let stance = stance_of(context, to, &sentence, said, in_command);
        let lead = markdown.passage_at(to.span.start).and_then(|passage| passage.lead);
        let lead = lead.map(|lead| Sentence::of_lead(text, markdown, lead));
        let lead = match lead.map(|lead| lead.stance_on_what_follows(context.stance(&lead))) {
            _ if said == Stance::Illustrates && markdown.code_block_at(to.span.start).is_none() => {
                Stance::Illustrates
            }
            Some(Stance::Tests | Stance::Writes | Stance::Denies)
                if matches!(stance, Stance::Runs | Stance::Uses) =>
            {
                Stance::Neutral
            }
            lead => lead.unwrap_or(Stance::Neutral),
        };
        let (group, section) = group_and_section(context, to.span.start);
        Reading {
            stance,
            lead,
            opens_passage: sentence.opens_passage
                && stance != Stance::Passes
                && !text[..to.span.start].trim_end_matches(' ').ends_with('─'),
            closes_item: sentence.is_at_end()
                && markdown.code_span_at(to.span.start).is_some_and(|code| code.in_list),
            is_labelled_as_example: sentence.is_labelled_as_example(),
            is_labelled_as_script: sentence.is_labelled("script"),
            is_quoted: {
                let (before, _) = to.whole.neighbours(text, REACH);
                let opening = before.rfind('"').filter(|_| before.matches('"').count() % 2 == 1);
                let is_in_words = |at: usize| before[at..].contains(' ') && in_command.is_none();
                opening.is_some_and(|at| {
                    before[..at].ends_with(": ") && to.form == Form::Link || is_in_words(at)
                })
            },
            speaks_of_output: sentence.has(&[
                "generated",
                "regenerated",
                "compiled",
                "built",
                "bundle",
                "bundled",
                "persists",
                "persisted",
                "cache",
                "caches",
                "cached",
            ]),
            speaks_of_making: sentence
                .has(&["create", "new", "name", "named", "filename", "go", "goes", "put"]),
            states_place: sentence.states_place(),
            is_written_to: stance == Stance::Writes
                && sentence.is_after(&["to", "into"])
                && sentence.has(&["save", "saved", "write", "written"]),
            is_surely_written: stance == Stance::Writes
                && (in_command.is_some() || sentence.names_output()),
            is_locative: sentence.is_locative(),
            is_placed_in_skill: sentence.places_in_skill() && !text[to.span].contains('/'),
            follows_other_root: {
                let (before, _) = to.whole.neighbours(text, REACH);
                let clause = before.rsplit(". ").next().unwrap_or_default();
                clause.contains("://github.com/") || clause.contains("`~/")
            },
            is_cited: (sentence.is_citation()
                || sentence.is_further_reading() && is_named_as_page(&text[to.span]))
                && !sentence.has(&["root", "repo", "repository"]),
            names_no_file: sentence.has(&[
                "branch", "branches", "import", "imports", "label", "labels", "route", "url",
                "endpoint",
            ]),
            group,
            section,
        }
    }

    pub(super) fn is_needed(&self) -> bool {
        matches!(self.stance, Stance::Runs | Stance::Uses)
    }
}

/// What its sentence has `said` and what its command does with it, judged by where it stands.
fn stance_of(
    context: &ResolveContext<'_>,
    to: &FileReference,
    sentence: &Sentence<'_>,
    said: Stance,
    in_command: Option<Stance>,
) -> Stance {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    match (markdown.code_block_at(to.span.start), in_command, said) {
        (Some(block), ..) if is_page_set_apart(context, block.content, to) => Stance::Neutral,
        (Some(_), Some(stance), _) => stance,
        // A remark in code may point at a file, but sample Markdown is only a sample.
        (Some(block), None, Stance::Uses) if sentence.has(&["see"]) && !block.is_prose() => {
            Stance::Uses
        }
        (Some(block), None, _) if to.evidence == Evidence::Proven && block.language == "text" => {
            Stance::Neutral
        }
        (Some(_), None, _) => Stance::Illustrates,
        // A link that is set as code shows how to write one.
        (None, ..) if to.form == Form::Path && text[..to.span.start].ends_with("](") => {
            Stance::Illustrates
        }
        (None, _, Stance::Illustrates) if to.form == Form::Link && sentence.is_indefinite() => {
            Stance::Neutral
        }
        (None, None, Stance::Neutral)
            if sentence.opens_passage && is_said_to_be_ignored(text, to) =>
        {
            Stance::Writes
        }
        (None, None, Stance::Neutral | Stance::Uses) if sentence.is_doubted_next() => Stance::Tests,
        (None, None, Stance::Neutral) if sentence.opens_passage && is_caption(text, to) => {
            Stance::Illustrates
        }
        (None, Some(Stance::Runs), Stance::Writes | Stance::Illustrates) => Stance::Runs,
        // What is written "in" a source file is added to one that is there.
        (None, None, Stance::Writes) if sentence.is_inside() && is_source(&to.target) => {
            Stance::Neutral
        }
        (None, Some(stance), said) if !said.accounts_for_absence() => stance,
        (None, _, _)
            if !context.is_about_project && to.form == Form::Path && sentence.is_anothers() =>
        {
            Stance::Elsewhere
        }
        (None, _, said) => said,
    }
}

/// A name in capitals is more often that of a project's own document.
fn is_named_as_page(path: &str) -> bool {
    path.starts_with(char::is_lowercase) || path.contains("REFERENCE")
}

/// Whether a code block holds nothing but the path of one of the skill's references.
fn is_page_set_apart(context: &ResolveContext<'_>, block: Span, to: &FileReference) -> bool {
    let text = context.document.text();
    block.trimmed(text) == to.span
        && text[to.span].starts_with("references/")
        && context.is_in_skill(&to.base)
}

/// Whether the next cell of its row says that git does not keep it.
fn is_said_to_be_ignored(text: &str, to: &FileReference) -> bool {
    let (_, after) = to.whole.neighbours(text, REACH);
    let cell = after.split('|').nth(1).unwrap_or_default();
    cell.contains("gitignored") || cell.contains("git-ignored")
}

/// Whether it only heads a code block, which shows what a note or a setting of that name would hold.
fn is_caption(text: &str, to: &FileReference) -> bool {
    let rest = text[to.whole.end..].trim_start_matches(['`', '*']).strip_prefix(':');
    let next = rest.map(|rest| rest.trim_start_matches('*').trim_start());
    !is_source(&to.target) && next.is_some_and(|next| next.starts_with("```"))
}

pub(super) fn group_and_section(context: &ResolveContext<'_>, offset: usize) -> (usize, usize) {
    let markdown = context.document.markdown();
    (
        markdown.passage_at(offset).map_or(offset, |passage| passage.group),
        markdown.heading_above(offset).map_or(0, |heading| heading.span.end),
    )
}
