use crate::menu::Markers;
use crate::rules::prelude::*;

rule! {
    /// A menu marker has no partner, or has an option that does not exist.
    ///
    /// Where the block ends cannot be known, so nothing is written and the menu goes stale.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    ///  Run the tests.
    /// -<!-- skill-lsp:menu:end -->
    /// ```
    "unpaired-menu-marker", Warning, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    if checker.document.kind().holds_menus() {
        for marker in Markers::find(checker.document).unpaired {
            checker.report(
                marker.span,
                format!(
                    "The skill menu cannot be kept current: {}. Correct or remove the marker.",
                    marker.problem
                ),
            );
        }
    }
}
