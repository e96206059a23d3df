use std::path::Path;

use crate::agents::Cause;
use crate::rules::prelude::*;
use crate::sync::ImportPlace;
use crate::syntax::words::has_word;
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::Overlap;

rule! {
    /// A CLAUDE.md keeps Claude Code from reading the AGENTS.md beside it.
    ///
    /// Claude Code reads AGENTS.md only in a project without a CLAUDE file, and a link or a
    /// sentence that points to it loads nothing. Where the CLAUDE.md does not open by pointing to
    /// it, the two may be meant to differ; where it tells the model to read it, the model mostly
    /// does. Both are info. The fix puts the import where no other target reads AGENTS.md twice,
    /// and there is none if the two files share text.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    ///  Run the tests before you commit.
    /// @@ CLAUDE.md @@
    /// -The rules are in [AGENTS.md](AGENTS.md).
    /// +@AGENTS.md
    /// ```
    "hidden-agents-md", Warning, Check::File(Stage::Body, check)
}

const AGENTS: &str = "AGENTS.md";
/// A pointer stands within this many bytes of the start.
const OPENING: usize = 500;

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    if document.kind() != Kind::Instructions {
        return;
    }
    let folder = document.role.working_folder(project, &document.path);
    let agents_md = folder.join(AGENTS);
    let (real, by_this) =
        (project.files.real_path(&agents_md), Cause::OtherFile(document.path.clone()));
    let is_hidden_from = |&agent: &Target| {
        project.loads(agent, folder).find(&real).is_some_and(|load| load.cause() == Some(&by_this))
    };
    let Some(agent) = document.role.importers.iter().map(|&(agent, _)| agent).find(is_hidden_from)
    else {
        return;
    };
    let Ok(hidden) = project.files.read(&agents_md) else { return };
    let is_copied = text
        .split_whitespace()
        .collect::<String>()
        .contains(&hidden.text().split_whitespace().collect::<String>());
    let mention = text.find(AGENTS).map(|at| Span::at(at, AGENTS.len()));
    // An import that does not work is another rule's finding.
    let tries_import = mention.is_some_and(|span| {
        text[..span.start].trim_end_matches(['.', '/']).ends_with('@')
            && !document.markdown().is_code(span.start)
    });
    let points_back =
        hidden.text().len() < OPENING && hidden.text().contains(name_of(&document.path));
    if is_copied || tries_import || points_back || project.is_agent_specific(&agents_md) {
        return;
    }
    let is_pointer = mention.is_some_and(|span| {
        let opening = text[..span.start].to_lowercase();
        span.start < OPENING
            && document.markdown().code_block_at(span.start).is_none()
            && !["read", "follow", "see"].iter().any(|verb| has_word(&opening, verb))
    });
    let is_unmeant = is_pointer || name_of(&document.path).contains(".local.");
    let overlap = Overlap::of(project, &document.path, &agents_md);
    // Near copies are `drifted-mirror`'s.
    let is_near_copy = |it: &Overlap| it.has_drifted() || it.own_lines[1].is_none();
    if !is_unmeant && overlap.as_ref().is_some_and(is_near_copy) {
        return;
    }
    let (advice, fix) = match overlap {
        Some(_) => (
            "An import would repeat what the two share; `skill-lsp sync` shows how they differ."
                .to_owned(),
            None,
        ),
        None => import(project, document, &agents_md, agent),
    };
    let message = format!("Because this file exists, {agent} does not load AGENTS.md. {advice}");
    checker
        .report(mention.unwrap_or_else(|| document.first_line()), message)
        .severity(if is_unmeant { RULE.severity } else { Severity::Info })
        .fix(fix)
        .related = Some(agents_md);
}

/// The advice and the fix.
fn import(
    project: &Project,
    document: &Document,
    file: &Path,
    agent: Target,
) -> (String, Option<Fix>) {
    let place = ImportPlace::find(project, folder_of(file), file, agent, &document.path);
    let Some(ImportPlace { path, line }) = place else {
        return ("`skill-lsp sync` looks for a layout that serves every target.".to_owned(), None);
    };
    let (shown, newline) = (project.show(&path), line_ending(document.text()));
    if path == document.path {
        let edit = Edit::insert(document.body_start(), format!("{line}{newline}{newline}"));
        return (
            format!("Import it with a line `{line}`."),
            Some(Fix::guess("Import AGENTS.md", edit)),
        );
    }
    let advice = format!(
        "Import it with a line `{line}` in {shown}; here, another agent would get it twice."
    );
    let is_new = !project.files.exists(&path);
    let create = Action::Create(vec![(path, line + newline)]);
    (advice, is_new.then(|| Fix::guess(format!("Import AGENTS.md in {shown}"), create)))
}
