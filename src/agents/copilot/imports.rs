//! Which `@path` mentions Copilot CLI takes for imports.

use crate::agents::Import;
use crate::syntax::{Span, lines};

pub(super) fn find(text: &str) -> Vec<Import> {
    let mut fence: Option<&str> = None;
    let outside_fences = lines(text).filter(|line| {
        let mark = ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark));
        match fence {
            Some(_) if mark == fence => fence = None,
            Some(_) => {}
            None if mark.is_some() => fence = mark,
            None => return true,
        }
        false
    });
    // An unpaired backtick hides the rest of its line.
    let prose = outside_fences
        .filter(|line| line.contains('@'))
        .flat_map(|line| line.split('`').step_by(2));
    prose.flat_map(str::split_whitespace).filter_map(|word| import(text, word)).collect()
}

fn import(text: &str, word: &str) -> Option<Import> {
    let (before, rest) = word.split_once('@')?;
    let path = rest.trim_end_matches(|c| ".,;:!?)]}>\"'".contains(c));
    let is_import = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && path.contains(['.', '/']);
    let span = Span::at(Span::of(text, rest).start - 1, path.len() + 1);
    is_import.then(|| Import { span, path: path.to_owned() })
}
