//! The entries of a folder tree that is drawn in a code block, with lines or by indentation.

use std::path::{Path, PathBuf};

use super::words::path_at;
use super::{Holder, Start, Written};
use crate::references::ResolveContext;
use crate::references::placeholders::is_placeholder;
use crate::syntax::markdown::CodeBlock;
use crate::syntax::{Span, lines};
use crate::vfs::paths::name_of;

const BRANCHES: [&str; 5] = ["├─", "└─", "|--", "`--", "+--"];

/// What the entries below a line lie in.
enum Parent {
    /// The skill or the project itself, under whichever name.
    Top,
    Folder(PathBuf),
    Unknown,
}

/// The entries, and the part of each line up to the end of its name.
pub(super) fn paths<'a>(context: &ResolveContext<'a>) -> (Vec<Written<'a>>, Vec<Span>) {
    let text = context.document.text();
    let (mut found, mut read) = (Vec::new(), Vec::new());
    for block in context.document.markdown().code_blocks.iter().filter(|it| is_tree(text, it)) {
        let mut above: Vec<(usize, Parent)> = Vec::new();
        for line in lines(&text[block.content]) {
            let entry =
                line.trim_start_matches(|c: char| c.is_whitespace() || "│├└─|`+-".contains(c));
            let drawing = &line[..line.len() - entry.len()];
            let column = drawing.chars().count();
            if entry.is_empty() {
                continue;
            }
            above.truncate(above.partition_point(|&(outer, _)| outer < column));
            let start = match above.last() {
                Some((_, Parent::Folder(folder))) => Start::Inside(folder.clone()),
                Some((_, Parent::Unknown)) => Start::Elsewhere,
                Some((_, Parent::Top)) | None => Start::Bases,
            };
            let name = name_in(context, &start, entry);
            let parent =
                parent(context, &start, name, above.is_empty() && drawing.trim().is_empty());
            // Such as a decision tree, whose lines are sentences.
            let is_entry = name.contains(['/', '.']) || matches!(parent, Parent::Folder(_));
            let path = path_at(context, text, Span::of(text, name)).filter(|_| is_entry);
            if let Some((span, own)) = path.filter(|_| !matches!(parent, Parent::Top)) {
                let holder = if above.is_empty() { Holder::Delimited } else { Holder::Tree };
                let start = if matches!(own, Start::Bases) { start } else { own };
                found.push(Written::new(text, (span, start), holder));
            }
            if is_entry {
                read.push(Span::new(Span::of(text, line).start, Span::of(text, name).end));
            }
            above.push((column, parent));
        }
    }
    (found, read)
}

fn is_tree(text: &str, block: &CodeBlock) -> bool {
    let content = &text[block.content];
    let opens_with_folder = || {
        let first = content.split_whitespace().next().unwrap_or_default();
        first.ends_with('/')
            && lines(content).nth(1).is_some_and(|line| line.starts_with([' ', '\t']))
    };
    (block.is_prose() || block.may_be_shell() || block.language == "tree")
        && content.contains('/')
        && (BRANCHES.iter().any(|branch| content.contains(branch)) || opens_with_folder())
}

/// A name ends at a gap or a comment. It has a space only if it is there, or ends as a folder does.
fn name_in<'t>(context: &ResolveContext<'_>, start: &Start<'_>, entry: &'t str) -> &'t str {
    let long =
        ["  ", " #", "\t"].iter().fold(entry, |name, end| name.split(end).next().unwrap_or(name));
    let (long, short) = (long.trim_end(), long.split(' ').next().unwrap_or(long));
    let is_folder =
        long.ends_with('/') && !short.contains(['/', '.']) && matches!(start, Start::Inside(_));
    if long.len() > short.len() && (is_folder || context.has(start, long)) {
        long
    } else {
        short.trim_end_matches([',', ':'])
    }
}

fn parent(context: &ResolveContext<'_>, start: &Start<'_>, name: &str, is_root: bool) -> Parent {
    let bare = name.trim_end_matches('/');
    if is_root
        && let Some(skill) =
            context.skill.filter(|skill| name_of(Path::new(bare)) == name_of(skill))
    {
        return Parent::Folder(skill.to_owned());
    }
    let folder = match start {
        Start::Inside(folder) => context.folder(bare, [folder.as_path()]),
        Start::Bases => context.folder(bare, context.bases().filter(|base| context.is_own(base))),
        _ => None,
    };
    match folder {
        _ if is_root && matches!(bare, "" | ".") => Parent::Top,
        Some(folder) if context.project.files.is_folder(&folder) => Parent::Folder(folder),
        // A tree of the whole project starts with the name of some checkout.
        _ if is_root
            && context.is_about_project
            && context.skill.is_none()
            && name.ends_with('/')
            && !bare.contains('/')
            && !bare.starts_with(['.', '~'])
            && !is_placeholder(bare) =>
        {
            Parent::Top
        }
        _ => Parent::Unknown,
    }
}
