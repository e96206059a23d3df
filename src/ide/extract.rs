//! Moves a section of a skill to a file under `references/`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::each_document;
use crate::agents::claude_code::body::{inline_commands, positional_arguments};
use crate::agents::{Files, SKILL_FILE, Target};
use crate::change::Change;
use crate::syntax::markdown::{Heading, Link, anchors_of, slug};
use crate::syntax::text::excerpt;
use crate::syntax::{Edit, Span, apply_edits, line_ending};
use crate::workspace::paths::{folder_of, relative};
use crate::workspace::references::{FileReference, Form};
use crate::workspace::{Document, Project};

const FOLDER: &str = "references";

/// The title of the action and its change, unless the move would break the skill or save nothing.
pub(super) fn extract(
    project: &Project,
    document: &Document,
    heading: &Heading,
) -> Option<(String, Change)> {
    let (text, newline) = (document.text(), line_ending(document.text()));
    let body = Span::new(heading.span.whole_lines(text).end, heading.section.end);
    let is_whole_skill = heading.level == 1
        && document
            .markdown()
            .headings
            .iter()
            .all(|other| heading.section.contains(other.span.start));
    if is_whole_skill
        || heading.span.start != heading.span.whole_lines(text).start
        || needs_expansion(document, body)
    {
        return None;
    }
    let path = free_path(project, document.folder(), &heading.title)?;
    let link = relative(&path, document.folder());
    let extraction = Extraction::new(project, document, heading, &path);
    let (moved, mut staying) = extraction.repairs();

    let local: Vec<Edit> = moved.into_iter().map(|edit| edit.within(heading.section)).collect();
    let content = format!(
        "{}{newline}{}",
        apply_edits(&text[heading.section], &local).trim_end(),
        extraction.definitions_for(true)
    );
    let topic = excerpt(&heading.title, 80).replace(['[', ']', '`', '<', '"'], "");
    let gap = if body.end < text.len() { newline } else { "" };
    let pointer = format!(
        "{newline}Read [{link}]({link}) when the task involves \"{topic}\".{newline}{}{gap}",
        extraction.definitions_for(false)
    );

    let tokenizer = &project.config.tokenizer;
    staying.push(Edit::replace(body, pointer));
    let saved = tokenizer
        .count(text)
        .checked_sub(tokenizer.count(&apply_edits(text, &staying)))
        .filter(|&saved| saved > 0)?;
    let (mut change, files) = (Change::around(project, &document.path), &*project.files);
    change.edit(files, &document.path, &document.source, staying).ok()?;
    change.create(files, &path, content).ok()?;
    for (other, edits) in extraction.incoming_links() {
        _ = change.edit(files, &other.path, &other.source, edits);
    }
    Some((format!("Move this section to {link} (saves {} tokens)", tokenizer.show(saved)), change))
}

struct Extraction<'a> {
    project: &'a Project,
    document: &'a Document,
    section: Span,
    path: &'a Path,
    /// For each anchor of today, the file that will have its heading and its anchor there.
    anchors: FxHashMap<String, (&'a Path, String)>,
}

impl<'a> Extraction<'a> {
    fn new(
        project: &'a Project,
        document: &'a Document,
        heading: &Heading,
        path: &'a Path,
    ) -> Extraction<'a> {
        let old: Vec<(String, &Heading)> = document.markdown().anchors().collect();
        let mut anchors = FxHashMap::default();
        // The heading itself stands in both files, and links to it follow the text.
        for (file, is_new) in [(document.path.as_path(), false), (path, true)] {
            let there = old.iter().filter(|(_, other)| {
                other.span == heading.span || heading.section.contains(other.span.start) == is_new
            });
            let new = anchors_of(there.clone().map(|(_, heading)| heading.title.as_str()));
            anchors.extend(there.zip(new).map(|((old, _), new)| (old.clone(), (file, new))));
        }
        Extraction { project, document, section: heading.section, path, anchors }
    }

    /// The edits inside the section, and those in the rest of the skill.
    fn repairs(&self) -> (Vec<Edit>, Vec<Edit>) {
        let (inside, outside): (Vec<_>, Vec<_>) = self
            .document
            .file_references(self.project)
            .iter()
            .partition(|to| self.section.contains(to.span.start));
        let repair = |references: Vec<&FileReference>, home: &Path| {
            references.into_iter().filter_map(|to| self.repaired(self.document, to, home)).collect()
        };
        (repair(inside, self.path), repair(outside, &self.document.path))
    }

    /// A reference of `document`, as it must read in the file `home`.
    fn repaired(&self, document: &Document, to: &FileReference, home: &Path) -> Option<Edit> {
        let text = document.text();
        let heading = to
            .anchor
            .as_ref()
            .filter(|_| to.target == self.document.path)
            .and_then(|anchor| Some((anchor, self.anchors.get(&anchor.name.to_lowercase())?)));
        let target = heading.map_or(to.target.as_path(), |(_, (file, _))| file);
        // Plain paths start from the skill's folder wherever they stand.
        let follows_file = to.form == Form::Link
            && to.base == document.folder()
            && !text[..to.span.start].ends_with('/')
            && !text[to.span].starts_with('/');
        let base = if follows_file { folder_of(home) } else { &to.base };
        let path = if target == home && to.anchor.is_some() {
            String::new()
        } else {
            to.rewritten(text, base, target)
        };
        let is_same_way = target == to.target && (home == document.path || !follows_file);
        match heading {
            Some((anchor, (_, slug))) if !is_same_way || *slug != anchor.name.to_lowercase() => {
                Some(Edit::replace(
                    Span::new(to.span.start, anchor.span.end),
                    format!("{path}#{slug}"),
                ))
            }
            _ if is_same_way => None,
            _ => Some(Edit::replace(to.span, path)),
        }
    }

    /// The link definitions that one side of the cut uses and the other has.
    fn definitions_for(&self, new_file: bool) -> String {
        let (text, newline) = (self.document.text(), line_ending(self.document.text()));
        let users = if new_file {
            text[self.section].to_lowercase()
        } else {
            [&text[..self.section.start], &text[self.section.end..]].concat().to_lowercase()
        };
        let references = self.document.file_references(self.project);
        let needed = self.document.markdown().links.iter().filter(|link| {
            let label = text[Span::new(link.span.start, link.destination.start)]
                .trim_end_matches([' ', '<'])
                .strip_suffix(':');
            self.section.contains(link.span.start) != new_file
                && label.is_some_and(|label| users.contains(&label.to_lowercase()))
        });
        let copy = |link: &Link| {
            let home = if new_file { self.path } else { &self.document.path };
            let edit = references
                .iter()
                .find(|to| to.whole == link.span)
                .and_then(|to| self.repaired(self.document, to, home));
            let local = edit.map(|edit| edit.within(link.span));
            format!(
                "{newline}{}{newline}",
                apply_edits(&text[link.span], local.as_slice()).trim_end()
            )
        };
        needed.map(copy).collect()
    }

    fn incoming_links(&self) -> Vec<(Document, Vec<Edit>)> {
        let skill = &self.document.path;
        let edited = |other: &Document| {
            let links = other
                .file_references(self.project)
                .iter()
                .filter(|to| to.target == *skill && to.anchor.is_some());
            let edits: Vec<Edit> =
                links.filter_map(|to| self.repaired(other, to, &other.path)).collect();
            Vec::from_iter((!edits.is_empty()).then(|| (other.clone(), edits)))
        };
        let with_anchor = format!("{SKILL_FILE}#");
        each_document(
            self.project,
            |path, text| path != skill && text.contains(&with_anchor),
            edited,
        )
    }
}

/// Claude Code replaces arguments and runs commands only in SKILL.md itself.
fn needs_expansion(document: &Document, body: Span) -> bool {
    let text = &document.text()[..body.end];
    let takes_arguments =
        document.field("arguments").is_some() || document.field("argument-hint").is_some();
    document.place.targets.has(Target::ClaudeCode)
        && (["$ARGUMENTS", "${CLAUDE_"].into_iter().any(|variable| text[body].contains(variable))
            || takes_arguments && !positional_arguments(text, body.start).is_empty()
            || !inline_commands(text, body.start, document.markdown()).is_empty())
}

fn free_path(project: &Project, skill: &Path, title: &str) -> Option<PathBuf> {
    let words: Vec<String> = slug(title)
        .split('-')
        .filter(|word| !word.is_empty())
        .take(6)
        .map(|word| word.chars().take(24).collect())
        .collect();
    let stem = if words.is_empty() { "section".to_owned() } else { words.join("-") };
    let names = (1..100).map(|number| {
        if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") }
    });
    let is_free = |path: &PathBuf| project.files.spelling(skill, path).is_none();
    names
        .map(|name| skill.join(FOLDER).join(name))
        .find(is_free)
        .filter(|_| !project.files.is_file(&skill.join(FOLDER)))
}
