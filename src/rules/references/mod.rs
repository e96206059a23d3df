mod accidental_import;
mod broken_anchor;
mod broken_import;
mod broken_link;
mod inert_import;
mod missing_bundled_file;
mod stale_menu;
mod unknown_skill;
mod unpaired_menu_marker;
mod unpreloadable_skill;
mod unreferenced_file;

use std::path::{Path, PathBuf};

use super::prelude::*;
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::references::FileReference;

pub(super) static RULES: &[&Rule] = &[
    &broken_link::RULE,
    &broken_anchor::RULE,
    &missing_bundled_file::RULE,
    &unreferenced_file::RULE,
    &unknown_skill::RULE,
    &unpreloadable_skill::RULE,
    &broken_import::RULE,
    &inert_import::RULE,
    &accidental_import::RULE,
    &stale_menu::RULE,
    &unpaired_menu_marker::RULE,
];

/// After this many missing files in one document, none gets a suggestion.
const MOST_SUGGESTIONS: usize = 50;

/// Reports a reference to a file that is not there, with the file that was probably meant.
fn report_missing(checker: &mut Checker<'_>, reference: &FileReference, earlier: usize) {
    let text = checker.text();
    let written = excerpt(&text[reference.span], 80);
    let rewritten = |target: &Path| reference.rewritten(text, &reference.base, target);
    let likely = || {
        (earlier < MOST_SUGGESTIONS).then(|| likely_target(checker, &reference.target)).flatten()
    };
    let (message, fix) = if let Some(spelling) = reference.spelling.as_deref().map(rewritten) {
        (
            format!(
                "`{written}` is spelt `{spelling}` on disk, so on Linux the model cannot read it. \
                 Match the letter case."
            ),
            Some(Fix::change_to(reference.span, &spelling)),
        )
    } else if let Some(meant) = likely().as_deref().map(rewritten) {
        (
            format!(
                "`{written}` does not exist, so the model cannot read it. Did you mean `{meant}`?"
            ),
            Some(Fix::change_to(reference.span, &meant).safe_if(false)),
        )
    } else {
        (
            format!(
                "`{written}` does not exist, so the model cannot read it. Add the file, or \
                 correct the path."
            ),
            None,
        )
    };
    checker.report_reference(reference.span, message).fix(fix);
}

/// A file of nearly that name beside it, or of just that name elsewhere in the skill.
fn likely_target(checker: &Checker<'_>, missing: &Path) -> Option<PathBuf> {
    let (files, name) = (&checker.project.files, name_of(missing));
    let beside = files.entries(folder_of(missing));
    if let Some(meant) = near_miss(name, beside.iter().filter_map(|entry| entry.name.to_str())) {
        return Some(missing.with_file_name(meant));
    }
    let skill = checker.document.place.skill_folder.as_deref()?;
    let folders = files
        .entries(skill)
        .into_iter()
        .map(|entry| skill.join(entry.name))
        .chain([skill.to_owned()]);
    folders
        .map(|folder| folder.join(name))
        .find(|path| *path != checker.document.path && files.is_file(path))
}

/// Whether the document is a model for one to be written, so that its paths are examples too.
fn is_template(document: &Document) -> bool {
    let below = document
        .place
        .skill_folder
        .as_ref()
        .and_then(|skill| document.path.strip_prefix(skill).ok());
    let below = below.map(|path| path.to_string_lossy().to_lowercase()).unwrap_or_default();
    ["template", "example", "sample", "assets/"].into_iter().any(|word| below.contains(word))
}
