//! `skill-lsp mcp`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use crate::mcp;
use crate::workspace::Scope;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder that has the skills [default: the project]
    #[arg(long, value_name = "DIR", conflicts_with = "wrap")]
    skills: Option<PathBuf>,
    /// Stand in front of another stdio server, and shorten the lists of records in its results
    #[arg(long, requires = "command")]
    wrap: bool,
    /// The program and arguments of the server for --wrap
    #[arg(last = true, requires = "wrap")]
    command: Vec<OsString>,
}

pub(super) fn run(cwd: PathBuf, args: &Args) -> Result<Status> {
    if args.wrap {
        mcp::wrap::serve(&args.command)?;
    } else {
        let skills = Scope::of_library(&cwd, args.skills.as_deref())?;
        mcp::serve(cwd, skills)?;
    }
    Ok(Status::Fine)
}
