use super::claude_fields;
use crate::agents::claude_code::tools;
use crate::agents::fields::Shape;
use crate::rules::prelude::*;

rule! {
    /// A tool rule matches nothing, or not what it seems to.
    ///
    /// Claude Code then asks for permission after all, or a subagent lacks the tool. New tools
    /// appear all the time, so a name is reported only when it is a slip for a known one.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    /// -allowed-tools: Read, Bash(sh tools/*:*)
    /// +allowed-tools: Read, Bash(sh tools/*)
    ///  ---
    /// ```
    "invalid-tool-rule", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let text = checker.text();
    for entry in claude_fields(checker, |shape| matches!(shape, Shape::Tools)) {
        let items = entry.value.one_or_many();
        let unclosed = |item: &Node| {
            item.text()
                .is_some_and(|rules| rules.matches('(').count() != rules.matches(')').count())
        };
        // YAML has split `[Bash(a, b)]` at the comma, and what Claude Code makes of that is unknown.
        if items.iter().filter(|item| unclosed(item)).count() > 1 {
            continue;
        }
        for (item, rules) in items.iter().filter_map(|item| Some((item, item.text()?))) {
            for rule in tools::rules(rules) {
                let Some((problem, better)) =
                    problem(rule, matches!(entry.key.as_str(), "allowed-tools" | "allow"))
                else {
                    continue;
                };
                let span = item.span_of(text, Span::of(rules, rule));
                let fix = match better {
                    Some(better) if text[span] == *rule => Some(
                        Fix::change_to(span, &better).safe_if(better.eq_ignore_ascii_case(rule)),
                    ),
                    None if rule.starts_with('(')
                        && text[..span.start].ends_with(' ')
                        && Span::of(rules, rule).start > 0 =>
                    {
                        Some(Fix::guess(
                            "Remove the space",
                            Edit::delete(Span::at(span.start - 1, 1)),
                        ))
                    }
                    _ => None,
                };
                checker.report(span, problem).agents(Target::ClaudeCode).fix(fix);
            }
        }
    }
}

/// What is wrong, and the rule that was probably meant.
fn problem(rule: &str, allows: bool) -> Option<(String, Option<String>)> {
    let (name, pattern) = rule.split_at(rule.find('(').unwrap_or(rule.len()));
    let shown = excerpt(rule, 60);
    let instead = |why: String, better: String| {
        Some((format!("{why}. Write `{}`.", excerpt(&better, 60)), Some(better)))
    };
    if name.is_empty() {
        return Some((
            format!(
                "Claude Code reads `{shown}` as a rule of its own, and the tool before it as \
                 having no pattern. Remove the space."
            ),
            None,
        ));
    }
    if !pattern.is_empty() && !pattern.contains(')') {
        return Some((
            format!(
                "`{shown}` has no closing parenthesis, so it matches nothing in Claude Code. \
                 Close it."
            ),
            None,
        ));
    }
    if let Some(meant) = near_miss(name, tools::names())
        .filter(|&meant| meant != name && !name.contains(['*', ':', '/']))
    {
        return instead(
            format!("Claude Code has no tool `{}`", excerpt(name, 60)),
            format!("{meant}{pattern}"),
        );
    }
    if let Some(start) = rule.strip_suffix("*:*)").filter(|_| name == "Bash" && pattern != "(*:*)")
    {
        return instead(
            format!(
                "`:*` after another `*` was seen not to match in Claude Code, so `{shown}` may \
                 approve nothing"
            ),
            format!("{start}*)"),
        );
    }
    if name == "Bash" && pattern.contains(":* ") {
        return Some((
            format!(
                "Claude Code takes `:*` for a wildcard only at the very end, so `{shown}` does \
                 not match. Write ` *` there."
            ),
            None,
        ));
    }
    if name.starts_with("mcp") && name.contains(['_', '-', ':', '.']) && !name.starts_with("mcp__")
    {
        return Some((
            format!(
                "`{shown}` names no tool in Claude Code. Write `mcp__server__tool`, with double \
                 underscores."
            ),
            None,
        ));
    }
    let server = name.strip_prefix("mcp__").map(|rest| rest.split("__").next().unwrap_or(rest));
    (allows && server.is_some_and(|server| server.contains('*'))).then(|| {
        (
            format!(
                "In an allow list Claude Code takes a wildcard only after `mcp__server__`, so \
                 `{shown}` approves nothing. Name the server."
            ),
            None,
        )
    })
}
