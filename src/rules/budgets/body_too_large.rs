use super::at_cut;
use crate::agents::{SkillText, spec};
use crate::rules::prelude::*;

use crate::syntax::line_start;
use crate::tokens::Tokenizer;

rule! {
    /// A skill's body is cut by an agent, or is longer than the specification advises.
    ///
    /// OpenCode sends 2,000 lines or 50 KiB, Gemini CLI 64 KiB, and Codex loses the middle of a
    /// file of over 40,000 bytes. After compaction Claude Code keeps about 20,000 characters;
    /// that, and the advice of 500 lines or 5,000 tokens, is info. In the editor, a code action
    /// on any heading moves its section to `references/`.
    "body-too-large", Warning, Check::File(Stage::Body, check)
}

const ADVICE: &str = "Move a section to `references/`.";

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    if !checker.is_skill() {
        return;
    }
    let skill = SkillText {
        name: document.field_text("name").unwrap_or(document.folder_name()),
        text,
        body_start: document.body_start(),
    };
    let cuts = checker.targets().models().filter_map(|(agent, model)| {
        Some((agent, model.body_cut(&skill, &project.limits(agent, model, document))?))
    });
    let (late, immediate): (Vec<_>, Vec<_>) = cuts.partition(|(_, cut)| cut.after_compaction);
    let (cuts, severity) =
        if immediate.is_empty() { (late, Severity::Info) } else { (immediate, RULE.severity) };
    let body = &text[skill.body_start..];
    if let Some(offset) = cuts.iter().map(|(_, cut)| cut.offset).min() {
        let effects = cuts
            .iter()
            .map(|(agent, cut)| format!("{agent} {}", cut.effect))
            .collect::<Vec<_>>()
            .join("; ");
        let loss = if severity == Severity::Info { "may lose" } else { "loses" };
        let message =
            format!("The model {loss} this skill's text from about here: {effects}. {ADVICE}");
        checker
            .report(at_cut(text, offset), message)
            .size(text.len())
            .severity(severity)
            .agents(cuts.iter().map(|&(agent, _)| agent).collect::<Targets>());
    } else if let Some(offset) = line_start(body.trim_end(), spec::ADVISED_LINES) {
        let message = format!(
            "The body has {} lines, all paid for on each use, and the specification advises under \
             {}. {ADVICE}",
            thousands(lines(body).count()),
            spec::ADVISED_LINES
        );
        checker
            .report(at_cut(text, skill.body_start + offset), message)
            .size(text.len())
            .severity(Severity::Info);
    } else if !checker.targets().any_with(Quirk::KeepsAdvisedTokens)
        && body.len() > spec::ADVISED_TOKENS
    {
        let tokens = Tokenizer::O200k.count(body);
        let message = format!(
            "The body has {} tokens, all paid for on each use, and the specification advises \
             under {}. {ADVICE}",
            thousands(tokens),
            thousands(spec::ADVISED_TOKENS)
        );
        if tokens > spec::ADVISED_TOKENS {
            checker
                .report(at_cut(text, skill.body_start), message)
                .size(text.len())
                .severity(Severity::Info);
        }
    }
}
