use crate::rules::prelude::*;
use crate::rules::suppression::Suppression;
use crate::rules::{CheckMode, Finding, NAMES, named};

rule! {
    /// A suppression comment silences nothing.
    ///
    /// It would hide the next real fault there, and in a skill's body the model pays for it. It is
    /// info for the rules on paths, scripts and skill names, since `check --base` may need it.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    /// -Run the tests. <!-- skill-lsp: ignore broken-link -->
    /// +Run the tests.
    /// ```
    "unused-suppression", Warning, Check::BuiltIn
}

pub(in crate::rules) fn findings(
    project: &Project,
    document: &Document,
    suppression: &Suppression<'_>,
) -> Vec<Finding> {
    let text = document.text();
    let finding = |span, message, fix| Finding {
        effect: None,
        rule: &RULE,
        severity: RULE.severity,
        span,
        message,
        agents: Targets::NONE,
        fix,
        related: None,
        causes: Vec::new(),
        size: None,
    };
    // The comment for a rule that is off cannot be judged, nor on the command line that for a hint.
    let was_looked_for =
        |name: &str| named(name).is_none_or(|rule| CheckMode::Report.may_see(project, rule));
    let is_off = |name: &&str| project.config.turns_off(name);
    let needless: Vec<&str> = suppression
        .rules
        .iter()
        .filter(|&&(name, is_needed)| !is_needed && was_looked_for(name))
        .map(|&(name, _)| name)
        .collect();
    let removal = (needless.len() == suppression.rules.len()).then(|| {
        Fix::guess("Remove the comment", Edit::delete(with_padding(text, suppression.span)))
    });
    if suppression.rules.is_empty() && !suppression.is_used && !NAMES.iter().any(is_off) {
        return vec![finding(
            suppression.span,
            "This comment silences nothing. Remove it.".to_owned(),
            removal,
        )];
    }
    let about = |name: &str| {
        let span = Span::of(text, name);
        match near_miss(name, NAMES.iter().copied()) {
            Some(meant) if meant == name => finding(
                span,
                format!(
                    "There is no `{name}` finding here to silence. Remove it from the comment."
                ),
                removal.clone(),
            ),
            Some(meant) => finding(
                span,
                format!("There is no rule `{name}`. Did you mean `{meant}`?"),
                Some(Fix::change_to(span, meant).safe_if_typo(name, meant)),
            ),
            None => finding(
                span,
                format!(
                    "There is no rule `{name}`. `skill-lsp explain` lists the rules; put ` -- ` \
                     before a reason."
                ),
                None,
            ),
        }
    };
    let graded = |name: &str| {
        let depends_on_base = crate::rules::references::BY_TIER.contains(&name);
        Finding {
            severity: if depends_on_base { Severity::Info } else { RULE.severity },
            ..about(name)
        }
    };
    needless.into_iter().map(graded).collect()
}

/// The comment with its line, or with the space before it.
fn with_padding(text: &str, comment: Span) -> Span {
    if comment.is_alone_on_line(text) {
        comment.whole_lines(text)
    } else {
        Span::new(text[..comment.start].trim_end_matches([' ', '\t']).len(), comment.end)
    }
}
