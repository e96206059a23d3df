//! The `search` and `show` commands.

use crate::support::{Sandbox, items, skill, text};

#[test]
fn search_goes_by_stems_accents_and_unspaced_scripts() {
    let sandbox = Sandbox::new("");
    for (name, description, body) in [
        ("billing", "Sends invoices and chases payments.", "Dunning letters."),
        ("cv", "Polishes a résumé.", ""),
        ("notes", "根据拉取请求起草发布说明", ""),
        ("honyaku", "日本語の文章を翻訳します", ""),
        ("secret", "Sends invoices.\ndisable-model-invocation: true", ""),
    ] {
        sandbox.write(
            &format!("skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n{body}\n"),
        );
    }
    let found = |query| {
        items(&sandbox.json(&["search", query])["results"])
            .iter()
            .map(|result| text(&result["name"]).to_owned())
            .collect::<Vec<_>>()
    };
    for (query, expected) in [
        ("INVOICING", "billing"),
        ("dunning", "billing"),
        ("resume", "cv"),
        ("帮我写发布说明", "notes"),
        ("これを翻訳して", "honyaku"),
    ] {
        assert_eq!(found(query), [expected], "{query}");
    }
    assert!(found("zebra").is_empty());
    assert_eq!(
        items(&sandbox.json(&["search", "a invoice", "skills", "--limit", "1"])["results"]).len(),
        1
    );
}

pub(crate) fn long_skill() -> Sandbox {
    let body = format!(
        "# Guide\n\nFirst.\n\n## Short\n\nTwo.\n\n### Inner\n\nThree.\n\n## Long 😀\n\n{}\n## \
         It's last\n\nFour.\n",
        "A line of 😀 text.\n".repeat(1000)
    );
    Sandbox::new(&format!(
        "@@ skills/guide/SKILL.md @@\n{}@@ skills/guide/references/a.md @@\n# A\n\n## \
         B\n\nFive.\n@@ secret.txt @@\nSecret.\n",
        skill("guide", &body)
    ))
}

#[test]
fn show_prints_a_section_or_a_file() {
    let sandbox = long_skill();
    assert_eq!(
        sandbox.run(&["show", "guide", "--section", "short"]).stdout,
        "## Short\n\nTwo.\n\n### Inner\n\nThree.\n\n"
    );
    let output = sandbox.run(&[
        "show",
        "guide",
        "--file",
        "references/a.md",
        "--section",
        "## B",
        "--stats",
    ]);
    assert_eq!(
        (&*output.stdout, &*output.stderr),
        ("## B\n\nFive.\n", "12 characters, 12 bytes, 5 tokens (o200k)\n")
    );
    for (arguments, expected) in [
        (&["gide"][..], "`guide`"),
        (&["guide", "--section", "none"], "Short"),
        (&["guide", "--file", "references/b.md"], "references/a.md"),
        (&["guide", "--part", "9"], "1 to 2"),
    ] {
        let output = sandbox.run(&[&["show"], arguments].concat());
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
}

#[test]
fn over_the_budget_each_way_of_fetching_works_and_loses_nothing() {
    let sandbox = long_skill();
    let whole = sandbox.run(&["show", "guide", "--max-chars", "99999"]).stdout;
    assert!(whole.starts_with("# Guide"));
    let refusal = sandbox.run(&["show", "guide"]);
    assert!(
        refusal.code == 1
            && refusal.stdout.is_empty()
            && refusal.stderr.contains("'Long 😀' --part 1  (18,012 characters)"),
        "{}",
        refusal.stderr
    );
    let in_parts = |section: &[&str]| -> String {
        let parts = (1..).map(|part| {
            sandbox.run(&[&["show", "guide", "--part", &part.to_string()], section].concat())
        });
        parts
            .take_while(|part| part.code == 0)
            .map(|part| part.stdout)
            .inspect(|part| assert!(part.chars().count() <= 12_000))
            .collect()
    };
    let sections = refusal.stderr.lines().filter_map(|line| line.split('\'').nth(1));
    assert_eq!(
        sections.map(|section| in_parts(&["--section", section])).collect::<String>(),
        whole
    );
    assert_eq!(in_parts(&[]), whole);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_skill_is_shown() {
    let sandbox = long_skill();
    sandbox.link("skills/guide/leak.md", "../../secret.txt");
    sandbox.link("skills/guide/up", "../..");
    for file in [
        "../../secret.txt",
        sandbox.path("secret.txt").to_str().unwrap(),
        "leak.md",
        "up/secret.txt",
        "up/gone.txt",
    ] {
        let output = sandbox.run(&["show", "guide", "--file", file]);
        assert!(
            output.code == 2 && output.stdout.is_empty() && output.stderr.contains("outside"),
            "{file}: {}",
            output.stderr
        );
    }
}

#[test]
fn secrets_in_a_skills_folder_are_not_shown() {
    let sandbox = long_skill();
    let key = format!("-----BEGIN {0}-----\nAAAA\n-----END {0}-----\n", "RSA PRIVATE KEY");
    for (file, content, code) in [
        (".env.local", "A=1", 2),
        ("config/Prod.ENV", "A=1", 2),
        (".envrc", "A=1", 2),
        ("id_ed25519", "A", 2),
        ("tls/server.pem", "A", 2),
        ("deploy", &key, 2),
        (".env.example", "A=", 0),
        ("references/secrets.md", &key, 0),
    ] {
        sandbox.write(&format!("skills/guide/{file}"), content);
        let output = sandbox.run(&["show", "guide", "--file", file]);
        assert_eq!((output.code, output.stdout.is_empty()), (code, code == 2), "{file}");
    }
}
