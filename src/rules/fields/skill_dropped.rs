use crate::rules::prelude::*;
use crate::syntax::{lines, yaml};

rule! {
    /// An agent's own parser gives up on this skill, for a reason that no other rule names.
    ///
    /// Most parsers read the frontmatter, but it has something that the agent refuses, such as a tag
    /// or a value that goes on without indentation.
    ///
    /// ```diff
    /// @@ .opencode/skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    /// -license: !spdx MIT
    /// +license: MIT
    ///  ---
    /// ```
    "skill-dropped", Error, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    if !checker.is_skill() || checker.loss_is_explained || checker.loss().agents().is_empty() {
        return;
    }
    let document = checker.document;
    let block = document.frontmatter.as_ref().map(|frontmatter| frontmatter.content);
    if checker.loss().emptied.any_with(Quirk::NeedsIndentation)
        && let Some(line) = block.and_then(|block| yaml::unindented_line(document.text(), block))
    {
        let cause = "This line goes on with the value above but is not indented";
        checker.report_loss(line, cause, "Indent it.").fix(indentation(document, line));
        return;
    }
    let reason = checker
        .loss()
        .reason
        .clone()
        .unwrap_or_else(|| "its frontmatter does not parse".to_owned());
    checker.report_loss(
        checker.document.first_line(),
        &format!("For some agents {}", excerpt(&reason, 160)),
        "Keep the skill small and its frontmatter plain.",
    );
}

/// Within a field's own quotes or brackets, indentation is no part of the value.
fn indentation(document: &Document, line: Span) -> Option<Fix> {
    let text = document.text();
    let mut values = document.fields()?.entries().iter().map(|entry| entry.value.span);
    let value = values.find(|value| value.contains(line.start))?;
    let unindented =
        lines(&text[value]).skip(1).filter(|it| it.starts_with(|c: char| !c.is_whitespace()));
    let edits: Vec<Edit> =
        unindented.map(|it| Edit::insert(Span::of(text, it).start, "  ")).collect();
    (text[value].starts_with(['"', '\'', '[', '{']) && !edits.is_empty())
        .then(|| Fix::safe("Indent the value", edits))
}
