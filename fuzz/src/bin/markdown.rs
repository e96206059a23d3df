//! The ranges of a body's parts, and of the imports that each agent sees in it.

#![no_main]

use skill_lsp::fuzzing::{Markdown, Targets};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let markdown = Markdown::parse(text, 0);
    let imports = Targets::MODELLED.models().flat_map(|(_, model)| model.imports(text, &markdown));
    let spans = imports
        .map(|import| import.span)
        .chain(markdown.headings.iter().flat_map(|heading| [heading.span, heading.section]))
        .chain(markdown.links.iter().flat_map(|link| [link.span, link.destination]))
        .chain(markdown.code_spans.iter().map(|code| code.span))
        .chain(markdown.code_blocks.iter().map(|block| block.span))
        .chain(markdown.prose.iter().copied());
    for span in spans {
        assert!(text.get(span.start..span.end).is_some(), "{span:?}");
    }
});
