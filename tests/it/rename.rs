//! The `rename` command.

use expect_test::expect;

use crate::support::{Sandbox, skill};

#[test]
fn every_certain_mention_follows_and_the_rest_is_reported() {
    let sandbox = Sandbox::new(&format!(
        r#"@@ skills/ab-test/SKILL.md @@
{}@@ skills/b/SKILL.md @@
---
name: b
description: For tests see ab-test.
---
@@ .claude-plugin/plugin.json @@
{{"name": "kit", "skills": ["./skills/ab-test"]}}
@@ agents/critic.md @@
---
name: critic
description: Criticises.
skills: [b, ab-test]
---
@@ README.md @@
😀 /ab-test $ab-test @ab-test kit:ab-test `ab-test` **ab-test**, plain ab-test. 见ab-test技能
[ab-test](skills/ab-test/SKILL.md) and skills/ab-test/
Not ab-tests, my-ab-test, other:ab-test or https://example.com/ab-test.
"#,
        skill("ab-test", "")
    ));
    sandbox.run(&["menu", "--write"]);
    let output = sandbox.run(&["rename", "ab-test", "trial"]);
    let files = [
        "skills/trial/SKILL.md",
        "skills/b/SKILL.md",
        ".claude-plugin/plugin.json",
        "agents/critic.md",
        "README.md",
        "AGENTS.md",
    ];
    expect![[r#"
        README.md:3:33: left alone: under another prefix
        README.md:3:64: left alone: inside a URL
        Renamed ab-test to trial in 6 files.
        ---
        name: trial
        description: Handles trial.
        ---
        ---
        name: b
        description: For tests see trial.
        ---
        {"name": "kit", "skills": ["./skills/trial"]}
        ---
        name: critic
        description: Criticises.
        skills: [b, trial]
        ---
        😀 /trial $trial @trial kit:trial `trial` **trial**, plain trial. 见trial技能
        [trial](skills/trial/SKILL.md) and skills/trial/
        Not ab-tests, my-ab-test, other:ab-test or https://example.com/ab-test.
        <!-- skill-lsp:menu:start -->
        ## Skills

        When a task matches one, read `skills/<name>/SKILL.md` first.

        - b: For tests see trial
        - trial: Handles trial
        <!-- skill-lsp:menu:end -->
    "#]]
    .assert_eq(&(output.stderr + &files.map(|path| sandbox.read(path)).concat()));
    assert!(!sandbox.path("skills/ab-test").exists());
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn a_one_word_name_changes_only_where_it_is_proven() {
    let text = "Run /NAME, or the `NAME` skill.\r\n\r\n\
                Set NODE_ENV to `test`, add `@test` and write a test skill. **test** it.\r\n\r\n\
                | Type | For |\r\n| - | - |\r\n| `test` | Tests |\r\n\r\n\
                | Skill | For |\r\n| - | - |\r\n| `NAME` | Tests |\r\n\r\n\
                The types that this skill writes:\r\n\r\n- `test`\r\n\r\n\
                ## Related skills\r\n\r\n- **NAME**: runs them\r\n";
    let code = "fn main() { let skill = Skill(test); }\n";
    let sandbox = Sandbox::new(&format!("@@ skills/test/SKILL.md @@\n{}", skill("test", "")));
    sandbox.write("README.md", text.replace("NAME", "test"));
    sandbox.write("main.rs", code);
    let listed = sandbox.run(&["rename", "test", "verify"]).stderr;
    assert_eq!(sandbox.read("README.md"), text.replace("NAME", "verify"));
    assert_eq!(sandbox.read("main.rs"), code);
    let first = "README.md:3:18: left alone: a one-word name in a code span or in bold";
    assert!(listed.starts_with(first), "{listed}");
}

#[test]
fn a_description_that_sends_the_model_to_the_skill_follows() {
    for (description, follows) in [
        ("Writes pages. For a sequence, see emails.", true),
        ("Writes pages (use emails for letters).", true),
        ("Writes pages. See also pages or `emails`.", true),
        (">\n  Writes pages. For a sequence, see\n  emails.", true),
        ("Use when the user wants to see emails.", false),
        ("Writes pages. See emails that were sent.", false),
    ] {
        let text = format!("---\nname: pages\ndescription: {description}\n---\n");
        let sandbox = Sandbox::new("@@ notes.md @@\nMany emails. For letters, see emails.\n");
        sandbox.write("skills/emails/SKILL.md", skill("emails", ""));
        sandbox.write("skills/pages/SKILL.md", &text);
        let listed = sandbox.run(&["rename", "emails", "letters"]).stderr;
        let expected = if follows { text.replace("emails", "letters") } else { text };
        assert_eq!(sandbox.read("skills/pages/SKILL.md"), expected);
        assert!(listed.starts_with("notes.md:1:31: left alone"), "{listed}");
    }
}

#[test]
fn a_path_into_the_skill_follows_in_any_text_file_and_casts_no_doubt() {
    let files = [
        (".mcp.json", r#"{"mcpServers": {"a": {"command": ".claude/skills/NAME/run.sh"}}}"#),
        ("cmd/main.go", "const script = \".claude/skills/NAME/run.sh\"\n"),
        ("src/lib.rs", "include_str!(\"../.claude/skills/NAME/run.sh\");\n"),
        ("Dockerfile.dev", "COPY .claude/skills/NAME /opt/skill\n"),
        ("run.cmd", "call .claude\\skills\\NAME\\run.sh\r\n"),
        (".gitattributes", "/.claude/skills/NAME/** text\n"),
        (".claude/settings.local.json", r#"{"a": "Bash(.claude/skills/NAME/run.sh)"}"#),
        ("README.md", "Start with NAME, or `NAME`.\n"),
    ];
    let sandbox = Sandbox::new("@@ .gitignore @@\n*.log\n*.local.json\n");
    sandbox.write(".claude/skills/deploy-app/SKILL.md", skill("deploy-app", ""));
    sandbox.write(".claude/skills/deploy-app/run.sh", "");
    sandbox.write("old.log", "ran .claude/skills/deploy-app/run.sh\n");
    sandbox.write("join.go", "filepath.Join(\"skills\", \"deploy-app\")\n");
    for (path, text) in files {
        sandbox.write(path, text.replace("NAME", "deploy-app"));
    }
    let listed = sandbox.run(&["rename", "deploy-app", "ship-app"]).stderr;
    for (path, text) in files {
        assert_eq!(sandbox.read(path), text.replace("NAME", "ship-app"));
    }
    expect![[r#"
        old.log:1:20: left alone: in a file that git ignores
        join.go:1:26: left alone: in data
        Renamed deploy-app to ship-app in 9 files.
    "#]]
    .assert_eq(&listed);
}

#[test]
fn refusals_and_diff_change_nothing() {
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a-b/SKILL.md @@\n{}@@ skills/c/SKILL.md @@\n{}@@ skills/d/notes.txt @@\n",
        skill("a-b", ""),
        skill("c", "")
    ));
    for (old, new, expected) in [
        ("a-b", "Bad Name", "cannot be"),
        ("a-b", "../e", "cannot be"),
        ("a-b", "c", "taken"),
        ("a-b", "d", "taken"),
        ("a_b", "e", "did you mean `a-b`"),
    ] {
        let output = sandbox.run(&["rename", old, new]);
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
    let diff = sandbox.run(&["rename", "a-b", "e", "--diff"]).stdout;
    assert!(diff.contains("+name: e") && diff.contains("rename to skills/e"), "{diff}");
    assert_eq!(sandbox.read("skills/a-b/SKILL.md"), skill("a-b", ""));
}

#[test]
fn a_name_that_would_cost_an_agent_the_skill_or_a_command_is_refused() {
    let sandbox = Sandbox::new("@@ .github/copilot-instructions.md @@\nBe brief.\n");
    sandbox.write(".claude/skills/a/SKILL.md", skill("a", ""));
    for (new, expected) in [("café", "drops a skill called"), ("compact", "own `/compact`")] {
        let output = sandbox.run(&["rename", "a", new]);
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
}

#[test]
fn one_file_that_cannot_be_written_stops_it_all() {
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a-b/SKILL.md @@\n{}@@ README.md @@\nUse a-b.\n@@ zz.md @@\nUse a-b.\n",
        skill("a-b", "")
    ));
    let mut permissions = sandbox.path("zz.md").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("zz.md"), permissions).unwrap();
    let before = sandbox.snapshot();
    assert!(sandbox.run(&["rename", "a-b", "c"]).stderr.contains("nothing was changed"));
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn different_skills_of_one_name_are_told_apart_by_folder() {
    let sandbox = Sandbox::new(
        "@@ one/a-b/SKILL.md @@\n---\nname: a-b\ndescription: One.\n---\n@@ two/a-b/SKILL.md \
         @@\n---\nname: a-b\ndescription: Two.\n---\n@@ two/README.md @@\nUse a-b.\n",
    );
    assert!(sandbox.run(&["rename", "a-b", "c"]).stderr.contains("one/a-b and two/a-b"));
    assert_eq!(sandbox.run(&["rename", "one/a-b", "c"]).code, 0);
    assert!(
        sandbox.read("one/c/SKILL.md").contains("name: c")
            && sandbox.read("two/a-b/SKILL.md").contains("name: a-b")
    );
    assert_eq!(sandbox.read("two/README.md"), "Use a-b.\n");
}

#[cfg(unix)]
#[test]
fn mirrors_and_links_follow() {
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a-b/SKILL.md @@\n{0}@@ .codex/skills/a-b/SKILL.md @@\n{0}",
        skill("a-b", "")
    ));
    sandbox.link(".claude/skills/a-b", "../../skills/a-b");
    sandbox.link(".agents/skills", "../skills");
    assert_eq!(sandbox.run(&["rename", "a-b", "c"]).code, 0);
    for folder in ["skills", ".codex/skills", ".claude/skills", ".agents/skills"] {
        assert_eq!(sandbox.read(&format!("{folder}/c/SKILL.md")), skill("c", ""));
        assert!(sandbox.path(&format!("{folder}/a-b")).symlink_metadata().is_err());
    }
}

#[test]
fn a_package_of_the_same_name_stays() {
    let kept = [
        (".mcp.json", r#"{"mcpServers": {"b": {"command": "npx", "args": ["-y", "web-probe"]}}}"#),
        (".claude/settings.json", r#"{"permissions": {"allow": ["Bash(web-probe:*)"]}}"#),
        ("CHANGELOG.md", "## 1.0\n\n- Added `web-probe`.\n"),
    ];
    let body = "```sh\npip install web-probe\nweb-probe --help\n```\n";
    let sandbox = Sandbox::new("@@ README.md @@\nUse the web-probe skill after `npx web-probe`.\n");
    sandbox.write(".claude/skills/web-probe/SKILL.md", skill("web-probe", body));
    for (path, text) in kept {
        sandbox.write(path, text);
    }
    let listed = sandbox.run(&["rename", "web-probe", "browse"]).stderr;
    for (path, text) in kept {
        assert_eq!(sandbox.read(path), text);
    }
    assert!(sandbox.read(".claude/skills/browse/SKILL.md").ends_with(body));
    assert_eq!(sandbox.read("README.md"), "Use the browse skill after `npx web-probe`.\n");
    expect![[r#"
        .claude/skills/web-probe/SKILL.md:3:22: left alone: also the name of a package, a program or a field
        .claude/skills/web-probe/SKILL.md:6:13: left alone: a package or a program
        .claude/skills/web-probe/SKILL.md:7:1: left alone: a package or a program
        README.md:1:36: left alone: a package or a program
        .claude/settings.json:1:34: left alone: a package or a program
        .mcp.json:1:57: left alone: a package or a program
        CHANGELOG.md:3:10: left alone: in a changelog
        Renamed web-probe to browse in 2 files.
    "#]].assert_eq(&listed);
}

#[test]
fn a_page_and_a_field_of_the_same_name_stay_and_only_the_likeliest_are_listed() {
    let kept = "Link to the `/pricing` page.\n\n```json\n{\"pricing\": 1}\n```\n".to_owned()
        + &"Our pricing is simple.\n".repeat(30);
    let sandbox = Sandbox::new("@@ data.json @@\n{\"pricing\": \"pricing\"}\n");
    sandbox.write("skills/pricing/SKILL.md", skill("pricing", ""));
    sandbox.write("README.md", format!("Run /pricing, or ask for the pricing skill.\n\n{kept}"));
    let listed = sandbox.run(&["rename", "pricing", "quotes", "--diff", "--list-all"]).stderr;
    assert!(listed.lines().count() > 30, "{listed}");
    let listed = sandbox.run(&["rename", "pricing", "quotes"]).stderr;
    assert_eq!(listed.lines().count(), 12, "{listed}");
    assert_eq!(
        sandbox.read("README.md"),
        format!("Run /quotes, or ask for the quotes skill.\n\n{kept}")
    );
    assert_eq!(sandbox.read("data.json"), "{\"pricing\": \"pricing\"}\n");
}

#[test]
fn proven_mentions_follow_in_scripts_personal_files_and_the_configuration() {
    let files = [
        ("hooks/start.sh", "echo 'Try /kit:NAME'\nsort-stock() { true; }\n"),
        ("CLAUDE.local.md", "Prefer /NAME.\n"),
        (
            "skill-lsp.toml",
            "[[overrides]]\npaths = [\"skills/NAME/**\", \"**/NAME/SKILL.md\"]\nrules = {}\n",
        ),
    ];
    let sandbox = Sandbox::new(
        "@@ .claude-plugin/plugin.json @@\n{\"name\": \"kit\"}\n@@ .gitignore @@\n*.local.md\n",
    );
    sandbox.write("skills/sort-stock/SKILL.md", skill("sort-stock", ""));
    for (path, text) in files {
        sandbox.write(path, text.replace("NAME", "sort-stock"));
    }
    assert_eq!(sandbox.run(&["rename", "sort-stock", "order"]).code, 0);
    for (path, text) in files {
        assert_eq!(sandbox.read(path), text.replace("NAME", "order"));
    }
}
