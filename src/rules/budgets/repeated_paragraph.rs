use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::agents::Delivery;
use crate::menu::Markers;
use crate::rules::prelude::*;
use crate::syntax::text::one_line;
use crate::workspace::Load;

rule! {
    /// An agent is sent the same text twice at start-up.
    ///
    /// It is paid for twice on every turn, and the copies drift apart. Paragraphs, list items and
    /// code blocks count from 100 characters in a row. The copy that is reported is the one in the
    /// deeper folder, or else in the file that fewer agents read.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    ///  Run the whole test suite before every commit, and never push to the main branch
    ///  while one of its tests fails.
    /// @@ CLAUDE.md @@
    ///  @AGENTS.md
    /// -
    /// -Run the whole test suite before every commit, and never push to the main branch
    /// -while one of its tests fails.
    /// ```
    "repeated-paragraph", Info, Check::File(Stage::Body, check)
}

/// Less than this is a stock phrase, and not worth the edit.
const FEWEST_CHARACTERS: usize = 100;
/// A file is compared with so many of those that an agent is sent first.
const MOST_COMPARED: usize = 50;

struct Paragraph {
    span: Span,
    /// Of its words, however they are wrapped.
    digest: u64,
    characters: usize,
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    if !document.kind().is_planned() || document.role.loaded_by.is_empty() {
        return;
    }
    let mut left = paragraphs(document);
    for (other, agents) in kept_copies(project, document) {
        let theirs = digests(project, &other);
        let is_theirs = |paragraph: &Paragraph| theirs.contains(&paragraph.digest);
        let runs = left.split(|paragraph| !is_theirs(paragraph)).filter(|run| is_long(run));
        let repeated: Vec<Span> = runs.flatten().map(|paragraph| paragraph.span).collect();
        left.retain(|paragraph| repeated.binary_search(&paragraph.span).is_err());
        report(checker, &repeated, agents, Some(&other));
    }
    // One file may well show the same command, or the same cell, in two places.
    let (markdown, mut seen) = (document.markdown(), FxHashSet::default());
    left.retain(|paragraph| {
        paragraph.characters >= FEWEST_CHARACTERS
            && markdown.code_block_at(paragraph.span.start).is_none()
            && !checker.text()[line_at(checker.text(), paragraph.span.start)].starts_with('|')
            && !seen.insert(paragraph.digest)
    });
    let repeated: Vec<Span> = left.iter().map(|paragraph| paragraph.span).collect();
    report(checker, &repeated, document.role.loaded_by, None);
}

fn report(checker: &mut Checker<'_>, repeated: &[Span], agents: Targets, other: Option<&Path>) {
    let Some(first) = repeated.first() else { return };
    let (project, text) = (checker.project, checker.text());
    let tokenizer = project.config.tokenizer_for(agents);
    let tokens = repeated.iter().map(|&span| tokenizer.count(&text[span])).sum();
    let subject = match repeated.len() - 1 {
        0 => "This paragraph is".to_owned(),
        more => format!("This paragraph and {} more are", thousands(more)),
    };
    let place = other.map_or("further up".to_owned(), |path| format!("in {}", project.show(path)));
    let message = format!(
        "{subject} also {place}, so {} the text twice. Removing one copy saves {} tokens on every \
         turn.",
        agents.doing("get"),
        tokenizer.show(tokens)
    );
    let span = Span::new(first.start, line_at(text, first.start).end.min(first.end));
    let finding = checker.report(span, message).agents(agents).size(tokens);
    finding.related = other.map(Path::to_owned);
    finding.causes = finding.related.iter().map(|path| path.as_path().into()).collect();
}

/// The files that are sent along with `document` and have the better claim to a shared text.
fn kept_copies(project: &Project, document: &Document) -> Vec<(PathBuf, Targets)> {
    let cwd = document.role.working_folder(project, &document.path);
    let real = project.files.real_path(&document.path);
    let rank = |path: &Path| {
        let role = project.role(path)?;
        let depth = role.working_folder(project, path).iter().count();
        Some((depth, std::cmp::Reverse(role.loaded_by.iter().count())))
    };
    let own_rank = rank(&document.path);
    let mut copies: Vec<(PathBuf, Targets)> = Vec::new();
    for agent in document.role.loaded_by.iter() {
        let loads = project.loads(agent, cwd);
        let is_whole = |load: &Load| load.is_sent && load.delivery == Delivery::Whole;
        let Some(own) = loads.position(&real).filter(|&at| is_whole(&loads.all()[at])) else {
            continue;
        };
        let whole = loads.all().iter().enumerate().filter(|(_, load)| is_whole(load));
        for (position, load) in whole.take(MOST_COMPARED) {
            // An import may be unknown to the index, and then has no finding of its own.
            let is_first = (rank(&load.path), position) < (own_rank, own);
            if is_first && load.real_path != real {
                match copies.iter_mut().find(|(path, _)| *path == *load.path) {
                    Some((_, agents)) => *agents = agents.union(agent),
                    None => copies.push((load.path.to_path_buf(), agent.into())),
                }
            }
        }
    }
    copies
}

fn digests(project: &Project, path: &Path) -> Arc<FxHashSet<u64>> {
    project.cached_for(path, |project, path| {
        let all = project.any_document(path).map(|document| paragraphs(&document));
        Arc::new(all.iter().flatten().map(|paragraph| paragraph.digest).collect())
    })
}

/// Without headings, and without menus, which are generated.
fn paragraphs(document: &Document) -> Vec<Paragraph> {
    let (markdown, menus) = (document.markdown(), Markers::find(document).blocks);
    let is_written = |span: &Span| {
        !markdown.heading_above(span.start).is_some_and(|above| above.span.contains(span.start))
            && !menus.iter().any(|menu| menu.span.contains(span.start))
    };
    let paragraph = |span: Span| {
        let words = one_line(&document.text()[span]);
        Paragraph {
            span,
            digest: FxBuildHasher.hash_one(&words),
            characters: words.chars().count(),
        }
    };
    markdown.passages.iter().map(|passage| passage.span).filter(is_written).map(paragraph).collect()
}

fn is_long(run: &[Paragraph]) -> bool {
    run.iter().map(|paragraph| paragraph.characters).sum::<usize>() >= FEWEST_CHARACTERS
}
