//! What is told without parsing the Markdown is what parsing it gives.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::links::may_have_local;
use crate::syntax::{Encoding, Markdown, Source, Span};
use crate::vfs::Snapshot;
use crate::workspace::{Document, Project};

const FILES: [&str; 5] = [
    "skills/a/SKILL.md",
    "skills/a/notes.md",
    "skills/a/references/rates.md",
    "skills/a/scripts/weigh.sh",
    ".claude/skills/b/SKILL.md",
];
#[rustfmt::skip]
const PATHS: [&str; 14] = [
    "references/rates.md", "references/Rates.md", "references/lots.md", "@references/lots.md",
    "rates.md", "lots.md", "scripts/weigh", "scripts/Weigh.sh", "scripts/lots.sh", "References",
    "src/lots.ts", "../b/lots.md", "${CLAUDE_SKILL_DIR}/lots.md", "references/.../lots.md",
];
#[rustfmt::skip]
const SENTENCES: [&str; 7] = [
    "See `PATH`.", "Read PATH first.", "- `PATH`: the lots\n- `notes.md`: the rest", "[PATH](PATH)",
    "[the lots](PATH), or read `PATH`", "```sh\nbash PATH\n```", "Call `PATH()`.",
];

#[test]
fn no_missing_path_is_passed_by() {
    let scratch = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(scratch.path()).unwrap();
    let empty = Arc::new(Source::default());
    let buffers = FILES.map(|path| (root.join(path), Some(Arc::clone(&empty))));
    let files = Snapshot::default().reaching(&root).with_buffers(buffers);
    let project = Project::new(&root, Arc::default(), files).indexed(std::slice::from_ref(&root));
    let (mut missing, mut sound) = (0, 0);
    for file in project.index.files() {
        for text in SENTENCES.iter().flat_map(|it| PATHS.map(|path| it.replace("PATH", path))) {
            let source = Arc::new(Source::new(text, Encoding::Utf8));
            let document = Document::new(&file.path, (*file.role).clone(), source);
            let alone: Vec<Span> =
                document.missing_paths(&project).iter().map(|to| to.span).collect();
            let all = document.file_references(&project).iter();
            let among_all = all.filter(|to| to.is_missing_path()).map(|to| to.span);
            assert_eq!(alone, among_all.collect::<Vec<_>>(), "{}", document.text());
            *if alone.is_empty() { &mut sound } else { &mut missing } += 1;
        }
    }
    assert!(missing > 20 && sound > 20, "{missing} texts have a missing path, and {sound} none");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_link_definition_is_passed_by(
        text in r#"([ \t\n\r\x0c>*+|#a\\\[\]"-]|1\. |2\) |<!---->|\[a\]: b|\]: b){0,10}"#
    ) {
        prop_assert!(may_have_local(&text) || Markdown::parse(&text, 0).links.is_empty());
    }
}
