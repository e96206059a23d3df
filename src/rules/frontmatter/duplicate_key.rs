use crate::agents::fields::{self, Format};
use crate::rules::prelude::*;

rule! {
    /// A key appears twice.
    ///
    /// Copilot CLI drops the skill, and Codex and OpenCode may. Other agents keep the last value without a word.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    /// -description: Drafts notes.
    ///  description: Drafts release notes.
    ///  ---
    /// ```
    "duplicate-key", Error, Check::File(Stage::Syntax, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(root) = document.fields().filter(|_| document.kind().format().is_some()) else {
        return;
    };
    let is_broken = document.frontmatter.as_ref().is_some_and(|block| !block.broken.is_empty());
    let known = document.kind().format().map_or(&[][..], Format::fields);
    for (earlier, later) in root.duplicates() {
        // Lines of pasted prose, such as `user: …`, only look like keys.
        if is_broken && fields::find(known, &later.key).is_none() {
            continue;
        }
        let cause = format!("`{}` is set twice", excerpt(&later.key, 60));
        let own_lines = earlier.span().whole_lines(text);
        let stands_alone = !document.kind().is_json() && own_lines.trimmed(text) == earlier.span();
        let is_same = text[earlier.span()].trim_end() == text[later.span()].trim_end();
        let fix = (stands_alone && !text[earlier.span()].contains('&'))
            .then(|| Fix::safe("Remove the earlier one", Edit::delete(own_lines)).safe_if(is_same));
        let finding = if checker.loss().agents().among(checker.targets()).is_empty() {
            checker
                .report(
                    later.key_span,
                    format!("{cause}, so the earlier value is ignored. Remove one."),
                )
                .severity(Severity::Warning)
        } else {
            checker.report_loss(later.key_span, &cause, "Remove one.")
        };
        finding.fix(fix);
    }
}
