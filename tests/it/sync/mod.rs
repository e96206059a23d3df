//! `skill-lsp sync`, and the rules whose advice comes from it.

mod advice;
mod layouts;
mod prefer;

use crate::support::{Sandbox, items, skill, text};

const AGENTS: [&str; 5] = ["claude-code", "codex", "opencode", "gemini", "copilot"];
const SHARED: &str = "Run the whole test suite before every commit, and never push while it fails.\n\n\
                      Keep each pull request to one change, and say in its body why it is needed.\n\n";

fn project(targets: &[&str], fixture: &str) -> Sandbox {
    let sandbox = Sandbox::new(fixture);
    sandbox.write("skill-lsp.toml", format!("targets = {targets:?}\n"));
    sandbox
}

fn link(sandbox: &Sandbox, path: &str) -> Option<String> {
    let target = std::fs::read_link(sandbox.path(path)).ok()?;
    Some(target.to_str().unwrap().replace('\\', "/"))
}

/// Writes, and requires that a second run changes nothing and that `check` has no new fault.
fn sync(sandbox: &Sandbox, flags: &[&str]) -> String {
    let faults = || sandbox.findings().lines().filter(|line| !line.contains(" info[")).count();
    let (before, output) = (faults(), sandbox.run(&[&["sync", "--write"], flags].concat()));
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    let (files, again) = (sandbox.snapshot(), sandbox.run(&[&["sync", "--write"], flags].concat()));
    assert!(again.stderr.contains("Nothing had to change"), "{}{}", again.stdout, again.stderr);
    assert_eq!(sandbox.snapshot(), files);
    assert_eq!(sandbox.run(&[&["sync", "--check"], flags].concat()).code, 0);
    assert!(faults() <= before, "{}", sandbox.findings());
    output.stdout
}

/// How often an agent that is started in `folder` is sent `words`, and lists the skill of that name.
fn times(sandbox: &Sandbox, agent: &str, folder: &str, words: &str) -> usize {
    let plan = sandbox.json(&["context", folder, "--agent", agent, "--no-home"]);
    let files = items(&plan["instructions"])
        .iter()
        .filter(|it| it["text"].as_str().is_some_and(|it| it.contains(words)));
    let is_listed = |it: &&serde_json::Value| {
        it["name"] == words && ["listed", "name only"].contains(&text(&it["fate"]))
    };
    files.count() + items(&plan["skills"]).iter().filter(is_listed).count()
}

fn assert_once(sandbox: &Sandbox, agents: &[&str], folder: &str, all: &[&str]) {
    for (agent, words) in
        agents.iter().flat_map(|agent| all.iter().map(move |words| (agent, words)))
    {
        assert_eq!(times(sandbox, agent, folder, words), 1, "{agent} in {folder}: {words}");
    }
}

fn with_two_skills(targets: &[&str]) -> Sandbox {
    let [prune, graft] = ["prune", "graft"].map(|name| skill(name, "Cut cleanly.\n"));
    project(
        targets,
        &format!(
            "@@ CLAUDE.md @@\nWeigh in grams.\n@@ .claude/skills/prune/SKILL.md @@\n{prune}@@ .claude/skills/graft/SKILL.md @@\n{graft}"
        ),
    )
}
