use crate::rules::prelude::*;

rule! {
    /// The file holds binary data.
    ///
    /// An agent drops it or sends the model noise. UTF-16 that was saved without a byte order
    /// mark looks the same.
    "not-text", Error, Check::File(Stage::Usable, check)
}

fn check(checker: &mut Checker<'_>) {
    if let Some(at) = memchr::memchr(0, checker.text().as_bytes()) {
        let message = format!(
            "This file has NUL bytes, so {} cannot read it: it is binary data, or UTF-16 without \
             a byte order mark. Save it as UTF-8 text.",
            checker.targets().agents()
        );
        let severity =
            if checker.document.kind() == Kind::Bundled { Severity::Info } else { RULE.severity };
        checker.report(Span::at(at, 1), message).severity(severity);
    }
}
