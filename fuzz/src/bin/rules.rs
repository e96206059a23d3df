#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| skill_lsp::fuzzing::rules(input));
