//! `cost --sections`: what is loaded on every turn, section by section, and how to move each out.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::Part;
use crate::agents::Targets;
use crate::cli::table::Table;
use crate::cost::{Report, is_always_loaded};
use crate::ide::extract;
use crate::syntax::shell;
use crate::syntax::text::excerpt;
use crate::tokens::Tokenizer;
use crate::vfs::paths::relative;
use crate::workspace::Project;

pub(super) struct Sections {
    /// The largest first.
    all: Vec<Section>,
    /// That of the agents which load them.
    tokenizer: Tokenizer,
}

struct Section {
    path: PathBuf,
    title: String,
    text: String,
    /// Its anchor, or why it cannot be moved.
    anchor: Result<String, String>,
}

pub(super) fn of(project: &Project, report: &Report) -> Sections {
    let (mut all, mut readers) = (Vec::new(), Targets::NONE);
    let documents = report.others.iter().filter_map(|file| project.document(&file.path));
    for document in documents.filter(|it| it.kind().is_markdown() && is_always_loaded(it)) {
        readers = readers.union(document.role.loaded_by);
        let markdown = document.markdown();
        let mut anchors: FxHashMap<usize, String> =
            markdown.anchors().map(|(anchor, heading)| (heading.span.start, anchor)).collect();
        all.extend(markdown.main_sections().into_iter().map(|heading| {
            Section {
                path: document.path.clone(),
                title: heading.title.clone(),
                text: document.text()[heading.section].to_owned(),
                anchor: extract::movable(project, &document, heading)
                    .map(|_| anchors.remove(&heading.span.start).unwrap_or_default()),
            }
        }));
    }
    let tokenizer = project.config.tokenizer_for(readers);
    all.sort_by_cached_key(|section| std::cmp::Reverse(tokenizer.count(&section.text)));
    Sections { all, tokenizer }
}

impl Sections {
    pub(super) fn parts(&self, cwd: &Path) -> Vec<Part> {
        if self.all.is_empty() {
            return vec![Part::Sentence(
                "No file that is loaded on every turn has sections.".into(),
            )];
        }
        let mut table = Table::new([">Tokens", "Section", "To load it only when it is needed"]);
        for section in &self.all {
            let stays = |why| format!("stays in {}: {why}", relative(&section.path, cwd));
            table.row([
                self.tokenizer.show(self.tokenizer.count(&section.text)),
                excerpt(&section.title, 40),
                section.command(cwd).unwrap_or_else(stays),
            ]);
        }
        let remark = format!(
            "Counted in {}. A command makes its section a skill; add --paths GLOB for a rule, or --diff to look first.",
            self.tokenizer.unit()
        );
        vec![Part::Table(table), Part::Sentence(remark)]
    }

    pub(super) fn json(&self, project: &Project, cwd: &Path) -> Value {
        let section = |section: &Section| {
            json!({
                "path": relative(&section.path, cwd),
                "heading": section.title,
                "tokens": project.config.tokenizer.count(&section.text),
                "command": section.command(cwd).ok(),
                "obstacle": section.anchor.as_ref().err(),
            })
        };
        self.all.iter().map(section).collect()
    }
}

impl Section {
    fn command(&self, cwd: &Path) -> Result<String, &String> {
        let path = relative(&self.path, cwd);
        let path = if path.starts_with('-') { format!("./{path}") } else { path };
        let path = if shell::needs_quotes(&path) {
            format!("'{}'", path.replace('\'', r"'\''"))
        } else {
            path
        };
        Ok(format!("skill-lsp move-section {path} \"#{}\"", self.anchor.as_ref()?))
    }
}
