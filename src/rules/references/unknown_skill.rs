use rustc_hash::FxHashSet;

use super::grouped;
use crate::menu::Markers;
use crate::references::explicit::{self, Syntax};
use crate::references::{Evidence, is_template};
use crate::rules::body::and_more;
use crate::rules::prelude::*;

rule! {
    /// The text refers to a skill of this project that does not exist.
    ///
    /// It was renamed or removed, and the model is sent to look for it. A name is a warning if it
    /// has this plugin's prefix or path, is a typo of a skill that is here, or is called a skill
    /// among others that are here and resembles one. Any other may be someone else's skill.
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
    "unknown-skill", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    if !project.index.has_skills() || is_template(project, document) {
        return;
    }
    let menus = Markers::find(document).blocks;
    let (known, mut unknown): (Vec<_>, Vec<_>) = explicit::find(project, document)
        .into_iter()
        .partition(|&(span, _)| project.index.has_name(&text[span]));
    unknown.retain(|&(span, _)| {
        !Targets::ALL.have_command(&text[span])
            && !menus.iter().any(|menu| menu.span.contains(span.start))
    });
    let prefix_is_shared = is_prefix_of_other_things(text, &known, &unknown);
    let known: Vec<Span> = known.into_iter().map(|(span, _)| span).collect();
    let weighed: Vec<(Span, Evidence)> = unknown
        .into_iter()
        .map(|(span, syntax)| {
            let evidence = explicit::evidence(project, document, span, syntax, &known);
            let is_doubtful =
                prefix_is_shared && syntax == Syntax::Prefixed && text[span].contains('-');
            (span, if is_doubtful { evidence.min(Evidence::Shape) } else { evidence })
        })
        .filter(|&(_, evidence)| evidence > Evidence::Against)
        .collect();
    for mentions in grouped(&weighed, |&(span, _)| &text[span]) {
        let (first, name) = (mentions[0].0, &text[mentions[0].0]);
        if is_workflow(project, document, name) {
            continue;
        }
        let meant =
            project.index.similar_skill(name, true).filter(|meant| !are_siblings(name, meant));
        let advice = match meant {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => "Correct the name, or remove the reference.".to_owned(),
        };
        let fix = meant.map(|meant| {
            let edits: Vec<Edit> =
                mentions.iter().map(|&&(span, _)| Edit::replace(span, meant)).collect();
            Fix::guess(format!("Change to `{meant}`"), edits)
        });
        let message = format!(
            "There is no skill `{name}`{} in this project, so the model cannot load it. {advice}",
            and_more(mentions.len())
        );
        let finding = checker.report_reference(first, message).fix(fix);
        if mentions.iter().all(|&&(_, evidence)| evidence == Evidence::Shape) {
            finding.severity(Severity::Info);
        }
    }
}

/// Whether the plugin's prefix stands before several names and never before a skill's, as a plugin
/// called `astro` writes the events `astro:page-load` and `astro:after-swap`.
fn is_prefix_of_other_things(
    text: &str,
    known: &[(Span, Syntax)],
    unknown: &[(Span, Syntax)],
) -> bool {
    const SEVERAL: usize = 3;
    let is_prefixed = |(_, syntax): &&(Span, Syntax)| *syntax == Syntax::Prefixed;
    let names = || unknown.iter().filter(is_prefixed).map(|&(span, _)| &text[span]);
    !known.iter().any(|it| is_prefixed(&it)) && names().collect::<FxHashSet<_>>().len() >= SEVERAL
}

/// Such as `search-index` and `search-query`, which are alike only in their family's name.
fn are_siblings(a: &str, b: &str) -> bool {
    let own_words = |own: &str, other: &str| {
        own.split('-').filter(|word| other.split('-').all(|it| it != *word)).collect::<String>()
    };
    let (a, b) = (own_words(a, b), own_words(b, a));
    !a.is_empty() && !b.is_empty() && strsim::normalized_damerau_levenshtein(&a, &b) < 0.5
}

/// A workflow is started like a skill, under the name that its script declares.
fn is_workflow(project: &Project, document: &Document, name: &str) -> bool {
    let working = document.role.working_folder(project, &document.path);
    let owners = project.plugin_of(document.folder()).into_iter().chain([working.join(".claude")]);
    owners.map(|owner| owner.join("workflows")).any(|folder| {
        let scripts = project
            .files
            .entries(&folder)
            .into_iter()
            .filter_map(|entry| project.files.read(&folder.join(entry.name)).ok());
        scripts.into_iter().any(|script| {
            ['"', '\'', '`']
                .iter()
                .any(|quote| script.text().contains(&format!("{quote}{name}{quote}")))
        })
    })
}
