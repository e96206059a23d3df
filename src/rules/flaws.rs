//! Reports what an agent's own schema finds wrong with a file.

use super::prelude::*;
use crate::agents::manifests::{Correction, Flaw, FlawKind};
use crate::agents::{Effect, Syntax};
use crate::syntax::moving;

/// Reports the flaws of one kind that the file's agent finds in it.
pub(super) fn report_kind(checker: &mut Checker<'_>, kind: FlawKind) {
    let (text, allowed) = (checker.text(), &checker.project.config.allow_fields);
    let is_allowed = |flaw: &Flaw| {
        let is_only_ignored = flaw.loss.is_none_or(|loss| loss == Effect::Key) || flaw.is_guess;
        let is_about_key =
            matches!(kind, FlawKind::Misspelt | FlawKind::Unknown | FlawKind::Ignored);
        is_about_key && is_only_ignored && allowed.iter().any(|key| *key == text[flaw.span])
    };
    let flaws = checker.flaws().iter().filter(|flaw| flaw.kind == kind && !is_allowed(flaw));
    let flaws: Vec<Flaw> = flaws.cloned().collect();
    if flaws.is_empty() {
        return;
    }
    let owner =
        checker.document.kind().owner().or(checker.readers().first_with(Quirk::HooksInFrontmatter));
    if let Some(owner) = owner {
        report(checker, owner.into(), flaws);
    }
}

pub(super) fn report(checker: &mut Checker<'_>, owner: Targets, mut flaws: Vec<Flaw>) {
    let Checker { project, document, .. } = *checker;
    flaws.retain(|flaw| flaw.agent.is_none_or(|other| project.agents().has(other)));
    if flaws.is_empty() {
        return;
    }
    // A malformed hook or a misspelt `name` costs more here than the field rules know.
    let superseded = |flaw: &Flaw| {
        let is_in_a_field = document.kind().is_json() || flaw.kind == FlawKind::Invalid;
        (flaw.is_fatal && is_in_a_field && !flaw.span.is_empty()).then_some(flaw.span)
    };
    let inherited = checker.supersede(&flaws.iter().map(superseded).collect::<Vec<_>>());
    for (flaw, inherited) in flaws.into_iter().zip(inherited) {
        let own = fix(document, &flaw);
        let Flaw { agent, span, cause, effect, advice, related, .. } = flaw;
        let agents = agent.map_or(owner, Targets::from);
        let severity = match agent {
            Some(other) if !project.is_meant_for(other) => Severity::Info,
            _ if flaw.is_guess => Severity::Info,
            _ if flaw.is_fatal => Severity::Error,
            _ => Severity::Warning,
        };
        let who = if flaw.is_documented { agents.as_documented() } else { agents.to_string() };
        let span = if span == Span::default() { document.first_line() } else { span };
        let finding = checker.report(span, format!("{cause}, so {who} {effect}. {advice}"));
        let fix = own.into_iter().chain(inherited).min_by_key(|fix| !fix.safe);
        finding.severity(severity).agents(agents).fix(fix).related = related;
        finding.effect = flaw.loss;
    }
}

fn fix(document: &Document, flaw: &Flaw) -> Option<Fix> {
    let (text, is_toml) = (document.text(), document.kind().syntax() == Syntax::Toml);
    let Some((from, to)) = &flaw.moved else {
        let Correction { title, mut edits, is_certain } = flaw.correction.clone()?;
        // In TOML a table's name stands in the header of each table inside it too.
        if is_toml && matches!(flaw.kind, FlawKind::Misspelt | FlawKind::Hook) {
            edits = moving::in_every_header(text, edits);
        }
        return Some(Fix::safe(title, edits).safe_if(is_certain));
    };
    let (old, new): (Vec<&str>, Vec<&str>) =
        (from.iter().map(String::as_str).collect(), to.split('.').collect());
    let edits = match document.fields()? {
        root if is_toml => moving::in_toml(text, root, &old, &new)?,
        root if document.kind().is_json() => moving::in_json(text, root, &old, &new)?,
        _ => return None,
    };
    Some(Fix::guess(format!("Move it to `{to}`"), edits))
}
