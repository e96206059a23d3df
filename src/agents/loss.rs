//! Which agents lose a whole file, or all of its fields.

use super::claude_code::{frontmatter, subagents};
use super::{Header, Target, Targets};
use crate::syntax::Source;
use crate::syntax::text::thousands;

#[derive(Debug, Clone, Default)]
pub(crate) struct Loss {
    /// The agents whose models were asked.
    pub judged: Targets,
    pub dropped: Targets,
    /// Those that load the file without any of its fields.
    pub emptied: Targets,
    /// Why the first of `dropped` does so.
    pub reason: Option<String>,
}

impl Loss {
    pub(crate) fn of_skill(source: &Source, folder: &str, agents: Targets) -> Loss {
        let mut loss =
            Loss { judged: agents.whose(|profile| profile.model.is_some()), ..Loss::default() };
        for (agent, model) in agents.models() {
            match model.read(source, folder, &model.limits()) {
                Ok(reading) if reading.header == Header::Lost => {
                    loss.emptied = loss.emptied.union(agent);
                }
                Ok(_) => {}
                Err(reason) => {
                    loss.dropped = loss.dropped.union(agent);
                    loss.reason.get_or_insert(reason);
                }
            }
        }
        loss
    }

    /// For a file of one agent, which reads all of it or nothing.
    pub(super) fn of_file(agent: Target, is_dropped: bool) -> Loss {
        let dropped = if is_dropped { agent.into() } else { Targets::NONE };
        Loss { judged: agent.into(), dropped, ..Loss::default() }
    }

    /// For a command or a rule.
    pub(crate) fn of_claude_file(source: &Source) -> Loss {
        let judged = Target::ClaudeCode.into();
        let is_lost = frontmatter::parse(&source.as_utf8()).header == Header::Lost;
        Loss { judged, emptied: if is_lost { judged } else { Targets::NONE }, ..Loss::default() }
    }

    /// For a subagent outside a plugin, which cannot do without its name and description.
    pub(crate) fn of_subagent(source: &Source) -> Loss {
        Loss::of_large_subagent(source)
            .unwrap_or_else(|| Loss::of_file(Target::ClaudeCode, subagents::is_misread(source)))
    }

    pub(crate) fn of_plugin_subagent(source: &Source) -> Loss {
        Loss::of_large_subagent(source).unwrap_or_else(|| Loss::of_claude_file(source))
    }

    fn of_large_subagent(source: &Source) -> Option<Loss> {
        let reason = check_size(source, subagents::MAX_FILE_BYTES).err()?;
        let judged = Target::ClaudeCode.into();
        Some(Loss { judged, dropped: judged, emptied: Targets::NONE, reason: Some(reason) })
    }

    /// The part of this loss that is not in `other`.
    pub(crate) fn beyond(self, other: &Loss) -> Loss {
        Loss {
            dropped: self.dropped.without(other.dropped),
            emptied: self.emptied.without(other.emptied),
            ..self
        }
    }

    pub(crate) fn is_known_to_be_none(&self) -> bool {
        !self.judged.is_empty() && self.agents().is_empty()
    }

    pub(crate) fn agents(&self) -> Targets {
        self.dropped.union(self.emptied)
    }
}

/// Fails with the reason for dropping a file that is over an agent's limit.
pub(super) fn check_size(source: &Source, most_bytes: usize) -> Result<(), String> {
    if source.bytes().len() > most_bytes {
        return Err(format!("it is over {} bytes", thousands(most_bytes)));
    }
    Ok(())
}
