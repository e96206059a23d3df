//! The user's own skills, and what an agent notes about their use.

use std::time::{SystemTime, UNIX_EPOCH};

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Sandbox, items, skill};

#[test]
fn use_is_shown_and_decides_who_keeps_a_description() {
    let sandbox =
        Sandbox::new("@@ skill-lsp.toml @@\n[agents.claude-code]\nlisting-budget = 6350\n");
    for name in ["aaa", "bbb", "ccc"] {
        sandbox.write(&format!(".claude/skills/{name}/SKILL.md"), skill(name, ""));
    }
    let without_history = sandbox.findings();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    let used = |count: u32, days: u64| json!({"usageCount": count, "lastUsedAt": (now - days * 86_400 - 60) * 1000});
    sandbox.write(
        "../home/.claude.json",
        json!({"skillUsage": {"bbb": used(8, 14), "ccc": used(3, 0)}}).to_string(),
    );
    let report = sandbox.run(&["context", "--agent", "claude-code"]).stdout;
    let lines = report
        .lines()
        .filter(|line| ["aaa", "bbb", "ccc", "Uses"].iter().any(|it| line.contains(it)));
    expect![[r#"
        Skill  Tokens  Uses  Last use     Status
        aaa        ≈3     0  never        name only  the listing is over its budget
        bbb        ≈3     8  14 days ago  name only  the listing is over its budget
        ccc       ≈10     3  today        listed
        ≈3 tokens of every turn go to 1 skill that you have never used: `aaa`."#]]
    .assert_eq(&lines.collect::<Vec<_>>().join("\n"));
    assert_eq!(sandbox.findings(), without_history);
    let bare = sandbox.json(&["context", "--agent", "claude-code", "--no-home"]);
    assert_eq!(
        [&bare["skills"][0]["fate"], &bare["skills"][0]["uses"]],
        [&json!("listed"), &Value::Null]
    );
}

#[test]
fn copies_that_one_agent_lists_twice_are_named() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    for folder in [".agents", "../home/.codex"] {
        sandbox.write(&format!("{folder}/skills/notes/SKILL.md"), skill("notes", ""));
    }
    let report = sandbox.run(&["context", "--agent", "codex"]).stdout;
    let remark = "Codex lists `notes` twice: .agents/skills/notes/SKILL.md and ~/.codex/skills/notes/SKILL.md.";
    assert!(report.contains(remark), "{report}");
    assert!(sandbox.run(&["context"]).stdout.contains("Codex lists `notes` twice"));
    assert_eq!(items(&sandbox.json(&["context", "--agent", "codex"])["listed_twice"][0]).len(), 2);
    assert!(!sandbox.run(&["context", "--no-home"]).stdout.contains("twice"));
}

#[test]
fn personal_folders_are_checked_together_and_against_no_project() {
    let sandbox = Sandbox::new(
        "@@ ../home/package.json @@\n{\"scripts\": {\"build\": \"tsc\"}}\n@@ ../home/shop/package.json @@\n{\"scripts\": {\"db:seed\": \"x\"}}\n",
    );
    for (folder, word) in [(".agents", "first"), (".codex", "last")] {
        let body = format!("Run `npm run db:reset` {word}, then `npm run db:seed`.\n");
        sandbox.write(&format!("../home/{folder}/skills/notes/SKILL.md"), skill("notes", &body));
    }
    let check =
        |paths: &[&str]| sandbox.run(&[&["check", "--format", "concise"], paths].concat()).stdout;
    let both = check(&["../home/.agents/skills", "../home/.codex/skills"]);
    expect![[r#"
        ../home/.codex/skills/notes/SKILL.md:1:1: warning[drifted-mirror] The body differs from that of its copy, .agents/skills/notes/SKILL.md, so agents get different versions. Update one, or make it a link.
    "#]].assert_eq(&both);
    assert_eq!(check(&["../home"]), both);
}
