//! Frontmatter whose fate hangs on line ends, tabs and control characters.

use crate::support::{Sandbox, items, text};

#[test]
fn line_ends_are_named_where_they_defeat_a_repair() {
    let sandbox = Sandbox::new("");
    let mut said = Vec::new();
    for newline in ["\n", "\r\n"] {
        sandbox.write(
            ".claude/skills/a/SKILL.md",
            "---\ndescription: [x] text\n---\n".replace('\n', newline),
        );
        let report = sandbox.json(&["check"]);
        let finding = &report["findings"][0];
        said.push((finding["severity"] == "error", text(&finding["message"]).contains("CRLF")));
    }
    assert_eq!(said, [(false, false), (true, true)]);
}

#[test]
fn a_quote_in_the_wrong_encoding_is_named_with_what_it_costs() {
    for value in [
        "Says â€œgoâ€\u{9d} to all.",
        "\"Says â€œgoâ€\u{9d} to all.\"",
        ">\n  Says â€œgoâ€\u{9d} to all.",
    ] {
        let sandbox = Sandbox::new("");
        let skill = format!("---\nname: a\ndescription: {value}\n---\n");
        sandbox.write(".claude/skills/a/SKILL.md", &skill);
        let found = sandbox.findings();
        let effect = "U+009D, so Claude Code lists none of the words after it. Retype";
        assert!(found.contains("warning[invalid-syntax]") && found.contains(effect), "{found}");
        let listed = &sandbox.json(&["context", "--agent", "claude-code"])["skills"][0];
        assert_eq!([&listed["description"], &listed["fate"]], ["Says â€œgoâ€", "cut"]);

        sandbox.write(".agents/skills/a/SKILL.md", &skill);
        let found = sandbox.findings();
        assert!(found.contains("U+009D, so Codex"), "{found}");
    }
}

#[test]
fn a_tab_on_a_blank_line_is_named_where_it_costs_a_subagent() {
    let subagent = |model: &str, blank: &str| {
        format!(
            "---\nname: a\ndescription: >\n  Sorts things.\nmodel: {model}\n{blank}\n---\nSort.\n"
        )
    };
    let (sandbox, path) = (Sandbox::new(""), ".claude/agents/a.md");
    sandbox.write(path, subagent("opus", "\t"));
    assert_eq!(sandbox.findings(), "");

    sandbox.write(path, subagent("\"opus\"", "\t"));
    let found = sandbox.findings();
    let said = "6:1: error[skill-dropped] This line is indented with a tab, so Claude Code drops";
    assert!(found.contains(said), "{found}");
    sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(sandbox.read(path), subagent("\"opus\"", "  "));
}

#[test]
fn a_subagent_of_over_a_mebibyte_is_dropped() {
    let head = "---\nname: a\ndescription: Sorts things.\n---\n";
    for path in [".claude/agents/a.md", "agents/a.md"] {
        let sandbox = Sandbox::new("");
        sandbox.write(".claude-plugin/plugin.json", r#"{"name": "orchard"}"#);
        let of_size = |bytes: usize| head.to_owned() + &"\n".repeat(bytes - head.len());
        sandbox.write(path, of_size(1 << 20));
        assert_eq!(sandbox.findings(), "");

        sandbox.write(path, of_size((1 << 20) + 1));
        let found = sandbox.findings();
        let said = "error[skill-dropped] It is over 1,048,576 bytes, so Claude Code drops";
        assert!(found.contains(said), "{found}");
    }
}

#[test]
fn typos_that_an_agent_forgives_are_followed_up_to_a_limit() {
    let is_listed = [16, 17].map(|typos| {
        let sandbox = Sandbox::new("");
        let list = ", a,".repeat(typos);
        let skill = format!("---\nname: a\ndescription: Sorts.\ntags: [{list}]\n---\n");
        sandbox.write(".opencode/skills/a/SKILL.md", skill);
        let report = sandbox.json(&["context", "--agent", "opencode"]);
        items(&report["skills"]).iter().any(|skill| skill["name"] == "a" && skill["listed"] == true)
    });
    assert_eq!(is_listed, [true, false]);
}

#[test]
fn a_control_character_before_a_key_is_named() {
    let sandbox = Sandbox::new("");
    sandbox.write("a/SKILL.md", "---\nname: a\n\u{1b}[1mdescription: Counts stock.\n---\n");
    assert!(
        sandbox
            .findings()
            .contains("3:1: error[invalid-syntax] This line has the control character U+001B")
    );
}
