use rustc_hash::FxHashSet;

use crate::references::{Cue, Tier, cue_for};
use crate::rules::prelude::*;

rule! {
    /// A skill sends the model to a bundled document that is empty.
    ///
    /// The model spends a tool call on it and learns nothing. Often the text was moved there in an
    /// editor and never saved. A file that the model is told to write to is not reported.
    "empty-file", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let Some(skill) = document.role.skill_folder.as_deref() else { return };
    if !project.has_blank_document(skill) {
        return;
    }
    let mut seen = FxHashSet::default();
    for to in document.file_references(project).iter().filter(|to| to.exists) {
        if !to.target.starts_with(skill) || !seen.insert(&to.target) {
            continue;
        }
        if project.is_blank_document(&to.target)
            && cue_for(document, to.whole) != Some(Cue::Writing)
        {
            let message = format!(
                "`{}` is empty, so the model learns nothing from it. Fill it in, or remove \
                 the reference.",
                excerpt(&text[to.span], 80)
            );
            checker.report_reference(to.span, Tier::Syntax, message);
        }
    }
}
