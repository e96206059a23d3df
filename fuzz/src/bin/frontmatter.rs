//! Decoding, YAML, JSON and each agent's own way to read a skill.

#![no_main]

use skill_lsp::fuzzing::{Frontmatter, Node, Source, Span, Targets, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::decode(bytes);
    assert_eq!(source.bytes(), bytes);
    let text = source.text();
    let is_valid = |span: Span| text.get(span.start..span.end).is_some();
    let roots = [Frontmatter::parse(text).map(|block| block.root), json::parse(text).root];
    for root in roots.iter().flatten() {
        root.walk(&mut |node: &Node| {
            assert!(is_valid(node.span));
            assert!(node.entries().iter().all(|entry| is_valid(entry.key_span)));
        });
    }
    for (_, model) in Targets::MODELLED.models() {
        _ = model.read(&source, "folder", &model.figures());
    }
});
