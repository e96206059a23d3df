//! `cost --base`, in real git repositories.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Output, Sandbox, items, skill, tokens};

const SKILL: &str = ".claude/skills/a/SKILL.md";

fn project() -> Sandbox {
    let sandbox = Sandbox::without_repository();
    sandbox.write(SKILL, skill("a", &format!("## Steps\n\n{}\n", "Go on. ".repeat(90))));
    sandbox.write("CLAUDE.md", "Be brief.\n\nSee @package.json\n");
    sandbox.write("package.json", "{}\n");
    sandbox
}

fn change(sandbox: &Sandbox) -> Value {
    sandbox.json(&["cost", "--base", "HEAD"])["change"].take()
}

#[track_caller]
fn assert_unchanged(change: &Value) {
    assert_eq!(change["files"], json!([]));
    let startups = items(&change["folders"]).iter().map(|folder| &folder["tokens"]);
    for pair in startups.chain(["always", "on_demand", "menu"].map(|key| &change[key])) {
        assert_eq!(pair["before"], pair["after"], "{change}");
    }
    assert_ne!(change["always"]["before"], 0);
}

#[test]
fn start_up_invocation_and_bundled_files_stay_apart() {
    let sandbox = project();
    sandbox.write(".claude/skills/b/SKILL.md", skill("b", ""));
    sandbox.commit(".");
    assert_unchanged(&change(&sandbox));
    assert_eq!(sandbox.run(&["move-section", SKILL, "Steps"]).code, 0);
    std::fs::remove_dir_all(sandbox.path(".claude/skills/b")).unwrap();
    sandbox.write("api_[1]/CLAUDE.md", "Keep each handler small.\n");
    expect![[r#"
        | Tokens | At HEAD | Now | Change |
        | --- | ---: | ---: | ---: |
        | Start-up: Claude Code | ≈30 | ≈21 | -9 |
        | Start-up: Claude Code in api\_\[1\] | ≈30 | ≈28 | -2 |
        | On invocation | 296 | 33 | -263 |
        | Bundled files | 0 | 273 | +273 |
        | The menu | 52 | 46 | -6 |

        | File | Status | Every turn | On invocation | Bundled files |
        | --- | --- | ---: | ---: | ---: |
        | .claude/skills/b/SKILL.md | removed | -6 | -11 | 0 |
        | api\_\[1\]/CLAUDE.md | added | +5 | 0 | 0 |
        | .claude/skills/a/SKILL.md | changed | 0 | -252 | +273 |

        Start-up in Claude Code is in estimated Claude tokens, and all else in o200k tokens.
    "#]]
    .assert_eq(&sandbox.run(&["cost", "--base", "HEAD", "--format", "markdown"]).stdout);
    assert_eq!(sandbox.run(&["cost", "--base", "nowhere"]).code, 2);
}

#[test]
fn an_imported_file_counts_whatever_its_kind() {
    let (sandbox, grown) = (project(), "{\"name\": \"orchard\", \"private\": true}");
    sandbox.commit(".");
    sandbox.write("package.json", grown);
    let change = change(&sandbox);
    assert_eq!(change["files"][0]["path"], "package.json");
    let [before, after] =
        ["before", "after"].map(|key| change["folders"][0]["tokens"][key].as_u64());
    assert_eq!(after.unwrap() - before.unwrap(), (tokens(grown) - tokens("{}")) as u64);
}

#[test]
fn line_endings_that_git_converts_are_no_change() {
    let sandbox = project();
    sandbox.write(".gitattributes", "* text eol=crlf\n");
    sandbox.write("AGENTS.md", "One\n\n\n- two `a`\n- three \n");
    sandbox.commit(".");
    for path in [SKILL, "AGENTS.md"] {
        std::fs::remove_file(sandbox.path(path)).unwrap();
    }
    sandbox.git(".", "checkout .");
    assert!(sandbox.read(SKILL).contains("\r\n"));
    assert_unchanged(&change(&sandbox));
    // Without its time stamps, git's index vouches for no file.
    sandbox.git(".", "read-tree HEAD");
    assert_unchanged(&change(&sandbox));
}

#[test]
fn a_submodule_is_read_at_its_own_old_commit() {
    let sandbox = project();
    sandbox.write(".claude/skills/b/SKILL.md", skill("b", ""));
    sandbox.commit(".claude/skills/b");
    sandbox.commit(".");
    assert_unchanged(&change(&sandbox));
    sandbox.write(".claude/skills/b/SKILL.md", skill("b", "More.\n"));
    sandbox.commit(".claude/skills/b");
    let file = &change(&sandbox)["files"][0];
    assert_eq!((&file["name"], &file["status"]), (&json!("b"), &json!("changed")));
}

#[test]
fn the_variables_of_a_hook_lead_nowhere_else() {
    let sandbox = project();
    sandbox.write("api/CLAUDE.md", "Keep each handler small.\n");
    sandbox.commit(".");
    for folder in [".", "api"] {
        let mut command = sandbox.command(&["cost", "--base", "HEAD", "--format", "json"]);
        command.current_dir(sandbox.path(folder));
        command.env("GIT_DIR", ".git").env("GIT_INDEX_FILE", ".git/index");
        assert_unchanged(&Output::of(&mut command, "").json()["change"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_links_and_ignored_files_are_no_change() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = project();
    sandbox.write(".claude/skills/A/SKILL.md", skill("upper", "More.\n"));
    sandbox.link("AGENTS.md", "CLAUDE.md");
    sandbox.write(".gitignore", "CLAUDE.local.md\n");
    sandbox.write("CLAUDE.local.md", "Mine.\n");
    let odd = sandbox.path(".claude/skills").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::create_dir(&odd).unwrap();
    std::fs::write(odd.join("SKILL.md"), skill("cafe", "")).unwrap();
    sandbox.commit(".");
    sandbox.git(".", "read-tree HEAD");
    assert_unchanged(&change(&sandbox));
    std::fs::remove_dir_all(odd).unwrap();
    assert_eq!(change(&sandbox)["files"][0]["status"], "removed");
}

#[test]
fn no_filter_or_monitor_of_the_repository_runs() {
    let sandbox = project();
    sandbox.write(".gitattributes", "*.md filter=mark\n");
    sandbox.commit(".");
    let settings = "[filter \"mark\"]\nclean = touch ran; cat\n[core]\nfsmonitor = touch ran\n";
    sandbox.write(".git/config", sandbox.read(".git/config") + settings);
    assert_unchanged(&change(&sandbox));
    assert!(!sandbox.path("ran").exists());
}
