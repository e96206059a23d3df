//! Reports what an agent's own schema finds wrong with a file.

use super::prelude::*;
use crate::agents::manifests::{Flaw, FlawKind};

pub(super) fn report(checker: &mut Checker<'_>, owner: Targets, mut flaws: Vec<Flaw>) {
    let Checker { project, document, .. } = *checker;
    flaws.retain(|flaw| flaw.agent.is_none_or(|other| project.agents().has(other)));
    if flaws.is_empty() {
        return;
    }
    // A malformed hook or a misspelt `name` costs more here than the field rules know.
    let superseded = |flaw: &Flaw| {
        let is_in_a_field = document.kind().is_json() || flaw.kind == FlawKind::Invalid;
        (flaw.is_fatal && is_in_a_field).then_some(flaw.span)
    };
    let inherited = checker.supersede(&flaws.iter().map(superseded).collect::<Vec<_>>());
    for (flaw, inherited) in flaws.into_iter().zip(inherited) {
        let Flaw { agent, span, cause, effect, advice, is_fatal, correction, related, .. } = flaw;
        let agents = agent.map_or(owner, Targets::from);
        let severity = match agent {
            Some(other) if !project.is_meant_for(other) => Severity::Info,
            _ if is_fatal => Severity::Error,
            _ => Severity::Warning,
        };
        let own = correction.map(|it| Fix::safe(it.title, it.edits).safe_if(it.is_certain));
        let fix = own.into_iter().chain(inherited).min_by_key(|fix| !fix.safe);
        let finding = checker.report(span, format!("{cause}, so {agents} {effect}. {advice}"));
        finding.severity(severity).agents(agents).fix(fix).related = related;
    }
}
