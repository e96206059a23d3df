//! The commands in a document's code, the folder that each runs in, and what it does with a word.

use std::path::{Path, PathBuf};

use super::ResolveContext;
use super::wording::Stance;
use crate::syntax::{Span, shell};

/// Programs whose first operand is a file that they run or read.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "python", "python3", "py", "node", "tsx", "ts-node", "bun", "deno", "bash", "sh", "zsh", "pwsh",
    "powershell", "ruby", "perl", "php", "Rscript", "nu", "source", ".", "cat",
];
/// Words that only hand over to the program after them.
const LAUNCHERS: [&str; 9] = ["uv", "uvx", "poetry", "npx", "bunx", "pnpm", "yarn", "exec", "run"];
/// How many of its first words say what a command is.
const LONGEST_LAUNCH: usize = 8;

pub(super) struct Step {
    pub span: Span,
    pub words: Vec<Span>,
    pub folder: Folder,
    /// Whether it is in a block without a language, which may as well be prose or a drawn tree.
    pub may_be_text: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Folder {
    Unchanged,
    /// Entered on this very line.
    Entered(PathBuf),
    /// Entered on an earlier line. Lists of commands often start afresh on each.
    MaybeEntered(PathBuf),
    /// Entered, but not a folder of the project.
    Unknown,
}

/// In source order.
pub(super) fn steps(context: &ResolveContext<'_>) -> Vec<Step> {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    let spans = markdown
        .code_spans
        .iter()
        .map(|code| (Span::of(text, text[code.span].trim_matches('`')), false));
    let blocks = markdown.code_blocks.iter().filter(|block| block.may_be_shell());
    let mut stretches: Vec<(Span, bool)> = spans
        .filter(|&(span, _)| text[span].trim().contains(char::is_whitespace))
        .chain(blocks.map(|block| (block.content, block.language.is_empty())))
        .collect();
    stretches.sort_unstable();

    let (mut steps, bases) = (Vec::new(), context.bases());
    for (stretch, may_be_text) in stretches {
        let mut folder = Folder::Unchanged;
        for shell::Command { words, outputs, is_chained } in shell::commands(text, stretch) {
            if let (Folder::Entered(entered), false) = (&folder, is_chained) {
                folder = Folder::MaybeEntered(entered.clone());
            }
            let next = match words[..] {
                [program, to, ..] if matches!(&text[program], "cd" | "pushd") => {
                    let from: Vec<&Path> =
                        folder.path().into_iter().chain(bases.iter().copied()).collect();
                    Some(context.folder(&text[to], &from).map_or(Folder::Unknown, Folder::Entered))
                }
                _ => None,
            };
            let all = || words.iter().chain(&outputs);
            let start = all().map(|word| word.start).min().unwrap_or(stretch.start);
            let span = Span::new(start, all().map(|word| word.end).max().unwrap_or(start));
            steps.push(Step { span, words, folder: folder.clone(), may_be_text });
            folder = next.unwrap_or(folder);
        }
    }
    steps
}

pub(super) fn step_at(steps: &[Step], offset: usize) -> Option<&Step> {
    let index = steps.partition_point(|step| step.span.end <= offset);
    steps.get(index).filter(|step| step.span.contains(offset))
}

impl Folder {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Folder::Entered(path) | Folder::MaybeEntered(path) => Some(path),
            Folder::Unchanged | Folder::Unknown => None,
        }
    }
}

impl Step {
    /// What the command does with the word at `offset`.
    pub(super) fn stance(&self, text: &str, offset: usize) -> Stance {
        let index = self.words.partition_point(|word| word.end <= offset);
        if !self.words.get(index).is_some_and(|word| word.contains(offset)) {
            return Stance::Writes;
        }
        let (program, word) = (&text[self.words[0]], &text[self.words[index]]);
        let option = match word.split_once('=') {
            Some((option, _)) => option,
            None => index.checked_sub(1).map_or("", |before| &text[self.words[before]]),
        };
        let names_output = option.starts_with('-')
            && (matches!(option, "-o" | "-O")
                || ["out", "dest", "save"].iter().any(|part| option.contains(part)));
        let is_last = index + 1 == self.words.len();
        match program {
            _ if self.folder == Folder::Unknown => Stance::Elsewhere,
            "test" | "[" | "[[" | "ls" | "Test-Path" | "rm" => Stance::Tests,
            "cat" | "jq" if self.hides_errors(text) => Stance::Tests,
            // Code, which is shown to be written into some project.
            "import" | "export" | "from" | "const" if !word.contains('=') => Stance::Illustrates,
            "mkdir" | "touch" | "tee" => Stance::Writes,
            "cp" | "mv" | "ln" | "rsync" if is_last => Stance::Writes,
            _ if names_output => Stance::Writes,
            // Alone on a line of unknown language, a path is as likely an entry of a list.
            _ if index == 0 && self.may_be_text => {
                let has_option = self.words.iter().take(LONGEST_LAUNCH).any(|&word| {
                    text[word]
                        .strip_prefix("--")
                        .is_some_and(|it| it.starts_with(char::is_alphabetic))
                });
                if word.starts_with("./") || has_option {
                    Stance::Runs
                } else {
                    Stance::Illustrates
                }
            }
            "cd" | "cp" if index == 1 => Stance::Runs,
            _ if self.runs(text, index) => Stance::Runs,
            _ if self.may_be_text => Stance::Illustrates,
            _ => Stance::Passes,
        }
    }

    fn hides_errors(&self, text: &str) -> bool {
        text[self.span].ends_with("2>/dev/null")
    }

    /// Whether only launchers, interpreters and their options stand before the word.
    fn runs(&self, text: &str, index: usize) -> bool {
        let before = || self.words[..index].iter().map(|&word| &text[word]);
        let is_launch = |word: &str| READERS.contains(&word) || LAUNCHERS.contains(&word);
        index < LONGEST_LAUNCH
            && before().all(|word| is_launch(word) || word.starts_with('-') && word != "-c")
            && before().next().is_none_or(is_launch)
    }
}
