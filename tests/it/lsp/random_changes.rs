//! After any changes, on disk and in buffers, the server shows what a fresh `check` finds.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::client::Client;
use crate::support::{Sandbox, items, text};

const FOLDERS: [&str; 7] =
    ["skills/alpha", "skills/beta", "skills/gamma", ".claude/skills/alpha", "docs", "pkg", "build"];
const DOCUMENTS: [&str; 12] = [
    "skills/alpha/SKILL.md",
    "skills/alpha/references/guide.md",
    "skills/beta/SKILL.md",
    "skills/gamma/SKILL.md",
    ".claude/skills/alpha/SKILL.md",
    ".claude/agents/helper.md",
    "AGENTS.md",
    "CLAUDE.md",
    "TEAM.md",
    "pkg/AGENTS.md",
    "pkg/CLAUDE.md",
    "docs/guide.md",
];
const LINES: [&str; 16] = [
    "# Setup",
    "# Usage",
    "See [the guide](references/guide.md#setup).",
    "See [the guide](../../docs/guide.md#usage).",
    "See [the guide](docs/guide.md#setup).",
    "See [the output](build/out.md#setup).",
    "See [beta](../beta/SKILL.md).",
    "Run `scripts/Deploy.sh`.",
    "Run `npm run lint`.",
    "Read `pkg/main.ts` first.",
    "Use the `beta` skill.",
    "Use the `gama` skill.",
    "@AGENTS.md",
    "@docs/guide.md",
    "@package.json",
    "<!-- skill-lsp:menu:start -->\n<!-- skill-lsp:menu:end -->",
];
const OTHERS: [(&str, &[&str]); 9] = [
    (".gitignore", &["build\n", "*.ts\n", "pkg/deep\n"]),
    ("skill-lsp.toml", &["", "rules.broken-link = \"error\"\n", "budgets.startup-tokens = 40\n"]),
    (
        ".codex/config.toml",
        &[
            "project_doc_max_bytes = 60\n",
            "project_doc_fallback_filenames = [\"TEAM.md\"]\n",
            "model = x\n",
        ],
    ),
    (".claude-plugin/plugin.json", &["{\"name\": \"kit\"}\n"]),
    ("package.json", &["{\"scripts\": {\"lint\": \"x\"}}\n", "{\"scripts\": {\"test\": \"x\"}}\n"]),
    ("skills/alpha/scripts/deploy.sh", &["true\n"]),
    ("build/out.md", &["# Setup\n", "# Other\n"]),
    ("pkg/main.ts", &[""]),
    ("pkg/deep/main.ts", &[""]),
];

const PROBE: &str = ".claude/commands/probe.md";
const PROBE_TARGET: &str = ".claude/commands/probe.png";

struct Dice(TestRng);

#[test]
fn the_server_agrees_with_a_fresh_check() {
    let mut findings = BTreeSet::new();
    for seed in 0..12 {
        let mut dice = Dice(TestRng::from_seed(RngAlgorithm::XorShift, &[seed + 1; 16]));
        let sandbox = Sandbox::new("@@ GEMINI.md @@\nBe brief.\n");
        sandbox.write(PROBE, "---\ndescription: Probes.\n---\nSee [it](probe.png).\n");
        sandbox.write(PROBE_TARGET, "");
        for path in DOCUMENTS {
            sandbox.write(path, dice.document(path));
        }
        let mut client = Client::start(&sandbox);
        for round in 0..6 {
            for _ in 0..4 {
                dice.change(&mut client);
            }
            let wanted = checked_afresh(&client);
            assert_eq!(settled_findings(&mut client), wanted, "seed {seed}, round {round}");
            findings.extend(wanted);
        }
    }
    assert!(findings.len() > 50, "only {} findings were compared", findings.len());
}

/// What the server shows once it has dealt with every change so far. Events on disk arrive in order,
/// and a pass starts only when the one before it has ended. So a finding that nothing else depends
/// on is made to come and go: its first round follows all events, and its second all passes.
fn settled_findings(client: &mut Client<'_>) -> BTreeSet<String> {
    client.request("workspace/symbol", &serde_json::json!({"query": "?"}));
    for _ in 0..2 {
        fs::remove_file(client.sandbox.path(PROBE_TARGET)).unwrap();
        client.await_rules(PROBE, &["broken-link"]);
        client.sandbox.write(PROBE_TARGET, "");
        client.await_rules(PROBE, &[]);
    }
    client.findings()
}

fn checked_afresh(client: &Client<'_>) -> BTreeSet<String> {
    let copy = Sandbox::new("");
    for (path, bytes) in client.sandbox.snapshot() {
        copy.write(path.strip_prefix(&client.sandbox.root).unwrap().to_str().unwrap(), bytes);
    }
    for folder in FOLDERS.iter().chain(&[
        "skills/alpha/references",
        "skills/alpha/scripts",
        "pkg/deep",
        ".claude/agents",
        ".claude/skills",
        "skills",
        ".claude-plugin",
        ".codex",
    ]) {
        if client.sandbox.path(folder).is_dir() {
            fs::create_dir_all(copy.path(folder)).unwrap();
        }
    }
    for (path, text) in &client.buffers {
        copy.write(path, text);
    }
    let report = copy.json(&["check"]);
    let describe = |found: &serde_json::Value| {
        format!(
            "{}:{}: {} {}",
            text(&found["path"]),
            found["line"],
            found["rule"],
            found["message"]
        )
    };
    items(&report["findings"]).iter().map(describe).collect()
}

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())]
    }

    fn document(&mut self, path: &str) -> String {
        let name = self.pick(&["alpha", "beta", "gamma"]);
        let description = self.pick(&["Drafts release notes.", "Sorts the inbox."]);
        let header = match path {
            _ if path.ends_with("SKILL.md") => {
                format!("---\nname: {name}\ndescription: {description}\n---\n")
            }
            ".claude/agents/helper.md" => {
                format!("---\nname: helper\ndescription: Helps.\nskills: [{name}]\n---\n")
            }
            _ => String::new(),
        };
        header + &[(); 4].map(|()| self.pick(&LINES)).join("\n\n") + "\n"
    }

    fn change(&mut self, client: &mut Client<'_>) {
        let (sandbox, path) = (client.sandbox, self.pick(&DOCUMENTS));
        let (text, (other, contents)) = (self.document(path), self.pick(&OTHERS));
        // What a tab of a deleted file means is tested apart.
        let mut close_under = |gone: &str| {
            let open = client.buffers.keys().filter(|open| open.starts_with(gone)).cloned();
            open.collect::<Vec<_>>().iter().for_each(|open| client.close(open));
        };
        match self.0.random_range(0..12) {
            0 | 1 => sandbox.write(path, text),
            2 => {
                close_under(path);
                _ = fs::remove_file(sandbox.path(path));
            }
            3 | 4 => sandbox.write(other, self.pick(contents)),
            5 => _ = fs::remove_file(sandbox.path(other)),
            6 => {
                let (from, to) = (self.pick(&FOLDERS), self.pick(&FOLDERS));
                close_under(from);
                close_under(to);
                _ = fs::remove_dir_all(sandbox.path(to));
                _ = fs::rename(sandbox.path(from), sandbox.path(to));
            }
            7 => close_under(path),
            _ if client.buffers.contains_key(path) => {
                client.replace(path, &client.text(path), &text);
            }
            _ => client.open_with(path, &text),
        }
    }
}
