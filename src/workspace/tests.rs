//! What is looked up in an index is what a search of every file gives.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Document, Project};
use crate::syntax::{Encoding, Source};
use crate::vfs::{LocalDisk, Snapshot};

const FOLDERS: [&str; 4] = ["src", "Src", "src-old", "a.ts"];
const FILES: [&str; 2] = ["index.ts", "b.py"];
const RULES: [(&str, &str); 2] =
    [(".claude/rules/a.md", "paths"), (".github/instructions/a.instructions.md", "applyTo")];

/// Every way to put so many of `parts` in a row.
fn rows(parts: &[&str], length: usize) -> Vec<String> {
    let longer = |rows: Vec<String>, _| {
        rows.iter().flat_map(|row| parts.iter().map(move |part| format!("{row}/{part}"))).collect()
    };
    (1..length).fold(parts.iter().map(|&part| part.to_owned()).collect(), longer)
}

/// Two thirds of the files that could be up to four folders deep.
fn project(disk: &Snapshot) -> (tempfile::TempDir, Project, Vec<PathBuf>) {
    let scratch = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(scratch.path()).unwrap();
    let folders = (1..=4).flat_map(|depth| rows(&FOLDERS, depth));
    let all = folders.flat_map(|folder| FILES.map(|name| format!("{folder}/{name}")));
    let some = all.enumerate().filter(|(number, _)| number % 3 > 0).map(|(_, path)| path);
    let paths = some.chain(RULES.map(|(path, _)| path.to_owned()));
    let paths: Vec<PathBuf> = paths.map(|path| root.join(path).components().collect()).collect();
    let empty = Arc::new(Source::default());
    let buffers = paths.iter().map(|path| (path.clone(), Some(Arc::clone(&empty))));
    let files = disk.reaching(&root).with_buffers(buffers);
    (scratch, Project::new(&root, Arc::default(), files).indexed(&[root]), paths)
}

#[test]
fn endings_find_what_ends_so() {
    compare_endings(&Snapshot::default());
    compare_endings(&Snapshot::tracked(Arc::new(LocalDisk)));
}

fn compare_endings(disk: &Snapshot) {
    let (_scratch, project, paths) = project(disk);
    let everything: BTreeSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
    let parts = [&FOLDERS[..], &FILES, &["..", "gone"]].concat();
    let mut found = 0;
    for top in
        ["src", "src-old/src"].map(|top| project.root.join(top)).iter().chain([&project.root])
    {
        for ending in (1..=4).flat_map(|length| rows(&parts, length)).step_by(7) {
            let below = everything.iter().filter(|path| path.starts_with(top) && *path != top);
            let expected: BTreeSet<&Path> =
                below.copied().filter(|it| it.ends_with(&ending)).collect();
            let actual = project.files_ending_in(top, Path::new(&ending));
            assert!(actual.is_sorted() && actual.len() == expected.len(), "{ending}");
            assert!(actual.iter().all(|path| expected.contains(path.as_path())), "{ending}");
            found += actual.len();
        }
    }
    assert!(found > 500, "{found}");
}

#[test]
fn no_folder_that_a_pattern_matches_in_is_passed_by() {
    let (_scratch, project, _) = project(&Snapshot::default());
    let parts = ["SRC", "src-old", "a.ts", "b.py", "gone", "**", "{gone/x,src}", "[/s]rc", "!src"];
    let (mut matched, mut unmatched) = (0, 0);
    for (path, key) in RULES {
        let file = project.index.file(&project.root.join(path)).unwrap();
        let source = Arc::new(Source::new(format!("---\n{key}: a\n---\n"), Encoding::Utf8));
        let document = Document::new(&file.path, (*file.role).clone(), source);
        let patterns = document.patterns(&project).unwrap();
        for pattern in (1..=3).flat_map(|length| rows(&parts, length)).step_by(4) {
            let together = [&pattern, "gone/**"];
            let is_matched = patterns.matches(&project, &together).unwrap().count > 0;
            assert_eq!(patterns.match_any(&project, &together), Some(is_matched), "{pattern}");
            *if is_matched { &mut matched } else { &mut unmatched } += 1;
        }
    }
    assert!(matched > 50 && unmatched > 50, "{matched} match, and {unmatched} do not");
}
