use super::{at_cut, lost_sections};
use crate::agents::{Cause, Delivery};
use crate::references::is_template;
use crate::rules::prelude::*;
use crate::syntax::Encoding;

rule! {
    /// An agent stops reading this instruction file part of the way through.
    ///
    /// Codex has 32,768 bytes for all the AGENTS.md files from the root down to its working
    /// folder, so the deepest and most specific one is cut first. Claude Code skips a file of
    /// over 4 MiB. Where a file above is cut already, those below it are info.
    "instructions-cut", Warning, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    if !document.kind().is_planned() {
        return;
    }
    let (size, real) = (document.source.bytes().len(), project.files.real_path(&document.path));
    for (agent, model) in checker.targets().models() {
        let loads = project.loads(agent, document.role.working_folder(project, &document.path));
        let Some(load) = loads.find(&real) else { continue };
        if let Some(&Cause::Size(limit)) = load.cause() {
            let message = format!(
                "This file has {} bytes, and {agent} skips any file over {}. Split it.",
                thousands(size),
                thousands(limit)
            );
            checker
                .report(document.first_line(), message)
                .agents(agent)
                .size(size)
                .severity(Severity::Error);
        }
        let Delivery::Cut(kept) = load.delivery else { continue };
        let limit = project.limits(agent, model, document).instruction_bytes.unwrap_or(kept);
        let offset = match document.source.encoding {
            Encoding::Utf8 => kept,
            Encoding::Utf8WithBom => kept.saturating_sub('\u{feff}'.len_utf8()),
            Encoding::Utf16Le | Encoding::Utf16Be => kept / 2,
        };
        let shared = if kept < limit {
            format!(
                ", and the files in the folders above take {} of those",
                thousands(limit - kept)
            )
        } else {
            String::new()
        };
        let message = format!(
            "{agent} reads {} bytes of instructions{shared}. This file has {}, so {agent} stops \
             here{}. Shorten it, or move parts into skills.",
            thousands(limit),
            thousands(size),
            lost_sections(document, offset)
        );
        let span = at_cut(text, offset);
        if !span.is_empty() {
            let earlier = loads.all().iter().take_while(|other| other.path != load.path);
            let is_repeat = earlier.clone().any(|other| matches!(other.delivery, Delivery::Cut(_)));
            let is_minor = is_repeat || is_template(project, document);
            checker
                .report(span, message)
                .agents(agent)
                .severity(if is_minor { Severity::Info } else { RULE.severity })
                .size(size + limit.saturating_sub(kept))
                .causes =
                earlier.filter(|other| other.is_sent).map(|other| other.path.clone()).collect();
        }
    }
}
