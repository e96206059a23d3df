use crate::agents::opencode::permissions::{self, Overruled};
use crate::rules::prelude::*;
use crate::syntax::text::some_of;

rule! {
    /// A later `*` cancels a rule that denies something.
    ///
    /// In OpenCode the last permission rule that matches wins, so the general rule goes first.
    ///
    /// ```diff
    /// @@ opencode.json @@
    /// -{"permission": {"bash": {"git push *": "deny", "*": "allow"}}}
    /// +{"permission": {"bash": {"*": "allow", "git push *": "deny"}}}
    /// ```
    "overruled-denial", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let is_read = |_: &&Node| matches!(document.kind(), Kind::OpenCodeConfig | Kind::OpenCodeAgent);
    let found = document.fields().filter(is_read).into_iter().flat_map(permissions::overruled);
    for Overruled { map, wildcard, denials } in found {
        let names: Vec<String> =
            denials.iter().map(|it| format!("`{}`", excerpt(&it.key, 40))).collect();
        let message = format!(
            "The last matching rule wins in {}, so this `*` cancels what is denied for {}. Put it first.",
            checker.targets(),
            some_of(&names, 3)
        );
        checker.report(wildcard.span(), message).fix(moved_up(text, map, wildcard));
    }
}

/// Each rule above takes the place of the next, so that commas and indentation stay as they are.
fn moved_up(text: &str, map: &Node, wildcard: &Entry) -> Option<Fix> {
    let places =
        map.entries().iter().map(Entry::span).take_while(|it| it.start <= wildcard.key_span.start);
    let places: Vec<Span> = places.collect();
    // A comment would be left beside another rule, and an alias has no text of its own.
    let is_plain = |pair: &[Span]| {
        pair[0].end <= pair[1].start && matches!(text[pair[0].end..pair[1].start].trim(), "" | ",")
    };
    let rules = [wildcard.span()].into_iter().chain(places.iter().copied());
    let edits = places.iter().zip(rules).map(|(&place, rule)| Edit::replace(place, &text[rule]));
    places.windows(2).all(is_plain).then(|| Fix::guess("Put `*` first", edits.collect::<Vec<_>>()))
}
