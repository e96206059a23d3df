//! The bodies of the targets in `fuzz/`. Each panics where it finds a fault.

#![allow(clippy::missing_panics_doc, reason = "a panic is their result")]

mod bench;

use std::sync::LazyLock;

use tempfile::TempDir;

use self::bench::Bench;
use crate::agents::Targets;
use crate::hook::touched_by;
use crate::syntax::{Frontmatter, Markdown, Node, Source, Span, json, justfile, makefile, shell};
use crate::tokens::Tokenizer;

fn assert_within(text: &str, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(text.get(span.start..span.end).is_some(), "{span:?}");
    }
}

/// Decoding, YAML, JSON and each agent's own way to read a skill.
pub fn frontmatter(bytes: &[u8]) {
    let source = Source::decode(bytes);
    assert_eq!(source.bytes(), bytes);
    let text = source.text();
    let roots = [Frontmatter::parse(text).map(|block| block.root), json::parse(text).root];
    for root in roots.iter().flatten() {
        root.walk(&mut |node: &Node| {
            let keys = node.entries().iter().map(|entry| entry.key_span);
            assert_within(text, keys.chain([node.span]));
        });
    }
    for (_, model) in Targets::MODELLED.models() {
        _ = model.read(&source, "folder", &model.limits());
    }
}

/// The ranges of a body's parts, and of the imports that each agent sees in it.
pub fn markdown(text: &str) {
    let markdown = Markdown::parse(text, 0);
    let imports = Targets::MODELLED.models().flat_map(|(_, model)| model.imports(text, &markdown));
    let spans = imports
        .map(|import| import.span)
        .chain(markdown.headings.iter().flat_map(|heading| [heading.span, heading.section]))
        .chain(markdown.links.iter().flat_map(|link| [link.span, link.destination]))
        .chain(markdown.code_spans.iter().map(|code| code.span))
        .chain(markdown.code_blocks.iter().map(|block| block.span))
        .chain(markdown.prose.iter().copied());
    assert_within(text, spans);
}

/// Makefiles, justfiles and shell commands.
pub fn tasks(text: &str) {
    let (targets, recipes) = (makefile::parse(text).targets, justfile::parse(text).recipes);
    for (pattern, _) in &targets {
        makefile::matches(pattern, text.lines().next().unwrap_or_default());
    }
    let commands = shell::commands(text, Span::at(0, text.len()));
    let words = commands.into_iter().flat_map(|command| [command.words, command.outputs].concat());
    assert_within(text, targets.into_iter().chain(recipes).map(|(_, span)| span).chain(words));
}

/// Each agent's after-edit event, with the patches and commands in it.
pub fn hook(bytes: &[u8]) {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let Ok(event) = serde_json::from_slice(bytes) else { return };
    for hook in Targets::ALL.iter().filter_map(|agent| agent.profile().hook) {
        if let Some(event) = hook.event(&event) {
            assert!(touched_by(event, FOLDER.path()).0.is_absolute());
        }
    }
}

/// The manifests of plugins, marketplaces and extensions.
pub fn manifests(input: &[u8]) {
    const FILES: [&str; 5] = [
        ".claude-plugin/marketplace.json",
        "plugin/.claude-plugin/plugin.json",
        "plugin/.codex-plugin/plugin.json",
        "plugin/hooks/hooks.json",
        "gemini-extension.json",
    ];
    static BENCH: LazyLock<Bench> = LazyLock::new(|| Bench::new(&FILES));
    BENCH.check(input);
}

/// Every rule, and so the scanners for references, menu markers and suppression comments.
pub fn rules(input: &[u8]) {
    const FILES: [&str; 15] = [
        "skills/release-notes/SKILL.md",
        "skills/release-notes/references/style.md",
        "skills/release-notes/agents/openai.yaml",
        ".claude/skills/stock-count/SKILL.md",
        ".claude/agents/reviewer.md",
        ".claude/settings.json",
        ".cursor/rules/style.mdc",
        ".mcp.json",
        "AGENTS.md",
        "CLAUDE.md",
        ".codex/config.toml",
        ".gemini/settings.json",
        ".github/hooks/hooks.json",
        ".opencode/agents/reviewer.md",
        "opencode.jsonc",
    ];
    static BENCH: LazyLock<Bench> = LazyLock::new(|| Bench::new(&FILES));
    BENCH.check(input);
}

/// The counts in `o200k` and `cl100k`.
#[must_use]
pub fn token_counts(text: &str) -> [usize; 2] {
    [Tokenizer::O200k.count(text), Tokenizer::Cl100k.count(text)]
}
