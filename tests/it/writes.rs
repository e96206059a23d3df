//! Every write is whole or absent, loses nothing that was saved meanwhile, and stays in its project.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};

use crate::support::{Sandbox, items, skill, text};

const FILES: usize = 300;
const FAULTY: &str = "---\nname: a\ndescription: One: two\n---\n";
/// A run that is over before it can be caught is tried again.
const ATTEMPTS: usize = 20;

fn spawn(sandbox: &Sandbox, arguments: &[&str]) -> Child {
    sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Waits until a file is staged in `folder`, which has one file of its own. False if the run ended.
fn catch_staging(sandbox: &Sandbox, child: &mut Child, folder: &str) -> bool {
    while child.try_wait().unwrap().is_none() {
        if fs::read_dir(sandbox.path(folder)).unwrap().count() > 1 {
            return true;
        }
    }
    false
}

fn often_mentioned() -> Sandbox {
    let sandbox = Sandbox::new("");
    for name in ["a-b", "c-d"] {
        sandbox.write(&format!("skills/{name}/SKILL.md"), skill(name, ""));
    }
    for number in 0..FILES {
        sandbox
            .write(&format!("docs/{number:03}/a.md"), "Run the `a-b` skill or the `c-d` skill.\n");
    }
    sandbox
}

#[test]
fn a_line_that_is_saved_during_a_fix_stops_it_and_is_kept() {
    let was_refused = |_| {
        let sandbox = Sandbox::new("");
        for number in 0..FILES {
            sandbox.write(&format!("{number:03}/a/SKILL.md"), FAULTY);
        }
        let last = format!("{:03}/a/SKILL.md", FILES - 1);
        let mut child = spawn(&sandbox, &["check", "--fix"]);
        if !catch_staging(&sandbox, &mut child, "000/a") {
            return finish(child).0.is_none();
        }
        signal(&child, "STOP");
        let is_in_time = sandbox.read("000/a/SKILL.md") == FAULTY;
        sandbox.write(&last, format!("{FAULTY}Saved.\n"));
        signal(&child, "CONT");
        let (code, stderr) = finish(child);
        assert!(sandbox.read(&last).ends_with("Saved.\n"));
        if is_in_time {
            assert!(code == Some(2) && stderr.contains(&format!("{last} has changed")), "{stderr}");
            let files = sandbox.snapshot();
            assert_eq!(files.len(), FILES);
            assert!(files.values().all(|bytes| bytes.starts_with(FAULTY.as_bytes())));
        }
        is_in_time
    };
    assert!((0..ATTEMPTS).any(was_refused));
}

#[test]
fn of_two_renames_at_once_each_is_made_whole_or_refused() {
    let sandbox = often_mentioned();
    let runs = [("a-b", "one-x"), ("c-d", "two-x")]
        .map(|(old, new)| (old, new, spawn(&sandbox, &["rename", old, new])));
    let ended = runs.map(|(old, new, child)| (old, new, finish(child)));
    assert!(ended.iter().any(|(.., (code, _))| *code == Some(0)));
    let [first, second] = ended.map(|(old, new, (code, stderr))| {
        assert!(code == Some(0) || stderr.contains(".md has changed"), "{stderr}");
        if code == Some(0) { new } else { old }
    });
    for name in [first, second] {
        assert!(
            sandbox.read(&format!("skills/{name}/SKILL.md")).contains(&format!("name: {name}"))
        );
    }
    for number in 0..FILES {
        let expected = format!("Run the `{first}` skill or the `{second}` skill.\n");
        assert_eq!(sandbox.read(&format!("docs/{number:03}/a.md")), expected);
    }
    assert_eq!(sandbox.snapshot().len(), FILES + 2);
}

#[test]
fn an_interrupt_leaves_all_as_it_was() {
    for name in ["INT", "TERM"] {
        let was_taken_back = |_| {
            let sandbox = often_mentioned();
            let before = sandbox.snapshot();
            let mut child = spawn(&sandbox, &["rename", "a-b", "one-x"]);
            if catch_staging(&sandbox, &mut child, "docs/000") {
                signal(&child, name);
            }
            let ((_, stderr), after) = (finish(child), sandbox.snapshot());
            let is_whole = after.values().all(|bytes| !bytes.windows(5).any(|it| it == b"`a-b`"));
            assert!(after == before || is_whole && after.len() == before.len());
            after == before && stderr.contains("nothing was changed: interrupted")
        };
        assert!((0..ATTEMPTS).any(was_taken_back));
    }
}

#[test]
fn a_write_that_fails_late_leaves_no_change_and_no_litter() {
    let sandbox = often_mentioned();
    sandbox.write("zz.md", "Run the `a-b` skill.\n".repeat(1000));
    let before = sandbox.snapshot();
    let output = Command::new("sh")
        .args(["-c", "ulimit -f 4; exec \"$0\" rename a-b e-f", env!("CARGO_BIN_EXE_skill-lsp")])
        .current_dir(&sandbox.root)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write zz.md"));
    assert!(output.status.code() == Some(2) && sandbox.snapshot() == before);
}

#[test]
fn text_that_did_not_decode_is_never_edited() {
    for word in [&b"Caf\xe9"[..], b"\xb2\xcb\xb5\xa5", b"\x83\x81\x83\x6a\x83\x85"] {
        let sandbox = Sandbox::new(&format!("@@ skills/b/SKILL.md @@\n{}", skill("b", "")));
        let around =
            |before: &str, after: &str| [before.as_bytes(), word, after.as_bytes()].concat();
        sandbox.write("skills/a/SKILL.md", around("---\nname: a\ndescription: ", ": menus\n---\n"));
        sandbox.write("AGENTS.md", around("", "\n"));
        sandbox.write(".mcp.json", around("{\"mcpServers\": {\"", "\": {\"command\": \"a\"}}}"));
        let before = sandbox.snapshot();
        let fixing = sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
        assert!(fixing.stdout.contains("wrong-encoding"), "{}", fixing.stdout);
        for command in
            [&["rename", "a", "c"][..], &["menu", "--write"], &["init", "--mcp", "claude-code"]]
        {
            let output = sandbox.run(command);
            assert!(output.code == 2 && output.stderr.contains("UTF-8"), "{}", output.stderr);
        }
        assert!(sandbox.snapshot() == before);
    }
}

#[test]
fn other_checkouts_nested_projects_and_the_outside_are_left_alone() {
    let faulty = "---\nname: a\ndescription: One: two\n---\nRun the `a-b` skill.\n";
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a-b/SKILL.md @@\n{}@@ .claude/worktrees/f/.git @@\ngitdir: ../../../.git/worktrees/f\n\
         @@ nested/skill-lsp.toml @@\n",
        skill("a-b", "")
    ));
    let others =
        [".claude/worktrees/f/skills/a/SKILL.md", "nested/a/SKILL.md", "../out/a/SKILL.md"];
    for path in others {
        sandbox.write(path, faulty);
    }
    sandbox.link(".agents/skills", "../../out");
    for command in [&["check", "--fix"][..], &["rename", "a-b", "c-d"]] {
        let stderr = sandbox.run(command).stderr;
        assert!(stderr.contains(".agents/skills/a/SKILL.md: left alone"), "{stderr}");
        assert!(stderr.contains("nested/a/SKILL.md: left alone"), "{stderr}");
        assert_eq!(others.map(|path| sandbox.read(path)), [faulty; 3]);
    }
    assert!(sandbox.path("skills/c-d").exists());
    sandbox.run(&["check", "--fix", ".claude/worktrees/f", "nested"]);
    assert_eq!(others.map(|path| sandbox.read(path) == faulty), [false, false, true]);
}

#[test]
fn hard_links_and_the_owner_stay() {
    let sandbox =
        Sandbox::new(&format!("@@ one/a/SKILL.md @@\n{FAULTY}@@ two/a/SKILL.md @@\n{FAULTY}"));
    fs::hard_link(sandbox.path("one/a/SKILL.md"), sandbox.path("../twin")).unwrap();
    // Only root may give a file away. For anyone else the owner to keep is they.
    _ = std::os::unix::fs::chown(sandbox.path("two/a/SKILL.md"), Some(1234), Some(1234));
    let owner =
        || sandbox.path("two/a/SKILL.md").metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    sandbox.run(&["check", "--fix"]);
    assert!(
        ["../twin", "two/a/SKILL.md"]
            .iter()
            .all(|path| sandbox.read(path).contains("\"One: two\""))
    );
    assert_eq!(owner(), before);
}

#[test]
fn a_baseline_of_one_path_keeps_the_entries_of_the_others() {
    let sandbox = Sandbox::new("");
    for name in ["a", "b"] {
        sandbox.write(&format!("skills/{name}/SKILL.md"), skill(name, "[x](gone.md)\n"));
    }
    sandbox.run(&["check", "--write-baseline"]);
    sandbox.write("skills/a/SKILL.md", skill("a", ""));
    sandbox.run(&["check", "skills/a", "--write-baseline"]);
    let stored: serde_json::Value = sandbox.read("skill-lsp-baseline.json").parse().unwrap();
    let paths: Vec<_> =
        items(&stored["findings"]).iter().map(|entry| text(&entry["path"])).collect();
    assert_eq!(paths, ["skills/b/SKILL.md"]);
}

#[test]
fn a_name_with_its_plugins_prefix_is_renamed_once() {
    let sandbox = Sandbox::new(
        "@@ .claude-plugin/plugin.json @@\n{\"name\": \"acme\"}\n@@ skills/review/SKILL.md @@\n---\nname: \
         acme:review\ndescription: Reviews.\n---\n@@ README.md @@\nRun /acme:review.\n",
    );
    assert_eq!(sandbox.run(&["rename", "skills/review", "audit"]).code, 0);
    assert!(sandbox.read("skills/audit/SKILL.md").contains("name: acme:audit\n"));
    assert_eq!(sandbox.read("README.md"), "Run /acme:audit.\n");
}

#[test]
fn a_rename_takes_one_of_two_namesakes() {
    for [first, second] in
        [["apps/web/.claude", "apps/api/.claude"], ["plugins/web", "plugins/api"]]
    {
        let sandbox = Sandbox::new("");
        for (folder, name) in [(first, "web"), (second, "api")] {
            sandbox.write(&format!("{folder}/skills/deploy/SKILL.md"), skill("deploy", name));
            let manifest = format!("plugins/{name}/.claude-plugin/plugin.json");
            sandbox.write(&manifest, format!("{{\"name\": \"{name}\"}}"));
        }
        let refused = sandbox.run(&["rename", "deploy", "ship"]);
        assert!(refused.code == 2 && [first, second].iter().all(|it| refused.stderr.contains(it)));
        assert_eq!(sandbox.run(&["rename", &format!("{first}/skills/deploy"), "ship"]).code, 0);
        assert!(sandbox.read(&format!("{first}/skills/ship/SKILL.md")).contains("name: ship"));
        assert_eq!(
            sandbox.read(&format!("{second}/skills/deploy/SKILL.md")),
            skill("deploy", "api")
        );
    }
}
