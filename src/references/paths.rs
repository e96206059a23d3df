//! The paths and file names in code spans, commands, prose and fields, and what each leads to.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Candidates, LONGEST, is_relative};
use super::commands::{Step, step_at};
use super::shapes::has_file_extension;
use super::{Evidence, FileReference, Form, ResolveContext};
use crate::agents::SKILL_FILE;
use crate::syntax::Span;
use crate::syntax::words::words;
use crate::vfs::SharedPath;
use crate::vfs::paths::{ancestors, below, folder_of, is_within, key, name_of};
use crate::workspace::{Document, Kind, MOST_NAMESAKES};

/// How many headings up the one that names a package is looked for.
const NEAR_HEADINGS: usize = 8;

struct Finder<'a> {
    context: &'a ResolveContext<'a>,
    steps: &'a [Step],
    /// The links and imports, in order.
    explicit: &'a [FileReference],
    candidates: &'a Candidates<'a>,
    /// The words in a part of the text, once they are needed.
    vocabularies: FxHashMap<Span, FxHashSet<&'a str>>,
}

/// What is found has `Evidence::Shape` until it is weighed, unless it surely leads somewhere.
pub(super) fn find(
    candidates: &Candidates<'_>,
    steps: &[Step],
    explicit: &[FileReference],
) -> Vec<FileReference> {
    let (context, document) = (candidates.context, candidates.context.document);
    let mut finder =
        Finder { context, steps, explicit, candidates, vocabularies: FxHashMap::default() };
    let mut found: Vec<FileReference> = Vec::new();
    for word in candidates.all() {
        if found.last().is_none_or(|last| last.span.end <= word.start)
            && let Some(mut reference) = finder.reference(word)
        {
            reference.is_suspect = !reference.exists && candidates.is_suspect(word);
            found.push(reference);
        }
    }
    // A field's paths are checked by the rules of that field.
    found.retain(|to| to.exists || to.span.start >= document.body_start());
    found
}

/// The link or the import that `word` is part of. No path there is ever found to be missing.
pub(super) fn enclosing(explicit: &[FileReference], word: Span) -> Option<&FileReference> {
    let next = explicit.partition_point(|to| to.whole.end <= word.start);
    explicit.get(next).filter(|to| to.whole.start < word.end)
}

impl Finder<'_> {
    fn reference(&mut self, word: Span) -> Option<FileReference> {
        let ResolveContext { project, document, .. } = *self.context;
        let (text, markdown) = (document.text(), document.markdown());
        let enclosing = enclosing(self.explicit, word);
        if markdown.label_at(word.start).is_some() {
            return self.label(word, enclosing?);
        }
        if enclosing.is_some() || markdown.destination_at(word.start).is_some() {
            return None;
        }
        if let Some((base, rest, evidence)) = self.candidates.anchored(word) {
            let rest = self.with_odd_characters(rest, |grown| self.candidates.exists(base, grown));
            let found =
                FileReference::resolve(project, Form::AnchoredPath, rest, &text[rest], &[base]);
            let evidence = if found.exists { Evidence::Proven } else { evidence };
            return (!rest.is_empty()).then_some(FileReference { evidence, ..found });
        }
        let step = step_at(self.steps, word.start);
        let entered = step.and_then(|step| step.folder.path());
        let bases =
            |path: &str| entered.into_iter().chain(self.candidates.bases.that_may_have(path));
        let word = self.with_odd_characters(word, |grown| {
            bases(grown).any(|base| self.candidates.exists(base, grown))
        });
        let (path, is_bare) = (&text[word], !text[word].contains('/'));
        let is_foreign_code =
            markdown.code_block_at(word.start).is_some_and(|block| !block.may_be_shell());
        if !is_relative(text, word)
            || is_bare && (is_foreign_code || path == SKILL_FILE)
            || is_bare
                && !has_file_extension(path)
                && !bases(path).any(|base| project.files.is_file(&base.join(path)))
        {
            return None;
        }
        let (first, mut bases) =
            (entered.or(self.candidates.bases.first())?, bases(path).collect::<Vec<_>>());
        let found = if bases.is_empty() {
            FileReference::missing(Form::Path, word, path, first)
        } else {
            // The first is taken where no other has more of the path's folders.
            bases.insert(0, first);
            bases.dedup_by_key(|base| base.as_os_str());
            FileReference::resolve(project, Form::Path, word, path, &bases)
        };
        if found.exists {
            let evidence =
                if self.is_meant(&found) { Evidence::Corroborated } else { Evidence::Shape };
            return Some(FileReference { evidence, ..found });
        }
        let own = self.context.skill.filter(|_| {
            let is_reference = path.trim_start_matches("./").starts_with("reference");
            !self.context.is_in_skill(&found.base)
                && (!self.context.is_about_project || is_reference && found.spelling.is_none())
        });
        let found = own.map_or(found, |skill| {
            FileReference::resolve(project, Form::Path, word, path, &[skill])
        });
        self.by_ending(word).or(Some(FileReference { evidence: Evidence::Shape, ..found }))
    }

    /// A label that spells out where its link leads.
    fn label(&self, word: Span, link: &FileReference) -> Option<FileReference> {
        let text = self.context.document.text();
        let form = if text[word] == text[link.span] && text[word].contains('/') {
            Form::Path
        } else {
            link.target.ends_with(&text[word]).then_some(Form::Name)?
        };
        let base =
            if form == Form::Name { self.context.project.root.clone() } else { link.base.clone() };
        link.exists.then(|| FileReference {
            form,
            span: word,
            whole: word,
            anchor: None,
            base,
            ..link.clone()
        })
    }

    /// `word` grown to the end of its code span or quotes, if a file has that longer name.
    fn with_odd_characters(&self, word: Span, exists: impl Fn(&str) -> bool) -> Span {
        let text = self.context.document.text();
        if !text[word.end..].starts_with([' ', '[', '(', '$', '~']) {
            return word;
        }
        let (_, after) = word.neighbours(text, LONGEST);
        let grown = memchr::memchr3(b'`', b'"', b'\'', after.as_bytes());
        let grown = grown.map(|length| Span::new(word.start, word.end + length));
        grown.filter(|&grown| exists(&text[grown])).unwrap_or(word)
    }

    /// A published skill that says `README.md` does not mean its library's.
    fn is_meant(&self, found: &FileReference) -> bool {
        let ResolveContext { project, .. } = *self.context;
        let is_in_a_skill = || {
            let mut folders = ancestors(&found.target).take_while(|folder| {
                is_within(folder, &found.base) && key(folder) != key(&found.base)
            });
            folders.any(|folder| project.files.is_file(&folder.join(SKILL_FILE)))
        };
        self.context.is_about_project || self.context.is_in_skill(&found.base) || is_in_a_skill()
    }

    /// A path may start from the package that the text is about, and a name from anywhere.
    fn by_ending(&mut self, word: Span) -> Option<FileReference> {
        let ResolveContext { project, document, skill, is_about_project, .. } = *self.context;
        let top = if is_about_project { &project.root } else { skill? };
        let written = &document.text()[word];
        let path = written.trim_start_matches("./").trim_end_matches('/');
        let matches = project.files_ending_in(top, Path::new(path));
        let home =
            skill.filter(|skill| !below(&matches, skill).is_empty()).unwrap_or(document.folder());
        let pool = Some(below(&matches, home)).filter(|own| !own.is_empty()).unwrap_or(&matches);
        let is_name = !written.trim_end_matches('/').contains('/');
        let mut near: Vec<&SharedPath> = pool.iter().take(MOST_NAMESAKES).collect();
        // Of a crowd the text may mean any, unless those are the files of other skills.
        let is_among_skills = || skill.is_some() && self.context.is_peer(base_of(&pool[0], path));
        if pool.len() <= MOST_NAMESAKES || is_among_skills() {
            near.retain(|found| !self.is_in_mirror(found));
            if !is_name && !near.is_empty() {
                self.keep_meant(&mut near, word, path, home);
            }
        }
        let target = near.first()?.to_path_buf();
        let is_sure = near.len() == 1 && !(is_name && written.ends_with('/'));
        Some(FileReference {
            form: if is_name { Form::Name } else { Form::Path },
            span: word,
            whole: word,
            anchor: None,
            base: base_of(&target, path).to_owned(),
            exists: true,
            is_suspect: false,
            spelling: None,
            evidence: if is_sure { Evidence::Corroborated } else { Evidence::Shape },
            target,
        })
    }

    /// Whether it is in a copy of this skill.
    fn is_in_mirror(&self, found: &Path) -> bool {
        let ResolveContext { project, skill, .. } = *self.context;
        skill.is_some_and(|skill| {
            let is_mirror = |at: &Path| {
                name_of(at) == name_of(skill) && project.files.has_entry(at, SKILL_FILE)
            };
            !is_within(found, skill) && ancestors(found).skip(1).any(is_mirror)
        })
    }

    /// Leaves those of the files that end in `path` which the text may mean by it.
    fn keep_meant(&mut self, near: &mut Vec<&SharedPath>, word: Span, path: &str, home: &Path) {
        let ResolveContext { document, skill, .. } = *self.context;
        let text = document.text();
        // Where its own folder is at hand, a path leads further off only if the text says so.
        let is_at_hand = self.candidates.is_at_hand(&folder_of(Path::new(path)).to_string_lossy())
            || document.kind() == Kind::Instructions
                && !near.iter().any(|found| is_within(found, home))
                && self.candidates.exists(home, path.split('/').next().unwrap_or(path));
        let said = if is_at_hand && path.contains('/') {
            section_up_to(document, word)
        } else {
            Span::at(0, text.len())
        };
        let vocabulary = self
            .vocabularies
            .entry(said)
            .or_insert_with(|| words(text, said).map(|word| &text[word]).collect());
        let is_spoken_of = |found: &&SharedPath| {
            let base = base_of(found, path);
            vocabulary.contains(name_of(base)) && !path.split('/').any(|it| it == name_of(base))
                || base == home.join("src")
                || skill.is_some_and(|skill| name_of(skill) == name_of(base))
        };
        if is_at_hand || near.iter().any(is_spoken_of) {
            near.retain(is_spoken_of);
        } else {
            // Skills and packages are laid out alike, and each means its own files.
            near.retain(|found| !self.context.is_peer(base_of(found, path)));
        }
        // A bundled file that has moved down a level is not found by the model.
        near.retain(|found| {
            !skill.is_some_and(|skill| is_within(found, skill))
                || base_of(found, path) != home && !is_at_hand
        });
    }
}

/// The folder from which `path` leads to `found`.
fn base_of<'a>(found: &'a Path, path: &str) -> &'a Path {
    ancestors(found).nth(Path::new(path).components().count()).unwrap_or(found)
}

/// The section that `word` is in, from the second heading above it, which often names the package.
fn section_up_to(document: &Document, word: Span) -> Span {
    let headings = &document.markdown().headings;
    let (above, below) =
        headings.split_at(headings.partition_point(|it| it.span.start <= word.start));
    let outer = above.last().and_then(|own| {
        above.iter().rev().take(NEAR_HEADINGS).find(|it| (2..own.level).contains(&it.level))
    });
    let start = outer.or(above.last()).map_or(0, |heading| heading.span.start);
    Span::new(start, below.first().map_or(document.text().len(), |next| next.span.start))
}
