//! No safe fix, rename or move adds an error or a warning.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::properties::draw;
use crate::support::{Sandbox, items, text};

const HOMES: [&[&str]; 4] = [
    &["skills"],
    &[".claude/skills"],
    &[".agents/skills", ".claude/skills"],
    &["skills", ".claude/skills"],
];
const IN_SKILLS: [&str; 9] = [
    "It costs $25 a month.",
    "Open ${file}.",
    "Read [the guide](references/guide.md#setup).",
    "Read [the guide](References/Guide.md).",
    "- `references/guide.md`: the steps",
    "Then use the `stock-count` skill, or /notes.",
    "See [the other](../stock-count/SKILL.md#details).",
    "Go [back](#details) or [on](#end).",
    "Check `../../docs/ops.md`.",
];
const IN_INSTRUCTIONS: [&str; 8] = [
    "Read [the manual](docs/ops.md#deploy).",
    "Edit `docs/ops.md` and `scripts/build.sh`.",
    "- `scripts/build.sh`: builds it",
    "- `scripts/generated.sh`: made by the build",
    "Use the `stock-count` skill, or /notes.",
    "Ask @ops first.",
    "Go [on](#end).",
    "Run `npm run lint`.",
];
const TITLES: [&str; 6] =
    ["Details", "Café über notes", "部署", "Compact", "2024", "In `docs/`: what, why #1"];

#[derive(Debug)]
struct Case {
    /// The first has the skills, and any other has copies or links.
    homes: &'static [&'static str],
    is_linked: bool,
    instructions: &'static str,
    /// The flags of a menu, if there is one.
    menu: Option<&'static [&'static str]>,
    /// Before the section that moves, and in it.
    skill_lines: [Vec<&'static str>; 2],
    instruction_lines: [Vec<&'static str>; 2],
    title: &'static str,
    new_name: &'static str,
}

fn case() -> impl Strategy<Value = Case> {
    let parts = |all: &[&'static str]| [(); 2].map(|()| subsequence(all.to_vec(), 1..4));
    let menus: Vec<Option<&[&str]>> = vec![
        None,
        Some(&[]),
        Some(&["--loader", "mcp"]),
        Some(&["--undescribed-by", "claude-code"]),
    ];
    let layout = (select(&HOMES[..]), any::<bool>(), select(&["AGENTS.md", "CLAUDE.md"][..]));
    let names = (select(&TITLES[..]), select(&["tally", "a-b", "café", "2024", "init"][..]));
    (layout, select(menus), parts(&IN_SKILLS), parts(&IN_INSTRUCTIONS), names).prop_map(
        |((homes, is_linked, instructions), menu, skill_lines, instruction_lines, names)| Case {
            homes,
            is_linked: is_linked && cfg!(unix),
            instructions,
            menu,
            skill_lines,
            instruction_lines,
            title: names.0,
            new_name: names.1,
        },
    )
}

impl Case {
    fn project(&self) -> Sandbox {
        let sandbox = Sandbox::new(
            "@@ docs/ops.md @@\n# Deploy\n@@ scripts/build.sh @@\ntrue\n@@ package.json @@\n\
             {\"scripts\": {\"lint\": \"x\"}}\n@@ .github/copilot-instructions.md @@\nBe brief.\n",
        );
        let body = |[before, inside]: &[Vec<&str>; 2], title: &str| {
            let (before, inside) = (before.join("\n\n"), inside.join("\n\n"));
            format!("{before}\n\n## {title}\n\n{inside}\n\n## End\n\nDone.\n")
        };
        for (name, topic) in [("notes", "Drafts release notes"), ("stock-count", "Counts crates")] {
            let header =
                format!("---\nname: {name}\ndescription: {topic}.\narguments: [file]\n---\n");
            for home in self.homes {
                let folder = format!("{home}/{name}");
                if self.is_linked && *home != self.homes[0] {
                    sandbox.link(&folder, &format!("../../{}/{name}", self.homes[0]));
                    continue;
                }
                let text = header.clone() + &body(&self.skill_lines, "Details");
                sandbox.write(&format!("{folder}/SKILL.md"), text);
                sandbox.write(&format!("{folder}/references/guide.md"), "# Setup\n");
            }
        }
        sandbox.write(self.instructions, body(&self.instruction_lines, self.title));
        if let Some(flags) = self.menu {
            assert_eq!(sandbox.run(&[&["menu", "--write"], flags].concat()).code, 0);
        }
        sandbox
    }
}

/// The errors and warnings by rule. They are not compared by place, since text moves.
fn faults(sandbox: &Sandbox) -> BTreeMap<String, Vec<String>> {
    let mut faults: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for found in items(&sandbox.json(&["check"])["findings"]) {
        if matches!(text(&found["severity"]), "error" | "warning") {
            let place = format!("{}: {}", found["path"], found["message"]);
            faults.entry(text(&found["rule"]).to_owned()).or_default().push(place);
        }
    }
    faults
}

#[test]
fn no_safe_fix_rename_or_move_adds_a_fault() {
    let (mut added, mut changes) = (Vec::new(), [0; 5]);
    for case in draw(16, &case()) {
        let (skill, file) = (format!("{}/stock-count", case.homes[0]), case.instructions);
        let commands: [&[&str]; 5] = [
            &["check", "--fix"],
            &["rename", "stock-count", case.new_name],
            &["move-section", &skill, "Details"],
            &["move-section", file, case.title],
            &["move-section", file, case.title, "--paths", "docs/**"],
        ];
        let before = faults(&case.project());
        for (command, changed) in commands.into_iter().zip(&mut changes) {
            let sandbox = case.project();
            let files = sandbox.snapshot();
            sandbox.run(command);
            *changed += usize::from(sandbox.snapshot() != files);
            for (rule, places) in faults(&sandbox) {
                // One finding may stand for several lines, which a move can put in two files.
                let parts = if command[0] == "move-section" { 2 } else { 1 };
                if places.len() > parts * before.get(&rule).map_or(0, Vec::len) {
                    added.push(format!("{command:?} adds {rule}: {places:?}\n{case:?}"));
                }
            }
        }
    }
    assert!(added.is_empty(), "{}", added.join("\n\n"));
    assert!(changes.iter().all(|&count| count >= 3), "too few commands changed files: {changes:?}");
}
