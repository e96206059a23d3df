use crate::references::mentions::preloaded;
use crate::rules::prelude::*;

rule! {
    /// A subagent preloads a skill that only the user may start.
    ///
    /// Claude Code skips a skill with `disable-model-invocation`, so the subagent starts without it.
    ///
    /// ```diff
    /// @@ .claude/agents/writer.md @@
    ///  ---
    ///  name: writer
    ///  description: Writes release notes.
    ///  skills: [notes]
    ///  ---
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    /// -disable-model-invocation: true
    ///  ---
    /// ```
    "unpreloadable-skill", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    for span in preloaded(document).into_iter().filter(|_| document.kind().is_subagent()) {
        let name = text[span].rsplit(':').next().unwrap_or_default();
        let Some(skill) =
            project.index.skill_near(name, &document.path).filter(|skill| skill.manual_only)
        else {
            continue;
        };
        if project.document(&skill.path).is_some_and(|skill| skill.is_manual_only()) {
            let message = format!(
                "{} does not preload `{name}`, because {} sets \
                 `disable-model-invocation`. Remove one of the two.",
                checker.targets(),
                project.show(&skill.path)
            );
            checker.report(span, message).related = Some(skill.path.to_path_buf());
        }
    }
}
