use crate::rules::frontmatter::is_field;
use crate::rules::prelude::*;
use crate::syntax::Frontmatter;

rule! {
    /// A Cursor rule has a second block of fields below its frontmatter.
    ///
    /// Cursor reads only the first, which it may have added itself. The second is sent as text, and
    /// its `alwaysApply` and `globs` have no effect.
    ///
    /// ```diff
    /// @@ .cursor/rules/times.mdc @@
    ///  ---
    /// -description: How to write times
    /// -alwaysApply: false
    /// ----
    /// ----
    ///  alwaysApply: true
    ///  ---
    ///  Write times in the harbour's zone.
    /// ```
    "second-frontmatter", Warning, Check::File(Stage::Delimiters, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    if document.kind() != Kind::CursorRule || document.frontmatter.is_none() {
        return;
    }
    let body = text[document.body_start()..].trim_start();
    let has_fields = |block: &Frontmatter| {
        block.is_well_delimited(body)
            && block.root.entries().iter().any(|it| is_field(document.kind(), &it.key))
    };
    if let Some(second) = Frontmatter::parse(body).filter(has_fields) {
        let message = format!(
            "{} reads only the first frontmatter, so these fields have no effect. Join the two blocks.",
            checker.targets()
        );
        checker.report(Span::of(text, body[..second.body_start].trim_end()), message);
    }
}
