//! The language server over stdio. In a fixture, `▮` is the cursor.

mod actions;
mod capabilities;
pub(crate) mod client;
mod completion;
mod configuration;
mod diagnostics;
mod following;
mod hints;
mod manifests;
mod navigation;
mod protocol;
mod random_changes;
mod robustness;
mod views;
