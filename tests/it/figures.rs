//! One figure for one thing, a status that tells what the model gets, and the way from a figure to a cut.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Sandbox, items, skill, text};

fn project() -> Sandbox {
    let sandbox =
        Sandbox::new("@@ AGENTS.md @@\n# Orchard\n\nKeep every answer brief and plain.\n");
    for name in ["pruning", "grafting", "picking"] {
        sandbox.write(&format!(".claude/skills/{name}/SKILL.md"), skill(name, "Go on.\n"));
    }
    sandbox
}

fn cells<'a>(table: &'a str, label: &str) -> Vec<&'a str> {
    table.lines().find_map(|line| line.strip_prefix(label)).unwrap().split_whitespace().collect()
}

#[test]
fn every_view_gives_an_agent_the_same_start_up() {
    let sandbox = project();
    for chosen in [&[][..], &["--tokenizer", "o200k"], &["--tokenizer", "claude"]] {
        let run = |arguments: &[&str]| sandbox.run(&[arguments, chosen].concat()).stdout;
        let (context, cost) = (run(&["context"]), run(&["cost"]));
        let figures = cells(&cost, "The root");
        assert_eq!(figures, cells(&context, "Start-up tokens")[..figures.len()], "{chosen:?}");
        assert_eq!(figures[0].starts_with('≈'), chosen.last() != Some(&"o200k"));
        let page = run(&["cost", "--format", "html"]);
        for (agent, figure) in ["claude-code", "codex", "opencode"].into_iter().zip(figures) {
            assert!(run(&["context", "--agent", agent]).contains(&format!("with {figure} tokens")));
            assert!(page.contains(&format!("<b>{figure} tokens</b>")), "{agent}: {page}");
        }
    }
    let exact = sandbox.run(&["cost", "--tokenizer", "o200k"]).stdout;
    assert_eq!(
        sandbox.json(&["cost"])["folders"][0]["tokens"].to_string(),
        cells(&exact, "The root")[0]
    );
}

#[test]
fn what_git_ignores_is_counted_and_check_says_how_to_include_it() {
    let sandbox = project();
    sandbox.write(".claude/skills/pruning/SKILL.md", skill("pruning", "[x](gone.md)\n"));
    sandbox.write("CLAUDE.local.md", "Call me Sam.\n");
    let seen = sandbox.json(&["cost"]);
    sandbox.write(".gitignore", ".claude/\nCLAUDE.local.md\n");
    let ignored = sandbox.json(&["cost"]);
    for key in ["skills", "files"] {
        assert_eq!(ignored[key], seen[key]);
    }
    expect![[r#"
        Checked 1 file: no findings.
        Left out 4 files that agents load and git ignores. To check those too: skill-lsp check . .claude CLAUDE.local.md
    "#]].assert_eq(&sandbox.run(&["check"]).stderr);
    let named = sandbox.run(&["check", ".", ".claude", "CLAUDE.local.md"]);
    assert!(
        named.stdout.contains("broken-link") && !named.stderr.contains("Left out"),
        "{}",
        named.stderr
    );
    sandbox.write(".gitignore", "*\n");
    assert!(sandbox.run(&["check"]).stderr.contains("skill-lsp check . .claude"));
}

#[test]
fn context_has_one_row_for_a_skill_and_the_losses_first() {
    let sandbox = project();
    sandbox.write(".agents/skills/pruning/SKILL.md", skill("pruning", "Go on.\n"));
    sandbox.write(
        ".claude/skills/weeding/SKILL.md",
        skill("weeding", "").replace("weeding.", "row #2."),
    );
    sandbox.write(
        ".claude/skills/raking/SKILL.md",
        skill("raking", "").replace("raking.", "a --- b."),
    );
    sandbox
        .write(".claude/skills/sowing/SKILL.md", skill("sowing", "").replace(".\n", ". # Ours.\n"));
    sandbox.write("../home/.claude/skills/notes/SKILL.md", skill("notes", ""));
    let table = |arguments: &[&str], position| {
        let report = sandbox.run(arguments).stdout.replace(&sandbox.rooted("$ROOT"), "");
        let rows = report.split("\n\n").nth(position).unwrap().lines();
        // An agent that lists paths pays for the name of the scratch folder.
        rows.filter(|row| !row.starts_with("Start-up"))
            .flat_map(|row| [row, "\n"])
            .collect::<String>()
    };
    expect![[r#"
        Skill            Claude Code  Codex      OpenCode  Gemini CLI  Copilot CLI  Path
        From the project
        raking           cut          not found  listed    not found   listed       .claude/skills/raking/SKILL.md
        weeding          cut          not found  cut       not found   cut          .claude/skills/weeding/SKILL.md
        grafting         listed       not found  listed    not found   listed       .claude/skills/grafting/SKILL.md
        picking          listed       not found  listed    not found   listed       .claude/skills/picking/SKILL.md
        pruning          listed       name only  listed    listed      listed       .claude/skills/pruning/SKILL.md and 1 more
        sowing           listed       not found  listed    not found   listed       .claude/skills/sowing/SKILL.md
        From your home folder
        notes            listed       not found  listed    not found   not found    /home/.claude/skills/notes/SKILL.md
    "#]].assert_eq(&table(&["context"], 0));
    expect![[r#"
        Skill     Tokens  Status
        From the project
        raking        ≈8  cut     `---` ends the frontmatter inside the description
        weeding       ≈9  cut     ` #` starts a comment, which takes the rest of the description
        grafting     ≈12  listed
        picking      ≈10  listed
        pruning      ≈10  listed
        sowing       ≈11  listed
        From your home folder
        notes         ≈9  listed
    "#]]
    .assert_eq(&table(&["context", "--agent", "claude-code"], 2));
}

#[test]
fn each_section_comes_with_a_command_that_works() {
    let long = "Never edit an old one. ".repeat(30);
    let sandbox = Sandbox::new("@@ docs/style.md @@\nBe plain.\n");
    let file = format!(
        "# Orchard\n\n## Style\n\n@../docs/style.md\n\n## Tests\n\nRun them.\n\n## It's \"old\"\n\n{long}\n"
    );
    sandbox.write("my app/CLAUDE.md", file);
    expect![[r##"
        Tokens  Section     To load it only when it is needed
           186  It's "old"  skill-lsp move-section 'my app/CLAUDE.md' "#its-old"
             9  Style       stays in my app/CLAUDE.md: it imports `../docs/style.md`, which would no longer load
             6  Tests       skill-lsp move-section 'my app/CLAUDE.md' "#tests"

        Counted in o200k tokens. A command makes its section a skill; add --paths GLOB for a rule, or --diff to look first.
    "##]].assert_eq(&sandbox.run(&["cost", "--sections"]).stdout);
    let sections = sandbox.json(&["cost", "--sections"])["sections"].take();
    let facts = items(&sections).iter().map(|it| json!([it["heading"], it["command"].is_null()]));
    assert_eq!(
        facts.collect::<Value>(),
        json!([["It's \"old\"", false], ["Style", true], ["Tests", false]])
    );
    let anchor = text(&sections[0]["command"]).rsplit('"').nth(1).unwrap();
    assert_eq!(sandbox.run(&["move-section", "my app/CLAUDE.md", anchor]).code, 0);
    assert!(!sandbox.read("my app/CLAUDE.md").contains("Never edit"));
}

#[test]
fn a_long_description_is_marked_at_each_limit_of_its_targets() {
    let sandbox = Sandbox::new("@@ skill-lsp.toml @@\ntargets = ['claude-code']\n");
    sandbox.write(
        ".claude/skills/a/SKILL.md",
        skill("a", "").replace("Handles a.", &"x".repeat(1543)),
    );
    expect![[r#"
        .claude/skills/a/SKILL.md:3:1038: warning[description-too-long] The description has 1,543 characters, over the specification's limit of 1,024. Shorten it.
        .claude/skills/a/SKILL.md:3:1549: warning[listing-text-too-long] The description has 1,543 characters as Claude Code counts them, over its limit of 1,536, so this text is cut. Shorten it.
    "#]].assert_eq(&sandbox.findings());
}

#[test]
fn the_map_has_only_tiles_that_can_hold_a_label() {
    let sandbox = Sandbox::new("");
    for number in 0..400 {
        let name = format!("s{number}");
        sandbox.write(
            &format!("skills/{name}/SKILL.md"),
            skill(&name, &"Go on. ".repeat(400 / (number + 1))),
        );
    }
    let page = sandbox.run(&["cost", "--format", "html"]).stdout;
    let tiles = page.matches(" title=").count();
    assert!(
        (10..=24).contains(&tiles) && page.contains(&format!("the largest {tiles} of 400 files"))
    );
}
