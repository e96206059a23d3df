//! What goes wrong only once a pack is shipped, and `search` as its authors use it.

use expect_test::expect;
use serde_json::json;

use crate::support::{Sandbox, items, skill, text};

const MANIFEST: &str = "@@ .claude-plugin/plugin.json @@\n{\"name\": \"farm\"}\n";

fn described(name: &str, description: &str, body: &str) -> String {
    format!(
        "@@ skills/{name}/SKILL.md @@\n---\nname: {name}\ndescription: {description}\n---\n{body}\n"
    )
}

#[test]
fn a_plugin_that_passes_a_budget_by_itself_is_reported() {
    for (count, expected) in [(20, 0), (30, 1)] {
        let one =
            |number| described(&format!("s{number}"), &format!("word{number} ").repeat(140), "Go.");
        let sandbox =
            Sandbox::new(&(MANIFEST.to_owned() + &(0..count).map(one).collect::<String>()));
        let findings = sandbox.findings();
        let found = findings.matches("warning[listing-over-budget] With only the plugin `farm`");
        assert_eq!(found.count(), expected, "{findings}");
    }
}

#[test]
fn a_reference_that_leaves_the_folder_matters_by_how_the_skill_is_shipped() {
    let body = "See [a](../../tools/a.md), `../../tools/a.md` and [b](../b/SKILL.md).\n";
    let in_plugin = "@@ kit/.claude-plugin/plugin.json @@\n{\"name\": \"kit\"}\n";
    for (top, more, flags, expected) in [
        (
            "",
            "",
            &[][..],
            "info[leaves-skill-folder] `npx skills` takes the skill's folder alone, so this reference and 1 more",
        ),
        ("", MANIFEST, &[], "info[leaves-skill-folder]"),
        (
            "",
            "",
            &["--target", "claude-upload"],
            "warning[leaves-skill-folder] The claude.ai upload",
        ),
        ("", MANIFEST, &["--target", "claude-code"], ""),
        ("kit/", in_plugin, &[], ""),
        (".claude/", "", &[], ""),
    ] {
        let sandbox = Sandbox::new(more);
        sandbox.write(&format!("{top}skills/a/SKILL.md"), skill("a", body));
        sandbox.write(&format!("{top}skills/b/SKILL.md"), skill("b", "Go.\n"));
        sandbox.write(&format!("{top}tools/a.md"), "A tool.\n");
        let said = sandbox.run(&[&["check", "--format", "concise"], flags].concat()).stdout;
        assert!(
            said.contains(expected) && said.lines().count() == usize::from(!expected.is_empty()),
            "{top} {flags:?}: {said}"
        );
    }
    let sandbox = Sandbox::new(&format!(
        "{in_plugin}@@ a.md @@\nA.\n@@ kit/skills/a/SKILL.md @@\n{}",
        skill("a", "[a](../../../a.md)\n")
    ));
    assert!(
        sandbox.findings().contains("The plugin is installed without"),
        "{}",
        sandbox.findings()
    );
}

#[test]
fn the_skill_that_copied_its_neighbours_triggers_is_reported() {
    let sandbox = Sandbox::new(
        &[
            described(
                "digest",
                "Plans a weekly letter, on “Email Sequence” or 'lead magnet,' or 'SEO'.",
                "Go.",
            ),
            described(
                "drip",
                "Writes the user's automated mails. Use on \"email sequence\" or 'SEO'.",
                "Go.",
            ),
            described(
                "gifts",
                "Designs a download that's worth an address, a 'lead magnet.'",
                "Go.",
            ),
            described(
                "traps",
                "Audits forms for a 'lead magnet'. To design one see gifts, and digest.",
                "Go.",
            ),
        ]
        .concat(),
    );
    expect![[r#"
        skills/digest/SKILL.md:3:14: info[shared-trigger] This description shares "email sequence" with `drip` and "lead magnet" with `gifts`, so the model may pick either skill. Keep each phrase in one of them, or say when to use which.
    "#]].assert_eq(&sandbox.findings());
}

#[test]
fn an_untouched_skeleton_fails() {
    let sandbox =
        Sandbox::new(&described("new", "What it does. Use when the user asks for it.", "# Title"));
    assert!(sandbox.findings().contains("warning[missing-field] This is still the placeholder"));
    assert_eq!(sandbox.run(&["check"]).code, 1);
    let extension =
        std::fs::read_to_string(crate::support::checked_in("editors/vscode/src/newSkill.ts"))
            .unwrap();
    assert!(extension.contains("description: \\${1:What it does}."));
}

#[test]
fn a_price_in_a_fence_can_be_moved_as_check_advises() {
    let sandbox = Sandbox::new(&described(
        "plans",
        "Quotes.",
        "# Plans\n\nQuote one.\n\n## Free\n\n```\nPrice: $0/month\n```",
    ));
    assert!(
        sandbox.findings().contains("move the code to a bundled file"),
        "{}",
        sandbox.findings()
    );
    let moved = sandbox.run(&["move-section", "skills/plans", "Free"]);
    assert_eq!(moved.code, 0, "{}", moved.stderr);
    assert!(sandbox.read("skills/plans/references/free.md").contains("Price: $0/month"));
    assert_eq!(sandbox.findings(), "");
}

fn orchard() -> Sandbox {
    Sandbox::new(
        &(described("prune", "Cuts branches back.", "Cider apples, cider pears, cider.")
            + &described("press", "Makes cider.", "Crush.")),
    )
}

#[test]
fn search_for_an_agent_ranks_on_what_it_lists() {
    let sandbox = orchard();
    let names = |flags: &[&str]| {
        let found = sandbox.json(&[&["search"], flags].concat());
        items(&found["results"]).iter().map(|it| text(&it["name"]).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names(&["pears"]), ["prune"]);
    assert_eq!(names(&["pears", "--agent", "claude-code"]), [""; 0]);
    assert_eq!(names(&["cider", "--agent", "claude-code"]), ["press"]);
    // Codex lists no descriptions.
    assert_eq!(names(&["prune for cider", "--agent", "codex"]), ["prune"]);
}

#[test]
fn files_of_requests_give_a_hit_rate_and_who_takes_the_rest() {
    let sandbox = orchard();
    let evals = json!({"skill_name": "press", "evals": [{"prompt": "make cider"}, {"prompt": "cut the branches"}]});
    sandbox.write("evals.json", format!("\u{feff}{evals}"));
    let queries = json!([{"query": "cut it back", "should_trigger": true}, {"query": "branches in git", "should_trigger": false}]);
    sandbox.write("skills/prune/evals/triggers.json", queries.to_string());
    let command = [
        "search",
        "--agent",
        "gemini",
        "--prompts",
        "evals.json",
        "skills/prune/evals/triggers.json",
    ];
    expect![[r#"
        Requests  Written for    Taken by  For example
               1  press          prune     cut the branches
               1  any but prune  prune     branches in git

        Of 3 requests, the skill comes first for 2 (67%), and in the top 5 for 2 (67%).
        Of 1 request that a skill should not take, it leaves 0 (0%).
        This compares words only. It does not predict which skill a model picks.
    "#]]
    .assert_eq(&sandbox.run(&command).stdout);
    let report = sandbox.json(&command);
    assert_eq!((&report["requests"], &report["hits"]), (&json!(4), &json!(2)));
    for (content, expected) in [
        ("[{\"query\": \"a\"}]", "in no skill's folder"),
        ("[1]", "no `prompt`"),
        ("{", "not JSON"),
    ] {
        sandbox.write("bad.json", content);
        let output = sandbox.run(&["search", "--prompts", "bad.json"]);
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
}
