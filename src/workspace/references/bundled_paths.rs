//! Paths to a skill's files that are written in code spans, commands and prose.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{FileReference, Form, SKILL_FOLDER_PREFIXES};
use crate::agents::{Files, SKILL_FILE};
use crate::syntax::Span;
use crate::workspace::paths::name_of;
use crate::workspace::{Document, Project};

/// Folders that mean "bundled with this skill" even when the skill has none of that name.
const CONVENTIONAL: [&str; 4] = ["references", "reference", "scripts", "assets"];

pub(super) fn find(project: &Project, document: &Document) -> Vec<FileReference> {
    let Some(skill) = document.place.skill_folder.as_deref() else { return Vec::new() };
    let (text, markdown) = (document.text(), document.markdown());
    let folders = [skill].into_iter().chain(Some(document.folder()).filter(|&own| own != skill));
    let entries = folders.flat_map(|folder| project.files.entries(folder));
    let present: FxHashSet<String> =
        entries.filter_map(|entry| entry.name.into_string().ok()).collect();
    let bases = [skill, document.folder()];

    let with_folder = slashed_words(text, document.body_start()).filter_map(|word| {
        if markdown.destination_at(word.start).is_some() {
            return None;
        }
        let (form, span) = match after_skill_folder(text, word, skill) {
            Some(rest) => (Form::AnchoredPath, rest),
            None => (Form::Path, word),
        };
        let path = &text[span];
        let first = path.trim_start_matches("./").split('/').next()?;
        let is_bundled = present.contains(first) || CONVENTIONAL.contains(&first) || first == "..";
        let is_built = text[..word.start].ends_with(['$', '~', '\\']);
        (!path.is_empty() && (form == Form::AnchoredPath || is_bundled && !is_built))
            .then(|| FileReference::resolve(project, form, span, path, &bases))
    });
    let alone = markdown.code_spans.iter().filter_map(|code| {
        let name = text[code.span].trim_matches(['`', ' ']);
        let is_file = name.contains('.') && name != SKILL_FILE && present.contains(name);
        is_file.then(|| {
            FileReference::resolve(project, Form::Path, Span::of(text, name), name, &bases)
        })
    });
    with_folder.chain(alone).collect()
}

/// Whether a path stands for some file rather than naming one.
pub fn is_placeholder(path: &str) -> bool {
    const STAND_INS: [&str; 16] = [
        "foo", "bar", "baz", "xxx", "xyz", "your", "my", "some", "name", "filename", "file",
        "path", "yyyy", "nnn", "nnnn", "topic",
    ];
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    let stem = Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    path.contains(['{', '}', '<', '>', '[', ']', '*', '$', '…', '|'])
        || path.contains("...")
        || stem == "example"
        || stem
            .strip_suffix(['X', 'Y', 'N'])
            .is_some_and(|rest| !rest.ends_with(char::is_uppercase))
        || words
            .clone()
            .any(|word| matches!(word, "NAME" | "XX" | "XXX" | "XXXX" | "NNN" | "NNNN" | "YYYY"))
        || STAND_INS.contains(&stem)
        || words.any(|word| STAND_INS[..7].contains(&word))
        || path.contains("path/to")
}

/// The rest of `word` if it, or the text before it, starts by naming the skill's own folder.
fn after_skill_folder(text: &str, word: Span, skill: &Path) -> Option<Span> {
    let slash = word.start + text[word].find('/')? + 1;
    if SKILL_FOLDER_PREFIXES.iter().any(|prefix| text[..slash].ends_with(prefix)) {
        return Some(Span::new(slash, word.end));
    }
    let (before, rest) = text[word].split_once("skills/")?;
    let rest = rest.strip_prefix(name_of(skill))?.strip_prefix('/')?;
    (!before.starts_with("//")).then(|| Span::of(text, rest))
}

/// Every run of path characters with a slash in it, less the punctuation of its sentence.
fn slashed_words(text: &str, from: usize) -> impl Iterator<Item = Span> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
    let mut end = from;
    std::iter::from_fn(move || {
        let slash = end + memchr::memchr(b'/', &text.as_bytes()[end..])?;
        let start = end + text[end..slash].trim_end_matches(is_plain).len();
        let mut in_extension = false;
        // Scripts without spaces run on after the extension, which is always ASCII.
        let is_end = |c: char| {
            in_extension = c == '.' || in_extension && c != '/';
            !is_plain(c) && (in_extension || !c.is_alphanumeric())
        };
        end = text[slash..].find(is_end).map_or(text.len(), |length| slash + length);
        Some(Span::of(text, text[start..end].trim_end_matches('.')))
    })
}
