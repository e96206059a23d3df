use crate::agents::Length;
use crate::rules::prelude::*;

rule! {
    /// The description is over 1,024 characters.
    ///
    /// That is the specification's limit. Codex cuts the description there if it is set to list
    /// descriptions, Copilot CLI drops the skill, and the claude.ai upload rejects it. The end,
    /// which often says when to use the skill, is what goes.
    "description-too-long", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, lengths) = (checker.document, checker.description_lengths());
    let over = |wanted: Target| {
        lengths
            .iter()
            .find(|(target, length)| *target == wanted && length.lost_from.is_some())
            .map(|&(_, length)| length)
    };
    let strict = checker.targets().with(Quirk::StrictFields);
    if let Some(length) = strict.iter().find_map(over).filter(|_| checker.is_skill())
        && let Some(span) = lost_text(document, length)
    {
        let [count, limit] = [length.length, length.limit].map(thousands);
        let cause = format!("The description has {count} characters, over the limit of {limit}");
        checker.report_loss(span, &cause, "Shorten it.");
        return;
    }
    let first_over =
        |quirk| checker.targets().with(quirk).iter().find_map(|agent| Some((agent, over(agent)?)));
    let cutting = first_over(Quirk::CutsDescriptions);
    let Some(length) = cutting.map(|(_, length)| length).or(over(Target::Spec)) else { return };
    let Some(span) = lost_text(document, length) else { return };
    let [count, limit] = [length.length, length.limit].map(thousands);
    let rejecting = checker.targets().with(Quirk::ValidatesUploads);
    let effect = match cutting {
        Some((agent, _)) if is_described(checker, agent) => {
            format!("over the limit of {limit}, so {agent} cuts it here")
        }
        Some((agent, _)) => format!(
            "over the limit of {limit}, so {agent} would cut it here if it were set to list \
             descriptions"
        ),
        None if !rejecting.is_empty() => {
            format!("over the limit of {limit}, so {} it", rejecting.doing("reject"))
        }
        None => format!("over the specification's limit of {limit}"),
    };
    let agents = cutting.map_or(rejecting, |(agent, _)| rejecting.union(agent)).union(Target::Spec);
    let severity = if rejecting.is_empty() { RULE.severity } else { Severity::Error };
    checker
        .report(span, format!("The description has {count} characters, {effect}. Shorten it."))
        .agents(agents)
        .severity(severity);
}

fn is_described(checker: &Checker<'_>, agent: Target) -> bool {
    let limits = |model| checker.project.limits(agent, model, checker.document);
    agent.model().is_some_and(|model| limits(model).lists_descriptions)
}

/// From the cut to the end of the field in which it falls.
pub(super) fn lost_text(document: &Document, length: Length) -> Option<Span> {
    let (key, from) = length.lost_from?;
    let value = &document.field(key)?.value;
    Some(value.text().map_or(value.span, |whole| {
        value.span_of(document.text(), Span::new(from, whole.trim_end().len()))
    }))
}
