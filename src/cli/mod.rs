//! The command line: a module for each command.

mod agents;
mod check;
mod concise;
mod context;
mod cost;
mod explain;
mod help;
mod hook;
mod impact;
mod init;
mod mcp;
mod menu;
mod move_section;
mod output;
mod rename;
mod search;
mod show;
mod sync;
mod table;
mod write;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::git::Revision;
use crate::rules;
use crate::syntax::{MAX_FILE_BYTES, Source};
use crate::workspace::{Project, Scope};

/// Shows what coding agents load from SKILL.md, AGENTS.md and CLAUDE.md, and what it costs.
#[derive(Parser)]
#[command(version, arg_required_else_help = true, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 for success, 1 for findings or a stale menu, 2 for wrong usage or input."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run the language server, as `serve` does
    #[arg(long)]
    stdio: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Report what agents would drop, cut or misread
    Check(check::Args),
    /// Count the tokens that skills and instruction files cost
    Cost(cost::Args),
    /// Keep a short index of the skills in AGENTS.md
    Menu(menu::Args),
    /// Show what each agent loads, and what it leaves out
    Context(context::Args),
    /// Show what has changed for each agent since a git revision
    Diff(impact::DiffArgs),
    /// List what a downloaded skill or plugin would run, approve and cost
    Inspect(impact::InspectArgs),
    /// Rename a skill everywhere
    Rename(rename::Args),
    /// Move a section out of a skill or an instruction file, to load on demand
    MoveSection(move_section::Args),
    /// Give every agent the same instructions and skills
    Sync(sync::Args),
    /// Rank the skills for a request
    Search(search::Args),
    /// Print a skill, one of its sections or a bundled file
    Show(show::Args),
    /// Shorten the lists of records in a JSON tool result
    Concise(concise::Args),
    /// Run the MCP server, or wrap another one to shorten its results
    Mcp(mcp::Args),
    /// Tell an agent of the faults in its edit; the agent runs this
    Hook(hook::Args),
    /// Explain a rule, or list them all
    Explain(explain::Args),
    /// Write a skill-lsp.toml, or set an agent up with the hook or the MCP server
    Init(init::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Run the language server; an editor runs this
    Serve {
        /// The only transport; accepted because editors pass it
        #[arg(long)]
        stdio: bool,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TextOrJson {
    Text,
    Json,
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Fine,
    Failed,
}

const PURGE_DELAY_MS: std::ffi::c_long = 10;

/// Runs the program with the arguments of this process.
#[must_use]
pub fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match run(cli.command.unwrap_or(Command::Serve { stdio: true })) {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output::error(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Status> {
    let cwd =
        || -> Result<PathBuf> { std::env::current_dir().context("cannot find the current folder") };
    match command {
        Command::Check(args) => frugally(|| check::run(&cwd()?, &args)),
        Command::Cost(args) => frugally(|| cost::run(&cwd()?, &args)),
        Command::Menu(args) => menu::run(&cwd()?, &args),
        Command::Context(args) => context::run(&cwd()?, &args),
        Command::Diff(args) => impact::diff(&cwd()?, &args),
        Command::Inspect(args) => impact::inspect(&cwd()?, &args),
        Command::Rename(args) => rename::run(&cwd()?, &args),
        Command::MoveSection(args) => move_section::run(&cwd()?, &args),
        Command::Sync(args) => sync::run(&cwd()?, &args),
        Command::Search(args) => search::run(&cwd()?, &args),
        Command::Show(args) => show::run(&cwd()?, &args),
        Command::Concise(args) => concise::run(&args),
        Command::Mcp(args) => mcp::run(cwd()?, &args),
        Command::Hook(args) => Ok(hook::run(&args)),
        Command::Explain(args) => explain::run(&args),
        Command::Init(args) => init::run(&cwd()?, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skill-lsp", &mut script);
            output::plain(&String::from_utf8_lossy(&script))?;
            Ok(Status::Fine)
        }
        Command::Serve { .. } => Ok(Status::failed_if(!crate::lsp::serve()?)),
    }
}

/// Runs a command that reads a whole library, in as little memory as the allocator can do with.
fn frugally(command: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    // By default what one large file needed stays with the process for seconds.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MS);
    // Each thread has its own heap, and the workers could not reuse what the main thread frees.
    rayon::scope(|_| command())
}

impl Status {
    fn failed_if(failed: bool) -> Status {
        if failed { Status::Failed } else { Status::Fine }
    }
}

/// The whole project that `path` is in, indexed.
fn open_project(cwd: &Path, path: &Path) -> Result<(Scope, Project)> {
    let scope = Scope::of(cwd, path)?;
    let project = scope.open(&rules::NAMES, |_| ())?.indexed(&scope.with_root());
    Ok((scope, project))
}

fn read_revision(project: &Project, name: &str) -> Result<Arc<Revision>> {
    let revision = Revision::of(project, name)?;
    for omission in &revision.omissions {
        output::warning(omission);
    }
    Ok(revision)
}

/// A file or a pipe. With no path, or `-`, standard input.
fn read_input(path: Option<&Path>) -> Result<Source> {
    let source = read_any_input(path)?;
    anyhow::ensure!(source.first_malformed().is_none(), "it is not UTF-8");
    Ok(source)
}

fn read_any_input(path: Option<&Path>) -> Result<Source> {
    let input: Box<dyn Read> = match path.filter(|&path| path != "-") {
        Some(path) => {
            Box::new(std::fs::File::open(path).with_context(|| path.display().to_string())?)
        }
        None => Box::new(std::io::stdin()),
    };
    let mut bytes = Vec::new();
    if input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        anyhow::bail!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    }
    Ok(Source::decode(&bytes))
}

fn no_agent_files(folder: &Path) -> anyhow::Error {
    anyhow::anyhow!(
        "there is no SKILL.md, AGENTS.md, CLAUDE.md or other agent file in {}",
        folder.display()
    )
}
