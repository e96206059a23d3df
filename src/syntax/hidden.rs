//! Text that a rendered page does not show, though a model that is given the file reads it.

use super::text::{counted, excerpt, is_direction_control};
use super::{Markdown, Span, lines};

/// Shorter runs of zero-width characters come from pasting, and hold no message.
const SUSPECT_RUN: usize = 4;
/// Likewise for one character that is repeated.
const SUSPECT_REPEAT: usize = 16;
const TAG_BASE: u32 = 0xe0000;

/// The text of each HTML comment, and of each link definition that is used as one: `[//]: # (…)`.
pub(crate) fn comments(text: &str, markdown: &Markdown) -> Vec<Span> {
    let mut comments = Vec::new();
    for html in &markdown.html {
        let mut rest = &text[html.span];
        while let Some((_, comment)) = rest.split_once("<!--") {
            let (inner, after) = comment.split_once("-->").unwrap_or((comment, ""));
            comments.push(Span::of(text, inner).trimmed(text));
            rest = after;
        }
    }
    let definitions = lines(text).filter_map(|line| {
        let (_, target) = line.trim().strip_prefix('[')?.split_once("]: ")?;
        let remark = target.strip_prefix("# ").or_else(|| target.strip_prefix("<> "))?;
        Some(Span::of(text, remark.trim_matches([' ', '(', ')', '"', '\''])))
    });
    comments.extend(definitions.filter(|span| !markdown.is_code(span.start)));
    comments.retain(|span| !span.is_empty());
    comments.sort_unstable();
    comments
}

/// Each run of invisible characters that may mislead, with a clause that says what is there.
/// Emoji, and the joiners and marks that some scripts need, are left out.
pub(crate) fn invisible(text: &str) -> impl Iterator<Item = (Span, String)> {
    let is_right_to_left = || text.contains(|c| matches!(c, '\u{590}'..='\u{8ff}'));
    let mut has_right_to_left = None;
    runs(text).filter_map(move |span| {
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
    })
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
