use crate::rules::prelude::*;

rule! {
    /// The file is not UTF-8.
    ///
    /// Windows PowerShell writes UTF-16, and older editors write Latin-1 or Windows-1252. Codex
    /// drops such a skill, and other agents send the model garbled text.
    "wrong-encoding", Error, Check::File(Stage::Encoding, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let source = &*document.source;
    let (span, cause) = match source.first_malformed() {
        _ if source.is_utf16() => (document.first_line(), "This file is saved as UTF-16"),
        Some(span) => (span, "This character is not UTF-8, but perhaps Latin-1 or Windows-1252"),
        None => return,
    };
    let fix = (source.is_utf16() && source.first_malformed().is_none())
        .then(|| Fix::safe("Save as UTF-8", Action::SaveAsUtf8));
    let (loss, advice) =
        (checker.loss_of(source).beyond(checker.loss()), "Save the file as UTF-8.");
    let finding = if loss.agents().among(checker.targets()).is_empty() {
        let severity =
            if document.kind() == Kind::Bundled { Severity::Info } else { Severity::Warning };
        checker
            .report(span, format!("{cause}, so the model may get garbled text. {advice}"))
            .severity(severity)
    } else {
        checker.report_given_loss(&loss, span, cause, advice)
    };
    finding.fix(fix);
}
