//! Whatever a finding was worked out from is followed on disk.

use std::fs;

use serde_json::json;

use super::client::Client;
use crate::support::{Sandbox, skill};

const MAY_LEAVE: &str = "rules.leaves-skill-folder = \"off\"\n";

fn linking_to(target: &str, more: &str) -> Sandbox {
    Sandbox::new(&format!("@@ a/SKILL.md @@\n{}{more}", skill("a", &format!("[x]({target})\n"))))
}

/// Returns once the server has checked the workspace, which it shows by finding a planted fault.
fn started(sandbox: &Sandbox) -> Client<'_> {
    sandbox.write("z/AGENTS.md", "[x](gone.md)\n");
    let mut client = Client::start(sandbox);
    client.await_rules("z/AGENTS.md", &["broken-link"]);
    client
}

#[test]
fn a_heading_is_followed_in_a_file_that_no_agent_reads() {
    let sandbox = linking_to("../docs/g.md#setup", "@@ docs/g.md @@\n# Setup\n");
    sandbox.write("skill-lsp.toml", MAY_LEAVE);
    let mut client = started(&sandbox);
    sandbox.write("docs/g.md", "# Install\n");
    client.await_rules("a/SKILL.md", &["broken-anchor"]);
    client.open_with("docs/g.md", "# Setup\n");
    client.await_rules("a/SKILL.md", &[]);
}

#[test]
fn a_target_is_followed_in_folders_that_are_not_searched() {
    for folder in ["node_modules/kit", "excluded", "other"] {
        let target = format!("{folder}/g.md");
        let sandbox = linking_to(&format!("../{target}#setup"), "@@ .gitignore @@\nother\n");
        sandbox.write("skill-lsp.toml", format!("exclude = [\"excluded\"]\n{MAY_LEAVE}"));
        sandbox.write(&target, "# Install\n");
        let mut client = Client::start(&sandbox);
        client.await_rules("a/SKILL.md", &["broken-anchor"]);
        fs::remove_file(sandbox.path(&target)).unwrap();
        client.await_state(|client| {
            client.shown("a/SKILL.md").iter().all(|found| found["code"] != "broken-anchor")
        });
        sandbox.write(&target, "# Install\n");
        client.await_rules("a/SKILL.md", &["broken-anchor"]);
    }
}

#[test]
fn a_deleted_file_is_gone_unless_its_tab_has_unsaved_text() {
    let sandbox = linking_to("g.md", "@@ a/g.md @@\nText.\n");
    let mut client = started(&sandbox);
    client.open("a/g.md");
    client.diagnostics("a/g.md");
    fs::remove_file(sandbox.path("a/g.md")).unwrap();
    client.await_rules("a/SKILL.md", &["broken-link"]);
    client.replace("a/g.md", "Text", "More text");
    client.await_rules("a/SKILL.md", &[]);
}

#[test]
fn the_root_may_be_made_anew_and_may_lie_in_node_modules() {
    let sandbox = Sandbox::without_repository();
    let path = "node_modules/kit/AGENTS.md";
    sandbox.write(path, "[x](gone.md)\n");
    let uri = url::Url::from_file_path(sandbox.path("node_modules/kit")).unwrap();
    let mut client = Client::start_with(&sandbox, &json!({"workspaceFolders": [{"uri": uri}]}));
    for _ in 0..2 {
        client.await_rules(path, &["broken-link"]);
        sandbox.write(path, "Fine.\n");
        client.await_rules(path, &[]);
        fs::remove_dir_all(sandbox.path("node_modules")).unwrap();
        sandbox.write(path, "[x](gone.md)\n");
    }
    client.await_rules(path, &["broken-link"]);
}

#[cfg(unix)]
#[test]
fn an_unreadable_folder_blinds_nothing_else() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = linking_to("g.md", "@@ a/g.md @@\nText.\n@@ 0/AGENTS.md @@\n[x](gone.md)\n");
    let set_mode = |mode| fs::set_permissions(sandbox.path("0"), PermissionsExt::from_mode(mode));
    set_mode(0o000).unwrap();
    let mut client = started(&sandbox);
    fs::remove_file(sandbox.path("a/g.md")).unwrap();
    client.await_rules("a/SKILL.md", &["broken-link"]);
    set_mode(0o755).unwrap();
    client.await_rules("0/AGENTS.md", &["broken-link"]);
}

#[cfg(target_os = "linux")]
#[test]
fn every_workspace_folder_is_read_again_after_events_were_lost() {
    let sandbox = Sandbox::without_repository();
    let folders = ["one", "two"].map(|name| {
        sandbox.write(&format!("{name}/AGENTS.md"), "[x](gone.md)\n");
        json!({"uri": url::Url::from_file_path(sandbox.path(name)).unwrap()})
    });
    let mut client = Client::start_with(&sandbox, &json!({"workspaceFolders": folders}));
    client.await_rules("two/AGENTS.md", &["broken-link"]);
    let signal = |name: &str| {
        let kill = format!("kill -{name} {}", client.server.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    };
    let room = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    signal("STOP");
    for _ in 0..=room.trim().parse::<usize>().unwrap() / 2 {
        fs::File::create(sandbox.path("one/noise")).unwrap();
        fs::remove_file(sandbox.path("one/noise")).unwrap();
    }
    sandbox.write("two/gone.md", "");
    signal("CONT");
    client.await_rules("two/AGENTS.md", &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_loose_file_has_no_folder_below_it_watched() {
    let sandbox = Sandbox::without_repository();
    for number in 0..100 {
        sandbox.write(&format!("downloads/{number}/notes.md"), "");
    }
    let mut client = Client::start_with(&sandbox, &json!({"workspaceFolders": null}));
    client.open_with("AGENTS.md", "[x](gone.md)\n");
    assert_eq!(client.diagnostics("AGENTS.md").len(), 1);
    let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", client.server.id())).unwrap();
    let described = descriptors.filter_map(|entry| fs::read_to_string(entry.ok()?.path()).ok());
    let watches: usize = described.map(|text| text.matches("inotify wd:").count()).sum();
    assert!((1..20).contains(&watches), "{watches}");
}

#[test]
fn requests_are_answered_while_a_file_is_rewritten_without_end() {
    let sandbox = linking_to("g.md", "@@ a/g.md @@\nText.\n");
    let mut client = started(&sandbox);
    client.open("a/SKILL.md");
    let is_done = std::sync::atomic::AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let rounds =
                (0..60_000).take_while(|_| !is_done.load(std::sync::atomic::Ordering::Relaxed));
            for round in rounds {
                sandbox.write("b/SKILL.md", skill(&format!("b{round}"), ""));
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        });
        let found =
            client.at("definition", "a/SKILL.md", &json!({"line": 4, "character": 5}), &json!({}));
        let name = json!({"line": 1, "character": 6});
        let renamed = client.at("rename", "a/SKILL.md", &name, &json!({"newName": "c"}));
        is_done.store(true, std::sync::atomic::Ordering::Relaxed);
        assert_eq!(client.path(&found[0]["uri"]), "a/g.md");
        assert!(renamed["documentChanges"].is_array());
    });
}

#[test]
fn a_move_is_followed_in_every_project_that_refers_to_the_file() {
    let sandbox = Sandbox::new(
        "@@ AGENTS.md @@\n[x](lib/g.md)\n@@ lib/skill-lsp.toml @@\n@@ lib/g.md @@\n@@ lib/AGENTS.md \
         @@\n[x](g.md)\n",
    );
    let mut client = Client::start(&sandbox);
    let files = json!([{"oldUri": client.uri("lib/g.md"), "newUri": client.uri("lib/h.md")}]);
    let edit = client.request("workspace/willRenameFiles", &json!({"files": files}));
    client.apply(&edit);
    assert_eq!(
        client.text("AGENTS.md") + &client.text("lib/AGENTS.md"),
        "[x](lib/h.md)\n[x](h.md)\n"
    );
}

#[test]
fn a_pattern_follows_its_only_match_among_many_folders() {
    let rule = ".claude/rules/rust.md";
    let sandbox = Sandbox::new(&format!("@@ {rule} @@\n---\npaths: ['**/*.rs']\n---\nBe brief.\n"));
    for number in 0..600 {
        sandbox.write(&format!("lots/{number}/main.c"), "");
    }
    let mut client = Client::start(&sandbox);
    for only in ["lots/0/a.rs", "lots/99/a.rs", "lots/new/a.rs"] {
        client.await_rules(rule, &["unmatched-glob"]);
        sandbox.write(only, "");
        client.await_rules(rule, &[]);
        fs::remove_file(sandbox.path(only)).unwrap();
    }
}
