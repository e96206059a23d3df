//! Advice on what to cut. Each test follows it, and looks at the result.

use expect_test::expect;

use crate::support::{Sandbox, items, skill, text};

const ORCHARD: &str = "Prune the tree and thin its fruit. ";

fn crowded(folder: &str, skills: usize, settings: &str) -> Sandbox {
    let sandbox = Sandbox::new(&format!("@@ skill-lsp.toml @@\n{settings}\n"));
    for number in 0..skills {
        describe(&sandbox, folder, number, ORCHARD.repeat(10 + number % 15).trim());
    }
    sandbox
}

fn describe(sandbox: &Sandbox, folder: &str, number: usize, description: &str) {
    sandbox.write(
        &format!("{folder}/skills/s{number}/SKILL.md"),
        format!("---\nname: s{number}\ndescription: {description}\n---\n"),
    );
}

fn advice(sandbox: &Sandbox) -> Option<String> {
    let report = sandbox.json(&["check"]);
    let found = items(&report["findings"]).iter().find(|it| it["rule"] == "listing-over-budget");
    found.map(|finding| text(&finding["message"]).to_owned())
}

fn word_after<'a>(message: &'a str, words: &str) -> &'a str {
    message.split_once(words).unwrap().1.split(' ').next().unwrap()
}

#[test]
fn the_setting_that_is_named_fits_the_listing_at_the_price_that_is_named() {
    let sandbox = crowded(".claude", 60, "");
    let message = advice(&sandbox).unwrap();
    expect!["The skill listing takes 42,558 characters and Claude Code's budget is 30,000, so it lists only the names of 21 skills: s44, s45, s46, s47, s48 and 16 more. Setting `skillListingBudgetFraction` to 0.015 in .claude/settings.json fits them all, for ≈4,581 more tokens on every turn. Or shorten 23 descriptions to 209 characters: s14, s29, s44, s59, s13 and 18 more."].assert_eq(&message);
    let start_up = || {
        sandbox.json(&["cost", "--tokenizer", "claude"])["folders"][0]["tokens"].as_u64().unwrap()
    };
    let (before, fraction) = (start_up(), word_after(&message, "Fraction` to "));
    sandbox
        .write(".claude/settings.json", format!("{{\"skillListingBudgetFraction\": {fraction}}}"));
    assert_eq!(advice(&sandbox), None);
    let price = word_after(&message, "them all, for ≈").replace(',', "");
    assert_eq!((start_up() - before).to_string(), price);
}

#[test]
fn shortening_that_many_descriptions_fits_the_listing_and_one_fewer_does_not() {
    let sandbox = crowded(".claude", 60, "");
    let message = advice(&sandbox).unwrap();
    let [count, length]: [usize; 2] = ["Or shorten ", "descriptions to "]
        .map(|words| word_after(&message, words).parse().unwrap());
    let mut longest: Vec<usize> = (0..60).collect();
    longest.sort_by_key(|number| std::cmp::Reverse(number % 15));
    for &number in &longest[..count] {
        assert!(advice(&sandbox).is_some());
        describe(&sandbox, ".claude", number, &"x".repeat(length));
    }
    assert_eq!(advice(&sandbox), None);
}

#[test]
fn other_agents_get_their_own_setting() {
    let sandbox = crowded(".agents", 45, "targets = ['codex']");
    let settings = "features.omit_skill_descriptions = false\n";
    sandbox.write(".codex/config.toml", settings);
    let message = advice(&sandbox).unwrap();
    let tokens = word_after(&message, "`skills.max_context_tokens` to ");
    sandbox
        .write(".codex/config.toml", format!("{settings}skills.max_context_tokens = {tokens}\n"));
    assert_eq!(advice(&sandbox), None);

    let sandbox = crowded(".github", 45, "targets = ['copilot']");
    assert!(advice(&sandbox).unwrap().contains("`SKILL_CHAR_BUDGET`"));
    assert!(sandbox.run(&["context", "--agent", "copilot"]).stdout.contains("`SKILL_CHAR_BUDGET`"));
}

#[test]
fn a_menu_can_list_only_what_an_agent_does_not_describe() {
    let sandbox = crowded(".claude", 60, "");
    let plan = sandbox.json(&["context", "--agent", "claude-code"]);
    let bare = items(&plan["skills"]).iter().filter(|skill| skill["description"] == "");
    let bare = bare.filter(|skill| skill["builtin"] == false).map(|skill| text(&skill["name"]));
    sandbox.run(&["menu", "--write", "--undescribed-by", "claude-code"]);
    let menu = sandbox.read("AGENTS.md");
    assert!(menu.starts_with("<!-- skill-lsp:menu:start undescribed-by=claude-code -->"), "{menu}");
    let listed = menu.lines().filter_map(|line| line.strip_prefix("- ")?.split(':').next());
    let [mut bare, mut listed]: [Vec<&str>; 2] = [bare.collect(), listed.collect()];
    bare.sort_unstable();
    listed.sort_unstable();
    assert!(!bare.is_empty() && bare == listed, "{bare:?} {listed:?}");
    assert_eq!(sandbox.run(&["menu", "--check"]).code, 0);

    sandbox.write(".claude/settings.json", "{\"skillListingBudgetFraction\": 0.1}");
    assert_eq!(sandbox.run(&["menu", "--check"]).code, 1);
    sandbox.run(&["menu", "--write"]);
    assert_eq!(sandbox.read("AGENTS.md").lines().count(), 2);
}

#[test]
fn a_second_menu_is_stale_and_an_empty_one_is_not_written() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    assert!(sandbox.run(&["menu", "--write"]).stderr.contains("there are no skills"));
    assert_eq!(sandbox.read("AGENTS.md"), "Be brief.\n");

    sandbox.write("skills/a/SKILL.md", skill("a", ""));
    sandbox.run(&["menu", "--write"]);
    let once = sandbox.read("AGENTS.md");
    for fixing in [&["menu", "--write"], &["check", "--fix"]] {
        sandbox.write("AGENTS.md", format!("{once}\n{}", sandbox.run(&["menu"]).stdout));
        assert_eq!(sandbox.run(&["menu", "--check"]).code, 1);
        sandbox.run(fixing);
        assert_eq!(sandbox.read("AGENTS.md"), once);
    }
}

fn instructed(name: &str, settings: &str) -> Sandbox {
    Sandbox::new(&format!(
        "@@ skill-lsp.toml @@\n{settings}\n@@ db/schema.sql @@\n@@ {name} @@\n# Orchard\n\nBe \
         brief.\n\n## Migrations\n\nEdit [the schema](db/schema.sql). {}\n\n## Style\n\nPlain.\n",
        ORCHARD.repeat(3).trim()
    ))
}

#[test]
fn a_section_becomes_a_rule_that_loads_with_its_files() {
    let sandbox = instructed("CLAUDE.md", "targets = ['claude-code']");
    let output = sandbox.run(&["move-section", "CLAUDE.md", "Migrations", "--paths", "db/**"]);
    let texts = ["CLAUDE.md", ".claude/rules/migrations.md"].map(|path| sandbox.read(path));
    expect![[r#"
        Moved `Migrations` to .claude/rules/migrations.md, for db/**, which saves ≈60 tokens.
        # Orchard

        Be brief.

        ## Style

        Plain.
        =====
        ---
        paths: "db/**"
        ---

        ## Migrations

        Edit [the schema](../../db/schema.sql). Prune the tree and thin its fruit. Prune the tree and thin its fruit. Prune the tree and thin its fruit.
    "#]].assert_eq(&(output.stderr + &texts.join("=====\n")));
    let plan = sandbox.json(&["context", "--agent", "claude-code", "--file", "db/schema.sql"]);
    assert!(plan["later"].to_string().contains("Prune"), "{plan}");
    assert!(!plan["instructions"].to_string().contains("Prune"), "{plan}");
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn a_section_becomes_a_skill_that_every_reader_is_led_to() {
    let sandbox = instructed("AGENTS.md", "");
    let output = sandbox.run(&["move-section", "AGENTS.md", "Migrations"]);
    assert_eq!(output.code, 0, "{}", output.stderr);
    let (path, left) = (".claude/skills/migrations/SKILL.md", sandbox.read("AGENTS.md"));
    assert!(left.contains(&format!("Read [{path}]({path}) when")) && !left.contains("Prune"));
    let new = sandbox.read(path);
    assert!(new.starts_with("---\nname: migrations\n") && new.contains("(../../../db/schema.sql)"));
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn a_section_that_would_work_differently_stays() {
    for (body, to, reason) in [
        ("See @db/schema.sql", "skill", "would no longer load"),
        ("It costs $5.", "skill", "would be expanded"),
        ("Be kind.", "rule", "give `--paths`"),
    ] {
        let sandbox = Sandbox::new("@@ db/schema.sql @@\nx\n");
        sandbox.write("CLAUDE.md", format!("Hello.\n\n## One\n\n{body}\n"));
        let output = sandbox.run(&["move-section", "CLAUDE.md", "One", "--to", to]);
        assert!(output.code == 2 && output.stderr.contains(reason), "{}", output.stderr);
    }
}
