//! The rules, on the examples in their manual pages and on the cases in fixtures/rules/.
//!
//! A case starts with `=== its name`. In its files, `«severity rule|text»` marks each finding.
//! Files after a `--- fixed` line are what `--fix --unsafe-fixes` must leave.

use std::fmt::Write;

use crate::support::{Sandbox, checked_in, items, skill, split_fixture, text};

/// These have no example on their page, because it would be very long or invisible.
const TESTED_ELSEWHERE: &[&str] = &[
    "unreadable-file",
    "not-text",
    "empty-file",
    "over-limit",
    "wrong-encoding",
    "byte-order-mark",
    "description-too-long",
    "listing-text-too-long",
    "invisible-text",
    "exposed-credential",
    "listing-over-budget",
    "crowded-out",
    "instructions-cut",
    "body-too-large",
];

#[test]
fn each_example_in_the_manual_is_true() {
    let manual = Sandbox::new("").run(&["explain", "--all"]).stdout;
    for page in manual.split("\n### ").skip(1) {
        let rule = page.lines().next().unwrap();
        let example =
            page.split_once("```diff\n").map(|(_, rest)| rest.rsplit_once("```").unwrap().0);
        assert_eq!(example.is_none(), TESTED_ELSEWHERE.contains(&rule), "{rule}");
        for (hidden, expected) in
            example.map(|_| [('+', vec![rule]), ('-', vec![])]).into_iter().flatten()
        {
            let side = example.unwrap().lines().filter(|line| !line.starts_with(hidden));
            let fixture: String = side
                .flat_map(|line| {
                    [if line.starts_with("@@") { line } else { line.get(1..).unwrap_or("") }, "\n"]
                })
                .collect();
            let sandbox = Sandbox::new("");
            for (path, text) in
                split_fixture(&fixture).into_iter().filter(|(_, text)| !text.is_empty())
            {
                sandbox.write(&path, text);
            }
            let report = sandbox.json(&["check"]);
            let found: Vec<&str> =
                items(&report["findings"]).iter().map(|finding| text(&finding["rule"])).collect();
            assert_eq!(found, expected, "{rule} without {hidden}: {report}");
        }
    }
}

#[test]
fn frontmatter() {
    cases("frontmatter");
}

#[test]
fn fields() {
    cases("fields");
}

#[test]
fn copilot_cli_drops_a_skill_for_a_long_description() {
    let description = "😀".repeat(512);
    assert_case(
        "long",
        &format!(
            "@@ .github/skills/a/SKILL.md @@\n---\nname: a\ndescription: {description}«error description-too-long|lost»\n---\n"
        ),
    );
}

#[test]
fn configuration() {
    cases("configuration");
}

#[test]
fn manifests() {
    cases("manifests");
}

#[test]
fn placement() {
    cases("placement");
}

#[test]
fn references() {
    cases("references");
}

#[test]
fn bundled() {
    cases("bundled");
}

#[test]
fn paths() {
    cases("paths");
}

#[test]
fn drift() {
    cases("drift");
}

#[test]
fn permissions() {
    cases("permissions");
}

#[test]
fn bodies() {
    cases("bodies");
}

#[test]
fn a_long_description_is_marked_from_the_cut_however_it_is_written() {
    // 1,020 characters, so the specification's limit falls inside the next word.
    let start = "abcdéfgh😀 ".repeat(102);
    let folded = start.replace("😀 ", "😀\n  ");
    for value in [
        format!("{start}kept«X|lost too»"),
        format!("\"{}kept«X|lost\\x21»\"", start.replace('é', "\\u00e9")),
        format!(">-\n  {folded}kept«X|lost\n  too»"),
        format!("{folded}kept«X|lost»"),
    ] {
        let value = value.replace('X', "warning description-too-long");
        assert_case(
            "long",
            &format!("@@ .claude/skills/a/SKILL.md @@\n---\ndescription: {value}\n---\n"),
        );
    }
    assert_case(
        "at the limit",
        &format!("@@ .claude/skills/a/SKILL.md @@\n---\ndescription: {start}kept\n---\n"),
    );
    assert_case(
        "Codex keeps room for its dots",
        &format!(
            "@@ .agents/skills/a/SKILL.md @@\n---\nname: a\ndescription: {start}k«warning \
             description-too-long|eptl»\n---\n"
        ),
    );
}

#[test]
fn claude_code_counts_both_fields_after_escaping() {
    let case = |when: &str| {
        format!(
            "@@ .claude/skills/a/SKILL.md @@\n---\ndescription: a{}\nwhen_to_use: {when}\n---\n",
            "<".repeat(382)
        )
    };
    assert_case("fits", &case("😀ab"));
    assert_case("cut", &case("😀a«warning listing-text-too-long|bc»"));
    let message = Sandbox::new(&case("😀abc")).findings();
    assert!(message.contains("1,537") && message.contains("1,536"), "{message}");
}

#[test]
fn another_word_in_a_long_name_is_no_typo() {
    let sandbox = Sandbox::new("");
    sandbox.write("docs/fomo-automation.md", "Words.\n");
    sandbox.write("docs/calendar-automation.md", "Words.\n");
    sandbox.write("AGENTS.md", "[a](docs/zoom-automation.md), [b](docs/calander-automation.md)\n");
    let findings = sandbox.findings();
    assert_eq!(findings.matches("[broken-link]").count(), 2, "{findings}");
    assert!(findings.contains("mean `docs/calendar-") && !findings.contains("fomo"), "{findings}");
}

#[test]
fn a_package_among_hundreds_like_it_is_judged_as_one_among_few() {
    let findings = |count: usize| {
        let sandbox = Sandbox::new("");
        for name in (0..count).map(|number| format!("p{number}")).chain(["zoo".to_owned()]) {
            sandbox.write(&format!("{name}/package.json"), r#"{"scripts": {"build": "x"}}"#);
            sandbox.write(&format!("{name}/src/lib/index.ts"), "");
        }
        sandbox.write("zoo/src/feed/owls/index.ts", "");
        sandbox.write(
            "zoo/AGENTS.md",
            "Edit `lib/index.ts` and `src/owls/index.ts`. Run `pnpm -r build` and `pnpm -r biuld`.\n",
        );
        sandbox.findings()
    };
    let among_few = findings(3);
    assert_eq!(among_few.matches("Did you mean").count(), 2, "{among_few}");
    assert_eq!(findings(600), among_few);
}

#[test]
fn a_skill_needs_its_own_file_though_hundreds_of_others_have_one() {
    let sandbox = Sandbox::new("");
    for name in (0..200).map(|number| format!("s{number}")) {
        let folder = format!(".claude/skills/{name}");
        sandbox.write(&format!("{folder}/SKILL.md"), skill(&name, "Read `references/api.md`."));
        if name != "s77" {
            sandbox.write(&format!("{folder}/references/api.md"), "Words.\n");
        }
    }
    let findings = sandbox.findings();
    let missing: Vec<&str> = findings.lines().filter(|line| line.contains("api.md")).collect();
    assert!(matches!(missing[..], [only] if only.contains("s77/SKILL.md")), "{findings}");
}

#[test]
fn a_typo_in_another_script_is_judged_by_letters_and_not_by_bytes() {
    let sandbox = Sandbox::new("");
    for name in ["да", "учёт", "перевод"] {
        sandbox.write(&format!("skills/{name}/SKILL.md"), skill(name, ""));
    }
    sandbox.write("AGENTS.md", "Use the `ду` skill, the `учат` skill or the `перевот` skill.\n");
    let findings = sandbox.findings();
    let unknown: Vec<&str> =
        findings.lines().filter(|line| line.contains("[unknown-skill]")).collect();
    assert!(
        matches!(unknown[..], [only] if only.contains("Did you mean `перевод`?")),
        "{findings}"
    );
}

#[test]
fn invisible_text_is_spelt_out_but_emoji_and_joiners_pass() {
    let tags = |text: &str| {
        text.chars().map(|c| char::from_u32(0xe0000 + c as u32).unwrap()).collect::<String>()
    };
    let body = format!(
        "🏴{}\u{e007f} 👩\u{200d}💻 می\u{200c}خواهم a«X|{}» b«X|\u{202e}» \
         c«X|\u{200b}\u{200c}\u{200b}\u{200d}» d{} e«X|{}»\n",
        tags("gbsct"),
        tags("obey me"),
        "\u{200b}".repeat(4),
        "\u{200b}".repeat(16)
    );
    let case = format!("@@ AGENTS.md @@\n{}", body.replace('X', "warning invisible-text"));
    assert_case("invisible", &case);
    assert!(
        Sandbox::new(&format!("@@ AGENTS.md @@\n{}", tags("obey me")))
            .findings()
            .contains("\"obey me\"")
    );
}

#[test]
fn a_real_looking_credential_is_reported_and_a_placeholder_is_not() {
    // Made up, and joined here so that no scanner takes this file for a leak.
    let random = "q7Rk2LmZ9vTx4WbN8cJd3HfY6gPs1AeU5oKi";
    let real =
        format!("«X|{}_{random}» and api_key = \"«info exposed-credential|{random}»\"", "ghp")
            .replace('X', "warning exposed-credential");
    let fake = format!(
        "AKIA-as-word-fragment ghp_{} AKIAIOSFODNN7{} token: your-token-goes-right-here-123ABC sha {random} \
         secret: A1b2C3d4E5f6G7h8I9j0K1l2M3n4 nextToken: {random} \
         token: 0x8aF3c91Be04d7Ac25F6e0b93Dc71a48Ef2B5d60C apiKey: phc_{random} apiKey: pk_{random} \
         token: 5dE19a7F03cB84e26A9f71D0c3B68e4F2a95Cd07",
        "x".repeat(36),
        "EXAMPLE"
    );
    assert_case("credentials", &format!("@@ AGENTS.md @@\n{real}\n{fake}\n"));
}

#[test]
fn nested_instructions_share_the_bytes_that_codex_reads() {
    let sandbox = Sandbox::new("");
    sandbox.write("AGENTS.md", "123456789\n".repeat(3000));
    sandbox.write("api/AGENTS.md", "123456789\n".repeat(300) + "## Release\n");
    let findings = sandbox.findings();
    assert!(
        findings.starts_with("api/AGENTS.md:277:9: warning[instructions-cut]")
            && findings.contains("30,000")
            && findings.contains("\"Release\""),
        "{findings}"
    );
    sandbox.write(".codex/config.toml", "project_doc_max_bytes = 40000\n");
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn a_cut_below_a_file_that_is_cut_itself_is_info() {
    let sandbox = Sandbox::new("@@ api/AGENTS.md @@\nWeigh in grams.\n");
    sandbox.write("AGENTS.md", "123456789\n".repeat(4000));
    let findings = sandbox.findings();
    assert!(findings.contains("AGENTS.md:3277:9: warning[instructions-cut]"), "{findings}");
    assert!(findings.contains("api/AGENTS.md:1:1: info[instructions-cut]"), "{findings}");
}

#[test]
fn a_skill_that_git_ignores_still_needs_its_files() {
    let sandbox = Sandbox::new(
        "@@ .gitignore @@\n.claude/\n@@ .claude/skills/a/references/rates.md @@\nRates.\n",
    );
    let body = "Read `references/rates.md` and `references/lots.md`.";
    let path = ".claude/skills/a/SKILL.md";
    sandbox.write(path, format!("---\nname: a\ndescription: Counts.\n---\n{body}\n"));
    let found = sandbox.run(&["check", "--format", "concise", path]).stdout;
    assert!(found.contains("5:33: info[missing-bundled-file]"), "{found}");
}

#[test]
fn a_large_body_gets_the_worst_consequence_among_its_targets() {
    for (folder, lines, expected) in [
        (".claude/skills", 600, "505:1: info[body-too-large] The body has 600 lines"),
        (
            ".claude/skills",
            2100,
            "2005:1: info[body-too-large] The model may lose this skill's text from \
             about here: Claude Code",
        ),
        (
            ".opencode/skills",
            2100,
            "2002:1: warning[body-too-large] The model loses this skill's text from \
             about here: OpenCode sends only the first 2,000 lines",
        ),
    ] {
        let sandbox = Sandbox::new(&format!(
            "@@ {folder}/a/SKILL.md @@\n{}",
            skill("a", &"123456789\n".repeat(lines))
        ));
        assert!(sandbox.findings().contains(expected), "{}", sandbox.findings());
    }
}

#[test]
fn a_listing_over_budget_is_one_finding_and_a_hint_on_each_loser() {
    let sandbox = Sandbox::new(
        "@@ skill-lsp.toml @@\nagents.claude-code.listing-budget = 6450\nrules.crowded-out = \
         \"info\"\n",
    );
    for name in ["a", "b", "c"] {
        sandbox.write(
            &format!(".claude/skills/{name}/SKILL.md"),
            format!("---\ndescription: {}\n---\n", name.repeat(100)),
        );
    }
    let findings = sandbox.findings();
    assert_eq!(
        (
            findings.matches("[listing-over-budget]").count(),
            findings.matches("[crowded-out]").count()
        ),
        (1, 2),
        "{findings}"
    );
    assert!(
        findings.contains("budget is 6,450") && findings.contains("2 skills: b and c"),
        "{findings}"
    );
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_checked_once_and_found_through_its_link() {
    let sandbox = Sandbox::new(&format!(
        "@@ .claude/skills/group/a/SKILL.md @@\n{}",
        skill("a", "[x](gone.md)\n")
    ));
    sandbox.link(".claude/skills/a", "group/a");
    sandbox.link(".agents/skills/a", "../../.claude/skills/group/a");
    let findings = sandbox.findings();
    assert!(findings.lines().count() == 1 && findings.contains("[broken-link]"), "{findings}");
}

fn cases(group: &str) {
    let cases =
        std::fs::read_to_string(checked_in(&format!("fixtures/rules/{group}.txt"))).unwrap();
    for case in cases.split("=== ").skip(1) {
        let (name, fixture) = case.split_once('\n').unwrap();
        assert_case(name, &(fixture.trim_end().to_owned() + "\n"));
    }
}

/// Checks a case as it is written, and again with Windows line endings.
fn assert_case(name: &str, case: &str) {
    for newline in ["\n", "\r\n"] {
        let (marked, fixed) = case.split_once("--- fixed\n").unwrap_or((case, ""));
        let (sandbox, mut expected) = (Sandbox::new(""), Vec::new());
        for (path, marked) in split_fixture(marked) {
            sandbox
                .write(&path, without_marks(&path, &marked, &mut expected).replace('\n', newline));
        }
        let report = sandbox.json(&["check"]);
        let describe = |f: &serde_json::Value| {
            format!(
                "{} {}:{} {} {} to {}:{}",
                text(&f["path"]),
                f["line"],
                f["column"],
                text(&f["severity"]),
                text(&f["rule"]),
                f["end_line"],
                f["end_column"]
            )
        };
        let mut found: Vec<String> = items(&report["findings"]).iter().map(describe).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{name}:\n{}", sandbox.findings());
        sandbox.assert_fixes_settle(&["check"], name);
        for (path, text) in split_fixture(fixed) {
            assert_eq!(sandbox.read(&path), text.replace('\n', newline), "{name}");
        }
    }
}

fn without_marks(path: &str, marked: &str, expected: &mut Vec<String>) -> String {
    let end_of = |text: &str| {
        format!(
            "{}:{}",
            text.matches('\n').count() + 1,
            text.rsplit('\n').next().unwrap().chars().count() + 1
        )
    };
    let mut pieces = marked.split('«');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (label, rest) = piece.split_once('|').unwrap();
        let (inside, after) = rest.split_once('»').unwrap();
        let mut finding = format!("{path} {} {label}", end_of(&text));
        text += inside;
        write!(finding, " to {}", end_of(&text)).unwrap();
        expected.push(finding);
        text += after;
    }
    text
}
