use super::quoting::{hash_is_text, quote};
use crate::rules::prelude::*;

rule! {
    /// A space and `#` start a YAML comment in the middle of a value.
    ///
    /// Every agent silently drops the rest, often with the words that say when to use the skill.
    /// A `# remark` after a finished sentence is taken as meant.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    /// -description: Drafts notes for the #shipping channel.
    /// +description: "Drafts notes for the #shipping channel."
    ///  ---
    /// ```
    "cut-at-hash", Warning, Check::File(Stage::Syntax, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(root) = document
        .fields()
        .filter(|_| document.kind().format().is_some() && !document.kind().has_bare_header())
    else {
        return;
    };
    let mut entries = Vec::new();
    root.walk(&mut |node| entries.extend(node.entries()));
    for entry in entries {
        let Some(comment) = entry.lost_comment(text) else { continue };
        let (value, remark) = (entry.value.span, &text[comment][1..]);
        let kept = entry
            .value
            .text()
            .map_or("an empty value".to_owned(), |kept| format!("only `{}`", ending(kept)));
        let whole =
            Span::new(if value.is_empty() { comment.start } else { value.start }, comment.end);
        let message = format!(
            "` #` starts a comment, so {} {kept} for `{}`. Quote the value.",
            checker.targets().agents().doing("get"),
            entry.key
        );
        // `model: #opus` is a value that is commented out.
        let is_certain = match entry.value.text() {
            Some(kept) => hash_is_text(kept, remark) && !text[comment][1..].contains(" #"),
            None => entry.key.contains("color") && is_hex_colour(&text[comment][1..]),
        };
        let fix = Fix::safe("Quote the whole value", quote(text, whole).edit);
        checker.report(comment, message).fix(fix.safe_if(is_certain));
    }
}

fn is_hex_colour(digits: &str) -> bool {
    digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn ending(text: &str) -> String {
    match text.char_indices().nth_back(60) {
        Some((start, _)) => format!("…{}", &text[start..]),
        None => text.to_owned(),
    }
}
