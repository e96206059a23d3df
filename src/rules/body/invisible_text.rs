use crate::rules::prelude::*;
use crate::syntax::text::is_direction_control;

rule! {
    /// The text has characters that a model reads and a reviewer cannot see.
    ///
    /// Unicode tag characters and runs of zero-width ones can carry whole instructions, and
    /// direction controls show text in another order. Emoji, and the joiners and marks that some
    /// scripts need, are not reported.
    "invisible-text", Warning, Check::File(Stage::Body, check)
}

const MOST_REPORTED: usize = 20;
/// Shorter runs of zero-width characters come from pasting, and hold no message.
const SUSPECT_RUN: usize = 4;
/// Likewise for one character that is repeated.
const SUSPECT_REPEAT: usize = 16;
const TAG_BASE: u32 = 0xe0000;

fn check(checker: &mut Checker<'_>) {
    let text = checker.text();
    let is_right_to_left = || text.contains(|c| matches!(c, '\u{590}'..='\u{8ff}'));
    let mut has_right_to_left = None;
    let suspect = runs(text).filter_map(|span| {
        let run = &text[span];
        let hidden: String = run
            .chars()
            .filter_map(|c| {
                char::from_u32(
                    (c as u32).checked_sub(TAG_BASE).filter(|code| (0x20..0x7f).contains(code))?,
                )
            })
            .collect();
        let is_flag =
            text[..span.start].ends_with('🏴') && hidden.len() <= 6 && run.ends_with('\u{e007f}');
        let what = if !hidden.is_empty() && !is_flag {
            format!("Invisible characters here spell \"{}\"", excerpt(&hidden, 80))
        } else if run.contains(['\u{202d}', '\u{202e}'])
            || run.contains(is_direction_control)
                && !*has_right_to_left.get_or_insert_with(is_right_to_left)
        {
            "A direction control here shows the text in another order than it is read".to_owned()
        } else if may_hold_message(run) && !is_flag {
            format!("There are {} here", counted(run.chars().count(), "invisible character"))
        } else {
            return None;
        };
        Some((span, what))
    });
    for (span, what) in suspect.take(MOST_REPORTED).collect::<Vec<_>>() {
        let message = format!("{what}: the model gets what a reviewer cannot see. Remove it.");
        checker
            .report(span, message)
            .fix(Fix::guess("Remove the invisible characters", Edit::delete(span)));
    }
}

fn may_hold_message(run: &str) -> bool {
    let is_mixed = run.chars().any(|c| !run.starts_with(c));
    run.chars().count() >= if is_mixed { SUSPECT_RUN } else { SUSPECT_REPEAT }
}

fn runs(text: &str) -> impl Iterator<Item = Span> {
    let mut end = 0;
    // Every invisible character starts with one of these bytes.
    memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes()).filter_map(move |start| {
        let rest =
            text.get(start..).filter(|rest| start >= end && rest.starts_with(is_invisible))?;
        end = text.len() - rest.trim_start_matches(is_invisible).len();
        Some(Span::new(start, end))
    })
}

fn is_invisible(c: char) -> bool {
    is_direction_control(c)
        || matches!(c,
            '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}
