//! A piece of a skill that fits a budget of characters. Nothing is ever cut without saying so.

use std::path::Path;

use super::secrets::{has_secret_name, is_private_key};
use crate::syntax::markdown::slug;
use crate::syntax::text::{excerpt, some_of};
use crate::syntax::{Span, line_at};
use crate::vfs::paths::normalize;
use crate::vfs::paths::{is_markdown, name_of, relative};
use crate::workspace::{Document, Project, Skill};

pub(crate) const DEFAULT_BUDGET: usize = 12_000;
/// The name of the text before the first section.
const OPENING: &str = "(opening)";

/// A skill's body or a bundled file, or one section of either.
pub(crate) struct Selection {
    document: Document,
    span: Span,
}

pub(crate) struct Section {
    /// What fetches it.
    pub name: String,
    pub span: Span,
    pub characters: usize,
}

impl Selection {
    pub(crate) fn new(
        project: &Project,
        skill: &Skill,
        file: Option<&str>,
        section: Option<&str>,
    ) -> Result<Selection, String> {
        let path = file
            .map_or_else(|| Ok(skill.path.to_path_buf()), |file| bundled(project, skill, file))?;
        let name = file.unwrap_or(&skill.name);
        let document = project
            .any_document(&path)
            .map_err(|error| format!("cannot read `{name}`: {error}"))?;
        if document.text().contains('\0') {
            return Err(format!("`{name}` is not text"));
        }
        // A SKILL.md may be a link to any file.
        let real = project.files.real_path(&path);
        if has_secret_name(Path::new(name_of(&real))) || is_private_key(&real, document.text()) {
            return Err(withheld(name));
        }
        let text = document.text();
        let body = text.len() - text[document.body_start()..].trim_start().len();
        let span = Span::new(
            if file.is_some() { 0 } else { line_at(text, body).start.max(document.body_start()) },
            text.len(),
        );
        let whole = Selection { document, span };
        let span = section.map_or(Ok(span), |section| whole.find(section))?;
        Ok(Selection { span, ..whole })
    }

    pub(crate) fn text(&self) -> &str {
        &self.document.text()[self.span]
    }

    /// The file that this is from, frontmatter and all.
    pub(crate) fn file_text(&self) -> &str {
        self.document.text()
    }

    pub(crate) fn fits(&self, budget: usize) -> bool {
        self.text().chars().count() <= budget
    }

    /// The stretches that make up the selection, in order. Empty if it has no headings to cut at.
    pub(crate) fn sections(&self) -> Vec<Section> {
        let text = self.document.text();
        let headings = self.document.markdown().anchors().filter(|(_, heading)| {
            is_markdown(&self.document.path) && self.span.contains(heading.span.start)
        });
        let mut covered = 0;
        let inner = headings.filter(|(_, heading)| {
            // A title above everything is not one part among others.
            let is_title = heading.section.end >= self.span.end
                && covered == 0
                && (heading.level == 1 || heading.span.start == self.span.start);
            let is_outermost = heading.span.start >= covered && !is_title;
            covered = if is_outermost { heading.section.end } else { covered.max(1) };
            is_outermost
        });
        // A title is the better name, unless it is repeated or would need quoting in a shell.
        let name = |anchor: String, title: &str| {
            if slug(title) == anchor
                && title.len() < 100
                && !title.contains(|c: char| c == '\'' || c.is_control())
            {
                title.trim().to_owned()
            } else {
                anchor
            }
        };
        let mut named: Vec<(String, Span)> = inner
            .map(|(anchor, heading)| (name(anchor, &heading.title), heading.section))
            .collect();
        let opening = named
            .first()
            .map(|(_, first)| Span::new(self.span.start, first.start))
            .filter(|&opening| !text[opening].trim().is_empty());
        named.splice(0..0, opening.map(|opening| (OPENING.to_owned(), opening)));
        named
            .into_iter()
            .map(|(name, span)| Section { name, span, characters: text[span].chars().count() })
            .collect()
    }

    /// Pieces of at most `budget` characters that add up to the selection, cut at line ends if possible.
    pub(crate) fn parts(&self, budget: usize) -> Vec<&str> {
        let (mut rest, mut parts) = (self.text(), Vec::new());
        while let Some((limit, _)) = rest.char_indices().nth(budget.max(1)) {
            let break_at = |separator: &str| {
                rest[..limit]
                    .rfind(separator)
                    .map(|at| at + separator.len())
                    .filter(|&end| end > limit / 2)
            };
            let part;
            (part, rest) = rest.split_at(
                break_at("\n\n")
                    .or_else(|| break_at("\n"))
                    .or_else(|| break_at(" "))
                    .unwrap_or(limit),
            );
            parts.push(part);
        }
        parts.push(rest);
        parts
    }

    /// Part `number`, counted from one, and how many there are.
    pub(crate) fn part(&self, number: usize, budget: usize) -> Result<(&str, usize), String> {
        let parts = self.parts(budget);
        let part = number.checked_sub(1).and_then(|index| parts.get(index));
        part.map(|&part| (part, parts.len()))
            .ok_or_else(|| format!("there is no part {number}; they run from 1 to {}", parts.len()))
    }

    /// By its title, its anchor, or words that only one title has.
    fn find(&self, wanted: &str) -> Result<Span, String> {
        let (sections, key) = (self.sections(), slug(wanted.trim_start_matches('#')));
        if let Some(section) = sections.iter().find(|section| section.name == wanted) {
            return Ok(section.span);
        }
        let anchors: Vec<_> = self.document.markdown().anchors().collect();
        let partial: Vec<_> =
            anchors.iter().filter(|(anchor, _)| !key.is_empty() && anchor.contains(&key)).collect();
        let found = anchors
            .iter()
            .find(|(anchor, _)| *anchor == key)
            .or(partial.first().copied().filter(|_| partial.len() == 1));
        found.map(|(_, heading)| heading.section).ok_or_else(|| {
            let names: Vec<&str> = sections.iter().map(|section| section.name.as_str()).collect();
            format!(
                "there is no section `{}`; there are {}",
                excerpt(wanted, 80),
                if names.is_empty() { "none".to_owned() } else { some_of(&names, 40) }
            )
        })
    }
}

fn withheld(name: &str) -> String {
    format!("`{name}` may hold secrets, and is not part of the skill")
}

/// The real path of a file in the skill's folder. No `..` and no link leads out of it.
fn bundled(project: &Project, skill: &Skill, file: &str) -> Result<std::path::PathBuf, String> {
    let (files, name) = (&project.files, excerpt(file, 200));
    let folder = files.real_path(skill.folder());
    let path = files.real_path(&normalize(&folder.join(Path::new(file))));
    if !path.starts_with(&folder) {
        return Err(format!("`{name}` is outside the folder of `{}`", skill.name));
    }
    if path.strip_prefix(&folder).is_ok_and(has_secret_name) {
        return Err(withheld(&name));
    }
    if files.is_file(&path) {
        return Ok(path);
    }
    let nearest = path.ancestors().find(|above| project.files.is_folder(above)).unwrap_or(&folder);
    let present: Vec<String> = files
        .entries(nearest)
        .into_iter()
        .map(|entry| relative(&nearest.join(entry.name), &folder))
        .collect();
    Err(format!("`{}` has no file `{name}`; it has {}", skill.name, some_of(&present, 20)))
}
