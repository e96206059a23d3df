//! Makefiles, justfiles and shell commands.

#![no_main]

use skill_lsp::fuzzing::{Span, justfile, makefile, shell};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (targets, recipes) = (makefile::parse(text).targets, justfile::parse(text).recipes);
    for (pattern, _) in &targets {
        makefile::matches(pattern, text.lines().next().unwrap_or_default());
    }
    let commands = shell::commands(text, Span::at(0, text.len()));
    let words = commands.into_iter().flat_map(|command| [command.words, command.outputs].concat());
    for span in targets.into_iter().chain(recipes).map(|(_, span)| span).chain(words) {
        assert!(text.get(span.start..span.end).is_some(), "{span:?}");
    }
});
