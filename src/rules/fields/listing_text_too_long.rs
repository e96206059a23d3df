use super::description_too_long::lost_text;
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
    let Some(span) = lost_text(document, length) else { return };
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
