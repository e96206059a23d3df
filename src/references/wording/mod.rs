//! What a sentence says of a path or a name in it. Only the words that govern it count: in "If the
//! build fails, read `x`" that is "read", and the condition is beside the point.

mod stance;
mod words;

use crate::syntax::Span;
use crate::syntax::markdown::Markdown;
pub(super) use stance::Stance;
use words::{CODE, Word, words};

/// How far a sentence is read on each side, so that a huge one costs no more than a long one.
const REACH: usize = 240;
/// The words of "the file does not exist".
const CONDITION: usize = 5;

/// The sentence around a span, in lower case and without what is in code spans.
pub(super) struct Sentence<'a> {
    /// Nearest first.
    before: Vec<Word<'a>>,
    after: Vec<Word<'a>>,
    /// The first words after an "if" that opens the next sentence of the passage.
    condition: Vec<Word<'a>>,
    /// Whether nothing but markup comes before the span in its passage.
    pub opens_passage: bool,
}

/// What makes a repository or a project another one.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "your", "their", "user's", "target", "upstream", "other", "another", "that", "consumer",
    "consuming", "downstream", "sibling", "separate", "external", "cloned", "generated", "new",
    "host", "official",
];

impl<'a> Sentence<'a> {
    pub(super) fn around(text: &'a str, markdown: &Markdown, span: Span) -> Sentence<'a> {
        let span = markdown.code_span_at(span.start).map_or(span, |code| code.span);
        let passage = match markdown.code_block_at(span.start) {
            Some(_) => {
                let (before, after) = span.neighbours(text, REACH);
                Span::new(span.start - before.len(), span.end + after.len())
            }
            None => markdown.passage_at(span.start).map_or(span, |passage| passage.span),
        };
        let start = text.ceil_char_boundary(passage.start.max(span.start.saturating_sub(REACH)));
        let end = text.floor_char_boundary(passage.end.min(span.end + REACH));
        let mut before: Vec<_> = words(text, markdown, Span::new(start, span.start)).collect();
        let opens_passage = before.iter().all(|word| word == CODE || word == ",");
        before.reverse();
        before.truncate(before.iter().position(|word| word == ".").unwrap_or(before.len()));
        let mut rest = words(text, markdown, Span::new(span.end, end));
        let after = rest.by_ref().take_while(|word| word != ".").collect();
        let condition = match rest.next().as_deref() {
            Some("if") => rest.take(CONDITION).collect(),
            _ => Vec::new(),
        };
        Sentence { before, after, condition, opens_passage }
    }

    /// The last sentence of a passage that introduces a list, a column or a block.
    pub(super) fn of_lead(text: &'a str, markdown: &Markdown, lead: Span) -> Sentence<'a> {
        let start = text.ceil_char_boundary(lead.start.max(lead.end.saturating_sub(REACH)));
        let all: Vec<_> = words(text, markdown, Span::new(start, lead.end)).collect();
        let last = all.into_iter().rev().skip_while(|word| word == ".");
        let before = last.take_while(|word| word != ".").collect();
        Sentence { before, after: Vec::new(), condition: Vec::new(), opens_passage: false }
    }

    pub(super) fn has(&self, wanted: &[&str]) -> bool {
        self.before.iter().chain(&self.after).any(|word| wanted.contains(&word.as_ref()))
    }

    /// Whether the span opens its passage, or follows a label as in "Lint: `x`".
    pub(super) fn is_entry(&self) -> bool {
        self.opens_passage || self.is_after(&[":"])
    }

    pub(super) fn is_after(&self, wanted: &[&str]) -> bool {
        self.before.first().is_some_and(|word| wanted.contains(&word.as_ref()))
    }

    pub(super) fn is_labelled(&self, wanted: &str) -> bool {
        matches!(&self.before[..], [colon, label] if colon == ":" && label == wanted)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.after.is_empty()
    }

    /// "a `x`", which speaks of a kind of file.
    pub(super) fn is_indefinite(&self) -> bool {
        self.before.iter().find(|word| !is_joint(word)).is_some_and(|word| is_indefinite(word))
    }

    /// Whether the span is spoken of as a place, as in "under `x`".
    pub(super) fn is_locative(&self) -> bool {
        let nearest =
            self.before.iter().find(|word| !matches!(word.as_ref(), CODE | "," | "and" | "or"));
        nearest.is_some_and(|word| matches!(word.as_ref(), "in" | "under" | "inside"))
            || self
                .after
                .first()
                .is_some_and(|word| matches!(word.as_ref(), "folder" | "directory"))
    }

    /// "The tests are in `x`", as opposed to what is to be put there.
    pub(super) fn states_place(&self) -> bool {
        matches!(&self.before[..], [at, verb, ..] if matches!(&**at, "in" | "at" | "under")
            && matches!(&**verb, "is" | "are" | "live" | "lives" | "located" | "defined"))
    }

    /// "Install the `x` skill" and "inspired by the `x` skill", which is then not expected here.
    pub(super) fn is_about_getting(&self) -> bool {
        let mut nearest = self.before.iter().take(3);
        nearest.any(|word| matches!(&**word, "install" | "installing" | "inspired" | "adapted"))
    }

    /// "… in `x`".
    pub(super) fn is_inside(&self) -> bool {
        self.is_after(&["in"]) && self.predicate().is_none()
    }

    /// "Vite's `x`", where the owner is not the text's own skill or plugin.
    pub(super) fn is_anothers(&self) -> bool {
        let nearest =
            self.before.iter().find(|word| !matches!(word.as_ref(), CODE | "," | "and" | "or"));
        nearest.and_then(|word| word.strip_suffix("'s")).is_some_and(|owner| {
            !matches!(owner, "skill" | "plugin" | "it" | "that" | "here" | "there" | "let")
        })
    }

    /// "From this skill's directory", and its like.
    pub(super) fn places_in_skill(&self) -> bool {
        let is_beside = match &self.after[..] {
            [at, this, place, ..] if at == "in" && this == "this" => {
                matches!(&**place, "directory" | "folder")
            }
            [bundled, with, this, ..] if with == "with" && this == "this" => {
                matches!(&**bundled, "bundled" | "shipped")
            }
            [open, sibling, ..] => open == "(" && sibling == "sibling",
            _ => false,
        };
        is_beside
            || self.is_after(&["sibling", "companion"])
            || self.has(&["skill", "skill's"]) && self.has(&["directory", "folder"])
    }

    /// "Read `x` for the details".
    pub(super) fn is_further_reading(&self) -> bool {
        self.is_after(&["read", "load", "use", "consult"])
            && self.after.first().is_some_and(|word| word == "for")
    }

    /// "See `x`" and "refer to `x`".
    pub(super) fn is_citation(&self) -> bool {
        match &self.before[..] {
            [to, verb, ..] if to == "to" => verb == "refer",
            [verb, ..] => verb == "see",
            [] => false,
        }
    }

    /// The word by which it speaks of another project: "your", or the name in "the NAME repo".
    pub(super) fn other_project(&self) -> Option<&str> {
        let words: Vec<&str> =
            self.before.iter().rev().chain(&self.after).map(Word::as_ref).collect();
        words.iter().enumerate().find_map(|(at, &word)| {
            let earlier = &words[at.saturating_sub(2)..at];
            let foreign = || earlier.iter().copied().find(|word| FOREIGN.contains(word));
            let name = || match *earlier {
                ["the", "current" | "same" | "whole" | "entire" | "main" | "git"] => None,
                ["the", name] => Some(name),
                _ => None,
            };
            match word.trim_end_matches("'s") {
                "repo" | "repository" => foreign().or_else(name),
                "project" | "codebase" | "checkout" => foreign(),
                _ => None,
            }
        })
    }
}

/// The items of an enumeration share their governor, and are all as near to it.
fn is_joint(word: &str) -> bool {
    matches!(word, CODE | "," | "and" | "or" | "(" | ")" | ":")
}

fn is_indefinite(word: &str) -> bool {
    matches!(word, "a" | "an" | "any" | "your" | "their")
}
