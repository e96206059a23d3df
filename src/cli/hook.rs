//! `skill-lsp hook`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::agents::{self, choice, hooked};
use super::{Status, output};
use crate::agents::Target;
use crate::hook;

/// An event holds a file's text a few times over.
const MOST_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_parser = hooked, help = choice("The agent that runs it", agents::with_hook()))]
    agent: Target,
    /// Leave out what this file records, from the project's root [default: skill-lsp-baseline.json]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Say nothing if the project in this folder registers the hook itself, for use in a plugin [default: the agent's project]
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    #[expect(clippy::option_option, reason = "clap's form for a flag with an optional value")]
    unless_in: Option<Option<PathBuf>>,
}

/// Never fails: an agent takes that as an order to stop, or shows it to the model.
pub(super) fn run(args: &Args) -> Status {
    std::panic::set_hook(Box::new(|_| {}));
    let answer = std::panic::catch_unwind(|| {
        let mut bytes = Vec::new();
        std::io::stdin().take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        let project =
            args.unless_in.clone().map(|named| named.unwrap_or_else(|| project_of(args.agent)));
        if project.is_some_and(|project| registers(&project, args.agent)) {
            return None;
        }
        let event = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').parse().ok()?;
        let cwd = std::env::current_dir().unwrap_or_default();
        hook::answer(args.agent, &event, &cwd, args.baseline.as_deref())
    });
    if let Ok(Some(answer)) = answer {
        _ = output::plain(&(answer + "\n"));
    }
    Status::Fine
}

/// What an agent is set up to run.
pub(super) fn command(agent: Target) -> String {
    format!("skill-lsp hook {}", agent.profile().id)
}

/// From the variable that the agent sets for a hook, which each shell would spell in its own way.
fn project_of(agent: Target) -> PathBuf {
    let mut names = agent.profile().handlers.iter().flat_map(|it| it.project_variables);
    names.find_map(std::env::var_os).unwrap_or_default().into()
}

fn registers(project: &Path, agent: Target) -> bool {
    let settings =
        agent.profile().hook.and_then(|hook| std::fs::read_to_string(project.join(hook.file)).ok());
    settings.is_some_and(|settings| settings.contains(&command(agent)))
}
