#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| skill_lsp::fuzzing::tasks(input));
