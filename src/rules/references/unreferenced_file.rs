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
    "unreferenced-file", Hint, Check::File(Stage::Body, check)
}

/// A skill with more documents than this has an index of its own making.
const MOST_SEARCHED: usize = 200;

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let Some(skill) = document.place.skill_folder.as_deref().filter(|&skill| {
        document.kind() == Kind::Bundled && project.is_indexed && skill != project.root
    }) else {
        return;
    };
    let (name, folder) = (name_of(&document.path), relative(document.folder(), skill) + "/");
    let names_folder = |text: &str| {
        text.split(&folder).skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let mentions = |path: &std::path::Path| {
        project.files.read(path).is_ok_and(|source| {
            source.text().contains(name)
                || source.text().contains(&name.replace(' ', "%20"))
                || folder != "./" && names_folder(source.text())
        })
    };
    if mentions(&skill.join(SKILL_FILE)) {
        return;
    }
    let others: Vec<_> = project
        .index
        .files_under(skill)
        .filter(|file| file.path != document.path)
        .take(MOST_SEARCHED)
        .collect();
    if others.len() < MOST_SEARCHED && !others.iter().any(|file| mentions(&file.path)) {
        checker.report(
            document.first_line(),
            "Nothing in this skill mentions this file, so the model never reads it. Say in \
             SKILL.md when to read it, or delete it.",
        );
    }
}
