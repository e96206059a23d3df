//! The manifests of plugins, marketplaces and extensions.

#![no_main]

use std::sync::LazyLock;

use skill_lsp_fuzz::Bench;

const FILES: [&str; 5] = [
    ".claude-plugin/marketplace.json",
    "plugin/.claude-plugin/plugin.json",
    "plugin/.codex-plugin/plugin.json",
    "plugin/hooks/hooks.json",
    "gemini-extension.json",
];

static BENCH: LazyLock<Bench> = LazyLock::new(|| Bench::new(&FILES));

libfuzzer_sys::fuzz_target!(|input: &[u8]| BENCH.check(input));
