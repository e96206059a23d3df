//! The language server over stdio. In a fixture, `▮` is the cursor.

mod actions;
pub mod client;
mod completion;
mod diagnostics;
mod hints;
mod manifests;
mod navigation;
mod protocol;
