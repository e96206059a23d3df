use std::path::Path;

use crate::agents::{SKILL_FILE, installer};
use crate::references::{FileReference, Form, is_template};
use crate::rules::prelude::*;
use crate::syntax::markdown::CodeBlock;
use crate::syntax::occurrences;
use crate::syntax::text::capitalized;
use crate::vfs::paths::{ancestors, folder_of, is_within};

rule! {
    /// A published skill refers to a file outside its folder, which is not shipped with it.
    ///
    /// `npx skills add` and the claude.ai upload take the skill's folder alone, so the reference works
    /// only in the repository. It is a warning with the `claude-upload` target. It is silent in a plugin
    /// that ships the file, unless the skill is under the root's `skills/` or `installer` is a target.
    /// One finding covers a file.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// -Follow the [style guide](../../style.md).
    /// +Follow the [style guide](style.md).
    /// @@ style.md @@
    /// -Use the past tense.
    /// @@ skills/notes/style.md @@
    /// +Use the past tense.
    /// ```
    "leaves-skill-folder", Info, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let is_part = matches!(document.kind(), Kind::Skill | Kind::Bundled);
    let Some(skill) = document.role.skill_folder.as_deref().filter(|_| is_part) else { return };
    let upload = checker.targets().first_with(Quirk::ValidatesUploads);
    let is_for_here = document.role.installed_in.is_some() && upload.is_none();
    if is_for_here || !document.text().contains("../") || is_template(project, document) {
        return;
    }
    let taker =
        upload.or_else(|| is_offered(project, document, skill).then_some(installer::TARGET));
    // Without a taker, the smallest thing that is shipped is the plugin.
    let Some(shipped) = taker.map(|_| skill).or(document.role.plugin.as_deref()) else { return };
    let leaves = |to: &&FileReference| {
        to.exists
            && to.form != Form::Name
            && (to.form == Form::Link || document.markdown().label_at(to.span.start).is_none())
            && document.text()[to.span].contains("../")
            && is_within(&to.base, skill)
            && !project.is_ignored(&to.target)
            && !document.markdown().code_block_at(to.span.start).is_some_and(CodeBlock::is_prose)
            && !is_within(&to.target, shipped)
            && is_within(&to.target, &project.root)
            // Skills that are installed together stay side by side.
            && (upload.is_some() || !is_in_sibling(project, skill, &to.target))
    };
    // Most ways up are links, which spares the search for every other path.
    let (links, markdown) = (document.links(project), document.markdown());
    let is_in_link = |up: Span| {
        markdown.destination_at(up.start).is_some() || markdown.label_at(up.start).is_some()
    };
    let has_only_links = occurrences(document.text(), "../").all(is_in_link);
    let all = if has_only_links { links } else { document.file_references(project) };
    let outside: Vec<&FileReference> = all.iter().filter(leaves).collect();
    let Some(first) = outside.first() else { return };
    let subject = match outside.len() - 1 {
        0 => "this reference breaks".to_owned(),
        more => format!("this reference and {more} more break"),
    };
    let message = match taker {
        Some(taker) => format!(
            "{} takes the skill's folder alone, so {subject} there. Bundle the file, or link to its address.",
            capitalized(taker.profile().name)
        ),
        None => format!(
            "The plugin is installed without the rest of the repository, so {subject} there. Move the file into the plugin."
        ),
    };
    let agents = taker.map_or(checker.targets(), Targets::from);
    let severity = if upload.is_some() { Severity::Warning } else { RULE.severity };
    checker.report(first.span, message).agents(agents).severity(severity).related =
        Some(first.target.clone());
}

/// The installer finds a plugin's skills too, but few who publish a plugin mean it to.
fn is_offered(project: &Project, document: &Document, skill: &Path) -> bool {
    let is_meant = match &project.config.targets[..] {
        [] => document.role.plugin.is_none() || is_within(skill, &project.root.join("skills")),
        chosen => chosen.contains(&installer::TARGET),
    };
    is_meant && project.is_offered(&skill.join(SKILL_FILE))
}

fn is_in_sibling(project: &Project, skill: &Path, target: &Path) -> bool {
    let sibling = ancestors(target).find(|at| folder_of(at) == folder_of(skill));
    sibling.is_some_and(|folder| project.files.has_entry(folder, SKILL_FILE))
}
