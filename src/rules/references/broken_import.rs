use std::path::Path;

use crate::agents::{Import, ImportFailure, Model, resolve_import};
use crate::references::is_placeholder;
use crate::rules::prelude::*;
use crate::vfs::paths::{is_markdown, joined, relative};

rule! {
    /// An `@` import loads nothing.
    ///
    /// The agent skips it without a word. A path starts from the importing file and ends at the
    /// first space, and only so many imports in a row are followed: four in Claude Code, five in
    /// Gemini CLI. An import from `~` is personal and is never reported.
    ///
    /// ```diff
    /// @@ .claude/CLAUDE.md @@
    /// -@docs/review.md
    /// +@../docs/review.md
    /// @@ docs/review.md @@
    ///  Ask for one approval.
    /// ```
    "broken-import", Warning, Check::File(Stage::Body, check)
}

struct Problem {
    span: Span,
    cause: String,
    /// The import that would work.
    better: Option<String>,
    is_certain: bool,
}

impl Problem {
    fn new(span: Span, cause: String) -> Problem {
        Problem { span, cause, better: None, is_certain: false }
    }
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let mut reported = rustc_hash::FxHashSet::default();
    for &(agent, depth) in &document.role.importers {
        let Some(model) = agent.model() else { continue };
        for import in model
            .imports(document.text(), document.markdown())
            .iter()
            .filter(|import| import.span.start >= document.body_start())
        {
            let Some(Problem { span, cause, better, is_certain }) =
                problem(checker, (agent, model), depth, import)
                    .filter(|found| reported.insert(found.span.start))
            else {
                continue;
            };
            let advice =
                better.as_ref().map_or_else(String::new, |better| format!(" Write `{better}`."));
            checker
                .report(span, format!("{agent} imports nothing here: {cause}.{advice}"))
                .agents(agent)
                .fix(better.map(|better| Fix::change_to(span, &better).safe_if(is_certain)));
        }
    }
}

pub(super) fn is_reported(
    checker: &Checker<'_>,
    agent: (Target, &dyn Model),
    import: &Import,
) -> bool {
    problem(checker, agent, 0, import).is_some()
}

fn problem(
    checker: &Checker<'_>,
    (agent, model): (Target, &dyn Model),
    depth: usize,
    import: &Import,
) -> Option<Problem> {
    let Checker { project, document, .. } = *checker;
    let (span, path) = (import.span, excerpt(&import.path, 80));
    let because = |cause: String| Some(Problem::new(span, cause));
    let environment = project.environment(agent, &project.root);
    match resolve_import(model, &environment, &document.path, &import.path, Some(&project.root)) {
        Ok(target) => {
            let limit = project.limits(agent, model, document).import_depth;
            let is_loaded = || {
                let importers = project.index.file(&target).map(|file| &file.role.importers);
                importers.is_some_and(|all| all.iter().any(|&(importer, _)| importer == agent))
            };
            match project.files.spelling(document.folder(), &target) {
                Some(spelling) if spelling != target => missing(checker, (agent, model), import),
                _ if depth < limit || is_loaded() => None,
                _ => because(format!(
                    "it follows {limit} imports in a row, and this is one more. Import `{path}` \
                     from a file higher up"
                )),
            }
        }

        Err(ImportFailure::OutsideProject) if !import.path.starts_with('/') => {
            because(format!("`{path}` is outside the project. Move the file in"))
        }
        Err(ImportFailure::Folder)
            if document.text()[span.start..].starts_with(&format!("@{path}/"))
                || path.contains('/') && !is_package(document.text(), import) =>
        {
            because(format!("`{path}` is a folder. Name each file"))
        }
        Err(ImportFailure::Personal | ImportFailure::Folder) => None,
        Err(ImportFailure::FileType) => because(format!(
            "`{path}` is not a kind of text file that it knows. Mention the path without `@`"
        )),
        Err(ImportFailure::Missing | ImportFailure::OutsideProject) => {
            missing(checker, (agent, model), import)
        }
    }
}

/// Such as `@scope/name`, where packages of that scope are written as code nearby.
fn is_package(text: &str, Import { span, path, .. }: &Import) -> bool {
    const REACH: usize = 2000;
    let near = &text[span.widened(text, REACH)];
    path.split_once('/').is_some_and(|(scope, name)| {
        !name.contains('/') && !scope.starts_with('.') && near.contains(&format!("`@{scope}/"))
    })
}

fn missing(
    checker: &Checker<'_>,
    (agent, model): (Target, &dyn Model),
    import: &Import,
) -> Option<Problem> {
    const LONGEST_PATH: usize = 260;
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let (span, path, folder) = (import.span, import.path.as_str(), document.folder());
    let is_file = |path: &str| project.files.is_file(&folder.join(path));
    let instead = |span, cause: &str, target: &Path| {
        let way = relative(target, folder);
        let can_be_written = !way.contains(' ') || agent.has(Quirk::EscapesSpacesInImports);
        Some(Problem {
            better: can_be_written.then(|| format!("@{}", way.replace(' ', "\\ "))),
            ..Problem::new(span, cause.to_owned())
        })
    };
    let line = text[span.start + 1..text.floor_char_boundary(span.start + LONGEST_PATH)]
        .lines()
        .next()
        .unwrap_or_default();
    let mut stretches = line
        .match_indices(' ')
        .map(|(at, _)| &line[..at])
        .chain([line])
        .map(|path| path.trim_end_matches(['.', ',', ';', ':', ')', '\r']));
    if let Some(whole) = stretches.find(|path| path.contains(' ') && is_file(path)) {
        return instead(
            Span::at(span.start, whole.len() + 1),
            "the path ends at the first space",
            &folder.join(whole),
        );
    }
    let extension = path.rfind('.').map_or(0, |dot| {
        dot + 1 + path[dot + 1..].bytes().take_while(u8::is_ascii_alphanumeric).count()
    });
    let bare = [&path[..extension], path.trim_end_matches(|c: char| !c.is_alphanumeric())]
        .into_iter()
        .find(|bare| bare.len() < path.len() && is_file(bare));
    if let Some(bare) = bare {
        let cause = format!(
            "it takes `{}` for part of the path. Put a space after the path",
            excerpt(&path[bare.len()..], 20)
        );
        return Some(Problem::new(span, cause));
    }
    let target = joined(folder, path);
    let removed = document.removed_files(project);
    if removed.binary_search_by_key(&(span.start + 1), |to| to.span.start).is_ok() {
        let cause = format!("`{}` was removed by this change", excerpt(path, 80));
        return match project.base.as_ref().and_then(|base| base.rename_of(project, &target)) {
            Some(rename) => instead(span, &cause, &rename.to)
                .map(|it| Problem { is_certain: rename.is_certain, ..it }),
            None => Some(Problem::new(span, cause)),
        };
    }
    if let Some(spelling) = project
        .files
        .spelling(folder, &target)
        .filter(|found| project.files.is_file(found) && found.starts_with(&project.root))
    {
        return instead(span, "on Linux the letter case must match", &spelling);
    }
    let mut above = folder
        .ancestors()
        .take_while(|above| above.starts_with(&project.root))
        .map(|above| joined(above, path.trim_start_matches('/')));
    if let Some(found) = above.find(|found| project.files.is_file(found) && *found != document.path)
    {
        return instead(span, "the path starts from this file's folder", &found);
    }
    // `@org/team` and `@app.route` are not meant as files, and a `.local` one is each person's own.
    let is_alone = span.is_alone_on_line(text);
    let has_known_extension = target.extension().is_some()
        && model.imports_file(&target)
        && (agent.has(Quirk::ImportsOnlyText) && path.contains('/') || is_alone);
    let means_file = (is_markdown(&target) || has_known_extension || path.starts_with('.'))
        && !path.starts_with('/')
        && !path.contains(".local.");
    let cause = match path.contains('*') {
        true => "it does not expand globs. Name each file".to_owned(),
        false if !is_alone && is_placeholder(path) => return None,
        false => {
            format!("`{}` was not found. Add the file, or correct the path", excerpt(path, 80))
        }
    };
    means_file.then_some(Problem::new(span, cause))
}
