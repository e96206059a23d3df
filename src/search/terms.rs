//! Text as the terms that are compared.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A longer run is a hash or data, and stemming it would be slow.
const LONGEST_WORD: usize = 48;

/// Calls `visit` with each word in lower case and without accents. Scripts that are written
/// without spaces give each character and each pair of characters instead.
pub(super) fn each_word(text: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    for run in text
        .split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c))
        .filter(|run| !run.is_empty())
    {
        word.clear();
        if run.is_ascii() {
            word.push_str(run);
            word.make_ascii_lowercase();
        } else {
            let mut previous = None;
            let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}');
            for c in run.nfkd().filter(|c| !is_accent(c)).nfc().flat_map(char::to_lowercase) {
                if !is_unspaced(c) {
                    previous = None;
                    word.push(c);
                    continue;
                }
                finish(&mut word, &mut visit);
                word.extend(previous.replace(c).into_iter().chain([c]));
                if word.len() > c.len_utf8() {
                    visit(&word[word.len() - c.len_utf8()..]);
                }
                finish(&mut word, &mut visit);
            }
        }
        finish(&mut word, &mut visit);
    }
}

pub(super) fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

fn finish(word: &mut String, visit: &mut impl FnMut(&str)) {
    if (1..=LONGEST_WORD).contains(&word.len()) {
        visit(word);
    }
    word.clear();
}

/// Thai, Lao, kana, Han and Hangul, whose words take their particles without a space.
fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{20000}'..='\u{3ffff}')
}
