use crate::rules::prelude::*;
use crate::syntax::text::capitalized;
use crate::syntax::{Encoding, Source, apply_edits, indent_of, lines, yaml};

rule! {
    /// An agent's own parser gives up on this skill, for a reason that no other rule names.
    ///
    /// Most parsers read the frontmatter, but it has something that the agent refuses, such as a tag
    /// or a value that goes on without indentation. That, and a tab that starts a blank line, are
    /// reported in Claude Code's commands, subagents and rules too, as is a subagent of over 1 MiB.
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
    let (document, text) = (checker.document, checker.text());
    if checker.loss_is_explained || checker.loss().agents().is_empty() {
        return;
    }
    let block = document.frontmatter.as_ref().map(|frontmatter| frontmatter.content);
    if checker.loss().agents().any_with(Quirk::NeedsIndentation)
        && let Some(line) = block.and_then(|block| yaml::unindented_line(text, block))
    {
        let cause = "This line continues the value above but is not indented";
        checker.report_loss(line, cause, "Indent it.").fix(indentation(document, line));
        return;
    }
    let spaces = tabs_as_spaces(document);
    let spaced = || Source::new(apply_edits(text, &spaces), Encoding::Utf8);
    if let Some(first) = spaces.first()
        && checker.loss_of(&spaced()).agents() != checker.loss().agents()
    {
        // The nesting depends on how wide a tab is.
        checker
            .report_loss(first.span, "This line is indented with a tab", "YAML takes only spaces.")
            .fix(Fix::guess("Indent with spaces", spaces));
        return;
    }
    let reason = checker.loss().reason.clone();
    if checker.is_skill() {
        let reason = reason.as_deref().unwrap_or("its frontmatter does not parse");
        let cause = format!("For some agents {}", excerpt(reason, 160));
        let advice = "Keep the skill small and its frontmatter plain.";
        checker.report_loss(document.first_line(), &cause, advice);
    } else if let Some(reason) = reason {
        // Without a reason, the file may have no fields to lose.
        checker.report_loss(document.first_line(), &capitalized(&reason), "Shorten it.");
    }
}

/// Our parser takes a tab after a space, before a comment and on a blank line. Some agents do not.
fn tabs_as_spaces(document: &Document) -> Vec<Edit> {
    let (text, Some(block)) = (document.text(), &document.frontmatter) else { return Vec::new() };
    let indents = lines(&text[block.content])
        .map(|line| Span::of(text, indent_of(line)))
        .filter(|&indent| text[indent].contains('\t'));
    let spaces = |indent: Span| Edit::replace(indent, text[indent].replace('\t', "  "));
    yaml::outside_values(text, &block.root, indents).into_iter().map(spaces).collect()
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
