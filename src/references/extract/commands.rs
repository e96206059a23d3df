//! The commands in a text, the folder that each runs in, and what it does with its paths.

use std::path::{Path, PathBuf};

use super::words::{path_at, path_words, whole};
use super::{Holder, Start, Written};
use crate::references::ResolveContext;
use crate::syntax::{Span, shell};

/// Programs that run the file after them, and words that only hand over to such a program.
#[rustfmt::skip]
const LAUNCHERS: &[&str] = &[
    "python", "python3", "py", "node", "tsx", "ts-node", "bun", "deno", "bash", "sh", "zsh", "pwsh",
    "powershell", "ruby", "perl", "php", "Rscript", "nu", "source", ".", "uv", "uvx", "poetry",
    "npx", "bunx", "pnpm", "yarn", "exec", "run",
];
/// How many of its first words say what a command is.
const LONGEST_LAUNCH: usize = 8;

pub(in crate::references) struct Step {
    pub span: Span,
    pub words: Vec<Span>,
    outputs: Vec<Span>,
    pub folder: Folder,
    /// Whether it is in a block without a language, which may as well be prose.
    pub may_be_text: bool,
    /// Where its code block or code span starts.
    stretch: usize,
}

#[derive(Clone, PartialEq, Eq)]
pub(in crate::references) enum Folder {
    Unchanged,
    /// Entered on this very line.
    Entered(PathBuf),
    /// Entered on an earlier line. Lists of commands often start afresh on each.
    MaybeEntered(PathBuf),
    /// Entered, but not a folder of the project.
    Unknown,
}

/// What is done with a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::references) enum Usage {
    Runs,
    Enters,
    /// It is written, removed or tested for, so it need not be there.
    MayBeAbsent,
    /// A permission rule lets it be run.
    Approved,
    /// A field names it for some purpose that a rule of its own checks, if any does.
    Data,
    Other,
}

/// The commands of the document's body, in order.
pub(in crate::references) fn steps(context: &ResolveContext<'_>) -> Vec<Step> {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    let spans = markdown.code_spans.iter().map(|code| (code.content(text), false));
    let blocks = markdown.code_blocks.iter().filter(|block| block.may_be_shell());
    let mut stretches: Vec<(Span, bool)> = spans
        .filter(|&(span, _)| text[span].contains(' ') && markdown.label_at(span.start).is_none())
        .chain(blocks.map(|block| (block.content, block.language.is_empty())))
        .collect();
    stretches.sort_unstable();
    let of_stretch = |(stretch, may_be_text)| steps_in(context, text, stretch, may_be_text);
    stretches.into_iter().flat_map(of_stretch).collect()
}

pub(super) fn steps_in(
    context: &ResolveContext<'_>,
    text: &str,
    stretch: Span,
    may_be_text: bool,
) -> impl Iterator<Item = Step> {
    let mut folder = Folder::Unchanged;
    shell::commands(text, stretch).into_iter().map(move |command| {
        let shell::Command { words, outputs, is_chained } = command;
        let entered = match words[..] {
            [program, to, ..] if matches!(&text[program], "cd" | "pushd") => Some(to),
            _ => None,
        };
        match &folder {
            Folder::Entered(path) if !is_chained => folder = Folder::MaybeEntered(path.clone()),
            Folder::Unknown if !is_chained && entered.is_some() => folder = Folder::Unchanged,
            _ => {}
        }
        let next = entered.map_or_else(
            || folder.clone(),
            |to| {
                let from =
                    folder.path().into_iter().chain(context.bases().map(|base| base as &Path));
                context
                    .folder(&shell::value(text, to), from)
                    .map_or(Folder::Unknown, Folder::Entered)
            },
        );
        let all = || words.iter().chain(&outputs);
        let start = all().map(|word| word.start).min().unwrap_or(stretch.start);
        let span = Span::new(start, all().map(|word| word.end).max().unwrap_or(start));
        let folder = std::mem::replace(&mut folder, next);
        Step { span, words, outputs, folder, may_be_text, stretch: stretch.start }
    })
}

/// The paths in the words of a command of `text`.
pub(super) fn paths<'a>(context: &ResolveContext<'a>, text: &str, step: &Step) -> Vec<Written<'a>> {
    let words = step.words.iter().enumerate().map(|(index, &word)| (word, Some(index)));
    let mut found = Vec::new();
    for (word, index) in words.chain(step.outputs.iter().map(|&word| (word, None))) {
        let enters = index.is_some_and(|index| step.enters(text, index));
        // An escaped brace is part of a regular expression.
        if !enters && !text[word].bytes().any(|it| matches!(it, b'/' | b'.'))
            || text[word].contains("\\}")
        {
            continue;
        }
        let usage = index.map_or(Usage::MayBeAbsent, |index| step.usage(text, index));
        let value = shell::value(text, word);
        let operand = value.split_once('=').filter(|_| enters).map_or(&*value, |(_, after)| after);
        let is_path = enters
            || operand.contains(' ') && (usage == Usage::Runs || operand.starts_with(['$', '.']));
        let one = whole(context, operand, is_path)
            .map(|(span, start)| (span.shifted(value.len() - operand.len()), start));
        let parts = path_words(&value).filter(|_| one.is_none());
        let parts: Vec<_> = parts.filter_map(|part| path_at(context, &value, part)).collect();
        // A path among other words in quotes is text, such as a message.
        let is_text = one.is_none() && value.contains(' ');
        found.extend(one.into_iter().chain(parts).map(|(part, start)| {
            let (span, quotes) = shell::source(text, word, part);
            let start = match (start, &step.folder) {
                (Start::Bases, Folder::Unknown) => Start::Elsewhere,
                (Start::Bases, _) if is_text => Start::Elsewhere,
                (Start::Bases, Folder::Entered(to) | Folder::MaybeEntered(to)) => {
                    Start::Entered(to.clone())
                }
                (start, _) => start,
            };
            let (path, holder) =
                (value[part.range()].to_owned().into(), Holder::Shell(word, quotes));
            Written { span, path, start, holder, string: None, usage }
        }));
    }
    found
}

impl Folder {
    pub(in crate::references) fn path(&self) -> Option<&Path> {
        match self {
            Folder::Entered(path) | Folder::MaybeEntered(path) => Some(path),
            Folder::Unchanged | Folder::Unknown => None,
        }
    }
}

impl Step {
    /// The option that the word is the value of, or else the word before it.
    fn option<'t>(&self, text: &'t str, index: usize) -> &'t str {
        let before = || index.checked_sub(1).map_or("", |before| &text[self.words[before]]);
        text[self.words[index]].split_once('=').map_or_else(before, |(option, _)| option)
    }

    fn enters(&self, text: &str, index: usize) -> bool {
        match &text[self.words[0]] {
            "cd" | "pushd" => index == 1 && !(self.may_be_text && self.words.len() > 2),
            "git" => index == 2 && self.option(text, index) == "-C",
            "npm" | "pnpm" | "yarn" | "bun" | "make" | "go" | "uv" | "poetry" => {
                matches!(
                    self.option(text, index),
                    "-C" | "--prefix" | "--cwd" | "--dir" | "--directory"
                )
            }
            _ => false,
        }
    }

    fn usage(&self, text: &str, index: usize) -> Usage {
        let option = self.option(text, index);
        let names_output = matches!(option, "-o" | "-O")
            || option.starts_with('-')
                && ["out", "dest", "save"].iter().any(|it| option.contains(it));
        match &text[self.words[0]] {
            _ if self.enters(text, index) && self.is_made_above(text, index) => Usage::MayBeAbsent,
            _ if self.enters(text, index) => Usage::Enters,
            "test" | "[" | "[[" | "ls" | "Test-Path" | "rm" | "mkdir" | "touch" | "tee" => {
                Usage::MayBeAbsent
            }
            "cp" | "mv" | "ln" | "rsync" if index + 1 == self.words.len() => Usage::MayBeAbsent,
            "cat" | "jq" if text[self.span].ends_with("/dev/null") => Usage::MayBeAbsent,
            _ if names_output => Usage::MayBeAbsent,
            _ if self.runs(text, index) => Usage::Runs,
            _ => Usage::Other,
        }
    }

    /// Whether the command just before names the folder, as `git clone` and a generator do.
    fn is_made_above(&self, text: &str, index: usize) -> bool {
        let above = text[Span::new(self.stretch, self.span.start)].trim_end();
        let line =
            Span::empty(self.stretch + above.len()).neighbours(text, super::words::LONGEST).0;
        let name = text[self.words[index]].split('/').next().unwrap_or_default();
        !above.is_empty()
            && ["clone", "create", "init", "new", "mkdir"].iter().any(|verb| line.contains(verb))
            && line.contains(name)
    }

    /// Whether only launchers and their options stand before the word.
    fn runs(&self, text: &str, index: usize) -> bool {
        let before = || self.words[..index].iter().map(|&word| &text[word]);
        index < LONGEST_LAUNCH && is_launch(before())
    }
}

/// Whether the word after these is what gets run.
pub(super) fn is_launch<'t>(words: impl Iterator<Item = &'t str>) -> bool {
    let is_option = |word: &str| word.starts_with('-') && !matches!(word, "-c" | "-e" | "-m");
    words.enumerate().all(|(index, word)| LAUNCHERS.contains(&word) || index > 0 && is_option(word))
}
