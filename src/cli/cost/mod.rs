//! `skill-lsp cost`.

mod comparison;
mod report;
mod servers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;

use super::table::Table;
use super::{Status, git, no_agent_files, output};
use crate::agents::LoadPlan;
use crate::agents::Targets;
use crate::cost::{Comparison, Report, html};
use crate::rules;
use crate::tokens::Tokenizer;
use crate::vfs::Snapshot;
use crate::vfs::paths::relative;
use crate::workspace::{Project, Scope};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// o200k, cl100k, claude, claude-4.6, or the path of a tokenizer.json
    #[arg(long, value_name = "NAME")]
    tokenizer: Option<String>,
    /// Show what has changed since this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Also price the tools in a saved reply to MCP's `tools/list`
    #[arg(long, value_name = "FILE")]
    mcp_tools: Vec<PathBuf>,
    /// Start the project's stdio MCP servers and price their tools. This runs their commands
    #[arg(long)]
    probe_mcp: bool,
    /// How long each server gets
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    probe_timeout: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Html,
}

/// A part of a report that reads the same in a terminal and in Markdown.
enum Part {
    Table(Table),
    /// Our own words, which need no escaping.
    Sentence(String),
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let scopes = Scope::of_all(cwd, &args.paths)?;
    let scope = Scope {
        root: scopes[0].root.clone(),
        paths: scopes.into_iter().flat_map(|scope| scope.paths).collect(),
    };
    let tokenizer = args
        .tokenizer
        .as_ref()
        .map(|name| Tokenizer::load(name, cwd))
        .transpose()
        .map_err(|why| anyhow!(why))?;
    let progress = output::progress("Counting");
    let project = scope.open(&rules::NAMES, |config| {
        config.tokenizer = tokenizer.unwrap_or_else(|| config.tokenizer.clone());
    })?;
    let project = project.indexed(&scope.paths);
    let prices_servers = args.probe_mcp || !args.mcp_tools.is_empty();
    if args.format == Format::Html && (prices_servers || args.base.is_some()) {
        bail!("--base and the MCP options work with the text, markdown and json formats");
    }
    if project.index.files().is_empty() && args.base.is_none() && !prices_servers {
        return Err(no_agent_files(&scope.paths[0]));
    }
    let report = Report::new(&project, scope.folder());
    let comparison =
        args.base.as_ref().map(|base| compare(&project, &scope, &report, base)).transpose()?;
    drop(progress);

    let (servers, has_silent_server) = servers::price(&project, args)?;

    let parts = || {
        let changes = args
            .base
            .as_ref()
            .zip(comparison.as_ref())
            .map(|(base, comparison)| comparison::parts(&report, comparison, base));
        changes
            .unwrap_or_else(|| report::parts(&report))
            .into_iter()
            .chain(servers::parts(&report.tokenizer, &servers))
            .collect()
    };
    match args.format {
        Format::Text => output::styled(&render(parts(), Table::text))?,
        Format::Markdown => output::plain(&render(parts(), Table::markdown))?,
        Format::Json => {
            let mut json = report::json(&report, cwd);
            if let Some(comparison) = &comparison {
                json["change"] = comparison::json(comparison);
            }
            if prices_servers {
                json["mcp"] = servers::json(&servers);
            }
            output::json(&json)?;
        }
        Format::Html => output::plain(&html::page(&project, &report))?,
    }
    for (path, error) in &report.unreadable {
        output::warning(&format!("{} is not counted: {error}", relative(path, cwd)));
    }
    let excesses = over_budget(&project, &report);
    for excess in &excesses {
        output::error(excess);
    }
    Ok(Status::failed_if(!excesses.is_empty() || has_silent_server))
}

fn render(parts: Vec<Part>, table: fn(&Table) -> String) -> String {
    let text = |part| match part {
        Part::Table(rows) => table(&rows),
        Part::Sentence(sentence) => sentence + "\n",
    };
    parts.into_iter().map(text).collect::<Vec<_>>().join("\n")
}

/// Both sides are counted with today's configuration.
fn compare(project: &Project, scope: &Scope, report: &Report, base: &str) -> Result<Comparison> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().join(project.root.file_name().unwrap_or_default());
    git::export(&project.root, base, &root)?;
    let moved = |path: &Path| {
        Some(root.iter().chain(path.strip_prefix(&project.root).ok()?).collect::<PathBuf>())
    };
    let paths: Vec<PathBuf> =
        scope.paths.iter().filter_map(|path| moved(path)).filter(|path| path.exists()).collect();
    let old = Project::new(&root, Arc::clone(&project.config), Snapshot::default()).indexed(&paths);
    let before = Report::new(&old, &moved(scope.folder()).unwrap_or_else(|| root.clone()));
    Ok(Comparison::new((&before, &root), (report, &project.root)))
}

fn over_budget(project: &Project, report: &Report) -> Vec<String> {
    let (budgets, tokenizer) = (project.config.budgets, &report.tokenizer);
    let excess = |what: String, tokens: usize, key: &str, limit: usize| {
        (tokens > limit).then(|| {
            format!("{what} {} tokens, over `budgets.{key}` of {limit}", tokenizer.show(tokens))
        })
    };
    let mut excesses = Vec::new();
    if let Some(limit) = budgets.skill_tokens {
        let skills = report.skills.iter();
        excesses.extend(skills.filter_map(|skill| {
            excess(format!("{} has", skill.name), skill.on_demand.count, "skill-tokens", limit)
        }));
    }
    if let Some(limit) = budgets.startup_tokens {
        excesses.extend(project.targets().among(Targets::MODELLED).models().filter_map(
            |(agent, model)| {
                let tokens = LoadPlan::of_project(project, agent, model).tokens(tokenizer);
                excess(format!("{agent} starts with"), tokens, "startup-tokens", limit)
            },
        ));
    }
    excesses
}
