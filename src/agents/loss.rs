//! Which agents lose a whole file, or all of its fields.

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
