//! A disk that ignores letter case, as on macOS and Windows, gives the findings of any other.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CheckMode, ProjectFindings, check};
use crate::syntax::Source;
use crate::vfs::{Disk, Node, Snapshot};
use crate::workspace::Project;

const FILES: [(&str, &str); 8] = [
    (".git/HEAD", ""),
    ("CLAUDE.md", "@docs/Style.md\n"),
    ("agents.md", "Be brief.\n"),
    ("docs/style.md", "Use grams.\n"),
    (
        "skills/a/SKILL.md",
        "---\nname: a\ndescription: Weighs.\n---\nRun `scripts/Weigh.sh`, and see [b](../B/notes.md).\n",
    ),
    ("skills/a/scripts/weigh.sh", ""),
    ("skills/b/skill.md", "---\nname: b\ndescription: Counts.\n---\nCount.\n"),
    ("skills/b/notes.md", "Notes.\n"),
];

struct Memory {
    files: BTreeMap<PathBuf, &'static str>,
    ignores_case: bool,
}

impl Memory {
    /// Each file at or below `path`, with the rest of its way.
    fn below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (PathBuf, &'static str)> + 'a {
        let depth = path.iter().count();
        self.files.iter().filter_map(move |(file, &text)| {
            let start: PathBuf = file.iter().take(depth).collect();
            let is_it =
                start == path || self.ignores_case && start.as_os_str().eq_ignore_ascii_case(path);
            is_it.then(|| (file.iter().skip(depth).collect(), text))
        })
    }
}

impl Disk for Memory {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let names = self.below(folder).filter_map(|(rest, _)| Some(rest.iter().next()?.to_owned()));
        Ok(names.filter_map(|name| Some((name.clone(), self.node(&folder.join(name))?))).collect())
    }

    fn node(&self, path: &Path) -> Option<Node> {
        let (rest, _) = self.below(path).next()?;
        Some(if rest.as_os_str().is_empty() { Node::File } else { Node::Folder })
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        let (_, text) = self.below(path).next().ok_or(io::ErrorKind::NotFound)?;
        Ok(Source::decode(text.as_bytes()))
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.read(path)?.text().len() as u64)
    }

    fn link_target(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::InvalidInput.into())
    }
}

fn findings(ignores_case: bool, root_as_typed: &str) -> Vec<String> {
    let top = Path::new(if cfg!(windows) { r"C:\" } else { "/" });
    let files = FILES.map(|(path, text)| (top.join("farm").join(path), text)).into();
    let root = top.join(root_as_typed);
    let files = Snapshot::of(Arc::new(Memory { files, ignores_case })).reaching(&root);
    let project = Project::new(&root, Arc::default(), files).indexed(&[root]);
    let project_findings = ProjectFindings::of(&project, CheckMode::Report);
    let mut found = Vec::new();
    for file in project.index.files() {
        let checked = check(&project, &project_findings, &file.path, CheckMode::Report);
        for finding in checked.into_iter().flat_map(|checked| checked.findings) {
            found.push(format!(
                "{} {} {}",
                project.show(&file.path),
                finding.rule.name,
                finding.message
            ));
        }
    }
    found
}

#[test]
fn letter_case_is_judged_alike_however_the_root_was_typed() {
    let exact = findings(false, "farm");
    for name in ["@docs/style.md", "Weigh.sh", "../B/notes.md", "agents.md", "skill.md"] {
        assert!(exact.iter().any(|finding| finding.contains(name)), "{name}: {exact:#?}");
    }
    assert_eq!(findings(true, "farm"), exact);
    assert_eq!(findings(true, "FARM"), exact);
}
