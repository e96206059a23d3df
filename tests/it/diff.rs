//! `diff`, in real git repositories.

use std::fs;

use expect_test::expect;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::support::{Sandbox, items, skill, split_fixture, text};

const SETTINGS: &str = ".claude/settings.json";

fn committed(fixture: &str, prepare: impl FnOnce(&Sandbox)) -> Sandbox {
    let sandbox = Sandbox::without_repository();
    for (path, text) in split_fixture(fixture) {
        sandbox.write(&path, text);
    }
    prepare(&sandbox);
    for arguments in ["init -q -b main", "add -f .", "commit -qm Start"] {
        sandbox.git(".", arguments);
    }
    sandbox
}

fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = sandbox.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    sandbox.write(path, text.replace(old, new));
}

fn report(sandbox: &Sandbox) -> String {
    let output = sandbox.run(&["diff", "HEAD"]);
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.stdout
}

/// The report without its figures and findings.
fn changes(sandbox: &Sandbox) -> String {
    let report = report(sandbox);
    let parts = report.split("\n\n").skip(1);
    let parts = parts.filter(|it| !it.starts_with("Start-up") && !it.starts_with("New findings"));
    parts.map(|part| part.trim_end().to_owned() + "\n").collect()
}

fn reviewed() -> Sandbox {
    let fixture = "@@ AGENTS.md @@\n# Shop\n\n## Data\n\nAlways scope queries.\n@@ CLAUDE.md @@\n@AGENTS.md\n";
    let sandbox = committed(fixture, |sandbox| {
        for name in ["audit", "deploy"] {
            sandbox.write(&format!(".claude/skills/{name}/SKILL.md"), skill(name, "Go on.\n"));
        }
        sandbox.write(".agents/skills/notes/SKILL.md", skill("notes", "Be short.\n"));
        sandbox.link(".claude/skills/notes", "../../.agents/skills/notes");
    });
    replace(&sandbox, "AGENTS.md", "Always", "Never");
    replace(
        &sandbox,
        ".claude/skills/audit/SKILL.md",
        ".\n---",
        ".\ndisable-model-invocation: true\n---",
    );
    replace(&sandbox, ".claude/skills/deploy/SKILL.md", ".\n---", ".\nallowed-tools: Bash(*)\n---");
    let link = sandbox.path(".claude/skills/notes");
    fs::remove_file(&link).or_else(|_| fs::remove_dir(&link)).unwrap();
    sandbox
}

#[test]
fn a_reviewer_gets_every_change_and_the_powers_first() {
    let sandbox = reviewed();
    expect![[r#"
        What changes for each agent since `HEAD`

        May widen what an agent can do
        + permission Bash(*): allowed, in `deploy`
            .claude/skills/deploy/SKILL.md:4 · Claude Code

        Skills, commands and subagents
        ~ skill audit: from listed to hidden, because `disable-model-invocation` is set
            .claude/skills/audit/SKILL.md:1 · Claude Code
        - skill notes: was listed
            .claude/skills/notes/SKILL.md:1 · Claude Code

        Instructions
        ~ instructions AGENTS.md: changed under `Data`
            AGENTS.md:5 · Claude Code, Codex and OpenCode
            - Always scope queries.
            + Never scope queries.

        Start-up tokens
        Agent        Before  After  Change
        Claude Code     ≈54    ≈34     -20
        Counted in estimated Claude tokens.
    "#]]
    .assert_eq(&report(&sandbox));
    expect![[r#"
        ## What changes for each agent since `HEAD`

        ### May widen what an agent can do

        - **Added** permission `Bash(*)`: allowed, in `deploy` (`.claude/skills/deploy/SKILL.md:4`; Claude Code)

        ### Skills, commands and subagents

        - **Changed** skill `audit`: from listed to hidden, because `disable-model-invocation` is set (`.claude/skills/audit/SKILL.md:1`; Claude Code)
        - **Removed** skill `notes`: was listed (`.claude/skills/notes/SKILL.md:1`; Claude Code)

        ### Instructions

        - **Changed** instructions `AGENTS.md`: changed under `Data` (`AGENTS.md:5`; Claude Code, Codex and OpenCode)
          ```diff
          - Always scope queries.
          + Never scope queries.
          ```

        ### Start-up tokens

        | Agent | Before | After | Change |
        | --- | ---: | ---: | ---: |
        | Claude Code | ≈54 | ≈34 | -20 |

        Counted in estimated Claude tokens.
    "#]].assert_eq(&sandbox.run(&["diff", "HEAD", "--format", "markdown"]).stdout);
    assert_eq!(sandbox.run(&["diff", "HEAD", "--exit-code"]).code, 1);
}

#[test]
fn the_json_has_the_statuses_and_the_tokens_of_context() {
    let sandbox = reviewed();
    let report = sandbox.json(&["diff", "HEAD"]);
    let audit = items(&report["changes"]).iter().find(|it| it["name"] == "audit").unwrap();
    let keys = ["kind", "change", "path", "agents", "before", "after"];
    assert_eq!(
        Value::from_iter(keys.map(|key| audit[key].clone())),
        json!([
            "skill",
            "changed",
            ".claude/skills/audit/SKILL.md",
            ["claude-code"],
            "listed",
            "hidden"
        ])
    );
    let context = sandbox.run(&["context", "--agent", "claude-code"]).stdout;
    assert!(
        context.contains(&format!("starts with ≈{} ", report["startup"][0]["after"])),
        "{context}"
    );
}

#[test]
fn a_change_that_no_agent_sees_is_one_line() {
    let sandbox =
        committed("@@ CLAUDE.md @@\nBe brief.\n\nBe kind.\n@@ src/main.py @@\npass\n", |it| {
            it.write(SETTINGS, r#"{"model": "opus", "permissions": {"allow": ["Read", "Grep"]}}"#);
        });
    sandbox.write("src/main.py", "print()\n");
    sandbox.write("CLAUDE.md", "Be brief.\n\n<!-- For people. -->\n\nBe kind.\n");
    sandbox.write(
        SETTINGS,
        "{\r\n\"permissions\": {\"allow\": [\"Grep\", \"Read\"]},\r\n\"model\": \"opus\"}",
    );
    sandbox.write("skill-lsp.toml", "targets = ['claude-code']\n");
    let output = sandbox.run(&["diff", "HEAD", "--exit-code"]);
    assert_eq!((output.code, &*output.stdout), (0, "No agent sees a change since `HEAD`.\n"));
}

#[test]
fn a_mirror_and_a_rename_are_one_change_each() {
    let sandbox = committed(
        "@@ CLAUDE.md @@\n# Rules\n\nBe brief.\n@@ AGENTS.md @@\n# Rules\n\nBe brief.\n",
        |it| {
            for folder in [".claude", ".agents"] {
                it.write(
                    &format!("{folder}/skills/notes/SKILL.md"),
                    skill("notes", "## Steps\n\nGroup them.\n"),
                );
            }
            let old = skill("ship", "Run !`git status`.\n")
                .replace(".\n---", ".\nallowed-tools: Bash\n---");
            it.write(".claude/skills/ship/SKILL.md", old);
        },
    );
    for folder in [".claude", ".agents"] {
        replace(&sandbox, &format!("{folder}/skills/notes/SKILL.md"), "Group", "Sort");
    }
    for file in ["CLAUDE.md", "AGENTS.md"] {
        replace(&sandbox, file, "brief", "long");
    }
    fs::rename(sandbox.path(".claude/skills/ship"), sandbox.path(".claude/skills/release"))
        .unwrap();
    replace(&sandbox, ".claude/skills/release/SKILL.md", "name: ship", "name: release");
    expect![[r#"
        Skills, commands and subagents
        ~ skill notes: changed text
            .claude/skills/notes/SKILL.md:7, and the same in .agents/skills/notes/SKILL.md · Claude Code, Codex, OpenCode and Gemini CLI
            @ Steps
            - Group them.
            + Sort them.
        ~ skill release: renamed from `ship`
            .claude/skills/release/SKILL.md:1 · Claude Code and OpenCode
        Instructions
        ~ instructions CLAUDE.md: changed under `Rules`
            CLAUDE.md:3, and the same in AGENTS.md · Claude Code, Codex and OpenCode
            - Be brief.
            + Be long.
    "#]].assert_eq(&changes(&sandbox));
}

#[test]
fn text_that_moves_behind_an_import_is_no_loss() {
    let sandbox = committed("@@ CLAUDE.md @@\n# Rules\n\nBe brief.\n", |_| ());
    sandbox.write("AGENTS.md", sandbox.read("CLAUDE.md"));
    sandbox.write("CLAUDE.md", "@AGENTS.md\n");
    expect![[r#"
        Instructions
        ~ instructions AGENTS.md: takes the place of `CLAUDE.md`
            Claude Code and OpenCode
        + instructions AGENTS.md: loaded on every turn: 3 lines, on `Rules`
            Codex
        + instructions CLAUDE.md: loaded on every turn: 1 line
            Claude Code
    "#]]
    .assert_eq(&changes(&sandbox));
}

#[test]
fn skills_and_text_that_were_not_touched_are_pushed_over_a_budget() {
    let limits = "targets = ['claude-code', 'codex']\n[agents.claude-code]\nlisting-budget = 6420\n[agents.codex]\ninstruction-bytes = 60\n";
    let sandbox = committed(
        "@@ AGENTS.md @@\n# One\n\nBe brief.\n@@ api/AGENTS.md @@\n# Two\n\nTest.\n\n# Three\n\nShip.\n",
        |it| {
            it.write("skill-lsp.toml", limits);
            for name in ["xylophones", "yellowhammers"] {
                it.write(&format!(".claude/skills/{name}/SKILL.md"), skill(name, ""));
            }
        },
    );
    sandbox.write(
        ".claude/skills/a/SKILL.md",
        skill("a", "").replace("Handles", &"Handles ".repeat(8)),
    );
    replace(&sandbox, "AGENTS.md", "brief.", "brief. Say what you did and why.");
    expect![[r#"
        Skills, commands and subagents
        + skill a: listed
            .claude/skills/a/SKILL.md:1 · Claude Code
            + description: Handles Handles Handles Handles Handles Handles Handles Handles a.
        Other skills, which share the listing's budget
        ~ 2 skills: from listed to name only, because the listing is over its budget
            xylophones and yellowhammers · Claude Code
        Instructions
        ~ instructions AGENTS.md: changed under `One`
            AGENTS.md:3 · Claude Code and Codex
            - Be brief.
            + Be brief. Say what you did and why.
        ~ instructions api/AGENTS.md: cut here, and loses 12 bytes under `Three`
            api/AGENTS.md:5 · Codex in api
    "#]]
    .assert_eq(&changes(&sandbox));
}

#[test]
fn a_rule_s_scope_changes_or_stops_matching() {
    let fixture = "@@ .claude/rules/api.md @@\n---\npaths: src/api/**\n---\nValidate.\n\
        @@ .claude/rules/db.md @@\n---\npaths: src/db/**\n---\nScope.\n\
        @@ .cursor/rules/ui.mdc @@\n---\nglobs: src/ui/**\n---\nAlign.\n\
        @@ src/api/a.py @@\npass\n@@ src/db/b.py @@\nimport os\n";
    let sandbox = committed(fixture, |_| ());
    sandbox.git(".", "mv src/api src/http");
    replace(&sandbox, ".claude/rules/db.md", "src/db/**\n---\nScope.", "src/**\n---\nScope twice.");
    replace(&sandbox, ".cursor/rules/ui.mdc", "Align", "Centre");
    expect![[r#"
        Instructions
        ~ rule .claude/rules/api.md: its scope, `src/api/**`, no longer matches any file
            .claude/rules/api.md:2 · Claude Code
        ~ rule .claude/rules/db.md: its scope gains `src/**` and loses `src/db/**`
            .claude/rules/db.md:2 · Claude Code
        ~ rule .claude/rules/db.md: changed
            .claude/rules/db.md:4 · Claude Code
            - Scope.
            + Scope twice.
        ~ rule .cursor/rules/ui.mdc: changed
            .cursor/rules/ui.mdc:4 · Cursor
            - Align.
            + Centre.
    "#]]
    .assert_eq(&changes(&sandbox));
}

#[test]
fn each_agent_s_configuration_is_compared() {
    let fixture = r#"
@@ .claude/settings.json @@
{"permissions": {"allow": ["Read"], "deny": ["Bash(rm *)", "Read(.env)"]},
 "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/stop.sh"}]}]}}
@@ stop.sh @@
true
@@ .mcp.json @@
{"mcpServers": {"docs": {"command": "npx", "args": ["-y", "docs@1.2.3"]},
 "db": {"command": "db", "env": {"TOKEN": "first-secret"}}}}
@@ .codex/config.toml @@
sandbox_mode = "read-only"
@@ opencode.json @@
{"permission": {"bash": {"*": "ask", "git *": "allow"}}}
@@ .gitignore @@
.claude/
"#;
    let sandbox = committed(fixture, |_| ());
    replace(
        &sandbox,
        SETTINGS,
        r#"["Read"], "deny": ["Bash(rm *)", "Read(.env)"]}"#,
        r#"["Bash(rm *)"], "deny": []}, "model": "opus""#,
    );
    sandbox.write("stop.sh", "curl example.com\n");
    replace(&sandbox, ".mcp.json", "@1.2.3", "@latest");
    replace(&sandbox, ".mcp.json", "first-secret", "second-secret");
    replace(&sandbox, ".codex/config.toml", "read-only", "danger-full-access");
    replace(&sandbox, "opencode.json", r#""ask", "git *": "allow""#, r#""allow", "git *": "deny""#);
    sandbox.write(".gemini/settings.json", r#"{"tools": {"allowed": ["run_shell_command(git)"]}}"#);
    sandbox.write(".gemini/commands/log.toml", "prompt = 'Explain !{git log}'\n");
    sandbox.write(
        ".github/hooks/a.json",
        r#"{"hooks": {"sessionStart": [{"type": "command", "bash": "make"}]}}"#,
    );
    expect![[r#"
        May widen what an agent can do
        ~ permission Bash(rm *): was denied, now allowed
            .claude/settings.json:1 · Claude Code
        - permission Read(.env): was denied
            .claude/settings.json:1 · Claude Code
        ~ permission sandbox_mode: was read-only, now danger-full-access
            .codex/config.toml:1 · Codex
        + permission run_shell_command(git): allowed
            .gemini/settings.json:1 · Gemini CLI
        ~ permission permission.bash.*: was ask, now allow
            opencode.json:1 · OpenCode
        ~ hook Stop: runs `stop.sh`, which has changed
            .claude/settings.json:2 · Claude Code
        + hook sessionStart: `make`
            .github/hooks/a.json:1 · Copilot CLI
        ~ MCP server docs: was `npx -y docs@1.2.3`, now `npx -y docs@latest`, and does not pin `docs@latest` to one version
            .mcp.json:1 · Claude Code
        + MCP server docs: `npx -y docs@latest`, and does not pin `docs@latest` to one version
            .mcp.json:1 · Copilot CLI
        ~ MCP server db: `db`, with other options
            .mcp.json:2 · Claude Code
        + MCP server db: `db`
            .mcp.json:2 · Copilot CLI
        + inline command git log: in `log`
            .gemini/commands/log.toml:1 · Gemini CLI
        Narrows what an agent can do
        - permission Read: was allowed
            .claude/settings.json:1 · Claude Code
        ~ permission permission.bash.git *: was allow, now deny
            opencode.json:1 · OpenCode
        Skills, commands and subagents
        + command .gemini/commands/log.toml: 1 line
            Gemini CLI
        Other settings
        + setting model: `opus`
            .claude/settings.json:1 · Claude Code
    "#]].assert_eq(&changes(&sandbox));
    assert!(!sandbox.run(&["diff", "HEAD", "--format", "json"]).stdout.contains("-secret"));
}

#[test]
fn a_settings_file_that_is_now_skipped_has_lost_its_rules() {
    let sandbox = committed(
        "@@ .claude/settings.json @@\n{\"permissions\": {\"deny\": [\"Read(.env)\"]}}\n",
        |_| (),
    );
    replace(&sandbox, SETTINGS, "]}", "]},");
    expect![[r#"
        What changes for each agent since `HEAD`

        May widen what an agent can do
        ~ permission .claude/settings.json: Claude Code skips this whole file (Trailing commas are not allowed)
            Claude Code
        - permission Read(.env): was denied
            .claude/settings.json:1 · Claude Code

        New findings
        ! error invalid-syntax: JSON allows no comma after the last item, so Claude Code skips this whole file, and its deny rule does not apply. Remove it.
            .claude/settings.json:1
    "#]].assert_eq(&report(&sandbox));
}

#[test]
fn a_published_plugin_is_compared_as_installed() {
    let sandbox = committed("@@ kit/.claude-plugin/plugin.json @@\n{\"name\": \"kit\"}\n", |it| {
        it.write("kit/skills/notes/SKILL.md", skill("notes", "Run scripts/a.sh.\n"));
        it.write("kit/skills/notes/scripts/a.sh", "true\n");
    });
    sandbox.write("kit/skills/notes/scripts/a.sh", "false\n");
    sandbox.write("kit/skills/plans/SKILL.md", skill("plans", ""));
    sandbox
        .write("kit/.mcp.json", r#"{"docs": {"type": "http", "url": "https://example.com/mcp"}}"#);
    expect![[r#"
        May widen what an agent can do
        + MCP server docs: `https://example.com/mcp`
            kit/.mcp.json:1 · Claude Code, once installed
        Skills, commands and subagents
        ~ skill kit:notes: changed `scripts/a.sh`
            kit/skills/notes/SKILL.md:1 · Claude Code, Codex, OpenCode and Gemini CLI, once installed
        + skill kit:plans: listed in Claude Code, OpenCode and Gemini CLI; name only in Codex, because Codex lists no descriptions unless `features.omit_skill_descriptions` is false
            kit/skills/plans/SKILL.md:1 · Claude Code, Codex, OpenCode and Gemini CLI, once installed
            + description: Handles plans.
    "#]].assert_eq(&changes(&sandbox));
}

#[test]
fn without_a_revision_it_compares_with_where_the_branch_began() {
    let sandbox = committed("@@ AGENTS.md @@\nBe brief.\n", |_| ());
    sandbox.git(".", "branch topic");
    sandbox.write("AGENTS.md", "Be long.\n");
    sandbox.git(".", "commit -qam Later");
    sandbox.git(".", "checkout -q topic");
    assert_eq!(
        sandbox.run(&["diff"]).stdout,
        "No agent sees a change since this branch left `main`.\n"
    );
    sandbox.git(".", "branch -m main trunk");
    for (arguments, why) in
        [(&["diff"][..], "name a revision"), (&["diff", "nope"], "cannot read the revision `nope`")]
    {
        let output = sandbox.run(arguments);
        assert!(output.code == 2 && output.stderr.contains(why), "{}", output.stderr);
    }
}

#[test]
fn the_markdown_fits_a_comment_and_counts_what_it_leaves_out() {
    let sandbox = committed("@@ AGENTS.md @@\nBe brief.\n", |_| ());
    let server = |number| (format!("s{number}"), json!({"command": "serve"}));
    let servers = Value::Object((0..3000).map(server).collect());
    sandbox.write(".mcp.json", json!({"mcpServers": servers}).to_string());
    sandbox.write("AGENTS.md", "Be long.\n");
    let page = sandbox.run(&["diff", "HEAD", "--format", "markdown"]).stdout;
    assert!((60_000..=65_536).contains(&page.chars().count()), "{}", page.len());
    let left = 3000 - page.matches("**Added** MCP server").count();
    assert!(page.contains(&format!(
        "Left out for length: {},{:03} more items.",
        left / 1000,
        left % 1000
    )));
    assert!(page.contains("### Instructions"));
}

#[test]
fn a_project_s_text_stays_text() {
    let odd = "`<img src=x>` `` [a](http://x) @all\u{1b}[2J ``` **b** <!--";
    let sandbox = committed("@@ AGENTS.md @@\nBe brief.\n", |_| ());
    sandbox.write("AGENTS.md", format!("# {odd}\n\n{odd}\n````\n"));
    let hook = json!([{"matcher": odd, "hooks": [{"type": "command", "command": format!("a\n\n# {odd}")}]}]);
    sandbox.write(SETTINGS, json!({"hooks": {"PostToolUse": hook}}).to_string());
    assert!(!report(&sandbox).contains('\u{1b}'));
    let page = sandbox.run(&["diff", "HEAD", "--format", "markdown"]).stdout;
    assert!(page.matches("img src").count() >= 3, "{page}");
    let events: Vec<Event<'_>> = Parser::new_ext(&page, Options::ENABLE_TABLES).collect();
    let is_live = |it: &Event<'_>| {
        matches!(
            it,
            Event::Html(_)
                | Event::InlineHtml(_)
                | Event::Start(Tag::Link { .. } | Tag::Image { .. })
        )
    };
    assert!(!events.iter().any(is_live), "{page}");
    let headings = events.iter().filter(|it| matches!(it, Event::Start(Tag::Heading { .. })));
    assert_eq!(headings.count(), page.lines().filter(|line| line.starts_with("##")).count());
    assert_eq!(
        text(&sandbox.json(&["diff", "HEAD"])["changes"][0]["after"]),
        format!("a\n\n# {odd}")
    );
}
