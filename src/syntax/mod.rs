//! Bytes in, facts with byte ranges out. Nothing here fails or does I/O: broken input
//! yields whatever could be read, together with the problem.

pub mod frontmatter;
pub mod json;
pub mod justfile;
mod lines;
pub mod makefile;
pub mod markdown;
pub mod shell;
mod source;
mod span;
pub mod text;
pub mod toml;
mod tree;
pub mod yaml;

pub use frontmatter::Frontmatter;
pub use lines::{ColumnUnit, LineIndex, Position, line_at, line_ending, line_start, lines};
pub use markdown::Markdown;
pub use source::{Encoding, Source};
pub use span::{Edit, Span, apply_edits, occurrences};
pub use tree::{Entry, Node, Style, SyntaxError, Tree, Type, Value};

pub const MAX_FILE_BYTES: u64 = 8 << 20;
pub const MAX_FRONTMATTER_BYTES: usize = 256 << 10;
pub const MAX_NESTING: usize = 64;
