//! Paths to a skill's files that are written in code spans, commands and prose.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileReference, Form, SKILL_FOLDER_PREFIXES};
use crate::agents::SKILL_FILE;
use crate::syntax::Span;
use crate::vfs::paths::{key, name_of};
use crate::workspace::{Document, Project};

/// Folders that mean "bundled with this skill" even when the skill has none of that name.
const CONVENTIONAL: [&str; 4] = ["references", "reference", "scripts", "assets"];

struct Finder<'a> {
    project: &'a Project,
    document: &'a Document,
    /// The skill's folder, then the document's.
    bases: [&'a Path; 2],
    names_in_bases: OnceCell<FxHashSet<String>>,
}

pub(super) fn find(project: &Project, document: &Document) -> Vec<FileReference> {
    let Some(finder) = Finder::new(project, document) else { return Vec::new() };
    let (text, markdown) = (document.text(), document.markdown());
    let words = slashed_words(text, document.body_start())
        .filter(|word| markdown.destination_at(word.start).is_none());
    let alone = markdown.code_spans.iter().filter_map(|code| {
        let name = text[code.span].trim_matches(['`', ' ']);
        (name.contains('.') && name != SKILL_FILE && finder.is_present(name))
            .then(|| (Form::Path, Span::of(text, name)))
    });
    let paths =
        words.filter_map(|word| finder.as_path(word, |name| finder.is_present(name))).chain(alone);
    paths
        .map(|(form, span)| FileReference::resolve(project, form, span, &text[span], &finder.bases))
        .collect()
}

/// Whether any path with an extension leads nowhere, without parsing the document.
pub(super) fn has_missing_file(project: &Project, document: &Document) -> bool {
    let Some(finder) = Finder::new(project, document) else { return false };
    let text = document.text();
    let has_extension = |word: &Span| {
        text[*word].rsplit('/').next().is_some_and(|name| name.contains('.'))
            && !text[*word].starts_with("//")
    };
    // Asking for the few names that occur is cheaper than listing the folders.
    let mut presence = FxHashMap::default();
    let mut is_present = |name| {
        let is_in = |folder: &&Path| project.files.exists(&folder.join(name));
        *presence.entry(name).or_insert_with(|| finder.distinct_bases().iter().any(is_in))
    };
    let mut seen = FxHashSet::default();
    let mut paths = slashed_words(text, document.body_start())
        .filter(has_extension)
        .filter_map(|word| finder.as_path(word, &mut is_present));
    paths.any(|(form, span)| {
        seen.insert(&text[span])
            && !FileReference::resolve(project, form, span, &text[span], &finder.bases).exists
    })
}

impl<'a> Finder<'a> {
    fn new(project: &'a Project, document: &'a Document) -> Option<Finder<'a>> {
        let bases = [document.place.skill_folder.as_deref()?, document.folder()];
        Some(Finder { project, document, bases, names_in_bases: OnceCell::new() })
    }

    /// The part of a word that is a path into the skill, if it is one.
    fn as_path(
        &self,
        word: Span,
        is_present: impl FnOnce(&'a str) -> bool,
    ) -> Option<(Form, Span)> {
        let text = self.document.text();
        if let Some(rest) = after_skill_folder(text, word, self.bases[0]) {
            return (!rest.is_empty()).then_some((Form::AnchoredPath, rest));
        }
        let first = text[word]
            .trim_start_matches("./")
            .split('/')
            .next()
            .filter(|first| !first.is_empty())?;
        let is_built = text[..word.start].ends_with(['$', '~', '\\']);
        (!is_built && (CONVENTIONAL.contains(&first) || first == ".." || is_present(first)))
            .then_some((Form::Path, word))
    }

    fn distinct_bases(&self) -> &[&'a Path] {
        if key(self.bases[0]) == key(self.bases[1]) { &self.bases[..1] } else { &self.bases }
    }

    fn is_present(&self, name: &str) -> bool {
        let names = self.names_in_bases.get_or_init(|| {
            self.distinct_bases()
                .iter()
                .flat_map(|folder| self.project.files.entries(folder))
                .filter_map(|entry| entry.name.into_string().ok())
                .collect()
        });
        names.contains(name)
    }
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
