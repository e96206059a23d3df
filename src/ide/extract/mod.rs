//! Moves a section to a file of its own, which is read only when it is needed.

mod instructions;
mod markup;
mod obstacles;
mod scope;

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

pub(crate) use instructions::{Links, movable, to_rule, to_skill};

use super::each_document;
use crate::agents::SKILL_FILE;
use crate::change::{Change, Rejection};
use crate::references::{FileReference, Form};
use crate::syntax::html;
use crate::syntax::markdown::{Heading, anchors_of, slug};
use crate::syntax::text::{excerpt, listed};
use crate::syntax::{Edit, Span, apply_edits, line_at, line_ending};
use crate::tokens::Tokenizer;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, name_of, relative};
use crate::workspace::{Document, Kind, Project};

const FOLDER: &str = "references";
/// With a number after it, this is still a valid name for a skill.
const LONGEST_NAME: usize = 60;

pub(crate) struct Moved {
    pub change: Change,
    /// The new file.
    pub path: PathBuf,
    pub saved_tokens: usize,
    /// That of the agents which are sent the file at start-up.
    pub tokenizer: Tokenizer,
    /// The files with which a new rule is loaded.
    pub patterns: Vec<String>,
    /// The files that link to the section and may not be changed.
    pub left: Vec<Rejection>,
}

impl Moved {
    /// The new file from `folder`, with the files that a rule is for.
    pub(crate) fn describe(&self, folder: &Path) -> String {
        let path = relative(&self.path, folder);
        if self.patterns.is_empty() {
            path
        } else {
            format!("{path}, for {}", listed(&self.patterns, "and"))
        }
    }
}

/// The new file, and what stays behind.
struct Destination {
    path: PathBuf,
    /// What comes before the section, with `\n` between its lines.
    header: String,
    /// Whether the heading stays, with a line that says when to read the new file.
    needs_pointer: bool,
}

/// From a skill to its `references/`, and likewise in its mirrors. Fails with the reason if the move
/// would break the skill.
pub(crate) fn to_reference(
    project: &Project,
    document: &Document,
    heading: &Heading,
) -> Result<Moved, String> {
    let files = &project.files;
    let copies = project.index.skill_at(&document.path).map(|it| project.mirrors_in_step(it));
    let copies = copies.into_iter().flatten().filter_map(|copy| project.document(&copy.path));
    let all: Vec<Document> = [document.clone()].into_iter().chain(copies).collect();
    let path =
        |skill: &Document, name: &str| skill.folder().join(FOLDER).join(format!("{name}.md"));
    let is_free = |name: &str| {
        all.iter().all(|skill| {
            files.spelling(skill.folder(), &path(skill, name)).is_none()
                && !files.is_file(&skill.folder().join(FOLDER))
        })
    };
    let name = free_name(&heading.title, is_free)
        .ok_or_else(|| format!("no name is free under {FOLDER}/"))?;
    let number = document.markdown().headings.iter().position(|it| it.span == heading.span);
    let move_in = |skill: &Document, change: Change| {
        let heading = number.and_then(|number| skill.markdown().headings.get(number));
        let heading = heading.ok_or("it has no such section")?;
        let (_, body) = section_of(project, skill, heading)?;
        if let Some(obstacle) = obstacles::lost_expansion(skill, body) {
            return Err(obstacle);
        }
        let (path, header) = (path(skill, &name), String::new());
        move_to(project, skill, heading, &Destination { path, header, needs_pointer: true }, change)
    };
    let mut moved = move_in(document, Change::around(project, &document.path))?;
    // A copy that kept the section would have drifted.
    for copy in &all[1..] {
        let in_copy = move_in(copy, moved.change)
            .map_err(|why| format!("in the copy {}, {why}", project.show(&copy.path)))?;
        moved.change = in_copy.change;
        moved.left.extend(in_copy.left);
    }
    Ok(moved)
}

/// The section with and without its heading, or why it can go nowhere.
fn section_of(
    project: &Project,
    document: &Document,
    heading: &Heading,
) -> Result<(Span, Span), String> {
    let (text, files) = (document.text(), &project.files);
    let section = own_section(text, heading);
    let body = Span::new(heading.span.whole_lines(text).end, section.end);
    let mut headings = document.markdown().headings.iter();
    if heading.level == 1 && headings.all(|other| heading.section.contains(other.span.start)) {
        let whole = if document.kind() == Kind::Skill { "skill" } else { "file" };
        Err(format!("it is the whole {whole}"))
    } else if heading.span.start != heading.span.whole_lines(text).start {
        Err("its heading is inside a list or a quote".to_owned())
    } else if text[body].trim().is_empty() {
        Err("it has no text".to_owned())
    } else if folder_of(&files.real_path(&document.path)) != files.real_path(document.folder()) {
        let name = name_of(&document.path);
        Err(format!("this {name} is a link; move it in the file that it leads to"))
    } else {
        obstacles::tie(document, body).map_or(Ok((section, body)), Err)
    }
}

/// Adds the move to `change`.
fn move_to(
    project: &Project,
    document: &Document,
    heading: &Heading,
    Destination { path, header, needs_pointer }: &Destination,
    mut change: Change,
) -> Result<Moved, String> {
    let (text, newline, files) = (document.text(), line_ending(document.text()), &project.files);
    let (section, body) = section_of(project, document, heading)?;
    let extraction = Extraction::new(project, document, heading, section, path, *needs_pointer);
    let mut for_new_file = extraction.repairs(document, path);
    for_new_file.extend(obstacles::needless_escapes(document, body));
    let mut for_old_file = extraction.repairs(document, &document.path);

    let content = format!(
        "{}{}{newline}{}",
        header.replace('\n', newline),
        edited_part(text, section, &for_new_file),
        extraction.definitions_for(true, &for_new_file)
    );
    let definitions = extraction.definitions_for(false, &for_old_file);
    let gap = if body.end < text.len() { newline } else { "" };
    let stand_in = if *needs_pointer {
        let (link, topic) = (relative(path, document.folder()), topic_of(heading));
        let pointer = format!("Read [{link}]({link}) when the task involves \"{topic}\".");
        Edit::replace(body, format!("{newline}{pointer}{newline}{definitions}{gap}"))
    } else if definitions.is_empty() && gap.is_empty() {
        let before = Span::new(0, section.start).trimmed(text).end;
        Edit::replace(Span::new(before, section.end), if before > 0 { newline } else { "" })
    } else if definitions.is_empty() {
        Edit::delete(section)
    } else {
        Edit::replace(section, format!("{}{gap}", definitions.trim_start()))
    };
    for_old_file.retain(|edit| !stand_in.span.contains(edit.span.start));
    for_old_file.push(stand_in);

    let refuse = |rejection: Rejection| rejection.describe(&project.root);
    change.edit(files, &document.path, &document.source, for_old_file.clone()).map_err(refuse)?;
    change.create_from(files, &document.path, path, content).map_err(refuse)?;
    let incoming = extraction.incoming_links().into_iter();
    let left = incoming
        .filter_map(|(other, edits)| change.edit(files, &other.path, &other.source, edits).err())
        .collect();
    // A new skill's header is about what its line in the listing takes.
    let listed = if path.ends_with(SKILL_FILE) { header } else { "" };
    let tokenizer = project.config.tokenizer_for(document.role.loaded_by);
    let count = |text: &str| tokenizer.count(text);
    let saved_tokens =
        count(text).saturating_sub(count(&apply_edits(text, &for_old_file)) + count(listed));
    Ok(Moved { change, path: path.clone(), saved_tokens, tokenizer, patterns: Vec::new(), left })
}

fn topic_of(heading: &Heading) -> String {
    excerpt(&heading.title, 80).replace(['[', ']', '`', '<', '>', '"'], "")
}

struct Extraction<'a> {
    project: &'a Project,
    document: &'a Document,
    section: Span,
    path: &'a Path,
    /// For each anchor of today, in lower case, the file that will have it and its name there.
    anchors: FxHashMap<String, (&'a Path, String)>,
}

impl<'a> Extraction<'a> {
    fn new(
        project: &'a Project,
        document: &'a Document,
        heading: &Heading,
        section: Span,
        path: &'a Path,
        keeps_heading: bool,
    ) -> Extraction<'a> {
        let old: Vec<(String, &Heading)> = document.markdown().anchors().collect();
        let mut anchors = FxHashMap::default();
        // The heading itself may stand in both files, and links to it follow the text.
        for (file, is_new) in [(document.path.as_path(), false), (path, true)] {
            let there = old.iter().filter(|(_, other)| {
                keeps_heading && other.span == heading.span
                    || section.contains(other.span.start) == is_new
            });
            let new = anchors_of(there.clone().map(|(_, heading)| heading.title.as_str()));
            anchors.extend(there.zip(new).map(|((old, _), new)| (old.clone(), (file, new))));
        }
        for span in
            markup::explicit_anchors(document, &html::tags(document.text(), document.markdown()))
        {
            let file = if section.contains(span.start) { path } else { &document.path };
            let name = &document.text()[span];
            anchors.insert(name.to_lowercase(), (file, name.to_owned()));
        }
        Extraction { project, document, section, path, anchors }
    }

    /// The edits that each reference of `document` needs if it is to stand in the file `home`.
    fn repairs(&self, document: &Document, home: &Path) -> Vec<Edit> {
        let (text, markdown) = (document.text(), document.markdown());
        let addresses = html::addresses(text, &html::tags(text, markdown));
        let is_address = |to: &&FileReference| {
            let next = addresses.partition_point(|address| address.end < to.span.start);
            markdown.html_at(to.span.start).is_some()
                && addresses.get(next).is_some_and(|address| address.meets(to.span))
        };
        let references = document.file_references(self.project).iter().filter(|to| !is_address(to));
        let mut edits: Vec<Edit> =
            references.filter_map(|to| self.repaired(document, to, home)).collect();
        edits.extend(addresses.iter().filter_map(|&it| self.repaired_address(document, it, home)));
        edits
    }

    /// An address in HTML, which always starts from the file that it stands in.
    fn repaired_address(&self, document: &Document, span: Span, home: &Path) -> Option<Edit> {
        let written = &document.text()[span];
        let (way, suffix) = written.split_at(written.find(['#', '?']).unwrap_or(written.len()));
        if written.is_empty() || way.contains(':') || way.starts_with(['/', '$', '{', '~']) {
            return None;
        }
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
        let is_to_skill = if way.is_empty() {
            document.path == self.document.path
        } else {
            normalize(&document.folder().join(&*decoded(way))) == self.document.path
        };
        let anchor = suffix.strip_prefix('#').filter(|_| is_to_skill);
        let new = match anchor.and_then(|it| self.anchors.get(&decoded(it).to_lowercase())) {
            Some((file, name)) if *file == home => format!("#{name}"),
            Some((file, name)) if *file == self.path || way.is_empty() => {
                format!("{}#{name}", relative(file, folder_of(home)).replace(' ', "%20"))
            }
            Some((_, name)) if home == document.path => format!("{way}#{name}"),
            _ if home == document.path || way.is_empty() => return None,
            _ => {
                let slash = if way.ends_with('/') { "/" } else { "" };
                relative(&normalize(&document.folder().join(way)), folder_of(home)) + slash + suffix
            }
        };
        Some(Edit::replace(span, new))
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
            Some((anchor, (_, slug)))
                if !is_same_way || slug.to_lowercase() != anchor.name.to_lowercase() =>
            {
                Some(Edit::replace(
                    Span::new(to.span.start, anchor.span.end),
                    format!("{path}#{slug}"),
                ))
            }
            _ if is_same_way => None,
            _ => Some(Edit::replace(to.span, path)),
        }
    }

    /// The definitions of links and footnotes that one side of the cut uses and the other has.
    fn definitions_for(&self, new_file: bool, repairs: &[Edit]) -> String {
        let (text, newline) = (self.document.text(), line_ending(self.document.text()));
        let mut users = if new_file {
            text[self.section].to_lowercase()
        } else {
            [&text[..self.section.start], &text[self.section.end..]].concat().to_lowercase()
        };
        let mut others = markup::definitions(text, self.document.markdown());
        others.retain(|definition| self.section.contains(definition.span.start) != new_file);
        let mut copies = String::new();
        // A footnote may use definitions in its turn.
        while !users.is_empty() {
            let needed = others.extract_if(.., |definition| users.contains(&definition.label));
            let copy = |span| format!("{newline}{}{newline}", edited_part(text, span, repairs));
            let added: String = needed.map(|definition| copy(definition.span)).collect();
            users = added.to_lowercase();
            copies += &added;
        }
        copies
    }

    fn incoming_links(&self) -> Vec<(Document, Vec<Edit>)> {
        let files = &self.project.files;
        let own = files.real_path(&self.document.path);
        let with_anchor = format!("{}#", name_of(&self.document.path));
        each_document(
            self.project,
            |path, text| text.contains(&with_anchor) && files.real_path(path) != own,
            |other| vec![(other.clone(), self.repairs(other, &other.path))],
        )
    }
}

/// Less an `<a id="…"></a>` at its end, which belongs to the next heading.
fn own_section(text: &str, heading: &Heading) -> Span {
    let last = line_at(text, heading.section.trimmed(text).end);
    let line = text[last].trim();
    let is_anchor = line.starts_with("<a ") && (line.ends_with("></a>") || line.ends_with("/>"));
    if is_anchor && !line.contains("href") && heading.section.end < text.len() {
        Span::new(heading.section.start, last.start)
    } else {
        heading.section
    }
}

/// `part` of `text` with those of the edits that fall in it, less any space at its end.
fn edited_part(text: &str, part: Span, edits: &[Edit]) -> String {
    let inside = edits.iter().filter(|edit| part.contains(edit.span.start));
    let local: Vec<Edit> = inside.map(|edit| edit.clone().within(part)).collect();
    apply_edits(&text[part], &local).trim_end().to_owned()
}

fn free_name(title: &str, is_free: impl Fn(&str) -> bool) -> Option<String> {
    let slug = slug(title);
    let words = slug.split(['-', '_']).filter(|word| !word.is_empty()).take(6);
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
    let stem = if stem.is_empty() { "section" } else { stem.trim_end_matches('-') };
    let numbered = (2..100).map(|number| format!("{stem}-{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(|name| is_free(name))
}
