//! Claude's tokenizers are not public, so their counts are estimated from the o200k count and
//! the kinds of characters in the text. `scripts/fit_estimates.py` gives the weights.

/// Weights in thousandths of a token.
pub(super) struct Estimate {
    o200k_token: i64,
    /// Small letter, capital, digit, punctuation, space, line feed, anything beyond ASCII.
    characters: [i64; 7],
}

pub(super) const CLAUDE: Estimate =
    Estimate { o200k_token: 925, characters: [136, 608, 369, 279, -26, 542, 171] };
pub(super) const CLAUDE_4_6: Estimate =
    Estimate { o200k_token: 1139, characters: [-15, 33, -39, 100, -32, 168, 66] };

impl Estimate {
    pub(super) fn of(&self, text: &str, o200k: usize) -> usize {
        let [small, capital, digit, punctuation, space, line_feed, other] = self.characters;
        let weight = |byte: u8| match byte {
            b'a'..=b'z' => small,
            b'A'..=b'Z' => capital,
            b'0'..=b'9' => digit,
            b' ' | b'\t' => space,
            b'\n' => line_feed,
            // The first byte of a longer sequence, so each character counts once.
            0xc0.. => other,
            _ if byte.is_ascii_punctuation() => punctuation,
            _ => 0,
        };
        let weights: [i64; 256] = std::array::from_fn(|byte| u8::try_from(byte).map_or(0, weight));
        let characters: i64 = text.bytes().map(|byte| weights[usize::from(byte)]).sum();
        let tokens = i64::try_from(o200k).unwrap_or(0) * self.o200k_token;
        let thousandths = tokens + characters;
        // Negative weights would otherwise make a page of spaces free.
        usize::try_from((thousandths + 500) / 1000).unwrap_or(0).max(o200k)
    }
}
