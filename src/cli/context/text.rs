//! `context` for a terminal.

use std::fmt::Write;
use std::path::Path;

use super::shown;
use crate::agents::{Delivery, Instruction, Listed, LoadPlan, LoadStatus, Origin, Target};
use crate::cli::output::{BOLD, DIM, paint};
use crate::cli::table::Table;
use crate::cost::{Outcome, Row, Viewpoint};
use crate::syntax::text::{counted, printable, some_of};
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
    text += "\n\n";

    let files = file_table(project, folder, &startup.instructions, tokenizer);
    let skills = entry_table(project, startup.agent, "Skill", &startup.listing.skills);
    _ = writeln!(text, "{}", files.as_deref().unwrap_or("No instruction files.\n"));
    _ = writeln!(text, "{}", skills.as_deref().unwrap_or("No skills.\n"));
    if let Some(subagents) = entry_table(project, startup.agent, "Subagent", &startup.subagents) {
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
    if let Some(advice) = viewpoint.advice(startup) {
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
    let builtin = startup.listing.skills.iter().filter(|skill| skill.path.is_none()).count();
    let rest = match builtin {
        0 => "is".to_owned(),
        _ => format!("and its {} are", counted(builtin, "built-in skill")),
    };
    let units = project.config.units(startup.agent.into());
    let uncounted = format!("{} The agent's own prompt {rest} left out.", printable(&units));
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
        entry_table(project, plan.agent, "Skill", &later.skills),
    ];
    let heading = paint(BOLD, format_args!("Reading {name} adds {tokens} tokens"));
    tables.iter().flatten().fold(format!("\n{heading}\n"), |text, table| format!("{text}\n{table}"))
}

pub(super) fn all_agents(
    project: &Project,
    folder: &Path,
    startups: &[LoadPlan],
    file: Option<&Path>,
) -> String {
    let agents: Vec<String> = startups.iter().map(|startup| startup.agent.to_string()).collect();
    let mut table =
        Table::new(["Skill"].into_iter().chain(agents.iter().map(String::as_str)).chain(["Path"]));
    let entries = startups.iter().flat_map(|plan| {
        outcomes(plan.agent, &plan.listing.skills).chain(outcomes(plan.agent, &plan.subagents))
    });
    add_by_source(&mut table, &Row::all(project, entries), |row| {
        let status = |plan: &LoadPlan| {
            let outcome = row.outcomes.iter().find(|it| it.agent == plan.agent);
            outcome.map_or(LoadStatus::NotFound, |it| it.entry.status).label().to_owned()
        };
        let paths: Vec<String> =
            row.paths.iter().map(|path| shown(project, folder, path)).collect();
        [row.entry().name.clone()]
            .into_iter()
            .chain(startups.iter().map(status))
            .chain([some_of(&paths, 1)])
            .collect()
    });
    let mut figures = |label: String, tokens: &dyn Fn(&LoadPlan, &Tokenizer) -> usize| {
        let cells = startups.iter().map(|plan| {
            let tokenizer = project.config.tokenizer_for(plan.agent);
            tokenizer.show(tokens(plan, &tokenizer))
        });
        table.row([label].into_iter().chain(cells));
    };
    figures("Start-up tokens".to_owned(), &LoadPlan::tokens);
    if let Some(file) = file {
        figures(format!("Added by {}", shown(project, folder, file)), &|plan, tokenizer| {
            plan.later.as_ref().map_or(0, |later| later.tokens(tokenizer))
        });
    }
    let copies = startups
        .iter()
        .flat_map(|it| it.copy_remarks(project, |path| shown(project, folder, path)));
    let units = project.config.units(startups.iter().map(|plan| plan.agent).collect());
    format!(
        "{}\n{}{}\n{}\n",
        table.text(),
        copies.map(|remark| printable(&remark).into_owned() + "\n").collect::<String>(),
        paint(DIM, printable(&units)),
        paint(DIM, "--agent NAME gives the reasons and the instruction files.")
    )
}

fn outcomes(agent: Target, listed: &[Listed]) -> impl Iterator<Item = Outcome> {
    listed.iter().map(move |one| Outcome { agent, entry: one.clone(), if_installed: false })
}

/// Each source gets a heading, unless the project is the only one.
fn add_by_source(table: &mut Table, rows: &[Row], cells: impl Fn(&Row) -> Vec<String>) {
    let has_headings = rows.iter().any(|row| *row.source() != Origin::Project);
    for group in rows.chunk_by(|a, b| a.source() == b.source()) {
        if has_headings {
            table.heading(&match group[0].source() {
                Origin::Home => "From your home folder".to_owned(),
                Origin::Plugin(name) => format!("From the plugin {name}"),
                Origin::Project | Origin::BuiltIn => "From the project".to_owned(),
            });
        }
        for row in group {
            table.row(cells(row));
        }
    }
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
fn entry_table(project: &Project, agent: Target, title: &str, listed: &[Listed]) -> Option<String> {
    let (rows, tokenizer) =
        (Row::all(project, outcomes(agent, listed)), project.config.tokenizer_for(agent));
    let history =
        [">Uses", "Last use"].into_iter().filter(|_| listed.iter().any(|it| it.usage.is_some()));
    let mut table =
        Table::new([title, ">Tokens"].into_iter().chain(history.clone()).chain(["Status", ""]));
    add_by_source(&mut table, &rows, |row| {
        let one = row.entry();
        let usage = one.usage.map(|it| [it.count.to_string(), it.age()]).unwrap_or_default();
        let cells = [one.name.clone(), tokens(&one.entry, &tokenizer)].into_iter();
        let status = [one.status.label().to_owned(), one.reason.clone().unwrap_or_default()];
        cells.chain(usage.into_iter().take(history.clone().count())).chain(status).collect()
    });
    (!rows.is_empty()).then(|| table.text())
}

fn tokens(text: &str, tokenizer: &Tokenizer) -> String {
    if text.is_empty() { String::new() } else { tokenizer.show(tokenizer.count(text)) }
}
