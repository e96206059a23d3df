use std::path::Path;

use rustc_hash::FxHashSet;

use crate::rules::prelude::*;
use crate::vfs::paths::{has_extension, is_markdown};

rule! {
    /// A skill sends the model to a bundled document that is empty.
    ///
    /// The model spends a tool call on it and learns nothing. Often the text was moved there in an
    /// editor and never saved. A file that the model is told to write to is not reported.
    "empty-file", Warning, Check::File(Stage::Body, check)
}

const WRITING: [&str; 9] =
    ["write", "append", "add", "save", "record", "log", "update", "fill", "store"];
const NEARBY: usize = 120;

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let Some(skill) = document.place.skill_folder.as_deref() else { return };
    let mut seen = FxHashSet::default();
    for to in document.file_references(project).iter().filter(|to| to.exists) {
        let is_document = is_markdown(&to.target) || has_extension(&to.target, &["txt"]);
        if !is_document || !to.target.starts_with(skill) || !seen.insert(&to.target) {
            continue;
        }
        let is_empty = is_blank(project, &to.target);
        if is_empty && !is_written_to(text, to.whole) {
            let message = format!(
                "`{}` is empty, so the model learns nothing from it. Give it its text, or remove \
                 the reference.",
                excerpt(&text[to.span], 80)
            );
            checker.report_reference(to.span, message);
        }
    }
}

/// An edit that leaves the answer as it was does not have the files that ask checked again.
fn is_blank(project: &Project, path: &Path) -> bool {
    project.cached(path.as_os_str().to_owned(), |project, path| {
        project.files.read(Path::new(path)).is_ok_and(|source| source.text().trim().is_empty())
    })
}

fn is_written_to(text: &str, reference: Span) -> bool {
    let (before, _) = reference.neighbours(text, NEARBY);
    let mut words = before.split(|c: char| !c.is_alphabetic()).rev().map(str::to_lowercase);
    let verb = words.find(|word| WRITING.contains(&&**word) || matches!(&**word, "read" | "see"));
    verb.is_some_and(|verb| WRITING.contains(&&*verb))
}
