//! The instruction files and rules that Qwen Code sends.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::frontmatter::{self, Value};
use super::{INSTRUCTION_NAMES, Qwen, RULES, matches, user_folder};
use crate::agents::discovery::{Finder, Search, is_markdown};
use crate::agents::instructions::Loader;
use crate::agents::{Cause, Environment, Instruction, Model, with_line_feeds};
use crate::syntax::Source;

const LOCAL_FILE: &str = ".qwen/QWEN.local.md";

struct Rule {
    path: PathBuf,
    text: String,
    patterns: Vec<String>,
}

pub(super) fn at_start(environment: &Environment<'_>) -> Vec<Instruction> {
    let (files, user) = (environment.files, user_folder(environment));
    let configured = Some(Qwen.configured_names(environment)).filter(|names| !names.is_empty());
    let names = configured.unwrap_or_else(|| INSTRUCTION_NAMES.map(str::to_owned).into());
    // It goes one folder further up than the repository.
    let top = environment.repository.or(environment.home).map(|root| root.parent().unwrap_or(root));
    let above = environment.ancestors.iter().rev().copied();
    let above: Vec<&Path> =
        above.filter(|at| top.is_none_or(|top| !top.starts_with(at) || top == *at)).collect();
    let folders = || user.as_deref().into_iter().chain(above.iter().copied());
    let paths = names.iter().flat_map(|name| folders().map(move |folder| folder.join(name)));
    let paths = paths.chain(environment.repository.map(|root| root.join(LOCAL_FILE)));
    let mut seen = FxHashSet::default();
    let present = paths.filter(|path| files.is_file(path) && seen.insert(files.real_path(path)));
    let mut loaded: Vec<_> = present.flat_map(|path| with_imports(environment, &path)).collect();
    for path in INSTRUCTION_NAMES.map(|name| environment.cwd.join(name)) {
        let is_sent = |file: &Instruction| files.real_path(&file.path) == files.real_path(&path);
        if files.is_file(&path)
            && !seen.contains(&files.real_path(&path))
            && !loaded.iter().any(is_sent)
        {
            let reason = "`context.fileName` does not name it";
            loaded.push(Instruction::skipped(&path, Cause::Setting, reason));
        }
    }
    loaded.extend(rules(environment).into_iter().map(|Rule { path, text, patterns }| {
        if patterns.is_empty() {
            Instruction::new(&path, text)
        } else {
            Instruction::skipped(
                &path,
                Cause::Deferred,
                "it waits for a file that its `paths` match",
            )
        }
    }));
    loaded
}

pub(super) fn after_reading(environment: &Environment<'_>, file: &Path) -> Vec<Instruction> {
    let matching = rules(environment)
        .into_iter()
        .filter(|rule| matches(&rule.patterns, top(environment), file));
    matching.map(|rule| Instruction::new(&rule.path, rule.text)).collect()
}

pub(super) fn with_imports(environment: &Environment<'_>, path: &Path) -> Vec<Instruction> {
    // It looks for imports before it trims a byte order mark.
    let prepare = |source: &Source| [source.mark(), source.as_utf8().trim()].concat();
    let mut loader = Loader::new(&Qwen, environment, prepare);
    loader.repeats = true;
    let inside = environment.repository.filter(|root| path.starts_with(root));
    loader.load(path, inside.or(path.parent()));
    let unmarked = |file: Instruction| Instruction {
        text: file.text.trim_start_matches('\u{feff}').into(),
        ..file
    };
    loader.loaded.into_iter().map(unmarked).collect()
}

fn top<'a>(environment: &Environment<'a>) -> &'a Path {
    environment.repository.unwrap_or(environment.cwd)
}

fn rules(environment: &Environment<'_>) -> Vec<Rule> {
    let search = Search { linked_files: false, linked_folders: false, ..Search::EVERYWHERE };
    let (files, user) = (environment.files, user_folder(environment).map(|it| it.join("rules")));
    let mut finder = Finder::new(files);
    let folders = user.into_iter().chain([top(environment).join(RULES)]);
    let found = folders.flat_map(|folder| finder.files_named(&folder, search, is_markdown));
    let rule = |path: PathBuf| {
        let text = with_line_feeds(&*files.read(&path).ok()?);
        let (fields, body) = frontmatter::split(&text).unzip();
        let patterns = match fields.as_ref().and_then(|fields| fields.get("paths")) {
            Some(Value::List(items)) => items.clone(),
            Some(Value::Text(pattern)) if !pattern.is_empty() => vec![pattern.clone()],
            _ => Vec::new(),
        };
        let text = without_comments(body.unwrap_or(&text)).trim().to_owned();
        (!text.is_empty()).then_some(Rule { path, text, patterns })
    };
    found.filter_map(|one| rule(one.path)).collect()
}

/// It takes them out of code too.
fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, (_, after))) =
        rest.split_once("<!--").and_then(|(before, open)| Some((before, open.split_once("-->")?)))
    {
        kept += before;
        rest = after;
    }
    kept + &rest.replace("<!--", "")
}
