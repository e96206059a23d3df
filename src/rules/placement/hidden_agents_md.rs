use crate::agents::Delivery;
use crate::rules::prelude::*;
use crate::workspace::paths::{name_of, relative};

rule! {
    /// A CLAUDE.md keeps Claude Code from reading the AGENTS.md beside it.
    ///
    /// Claude Code reads AGENTS.md only in a project without a CLAUDE file, and a link or a
    /// sentence that points to it loads nothing. Where the CLAUDE.md never mentions it, the two
    /// may be meant to differ, and this is info.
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

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let name = name_of(&document.path);
    let Some(model) = Target::ClaudeCode
        .model()
        .filter(|_| document.kind() == Kind::Instructions && name.starts_with("CLAUDE"))
    else {
        return;
    };
    let folder = document.place.working_folder(project, &document.path);
    let agents_md = folder.join(AGENTS);
    let Ok(hidden) = project.files.read(&agents_md) else { return };
    let loaded = model.instructions(&project.environment(Target::ClaudeCode, folder));
    let is_hidden = loaded
        .iter()
        .any(|file| file.path == agents_md && matches!(file.delivery, Delivery::Skipped(_)));
    let mut hiders = loaded.iter().filter(|file| {
        file.is_sent() && file.path.starts_with(folder) && name_of(&file.path).starts_with("CLAUDE")
    });
    let is_first = hiders.next().is_some_and(|file| file.path == document.path);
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
    if !is_hidden || !is_first || is_copied || tries_import {
        return;
    }
    let (import, newline) =
        (format!("@{}", relative(&agents_md, document.folder())), line_ending(text));
    let is_unmeant = mention.is_some() || name == "CLAUDE.local.md";
    let message = format!(
        "Because this file exists, Claude Code does not read AGENTS.md. Import it with a line \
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
