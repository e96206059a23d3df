//! What .gitignore files hide, beside git itself.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::draw;
use crate::support::{Sandbox, items, text};

const FOLDERS: [&str; 9] = ["a", "a/a", "a/b", "a/b/c1", "b", "b/a", "c1", "{a,b}", "[a"];
const NAMES: &str =
    "a a b b c1 AGENTS.md * ** **/**/**/** ? c* *.md c[0-9] [!a] {a,b} [a \\[a c[[:digit:]] A";

fn gitignore() -> impl Strategy<Value = String> {
    let names = prop::collection::vec(select(NAMES.split(' ').collect::<Vec<_>>()), 1..3);
    let starts = select(&["", "", "", "/", "!", "!/", "#"][..]);
    let ends = select(&["\n", "\n", "/\n", "\r\n", "  \n", "\t\n"][..]);
    let line = (starts, names, ends)
        .prop_map(|(start, names, end)| format!("{start}{}{end}", names.join("/")));
    prop::collection::vec(line, 0..5).prop_map(|lines| lines.concat())
}

#[test]
fn the_files_that_git_sees_are_checked() {
    let sandbox = Sandbox::without_repository();
    sandbox.git("", "init -q");
    sandbox.git("", "config core.ignoreCase false");
    let cases = draw(200, &(gitignore(), gitignore()));
    for (case, (outer, inner)) in cases.iter().enumerate() {
        sandbox.write(&format!("{case}/.gitignore"), outer);
        sandbox.write(&format!("{case}/a/.gitignore"), inner);
        for folder in FOLDERS {
            sandbox.write(&format!("{case}/{folder}/AGENTS.md"), "[Setup](#gone)\n");
        }
    }
    let listed = sandbox.git("", "ls-files --others --exclude-standard -z");
    let seen: BTreeSet<&str> = listed.split('\0').filter(|path| path.ends_with(".md")).collect();
    let report = sandbox.json(&["check", "--target", "codex"]);
    let checked = items(&report["findings"]).iter().map(|finding| text(&finding["path"])).collect();

    let differing: Vec<_> = seen.symmetric_difference(&checked).collect();
    let case = |path: &str| &cases[path.split('/').next().unwrap().parse::<usize>().unwrap()];
    assert!(differing.is_empty(), "{differing:?} with {:?}", case(differing[0]));
    assert!((500..1_500).contains(&seen.len()), "{}", seen.len());
}

#[test]
fn a_pattern_with_many_wildcards_does_not_stop_the_run() {
    let sandbox = Sandbox::new("");
    let patterns = ["*a", "**/a/", "**/*a*/", "**/", "?*"].map(|part| part.repeat(24) + "b\n");
    sandbox.write(".gitignore", patterns.concat());
    sandbox.write(&format!("{}{}/AGENTS.md", "a/".repeat(40), "a".repeat(60)), "Be brief.\n");
    assert_eq!(sandbox.json(&["check"])["files"], 1);
}

#[test]
fn exclude_takes_braces_and_a_negation_below_a_folder() {
    let sandbox =
        Sandbox::new("@@ skill-lsp.toml @@\nexclude = ['./{old,older}/', 'kit/*', '!kit/kept']\n");
    for folder in ["old", "older", "new/old", "kit/other", "kit/kept"] {
        sandbox.write(&format!("{folder}/AGENTS.md"), "See [this](gone.md).\n");
    }
    let findings = sandbox.findings();
    let files: Vec<_> = findings.lines().filter_map(|line| line.split(':').next()).collect();
    assert_eq!(files, ["kit/kept/AGENTS.md", "new/old/AGENTS.md"]);
}
