//! The instruction files that Claude Code loads at start-up.

use std::path::Path;

use super::settings::Settings;
use super::{ClaudeCode, frontmatter};
use crate::agents::discovery::{Finder, Search, is_markdown};
use crate::agents::instructions::Loader;
use crate::agents::{Cause, Environment, Instruction};
use crate::syntax::{Edit, Markdown, Source, Span, apply_edits};

pub(super) fn loader<'a>(environment: &'a Environment<'a>) -> Loader<'a> {
    Loader::new(&ClaudeCode, environment, prepare)
}

pub(super) fn instructions(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
) -> Vec<Instruction> {
    let mode = settings.instruction_files();
    if mode == Some("managed-only") {
        return Vec::new();
    }
    let mut memory = Memory { environment, settings, loader: loader(environment) };
    if let Some(home) = &settings.home {
        memory.load(&home.join("CLAUDE.md"), None);
        memory.load_rules(&home.join("rules"), None);
    }
    // A project's files import only from the working folder, short of a one-time approval.
    let boundary = Some(environment.cwd);
    let mut claude_files = Vec::new();
    for &folder in environment.ancestors.iter().rev() {
        let mut load = |memory: &mut Memory<'_>, name: &str| {
            let path = folder.join(name);
            claude_files.extend(memory.load(&path, boundary).then_some((folder, path)));
        };
        load(&mut memory, "CLAUDE.md");
        if settings.home.as_deref() != Some(&folder.join(".claude")) {
            load(&mut memory, ".claude/CLAUDE.md");
        }
        memory.load_rules(&folder.join(".claude/rules"), boundary);
        load(&mut memory, "CLAUDE.local.md");
    }
    for &folder in environment.ancestors.iter().rev() {
        let beside = claude_files.iter().find(|(own, _)| *own == folder);
        for path in [folder.join("AGENTS.md"), folder.join(".claude/AGENTS.md")] {
            match (mode, beside.or(claude_files.first())) {
                (Some("claude-md"), _) => {
                    let reason = "the settings ask for CLAUDE.md only";
                    memory.loader.skip(&path, Cause::Setting, reason);
                }
                (Some("claude-md-and-agents-md"), _) | (_, None) => {
                    _ = memory.load(&path, boundary)
                }
                (_, Some((_, hider))) => {
                    let cause = Cause::OtherFile(hider.clone());
                    memory.loader.skip(&path, cause, "a CLAUDE file hides it");
                }
            }
        }
    }
    memory.loader.loaded
}

struct Memory<'a> {
    environment: &'a Environment<'a>,
    settings: &'a Settings<'a>,
    loader: Loader<'a>,
}

impl Memory<'_> {
    fn load(&mut self, path: &Path, boundary: Option<&Path>) -> bool {
        if self.settings.excludes(path) {
            self.loader.skip(path, Cause::Setting, "`claudeMdExcludes` names it");
            return false;
        }
        self.loader.load(path, boundary)
    }

    fn load_rules(&mut self, folder: &Path, boundary: Option<&Path>) {
        let files = self.environment.files;
        for rule in Finder::new(files).files_named(folder, Search::EVERYWHERE, is_markdown) {
            let is_deferred = |source: &Source| frontmatter::parse(source.text()).is_deferred();
            if files.read(&rule.path).is_ok_and(|source| is_deferred(&source)) {
                let reason = "`paths` holds it back until a matching file is read";
                self.loader.skip(&rule.path, Cause::Deferred, reason);
            } else {
                self.load(&rule.path, boundary);
            }
        }
    }
}

/// Removes a leading `---` block and the HTML comments that are blocks of their own.
fn prepare(source: &Source) -> String {
    let text = source.as_utf8();
    let body = &text[frontmatter::parse(&text).body_start..];
    if !body.contains("<!--") {
        return body.trim().to_owned();
    }
    let markdown = Markdown::parse(body, 0);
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
