use crate::menu::{Markers, MenuError, Options};
use crate::rules::prelude::*;

rule! {
    /// The skill menu no longer matches the skills.
    ///
    /// The model is offered skills that are gone, and never hears of new ones. The fix
    /// regenerates the menu, as `skill-lsp menu --write` does. It removes a second copy in one file.
    /// A person's own lines in the block move to just below it.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// @@ AGENTS.md @@
    ///  <!-- skill-lsp:menu:start -->
    ///  ## Skills
    ///
    ///  When a task matches one, read `skills/<name>/SKILL.md` first.
    ///
    /// -- changelog: Writes the changelog
    /// +- notes: Drafts release notes
    ///  <!-- skill-lsp:menu:end -->
    /// ```
    "stale-menu", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    if !document.kind().holds_menus() {
        return;
    }
    let markers = Markers::find(document);
    for block in markers.blocks.iter().filter(|_| markers.unpaired.is_empty()) {
        if markers.is_repeat(block) {
            let message =
                "This is a second copy of the menu above, so it is paid for twice. Remove it.";
            let fix = Fix::safe("Remove the second menu", block.removal(project, document));
            checker.report(block.marker, message).fix(fix);
            continue;
        }
        match block.refresh(project, document, &Options::default()) {
            Ok(None) | Err(MenuError::FolderAbsent(_)) => {}
            Ok(Some(edit)) => {
                let message = "This menu is stale, so the model gets an outdated list of skills. \
                               Regenerate it.";
                checker
                    .report(block.marker, message)
                    .fix(Fix::safe("Regenerate the skill menu", edit));
            }
            Err(error) => {
                _ = checker.report(
                    block.marker,
                    format!("This menu cannot be regenerated: {error}. Raise the limit."),
                );
            }
        }
    }
}
