//! `skill-lsp context`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use serde_json::{Value, json};

use super::output::{BOLD, DIM, paint};
use super::table::Table;
use super::{Status, TextOrJson, modelled, open_project, output};
use crate::agents::LoadPlan;
use crate::agents::{Delivery, Environment, Fate, Instruction, Listed, Target, Targets};
use crate::syntax::text::{counted, printable};
use crate::tokens::Tokenizer;
use crate::vfs::paths::{relative, with_slashes};
use crate::workspace::Project;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder in which the agent is started
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// claude-code, codex, opencode or gemini [default: a table of all four]
    #[arg(long, value_name = "NAME", value_parser = modelled)]
    agent: Option<Target>,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
    /// Leave out your home folder
    #[arg(long)]
    no_home: bool,
    /// Treat the skills outside the agents' own folders as installed
    #[arg(long)]
    library: bool,
    /// o200k, cl100k, claude, claude-4.6, or the path of a tokenizer.json
    #[arg(long, value_name = "NAME")]
    tokenizer: Option<String>,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let folder = dunce::canonicalize(cwd.join(&args.dir))
        .with_context(|| format!("cannot read {}", args.dir.display()))?;
    if !folder.is_dir() {
        bail!("{} is not a folder", args.dir.display());
    }
    let (_, project) = open_project(cwd, &folder)?;
    let chosen = args
        .tokenizer
        .as_ref()
        .map(|name| Tokenizer::load(name, cwd))
        .transpose()
        .map_err(anyhow::Error::msg)?;
    let tokenizer =
        |startup: &LoadPlan| chosen.clone().unwrap_or_else(|| startup.agent_tokenizer(&project));
    let startups = startups(&project, &folder, args);
    match (args.format, &startups[..]) {
        (TextOrJson::Json, [startup]) => output::json(&json(startup))?,
        (TextOrJson::Json, all) => output::json(
            &json!({"version": 1, "agents": all.iter().map(json).collect::<Vec<_>>()}),
        )?,
        (TextOrJson::Text, [startup]) => {
            output::styled(&one_agent(&project, &folder, startup, &tokenizer(startup)))?;
        }
        (TextOrJson::Text, all) => output::styled(&all_agents(&project, &folder, all, &tokenizer))?,
    }
    for plan in &startups {
        for remark in plan.settings_remarks(|path| shown(&project, &folder, path)) {
            output::warning(&remark);
        }
    }
    if !args.library
        && matches!(args.format, TextOrJson::Text)
        && !LoadPlan::library(&project, &folder).is_empty()
    {
        output::note(
            "Some skills lie outside the agents' own folders. --library shows them as if \
             installed.",
        );
    }
    Ok(Status::Fine)
}

fn startups(project: &Project, folder: &Path, args: &Args) -> Vec<LoadPlan> {
    let home = std::env::home_dir().map(|home| project.files.real_path(&home));
    let library = if args.library { LoadPlan::library(project, folder) } else { Vec::new() };
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let variables: BTreeMap<String, String> = variables.collect();
    let is_readable = |ancestor: &&Path| {
        !args.no_home || *ancestor == folder || Some(*ancestor) != home.as_deref()
    };
    let startup = |(agent, model)| {
        let environment = Environment {
            ancestors: folder.ancestors().filter(is_readable).collect(),
            repository: folder
                .ancestors()
                .find(|ancestor| project.files.exists(&ancestor.join(".git"))),
            home: home.as_deref().filter(|_| !args.no_home),
            variables: variables.clone(),
            library: &library,
            portable: false,
            ..project.environment(agent, folder)
        };
        let mut startup = LoadPlan::new(agent, model, &environment);
        startup.add_unfound(project);
        startup
    };
    args.agent.map_or(Targets::MODELLED, Targets::from).models().map(startup).collect()
}

fn json(startup: &LoadPlan) -> Value {
    let skill = |skill: &Listed| {
        json!({
            "name": skill.name,
            "path": skill.path.as_deref().map(with_slashes),
            "listed": skill.fate.is_listed(),
            "builtin": skill.path.is_none(),
            "description": skill.description,
            "reason": skill.reason,
            "fate": skill.fate.label(),
        })
    };
    let instruction = |file: &Instruction| {
        json!({
            "path": with_slashes(&file.path),
            "text": file.text,
            "imported_by": file.imported_by.as_deref().map(with_slashes),
        })
    };
    let budget = startup.listing.budget.map(|budget| {
        json!({
            "limit": budget.limit,
            "used": budget.used,
            "wanted": budget.wanted,
            "builtin": budget.builtin,
            "unit": budget.unit,
        })
    });
    json!({
        "version": 1,
        "agent": startup.agent,
        "agent_version": startup.version,
        "skills": startup.listing.skills.iter().map(skill).collect::<Vec<_>>(),
        "instructions": startup.instructions.iter().filter(|file| file.is_sent()).map(instruction).collect::<Vec<_>>(),
        "budget": budget,
    })
}

fn one_agent(
    project: &Project,
    folder: &Path,
    startup: &LoadPlan,
    tokenizer: &Tokenizer,
) -> String {
    let tokens = |text: &str| {
        if text.is_empty() { String::new() } else { tokenizer.show(tokenizer.count(text)) }
    };
    let total = tokenizer.show(startup.tokens(tokenizer));
    let mut text = paint(
        BOLD,
        format_args!("{} {} starts with {total} tokens", startup.agent, startup.version),
    );
    _ = writeln!(text, " ({})\n", printable(tokenizer.name()));

    let mut files = Table::new(["Instructions", ">Tokens", ""]);
    for file in &startup.instructions {
        let branch = if file.depth > 0 {
            format!("{}└ ", "  ".repeat(file.depth - 1))
        } else {
            String::new()
        };
        let remark = match &file.delivery {
            Delivery::Whole => String::new(),
            Delivery::Cut(kept) => format!("cut after {}", counted(*kept, "byte")),
            Delivery::Skipped(_, reason) => format!("not loaded: {reason}"),
        };
        files.row([branch + &shown(project, folder, &file.path), tokens(&file.text), remark]);
    }
    text += &if startup.instructions.is_empty() {
        "No instruction files.\n".to_owned()
    } else {
        files.text()
    };

    let (own, builtin): (Vec<&Listed>, Vec<&Listed>) =
        startup.listing.skills.iter().partition(|skill| skill.path.is_some());
    let mut skills = Table::new(["Skill", ">Tokens", "Fate", ""]);
    for skill in &own {
        skills.row([
            skill.name.clone(),
            tokens(&skill.entry),
            skill.fate.label().to_owned(),
            skill.reason.clone().unwrap_or_default(),
        ]);
    }
    _ = writeln!(
        text,
        "\n{}",
        if own.is_empty() { "No skills.\n".to_owned() } else { skills.text() }
    );
    if let Some(budget) = startup.budget_summary() {
        _ = writeln!(text, "Listing budget: {budget}.");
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
        counted(builtin.len(), "built-in skill")
    );
    for remark in [uncounted.as_str()].into_iter().chain(startup.listing.assumption) {
        _ = writeln!(text, "{}", paint(DIM, remark));
    }
    text
}

fn all_agents(
    project: &Project,
    folder: &Path,
    startups: &[LoadPlan],
    tokenizer: &dyn Fn(&LoadPlan) -> Tokenizer,
) -> String {
    let mut fates: BTreeMap<PathBuf, (&str, Vec<Fate>)> = BTreeMap::new();
    for (column, startup) in startups.iter().enumerate() {
        for skill in &startup.listing.skills {
            let Some(path) = &skill.path else { continue };
            let row = fates
                .entry(project.files.real_path(path))
                .or_insert_with(|| (&skill.name, vec![Fate::NotFound; startups.len()]));
            row.1[column] = skill.fate;
        }
    }
    let agents: Vec<String> = startups.iter().map(|startup| startup.agent.to_string()).collect();
    let mut table =
        Table::new(["Skill"].into_iter().chain(agents.iter().map(String::as_str)).chain(["Path"]));
    for (path, (name, fates)) in &fates {
        let fates = fates.iter().map(|fate| fate.label().to_owned());
        table.row(
            [(*name).to_owned()].into_iter().chain(fates).chain([shown(project, folder, path)]),
        );
    }
    let totals =
        startups.iter().map(|startup| tokenizer(startup).show(startup.tokens(&tokenizer(startup))));
    table.row(["Start-up tokens".to_owned()].into_iter().chain(totals));
    format!(
        "{}\n{}\n",
        table.text(),
        paint(DIM, "--agent NAME gives the reasons and the instruction files.")
    )
}

/// From the working folder inside the project, and absolute outside it.
fn shown(project: &Project, folder: &Path, path: &Path) -> String {
    if path.starts_with(&project.root) { relative(path, folder) } else { with_slashes(path) }
}
