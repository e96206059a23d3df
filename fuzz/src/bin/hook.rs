//! Each agent's after-edit event, with the patches and commands in it.

#![no_main]

use std::sync::LazyLock;

use skill_lsp::fuzzing::{Targets, touched_by};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(event) = serde_json::from_slice(bytes) else { return };
    for hook in Targets::ALL.iter().filter_map(|agent| agent.profile().hook) {
        if let Some(event) = hook.event(&event) {
            assert!(touched_by(event, FOLDER.path()).0.is_absolute());
        }
    }
});
