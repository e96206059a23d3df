use crate::agents::Cause;
use crate::rules::prelude::*;
use crate::syntax::words::has_word;
use crate::vfs::paths::{name_of, relative};

rule! {
    /// A CLAUDE.md keeps Claude Code from reading the AGENTS.md beside it.
    ///
    /// Claude Code reads AGENTS.md only in a project without a CLAUDE file, and a link or a
    /// sentence that points to it loads nothing. Where the CLAUDE.md does not open by pointing to
    /// it, the two may be meant to differ; where it tells the model to read it, the model mostly
    /// does. Both are info.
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
    if is_copied || tries_import || points_back {
        return;
    }
    let (import, newline) =
        (format!("@{}", relative(&agents_md, document.folder())), line_ending(text));
    let is_pointer = mention.is_some_and(|span| {
        let opening = text[..span.start].to_lowercase();
        span.start < OPENING
            && document.markdown().code_block_at(span.start).is_none()
            && !["read", "follow", "see"].iter().any(|verb| has_word(&opening, verb))
    });
    let is_unmeant = is_pointer || name_of(&document.path).contains(".local.");
    let message = format!(
        "Because this file exists, {agent} does not load AGENTS.md. Import it with a line \
         `{import}`."
    );
    checker
        .report(mention.unwrap_or_else(|| document.first_line()), message)
        .severity(if is_unmeant { RULE.severity } else { Severity::Info })
        .fix(Fix::guess(
            "Import AGENTS.md",
            Edit::insert(document.body_start(), format!("{import}{newline}{newline}")),
        ))
        .related = Some(agents_md);
}
