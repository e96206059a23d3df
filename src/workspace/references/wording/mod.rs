//! What a sentence says of a path or a name in it. Only the words that govern it count: in "If the
//! build fails, read `x`" that is "read", and the condition is beside the point.

mod words;

use crate::syntax::Span;
use crate::syntax::markdown::Markdown;
use words::{CODE, Word, words};

/// How far a sentence is read on each side, so that a huge one costs no more than a long one.
const REACH: usize = 240;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    /// It is the program of a command, or what an interpreter is given.
    Runs,
    /// The model is told to read, run or follow it.
    Uses,
    /// It is some other argument of a command.
    Passes,
    Neutral,
    Writes,
    /// It may or may not be there.
    Tests,
    Illustrates,
    /// It is said to be gone, or not to be used.
    Denies,
    /// It lies in another repository or project.
    Elsewhere,
}

/// The sentence around a span, in lower case and without what is in code spans.
pub(super) struct Sentence<'a> {
    /// Nearest first.
    before: Vec<Word<'a>>,
    after: Vec<Word<'a>>,
    /// Whether nothing but markup comes before the span in its passage.
    pub opens_passage: bool,
}

/// Words after which a path has to be there.
#[rustfmt::skip]
const USES: &[&str] = &[
    "read", "reads", "see", "open", "load", "loads", "follow", "consult", "refer", "run", "runs",
    "execute", "call", "invoke", "use", "uses", "using", "with", "via", "against", "following",
    "from", "per", "by", "copy", "import", "edit", "update", "check", "review", "bundled",
    "bundles",
    "defined", "documented", "described", "lives", "live", "located", "参考", "参见", "详见", "读取", "阅读",
    "运行", "执行", "使用",
];
/// Words after which a path is an output.
#[rustfmt::skip]
const WRITES: &[&str] = &[
    "create", "creates", "created", "creating", "write", "writes", "written", "writing", "save",
    "saves", "saved", "generate", "generates", "generated", "output", "outputs", "produce",
    "produces", "emit", "emits", "store", "stores", "record", "append", "export", "download",
    "clone", "cloned", "move", "put", "scaffold", "scaffolds", "persist", "cache",
    "fetches", "downloads",
    "生成", "保存", "写入", "创建",
    "输出",
];
/// What joins a verb of writing to the place that is written.
#[rustfmt::skip]
const DESTINATIONS: &[&str] = &[
    "to", "into", "in", "at", "as", "under", "file", "folder", "directory", ":", "到", "至",
];
/// What may stand between a path and what is said of it.
#[rustfmt::skip]
const COPULAS: &[&str] = &[
    ",", CODE, "and", "or", "(", ":", "file", "files", "script", "folder", "directory", "is", "are",
    "was", "were", "has", "have", "been", "be", "will", "gets", "does", "auto", "automatically",
    "now",
];
/// What stands in a condition in place of the path that it is about.
#[rustfmt::skip]
const UNNAMED: &[&str] = &[
    CODE, "it", "it's", "they", "one", "file", "files", "if", "when", "unless", "where", "does",
    "doesn't", "do", "and", "or",
];
/// What makes a repository or a project another one.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "your", "their", "user's", "target", "upstream", "other", "another", "that", "consumer",
    "consuming", "downstream", "sibling", "separate", "external", "cloned", "generated", "new",
    "host", "official",
];

impl Stance {
    pub(super) fn accounts_for_absence(self) -> bool {
        !matches!(self, Stance::Runs | Stance::Uses | Stance::Passes | Stance::Neutral)
    }
}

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
        let after = words(text, markdown, Span::new(span.end, end)).take_while(|word| word != ".");
        Sentence { before, after: after.collect(), opens_passage }
    }

    /// The last sentence of a passage that introduces a list, a column or a block.
    pub(super) fn of_lead(text: &'a str, markdown: &Markdown, lead: Span) -> Sentence<'a> {
        let start = text.ceil_char_boundary(lead.start.max(lead.end.saturating_sub(REACH)));
        let all: Vec<_> = words(text, markdown, Span::new(start, lead.end)).collect();
        let last = all.into_iter().rev().skip_while(|word| word == ".");
        let before = last.take_while(|word| word != ".").collect();
        Sentence { before, after: Vec::new(), opens_passage: false }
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
        self.has(&["skill", "skill's"]) && self.has(&["directory", "folder"])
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

    pub(super) fn stance(&self) -> Stance {
        if self.is_labelled_as_example() {
            Stance::Illustrates
        } else if self.doubts_presence() {
            Stance::Tests
        } else {
            self.predicate().or_else(|| self.governor()).unwrap_or(Stance::Neutral)
        }
    }

    /// What an introduction with this stance says of the things below it.
    pub(super) fn stance_on_what_follows(&self, own: Stance) -> Stance {
        // "Details, examples and checklists" is what some files hold.
        let is_one_of_several = || {
            let mut pairs = self.before.windows(2);
            pairs.any(|words| words[0] == "examples" && matches!(&*words[1], "," | "and" | "or"))
        };
        match own {
            Stance::Neutral | Stance::Uses
                if self.has(&["example", "e.g", "bad", "good", "wrong", "示例"])
                    || self.has(&["examples"]) && !is_one_of_several() =>
            {
                Stance::Illustrates
            }
            stance => stance,
        }
    }

    /// "Example: …", "Example questions: …" and "(e.g. …" cover all that follows them.
    pub(super) fn is_labelled_as_example(&self) -> bool {
        let is_label =
            |word: &str| matches!(word, "example" | "examples" | "good" | "示例" | "例如");
        let aside = self.before.iter().take_while(|word| *word != ")").position(|word| word == "(");
        matches!(&self.before[..], [.., colon, label] if colon == ":" && is_label(label))
            || matches!(&self.before[..], [.., colon, _, label] if colon == ":" && label == "example")
            || aside.is_some_and(|at| at > 0 && matches!(&*self.before[at - 1], "e.g" | "eg"))
    }

    /// The nearest word before the span that says what is done with it.
    fn governor(&self) -> Option<Stance> {
        let is_negated = |at: usize| {
            let mut earlier = self.before[at + 1..].iter().take(3).take_while(|word| *word != ",");
            earlier.any(|word| matches!(word.as_ref(), "not" | "never" | "don't" | "no" | "avoid"))
        };
        let nearest =
            self.before.iter().map(Word::as_ref).find(|word| !is_joint(word) || *word == ":");
        let is_destination = nearest.is_some_and(|word| DESTINATIONS.contains(&word));
        let words = self.before.iter().map(Word::as_ref).enumerate();
        let mut words = words.filter(|&(_, word)| !is_joint(word)).enumerate();
        words.find_map(|(distance, (at, word))| {
            let earlier = self.before.get(at + 1).map_or("", Word::as_ref);
            Some(match word {
                _ if is_indefinite(word) && distance == 0 => Stance::Illustrates,
                "new" | "named" | "called" if distance <= 1 => Stance::Writes,
                "not" | "no" | "never" | "old" | "former" | "formerly" | "was" | "previously"
                | "than" | "legacy" | "removed" | "deleted" | "remove" | "delete" | "replaces"
                | "without" | "avoid"
                    if distance <= 1 =>
                {
                    Stance::Denies
                }
                "of" if earlier == "instead" => Stance::Denies,
                "from" if matches!(earlier, "renamed" | "moved" | "migrated") => Stance::Denies,
                "from"
                    if matches!(
                        earlier,
                        "derived" | "adapted" | "ported" | "cloned" | "forked"
                    ) =>
                {
                    Stance::Elsewhere
                }
                "detects" | "autodetects" | "probes" => Stance::Tests,
                "from" if self.before[at..].iter().any(|word| word == "detects") => Stance::Tests,
                "back" if matches!(earlier, "fall" | "falls") && distance <= 1 => Stance::Tests,
                "❌" | "✗" | "wrong" | "bad" | "superseded" | "supersedes" => Stance::Denies,
                "in" | "at" | "under" if distance == 0 && matches!(earlier, "is" | "are") => {
                    Stance::Uses
                }
                "as" if earlier == "such" => Stance::Illustrates,
                "like" | "say" | "如" if distance <= 1 => Stance::Illustrates,
                "example" | "instance" if earlier == "for" => Stance::Illustrates,
                "example" | "examples" if at + 1 == self.before.len() => Stance::Illustrates,
                "e.g" | "eg" | "例如" | "比如" | "示例" | "could" | "might" | "would"
                | "suppose" | "imagine" => Stance::Illustrates,
                "add" | "adds" | "adding" if distance == 0 => Stance::Writes,
                "add" | "place" if is_negated(at) => Stance::Denies,
                "edit" | "update" | "modify" | "change" | "touch" if is_negated(at) => {
                    Stance::Neutral
                }
                "edit" | "update" if earlier == "or" => Stance::Writes,
                "cache" | "store" | "record" if self.before[0] == "(" => return None,
                _ if word.starts_with("output_") && distance == 0 => Stance::Writes,
                "output" | "outputs" if distance > 1 && !matches!(nearest, Some("to" | "into")) => {
                    return None;
                }
                "copy" if distance > 0 && matches!(nearest, Some("to" | "into")) => Stance::Writes,
                _ if USES.contains(&word) && is_negated(at) => Stance::Denies,
                _ if USES.contains(&word) => Stance::Uses,
                // A noun among others, as in "Store, signal or state: `x`".
                _ if at > 0 && self.before[at - 1] == "," && nearest == Some(":") => return None,
                _ if WRITES.contains(&word)
                    && (distance <= 2 || is_destination && distance <= 9) =>
                {
                    Stance::Writes
                }
                _ => return None,
            })
        })
    }

    /// What the words just after the span say that it is.
    fn predicate(&self) -> Option<Stance> {
        let is_link = |word: &&str| COPULAS.contains(word);
        let mut rest = self.after.iter().map(Word::as_ref).skip_while(is_link);
        Some(match (rest.next()?, rest.next().unwrap_or_default()) {
            (
                "generated" | "created" | "written" | "produced" | "gitignored" | "untracked"
                | "ignored",
                _,
            )
            | ("git", "ignored") => Stance::Writes,
            (
                "removed" | "deleted" | "gone" | "renamed" | "replaced" | "deprecated" | "retired",
                _,
            )
            | ("no", "longer")
            | ("not" | "doesn't", "exist") => Stance::Denies,
            ("standalone" | "separate", "repo" | "repository") => Stance::Elsewhere,
            ("would" | "could" | "might" | "etc", _) => Stance::Illustrates,
            _ => return None,
        })
    }

    fn doubts_presence(&self) -> bool {
        let near = |side: &[Word<'_>], count: usize, wanted: &[&str]| {
            let words =
                side.iter().filter(|word| !matches!(word.as_ref(), CODE | "," | "or" | "and"));
            words.take(count).any(|word| wanted.contains(&word.as_ref()))
        };
        let presence =
            ["exists", "exist", "present", "available", "installed", "missing", "absent", "存在"];
        let asks = self.has(&["if", "when", "unless", "whether", "where", "如果", "若"]);
        // In "if jobs exist, read `x`" the doubt is about something else.
        let has_other_subject = self.before.windows(2).take(4).enumerate().any(|(at, words)| {
            let subject = || {
                let mut earlier = self.before[at + 2..].iter().map(Word::as_ref);
                earlier.find(|word| !matches!(*word, "is" | "are" | "not" | "already"))
            };
            words[0] == ","
                && presence.contains(&&*words[1])
                && subject().is_some_and(|subject| !UNNAMED.contains(&subject))
        });
        asks && (near(&self.after, 6, &presence)
            || near(&self.before, 5, &presence) && !has_other_subject
            || near(&self.before, 2, &["has", "have", "there", "contains"]))
            || near(&self.before, 2, &["optional", "optionally"])
            || matches!(&self.after[..], [is, not, found, ..] if is == "if" && not == "not" && found == "found")
            || near(&self.after, 2, &["optional"])
            || self.after.windows(2).any(|pair| {
                pair[0] == "("
                    && matches!(&*pair[1], "future" | "planned" | "todo" | "tbd" | "coming")
            })
            || near(&self.before, 1, &["for"])
                && near(&self.before, 2, &["look", "looks", "check", "checks", "search"])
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
