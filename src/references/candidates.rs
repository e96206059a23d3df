//! The words that look like paths, and what can be told of each without parsing the Markdown.

use std::path::Path;

use super::shapes::{BUNDLE_FOLDERS, has_file_extension, is_conventional, is_well_known};
use super::{Evidence, ResolveContext, SKILL_FOLDER_PREFIXES, is_placeholder};
use crate::agents::SKILL_FILE;
use crate::syntax::Span;
use crate::vfs::Bases;
use crate::vfs::paths::{is_markdown, joined, name_of};
use crate::workspace::Kind;

/// Longer than any path that a person writes.
pub(super) const LONGEST: usize = 260;

pub(super) struct Candidates<'a> {
    pub context: &'a ResolveContext<'a>,
    pub bases: Bases<'a>,
}

impl<'a> Candidates<'a> {
    pub(super) fn of(context: &'a ResolveContext<'a>) -> Candidates<'a> {
        Candidates { context, bases: Bases::new(&context.project.files, context.bases()) }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Span> + use<'a> {
        let ResolveContext { document, skill, .. } = *self.context;
        let (text, has_no_imports) = (document.text(), document.role.importers.is_empty());
        // Skills often write their own files as imports are written. Other such words are packages.
        let without_mark = move |word: Span| {
            let is_own = |path: &&str| {
                let is_page = !path.contains('/') && is_markdown(Path::new(path));
                skill.is_some()
                    && has_no_imports
                    && has_file_extension(path)
                    && (is_page || is_conventional(path))
            };
            text[word].strip_prefix('@').filter(is_own).map_or(word, |path| Span::of(text, path))
        };
        path_words(text).filter(|word| word.len() <= LONGEST).map(without_mark)
    }

    /// Whether any sentence could make the word a missing file. A published text speaks of its
    /// user's project, so only what would come with it can be missed. Most words of most texts
    /// fail this, and where all do, nothing needs to be weighed.
    pub(super) fn is_suspect(&self, word: Span) -> bool {
        let ResolveContext { document, skill, is_about_project, .. } = *self.context;
        let (text, path) = (document.text(), &document.text()[word]);
        if is_about_project {
            return true;
        }
        if let Some((base, rest, _)) = self.anchored(word) {
            return !self.exists(base, &text[rest]);
        }
        let Some(skill) = skill.filter(|_| is_relative(text, word)) else { return false };
        let is_main = document.kind() == Kind::Skill;
        let starts_in_skill =
            || self.bases.that_may_have(path).any(|base| self.context.is_in_skill(base));
        let is_like_a_bundled_file = match path.trim_start_matches("./").split_once('/') {
            Some(("references" | "reference", _)) => true,
            Some((first, _)) => is_main && BUNDLE_FOLDERS.contains(&first) || starts_in_skill(),
            None => {
                let has_likes = || {
                    is_markdown(Path::new(path))
                        || self.context.project.bundle(skill).has_like(path)
                        || self.context.is_named_as_skill(path)
                };
                has_file_extension(path)
                    && (is_main && !is_well_known(path) && has_likes() || starts_in_skill())
            }
        };
        is_like_a_bundled_file && !self.is_at_hand(path) && !self.is_cleared(word, skill)
    }

    /// What a closer look at the word, though none at its sentence, rules out.
    fn is_cleared(&self, word: Span, skill: &Path) -> bool {
        let ResolveContext { project, document, .. } = *self.context;
        let path = &document.text()[word];
        let is_miscased = |base: &Path| project.files.spelling(base, &joined(base, path)).is_some();
        let may_be_real = || {
            !is_placeholder(path)
                && (has_file_extension(path)
                    || path.trim_start_matches("./").starts_with("scripts/"))
        };
        let is_bare = !path.contains('/');
        is_bare && document.text()[word.end..].starts_with('(')
            || !may_be_real() && !self.bases.that_may_have(path).any(is_miscased)
            || is_bare && !project.files_named_below(skill, path).is_empty()
    }

    /// The folder that the start of `word`, or the variable before it, stands for, and the rest.
    pub(super) fn anchored(&self, word: Span) -> Option<(&'a Path, Span, Evidence)> {
        let ResolveContext { document, skill, .. } = *self.context;
        let text = document.text();
        let slash = word.start + text[word].bytes().position(|byte| byte == b'/')?;
        let rest = Span::new(slash + 1, word.end);
        let follows_variable = text[..word.start].ends_with(['$', '{', '}', '<', '>', '"', '\\']);
        if follows_variable
            && SKILL_FOLDER_PREFIXES.iter().any(|it| text[..rest.start].ends_with(it))
        {
            return Some((skill?, rest, Evidence::Proven));
        }
        if follows_variable && let Some(name) = variable_ending(&text[..slash]) {
            let lower = name.to_lowercase();
            let is_for_folder = |word: &str| {
                ["dir", "root", "path", "folder"].iter().any(|part| word.contains(part))
            };
            // Not `<skill-scripts-dir>` or `<path-to-skill-creator>`.
            let mut after_skill =
                lower.split(['-', '_']).skip_while(|word| !word.contains("skill"));
            let names_folder = is_for_folder(&lower)
                && after_skill.nth(1).is_none_or(|word| is_for_folder(word) || word == "base");
            match name {
                "CLAUDE_PLUGIN_ROOT" if document.kind() != Kind::Instructions => {
                    return Some((document.role.plugin.as_deref()?, rest, Evidence::Proven));
                }
                "CLAUDE_PROJECT_DIR" if self.context.is_about_project => {
                    return Some((self.context.working.first()?, rest, Evidence::Shape));
                }
                _ if lower.contains("skill") && !lower.contains("skills") && names_folder => {
                    return Some((skill?, rest, Evidence::Shape));
                }
                _ => {}
            }
        }
        // The skill names its own folder as it is once installed.
        let slashes = text[word].bytes().enumerate().filter(|&(_, byte)| byte == b'/');
        let mut parts = slashes.map(|(at, _)| text[word].split_at(at + 1));
        let (before, rest) =
            parts.find_map(|(to, rest)| Some((to.strip_suffix("skills/")?, rest)))?;
        let in_own = |path: &'a str| path.strip_prefix(name_of(skill?))?.strip_prefix('/');
        // A whole library may be installed as one folder.
        let rest = in_own(rest).or_else(|| in_own(rest.split_once('/')?.1))?;
        let is_installed = before.is_empty() || before.ends_with('/') && !before.starts_with("//");
        // A stub for one agent sends the model to the real skill in another's folder.
        let is_stub =
            self.context.is_about_project && document.kind() == Kind::Skill && rest == SKILL_FILE;
        (is_installed && !is_stub && !self.is_at_hand(&text[word]))
            .then(|| (skill.unwrap_or(document.folder()), Span::of(text, rest), Evidence::Shape))
    }

    pub(super) fn is_at_hand(&self, path: &str) -> bool {
        self.bases.that_may_have(path).any(|base| self.exists(base, path))
    }

    pub(super) fn exists(&self, base: &Path, path: &str) -> bool {
        self.context.project.files.exists(&joined(base, path))
    }
}

/// The name of the variable that `text` ends in, as in `${NAME}` and `<name>`.
fn variable_ending(text: &str) -> Option<&str> {
    // A brace is escaped only in a regular expression.
    if text.ends_with("\\}") {
        return None;
    }
    let head = text.trim_end_matches(['}', '>', '"', '\\']);
    let before = head.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    before.ends_with(['$', '{', '<']).then(|| &head[before.len()..])
}

/// Whether the word is a whole relative path, and not the tail of an address, a pattern or a variable.
pub(super) fn is_relative(text: &str, word: Span) -> bool {
    let before = &text[..word.start];
    let is_in_pattern = |c: char| c.is_ascii_alphanumeric() || "/-_".contains(c);
    let is_emphasis = before.ends_with('*')
        && text[word].starts_with(char::is_alphanumeric)
        && !before.trim_end_matches('*').ends_with(is_in_pattern);
    !text[word].starts_with(['/', '-', '@'])
        && !text[word].as_bytes().windows(2).any(|pair| pair == b"//")
        && text[word].contains(char::is_alphanumeric)
        && (is_emphasis || !before.ends_with(['$', '~', '\\', '{', '}', '>', ']', '*', '%']))
        && !before.strip_suffix(':').is_some_and(|scheme| scheme.ends_with(char::is_alphanumeric))
}

/// Every run of path characters with a slash or an inner dot, less the punctuation of its sentence.
fn path_words(text: &str) -> impl Iterator<Item = Span> {
    let is_plain = |c: char| {
        u8::try_from(c).is_ok_and(is_plain_ascii)
            || ('\u{80}'..'\u{2e80}').contains(&c) && c.is_alphabetic()
    };
    let (bytes, mut end) = (text.as_bytes(), 0);
    let mut marks = memchr::memchr2_iter(b'/', b'.', bytes);
    let runs = std::iter::from_fn(move || {
        let is_in_word = |&mark: &usize| {
            // Most dots end a sentence.
            let ends_sentence =
                bytes[mark] == b'.' && bytes.get(mark + 1).is_none_or(u8::is_ascii_whitespace);
            mark >= end && !ends_sentence
        };
        let mark = marks.find(is_in_word)?;
        let ascii_before =
            bytes[end..mark].iter().rev().take_while(|&&it| is_plain_ascii(it)).count();
        let start = end + text[end..mark - ascii_before].trim_end_matches(is_plain).len();
        end = mark + bytes[mark..].iter().take_while(|&&it| is_plain_ascii(it)).count();
        if bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
            let mut in_extension = false;
            // Scripts without spaces run on after the extension, which is always ASCII.
            let is_end = |c: char| {
                in_extension = c == '.' || in_extension && c != '/';
                !is_plain(c) && (in_extension || !c.is_alphanumeric())
            };
            end = text[mark..].find(is_end).map_or(text.len(), |length| mark + length);
        }
        Some(&text[start..end])
    });
    let words = runs.map(|run| if run.ends_with("...") { run } else { run.trim_end_matches('.') });
    words
        .filter(|word| word.bytes().any(|it| matches!(it, b'/' | b'.')))
        .map(|word| Span::of(text, word))
}

fn is_plain_ascii(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b'9' | b'_' | b'@' | b'+')
}
