//! The check that answers a file as it opens does not wait for the rest of a library.

use std::sync::Arc;

use super::{CheckMode, ProjectFindings, check};
use crate::syntax::{Encoding, Source};
use crate::vfs::{LocalDisk, Snapshot};
use crate::workspace::{Project, Severity};

#[test]
fn an_open_skill_is_checked_without_reading_another() {
    let scratch = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(scratch.path()).unwrap();
    let skill = |name: &str, description: &str| {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n[More](gone.md)\n");
        let path = root.join("skills").join(name).join("SKILL.md");
        (path, Some(Arc::new(Source::new(text, Encoding::Utf8))))
    };
    let open = skill("weigh", "Weighs.");
    let disk = Snapshot::tracked(Arc::new(LocalDisk)).reaching(&root);
    let files = disk.with_buffers([open.clone(), skill("count", "Counts.")]);
    let project = Project::new(&root, Arc::default(), files.clone());

    let (checked, reads) = project
        .record(|project| check(project, &ProjectFindings::default(), &open.0, CheckMode::Editor));

    assert!(checked.unwrap().findings.iter().any(|it| it.severity > Severity::Info));
    let hold_after = |edit| reads.hold_in(&project.with_files(files.with_buffers([edit])));
    assert!(hold_after(skill("count", "Counts twice.")));
    assert!(!hold_after(skill("weigh", "Weighs twice.")));
}
