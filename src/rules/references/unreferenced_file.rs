use std::path::{Path, PathBuf};

use crate::agents::SKILL_FILE;
use crate::rules::prelude::*;
use crate::vfs::paths::{name_of, relative};

rule! {
    /// Nothing in the skill mentions this bundled document.
    ///
    /// Agents load only SKILL.md, so the model never learns that the document exists.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  rules.unreferenced-file = "info"
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// +Read `references/style.md` first.
    /// @@ .claude/skills/notes/references/style.md @@
    ///  Use the past tense.
    /// ```
    "unreferenced-file", Hint, Check::File(Stage::Search, check)
}

/// A skill with more documents than this has an index of its own making.
const MOST_SEARCHED: usize = 200;

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let Some(skill) = document
        .role
        .skill_folder
        .as_deref()
        .filter(|&skill| document.kind() == Kind::Bundled && skill != project.root)
    else {
        return;
    };
    let sought = (name_of(&document.path).to_owned(), relative(document.folder(), skill) + "/");
    let main = skill.join(SKILL_FILE);
    if any_mentions(project, vec![main.clone()], sought.clone()) {
        return;
    }
    let others = project.index.files_under(skill).map(|file| file.path.as_path());
    let others = others.filter(|path| **path != document.path && **path != main);
    let others: Vec<PathBuf> = others.take(MOST_SEARCHED).map(Path::to_owned).collect();
    if others.len() < MOST_SEARCHED && !any_mentions(project, others, sought) {
        checker.report(
            document.first_line(),
            "Nothing in this skill mentions this file, so the model never reads it. Say in \
             SKILL.md when to read it, or delete it.",
        );
    }
}

/// A file's name or its folder. Typing that leaves the answer as it was checks no file again.
fn any_mentions(project: &Project, paths: Vec<PathBuf>, sought: (String, String)) -> bool {
    project.cached((paths, sought), |project, (paths, (name, folder))| {
        let names_folder = |text: &str| {
            text.split(folder).skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        paths.iter().filter_map(|path| project.files.read(path).ok()).any(|source| {
            source.text().contains(name)
                || source.text().contains(&name.replace(' ', "%20"))
                || folder != "./" && names_folder(source.text())
        })
    })
}
