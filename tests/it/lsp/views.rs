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
