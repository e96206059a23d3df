//! `check --base`, in real git repositories.

use expect_test::expect;

use crate::support::{Sandbox, skill};

const INSTRUCTIONS: &str = "\
Settings are in `config/orchard.yaml`, and nothing ever writes `src/rates.ts`.

Run `npm run lint`, then the `stock-count` skill.

See [an old fault](docs/gone.md).
";

fn project() -> Sandbox {
    let sandbox = Sandbox::without_repository();
    sandbox.write("AGENTS.md", INSTRUCTIONS);
    sandbox.write("config/orchard.yaml", "trees: 12\n");
    sandbox.write("src/rates.ts", "export const rate = 3;\n");
    sandbox.write("package.json", r#"{"scripts": {"lint": "a", "lint:fix": "b"}}"#);
    sandbox.write(".agents/skills/stock-count/SKILL.md", skill("stock-count", ""));
    sandbox.commit(".");
    sandbox
}

fn new_findings(sandbox: &Sandbox) -> String {
    sandbox.run(&["check", "--base", "HEAD", "--only-new", "--format", "concise"]).stdout
}

#[test]
fn what_a_change_removes_is_a_warning_whatever_the_sentence_says() {
    let sandbox = project();
    assert_eq!(new_findings(&sandbox), "");
    sandbox.git("", "rm -rq config src .agents");
    sandbox.write("package.json", r#"{"scripts": {"lint:fix": "b"}}"#);
    expect![[r#"
        AGENTS.md:1:18: warning[stale-path] `config/orchard.yaml` was removed by this change, so the model cannot read it. Correct the path, or remove the reference.
        AGENTS.md:1:65: warning[stale-path] `src/rates.ts` was removed by this change, so the model cannot read it. Correct the path, or remove the reference.
        AGENTS.md:3:14: warning[unknown-script] The script `lint` was removed by this change from package.json, so the command fails. Correct the command, or remove it.
        AGENTS.md:3:31: warning[unknown-skill] The skill `stock-count` was removed by this change, so the model cannot use it. Correct the name, or remove the reference.
    "#]].assert_eq(&new_findings(&sandbox));
    let all = sandbox.run(&["check", "--base", "HEAD", "--format", "concise"]);
    assert!(all.code == 1 && all.stdout.contains("`docs/gone.md` was not found"), "{}", all.stdout);
}

#[test]
fn a_line_that_has_changed_proves_nothing() {
    let sandbox = project();
    sandbox.git("", "rm -rq config");
    sandbox.write("AGENTS.md", INSTRUCTIONS.replace("are in", "were in"));
    assert_eq!(new_findings(&sandbox), "");
    // Neither line endings nor new lines above it change a line.
    sandbox.write("AGENTS.md", format!("# Notes\n\n{INSTRUCTIONS}").replace('\n', "\r\n"));
    assert!(new_findings(&sandbox).starts_with("AGENTS.md:3:18: warning[stale-path]"));
}

#[test]
fn a_file_that_git_now_ignores_may_be_absent() {
    let sandbox = project();
    sandbox.git("", "rm -rq config");
    sandbox.write(".gitignore", "config/\n");
    assert_eq!(new_findings(&sandbox), "");
}

#[test]
fn a_rename_is_the_fix_whether_or_not_git_was_told() {
    let sandbox = project();
    sandbox.git("", "mv config settings");
    std::fs::rename(sandbox.path("src/rates.ts"), sandbox.path("src/tax rates.ts")).unwrap();
    expect![[r#"
        AGENTS.md:1:18: warning[stale-path] `config/orchard.yaml` was removed by this change, so the model cannot read it. It is now `settings/orchard.yaml`.
        AGENTS.md:1:65: warning[stale-path] `src/rates.ts` was removed by this change, so the model cannot read it. It is now `src/tax rates.ts`.
    "#]].assert_eq(&new_findings(&sandbox));
    sandbox.run(&["check", "--base", "HEAD", "--fix"]);
    let fixed = INSTRUCTIONS.replace("config/", "settings/").replace("/rates", "/tax rates");
    assert_eq!(sandbox.read("AGENTS.md"), fixed);
}

#[test]
fn a_renamed_file_keeps_its_old_findings() {
    let sandbox = project();
    sandbox.git("", "mv AGENTS.md CLAUDE.md");
    assert!(!new_findings(&sandbox).contains("broken-link"));
}

#[test]
fn without_the_base_it_says_so_and_checks_all_the_same() {
    let first = Sandbox::without_repository();
    first.write("AGENTS.md", INSTRUCTIONS);
    first.git("", "init -q");
    let shallow = project();
    shallow.git("", "commit -qm More --allow-empty");
    let parent = shallow.git("", "rev-parse HEAD^");
    shallow.git("", "clone -q --no-local --depth 1 . ../clone");
    for (sandbox, base, folder, why) in [
        (&first, "HEAD", ".", "there is no commit yet"),
        (&shallow, parent.trim(), "../clone", "this shallow clone does not have it"),
    ] {
        let output = sandbox.run(&["check", "--base", base, "--only-new", folder]);
        assert!(output.stderr.contains(why), "{}", output.stderr);
        assert!(output.code == 1 && output.stdout.contains("broken-link"), "{}", output.stdout);
    }
    assert_eq!(shallow.run(&["check", "--base", "mian"]).code, 2);
}
