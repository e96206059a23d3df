//! What an earlier release stored opens whole. Never renew these fixtures: add to them.

use serde_json::Value;

use crate::support::{Sandbox, checked_in, items, text};

/// A configuration, menu blocks, a baseline and suppression comments, all of version 1.
fn version_1() -> Sandbox {
    let packed = std::fs::read(checked_in("fixtures/stored-version-1.json")).unwrap();
    let sandbox = Sandbox::new("");
    sandbox.unpack(&serde_json::from_slice::<Value>(&packed).unwrap()["files"]);
    sandbox
}

#[test]
fn its_configuration_and_suppressions_leave_the_same_findings() {
    let report = version_1().json(&["check"]);
    let describe = |found: &Value| format!("{} {}", text(&found["path"]), text(&found["rule"]));
    assert_eq!(
        items(&report["findings"]).iter().map(describe).collect::<Vec<_>>(),
        [
            "lib/feed/SKILL.md name-mismatch",
            "skills/stock/SKILL.md cut-at-hash",
            "skills/stock/SKILL.md broken-link",
        ]
    );
}

#[test]
fn its_baseline_covers_them_all() {
    let output = version_1().run(&["check", "--baseline", "--fail-on", "info"]);
    assert_eq!((output.code, output.stdout.as_str()), (0, ""));
}

#[test]
fn its_menus_are_current() {
    let sandbox = version_1();
    let before = sandbox.snapshot();
    for folder in [".", "small", "served"] {
        assert_eq!(sandbox.run(&["menu", folder, "--check"]).code, 0, "{folder}");
        sandbox.run(&["menu", folder, "--write"]);
    }
    assert_eq!(sandbox.snapshot(), before);
}
