//! A language server and command line for the files that coding agents read.
//! `docs/architecture.md` is the map of these modules.

#![cfg_attr(
    feature = "fuzzing",
    allow(
        clippy::missing_errors_doc,
        clippy::must_use_candidate,
        clippy::return_self_not_must_use,
        reason = "these are for an API, which `fuzzing` is not"
    )
)]

mod agents;
mod change;
mod cli;
mod concise;
mod cost;
mod hook;
mod ide;
mod lsp;
mod mcp;
mod menu;
mod rules;
mod search;
mod syntax;
mod tokens;
mod vfs;
mod workspace;

pub use cli::main;

/// What the targets in `fuzz/` call.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::agents::Targets;
    pub use crate::hook::touched_by;
    pub use crate::rules::{Action, Audience, Survey, check};
    pub use crate::syntax::{
        Frontmatter, Markdown, Node, Source, Span, json, justfile, makefile, shell,
    };
    pub use crate::tokens::Tokenizer;
    pub use crate::vfs::Snapshot;
    pub use crate::workspace::Project;
}
