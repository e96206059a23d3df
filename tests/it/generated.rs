//! The checked-in files that the binary writes. `UPDATE_EXPECT=1 cargo test` renews them.

use expect_test::expect_file;

use crate::support::{Sandbox, checked_in};

#[test]
fn the_rule_reference_is_current() {
    expect_file![checked_in("docs/rules.md")]
        .assert_eq(&Sandbox::new("").run(&["explain", "--all"]).stdout);
}

#[test]
fn the_schema_is_current() {
    expect_file![checked_in("docs/skill-lsp.schema.json")]
        .assert_eq(&Sandbox::new("").run(&["init", "--schema"]).stdout);
}
