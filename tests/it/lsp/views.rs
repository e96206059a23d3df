//! The commands behind an editor's views.

use serde_json::{Value, json};

use super::client::Client;
use crate::support::{Sandbox, items, skill, text};

fn run(client: &mut Client<'_>, command: &str, arguments: &Value) -> Value {
    let command = format!("skill-lsp.{command}");
    client.request("workspace/executeCommand", &json!({"command": command, "arguments": arguments}))
}

fn names(overview: &Value) -> Vec<&str> {
    items(&overview["skills"]).iter().map(|skill| text(&skill["name"])).collect()
}

fn with_skills(folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new("@@ skill-lsp.toml @@\ntargets = ['claude-code']\n");
    for folder in folders {
        sandbox.write(&format!("{folder}/SKILL.md"), skill(folder.rsplit('/').next().unwrap(), ""));
    }
    sandbox
}

#[test]
fn the_overview_tells_found_skills_from_a_librarys_and_the_users() {
    let sandbox = with_skills(&[".claude/skills/a", "skills/b", "../home/.claude/skills/c"]);
    let mut client = Client::start(&sandbox);
    let uri = client.uri("skills/b/SKILL.md");
    for arguments in [json!([uri]), json!([{"home": false}, uri])] {
        assert_eq!(names(&run(&mut client, "overview", &arguments)), ["a", "b"]);
    }
    let overview = run(&mut client, "overview", &json!([{"home": true}, uri]));
    let facts = items(&overview["skills"])
        .iter()
        .map(|skill| json!([skill["name"], skill["personal"], skill["fates"][0]["ifInstalled"]]));
    assert_eq!(
        facts.collect::<Value>(),
        json!([["c", true, false], ["a", false, false], ["b", false, true]])
    );
    assert_eq!(overview["agents"][0]["ifInstalled"], true);
}

#[test]
fn a_package_that_is_opened_alone_is_where_commands_act() {
    let sandbox = with_skills(&[".claude/skills/a", "api/skills/b", "api-web/skills/c"]);
    let folders = json!([{"uri": Client::spawn(&sandbox).uri("api"), "name": "api"}]);
    let mut client = Client::start_with(&sandbox, &json!({"workspaceFolders": folders}));
    let arguments = json!([client.uri("api/skills/b/SKILL.md")]);
    let overview = run(&mut client, "overview", &arguments);
    assert_eq!((text(&overview["name"]), names(&overview)), ("api", vec!["a", "b"]));
    let page = run(&mut client, "costPage", &arguments);
    assert!(text(&page).contains("cost of api<") && !text(&page).contains("api-web"), "{page}");
    run(&mut client, "updateMenu", &arguments);
    let edit = client.await_message("workspace/applyEdit").to_string();
    assert!(edit.contains("/api/AGENTS.md") && !edit.contains("- c:"), "{edit}");
}

#[test]
fn the_agents_document_is_for_any_file_and_names_the_files_behind_it() {
    let sandbox = with_skills(&[".claude/skills/a"]);
    sandbox.write("src/CLAUDE.md", "Keep it small.\n");
    sandbox.write("src/main.rs", "");
    let mut client = Client::start(&sandbox);
    let arguments = json!(["claude-code", {"files": true}, client.uri("src/main.rs")]);
    let page = run(&mut client, "context", &arguments);
    for part in ["sees in src\n", "Your home folder is left out.", "# When it reads src/main.rs"] {
        assert!(text(&page["text"]).contains(part), "{part}: {page}");
    }
    assert_eq!(client.path(&page["files"]["a"]), ".claude/skills/a/SKILL.md");
    assert_eq!(client.path(&page["files"]["src/CLAUDE.md"]), "src/CLAUDE.md");
}

#[test]
fn an_instruction_file_offers_to_move_a_section_and_has_one_hint_on_its_first_line() {
    let sandbox = with_skills(&[]);
    let section = format!("## `db`\n\nSee `db/a.sql`. {}\n", "Go on. ".repeat(40));
    sandbox.write("db/a.sql", "");
    sandbox.write("CLAUDE.md", format!("{section}\n## End\n\nBye.\n"));
    let mut client = Client::start(&sandbox);
    client.open("CLAUDE.md");
    let start = json!({"line": 0, "character": 0});
    let range = json!({"start": start, "end": {"line": 1, "character": 0}});
    let more = json!({"range": range, "context": {"diagnostics": []}});
    let actions = client.at("codeAction", "CLAUDE.md", &start, &more);
    let titles: Vec<&str> = items(&actions).iter().map(|action| text(&action["title"])).collect();
    for place in [".claude/rules/db.md, for db/**", ".claude/skills/db/SKILL.md"] {
        let offer = format!("Move this section to {place} (saves ");
        assert!(titles.iter().any(|title| title.starts_with(&offer)), "{titles:?}");
    }
    let hints = client.at("inlayHint", "CLAUDE.md", &start, &more);
    assert_eq!(items(&hints).len(), 1, "{hints}");
}

#[test]
fn without_a_folder_a_command_acts_on_the_repository_of_its_file() {
    let sandbox = Sandbox::without_repository();
    for name in ["one", "two"] {
        sandbox.write(&format!("{name}/.git/HEAD"), "");
        sandbox.write(&format!("{name}/src/main.rs"), "");
        sandbox.write(&format!("{name}/skills/{name}/SKILL.md"), skill(name, ""));
    }
    sandbox.write("loose.rs", "");
    let mut client = Client::start_with(&sandbox, &json!({"workspaceFolders": null}));
    let update = |client: &mut Client<'_>, path: &str| {
        let params = json!({"command": "skill-lsp.updateMenu", "arguments": [client.uri(path)]});
        client.try_request("workspace/executeCommand", &params)
    };
    for is_other_open in [false, true] {
        if is_other_open {
            client.open("one/skills/one/SKILL.md");
        }
        update(&mut client, "two/src/main.rs").unwrap();
        let edit = client.await_message("workspace/applyEdit").to_string();
        assert!(edit.contains("two/AGENTS.md") && !edit.contains("one/AGENTS.md"), "{edit}");
        let refusal = update(&mut client, "loose.rs").unwrap_err();
        assert!(text(&refusal["message"]).contains("in no repository"), "{refusal}");
    }
}

fn crowded(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    for name in (0..40).map(|number| format!("s{number}")) {
        let text = skill(&name, "").replace("Handles", &"Handles ".repeat(100));
        sandbox.write(&format!("{folder}/skills/{name}/SKILL.md"), text);
    }
    sandbox
}

#[test]
fn the_advice_s_setting_is_written_beside_what_the_file_has() {
    let cases = [
        (
            "claude-code",
            ".claude",
            "settings.json",
            "{\r\n  \"model\": \"opus\"\r\n}\r\n",
            "\"opus\",\r\n  \"skillListingBudgetFraction\": 0.0",
        ),
        (
            "codex",
            ".codex",
            "config.toml",
            "# Ours.\n[features]\nomit_skill_descriptions = false\n",
            "false\n\n[skills]\nmax_context_tokens = ",
        ),
    ];
    for (agent, folder, file, old, new) in cases {
        let (sandbox, path) = (crowded(folder), format!("{folder}/{file}"));
        sandbox.write("skill-lsp.toml", format!("targets = ['{agent}']\n"));
        sandbox.write(&path, old);
        let mut client = Client::start(&sandbox);
        let uri = client.uri("AGENTS.md");
        let total = run(&mut client, "overview", &json!([uri]))["agents"][0].take();
        assert!(
            text(&total["setting"]).ends_with(&path)
                && text(&total["advice"]).contains("fits them all")
        );
        run(&mut client, "raiseBudget", &json!([agent, uri]));
        let edit = client.await_message("workspace/applyEdit")["edit"].take();
        client.apply(&edit);
        let written = client.text(&path);
        assert!(written.contains(new) && written.starts_with(&old[..8]), "{written}");
        sandbox.write(&path, written);
        assert!(!sandbox.findings().contains("listing-over-budget"));
    }
}

#[test]
fn a_menu_has_a_price_only_where_an_agent_describes_its_skills() {
    for (folder, has_price) in [(".claude", true), ("library", false)] {
        let sandbox = crowded(folder);
        let mut client = Client::start(&sandbox);
        let uri = client.uri("AGENTS.md");
        let price = run(&mut client, "menuPrice", &json!([uri]));
        assert_eq!(
            price.as_str().is_some_and(|it| it.starts_with("The menu adds ≈")),
            has_price,
            "{price}"
        );
    }
}

#[test]
fn a_change_in_the_home_folder_is_announced() {
    let sandbox = with_skills(&["../home/.claude/skills/c"]);
    let mut client =
        Client::start_with(&sandbox, &json!({"initializationOptions": {"notifyChanges": true}}));
    let arguments = json!([{"home": true}, client.uri("skill-lsp.toml")]);
    assert_eq!(names(&run(&mut client, "overview", &arguments)), ["c"]);
    sandbox.write("../home/.claude/skills/c/SKILL.md", skill("d", ""));
    // Without the notification this wait times out. An earlier one may still be on its way.
    loop {
        client.await_message("skill-lsp/changed");
        if names(&run(&mut client, "overview", &arguments)) == ["d"] {
            break;
        }
    }
    let page = run(&mut client, "costPage", &arguments);
    assert!(
        text(&page).contains("<p>1 skill and")
            && text(&page).contains("~/.claude/skills/c/SKILL.md")
    );
}
