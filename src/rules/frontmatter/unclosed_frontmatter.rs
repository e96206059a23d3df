use super::holds_only_fields;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::Closer;

rule! {
    /// No `---` line ends the frontmatter.
    ///
    /// Most agents drop the skill. Claude Code sends the fields as part of the body.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    /// +---
    ///
    ///  List the merged pull requests.
    /// ```
    "unclosed-frontmatter", Error, Check::File(Stage::Delimiters, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(block) = document.frontmatter.as_ref().filter(|block| block.opens_the_file(text))
    else {
        return;
    };
    let newline = line_ending(text);
    let is_certain = || holds_only_fields(document.kind(), text, block);
    match block.closer {
        Closer::Dashes(_) if newline == "\r" && !checker.loss().agents().is_empty() => {
            let endings =
                text.match_indices('\r').filter(|&(at, _)| !text[at..].starts_with("\r\n"));
            let edits: Vec<Edit> =
                endings.map(|(at, _)| Edit::replace(Span::at(at, 1), "\n")).collect();
            checker
                .report_loss(
                    block.opener,
                    "The lines end in a lone carriage return (CR)",
                    "Save the file with LF or CRLF line endings.",
                )
                .fix(Fix::guess("End lines with LF", edits));
        }
        Closer::Dashes(_) => {}
        Closer::Misspelt(line) => {
            checker
                .report_loss(line, "The closing line is not exactly `---`", "Write three hyphens.")
                .fix(Fix::change_to(line, "---").safe_if(is_certain()));
        }
        Closer::Missing => {
            let end = block.content.end;
            let gap = if text[..end].ends_with(['\n', '\r']) { "" } else { newline };
            let fix =
                Fix::safe("Close the frontmatter", Edit::insert(end, format!("{gap}---{newline}")));
            checker
                .report_loss(
                    block.opener,
                    "This frontmatter is never closed",
                    "Add a `---` line after the last field.",
                )
                .fix(fix.safe_if(block.error.is_none() && is_certain()));
        }
    }
}
