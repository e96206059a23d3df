//! `context` for a terminal.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::shown;
use crate::agents::{Delivery, Instruction, Listed, LoadPlan, LoadStatus};
use crate::cli::output::{BOLD, DIM, paint};
use crate::cli::table::Table;
use crate::cost::Viewpoint;
use crate::syntax::text::{counted, printable};
use crate::tokens::Tokenizer;
use crate::workspace::Project;

pub(super) fn one_agent(
    viewpoint: &Viewpoint<'_>,
    startup: &LoadPlan,
    tokenizer: &Tokenizer,
) -> String {
    let Viewpoint { project, folder, .. } = *viewpoint;
    let total = tokenizer.show(startup.tokens(tokenizer));
    let mut text = paint(
        BOLD,
        format_args!("{} {} starts with {total} tokens", startup.agent, startup.version),
    );
    _ = writeln!(text, " ({})\n", printable(tokenizer.name()));

    let files = file_table(project, folder, &startup.instructions, tokenizer);
    let skills = entry_table("Skill", &startup.listing.skills, tokenizer);
    _ = writeln!(text, "{}", files.as_deref().unwrap_or("No instruction files.\n"));
    _ = writeln!(text, "{}", skills.as_deref().unwrap_or("No skills.\n"));
    if let Some(subagents) = entry_table("Subagent", &startup.subagents, tokenizer) {
        _ = writeln!(text, "{subagents}");
    }
    let copies = startup.copy_remarks(project, |path| viewpoint.show(path));
    for remark in
        startup.plugin_remarks().into_iter().chain(copies).chain(startup.unused_remark(tokenizer))
    {
        _ = writeln!(text, "{}", printable(&remark));
    }
    if let Some(budget) = startup.budget_summary() {
        _ = writeln!(text, "Listing budget: {budget}.");
    }
    if let Some(advice) = viewpoint.advice(startup, tokenizer) {
        _ = writeln!(text, "{}", printable(&advice));
    }
    for twice in startup.paid_twice(project, tokenizer) {
        let (path, skills) = (shown(project, folder, &twice.path), counted(twice.skills, "skill"));
        let tokens = tokenizer.show(twice.tokens);
        _ = writeln!(
            text,
            "The menu in {} is paid for twice: {} already describes {skills} of it ({tokens} \
             tokens).",
            printable(&path),
            startup.agent
        );
    }
    let uncounted = format!(
        "The tokens leave out the agent's own prompt and its {}.",
        counted(
            startup.listing.skills.iter().filter(|skill| skill.path.is_none()).count(),
            "built-in skill"
        )
    );
    for remark in [uncounted.as_str()].into_iter().chain(startup.listing.assumption) {
        _ = writeln!(text, "{}", paint(DIM, remark));
    }
    text
}

/// What an installer offers, which has no tokens to count.
pub(super) fn offered(project: &Project, folder: &Path, plan: &LoadPlan) -> String {
    let skills = &plan.listing.skills;
    let count = counted(skills.iter().filter(|skill| skill.status.is_listed()).count(), "skill");
    let heading = paint(BOLD, format_args!("{} {} offers {count}", plan.agent, plan.version));
    let mut table = Table::new(["Skill", "Status", "Path", ""]);
    for skill in skills {
        let path =
            skill.path.as_deref().map(|path| shown(project, folder, path)).unwrap_or_default();
        table.row([
            skill.name.clone(),
            skill.status.label().to_owned(),
            path,
            skill.reason.clone().unwrap_or_default(),
        ]);
    }
    if skills.is_empty() { heading + "\n" } else { format!("{heading}\n\n{}", table.text()) }
}

/// What is added when the model reads `file`.
pub(super) fn later(
    project: &Project,
    folder: &Path,
    plan: &LoadPlan,
    file: &Path,
    tokenizer: &Tokenizer,
) -> String {
    let name = printable(&shown(project, folder, file)).into_owned();
    let Some(later) = &plan.later else {
        return format!("\n{} reads {name} through its shell, which adds nothing.\n", plan.agent);
    };
    let tokens = tokenizer.show(later.tokens(tokenizer));
    let tables = [
        file_table(project, folder, &later.instructions, tokenizer),
        entry_table("Skill", &later.skills, tokenizer),
    ];
    let heading = paint(BOLD, format_args!("Reading {name} adds {tokens} tokens"));
    tables.iter().flatten().fold(format!("\n{heading}\n"), |text, table| format!("{text}\n{table}"))
}

pub(super) fn all_agents(
    project: &Project,
    folder: &Path,
    startups: &[LoadPlan],
    file: Option<&Path>,
    tokenizer: &dyn Fn(&LoadPlan) -> Tokenizer,
) -> String {
    let mut statuses: BTreeMap<PathBuf, (&str, Vec<LoadStatus>)> = BTreeMap::new();
    for (column, startup) in startups.iter().enumerate() {
        for skill in startup.listing.skills.iter().chain(&startup.subagents) {
            let Some(path) = &skill.path else { continue };
            let row = statuses
                .entry(project.files.real_path(path))
                .or_insert_with(|| (&skill.name, vec![LoadStatus::NotFound; startups.len()]));
            row.1[column] = skill.status;
        }
    }
    let agents: Vec<String> = startups.iter().map(|startup| startup.agent.to_string()).collect();
    let mut table =
        Table::new(["Skill"].into_iter().chain(agents.iter().map(String::as_str)).chain(["Path"]));
    for (path, (name, statuses)) in &statuses {
        let statuses = statuses.iter().map(|status| status.label().to_owned());
        table.row(
            [(*name).to_owned()].into_iter().chain(statuses).chain([shown(project, folder, path)]),
        );
    }
    let totals =
        startups.iter().map(|startup| tokenizer(startup).show(startup.tokens(&tokenizer(startup))));
    table.row(["Start-up tokens".to_owned()].into_iter().chain(totals));
    if let Some(file) = file {
        let added = startups.iter().map(|plan| {
            let tokenizer = tokenizer(plan);
            tokenizer.show(plan.later.as_ref().map_or(0, |later| later.tokens(&tokenizer)))
        });
        table.row([format!("Added by {}", shown(project, folder, file))].into_iter().chain(added));
    }
    let copies = startups
        .iter()
        .flat_map(|it| it.copy_remarks(project, |path| shown(project, folder, path)));
    format!(
        "{}\n{}{}\n",
        table.text(),
        copies.map(|remark| printable(&remark).into_owned() + "\n").collect::<String>(),
        paint(DIM, "--agent NAME gives the reasons and the instruction files.")
    )
}

fn file_table(
    project: &Project,
    folder: &Path,
    files: &[Instruction],
    tokenizer: &Tokenizer,
) -> Option<String> {
    let mut table = Table::new(["Instructions", ">Tokens", ""]);
    for file in files {
        let branch = if file.depth > 0 {
            format!("{}└ ", "  ".repeat(file.depth - 1))
        } else {
            String::new()
        };
        let remark = match &file.delivery {
            Delivery::Whole => {
                file.source.plugin().map(|name| format!("from {name}")).unwrap_or_default()
            }
            Delivery::Cut(kept) => format!("cut after {}", counted(*kept, "byte")),
            Delivery::Skipped(_, reason) => format!("not loaded: {reason}"),
        };
        let sent = if file.is_sent() { &file.text } else { &file.pointer };
        table.row([branch + &shown(project, folder, &file.path), tokens(sent, tokenizer), remark]);
    }
    (!files.is_empty()).then(|| table.text())
}

/// `None` if the agent has only its own.
fn entry_table(title: &str, listed: &[Listed], tokenizer: &Tokenizer) -> Option<String> {
    let own: Vec<&Listed> = listed.iter().filter(|one| one.path.is_some()).collect();
    let history =
        [">Uses", "Last use"].into_iter().filter(|_| own.iter().any(|it| it.usage.is_some()));
    let mut table =
        Table::new([title, ">Tokens"].into_iter().chain(history.clone()).chain(["Status", ""]));
    for one in &own {
        let usage = one.usage.map(|it| [it.count.to_string(), it.age()]).unwrap_or_default();
        let cells = [one.name.clone(), tokens(&one.entry, tokenizer)].into_iter();
        let status = [one.status.label().to_owned(), one.reason.clone().unwrap_or_default()];
        table.row(cells.chain(usage.into_iter().take(history.clone().count())).chain(status));
    }
    (!own.is_empty()).then(|| table.text())
}

fn tokens(text: &str, tokenizer: &Tokenizer) -> String {
    if text.is_empty() { String::new() } else { tokenizer.show(tokenizer.count(text)) }
}
