//! What Claude Code loses of its own kinds of file.

use super::{frontmatter, subagents};
use crate::agents::loss::check_size;
use crate::agents::{Header, Loss, Target, Targets};
use crate::syntax::Source;

/// For a command or a rule.
pub(in crate::agents) fn of_file(source: &Source) -> Loss {
    let judged = Target::ClaudeCode.into();
    let is_lost = frontmatter::parse(&source.as_utf8()).header == Header::Lost;
    Loss { judged, emptied: if is_lost { judged } else { Targets::NONE }, ..Loss::default() }
}

/// For a subagent outside a plugin, which cannot do without its name and description.
pub(in crate::agents) fn of_subagent(source: &Source) -> Loss {
    of_large_subagent(source)
        .unwrap_or_else(|| Loss::of_file(Target::ClaudeCode, subagents::is_misread(source)))
}

pub(in crate::agents) fn of_plugin_subagent(source: &Source) -> Loss {
    of_large_subagent(source).unwrap_or_else(|| of_file(source))
}

fn of_large_subagent(source: &Source) -> Option<Loss> {
    let reason = check_size(source, subagents::MAX_FILE_BYTES).err()?;
    let judged = Target::ClaudeCode.into();
    Some(Loss { judged, dropped: judged, emptied: Targets::NONE, reason: Some(reason) })
}
