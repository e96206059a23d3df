//! What an earlier release stored opens whole. Never renew these fixtures: add to them.

use serde_json::Value;

use crate::support::{Sandbox, checked_in, items, text};

/// For each release, a configuration, menu blocks, a baseline and suppression comments.
fn releases() -> [Sandbox; 2] {
    [1, 2].map(|number| {
        let path = checked_in(&format!("fixtures/stored-version-{number}.json"));
        let packed: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let sandbox = Sandbox::new("");
        sandbox.unpack(&packed["files"]);
        sandbox
    })
}

#[test]
fn its_configuration_and_suppressions_leave_the_same_findings() {
    let describe = |found: &Value| format!("{} {}", text(&found["path"]), text(&found["rule"]));
    for sandbox in releases() {
        assert_eq!(
            items(&sandbox.json(&["check"])["findings"]).iter().map(describe).collect::<Vec<_>>(),
            [
                "lib/feed/SKILL.md name-mismatch",
                "skills/stock/SKILL.md cut-at-hash",
                "skills/stock/SKILL.md broken-link",
            ]
        );
    }
}

#[test]
fn its_baseline_covers_them_all() {
    for sandbox in releases() {
        let output = sandbox.run(&["check", "--baseline", "--fail-on", "info"]);
        assert_eq!((output.code, output.stdout.as_str()), (0, ""));
    }
}

#[test]
fn its_menus_are_current() {
    for sandbox in releases() {
        let before = sandbox.snapshot();
        for folder in [".", "small", "served"] {
            assert_eq!(sandbox.run(&["menu", folder, "--check"]).code, 0, "{folder}");
            sandbox.run(&["menu", folder, "--write"]);
        }
        assert_eq!(sandbox.snapshot(), before);
    }
}
