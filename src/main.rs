//! A language server and command line for the files that coding agents read.
//! `docs/architecture.md` is the map of these modules.

mod agents;
mod cli;
mod cost;
mod ide;
mod lsp;
mod mcp;
mod menu;
mod rules;
mod search;
mod syntax;
mod tokens;
mod workspace;

fn main() -> std::process::ExitCode {
    cli::main()
}
