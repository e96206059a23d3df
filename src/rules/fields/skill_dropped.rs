use crate::rules::prelude::*;
use crate::syntax::frontmatter::split_key;

rule! {
    /// An agent's own parser gives up on this skill, for a reason that no other rule names.
    ///
    /// The frontmatter is valid YAML, but uses something that the agent refuses, such as a tag.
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
    if !checker.is_skill()
        || checker.loss_is_explained
        || is_plain(checker.document)
        || checker.loss().agents().is_empty()
    {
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

/// Short, with one string to a line and nothing unusual: all parsers agree on that, so the four
/// agents' own need not be run.
fn is_plain(document: &Document) -> bool {
    const SHORT: usize = 100_000;
    let Some(block) = &document.frontmatter else { return false };
    let (text, entries) = (&document.text()[block.content], block.root.entries());
    let is_simple = |line: &str| {
        let is_field = split_key(line).is_some_and(|(_, value)| {
            value.starts_with(' ')
                && value[1..].starts_with(|c: char| c.is_alphanumeric() || "\"'".contains(c))
        });
        is_field
            && line.chars().all(|c| {
                !c.is_control()
                    && !matches!(
                        c,
                        '\\' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
                    )
            })
    };
    document.text().len() < SHORT
        && lines(text).count() == entries.len()
        && lines(text).all(is_simple)
}
