use super::diagnosis::{Diagnosis, diagnose, mark_before_key, trailing_comma, unexplained};
use super::is_field;
use crate::agents::Model;
use crate::agents::Syntax;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::split_key;
use crate::syntax::{Encoding, Source};

rule! {
    /// The frontmatter is not valid YAML, or a settings file is not valid JSON or TOML.
    ///
    /// Each agent repairs some mistakes and not others, so the file may work for its author and
    /// vanish for a colleague. The message says which targets give up.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    /// -description: Drafts notes in two groups: added and fixed.
    /// +description: "Drafts notes in two groups: added and fixed."
    ///  ---
    /// ```
    "invalid-syntax", Error, Check::File(Stage::Syntax, check)
}

/// After this many, the block is more likely prose than fields with mistakes in them.
const MAX_REPORTED: usize = 10;

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let is_parsed = document.kind().format().is_some()
        && document.kind().syntax() != Syntax::MarkdownWithBareHeader;
    if document.kind().facts().refuses_empty && text.trim().is_empty() {
        checker.report_loss(Span::default(), "The file is empty", "Write `{}`, or remove it.");
    }
    let Some(error) = document.syntax_error().filter(|_| is_parsed) else { return };
    let broken = document.frontmatter.as_ref().map_or(&[][..], |block| &block.broken);
    let mut fields = broken.to_vec();
    // The lines of one unindented paragraph are one fault.
    fields.dedup_by(|next, first| {
        let joins = [*first, *next].iter().all(|&line| split_key(&text[line]).is_none())
            && text[first.end..next.start].trim().is_empty();
        first.end = if joins { next.end } else { first.end };
        joins
    });
    // Several such paragraphs are one text that was pasted in.
    let mut strays = 0;
    fields.retain(|&field| {
        let is_stray = split_key(&text[field]).is_none();
        strays += usize::from(is_stray);
        strays == 0
            || strays == 1 && is_stray
            || split_key(&text[field]).is_some_and(|(key, _)| is_field(document.kind(), key))
    });
    let mut diagnoses: Vec<Diagnosis> =
        fields.iter().take(MAX_REPORTED).map(|&field| diagnose(document, field)).collect();
    diagnoses.extend(trailing_comma(document, error.offset));
    if diagnoses.is_empty() {
        let known = mark_before_key(document, error.offset);
        diagnoses.push(known.unwrap_or_else(|| unexplained(document, error)));
    }
    let with_line_feeds = Source::new(text.replace("\r\n", "\n"), Encoding::Utf8);
    let by_line_ends = checker.loss().clone().beyond(&checker.loss_of(&with_line_feeds)).agents();
    let is_loaded = checker.loss().agents().among(checker.targets()).is_empty();
    for Diagnosis { span, cause, advice, fix } in diagnoses {
        let cause = if by_line_ends.is_empty() {
            cause
        } else {
            format!("{cause} and is not repaired in a file with CRLF line ends")
        };
        match cuts_description(checker, span).filter(|_| is_loaded) {
            Some(agent) => checker
                .report(
                    span,
                    format!("{cause}, so {agent} lists none of the words after it. {advice}"),
                )
                .severity(Severity::Warning)
                .agents(agent),
            None => checker.report_loss(span, &cause, advice),
        }
        .fix(fix);
    }
}

/// The agent for which the character at `span` hides the rest of a skill's description.
fn cuts_description(checker: &Checker<'_>, span: Span) -> Option<Target> {
    let description =
        checker.document.fields()?.get("description").filter(|_| checker.is_skill())?;
    let cuts = |&(_, model): &(Target, &dyn Model)| {
        let control = description.text().and_then(|text| model.ends_description_at(text));
        control.is_some_and(|control| checker.text()[span].starts_with(control))
    };
    let (agent, _) = checker.readers().models().find(cuts)?;
    description.span.contains(span.start).then_some(agent)
}
