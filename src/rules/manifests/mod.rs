mod broken_manifest_path;
mod invalid_manifest;
mod manifest_mismatch;
mod unloaded_component;

use super::prelude::*;
use crate::agents::manifests::{Flaw, FlawKind};

pub(super) static RULES: &[&Rule] = &[
    &invalid_manifest::RULE,
    &broken_manifest_path::RULE,
    &unloaded_component::RULE,
    &manifest_mismatch::RULE,
];

/// Reports the flaws of one kind that the file's agent finds in it.
fn report_flaws(checker: &mut Checker<'_>, kind: FlawKind) {
    let flaws = checker.flaws().iter().filter(|flaw| flaw.kind == kind);
    for flaw in flaws.cloned().collect::<Vec<_>>() {
        report(checker, checker.targets(), flaw);
    }
}

fn report(checker: &mut Checker<'_>, owner: Targets, flaw: Flaw) {
    let Flaw { agent, span, cause, effect, advice, is_fatal, correction, related, .. } = flaw;
    let agents = agent.map_or(owner, Targets::from);
    let severity = match agent {
        Some(other) if !checker.project.agents().has(other) => return,
        Some(other) if !checker.project.is_meant_for(other) => Severity::Info,
        _ if is_fatal => Severity::Error,
        _ => Severity::Warning,
    };
    // A malformed hook or a misspelt `name` costs more here than the field rules know.
    let inherited =
        (is_fatal && checker.document.kind().is_json()).then(|| checker.supersede(span)).flatten();
    let fix =
        correction.map(|it| Fix::safe(it.title, it.edits).safe_if(it.is_certain)).or(inherited);
    let finding = checker.report(span, format!("{cause}, so {agents} {effect}. {advice}"));
    finding.severity(severity).agents(agents).fix(fix).related = related;
}
