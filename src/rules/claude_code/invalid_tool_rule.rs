use rustc_hash::FxHashSet;

use super::reader;
use crate::agents::claude_code::{frontmatter, tools};
use crate::agents::fields::{Field, Shape};
use crate::rules::fields::fields_shaped;
use crate::rules::prelude::*;
use crate::syntax::Style;

rule! {
    /// A tool rule matches nothing, or not what it seems to.
    ///
    /// Claude Code then asks for permission after all, allows what was to be denied, or gives a
    /// subagent too few tools. `Write(path)`, `Bash(command:rm *)` and `Bash(git:status:*)` match
    /// nothing. New tools appear all the time, so a name is reported only as a typo of a known one.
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
    let Some(agent) = reader(checker) else { return };
    let text = checker.text();
    for entry in fields_shaped(checker, |shape| {
        matches!(shape, Shape::Tools | Shape::ListOf(Field { shape: Shape::Tools, .. }))
    }) {
        if entry.value.style() == Some(Style::Recovered) && text[entry.value.span].starts_with('[')
        {
            report_broken_list(checker, agent, entry);
            continue;
        }
        let items = entry.value.one_or_many();
        let unclosed = |item: &Node| {
            item.text()
                .is_some_and(|rules| rules.matches('(').count() != rules.matches(')').count())
        };
        // YAML has split `[Bash(a, b)]` at the comma, and what Claude Code makes of that is unknown.
        if items.iter().filter(|item| unclosed(item)).count() > 1 {
            continue;
        }
        let written: FxHashSet<&str> =
            items.iter().filter_map(Node::text).flat_map(tools::rules).collect();
        for (item, rules) in items.iter().filter_map(|item| Some((item, item.text()?))) {
            for rule in tools::rules(rules) {
                let Some((problem, better)) =
                    problem(agent, rule, matches!(entry.key.as_str(), "allowed-tools" | "allow"))
                else {
                    continue;
                };
                // Beside the rule that works, the other does no harm.
                if better.as_ref().is_some_and(|better| written.contains(better.as_str())) {
                    continue;
                }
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
                checker.report(span, problem).agents(agent).fix(fix);
            }
        }
    }
}

/// Where the agent repairs the line, it does so by quoting all of it.
fn report_broken_list(checker: &mut Checker<'_>, agent: Target, entry: &Entry) {
    if frontmatter::parse(checker.text()).get(&entry.key).and_then(Node::text).is_none() {
        return;
    }
    let message = format!(
        "This list is invalid, so {agent} takes its brackets for part of the tools' names. \
         Put one comma between two tools, and nothing after the list."
    );
    checker.report(entry.value.span, message).agents(agent);
}

pub(super) fn is_reported(agent: Target, allowing_rule: &str) -> bool {
    problem(agent, allowing_rule, true).is_some()
}

/// What is wrong, and the rule that was probably meant.
fn problem(agent: Target, rule: &str, allows: bool) -> Option<(String, Option<String>)> {
    let (name, pattern) = rule.split_at(rule.find('(').unwrap_or(rule.len()));
    let shown = excerpt(rule, 60);
    let instead = |why: String, better: String| {
        Some((format!("{why}. Write `{}`.", excerpt(&better, 60)), Some(better)))
    };
    if name.is_empty() {
        return Some((
            format!(
                "{agent} reads `{shown}` as a rule of its own, and the tool before it as \
                 having no pattern. Remove the space."
            ),
            None,
        ));
    }
    if !pattern.is_empty() && !pattern.contains(')') {
        return Some((
            format!(
                "`{shown}` has no closing parenthesis, so it matches nothing in {agent}. \
                 Close it."
            ),
            None,
        ));
    }
    if let Some(bare) = ['"', '\''].iter().find_map(|&it| rule.strip_prefix(it)?.strip_suffix(it)) {
        let why = format!("{agent} takes the quotes around `{shown}` as part of the rule");
        return instead(why, bare.to_owned());
    }
    let is_known = tools::names().any(|known| known == name);
    if !is_known
        && let Some(meant) = near_miss(name, tools::names())
            .filter(|_| !name.contains(['*', ':', '/']) && !tools::is_former(name))
    {
        return instead(
            format!("{agent} has no tool `{}`", excerpt(name, 60)),
            format!("{meant}{pattern}"),
        );
    }
    if let Some(start) = rule.strip_suffix("*:*)").filter(|_| name == "Bash" && pattern != "(*:*)")
    {
        return instead(
            format!(
                "{agent} does not match `:*` after another `*`, so `{shown}` may \
                 approve nothing"
            ),
            format!("{start}*)"),
        );
    }
    let inside =
        pattern.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    if let Some(decider) = tools::paths_decided_by(name).filter(|_| !matches!(inside, "" | "*")) {
        return instead(
            format!("{agent} ignores paths in `{name}` rules, so `{shown}` has no effect"),
            // `*:*` is meant as "everything", and as a path would match nothing.
            if inside == "*:*" { name.to_owned() } else { format!("{decider}{pattern}") },
        );
    }
    if name == "Bash"
        && let Some((program, rest)) = split_at_needless_colon(inside)
    {
        let why = format!(
            "{agent} compares `{shown}` with the command as it is typed, so it matches nothing"
        );
        return match program {
            "command" => instead(why, format!("Bash({rest})")),
            // A further colon may stand for a space too, or belong to a name such as `test:unit`.
            _ if rest.trim_end_matches(":*").contains(':') => {
                Some((format!("{why}. Write spaces between its words."), None))
            }
            _ => instead(why, format!("Bash({program} {rest})")),
        };
    }
    if name == "Bash" && pattern.contains(":* ") {
        return Some((
            format!(
                "{agent} takes `:*` for a wildcard only at the very end, so `{shown}` does \
                 not match. Write ` *` there."
            ),
            None,
        ));
    }
    if name.starts_with("mcp") && name.contains(['_', '-', ':', '.']) && !name.starts_with("mcp__")
    {
        return Some((
            format!(
                "`{shown}` names no tool in {agent}. Write `mcp__server__tool`, with double \
                 underscores."
            ),
            None,
        ));
    }
    let server = name.strip_prefix("mcp__").map(|rest| rest.split("__").next().unwrap_or(rest));
    (allows && server.is_some_and(|server| server.contains('*'))).then(|| {
        (
            format!(
                "In an allow list {agent} takes a wildcard only after `mcp__server__`, so \
                 `{shown}` approves nothing. Name the server."
            ),
            None,
        )
    })
}

/// The two sides of a colon that follows a pattern's first word, as in `git:status:*`.
fn split_at_needless_colon(pattern: &str) -> Option<(&str, &str)> {
    let (program, rest) = pattern.split_once(':')?;
    let is_program = program.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if !is_program
        || program.is_empty()
        || rest.is_empty()
        || rest.starts_with(['*', '\\', '/'])
        || tools::is_bash_parameter(program)
    {
        return None;
    }
    Some((program, rest.trim_start()))
}
