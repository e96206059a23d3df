//! Agents as the values of flags. Every list of them comes from the registry.

use crate::agents::{Target, Targets};

/// A flag's help, followed by the names that it takes.
pub(super) fn choice(help: &str, agents: Targets) -> String {
    format!("{help}: {}", agents.as_choice())
}

/// The recorded agents, and the installer.
pub(super) fn with_model() -> Targets {
    Targets::ALL.whose(|profile| profile.model.is_some())
}

pub(super) fn with_hook() -> Targets {
    Targets::ALL.whose(|profile| profile.hook.is_some())
}

pub(super) fn with_mcp() -> Targets {
    Targets::MODELLED.whose(|profile| profile.mcp.is_some())
}

pub(super) fn modelled(name: &str) -> Result<Target, String> {
    one_of(Targets::MODELLED, name)
}

pub(super) fn recorded(name: &str) -> Result<Target, String> {
    one_of(with_model(), name)
}

pub(super) fn hooked(name: &str) -> Result<Target, String> {
    one_of(with_hook(), name)
}

pub(super) fn serving(name: &str) -> Result<Target, String> {
    one_of(with_mcp(), name)
}

fn one_of(agents: Targets, name: &str) -> Result<Target, String> {
    let agent = name.parse().ok().filter(|&agent| agents.has(agent));
    agent.ok_or_else(|| format!("expected {}", agents.as_choice()))
}
