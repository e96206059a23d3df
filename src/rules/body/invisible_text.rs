use crate::rules::prelude::*;
use crate::syntax::hidden;

rule! {
    /// The text has characters that a model reads and a reviewer cannot see.
    ///
    /// Unicode tag characters and runs of zero-width ones can carry whole instructions, and
    /// direction controls show text in another order. Emoji, and the joiners and marks that some
    /// scripts need, are not reported.
    "invisible-text", Warning, Check::File(Stage::Body, check)
}

const MOST_REPORTED: usize = 20;

fn check(checker: &mut Checker<'_>) {
    for (span, what) in hidden::invisible(checker.text()).take(MOST_REPORTED) {
        let message = format!("{what}: the model gets what a reviewer cannot see. Remove it.");
        checker
            .report(span, message)
            .fix(Fix::guess("Remove the invisible characters", Edit::delete(span)));
    }
}
