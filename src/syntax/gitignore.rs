//! The patterns of one .gitignore, matched as git matches them.

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

/// Matching takes a path's depth to the power of a pattern's `**/`, in git too.
const MOST_DESCENTS: usize = 3;

pub(crate) struct Gitignore {
    /// Those without a wildcard, by their text. A generated file has thousands.
    literal: Box<[Line]>,
    /// The others, in order.
    wild: Box<[Line]>,
}

struct Line {
    number: usize,
    pattern: Pattern,
}

impl Gitignore {
    pub(crate) fn parse(text: &str) -> Gitignore {
        let (mut literal, wild): (Vec<_>, Vec<_>) = gix_ignore::parse(text.as_bytes(), false)
            .filter_map(|(pattern, number, _)| Some(Line { number, pattern: bounded(&pattern)? }))
            .partition(|line| line.pattern.first_wildcard_pos.is_none());
        literal.sort_by(|a, b| a.pattern.text.cmp(&b.pattern.text));
        Gitignore { literal: literal.into(), wild: wild.into() }
    }

    /// What the last pattern that matches says. `path` has slashes, and starts at this file's folder.
    pub(crate) fn hides(&self, path: &[u8], is_folder: bool) -> Option<bool> {
        let name_start = memchr::memrchr(b'/', path).map(|slash| slash + 1);
        let matches = |line: &&Line| {
            line.pattern.matches_repo_relative_path(
                path.into(),
                name_start,
                Some(is_folder),
                Case::Sensitive,
                wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        let name = &path[name_start.unwrap_or(0)..];
        let kinds = [self.spelling_out(path), self.spelling_out(name), &self.wild];
        let matching = kinds.into_iter().filter_map(|lines| lines.iter().rfind(matches));
        matching.max_by_key(|line| line.number).map(|line| !line.pattern.is_negative())
    }

    fn spelling_out(&self, text: &[u8]) -> &[Line] {
        let from = &self.literal[self.literal.partition_point(|line| line.pattern.text < text)..];
        &from[..from.partition_point(|line| line.pattern.text == text)]
    }
}

/// With one `**/` for each run of them, unless too many are left.
fn bounded(pattern: &Pattern) -> Option<Pattern> {
    let mut names: Vec<&[u8]> = pattern.text.split(|&byte| byte == b'/').collect();
    names.dedup_by(|a, b| *a == b"**" && a == b);
    let text = names.join(&b'/');
    let descents = memchr::memmem::find_iter(&text, b"**/").count();
    (descents <= MOST_DESCENTS).then(|| Pattern { text: text.into(), ..*pattern })
}
