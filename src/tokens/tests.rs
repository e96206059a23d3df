use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Tokenizer;

fn assert_same_as_tiktoken(text: &str) {
    let o200k = tiktoken_rs::o200k_base_singleton().count_ordinary(text);
    let cl100k = tiktoken_rs::cl100k_base_singleton().count_ordinary(text);
    let ours = (Tokenizer::O200k.count(text), Tokenizer::Cl100k.count(text));
    assert_eq!(ours, (o200k, cl100k), "{text:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn counts_equal_tiktoken_where_classes_meet(
        text in "([aAbZsStdml' \t\r\n/1٣.#ſǅʰ漢é\u{301}\u{a0}\u{85}😀-]|'re|'LL|'Ve| the|<\\|endoftext\\|>){0,40}"
    ) {
        assert_same_as_tiktoken(&text);
    }

    #[test]
    fn counts_equal_tiktoken_on_any_text(text in "(?s).{0,30}") {
        assert_same_as_tiktoken(&text);
    }
}

#[test]
fn long_runs_equal_tiktoken() {
    for unit in ["a", "A", "-", " ", "\n", "漢", "ab ", "9"] {
        assert_same_as_tiktoken(&unit.repeat(3001));
    }
    assert_same_as_tiktoken(include_str!("vocabulary.rs"));
}

#[test]
fn a_million_spaces_are_counted() {
    // The longest token of spaces has 128.
    assert_eq!(Tokenizer::O200k.count(&" ".repeat(1 << 20)), (1 << 20) / 128);
}
