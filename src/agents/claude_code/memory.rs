//! The instruction files that Claude Code loads, at start-up and when the model reads a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::paths::Matcher;
use super::settings::Settings;
use super::{ClaudeCode, frontmatter};
use crate::agents::discovery::{Finder, Search, is_markdown};
use crate::agents::instructions::Loader;
use crate::agents::{Cause, Delivery, Environment, Instruction};
use crate::syntax::{Edit, Encoding, Source, Span, apply_edits};
use crate::vfs::{PathQuery, SharedPath, Snapshot};

const BYTE_ORDER_MARK: char = '\u{feff}';
const AGENTS_FILES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];

pub(super) fn loader<'a>(environment: &'a Environment<'a>) -> Loader<'a> {
    Loader::new(&ClaudeCode, environment, prepare)
}

pub(super) fn at_start(environment: &Environment<'_>, settings: &Settings<'_>) -> Vec<Instruction> {
    let mut loaded = Memory::at_start(environment, settings).loader.loaded;
    for file in &mut loaded {
        if let Some(text) = file.text.strip_prefix(BYTE_ORDER_MARK) {
            file.text = text.trim_start().to_owned();
        }
    }
    loaded
}

/// Nothing comes twice, which goes by path: a link to a file that was sent does come.
pub(super) fn after_reading(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
    file: &Path,
) -> Vec<Instruction> {
    if !file.starts_with(environment.cwd) || settings.instruction_files() == Some("managed-only") {
        return Vec::new();
    }
    let start = Memory::at_start(environment, settings);
    let mut memory = Memory::new(environment, settings, Some(file));
    if let Some(home) = &settings.home {
        memory.load_rules(&home.join("rules"), environment.cwd, None);
    }
    let below = environment.down_to(file);
    for folder in &below {
        memory.load_folder(folder);
    }
    for folder in environment.ancestors.iter().rev() {
        memory.load_rules(&folder.join(".claude/rules"), folder, Some(environment.cwd));
    }
    for folder in below.iter().filter(|_| environment.files.is_file(file)) {
        let hider = memory.claude_file_in(folder).or(start.first_claude_file());
        memory.load_agents_files(folder, hider.as_deref());
    }
    let sent = start.loader.loaded.iter().filter(|earlier| earlier.is_sent());
    let known: FxHashSet<&Path> = sent.map(|earlier| &*earlier.path).chain([file]).collect();
    let is_news = |new: &Instruction| {
        !known.contains(&*new.path)
            && !matches!(new.delivery, Delivery::Skipped(Cause::Deferred, _))
    };
    memory.loader.loaded.into_iter().filter(is_news).collect()
}

struct Memory<'a> {
    environment: &'a Environment<'a>,
    settings: &'a Settings<'a>,
    /// The file that the model has read.
    read: Option<&'a Path>,
    loader: Loader<'a>,
    /// The CLAUDE files that gave any text, each with its folder.
    claude_files: Vec<(&'a Path, PathBuf)>,
}

impl<'a> Memory<'a> {
    fn new(
        environment: &'a Environment<'a>,
        settings: &'a Settings<'a>,
        read: Option<&'a Path>,
    ) -> Self {
        Memory {
            environment,
            settings,
            read,
            loader: loader(environment),
            claude_files: Vec::new(),
        }
    }

    fn at_start(environment: &'a Environment<'a>, settings: &'a Settings<'a>) -> Self {
        let mut memory = Memory::new(environment, settings, None);
        if settings.instruction_files() == Some("managed-only") {
            return memory;
        }
        if let Some(home) = &settings.home {
            memory.load(&home.join("CLAUDE.md"), None);
            memory.load_rules(&home.join("rules"), environment.cwd, None);
        }
        for folder in environment.ancestors.iter().rev() {
            memory.load_folder(folder);
        }
        for folder in environment.ancestors.iter().rev() {
            let hider = memory.claude_file_in(folder).or(memory.first_claude_file());
            memory.load_agents_files(folder, hider.as_deref());
        }
        memory
    }

    /// A project's files import only from the working folder, short of a one-time approval.
    fn load_folder(&mut self, folder: &'a Path) {
        let boundary = Some(self.environment.cwd);
        let load = |memory: &mut Memory<'a>, name: &str| {
            let path = folder.join(name);
            if memory.load(&path, boundary) {
                memory.claude_files.push((folder, path));
            }
        };
        let load_rules = |memory: &mut Memory<'a>| {
            memory.load_rules(&folder.join(".claude/rules"), folder, boundary);
        };
        load(self, "CLAUDE.md");
        if self.settings.home.as_deref() != Some(&folder.join(".claude")) {
            load(self, ".claude/CLAUDE.md");
        }
        if self.read.is_none() {
            load_rules(self);
        }
        load(self, "CLAUDE.local.md");
        if self.read.is_some() {
            load_rules(self);
        }
    }

    fn load_agents_files(&mut self, folder: &Path, hider: Option<&Path>) {
        for path in AGENTS_FILES.map(|name| folder.join(name)) {
            match (self.settings.instruction_files(), hider) {
                (Some("claude-md"), _) => {
                    self.loader.skip(&path, Cause::Setting, "the settings ask for CLAUDE.md only");
                }
                (Some("claude-md-and-agents-md"), _) | (_, None) => {
                    self.load(&path, Some(self.environment.cwd));
                }
                (_, Some(hider)) => {
                    self.loader.skip(
                        &path,
                        Cause::OtherFile(hider.to_owned()),
                        "a CLAUDE file hides it",
                    );
                }
            }
        }
    }

    /// A rule and its imports are judged one by one, each by its own `paths`, which start at `base`.
    fn load_rules(&mut self, folder: &Path, base: &Path, boundary: Option<&Path>) {
        let files = self.environment.files;
        let read = self.read.and_then(|file| file.strip_prefix(base).ok());
        let waits = |path: &Path| {
            let matches = |globs: &[String], file| {
                Matcher::new(globs.iter().map(String::as_str)).matches(file)
            };
            let scope = files.query_about(path, ScopeOf);
            scope.is_some_and(|globs| !read.is_some_and(|file| matches(&globs, file)))
        };
        let earlier: FxHashSet<PathBuf> = self
            .loader
            .loaded
            .iter()
            .filter(|file| file.is_sent())
            .map(|file| file.path.clone())
            .collect();
        for rule in Finder::new(files).files_named(folder, Search::EVERYWHERE, is_markdown) {
            self.load(&rule.path, boundary);
        }
        let new = self
            .loader
            .loaded
            .iter_mut()
            .filter(|file| file.is_sent() && !earlier.contains(&file.path));
        for file in new.filter(|file| waits(&file.path)) {
            let reason = "`paths` holds it back until a matching file is read";
            file.delivery = Delivery::Skipped(Cause::Deferred, reason.to_owned());
            file.text.clear();
        }
    }

    fn load(&mut self, path: &Path, boundary: Option<&Path>) -> bool {
        if self.settings.excludes(path) {
            self.loader.skip(path, Cause::Setting, "`claudeMdExcludes` names it");
            return false;
        }
        self.loader.load(path, boundary)
    }

    fn claude_file_in(&self, folder: &Path) -> Option<PathBuf> {
        self.claude_files.iter().find(|(own, _)| *own == folder).map(|(_, path)| path.clone())
    }

    fn first_claude_file(&self) -> Option<PathBuf> {
        self.claude_files.first().map(|(_, path)| path.clone())
    }
}

/// The globs that hold a rule back. The plan of every folder below it asks.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ScopeOf;

impl PathQuery for ScopeOf {
    type Value = Option<Arc<[String]>>;

    fn compute(&self, files: &Snapshot, rule: &SharedPath) -> Self::Value {
        let parsed = frontmatter::parse(&files.read(rule).ok()?.as_utf8());
        Some(parsed.scope()?.into_iter().map(str::to_owned).collect())
    }
}

/// Removes a leading `---` block and the HTML comments that are blocks of their own.
fn prepare(source: &Source) -> String {
    let text = source.as_utf8();
    let body = &text[frontmatter::body_start(&text)..];
    // Without frontmatter the mark stays, and keeps the first line from opening a block.
    let marked = (source.encoding == Encoding::Utf8WithBom
        && body.len() == text.len()
        && !body.trim().is_empty())
    .then(|| format!("{BYTE_ORDER_MARK}{body}"));
    let body = marked.as_deref().unwrap_or(body);
    if !body.contains("<!--") {
        return body.trim().to_owned();
    }
    let markdown = crate::agents::recent::markdown(body);
    let blocks = markdown
        .html
        .iter()
        .filter(|html| html.top_level && body[html.span].trim_start().starts_with("<!--"));
    let edits = blocks.map(|html| {
        let residue = without_comments(&body[html.span]);
        if !residue.trim().is_empty() {
            return Edit::replace(html.span, residue);
        }
        let after = body[html.span.end..].trim_start_matches(['\r', '\n']);
        Edit::delete(Span::new(html.span.start, body.len() - after.len()))
    });
    apply_edits(body, &edits.collect::<Vec<_>>()).trim().to_owned()
}

fn without_comments(mut html: &str) -> String {
    let mut residue = String::new();
    while let Some((before, rest)) = html.split_once("<!--")
        && let Some((_, after)) = rest.split_once("-->")
    {
        residue.push_str(before);
        html = after;
    }
    residue + html
}
