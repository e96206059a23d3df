//! Every rule, and so the scanners for references, menu markers and suppression comments.

#![no_main]

use std::sync::{Arc, LazyLock};

use skill_lsp::fuzzing::{Action, Audience, Project, Snapshot, Source, Survey, check};
use tempfile::TempDir;

/// The first byte of the input picks the file that the rest is.
const FILES: [&str; 10] = [
    "skills/release-notes/SKILL.md",
    "skills/release-notes/references/style.md",
    "skills/release-notes/agents/openai.yaml",
    ".claude/skills/stock-count/SKILL.md",
    ".claude/agents/reviewer.md",
    ".claude/settings.json",
    ".cursor/rules/style.mdc",
    ".mcp.json",
    "AGENTS.md",
    "CLAUDE.md",
];

static PROJECT: LazyLock<(TempDir, Project)> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    for path in FILES.map(|file| folder.path().join(file)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "").unwrap();
    }
    let project = Project::new(folder.path(), Arc::default(), Snapshot::default());
    let project = project.indexed(&[folder.path().to_owned()]);
    (folder, project)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let project = &PROJECT.1;
    let path = project.root.join(FILES[usize::from(choice) % FILES.len()]);
    let buffer = (path.clone(), Some(Arc::new(Source::decode(bytes))));
    let project = project.with_files(project.files.with_buffers([buffer]));
    let checked = check(&project, &Survey::default(), &path, Audience::Editor).unwrap();
    for finding in &checked.findings {
        let edits = finding.fix.iter().flat_map(|fix| match &fix.action {
            Action::Edit(edits) => &edits[..],
            _ => &[],
        });
        for span in edits.map(|edit| edit.span).chain([finding.span]) {
            let is_valid = checked.source.text().get(span.start..span.end).is_some();
            assert!(is_valid, "{}: {span:?}", finding.rule.name);
        }
    }
});
