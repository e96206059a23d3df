//! Keeps links, paths and imports right when files move.

use std::path::{Path, PathBuf};

use super::each_document;
use super::navigation::may_name;
use crate::change::Change;
use crate::references::{FileReference, is_history};
use crate::syntax::Edit;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::{Document, Kind, Project};

/// The edits to make just before each file or folder goes from the first path to the second.
pub(crate) fn follow(project: &Project, moves: &[(PathBuf, PathBuf)]) -> Change {
    let is_affected = |path: &Path, text: &str| {
        moves.iter().any(|(from, _)| path.starts_with(from) || may_name(text, from))
    };
    let edited = |document: &Document| {
        let is_past = is_history(&document.path) && document.kind() == Kind::Imported;
        let references = document
            .file_references(project)
            .iter()
            .filter(|to| to.exists && !to.span.is_empty() && !(is_past && to.form.is_plain()));
        let edits: Vec<Edit> = references.filter_map(|to| repaired(document, to, moves)).collect();
        Vec::from_iter(
            (!edits.is_empty()).then(|| (document.path.clone(), document.source.clone(), edits)),
        )
    };
    let mut change = Change::around(project, &project.root);
    let settings = project.index.files().iter().filter(|file| {
        !file.role.kind.is_markdown()
            && file.role.kind != Kind::ImportedText
            && file.alias_of.is_none()
    });
    let settings = settings
        .filter_map(|file| project.document_if(&file.path, |text| is_affected(&file.path, text)));
    let in_settings: Vec<_> = settings.flat_map(|document| edited(&document)).collect();
    for (path, source, edits) in
        each_document(project, is_affected, edited).into_iter().chain(in_settings)
    {
        // The move goes ahead either way, and `check` reports the links that could not follow.
        _ = change.edit(&project.files, &path, &source, edits);
    }
    change
}

/// Where `path` is after `moves`.
pub(crate) fn moved(moves: &[(PathBuf, PathBuf)], path: &Path) -> PathBuf {
    let new = moves
        .iter()
        .find_map(|(from, to)| Some(normalize(&to.join(path.strip_prefix(from).ok()?))));
    new.unwrap_or_else(|| path.to_owned())
}

fn repaired(document: &Document, to: &FileReference, moves: &[(PathBuf, PathBuf)]) -> Option<Edit> {
    let is_from_skill =
        to.form.is_plain() && document.role.skill_folder.as_deref() == Some(&to.base);
    let base = if to.base == document.folder() && !is_from_skill {
        folder_of(&moved(moves, &document.path)).to_owned()
    } else {
        moved(moves, &to.base)
    };
    let target = moved(moves, &to.target);
    (relative(&target, &base) != relative(&to.target, &to.base))
        .then(|| to.redirected(document, &base, &target))?
        .filter(|edit| edit.text != document.text()[edit.span])
}
