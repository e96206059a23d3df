//! Only a skill that an agent, a plugin or the installer reaches gets errors and warnings.

use expect_test::expect;

use crate::support::{Sandbox, skill};

fn library(folders: &[&str], body: &str) -> Sandbox {
    let sandbox = Sandbox::new("");
    for folder in folders {
        let name = folder.rsplit('/').next().unwrap();
        sandbox.write(&format!("{folder}/SKILL.md"), skill(name, body));
    }
    sandbox
}

#[test]
fn a_skill_that_nothing_reaches_gets_info_unless_it_is_named() {
    let unread = "crates/server/config/skills/fireball";
    let sandbox = library(&["skills/legacy", "plugins/kit/skills/pack", unread], "[a](gone.md)\n");
    sandbox.write("plugins/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let found = sandbox.findings();
    let links = found.lines().filter(|line| line.contains("[broken-link]"));
    let severities: Vec<&str> = links.filter_map(|line| line.split([' ', '[']).nth(1)).collect();
    assert_eq!(severities, ["info", "warning", "warning"], "{found}");
    let named = sandbox.run(&["check", "--format", "concise", unread]).stdout;
    assert!(named.contains("warning[broken-link]"), "{named}");
}

#[test]
fn the_skills_that_are_missed_for_one_cause_share_a_finding() {
    let deep: Vec<String> = (1..=14).map(|number| format!("skills/a/b/c/s{number:02}")).collect();
    let mut folders: Vec<&str> = deep.iter().map(String::as_str).collect();
    folders.extend(["skills/found", "extra/tools/tag", "extra/tools/pin"]);
    folders.extend([".claude/skills/group/one", ".claude/skills/group/two"]);
    let sandbox = library(&folders, "");
    expect![[r#"
        .claude/skills/group/one/SKILL.md:1:1: error[misplaced-skill] Claude Code will not find this skill or 1 other (`two`): the search goes only 1 folder deep. Give each skill a folder directly under `.claude/skills`.
        extra/tools/pin/SKILL.md:1:1: info[skipped-by-installer] `npx skills` does not offer this skill or 1 other (`tag`): that is not a place where it looks. To publish a skill, put it under `skills/` at the root.
        skills/a/b/c/s01/SKILL.md:1:1: info[skipped-by-installer] `npx skills` does not offer this skill or 13 others (`s02`, `s03`, `s04`, `s05`, `s06` and 8 more): it looks only three folders deep in `skills/`. Use fewer levels.
    "#]].assert_eq(&sandbox.findings());
    let chosen = sandbox.run(&["check", "--format", "concise", "--target", "installer"]).stdout;
    assert_eq!(chosen.matches("warning[skipped-by-installer]").count(), 2, "{chosen}");
}

#[test]
fn context_shows_what_the_installer_offers() {
    let sandbox = library(&["skills/found", "skills/a/b/c/deep"], "");
    sandbox.write("skills/bare/SKILL.md", "---\ndescription: Has no name.\n---\n");
    expect![[r#"
        `npx skills` 1.7.4 offers 1 skill

        Skill  Status     Path
        found  listed     skills/found/SKILL.md
        bare   dropped    skills/bare/SKILL.md        it has no `name`
        deep   not found  skills/a/b/c/deep/SKILL.md  it looks only three folders deep in `skills/`
    "#]]
    .assert_eq(&sandbox.run(&["context", "--agent", "installer"]).stdout);
}
