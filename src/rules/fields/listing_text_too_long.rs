use super::description_too_long::{cuts_description, lost_text};
use crate::rules::prelude::*;

rule! {
    /// `description` and `when_to_use` together are over Claude Code's 1,536 characters.
    ///
    /// Claude Code joins the two with ` - ` and cuts the result. It counts UTF-16 units after
    /// escaping, so an emoji is two and `<` is four.
    "listing-text-too-long", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let lengths = checker.description_lengths();
    let Some(&(agent, length)) =
        lengths.iter().find(|(target, _)| target.has(Quirk::JoinsWhenToUse))
    else {
        return;
    };
    let is_reported = cuts_description(&length)
        && lengths.iter().any(|(target, other)| *target != agent && other.lost_from.is_some());
    let Some(span) = lost_text(document, length).filter(|_| !is_reported) else { return };
    let subject = if document.field_text("when_to_use").is_some() {
        "`description` and `when_to_use` together have"
    } else {
        "The description has"
    };
    let [count, limit] = [length.length, length.limit].map(thousands);
    let message = format!(
        "{subject} {count} characters as {agent} counts them, over its limit of {limit}, so \
         this text is cut. Shorten it."
    );
    checker.report(span, message).agents(agent);
}
