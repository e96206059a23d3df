//! The checked-in files that the binary writes. `UPDATE_EXPECT=1 cargo test` renews them.

use expect_test::{expect, expect_file};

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

#[test]
fn the_readme_shows_real_output() {
    let readme = std::fs::read_to_string(checked_in("README.md")).unwrap().replace('\r', "");
    let (_, rest) = readme.split_once("$ skill-lsp check fixtures/demo\n").unwrap();
    let mut check = Sandbox::new("");
    check.root = checked_in("");
    let output = check.run(&["check", "fixtures/demo"]).stdout;
    assert!(output.contains(rest.split_once("```").unwrap().0), "{output}");
}

#[test]
fn the_help_groups_the_commands_and_says_where_to_start() {
    let help = Sandbox::new("").run(&["--help"]).stdout.replace(".exe", "");
    expect![[""]].assert_eq(&help);
}
