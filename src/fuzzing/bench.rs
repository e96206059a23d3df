//! A project in which one file at a time is replaced by the fuzzer's input.

use std::sync::Arc;

use tempfile::TempDir;

use crate::rules::{Action, CheckMode, ProjectFindings, check};
use crate::syntax::Source;
use crate::vfs::Snapshot;
use crate::workspace::Project;

pub(super) struct Bench {
    _folder: TempDir,
    project: Project,
    files: &'static [&'static str],
}

impl Bench {
    pub(super) fn new(files: &'static [&'static str]) -> Bench {
        let folder = TempDir::new().unwrap();
        for path in files.iter().map(|file| folder.path().join(file)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let project = Project::new(folder.path(), Arc::default(), Snapshot::default());
        let project = project.indexed(&[folder.path().to_owned()]);
        Bench { _folder: folder, project, files }
    }

    /// The first byte picks the file that the rest is. Every range must lie in its text.
    pub(super) fn check(&self, input: &[u8]) {
        let Some((&choice, bytes)) = input.split_first() else { return };
        let path = self.project.root.join(self.files[usize::from(choice) % self.files.len()]);
        let buffer = (path.clone(), Some(Arc::new(Source::decode(bytes))));
        let project = self.project.with_files(self.project.files.with_buffers([buffer]));
        let checked =
            check(&project, &ProjectFindings::default(), &path, CheckMode::Editor).unwrap();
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
    }
}
