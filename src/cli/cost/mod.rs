//! `skill-lsp cost`.

mod comparison;
mod report;
mod sections;
mod servers;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::table::Table;
use super::{Status, no_agent_files, output, read_revision};
use crate::cost::{self, Comparison, Report, Startups, Unit, Viewpoint};
use crate::rules;
use crate::syntax::text::thousands;
use crate::tokens::Tokenizer;
use crate::vfs::paths::relative;
use crate::workspace::{Project, Scope};

const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Count with o200k, cl100k, claude, claude-4.6 or a tokenizer.json [default: each agent's own]
    #[arg(long, value_name = "NAME")]
    tokenizer: Option<String>,
    /// Show what has changed since this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// List the sections that are loaded on every turn, each with the command that moves it out
    #[arg(long, conflicts_with = "base")]
    sections: bool,
    /// Also price the tools in a saved reply to MCP's `tools/list`
    #[arg(long, value_name = "FILE")]
    mcp_tools: Vec<PathBuf>,
    /// Start the project's stdio MCP servers and price their tools. This runs their commands
    #[arg(long)]
    probe_mcp: bool,
    /// How long to wait for each server of --probe-mcp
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
    let project = scope.open(&rules::NAMES, |config| config.choose_tokenizer(tokenizer))?;
    let project = project.indexed(&scope.paths);
    let prices_servers = args.probe_mcp || !args.mcp_tools.is_empty();
    if args.format == Format::Html && (prices_servers || args.base.is_some() || args.sections) {
        bail!(
            "--base, --sections and the MCP options work with the text, markdown and json formats"
        );
    }
    let (top, agents) = (
        Viewpoint::new(&project, cost::working_folder(scope.folder()), None),
        cost::agents(&project),
    );
    let unit = if args.format == Format::Json { Unit::Configured } else { Unit::Own };
    let mut report = Report::new(&top, scope.folder(), agents, unit);
    let is_empty = project.index.files().is_empty() && report.files().next().is_none();
    if is_empty && args.base.is_none() && !prices_servers {
        return Err(no_agent_files(&scope.paths[0]));
    }
    let has_budget = project.config.budgets.startup_tokens.is_some();
    if has_budget || args.base.is_some() || args.format == Format::Html {
        report = report.with_library(&top);
    }
    let comparison = args
        .base
        .as_ref()
        .map(|base| compare(&project, &scope, &report, base, unit))
        .transpose()?;
    drop(progress);

    let (servers, has_silent_server) = servers::price(&project, args)?;

    let sections = args.sections.then(|| sections::of(&project, &report));
    let parts = || {
        let changes = args
            .base
            .as_ref()
            .zip(comparison.as_ref())
            .map(|(base, comparison)| comparison::parts(&project, &report, comparison, base));
        changes
            .or_else(|| sections.as_ref().map(|sections| sections.parts(cwd)))
            .unwrap_or_else(|| report::parts(&project, &report))
            .into_iter()
            .chain(servers::parts(&report.tokenizer, &servers))
            .collect()
    };
    match args.format {
        Format::Text => output::styled(&render(parts(), Table::text))?,
        Format::Markdown => output::plain(&render(parts(), Table::markdown))?,
        Format::Json => {
            let mut json = report::json(&report, &project.root, cwd);
            if let Some(comparison) = &comparison {
                json["change"] = comparison::json(comparison, &project.root);
            }
            if let Some(sections) = &sections {
                json["sections"] = sections.json(&project, cwd);
            }
            if prices_servers {
                json["mcp"] = servers::json(&servers);
            }
            output::json(&json)?;
        }
        Format::Html => {
            let address =
                |path: &Path| utf8_percent_encode(&relative(path, cwd), IN_ADDRESS).to_string();
            output::plain(&cost::page(&top, &report, &address))?;
        }
    }
    warn_of_unreadable(&report, cwd);
    let excesses = over_budget(&top, &report);
    for excess in &excesses {
        output::error(excess);
    }
    // The process ends here, and freeing a large index piece by piece takes a while.
    drop(top);
    std::mem::forget(project);
    Ok(Status::failed_if(!excesses.is_empty() || has_silent_server))
}

fn warn_of_unreadable(report: &Report, cwd: &Path) {
    const NAMED: usize = 10;
    for (path, error) in report.unreadable.iter().take(NAMED) {
        output::warning(&format!("{} is not counted: {error}", relative(path, cwd)));
    }
    if let more @ 1.. = report.unreadable.len().saturating_sub(NAMED) {
        output::warning(&format!("{more} more cannot be read; `skill-lsp check` lists them"));
    }
}

fn render(parts: Vec<Part>, table: fn(&Table) -> String) -> String {
    let text = |part| match part {
        Part::Table(rows) => table(&rows),
        Part::Sentence(sentence) => sentence + "\n",
    };
    parts.into_iter().map(text).collect::<Vec<_>>().join("\n")
}

fn compare(
    project: &Project,
    scope: &Scope,
    report: &Report,
    base: &str,
    unit: Unit,
) -> Result<Comparison> {
    let old = read_revision(project, base)?.base_of(project, &scope.paths).project;
    let top = Viewpoint::new(&old, &report.folder, None);
    let before = Report::new(&top, scope.folder(), report.agents(), unit).with_library(&top);
    Ok(Comparison::new(&project.root, &before, report))
}

fn over_budget(top: &Viewpoint<'_>, report: &Report) -> Vec<String> {
    let project = top.project;
    let (budgets, tokenizer) = (project.config.budgets, &report.tokenizer);
    let excess = |what: String, tokens: usize, key: &str, limit: usize| {
        (tokens > limit).then(|| {
            format!(
                "{what} {} {}, over `budgets.{key}` of {limit}",
                thousands(tokens),
                tokenizer.unit()
            )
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
        let mut all = Startups::of_each(top, report.agents(), Unit::Configured);
        Startups::install_library(&mut all, top);
        excesses.extend(all.iter().filter_map(|startups| {
            let Startups { agent, folders, with_library, .. } = startups;
            let folders = folders.iter().map(|(folder, &tokens)| (folder, tokens));
            let all = folders.chain(with_library.map(|tokens| (&report.folder, tokens)));
            let (folder, tokens) = all.max_by_key(|&(_, tokens)| tokens)?;
            let place = if *folder == project.root {
                String::new()
            } else {
                format!(" in {}", project.show(folder))
            };
            excess(format!("{agent} starts{place} with"), tokens, "startup-tokens", limit)
        }));
    }
    excesses
}
