use super::{MOST_SUGGESTIONS, grouped};
use crate::references::Evidence;
use crate::rules::body::and_more;
use crate::rules::prelude::*;
use crate::vfs::paths::folder_of;

rule! {
    /// A command runs a package script, a make target or a just recipe that does not exist.
    ///
    /// The command fails, and the model guesses another or skips the step. npm, pnpm, Yarn and Bun
    /// are followed through workspaces, `-C`, `--filter` and `cd`. Built-in subcommands, the
    /// programs of dependencies and a makefile that makes its rules as it runs are left alone.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    /// -Run `npm run typecheck` before you commit.
    /// +Run `npm run type-check` before you commit.
    /// @@ package.json @@
    ///  {"scripts": {"type-check": "tsc"}}
    /// ```
    "unknown-script", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let missing = document
        .task_references(project)
        .iter()
        .filter(|to| to.definition.is_none() && to.evidence >= Evidence::Corroborated);
    for (earlier, mentions) in
        grouped(missing, |to| (&text[to.span], &to.file)).into_iter().enumerate()
    {
        let (first, name) = (mentions[0], &text[mentions[0].span]);
        let names =
            if earlier < MOST_SUGGESTIONS { first.names_like(project, name) } else { Vec::new() };
        let extends = |other: &&String| {
            other.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '-', '_']))
        };
        let longer = match names.iter().filter(extends).collect::<Vec<_>>()[..] {
            [only] => Some(only.as_str()),
            _ => None,
        };
        let meant = near_miss(name, names.iter().map(String::as_str))
            .or(longer.filter(|_| first.elsewhere.is_empty()));
        let advice = match (meant, &first.elsewhere[..]) {
            (Some(meant), _) => format!("Did you mean `{meant}`?"),
            (None, [file, ..]) if folder_of(file) == project.root => {
                "Run it at the root, which has one.".to_owned()
            }
            (None, [file]) => {
                format!("Run it in `{}`, which has one.", project.show(folder_of(file)))
            }
            (None, [_, _, ..]) => "Several packages have one: say in which to run it.".to_owned(),
            (None, []) => "Correct the command, or remove it.".to_owned(),
        };
        let message = format!(
            "{} has no {} `{}`{}, so the command fails. {advice}",
            project.show(&first.file),
            first.runner.noun(),
            excerpt(name, 80),
            and_more(mentions.len()),
        );
        let fix = meant.map(|meant| {
            let edits: Vec<Edit> =
                mentions.iter().map(|to| Edit::replace(to.span, meant)).collect();
            Fix::guess(format!("Change to `{meant}`"), edits)
        });
        let finding = checker.report_reference(first.span, message).fix(fix);
        finding.related = Some(first.file.clone());
    }
}
