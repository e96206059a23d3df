//! A language server and command line for the files that coding agents read.
//! `docs/architecture.md` is the map of these modules.

mod agents;
mod change;
mod cli;
mod concise;
mod cost;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod git;
mod hook;
mod ide;
mod impact;
mod lsp;
mod mcp;
mod menu;
mod references;
mod rules;
mod search;
mod sync;
mod syntax;
mod tokens;
mod vfs;
mod workspace;

pub use cli::main;
