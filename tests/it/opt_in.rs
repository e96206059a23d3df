//! The agents that are targets only where a project uses them.

use expect_test::expect;

use crate::support::{Output, Sandbox, skill};

const SHARED: &str = "@@ AGENTS.md @@\nBe brief.\n@@ .agents/skills/notes/SKILL.md @@\n\
                      ---\nname: notes\ndescription: Drafts notes.\n---\nBe short.\n";

#[test]
fn no_report_names_one_until_the_project_has_its_folder_or_names_it() {
    let reports = |sandbox: &Sandbox| {
        let commands: [&[&str]; 3] = [&["context", "--no-home"], &["cost"], &["sync"]];
        commands.map(|arguments| sandbox.run(arguments).stdout)
    };
    for (id, name, file) in [
        ("pi", " pi", ".pi/settings.json"),
        ("qwen", "Qwen Code", ".qwen/settings.json"),
        ("cline", "Cline", ".clinerules/style.md"),
    ] {
        let sandbox = Sandbox::new(SHARED);
        assert!(reports(&sandbox).iter().all(|it| !it.contains(name)), "{name}");
        sandbox.write(file, "{}\n");
        assert!(reports(&sandbox).iter().all(|it| it.contains(name)), "{name}");
        let sandbox = Sandbox::new(SHARED);
        sandbox.write("skill-lsp.toml", format!("targets = [\"codex\", \"{id}\"]\n"));
        assert!(reports(&sandbox).iter().all(|it| it.contains(name)), "{name}");
    }
}

#[test]
fn their_settings_are_held_to_their_tables() {
    let sandbox = Sandbox::new(
        "@@ .pi/settings.json @@\n{\"skils\": []}\n\
         @@ .pi/mcp.json @@\n{\"mcpServers\": {\"a\": {\"command\": \"x\", \"args\": [1]}}}\n\
         @@ .qwen/settings.json @@\n\
         {\"permissions\": {\"deny\": 5}, \"tools\": {\"approvalMode\": \"AUTO_EDIT\"}, \"theme\": \"VS\"}\n",
    );
    expect![[r#"
        .pi/mcp.json:1:48: warning[skipped-mcp-server] An item of `args` is a number, so pi skips the server `a`. Write a string.
        .pi/settings.json:1:3: warning[misspelled-field] `skils` is not a known key, so pi ignores it. Did you mean `skills`?
        .qwen/settings.json:1:26: error[invalid-value] `deny` is a number, so Qwen Code does not start. Write a list.
    "#]].assert_eq(&sandbox.findings());
}

#[test]
fn a_field_of_qwen_code_is_no_typo_and_grants_only_there() {
    let sandbox = Sandbox::without_repository();
    sandbox.write(".qwen/skills/audit/SKILL.md", skill("audit", "Go on.\n"));
    sandbox.commit(".");
    let granting = skill("audit", "Go on.\n").replace(".\n---", ".\nallowedTools: [Bash]\n---");
    sandbox.write(".qwen/skills/audit/SKILL.md", granting);
    sandbox.write(
        ".qwen/commands/log.md",
        "---\ndescription: Logs.\nallowed-tools: Write\n---\n!{git log}\n",
    );
    assert_eq!(sandbox.findings(), "");
    let report = sandbox.run(&["diff", "HEAD"]).stdout;
    expect![[r#"
        May widen what an agent can do
        + permission Bash: allowed, in `audit`
            .qwen/skills/audit/SKILL.md:4 · Qwen Code
        + inline command git log: in `log`
            .qwen/commands/log.md:5 · Qwen Code"#]]
    .assert_eq(report.split("\n\n").nth(1).unwrap());
}

#[test]
fn the_hook_reads_each_ones_event() {
    let faulty = "---\nname: notes\ndescription: Fixes issue #12 at once.\n---\nBe short.\n";
    let path = ".agents/skills/notes/SKILL.md";
    for (id, event) in [
        ("pi", r#"{"tool": "write", "args": {"path": "PATH"}, "created": true}"#),
        ("qwen", r#"{"tool_name": "write_file", "tool_input": {"file_path": "PATH"}}"#),
        (
            "cline",
            r#"{"tool_result": {"name": "editor", "input": {"path": "PATH", "new_text": ""}}}"#,
        ),
    ] {
        let sandbox = Sandbox::new(SHARED);
        sandbox.write(path, faulty);
        let output = Output::of(&mut sandbox.command(&["hook", id]), &event.replace("PATH", path));
        assert!(output.stdout.contains("[cut-at-hash]"), "{id}: {}", output.stdout);
    }
}

#[test]
fn a_skill_can_be_renamed_for_all_of_them() {
    let sandbox = Sandbox::new(SHARED);
    sandbox.write("skill-lsp.toml", "targets = [\"pi\", \"qwen\", \"cline\"]\n");
    let output = sandbox.run(&["rename", "notes", "memos"]);
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(sandbox.read(".agents/skills/memos/SKILL.md").contains("name: memos"));
}
