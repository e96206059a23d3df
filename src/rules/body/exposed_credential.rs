use crate::rules::prelude::*;
use crate::syntax::occurrences;

rule! {
    /// The file holds what looks like a real key or token.
    ///
    /// It goes to the model's provider with every request that loads the file, and to everyone
    /// who installs the skill. Placeholders and documented examples are not reported. A value in no
    /// provider's format is info, since only its label suggests that it is a secret.
    "exposed-credential", Warning, Check::File(Stage::Body, check)
}

/// A prefix, the fewest characters after it, and whose it is.
const FORMATS: [(&str, usize, &str); 17] = [
    ("sk-ant-", 40, "an Anthropic key"),
    ("sk-", 40, "an OpenAI key"),
    ("sk_live_", 24, "a Stripe key"),
    ("rk_live_", 24, "a Stripe key"),
    ("ghp_", 36, "a GitHub token"),
    ("gho_", 36, "a GitHub token"),
    ("ghs_", 36, "a GitHub token"),
    ("ghu_", 36, "a GitHub token"),
    ("github_pat_", 60, "a GitHub token"),
    ("glpat-", 20, "a GitLab token"),
    ("xoxb-", 40, "a Slack token"),
    ("xoxp-", 40, "a Slack token"),
    ("AKIA", 16, "an AWS access key"),
    ("AIza", 35, "a Google API key"),
    ("npm_", 36, "an npm token"),
    ("hf_", 34, "a Hugging Face token"),
    ("pypi-", 60, "a PyPI token"),
];
const BY_LABEL: &str = "a secret";
const SHORTEST: usize = 20;
const LONGEST: usize = 300;
const BLOCK: usize = u128::BITS as usize;

fn check(checker: &mut Checker<'_>) {
    let text = checker.text();
    let tokens = long_words(text).filter_map(|span| Some((span, kind_of(text, span)?)));
    for (span, kind) in tokens.chain(private_keys(text).map(|span| (span, "a private key"))) {
        let message = format!(
            "This looks like {kind}, and it is sent wherever this file goes. Revoke it, and read \
             it from the environment."
        );
        let severity = if kind == BY_LABEL { Severity::Info } else { RULE.severity };
        checker.report(span, message).severity(severity);
    }
}

fn kind_of(text: &str, span: Span) -> Option<&'static str> {
    let word = Some(&text[span]).filter(|word| word.len() <= LONGEST)?;
    if let Some(&(prefix, length, kind)) =
        FORMATS.iter().find(|(prefix, ..)| word.starts_with(prefix))
    {
        let rest = &word[prefix.len()..];
        // A format with a prefix in capitals has no small letters.
        let fits = prefix.contains(char::is_lowercase) || !rest.contains(char::is_lowercase);
        return (rest.len() >= length && fits && is_random(rest)).then_some(kind);
    }
    let is_mixed = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit]
        .iter()
        .all(|class| word.bytes().filter(class).count() >= 3);
    // The first part of a JSON Web Token is a header, and nearly always from an example.
    if !is_mixed || word.starts_with("eyJ") || word.contains("_test_") || is_public(word) {
        return None;
    }
    let before = text[..span.start].trim_end_matches(['"', '\'', '`', ' ']);
    let label = before
        .strip_suffix(['=', ':'])
        .map_or(before, |label| label.trim_end_matches(['"', '\'', '*', ' ']));
    let label = label[label.ceil_char_boundary(label.len().saturating_sub(16))..]
        .to_lowercase()
        .replace(['_', '-', ' '], "");
    let is_secret = ["apikey", "secret", "secretkey", "accesskey", "password", "token", "bearer"]
        .into_iter()
        .any(|name| label.ends_with(name));
    let is_cursor =
        ["page", "next", "plain", "sync", "continuation", "csrf", "public", "publishable"]
            .iter()
            .any(|kind| label.contains(kind));
    (is_secret && !is_cursor && is_random(word)).then_some(BY_LABEL)
}

/// The address of a token's contract, and the keys that are made to stand in a web page.
fn is_public(word: &str) -> bool {
    let is_address =
        |hex: &str| hex.len() == 40 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    word.strip_prefix("0x").is_some_and(is_address)
        || ["pk_", "phc_"].iter().any(|prefix| word.starts_with(prefix))
}

/// Placeholders repeat, count up, or are made of words.
fn is_random(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let has_words = [
        "example",
        "your",
        "xxxx",
        "placeholder",
        "dummy",
        "fake",
        "sample",
        "redacted",
        "here",
        "replace",
        "changeme",
    ]
    .into_iter()
    .any(|part| lower.contains(part));
    let steps = |step: u8| {
        lower.as_bytes().windows(2).filter(|pair| pair[0].wrapping_add(step) == pair[1]).count()
    };
    let changes = word
        .as_bytes()
        .windows(2)
        .filter(|pair| {
            pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || pair[0].is_ascii_lowercase() != pair[1].is_ascii_lowercase()
        })
        .count();
    !has_words
        && !counts_up(&lower)
        && !is_hex_in_both_cases(word)
        && 4 * (steps(0) + steps(1)) < word.len()
        && 6 * changes >= word.len()
}

/// A machine writes hexadecimal in one case, and any other alphabet goes past F.
fn is_hex_in_both_cases(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && word.contains(char::is_lowercase)
        && word.contains(char::is_uppercase)
}

/// Whether its letters, read without the digits between them, go through the alphabet.
fn counts_up(lower: &str) -> bool {
    const RUN: usize = 7;
    let letters: Vec<u8> = lower.bytes().filter(u8::is_ascii_alphabetic).collect();
    letters.chunk_by(|a, b| a + 1 == *b).any(|run| run.len() >= RUN) || lower.contains("1234567")
}

/// The runs of key characters that are long enough. Every byte of every file passes through here,
/// and few runs are that long, so a block is tested at once, as a bit for each byte.
fn long_words(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < bytes.len() {
            let mut starts = key_bits(&bytes[at..]);
            // The shifts add up to one less than `SHORTEST`.
            for shift in [1, 2, 4, 8, 4] {
                starts &= starts >> shift;
            }
            if starts == 0 {
                at += BLOCK - (SHORTEST - 1);
                continue;
            }
            let start = at + starts.trailing_zeros() as usize;
            at = start + bytes[start..].iter().take_while(|&&byte| is_key(byte)).count();
            return Some(Span::new(start, at));
        }
        None
    })
}

/// A bit for each of the first `BLOCK` bytes, set for a key character.
fn key_bits(bytes: &[u8]) -> u128 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        *flag = u8::from(is_key(byte));
    }
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER).to_le_bytes()[7];
    let (eights, _) = flags.as_chunks();
    u128::from_le_bytes(std::array::from_fn(|index| gather(&eights[index])))
}

#[expect(clippy::needless_bitwise_bool, reason = "without branches, the compiler vectorises it")]
fn is_key(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26)
        | (byte.wrapping_sub(b'0') < 10)
        | (byte == b'_')
        | (byte == b'-')
}

fn private_keys(text: &str) -> impl Iterator<Item = Span> {
    occurrences(text, "PRIVATE KEY-----").filter(|header| {
        let after = text[header.end..].trim_start().trim_start_matches("\\n");
        let is_whole = after
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
            .take(64)
            .count()
            == 64;
        is_whole && !after[64..].starts_with("...") && is_random(&after[32..64])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_word_is_found_at_every_offset() {
        for offset in 0..3 * BLOCK {
            for length in [SHORTEST - 1, SHORTEST, 2 * BLOCK] {
                let text = format!("{}{} é", " ".repeat(offset), &"aZ0_-".repeat(BLOCK)[..length]);
                let expected =
                    Vec::from_iter((length >= SHORTEST).then(|| Span::at(offset, length)));
                assert_eq!(long_words(&text).collect::<Vec<_>>(), expected);
            }
        }
    }
}
