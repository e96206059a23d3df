use super::{holds_only_fields, is_field};
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Closer;

rule! {
    /// The file does not start with exactly `---`.
    ///
    /// A blank line, a comment or a space before the dashes makes the fields part of the body.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    /// -<!-- Generated -->
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// ```
    "misplaced-frontmatter", Error, Check::File(Stage::Delimiters, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(block) = document.frontmatter.as_ref().filter(|block| !block.opens_the_file(text))
    else {
        return;
    };
    if document.kind().format().is_none() {
        return;
    }
    let before = Span::new(0, block.opener.start);
    let restart = Edit::replace(Span::new(0, block.opener.end), "---");
    let (span, cause, fix) = if before.is_empty() {
        let cause = if text.starts_with('\u{feff}') {
            "The opening line has a second byte order mark"
        } else {
            "The opening line is not exactly `---`"
        };
        (block.opener, cause, Some(Fix::safe("Open with `---`", restart)))
    } else if text[before].trim().is_empty() {
        (
            Span::new(0, block.opener.end),
            "A blank line comes before the frontmatter",
            Some(Fix::safe("Remove the blank lines", restart)),
        )
    } else {
        let gap =
            if text[..block.body_start].ends_with(['\n', '\r']) { "" } else { line_ending(text) };
        let edits =
            vec![restart, Edit::insert(block.body_start, format!("{gap}{}", &text[before]))];
        let fix = (block.closer != Closer::Missing)
            .then(|| Fix::safe("Move the frontmatter to the top", edits));
        (Span::new(0, block.opener.end), "Text comes before the frontmatter", fix)
    };
    // After prose, the block may be an example. Without a field, its dashes may be rules.
    let has_fields = match block.closer {
        Closer::Dashes(_) if block.error.is_none() => {
            block.root.entries().iter().any(|entry| is_field(document.kind(), &entry.key))
        }
        _ => holds_only_fields(document.kind(), text, block),
    };
    let fix = fix.map(|fix| fix.safe_if(has_fields && is_only_comments(&text[before])));
    checker.report_loss(span, cause, "Make `---` the first line.").fix(fix);
}

fn is_only_comments(text: &str) -> bool {
    let mut comments = text.trim().split_inclusive("-->");
    comments.all(|comment| comment.trim_start().starts_with("<!--") && comment.ends_with("-->"))
}
