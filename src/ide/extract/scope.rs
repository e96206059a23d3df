//! Which files a rule is for, when the user has not said.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::references::Form;
use crate::syntax::Span;
use crate::syntax::markdown::Heading;
use crate::syntax::text::some_of;
use crate::vfs::paths::{joined, relative};
use crate::workspace::{Document, Project};

const MOST_CANDIDATES: usize = 5;

/// A pattern for each folder that the heading names. A folder in the body may be no more than a
/// place to read on, and a wrong scope keeps the rule from loading, so those are only suggested.
pub(super) fn guess(
    project: &Project,
    document: &Document,
    heading: &Heading,
    body: Span,
    base: &Path,
) -> Result<Vec<String>, String> {
    let words: Vec<&str> = document.text()[heading.span]
        .split(|c: char| c.is_whitespace() || "(),:".contains(c))
        .collect();
    let folder = |word: &str| {
        let way = word.trim_matches(['`', '*']).trim_start_matches('/');
        Some(joined(document.folder(), way)).filter(|folder| project.files.is_folder(folder))
    };
    // "Tests" is a topic, even beside a folder `tests`.
    let paths = words.iter().filter(|word| word.contains(['/', '`']) || **word == heading.title);
    let named = patterns(paths.filter_map(|word| folder(word)), base);
    if !named.is_empty() {
        return Ok(named);
    }
    let references = document.file_references(project).iter();
    let in_body = references
        .filter(|to| to.exists && to.form != Form::Import && body.contains(to.span.start))
        .filter_map(|to| to.target.ancestors().find(|at| project.files.is_folder(at)));
    let topics = words.iter().filter_map(|word| folder(&word.to_lowercase()));
    let candidates = patterns(in_body.map(Path::to_owned).chain(topics), base);
    let quoted: Vec<String> = candidates.iter().map(|pattern| format!("'{pattern}'")).collect();
    let advice = "its heading names no folder; give `--paths`";
    Err(match &quoted[..] {
        [] => advice.to_owned(),
        _ => format!("{advice}. The section mentions {}", some_of(&quoted, MOST_CANDIDATES)),
    })
}

/// For the outermost of `folders` below `base`, unless a name would need escapes.
fn patterns(folders: impl Iterator<Item = PathBuf>, base: &Path) -> Vec<String> {
    let folders: BTreeSet<_> = folders.filter(|it| it.starts_with(base) && it != base).collect();
    let outermost =
        folders.iter().filter(|it| !it.ancestors().skip(1).any(|up| folders.contains(up)));
    let is_literal =
        |way: &String| !way.contains(['*', '?', '[', ']', '{', '}', ',', '!', '#', '\\']);
    let ways = outermost.map(|folder| relative(folder, base)).filter(is_literal);
    ways.map(|way| format!("{way}/**")).collect()
}
