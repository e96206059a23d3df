//! The `check` command: formats, exit status, configuration and adoption.

use expect_test::expect;
use serde_json::json;

use crate::support::{Output, Sandbox, items, skill, text};

const FAULTS: &str = "
@@ skills/a/SKILL.md @@
---
name: a
description: Sorts 😀.
alowed-tools: Read
version: 2
---
@@ README.md @@
An [unrelated](gone.md) page.
";

#[test]
fn text_shows_the_source_and_the_fix() {
    let output = Sandbox::new(FAULTS).run(&["check"]);
    assert_eq!(output.code, 1);
    expect![[r#"
        warning[misspelled-field]: Claude Code ignores `alowed-tools`. Did you mean `allowed-tools`?
         --> skills/a/SKILL.md:4:1
          |
        4 | alowed-tools: Read
          | ^^^^^^^^^^^^
          |
          = fix: Rename to `allowed-tools`

        info[unknown-field]: `version` is not a known skill field, so Claude Code, Codex, OpenCode and Gemini CLI ignore it. Move it under `metadata`, or list it in `allow-fields`.
         --> skills/a/SKILL.md:5:1
          |
        5 | version: 2
          | ^^^^^^^
          |
          = unsafe fix: Move `version` under `metadata`

        Checked 1 file: 1 warning and 1 info finding. 1 fixable with --fix. 1 fixable with --fix --unsafe-fixes.
    "#]].assert_eq(&(output.stdout + &output.stderr));
}

#[test]
fn json_has_the_promised_keys_and_paths_from_the_current_folder() {
    let sandbox = Sandbox::new(FAULTS);
    let report = Output::of(
        sandbox.command(&["check", "a", "--format", "json"]).current_dir(sandbox.path("skills")),
        "",
    )
    .json();
    assert_eq!((&report["version"], &report["files"]), (&json!(1), &json!(1)));
    let expected = json!({
        "rule": "misspelled-field", "severity": "warning", "path": "a/SKILL.md", "line": 4, "column": 1, "end_line": 4, "end_column": 13,
        "message": "Claude Code ignores `alowed-tools`. Did you mean `allowed-tools`?",
        "agents": ["claude-code"], "fix": {"title": "Rename to `allowed-tools`", "safe": true},
    });
    assert_eq!(report["findings"][0], expected);
}

#[test]
fn exit_status() {
    let sandbox = Sandbox::new(FAULTS);
    sandbox.write("empty/notes.txt", "");
    for (arguments, code) in [
        (&["check"][..], 1),
        (&["check", "--fail-on", "error"], 0),
        (&["check", "--fail-on", "never"], 0),
        (&["check", "README.md"], 0),
        (&["check", "empty"], 2),
        (&["check", "gone"], 2),
        (&["check", "--target", "emacs"], 2),
        (&["check", "--baseline", "gone.json"], 2),
    ] {
        assert_eq!(sandbox.run(arguments).code, code, "{arguments:?}");
    }
    sandbox.run(&["check", "--fix"]);
    assert_eq!(
        (sandbox.run(&["check"]).code, sandbox.run(&["check", "--fail-on", "info"]).code),
        (0, 1)
    );
}

#[test]
fn diff_writes_nothing_and_fix_takes_only_the_safe_ones() {
    let sandbox = Sandbox::new(FAULTS);
    let before = sandbox.read("skills/a/SKILL.md");
    let diff = sandbox.run(&["check", "--diff"]);
    assert!(
        diff.code == 1
            && diff.stdout.contains("-alowed-tools: Read\n+allowed-tools: Read\n version"),
        "{}",
        diff.stdout
    );
    assert_eq!(sandbox.read("skills/a/SKILL.md"), before);
    assert!(sandbox.run(&["check", "--fix"]).stderr.contains("1 fixed"));
    assert_eq!(sandbox.read("skills/a/SKILL.md"), before.replace("alowed", "allowed"));
}

#[test]
fn one_run_fixes_a_name_and_the_menu_that_follows_it() {
    let sandbox = Sandbox::new(&format!("@@ skills/a-b/SKILL.md @@\n{}", skill("A_B", "")));
    sandbox.run(&["menu", "--write"]);
    assert_eq!(sandbox.run(&["check", "--fix"]).code, 0);
    assert!(sandbox.read("AGENTS.md").contains("- a-b: "));
}

#[test]
fn the_walk_honours_gitignore_and_exclude_but_a_named_file_is_checked() {
    let sandbox = Sandbox::new(
        "@@ .gitignore @@\nignored/\n@@ skill-lsp.toml @@\nexclude = [\"excluded\"]\n",
    );
    for folder in ["ignored", "excluded", ".hidden/deep"] {
        sandbox.write(&format!("{folder}/a/SKILL.md"), "No fields.\n");
    }
    assert!(
        sandbox.findings().starts_with(".hidden/deep/a/SKILL.md")
            && sandbox.findings().lines().count() == 1
    );
    assert_eq!(
        items(&sandbox.json(&["check", "ignored/a/SKILL.md", "excluded"])["findings"]).len(),
        2
    );
}

#[test]
fn severity_is_set_by_rule_by_path_and_by_a_nested_project() {
    let sandbox = Sandbox::new(
        "@@ skill-lsp.toml @@\nrules.broken-link = \"error\"\n[[overrides]]\npaths = \
         [\"drafts/\"]\nrules.broken-link = \"off\"\n@@ other/skill-lsp.toml @@\n",
    );
    for folder in ["main", "drafts", "other"] {
        sandbox.write(&format!("{folder}/AGENTS.md"), "[x](gone.md)\n");
    }
    let report = sandbox.json(&["check"]);
    let found: Vec<_> = items(&report["findings"])
        .iter()
        .map(|finding| json!([finding["path"], finding["severity"]]))
        .collect();
    assert_eq!(found, [json!(["main/AGENTS.md", "error"]), json!(["other/AGENTS.md", "warning"])]);
}

#[test]
fn a_wrong_setting_is_named_with_its_place() {
    for (configuration, expected) in [
        ("\ntargts = []\n", "skill-lsp.toml:2:1: unknown field `targts`"),
        (
            "[rules]\nbroken-lnk = \"off\"\n",
            "skill-lsp.toml:2:1: unknown rule `broken-lnk`; did you mean `broken-link`?",
        ),
        ("tokenizer = \"gpt\"\n", "skill-lsp.toml:1:13: `gpt` is neither"),
        ("tokenizer =\u{a0}\"o200k\"\n", "this line has U+00A0"),
        ("[hints]\nsections = 1\n", "skill-lsp.toml:2:12: invalid type"),
    ] {
        let output =
            Sandbox::new(&format!("{FAULTS}@@ skill-lsp.toml @@\n{configuration}")).run(&["check"]);
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\n[x](gone.md)\n");
    assert_eq!(sandbox.run(&["check", "--write-baseline"]).code, 0);
    sandbox.write("AGENTS.md", "# Title\r\n\r\nNow [x](gone.md)\r\n");
    assert_eq!(sandbox.run(&["check", "--baseline", "skill-lsp-baseline.json"]).code, 0);
    sandbox.write("AGENTS.md", "[y](new.md)\n[x](gone.md) [x](lost.md)\n");
    assert_eq!(
        items(&sandbox.json(&["check", "--baseline", "skill-lsp-baseline.json"])["findings"]).len(),
        2
    );
}

#[test]
fn a_stored_baseline_of_version_1_opens() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\n[x](gone.md)\n");
    sandbox.run(&["check", "--write-baseline", "stored.json"]);
    expect![[r#"
        {
          "version": 1,
          "findings": [
            {
              "path": "AGENTS.md",
              "rule": "broken-link",
              "fingerprint": "ea8d3f9d8f6b6ea9",
              "count": 1
            }
          ]
        }
    "#]]
    .assert_eq(&sandbox.read("stored.json"));
}

#[test]
fn writing_a_baseline_never_replaces_another_file() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    assert_eq!(sandbox.run(&["check", "--write-baseline", "AGENTS.md"]).code, 2);
    assert_eq!(sandbox.read("AGENTS.md"), "Be brief.\n");
}

#[cfg(unix)]
#[test]
fn hostile_names_stay_text_in_every_format() {
    let sandbox = Sandbox::new("");
    sandbox.write(
        "a,b:\n::error::x [y]/SKILL.md",
        "---\nname: a\ndescription: A.\n\"\\e[31m[k](u){0}%\": 1\n---\n",
    );
    let github = sandbox.run(&["check", "--format", "github"]).stdout;
    assert!(
        github
            .lines()
            .all(|line| line.contains(" file=a%2Cb%3A%0A%3A%3Aerror%3A%3Ax [y]/SKILL.md,"))
            && github.contains("{0}%25"),
        "{github}"
    );
    let result = &sandbox.run(&["check", "--format", "sarif"]).json()["runs"][0]["results"][1];
    assert!(result["message"]["text"].as_str().unwrap().contains("\\[k\\](u){{0}}"), "{result}");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2Cb%3A%0A%3A%3Aerror%3A%3Ax%20%5By%5D/SKILL.md"
    );
    for format in ["text", "concise", "github"] {
        let output = Output::of(
            sandbox.command(&["check", "--format", format]).env("CLICOLOR_FORCE", "1"),
            "",
        )
        .stdout;
        assert!(!output.contains("\x1b[31m[k]") && !output.contains("\n::error::x"), "{output}");
    }
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::new(FAULTS);
    let has_colour = |variables: &[&str]| {
        Output::of(sandbox.command(&["check"]).envs(variables.iter().map(|name| (name, "1"))), "")
            .stdout
            .contains('\x1b')
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&["CLICOLOR_FORCE"]),
            has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
        ],
        [false, true, false]
    );
}

#[test]
fn many_findings_are_counted_by_rule() {
    let links: Vec<String> = (0..200).map(|number| format!("[x](gone-{number}.md)")).collect();
    let output = Sandbox::new(&format!("@@ AGENTS.md @@\n{}", links.join("\n")))
        .run(&["check", "--format", "concise"]);
    assert!(output.stderr.contains("   200  warning  broken-link"), "{}", output.stderr);
}

#[test]
fn init_writes_settings_that_are_all_valid_and_keeps_an_existing_file() {
    let sandbox = Sandbox::new(FAULTS);
    assert_eq!(sandbox.run(&["init"]).code, 0);
    let switched_on: String = sandbox
        .read("skill-lsp.toml")
        .lines()
        .filter(|line| !line.starts_with("# "))
        .flat_map(|line| [line.trim_start_matches('#'), "\n"])
        .collect();
    sandbox.write("skill-lsp.toml", &switched_on);
    sandbox.run(&["init"]);
    assert_eq!(sandbox.read("skill-lsp.toml"), switched_on);
    assert_eq!(sandbox.findings().lines().count(), 1);
}

#[test]
fn explain_and_completions() {
    let sandbox = Sandbox::new("");
    assert!(sandbox.run(&["explain", "cut-at-hash"]).stdout.contains("YAML comment"));
    assert!(sandbox.run(&["explain", "cut-at-has"]).stderr.contains("did you mean `cut-at-hash`"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(sandbox.run(&["completions", shell]).stdout.contains("write-baseline"), "{shell}");
    }
}

#[test]
fn no_format_prints_a_control_character_raw() {
    let sandbox = Sandbox::new(
        "@@ a/SKILL.md @@\n---\nname: a\ndescription: A.\n---\n\u{9b}2J [x](gone\u{9b}.md)\n",
    );
    for format in ["text", "concise", "json", "sarif", "github"] {
        let stdout = sandbox.run(&["check", "--format", format]).stdout;
        assert!(stdout.contains("gone") && !stdout.contains('\u{9b}'), "{stdout}");
    }
}

#[test]
fn test_data_is_info_and_is_not_fixed_unless_it_is_named() {
    let broken = "---\ndescription: Sorts.\n---\n";
    let sandbox = Sandbox::new("");
    for folder in ["tests/fixtures/a", "skills/fixtures"] {
        sandbox.write(&format!("{folder}/SKILL.md"), broken);
    }
    let severities = |arguments: &[&str]| -> Vec<String> {
        let report = sandbox.json(arguments);
        items(&report["findings"]).iter().map(|found| text(&found["severity"]).to_owned()).collect()
    };
    assert_eq!(severities(&["check"]), ["error", "info"]);
    assert_eq!(severities(&["check", "tests/fixtures/a"]), ["error"]);
    sandbox.run(&["check", "--fix"]);
    assert_eq!(sandbox.read("tests/fixtures/a/SKILL.md"), broken);
    assert_ne!(sandbox.read("skills/fixtures/SKILL.md"), broken);
}

#[test]
fn an_unknown_field_that_repeats_is_summed_up_with_the_setting_that_allows_it() {
    let sandbox = Sandbox::new("");
    for (number, more) in ["", "", "", "", "owner: me\n"].into_iter().enumerate() {
        sandbox.write(
            &format!("skills/s{number}/SKILL.md"),
            format!("---\nname: s{number}\ndescription: Step {number}.\nrisk: low\n{more}---\n"),
        );
    }
    let shown = sandbox.run(&["check"]).stdout;
    assert!(shown.contains("5  risk, first in skills/s0/SKILL.md:4"), "{shown}");
    assert!(shown.contains("`owner` is not") && !shown.contains("`risk` is not"), "{shown}");
    assert_eq!(sandbox.findings().lines().count(), 6);
    sandbox.write(
        "skill-lsp.toml",
        shown.lines().find(|line| line.contains("allow-fields =")).unwrap(),
    );
    assert_eq!(sandbox.findings().lines().count(), 1);
}

#[test]
fn standard_input_is_checked_as_if_it_were_saved() {
    let sandbox = Sandbox::new(&format!("@@ skills/a/SKILL.md @@\n{}", skill("a", "")));
    let piped = "---\r\nname: a\r\ndescription: One: two\r\n---\r\nRead [the plan](gone.md) and [this](../a/SKILL.md).\r\n";
    for path in ["skills/a/SKILL.md", "new/a/SKILL.md"] {
        let before = sandbox.snapshot();
        let run = |flags: &[&str]| {
            Output::of(
                &mut sandbox.command(&[&["check", "--stdin-filename", path], flags].concat()),
                piped,
            )
        };
        let (report, fixing) = (run(&["--format", "json"]), run(&["--fix"]));
        assert!(run(&["--diff"]).stdout.contains("+description: \"One: two\""));
        assert_eq!(fixing.stdout, piped.replace("One: two", "\"One: two\""));
        assert!(fixing.code == 1 && fixing.stderr.contains("[broken-link]"));
        assert_eq!(sandbox.snapshot(), before);
        sandbox.write(path, piped);
        assert_eq!((report.code, report.json()), (1, sandbox.json(&["check", path])));
    }
}

#[test]
fn a_subagent_that_is_linked_in_as_a_skill_keeps_its_own_fields_and_links() {
    let sandbox = Sandbox::new("");
    let text =
        "---\nname: lead\ndescription: Leads.\ntools: Read\n---\nAsk [the other](other.md).\n";
    sandbox.write("personas/lead.md", text);
    sandbox.write("personas/other.md", "Other.\n");
    sandbox.link(".claude/skills/lead/SKILL.md", "../../../personas/lead.md");
    assert_eq!(sandbox.findings(), "");

    sandbox.write(".claude/skills/copy/SKILL.md", text.replace("name: lead", "name: copy"));
    let findings = sandbox.findings();
    assert!(
        findings.contains("misspelled-field") && findings.contains("broken-link"),
        "{findings}"
    );
}

#[test]
fn turning_a_rule_off_changes_no_other_finding() {
    let sandbox = Sandbox::new("");
    sandbox
        .write("skills/a/SKILL.md", skill("a", "Read [it](gone.md), then run `scripts/gone.py`."));
    sandbox
        .write("skills/b/SKILL.md", "---\nname: a\ndescription: Sorts: things #now\n---\n$1 each");
    let rules_of = || -> Vec<String> {
        let report = sandbox.json(&["check"]);
        items(&report["findings"]).iter().map(|it| text(&it["rule"]).to_owned()).collect()
    };
    let all = rules_of();
    assert!(all.len() > 3, "{all:?}");
    for rule in &all {
        sandbox.write("skill-lsp.toml", format!("[rules]\n{rule} = \"off\"\n"));
        assert!(rules_of().iter().eq(all.iter().filter(|other| *other != rule)), "{rule}");
    }
}

#[test]
fn a_rate_or_a_sum_spent_is_a_price_and_no_argument() {
    for body in ["It is $1/100k delivered.", "Every $1 spent comes back."] {
        let sandbox = Sandbox::new("");
        sandbox.write(".claude/skills/a/SKILL.md", skill("a", body));
        let findings = sandbox.findings();
        assert!(findings.contains("replaces `$1`"), "{findings}");
    }
}

#[test]
fn a_named_skill_has_the_rivals_that_it_has_in_a_whole_check() {
    let sandbox = Sandbox::new("");
    for shelf in ["one", "two"] {
        for name in ["changelog", "notes"] {
            let description = "Drafts release notes from merged pull requests.";
            let text = format!("---\nname: {name}\ndescription: {description}\n---\n");
            sandbox.write(&format!("{shelf}/skills/{name}/SKILL.md"), text);
        }
    }
    sandbox.link("linked/notes", "../two/skills/notes");
    let whole = sandbox.json(&["check"]);
    let [first, second] = items(&whole["findings"]) else { panic!("{whole}") };
    assert_eq!(first["rule"], "competing-description");
    for (named, expected) in
        [("one/skills/notes", first), ("one/skills/changelog", first), ("linked/notes", second)]
    {
        assert_eq!(sandbox.json(&["check", named])["findings"], json!([expected]), "{named}");
    }
}

#[test]
fn a_named_file_of_no_known_kind_is_said_to_be_unchecked() {
    let sandbox =
        Sandbox::new("@@ x.zip @@\n@@ .cursorrules @@\nBe brief.\n@@ AGENTS.md @@\nHi.\n");
    let alone = sandbox.run(&["check", "x.zip"]);
    assert_eq!(
        (alone.code, &*alone.stderr),
        (0, "Skipped x.zip: skill-lsp does not check this kind of file.\n")
    );
    assert_eq!(
        sandbox.run(&["check", ".cursorrules", "AGENTS.md"]).stderr,
        "Skipped .cursorrules: skill-lsp does not check this kind of file.\nChecked 1 file: no findings.\n"
    );
}

#[test]
fn a_pattern_finds_its_files_by_their_endings_among_many() {
    let sandbox =
        Sandbox::new("@@ .gitignore @@\n*.gen\n@@ a/B.Vue @@\n@@ a/p.proj/x @@\n@@ a/b.gen @@\n");
    (0..300).for_each(|number| sandbox.write(&format!("src/{number}.ts"), ""));
    let matched =
        ["**/*.vue", "*.{go,ts}", "**/*.proj", "**/*.proj/**", "a/b.*", "src/29*", "**/*[0-9].ts"];
    let unmatched = ["**/*.gen", "src/**/*.vue", "**/*.{go,rs}", "**/x*.ts"];
    for pattern in matched.into_iter().chain(unmatched) {
        sandbox.write(".claude/rules/a.md", format!("---\npaths: '{pattern}'\n---\nBe brief.\n"));
        let is_reported = sandbox.findings().contains("unmatched-glob");
        assert_eq!(is_reported, unmatched.contains(&pattern), "{pattern}");
    }
}
