//! SARIF and annotations as GitHub reads them.

use std::fmt::Write;

use serde_json::Value;

use crate::support::{Output, Sandbox, items, skill, text};

fn results(log: &Value) -> &[Value] {
    items(&log["runs"][0]["results"])
}

fn uri(result: &Value) -> &str {
    text(&result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])
}

#[test]
fn paths_start_at_the_top_of_the_repository_and_lead_through_no_link() {
    let sandbox = Sandbox::new("@@ app/skill-lsp.toml @@\n");
    sandbox.write("shared/a/SKILL.md", skill("a", "[x](gone.md)\n"));
    sandbox.link("app/.claude/skills/a", "../../../shared/a");
    let run = |format| {
        let mut command = sandbox.command(&["check", "--format", format]);
        Output::of(command.current_dir(sandbox.path("app")), "")
    };
    assert_eq!(uri(&results(&run("sarif").json())[0]), "shared/a/SKILL.md");
    assert!(run("github").stdout.starts_with("::warning file=shared/a/SKILL.md,line=5,"));
    assert_eq!(run("json").json()["findings"][0]["path"], ".claude/skills/a/SKILL.md");
}

#[test]
fn an_alert_keeps_its_fingerprint_when_lines_are_added_above_it() {
    let hash_after = |opening: &str| {
        let sandbox = Sandbox::new(&format!("@@ AGENTS.md @@\n{opening}[x](gone.md)\n"));
        let log = sandbox.run(&["check", "--format", "sarif"]).json();
        for rule in items(&log["runs"][0]["tool"]["driver"]["rules"]) {
            assert!((20..=1024).contains(&text(&rule["fullDescription"]["text"]).len()), "{rule}");
        }
        text(&results(&log)[0]["partialFingerprints"]["primaryLocationLineHash"]).to_owned()
    };
    assert_eq!(hash_after(""), hash_after("Be brief.\r\n\r\n"));
    assert_ne!(hash_after(""), hash_after("See "));
}

#[test]
fn past_githubs_limit_the_least_severe_results_are_left_out() {
    let sandbox = Sandbox::new("@@ z/SKILL.md @@\n---\nname: z\n---\n");
    let links = (0..502).fold(String::new(), |mut links, number| {
        _ = writeln!(links, "[x](gone-{number}.md)\n");
        links
    });
    for name in (0..50).map(|number| format!("s{number}")) {
        sandbox.write(&format!("{name}/SKILL.md"), skill(&name, &links));
    }
    let output = sandbox.run(&["check", "--format", "sarif"]);
    let log = output.json();
    assert_eq!((results(&log).len(), uri(&results(&log)[24_999])), (25_000, "z/SKILL.md"));
    assert!(output.stderr.contains("GitHub takes 25,000 results"), "{}", output.stderr);
}
