use super::{at_cut, lost_sections};
use crate::agents::Delivery;
use crate::rules::prelude::*;
use crate::syntax::Encoding;

rule! {
    /// An agent stops reading this instruction file part of the way through.
    ///
    /// Codex has 32,768 bytes for all the AGENTS.md files from the root down to its working
    /// folder, so the deepest and most specific one is cut first. Claude Code skips a file of
    /// over 4 MiB.
    "instructions-cut", Warning, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    if document.kind() != Kind::Instructions {
        return;
    }
    let size = document.source.bytes().len();
    for (agent, model) in checker.targets().models() {
        let Some(limit) = project.figures(agent, model, document).instruction_bytes else {
            continue;
        };
        if agent != Target::Codex {
            if size > limit {
                let message = format!(
                    "This file has {} bytes, and {agent} skips one of over {}. Split it.",
                    thousands(size),
                    thousands(limit)
                );
                checker
                    .report(document.first_line(), message)
                    .agents(agent)
                    .severity(Severity::Error);
            }
            continue;
        }
        let loaded = model.instructions(&project.environment(agent, document.folder()));
        let Some(&Delivery::Cut(kept)) =
            loaded.iter().find(|file| file.path == document.path).map(|file| &file.delivery)
        else {
            continue;
        };
        let offset = match document.source.encoding {
            Encoding::Utf8 => kept,
            Encoding::Utf8WithBom => kept.saturating_sub('\u{feff}'.len_utf8()),
            Encoding::Utf16Le | Encoding::Utf16Be => kept / 2,
        };
        let shared = if kept < limit {
            format!(", of which the files above this folder take {}", thousands(limit - kept))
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
            checker.report(span, message).agents(agent);
        }
    }
}
