use crate::agents::claude_code::is_builtin;
use crate::menu::Markers;
use crate::rules::prelude::*;
use crate::workspace::references::explicit::{self, Syntax};

rule! {
    /// The text refers to a skill of this project that does not exist.
    ///
    /// It was renamed or removed, and the model is sent to look for it. A name is reported only
    /// if it has this plugin's prefix or path, or is close to the name of a skill that is here.
    /// Any other may be someone else's skill.
    ///
    /// ```diff
    /// @@ .claude/skills/release-notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// @@ CLAUDE.md @@
    /// -Before tagging, run /release-note.
    /// +Before tagging, run /release-notes.
    /// ```
    "unknown-skill", Warning, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    if !project.is_indexed || !project.index.has_skills() || super::is_template(document) {
        return;
    }
    let menus = Markers::find(document).blocks;
    for (span, syntax) in explicit::find(project, document) {
        let name = &text[span];
        if project.index.has_name(name)
            || is_builtin(name)
            || menus.iter().any(|menu| menu.span.contains(span.start))
        {
            continue;
        }
        let meant = project.index.similar_skill(name, syntax != Syntax::Sigil);
        let may_be_anyones = meant.is_none() && syntax != Syntax::Own;
        if may_be_anyones || explicit::is_something_else(document, span, syntax) {
            continue;
        }
        let advice = match meant {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => "Correct the name, or remove the reference.".to_owned(),
        };
        checker
            .report_reference(
                span,
                format!(
                    "There is no skill `{name}` in this project, so the model cannot load it. \
                     {advice}"
                ),
            )
            .fix(meant.map(|meant| Fix::change_to(span, meant).safe_if(false)));
    }
}
