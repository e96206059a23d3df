//! Input that must cost one clear finding at most, and input as people really save it.

use std::fmt::Write;

use crate::support::{Sandbox, items, skill};

/// Each file, and the rule and the words that it must get.
pub(crate) fn hostile_skills() -> Vec<(Vec<u8>, &'static str, &'static str)> {
    let with_field =
        |field: &str| format!("---\nname: a\ndescription: A.\n{field}\n---\n").into_bytes();
    let mut bomb = "metadata:\n  a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..10 {
        writeln!(bomb, "  a{level}: &a{level} [{}]", format!("*a{}, ", level - 1).repeat(9))
            .unwrap();
    }
    vec![
        (skill("a", &"123456789\n".repeat(1_000_000)).into_bytes(), "unreadable-file", "8 MiB"),
        (with_field(&format!("license: {}", "a".repeat(300_000))), "over-limit", "256 KiB"),
        (with_field(&bomb), "over-limit", "aliases"),
        (with_field(&format!("metadata: {}", "[".repeat(50_000))), "over-limit", "64 levels"),
        (with_field(&format!("metadata:\n{}x", "- ".repeat(50_000))), "over-limit", "64 levels"),
        ((0..=255).cycle().take(100_000).collect(), "not-text", "binary"),
        (
            format!("\u{feff}{}", skill("a", ""))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            "wrong-encoding",
            "UTF-16",
        ),
        (b"---\nname: a\ndescription: Caf\xe9.\n---\n".to_vec(), "wrong-encoding", "Latin-1"),
        (format!("\u{feff}{}", skill("a", "")).into_bytes(), "byte-order-mark", "Codex"),
    ]
}

#[test]
fn each_hostile_file_is_one_finding_and_every_command_goes_on() {
    for (content, rule, words) in hostile_skills() {
        let sandbox = Sandbox::new(&format!(
            "@@ .agents/skills/b/SKILL.md @@\n{}",
            skill("b", "[x](gone.md)\n")
        ));
        sandbox.write(".agents/skills/a/SKILL.md", content);
        let findings = sandbox.findings();
        let [first, second] = findings.lines().collect::<Vec<_>>()[..] else {
            panic!("{findings}")
        };
        assert!(
            first.contains(&format!("error[{rule}]"))
                && first.contains(words)
                && second.contains("[broken-link]"),
            "{findings}"
        );
        for (command, code) in [
            (&["check"][..], 1),
            (&["cost"], 0),
            (&["menu"], 0),
            (&["context"], 0),
            (&["search", "b"], 0),
            (&["show", "b"], 0),
        ] {
            assert_eq!(sandbox.run(command).code, code, "{command:?} with {rule}");
        }
    }
}

#[test]
fn a_million_spaces_are_counted() {
    let sandbox =
        Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", &" ".repeat(1_100_000))));
    assert!(sandbox.json(&["cost"])["skills"][0]["file"].as_u64().unwrap() > 8000);
}

#[cfg(unix)]
#[test]
fn link_loops_dead_links_and_named_pipes_do_not_hang() {
    let sandbox = Sandbox::new(&format!(
        "@@ .claude/skills/a/SKILL.md @@\n{}@@ CLAUDE.md @@\n@CLAUDE.md \
         [x](.claude/skills/pipe/SKILL.md#a)\n@@ .claude/skills/pipe/a.txt @@\n",
        skill("a", "")
    ));
    sandbox.link(".claude/skills/a/up", "..");
    sandbox.link(".claude/skills/self", "self");
    sandbox.link(".claude/skills/dead/SKILL.md", "gone.md");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(sandbox.path(".claude/skills/pipe/SKILL.md"))
            .status()
            .unwrap()
            .success()
    );
    let findings = sandbox.findings();
    assert!(
        findings.contains("does not exist, so no agent loads it")
            && findings.contains("not a regular file"),
        "{findings}"
    );
    for command in
        [&["cost"][..], &["context"], &["menu"], &["search", "a"], &["rename", "a", "b", "--diff"]]
    {
        assert_eq!(sandbox.run(command).code, 0, "{command:?}");
    }
}

#[test]
fn files_that_vanish_during_a_run_are_not_reported() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    for number in 0..300 {
        sandbox.write(&format!("skills/s{number}/SKILL.md"), skill(&format!("s{number}"), ""));
    }
    std::thread::scope(|scope| {
        let remover = scope.spawn(|| {
            for number in 0..300 {
                std::thread::sleep(std::time::Duration::from_micros(500));
                std::fs::remove_dir_all(sandbox.path(&format!("skills/s{number}"))).unwrap();
            }
        });
        while !remover.is_finished() {
            assert_eq!(sandbox.findings(), "");
        }
    });
}

#[test]
fn a_closed_output_pipe_is_no_error() {
    let sandbox = Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", "")));
    for command in [
        &["cost"][..],
        &["menu"],
        &["check", "--format", "json"],
        &["explain"],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(command).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {output:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new(&format!(
        "@@ AGENTS.md @@\n{}@@ a/SKILL.md @@\n{}",
        "Be brief.\n".repeat(1000),
        skill("a", "")
    ));
    let before = sandbox.snapshot();
    let limited = "trap '' XFSZ; ulimit -f 4; exec \"$0\" menu --write";
    let output = std::process::Command::new("sh")
        .args(["-c", limited, env!("CARGO_BIN_EXE_skill-lsp")])
        .current_dir(&sandbox.root)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), sandbox.snapshot()), (Some(2), before));
}

#[test]
fn files_as_people_save_them_give_the_same_findings() {
    let files = [
        (
            ".claude/skills/café [1]/SKILL.md",
            "---\ndescription: Prépare 整理.\nversion: 1\nefort: low\n---\n# \
             Étapes\n\n[x](#étapes) [y](gone.md)\n",
        ),
        ("CLAUDE.md", "# Règles\n\n@gone.md\n"),
        (".claude/settings.json", "{\n\"hook\": {}\n}\n"),
        ("skill-lsp.toml", "allow-fields = [\"version\"]\n[rules]\nbroken-link = \"error\"\n"),
    ];
    let findings = |save: &dyn Fn(&str) -> String| {
        let sandbox = Sandbox::new("");
        for (path, text) in files {
            sandbox.write(path, save(text));
        }
        sandbox.json(&["check"])
    };
    let clean = findings(&str::to_owned);
    assert_eq!(items(&clean["findings"]).len(), 4, "{clean}");
    assert_eq!(findings(&|text| text.replace('\n', "\r\n")), clean);
    assert_eq!(findings(&|text| format!("\u{feff}{text}")), clean);
    assert_eq!(findings(&|text| text.replace('\n', " \t\n")), clean);
    assert_eq!(findings(&|text| text.trim_end().to_owned()), clean);
}
