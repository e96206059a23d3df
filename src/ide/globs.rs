//! Hover on a pattern in `paths` or `applyTo`: the files that it matches.

use std::fmt::Write;

use crate::agents::Glob;
use crate::syntax::Span;
use crate::syntax::text::{counted, escape_markdown, excerpt, thousands};
use crate::workspace::{Document, Project};

pub(super) fn hover(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<(Span, String)> {
    let patterns = document.patterns(project)?;
    let &Glob { pattern, span } = patterns.globs.iter().find(|glob| glob.span.touches(offset))?;
    let (agent, name) = (patterns.syntax.agent, escape_markdown(&excerpt(pattern, 200)));
    let positive = pattern.strip_prefix('!').unwrap_or(pattern);
    let Some((own, all)) =
        patterns.matches(project, &[positive]).zip(patterns.matches(project, &patterns.all()))
    else {
        return Some((
            span,
            format!("**{name}** is matched in the project that this file is installed in."),
        ));
    };
    let verb = if positive == pattern { "matches" } else { "is meant to exclude" };
    let mut text = format!("**{name}** {verb} {} in {agent}\n\n", counted(own.count, "file"));
    for path in &own.first {
        _ = writeln!(text, "- {}", escape_markdown(&project.show(path)));
    }
    if own.count > own.first.len() {
        _ = writeln!(text, "- and {} more", thousands(own.count - own.first.len()));
    }
    if patterns.globs.len() > 1 {
        _ = write!(text, "\nAll the patterns together match {}.", counted(all.count, "file"));
    }
    Some((span, text))
}
