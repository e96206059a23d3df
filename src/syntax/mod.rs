//! Bytes in, facts with byte ranges out. Nothing here fails or does I/O: broken input
//! yields whatever could be read, together with the problem.

pub(crate) mod frontmatter;
pub(crate) mod git_index;
mod gitignore;
pub(crate) mod hidden;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod justfile;
mod lines;
pub(crate) mod makefile;
pub(crate) mod markdown;
pub(crate) mod moving;
pub(crate) mod setting;
pub(crate) mod shell;
pub(crate) mod similar;
mod source;
mod span;
pub(crate) mod text;
pub(crate) mod toml;
mod tree;
pub(crate) mod words;
pub(crate) mod yaml;

pub(crate) use frontmatter::Frontmatter;
pub(crate) use gitignore::Gitignore;
pub(crate) use lines::{
    ColumnUnit, LineIndex, Position, indent_of, line_at, line_ending, line_start, lines,
};
pub(crate) use markdown::Markdown;
pub(crate) use source::{Encoding, Source};
pub(crate) use span::{Edit, Span, apply_edits, occurrences};
pub(crate) use tree::{Entry, Node, Style, SyntaxError, Tree, Type, Value};

/// What menu markers and suppression comments start with.
pub(crate) const DIRECTIVE_PREFIX: &str = "skill-lsp:";
pub(crate) const MAX_FILE_BYTES: u64 = 8 << 20;
pub(crate) const MAX_FRONTMATTER_BYTES: usize = 256 << 10;
pub(crate) const MAX_NESTING: usize = 64;
