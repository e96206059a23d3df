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
    expect![[r#"
        Shows what coding agents load from SKILL.md, AGENTS.md and CLAUDE.md, and what it costs

        Start with `skill-lsp check` in your project. `skill-lsp context` then shows what each agent loads.

        Usage: skill-lsp [OPTIONS]
               skill-lsp <COMMAND>

        Understand a project:
          check         Report what agents would drop, cut or misread
          context       Show what each agent loads, and what it leaves out
          cost          Count the tokens that skills and instruction files cost
          explain       Explain a rule, or list them all

        Review:
          diff          Show what has changed for each agent since a git revision
          inspect       List what a downloaded skill or plugin would run, approve and cost

        Change files:
          sync          Give every agent the same instructions and skills
          rename        Rename a skill everywhere
          move-section  Move a section out of a skill or an instruction file, to load on demand
          menu          Keep a short index of the skills in AGENTS.md

        Load on demand:
          search        Rank the skills for a request
          show          Print a skill, one of its sections or a bundled file
          concise       Shorten the lists of records in a JSON tool result

        Set up:
          init          Write a skill-lsp.toml, or set an agent up with the hook or the MCP server
          serve         Run the language server; an editor runs this
          mcp           Run the MCP server, or wrap another one to shorten its results
          hook          Tell an agent of the faults in its edit; the agent runs this
          completions   Print a shell's completion script

        Options:
              --stdio    Run the language server, as `serve` does
          -h, --help     Print help
          -V, --version  Print version

        Exit status: 0 for success, 1 for findings or a stale menu, 2 for wrong usage or input.
    "#]].assert_eq(&help);
}
