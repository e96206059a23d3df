//! The `move-section` command. The editor's action is tested in lsp/actions.rs.

use expect_test::expect;

use crate::support::{Sandbox, skill};

const PATH: &str = ".claude/skills/a/SKILL.md";

#[test]
fn html_footnotes_and_escapes_keep_working() {
    let sandbox = Sandbox::new("@@ .claude/skills/a/assets/flow.png @@\npng\n");
    let body = "# Main\n\nSee <a href=\"#chart\">the chart</a> and [it](#chart).[^a]\n\n## Flow\n\n\
                <img id=\"chart\" src=\"assets/flow.png\"> is \\$5.[^b] <a href='#end'>On</a>\n\n\
                [^a]: From the top.\n\n## End\n\n[^b]: From [the flow](assets/flow.png).\n";
    sandbox.write(PATH, skill("a", body));
    let diff = sandbox.run(&["move-section", PATH, "flow", "--diff"]).stdout;
    assert!(diff.contains("+++ b/.claude/skills/a/references/flow.md"), "{diff}");
    assert_eq!(sandbox.read(PATH), skill("a", body));

    assert_eq!(sandbox.run(&["move-section", ".claude/skills/a", "## Flow"]).code, 0);
    expect![[r#"
        ---
        name: a
        description: Handles a.
        ---
        # Main

        See <a href="references/flow.md#chart">the chart</a> and [it](references/flow.md#chart).[^a]

        ## Flow

        Read [references/flow.md](references/flow.md) when the task involves "Flow".

        [^a]: From the top.

        ## End

        [^b]: From [the flow](assets/flow.png).
        =====
        ## Flow

        <img id="chart" src="../assets/flow.png"> is $5.[^b] <a href='../SKILL.md#end'>On</a>

        [^a]: From the top.

        [^b]: From [the flow](../assets/flow.png).
    "#]]
    .assert_eq(
        &[PATH, ".claude/skills/a/references/flow.md"]
            .map(|path| sandbox.read(path))
            .join("=====\n"),
    );
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn what_would_stop_working_is_refused_with_the_reason() {
    for (body, heading, reason) in [
        ("## One\nFix $issue.\n", "One", "`$issue`"),
        ("## One\nFix $0.\n", "One", "`$0`"),
        ("## One\nRun ${CLAUDE_SKILL_DIR}/a.sh.\n", "One", "`${CLAUDE_SKILL_DIR}`"),
        ("## One\nNow: !`date`\n", "One", "!`date`"),
        ("<details>\n\n## One\n\nA.\n\n</details>\n", "One", "`<details>`"),
        ("## One\nA.\n## One\nB.\n", "One", "'#one' and '#one-1'"),
        ("## One\nA.\n", "Two", "there are `One`"),
    ] {
        let sandbox = Sandbox::new("");
        sandbox.write(PATH, format!("---\ndescription: A.\narguments: [issue]\n---\n{body}"));
        let (before, output) = (sandbox.snapshot(), sandbox.run(&["move-section", PATH, heading]));
        assert!(output.code == 2 && output.stderr.contains(reason), "{}", output.stderr);
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn an_empty_file_is_reported_unless_the_model_is_to_fill_it() {
    let sandbox = Sandbox::new("@@ .claude/skills/a/references/flow.md @@\n\n");
    sandbox.write(PATH, skill("a", "Read [the flow](references/flow.md).\n"));
    assert!(sandbox.findings().contains("warning[empty-file]"));
    sandbox.write(PATH, skill("a", "Append each step to [the flow](references/flow.md).\n"));
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn only_the_heading_gives_a_rule_its_scope() {
    let body = "Run `npm test` before every commit. Read `docs/testing.md` first.\n";
    for (title, outcome) in [
        ("Tests", "give `--paths`. The section mentions 'docs/**' and 'tests/**'"),
        ("Handlers (`src/api/`)", "for src/api/**, which"),
        ("The `tests` folder", "for tests/**, which"),
    ] {
        let sandbox = Sandbox::new("@@ docs/testing.md @@\n@@ src/api/a.rs @@\n@@ tests/a.rs @@\n");
        sandbox.write("CLAUDE.md", format!("Hello.\n\n## {title}\n\n{body}"));
        let said = sandbox.run(&["move-section", "CLAUDE.md", title, "--to", "rule"]).stderr;
        assert!(said.contains(outcome), "{said}");
    }
}

#[test]
fn a_new_skill_has_a_name_that_every_agent_takes_and_is_in_the_menu() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\n## Café über Straße\n\nOrder early.\n\n## End\n");
    sandbox.write(PATH, skill("a", ""));
    sandbox.run(&["menu", "--write"]);
    assert_eq!(sandbox.run(&["move-section", "AGENTS.md", "Café über Straße"]).code, 0);
    assert!(sandbox.read("AGENTS.md").contains("\n- cafe-uber-strasse: "));
    assert_eq!(sandbox.findings(), "");
}

#[cfg(unix)]
#[test]
fn a_new_skill_goes_where_the_others_are_linked_from() {
    let sandbox = Sandbox::new("@@ CLAUDE.md @@\nHello.\n\n## Notes\n\nKeep them short.\n");
    sandbox.write(".agents/skills/a/SKILL.md", skill("a", ""));
    sandbox.link(".claude/skills/a", "../../.agents/skills/a");
    assert_eq!(sandbox.run(&["move-section", "CLAUDE.md", "Notes"]).code, 0);
    let target = std::fs::read_link(sandbox.path(".claude/skills/notes")).unwrap();
    assert_eq!(target.to_str(), Some("../../.agents/skills/notes"));
    assert!(sandbox.read(".agents/skills/notes/SKILL.md").contains("Keep them short."));
    assert_eq!(sandbox.findings(), "");
}
