//! Keeps links, paths and imports right when files move.

use std::path::{Path, PathBuf};

use super::each_document;
use super::navigation::may_name;
use crate::change::Change;
use crate::syntax::Edit;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::references::FileReference;
use crate::workspace::{Document, Project};

/// The edits to make just before each file or folder goes from the first path to the second.
pub fn follow(project: &Project, moves: &[(PathBuf, PathBuf)]) -> Change {
    let is_affected = |path: &Path, text: &str| {
        moves.iter().any(|(from, _)| path.starts_with(from) || may_name(text, from))
    };
    let edited = |document: &Document| {
        let references =
            document.file_references(project).iter().filter(|to| to.exists && !to.span.is_empty());
        let edits: Vec<Edit> = references.filter_map(|to| repaired(document, to, moves)).collect();
        Vec::from_iter(
            (!edits.is_empty()).then(|| (document.path.clone(), document.source.clone(), edits)),
        )
    };
    let mut change =
        Change::around(project, moves.first().map_or(&project.root, |(from, _)| folder_of(from)));
    for (path, source, edits) in each_document(project, is_affected, edited) {
        // The move goes ahead either way, and `check` reports the links that could not follow.
        _ = change.edit(&project.files, &path, &source, edits);
    }
    change
}

/// Where `path` is after `moves`.
pub fn moved(moves: &[(PathBuf, PathBuf)], path: &Path) -> PathBuf {
    let new = moves
        .iter()
        .find_map(|(from, to)| Some(normalize(&to.join(path.strip_prefix(from).ok()?))));
    new.unwrap_or_else(|| path.to_owned())
}

fn repaired(document: &Document, to: &FileReference, moves: &[(PathBuf, PathBuf)]) -> Option<Edit> {
    let is_from_skill =
        to.form.starts_from_skill() && document.place.skill_folder.as_ref() == Some(&to.base);
    let base = if to.base == document.folder() && !is_from_skill {
        folder_of(&moved(moves, &document.path)).to_owned()
    } else {
        moved(moves, &to.base)
    };
    let target = moved(moves, &to.target);
    (relative(&target, &base) != relative(&to.target, &to.base))
        .then(|| Edit::replace(to.span, to.rewritten(document.text(), &base, &target)))
}
