//! Our splitter and tables against tiktoken-rs.

#![no_main]

use tiktoken_rs::{cl100k_base_singleton, o200k_base_singleton};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let expected =
        [o200k_base_singleton(), cl100k_base_singleton()].map(|peer| peer.count_ordinary(text));
    assert_eq!(skill_lsp::fuzzing::token_counts(text), expected);
});
