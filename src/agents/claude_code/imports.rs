//! Which `@path` mentions Claude Code takes for imports.

use std::path::Path;

use crate::agents::Import;
use crate::syntax::{Markdown, Span};

/// Each was seen to import. So does a file without an extension.
const TEXT_EXTENSIONS: &str = "adoc astro bash bat c cc cfg cjs clj cmake cmd conf config cpp cs css csv cts cxx dart diff \
     elm env erb erl ex exs fish go gql gradle graphql h hpp hs htm html ini java js json jsx kt \
     kts less lock log lua make md mjs ml mts org patch php pl pm properties proto ps1 py pyi r \
     rb rs rst sass scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh";

pub(super) fn is_text_file(path: &Path) -> bool {
    let is_known = |extension| {
        TEXT_EXTENSIONS
            .split(' ')
            .any(|known| std::ffi::OsStr::eq_ignore_ascii_case(extension, known))
    };
    path.extension().is_none_or(is_known)
}

pub(super) fn find(text: &str, markdown: &Markdown) -> Vec<Import> {
    // Inside a list item the raw text is searched too, code spans included.
    let in_lists = markdown.code_spans.iter().filter(|code| code.in_list).map(|code| code.span);
    let after_comments = markdown.html.iter().filter(|html| html.top_level).filter_map(|html| {
        let (_, rest) = text[html.span].strip_prefix("<!--")?.rsplit_once("-->")?;
        Some(Span::of(text, rest))
    });
    let runs = markdown.prose.iter().copied().chain(in_lists).chain(after_comments);
    let mut imports: Vec<Import> = runs.flat_map(|run| in_run(text, run)).collect();
    imports.sort_by_key(|import| import.span);
    imports
}

fn in_run(text: &str, run: Span) -> impl Iterator<Item = Import> {
    text[run].match_indices('@').filter_map(move |(at, _)| {
        let start = run.start + at;
        let opens = if at == 0 {
            !text[..start].ends_with('\\')
        } else {
            text[..start].ends_with(|c: char| c.is_whitespace() || c == '\u{feff}')
        };
        let written = written_path(opens.then(|| &text[start + 1..run.end])?);
        let is_path = written
            .starts_with(|c: char| c.is_ascii_alphanumeric() || "._-/".contains(c))
            || written.starts_with("~/");
        is_path.then(|| Import {
            span: Span::at(start, written.len() + 1),
            path: written.replace("\\ ", " "),
        })
    })
}

/// Up to white space that is not escaped, without an anchor or closing punctuation.
fn written_path(rest: &str) -> &str {
    let is_end = |&(at, c): &(usize, char)| {
        c == '#' || c.is_whitespace() && !(c == ' ' && rest[..at].ends_with('\\'))
    };
    let end = rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at);
    rest[..end].trim_end_matches(|c| ".,:;!?)]}/".contains(c))
}
