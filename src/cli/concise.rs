//! `skill-lsp concise`.

use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use clap::ValueEnum;

use super::{Status, output, read_input};
use crate::concise::{Choices, parse, shrink, verbatim};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A JSON file [default: standard input]
    file: Option<PathBuf>,
    /// Fields to leave exactly as they are
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    keep: Vec<String>,
    /// The only fields to return of each record
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    only: Vec<String>,
    #[arg(long, value_enum, default_value_t = Format::Concise, alias = "response-format")]
    format: Format,
    /// Return everything; the same as --format detailed
    #[arg(long)]
    detailed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Concise,
    Detailed,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let input = read_input(args.file.as_deref()).context("cannot read the input")?;
    let root = parse(input.text()).map_err(Error::msg)?;
    if args.detailed || args.format == Format::Detailed {
        output::plain(&(verbatim(&root) + "\n"))?;
        return Ok(Status::Fine);
    }
    let [keep, only] = [&args.keep, &args.only]
        .map(|names| names.iter().map(|name| name.trim().to_owned()).collect::<Vec<_>>());
    let concise = shrink(&root, Choices { keep: &keep, only: &only }).map_err(Error::msg)?;
    output::plain(&(concise.json + "\n"))?;
    if let Some(note) = concise.note {
        output::note(&note);
    }
    Ok(Status::Fine)
}
