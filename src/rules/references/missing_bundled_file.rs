use std::path::Path;

use rustc_hash::FxHashSet;

use super::{is_template, report_missing};
use crate::rules::prelude::*;
use crate::vfs::paths::folder_of;
use crate::workspace::references::{FileReference, Form, is_placeholder, mentions};

rule! {
    /// A path in a code span, a command or a sentence names a bundled file that is not there.
    ///
    /// Most references to bundled files are written this way rather than as links. A path that
    /// the text creates, gives as an example or finds in the user's project is not reported, and
    /// each missing file is reported once.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// -Read `references/wording.md` first.
    /// +Read `references/style.md` first.
    /// @@ .claude/skills/notes/references/style.md @@
    ///  Use the past tense.
    /// ```
    "missing-bundled-file", Warning, Check::File(Stage::Body, check)
}

/// How much of a line before a path is read for what is done with it.
const CONTEXT: usize = 160;
const CREATING: [&str; 30] = [
    "create",
    "creates",
    "creating",
    "write",
    "writes",
    "written",
    "save",
    "saves",
    "saved",
    "generate",
    "generates",
    "generated",
    "output",
    "outputs",
    "produce",
    "produces",
    "add",
    "touch",
    "tee",
    "emit",
    "emits",
    "store",
    "put",
    "place",
    "move",
    "export",
    "-o",
    "--out",
    "--output",
    ">",
];
const ILLUSTRATING: [&str; 15] = [
    "e.g", "eg", "example", "examples", "like", "such", "bad", "good", "avoid", "instead", "if",
    "optional", "❌", "✅", "might",
];
const USING: [&str; 20] = [
    "run", "runs", "execute", "call", "use", "see", "read", "load", "open", "follow", "consult",
    "copy", "start", "bundled", "python", "python3", "bash", "sh", "node", "uv",
];

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let references = document.doubtful_references(project);
    let missing = || {
        references
            .iter()
            .filter(|to| !to.exists && matches!(to.form, Form::Path | Form::AnchoredPath))
    };
    // A file that one sentence creates is not missing in the next, and a link is reported already.
    let created = missing().filter(|to| {
        words_before(text, to.span).iter().any(|word| CREATING.contains(&word.as_str()))
            && !is_run(text, to.span)
    });
    let mut settled: FxHashSet<&Path> = created
        .chain(references.iter().filter(|to| to.form == Form::Link))
        .map(|to| to.target.as_path())
        .collect();
    let reported = missing().filter(|to| {
        (to.spelling.is_some() || is_reference(project, document, to)) && settled.insert(&to.target)
    });
    for (earlier, reference) in reported.enumerate() {
        report_missing(checker, reference, earlier);
    }
}

fn is_reference(project: &Project, document: &Document, reference: &FileReference) -> bool {
    let (text, span) = (document.text(), reference.span);
    let Some(skill) = document.place.skill_folder.as_deref() else { return false };
    let path = text[span].trim_start_matches("./");
    let is_cut_short = text[span.end..].starts_with(['{', '<', '[', '*', '$']);
    let has_extension = reference.target.extension().is_some_and(|extension| extension.len() <= 5);
    if !has_extension || is_cut_short || is_placeholder(path) || is_template(document) {
        return false;
    }
    if reference.form == Form::AnchoredPath {
        return true;
    }
    let mut elsewhere =
        skill.ancestors().skip(1).take_while(|folder| folder.starts_with(&project.root));
    let words = words_before(text, span);
    let says = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    if says(&ILLUSTRATING)
        || elsewhere.any(|folder| project.files.exists(&folder.join(path)))
        || is_in_named_skill(project, document, span, path)
    {
        return false;
    }
    let markdown = document.markdown();
    let heading = markdown
        .heading_above(span.start)
        .map(|heading| heading.title.to_lowercase())
        .unwrap_or_default();
    let has_folder = project.files.exists(folder_of(&reference.target));
    let is_bundled = match path.split('/').next() {
        Some("references" | "reference") => true,
        Some("..") => has_folder && path.ends_with(".md"),
        Some("scripts" | "assets") if document.kind() == Kind::Skill => {
            has_folder
                || says(&USING)
                || ["resource", "script", "asset", "bundled"]
                    .iter()
                    .any(|word| heading.contains(word))
        }
        _ => has_folder && document.kind() == Kind::Skill && (says(&USING) || words == ["-"]),
    };
    match markdown.code_block_at(span.start) {
        Some(block) => {
            let is_shell = matches!(
                block.language.as_str(),
                "" | "sh" | "bash" | "shell" | "zsh" | "console" | "powershell"
            );
            let is_remark = matches!(&words[..], [verb, mark] if verb == "see" && matches!(mark.as_str(), "#" | "//" | "--"));
            let is_command =
                is_shell && is_run(text, span) && (has_folder || !heading.contains("example"));
            is_bundled
                && (is_command
                    || is_remark && !matches!(block.language.as_str(), "md" | "markdown"))
        }
        None => is_bundled,
    }
}

/// Whether the path is the program of a command, or the script of an interpreter.
fn is_run(text: &str, path: Span) -> bool {
    let last = words_before(text, path).into_iter().next();
    last.is_none_or(|word| {
        matches!(
            word.as_str(),
            "run"
                | "python"
                | "python3"
                | "bash"
                | "sh"
                | "node"
                | "pwsh"
                | "cat"
                | "source"
                | "tsx"
                | "bun"
                | "ruby"
                | "$"
        )
    })
}

/// Whether a skill that is named nearby has the file, as in "see `x` in the y skill".
fn is_in_named_skill(project: &Project, document: &Document, span: Span, path: &str) -> bool {
    let text = document.text();
    let around = Span::new(
        text.ceil_char_boundary(span.start.saturating_sub(CONTEXT)),
        text.floor_char_boundary(span.end + CONTEXT),
    );
    let mut named = mentions::words(text, around)
        .filter_map(|word| project.index.skill_near(&text[word], &document.path));
    named.any(|skill| project.files.exists(&skill.folder().join(path)))
}

/// The words of the sentence before a path, nearest first.
fn words_before(text: &str, path: Span) -> Vec<String> {
    let (before, _) = path.neighbours(text, CONTEXT);
    let line = before.rsplit('|').next().unwrap_or_default().replace("e.g. ", "e.g ");
    let words = line.rsplit(". ").next().unwrap_or_default().split_whitespace().rev();
    let bare = |word: &str| word.trim_matches(|c: char| "`*_\"'()[],:.".contains(c)).to_lowercase();
    words.map(bare).filter(|word| !word.is_empty()).collect()
}
