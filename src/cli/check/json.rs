//! Findings as JSON.

use serde::Serialize;

use super::Reported;
use crate::agents::{Effect, Target};
use crate::cli::output::Each;
use crate::workspace::Severity;

#[derive(Serialize)]
struct Report<Findings> {
    version: u8,
    files: usize,
    findings: Findings,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    message: &'a str,
    agents: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<Effect>,
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safe: bool,
}

pub(super) fn report(reported: &[&Reported], files: usize) -> impl Serialize {
    Report { version: 1, files, findings: Each(reported.iter().copied().map(Finding::of)) }
}

pub(crate) fn findings(reported: &[Reported]) -> impl Serialize {
    Each(reported.iter().map(Finding::of))
}

impl Finding<'_> {
    fn of(one: &Reported) -> Finding<'_> {
        let Reported { path, start, end, .. } = one;
        Finding {
            rule: one.fingerprint.rule.name,
            severity: one.severity,
            path,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            message: &one.message,
            agents: one.agents.iter().map(Target::id).collect(),
            effect: one.effect,
            fix: one.fix.as_ref().map(|fix| Fix { title: &fix.title, safe: fix.safe }),
        }
    }
}
