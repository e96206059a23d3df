//! The command line: a module for each command.

mod check;
mod context;
mod cost;
mod explain;
mod git;
mod init;
mod menu;
mod output;
mod rename;
mod table;
mod write;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use crate::rules;
use crate::workspace::{Project, Scope};

/// Shows what coding agents load from SKILL.md, AGENTS.md and CLAUDE.md, and what it costs.
#[derive(Parser)]
#[command(version, arg_required_else_help = true, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 fine, 1 findings or a stale menu, 2 wrong usage or input.")]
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
    /// Count the tokens of each skill and instruction file
    Cost(cost::Args),
    /// Print, write or verify the skill menu
    Menu(menu::Args),
    /// Show what an agent loads at start-up
    Context(context::Args),
    /// Rename a skill everywhere
    Rename(rename::Args),
    /// Explain a rule, or list them all
    Explain(explain::Args),
    /// Write a skill-lsp.toml
    Init(init::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Run the language server over standard input and output
    Serve {
        /// The only transport; accepted because editors pass it
        #[arg(long)]
        stdio: bool,
    },
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Fine,
    Failed,
}

pub fn main() -> ExitCode {
    match run(Cli::parse().command.unwrap_or(Command::Serve { stdio: true })) {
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
        Command::Check(args) => check::run(&cwd()?, &args),
        Command::Cost(args) => cost::run(&cwd()?, &args),
        Command::Menu(args) => menu::run(&cwd()?, &args),
        Command::Context(args) => context::run(&cwd()?, &args),
        Command::Rename(args) => rename::run(&cwd()?, &args),
        Command::Explain(args) => explain::run(&args),
        Command::Init(args) => init::run(&cwd()?, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skill-lsp", &mut script);
            output::plain(&String::from_utf8_lossy(&script))?;
            Ok(Status::Fine)
        }
        Command::Serve { .. } => Ok(Status::failed_if(!crate::lsp::serve())),
    }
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

fn no_agent_files(folder: &Path) -> anyhow::Error {
    anyhow::anyhow!(
        "there is no SKILL.md, AGENTS.md, CLAUDE.md or other agent file in {}",
        folder.display()
    )
}
