//! The rules that are about Cursor alone.

pub(super) mod second_frontmatter;
