use rustc_hash::FxHashSet;

use crate::references::Form;
use crate::rules::prelude::*;
use crate::vfs::paths::is_markdown;
use crate::vfs::paths::joined;

rule! {
    /// A file is named with `@` in a form that does not import it.
    ///
    /// The `@` must follow a space or start a line, and the path cannot be quoted. Codex and
    /// OpenCode follow no imports at all, which is info in an AGENTS.md.
    ///
    /// ```diff
    /// @@ CLAUDE.md @@
    /// -Read the steps (@docs/review.md) before you merge.
    /// +Read the steps in @docs/review.md before you merge.
    /// @@ docs/review.md @@
    ///  Ask for one approval.
    /// ```
    "inert-import", Warning, Check::File(Stage::Body, check)
}

const LONGEST_PATH: usize = 260;

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let agents: Targets = document.role.importers.iter().map(|&(agent, _)| agent).collect();
    let unable = if document.kind() == Kind::Instructions {
        checker
            .targets()
            .whose(|profile| profile.model.is_some_and(|model| model.limits().import_depth == 0))
    } else {
        Targets::NONE
    };
    if agents.is_empty() && unable.is_empty() {
        return;
    }
    let imports = || document.links(project).iter().filter(|to| to.form == Form::Import);
    let seen: FxHashSet<usize> = imports().map(|to| to.span.start - 1).collect();
    let imported: FxHashSet<_> = imports().map(|to| to.target.clone()).collect();
    let mut has_told_of_others = unable.is_empty();
    for at in document
        .markdown()
        .prose
        .iter()
        .flat_map(|&run| text[run].match_indices('@').map(move |(at, _)| run.start + at))
    {
        let Some(path) = path_after(text, at) else { continue };
        let (span, target) = (Span::new(at, path.end), joined(document.folder(), &text[path]));
        if target.extension().is_none()
            || text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\')
            || !project.files.is_file(&target)
        {
            continue;
        }
        if !agents.is_empty() && !seen.contains(&at) && !imported.contains(&target) {
            let (cause, edit) = match text[..at]
                .chars()
                .next_back()
                .filter(|before| !before.is_whitespace())
            {
                _ if path.start > at + 1 => (
                    "the path is quoted".to_owned(),
                    Edit::replace(Span::new(at + 1, path.end + 1), text[path].replace(' ', "\\ ")),
                ),
                Some(before) => (
                    format!("`{before}` comes directly before the `@`"),
                    Edit::replace(span, format!(" {} ", &text[span])),
                ),
                None => {
                    ("of the path's first character".to_owned(), Edit::insert(path.start, "./"))
                }
            };
            let message = format!(
                "{agents} will not import `{}`, because {cause}. Write it with `@` between \
                 spaces, or drop the `@`.",
                &text[path]
            );
            checker.report(span, message).agents(agents).fix(Fix::guess("Make it an import", edit));
        } else if !has_told_of_others && is_markdown(&target) && span.is_alone_on_line(text) {
            has_told_of_others = true;
            let message = format!(
                "{} no imports, so there the model gets only this path. Say in words when to read \
                 the file.",
                unable.doing("follow")
            );
            checker.report(span, message).agents(unable).severity(Severity::Info);
        }
    }
}

fn path_after(text: &str, at: usize) -> Option<Span> {
    let rest = text[at + 1..text.floor_char_boundary(at + LONGEST_PATH)].lines().next()?;
    let path = match rest.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split_once(&rest[..1])?.0,
        None => rest
            .split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c))
            .next()?
            .trim_end_matches('.'),
    };
    (!path.starts_with('/')).then(|| Span::of(text, path))
}
