use super::AGENT;
use crate::rules::prelude::*;

rule! {
    /// A skill or command has the name of one of Claude Code's own.
    ///
    /// The project's replaces it, for everyone who works there. A plugin's skills have a prefix
    /// and are not reported.
    ///
    /// ```diff
    /// @@ .claude/commands/compact.md @@
    /// -Compact the database.
    /// @@ .claude/commands/compact-db.md @@
    /// +Compact the database.
    /// ```
    "shadowed-builtin", Warning, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let name = match document.kind() {
        Kind::Skill
            if document
                .folder()
                .parent()
                .is_some_and(|parent| parent.ends_with(".claude/skills")) =>
        {
            document.folder_name()
        }
        Kind::ClaudeCommand if document.folder().ends_with(".claude/commands") => {
            document.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
        }
        _ => return,
    };
    if checker.targets().among(AGENT).have_command(name) {
        let span =
            document.field("name").map_or_else(|| document.first_line(), Entry::visible_span);
        let message = format!(
            "This replaces the built-in `/{name}` of {AGENT}. Rename it, \
             unless that is the aim."
        );
        checker.report(span, message).agents(AGENT);
    }
}
