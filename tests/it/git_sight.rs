//! No edit moves anything into or out of git's sight. Git itself is the judge.

use crate::support::{Sandbox, skill};

const FOLDER: &str = ".claude/skills/deploy-app";
const SECTIONS: &str = "Be brief.\n\n## Staging login\n\nAsk for the key.\n";

fn repository(ignore_file: &str, patterns: &str) -> Sandbox {
    let sandbox = Sandbox::without_repository();
    sandbox.git(".", "init --quiet");
    sandbox.write(&format!("{FOLDER}/SKILL.md"), skill("deploy-app", SECTIONS));
    for path in [&format!("{FOLDER}/config.json"), "build/deploy-app/config.json"] {
        sandbox.write(path, "{}\n");
    }
    sandbox.write(ignore_file, patterns);
    sandbox
}

/// What `git add -A` would stage.
fn seen(sandbox: &Sandbox) -> String {
    sandbox.git(".", "ls-files --others --exclude-standard")
}

fn assert_refused(sandbox: &Sandbox, arguments: &[&str], reason: &str) {
    let (before, output) = (sandbox.snapshot(), sandbox.run(arguments));
    assert!(output.code == 2 && output.stderr.contains(reason), "{arguments:?}: {}", output.stderr);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn patterns_follow_a_rename() {
    for (file, patterns) in [
        (".gitignore", "# Keys\r\n.claude/skills/deploy-app/config.json\r\n"),
        (".gitignore", ".claude/skills/*\n!.claude/skills/deploy-app/\n"),
        (".gitignore", "**/deploy-app/config.json"),
        (".gitignore", "/.claude/*/deploy-*/*.json\n"),
        (".gitignore", "config.json\n!**/skills/deploy-app/**\n"),
        (".claude/skills/.gitignore", "/deploy-app/config.json\n"),
        (".claude/skills/.gitignore", "/*/\n!deploy-app/\n"),
        (".claude/skills/deploy-app/.gitignore", "/config.json\n"),
    ] {
        let sandbox = repository(file, patterns);
        let before = seen(&sandbox);
        let output = sandbox.run(&["rename", "deploy-app", "ship-app"]);
        assert_eq!(output.code, 0, "{patterns}: {}", output.stderr);
        assert_eq!(seen(&sandbox), before.replace("skills/deploy-app", "skills/ship-app"));
    }
    let sandbox = repository(".gitignore", "# Keys\r\n/.claude/skills/deploy-app/.env\r\n");
    sandbox.run(&["rename", "deploy-app", "ship-app"]);
    assert_eq!(sandbox.read(".gitignore"), "# Keys\r\n/.claude/skills/ship-app/.env\r\n");
}

#[test]
fn a_rename_that_no_pattern_can_follow_is_refused() {
    let rename = ["rename", "deploy-app", "dist"];
    assert_refused(&repository(".gitignore", "dist/\n"), &rename, "would be ignored by git");
    for file in [".git/info/exclude", "../home/.config/git/ignore"] {
        let sandbox = repository(file, "**/deploy-app/config.json\n");
        assert_refused(&sandbox, &rename, "config.json is ignored by git, and would not be");
    }
    for version in [2, 4] {
        let sandbox = repository(".gitignore", "*.json\n");
        sandbox.git(".", "add --force .");
        sandbox.git(".", &format!("update-index --index-version {version}"));
        assert_refused(&sandbox, &rename, "config.json would be ignored by git");
    }
}

#[cfg(unix)]
#[test]
fn ignored_links_to_the_skill_follow() {
    for patterns in [".agents/\n", ".agents/skills/*\n", ".agents/skills/deploy-app\n"] {
        let sandbox = repository(".gitignore", patterns);
        sandbox.link(".agents/skills/deploy-app", &format!("../../{FOLDER}"));
        assert_eq!(sandbox.run(&["rename", "deploy-app", "ship-app"]).code, 0);
        assert_eq!(sandbox.read(".agents/skills/ship-app/config.json"), "{}\n");
        assert!(sandbox.path(".agents/skills/deploy-app").symlink_metadata().is_err());
        assert!(!seen(&sandbox).contains(".agents"), "{patterns}");
    }
}

#[test]
fn a_section_stays_as_private_or_as_shared_as_it_is() {
    let (shares, hides) = ("private text would be committed", "shared text would drop out");
    for (ignore_file, patterns, file, reason) in [
        (".gitignore", "CLAUDE.local.md\n", "CLAUDE.local.md", shares),
        (".gitignore", "", "CLAUDE.local.md", shares),
        (".git/info/exclude", "/CLAUDE.md\n", "CLAUDE.md", shares),
        (".gitignore", ".claude/\n", "CLAUDE.md", hides),
        (".gitignore", "references\n", ".claude/skills/deploy-app/SKILL.md", hides),
    ] {
        let sandbox = repository(ignore_file, patterns);
        sandbox.write(file, SECTIONS);
        assert_refused(&sandbox, &["move-section", file, "Staging login"], reason);
        if !file.ends_with("SKILL.md") {
            let to_rule = ["move-section", file, "Staging login", "--paths", "src/**"];
            assert_refused(&sandbox, &to_rule, reason);
        }
    }
    let sandbox = repository(".gitignore", ".claude/\nCLAUDE.local.md\n");
    sandbox.write("CLAUDE.local.md", SECTIONS);
    assert_eq!(sandbox.run(&["move-section", "CLAUDE.local.md", "Staging login"]).code, 0);
}

#[test]
fn a_fix_does_not_rename_a_file_out_of_sight() {
    let sandbox = repository(".gitignore", "AGENTS.md\n");
    sandbox.write("Agents.md", "Be brief.\n");
    let output = sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(output.stderr.contains("Agents.md: left alone: it would be"), "{}", output.stderr);
}
