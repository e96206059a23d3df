use crate::rules::prelude::*;
use crate::syntax::Style;

rule! {
    /// `---` inside the frontmatter ends it early.
    ///
    /// This is valid YAML, but Claude Code stops at the first three dashes anywhere, even inside
    /// quotes, and Codex at an indented line of them. The later fields are lost.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    /// -description: Drafts notes --- one line for each change.
    /// +description: Drafts notes — one line for each change.
    ///  ---
    /// ```
    "cut-at-dashes", Warning, Check::File(Stage::Syntax, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(block) = document
        .frontmatter
        .as_ref()
        .filter(|block| block.error.is_none() && document.kind().format().is_some())
    else {
        return;
    };
    let early = || {
        checker.targets().models().filter_map(|(agent, model)| {
            Some((agent, model.frontmatter_end(text).filter(|&end| end < block.content.end)?))
        })
    };
    let Some(start) = early().map(|(_, end)| end).min() else { return };
    let agents: Targets = early().map(|(agent, _)| agent).collect();
    let span = Span::new(start, text.len() - text[start..].trim_start_matches('-').len());

    let mut message = format!(
        "{} the frontmatter at these dashes, and all after them is lost",
        agents.doing("end")
    );
    let (agent, model) = agents.models().next().unzip();
    let reading = model.filter(|_| checker.is_skill()).and_then(|model| {
        model.read(&document.source, document.folder_name(), &model.limits()).ok()
    });
    if let Some((agent, reading)) = agent.zip(reading) {
        message = format!("{message}; {agent} lists `{}`", excerpt(&reading.description, 80));
    }
    let in_double_quotes = block.root.entries().iter().any(|Entry { value, .. }| {
        value.span.contains(start)
            && value.style() == Some(Style::Quoted)
            && text[value.span].starts_with('"')
    });
    let fix = if in_double_quotes {
        Fix::safe(
            "Write the dashes as escapes",
            Edit::replace(span, format!("-{}", "\\x2d".repeat(span.len() - 1))),
        )
    } else {
        Fix::guess("Use an em dash", Edit::replace(span, "—"))
    };
    let severity = if checker.loss().agents().among(agents).is_empty() {
        RULE.severity
    } else {
        Severity::Error
    };
    checker
        .report(span, format!("{message}. Write them another way."))
        .agents(agents)
        .severity(severity)
        .fix(fix);
}
