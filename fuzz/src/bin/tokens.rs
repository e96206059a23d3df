//! Our splitter and tables against tiktoken-rs.

#![no_main]

use skill_lsp::fuzzing::Tokenizer;
use tiktoken_rs::{cl100k_base_singleton, o200k_base_singleton};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert_eq!(Tokenizer::O200k.count(text), o200k_base_singleton().count_ordinary(text));
    assert_eq!(Tokenizer::Cl100k.count(text), cl100k_base_singleton().count_ordinary(text));
});
