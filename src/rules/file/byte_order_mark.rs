use crate::rules::prelude::*;
use crate::syntax::Encoding;

rule! {
    /// The file starts with a byte order mark that an agent trips on.
    ///
    /// The mark is invisible in most editors. Codex sees no frontmatter behind it and drops the
    /// skill. Where every target removes the mark, nothing is reported.
    "byte-order-mark", Error, Check::File(Stage::Encoding, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    if document.source.encoding != Encoding::Utf8WithBom
        || document.source.first_malformed().is_some()
    {
        return;
    }
    let loss = checker.loss_of(&document.source).beyond(checker.loss());
    if !loss.agents().is_empty() {
        checker
            .report_given_loss(
                &loss,
                document.first_line(),
                "This file starts with a byte order mark (BOM)",
                "Save it as UTF-8 without one.",
            )
            .fix(Fix::safe("Remove the byte order mark", Action::SaveAsUtf8));
    }
}
