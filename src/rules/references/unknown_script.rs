use super::{MOST_SUGGESTIONS, absence, grouped};
use crate::references::Tier;
use crate::rules::prelude::*;
use crate::vfs::paths::folder_of;
use crate::workspace::tasks::Runner;

rule! {
    /// A command names a package script, a make target, a just recipe or a Python extra that does not exist.
    ///
    /// The command fails, and the model guesses another or skips the step. npm, pnpm, Yarn and Bun
    /// are followed through workspaces, `-C`, `--filter` and `cd`. It is info where another package
    /// has the script, or where the word may be a program. Built-in subcommands, the programs of
    /// dependencies and a makefile that makes its rules as it runs are left alone.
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
    let missing = document.task_references(project).iter().filter(|to| to.tier.is_some());
    for (earlier, mentions) in
        grouped(missing, |to| (&text[to.span], &to.file)).into_iter().enumerate()
    {
        let first = mentions.iter().rev().copied().max_by_key(|to| to.tier).unwrap_or(mentions[0]);
        let (name, tier) = (&text[first.span], first.tier.unwrap_or(Tier::Likely));
        let names =
            if earlier < MOST_SUGGESTIONS { first.names_like(project, name) } else { Vec::new() };
        let mut alike = names.iter().filter_map(|other| near_miss(name, [other.as_str()]));
        let meant = alike.next().filter(|_| alike.next().is_none());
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
        let effect = match first.runner {
            _ if tier == Tier::Likely => "",
            Runner::Python => ", so its packages are not installed",
            _ => ", so the command fails",
        };
        let message = format!(
            "The {} `{}`{} {} {} {}{effect}. {advice}",
            first.runner.noun(),
            excerpt(name, 80),
            and_more(mentions.len()),
            absence(tier),
            if tier == Tier::Change { "from" } else { "in" },
            project.show(&first.file),
        );
        let fix = meant.map(|meant| {
            let edits: Vec<Edit> =
                mentions.iter().map(|to| Edit::replace(to.span, meant)).collect();
            Fix::guess(format!("Change to `{meant}`"), edits)
        });
        let finding = checker.report_reference(first.span, tier, message).fix(fix);
        finding.related = Some(first.file.clone());
    }
}
