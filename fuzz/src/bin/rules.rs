//! Every rule, and so the scanners for references, menu markers and suppression comments.

#![no_main]

use std::sync::LazyLock;

use skill_lsp_fuzz::Bench;

const FILES: [&str; 10] = [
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
];

static BENCH: LazyLock<Bench> = LazyLock::new(|| Bench::new(&FILES));

libfuzzer_sys::fuzz_target!(|input: &[u8]| BENCH.check(input));
