//! The instruction files that Copilot CLI sends, at start-up and when the model views a file.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{self, Scope};
use super::{Copilot, imports, user_folder};
use crate::agents::discovery::{Finder, Search};
use crate::agents::{Cause, Environment, Instruction, Model};
use crate::syntax::MAX_NESTING;
use crate::syntax::text::one_line;
use crate::vfs::Snapshot;
use crate::vfs::paths::{enclosing, folder_of, name_of, normalize, relative};

const OWN: &str = ".github/copilot-instructions.md";
const WITHOUT_IMPORTS: &str = "GEMINI.md";
/// Those of the root and of the working folder, and then those of every other folder.
const NAMES_AT_THE_ENDS: [&str; 3] = ["AGENTS.md", "CLAUDE.md", WITHOUT_IMPORTS];
const NAMES_BETWEEN: [&str; 5] =
    [OWN, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", WITHOUT_IMPORTS];
const RULE_FOLDERS: [(&str, &str); 2] =
    [(".github/instructions", ".instructions.md"), (".claude/rules", ".md")];
const MAX_IMPORTS: usize = 64;
const MAX_IMPORTED_BYTES: usize = 512 << 10;

/// A file from a folder of rules.
struct Rule {
    file: Instruction,
    scope: Scope,
    /// Its path as the model is told it.
    label: String,
}

pub(super) fn at_start(environment: &Environment<'_>) -> Vec<Instruction> {
    let mut sent = Vec::new();
    let mut firsts: FxHashMap<Vec<(Option<PathBuf>, String)>, PathBuf> = FxHashMap::default();
    for (path, boundary) in start_files(environment) {
        let block = with_imports(environment, &path, &boundary);
        let texts = block
            .iter()
            .map(|file| ((file.depth > 0).then(|| file.path.clone()), file.text.clone()));
        let first = firsts.entry(texts.collect()).or_insert_with(|| path.clone());
        if *first == path {
            sent.extend(block);
        } else {
            let reason = format!("{} has the same text", first.display());
            sent.push(Instruction::skipped(&path, Cause::Repeat, reason));
        }
    }
    sent.extend(start_rules(environment).into_iter().map(Rule::at_start));
    sent
}

pub(super) fn after_viewing(environment: &Environment<'_>, file: &Path) -> Vec<Instruction> {
    let (files, root) = (environment.files, root(environment));
    let Some(from_root) =
        file.strip_prefix(root).ok().filter(|_| file.starts_with(environment.cwd))
    else {
        return Vec::new();
    };
    let is_matched = |rule: &Rule| match &rule.scope {
        Scope::Files { patterns, .. } => {
            scope::matcher(&patterns.iter().map(String::as_str).collect::<Vec<_>>())(from_root)
        }
        Scope::Always | Scope::Never => false,
    };
    let mut sent: Vec<Instruction> =
        start_rules(environment).into_iter().filter(is_matched).map(|rule| rule.file).collect();
    // A link to a file that it has is left out, and a copy is not.
    let mut seen = FxHashSet::default();
    for folder in environment.down_to(file).into_iter().rev() {
        let found = NAMES_BETWEEN.into_iter().filter_map(|name| in_any_case(files, folder, name));
        let found = found.filter(|path| seen.insert(files.real_path(path)));
        sent.extend(found.flat_map(|path| with_imports(environment, &path, root)));
        let rules = rules_of(files, &mut Finder::new(files), folder).into_iter();
        let applying = rules.filter(|rule| matches!(rule.scope, Scope::Always) || is_matched(rule));
        sent.extend(applying.map(|rule| rule.file));
    }
    sent
}

/// One file as it is sent, followed by what is spliced into it. Each such file starts afresh.
pub(super) fn with_imports(
    environment: &Environment<'_>,
    path: &Path,
    boundary: &Path,
) -> Vec<Instruction> {
    let files = environment.files;
    let Ok(source) = files.read(path) else { return Vec::new() };
    let mut splicer = Splicer {
        files,
        boundary: files.real_path(boundary),
        max_depth: Copilot.configured(environment).import_depth.min(MAX_NESTING),
        bytes_left: MAX_IMPORTED_BYTES,
        seen: FxHashSet::from_iter([files.real_path(path)]),
        sent: Vec::new(),
    };
    let file = Instruction::new(path, source.as_utf8());
    if !may_import(path) {
        return vec![file];
    }
    splicer.send(file, source.mark());
    splicer.sent
}

pub(super) fn may_import(path: &Path) -> bool {
    let name = name_of(path);
    !name.eq_ignore_ascii_case(WITHOUT_IMPORTS)
        && !name.ends_with(RULE_FOLDERS[0].1)
        && enclosing(path, RULE_FOLDERS[1].0).is_none()
}

pub(super) fn root<'a>(environment: &Environment<'a>) -> &'a Path {
    environment.repository.unwrap_or(environment.cwd)
}

/// Each with the folder that its imports may not leave.
fn start_files(environment: &Environment<'_>) -> Vec<(PathBuf, PathBuf)> {
    let (files, chain) = (environment.files, environment.down_from_repository());
    let mut paths: Vec<PathBuf> =
        ends(&chain).filter_map(|end| in_any_case(files, end, OWN)).collect();
    for end in ends(&chain) {
        let mut seen = FxHashSet::default();
        let found = NAMES_AT_THE_ENDS.into_iter().filter_map(|name| in_any_case(files, end, name));
        paths.extend(found.filter(|path| seen.insert(files.real_path(path))));
    }
    for folder in chain.iter().skip(1).rev().skip(1) {
        paths.extend(NAMES_BETWEEN.into_iter().filter_map(|name| in_any_case(files, folder, name)));
    }
    let personal = user_folder(environment)
        .and_then(|user| Some((in_any_case(files, &user, "copilot-instructions.md")?, user)));
    personal
        .into_iter()
        .chain(paths.into_iter().map(|path| (path, root(environment).to_owned())))
        .collect()
}

fn start_rules(environment: &Environment<'_>) -> Vec<Rule> {
    let (files, chain) = (environment.files, environment.down_from_repository());
    let mut finder = Finder::new(files);
    let personal = user_folder(environment).map(|user| user.join("instructions"));
    let mut rules: Vec<Rule> = personal
        .map(|folder| rules_in(files, &mut finder, &folder, RULE_FOLDERS[0].1, None))
        .unwrap_or_default();
    rules.extend(ends(&chain).flat_map(|end| rules_of(files, &mut finder, end)));
    rules
}

/// The root, and the working folder if that is another.
fn ends<'a>(chain: &[&'a Path]) -> impl Iterator<Item = &'a Path> {
    chain.first().into_iter().chain(chain.iter().skip(1).next_back()).copied()
}

fn rules_of(files: &Snapshot, finder: &mut Finder<'_>, base: &Path) -> Vec<Rule> {
    let each = |(folder, ending)| rules_in(files, finder, &base.join(folder), ending, Some(base));
    RULE_FOLDERS.into_iter().flat_map(each).collect()
}

fn rules_in(
    files: &Snapshot,
    finder: &mut Finder<'_>,
    folder: &Path,
    ending: &str,
    base: Option<&Path>,
) -> Vec<Rule> {
    let search = Search { hidden_folders: false, linked_folders: false, ..Search::EVERYWHERE };
    let mut found = finder.files_named(folder, search, |name| {
        let name = name.to_string_lossy().to_lowercase();
        !name.starts_with('.') && name.ends_with(ending)
    });
    found.sort_by(|one, other| one.relative.cmp(&other.relative));
    let rule = |path: &Path| {
        let file = Instruction::new(path, files.read(path).ok()?.as_utf8());
        let label = base.map_or_else(|| path.display().to_string(), |base| relative(path, base));
        Some(Rule { scope: Scope::at(files, path)?, file, label })
    };
    found.iter().filter_map(|found| rule(&found.path)).collect()
}

/// The exact spelling wins, and only one is taken.
fn in_any_case(files: &Snapshot, folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(name);
    files.spelling(folder_of(&path), &path).filter(|path| files.is_file(path))
}

impl Rule {
    fn at_start(self) -> Instruction {
        let path = &self.file.path;
        match self.scope {
            Scope::Always => self.file,
            Scope::Never => {
                Instruction::skipped(path, Cause::Content, "`excludeAgent` names the cloud agent")
            }
            Scope::Files { patterns, description } => Instruction {
                pointer: format!(
                    "| {} | '{}' | {} |",
                    patterns.join(", "),
                    self.label,
                    one_line(&description)
                ),
                ..Instruction::skipped(
                    path,
                    Cause::Deferred,
                    "it is only named until a matching file is read",
                )
            },
        }
    }
}

struct Splicer<'a> {
    files: &'a Snapshot,
    boundary: PathBuf,
    max_depth: usize,
    bytes_left: usize,
    seen: FxHashSet<PathBuf>,
    sent: Vec<Instruction>,
}

impl Splicer<'_> {
    /// A byte order `mark` is not sent, and yet keeps the first line from opening a fence.
    fn send(&mut self, file: Instruction, mark: &str) {
        let imports = if file.depth < self.max_depth {
            imports::find(&format!("{mark}{}", file.text))
        } else {
            Vec::new()
        };
        let (importer, depth) = (file.path.clone(), file.depth + 1);
        self.sent.push(file);
        for import in imports {
            if let Some((file, mark)) =
                self.admit(&normalize(&folder_of(&importer).join(import.path)))
            {
                self.send(Instruction { imported_by: Some(importer.clone()), depth, ..file }, mark);
            }
        }
    }

    fn admit(&mut self, path: &Path) -> Option<(Instruction, &'static str)> {
        let real = self.files.real_path(path);
        if self.sent.len() > MAX_IMPORTS
            || self.seen.contains(&real)
            || !real.starts_with(&self.boundary)
        {
            return None;
        }
        let source = self
            .files
            .read(path)
            .ok()
            .filter(|it| !it.is_utf16() && it.first_malformed().is_none())?;
        self.bytes_left = self.bytes_left.checked_sub(source.bytes().len())?;
        self.seen.insert(real);
        Some((Instruction::new(path, source.text().trim()), source.mark()))
    }
}
