//! Permission rules, from the documentation of August 2026 and from observation.

pub(crate) use crate::agents::fields::tools::{names, rules};

/// Tools of earlier releases, which files that must work there too still name.
const FORMER_NAMES: [&str; 5] = ["BashOutput", "KillShell", "LS", "MultiEdit", "NotebookRead"];
/// The inputs of `Bash` that a rule may test, as in `Bash(run_in_background:true)`.
const BASH_PARAMETERS: [&str; 4] =
    ["dangerouslyDisableSandbox", "description", "run_in_background", "timeout"];
/// Programs that are never taken for read-only. Seen in 2.1.358 for `awk`, `gh`, `npm` and `sh`;
/// the others run code or reach the network as those do.
const NEED_APPROVAL: &str = "awk bash bun bunx cargo curl deno gh make node npm npx pnpm python \
                             python3 ruby sh uv uvx wget yarn zsh";
/// What `xargs` may start without approval.
const SAFE_IN_XARGS: [&str; 6] = ["echo", "grep", "head", "printf", "tail", "wc"];

pub(crate) fn is_former(name: &str) -> bool {
    FORMER_NAMES.contains(&name)
}

/// The tool whose path rules also decide for `name`, which ignores its own. Seen in 2.1.358.
pub(crate) fn paths_decided_by(name: &str) -> Option<&'static str> {
    (name == "Write").then_some("Edit")
}

pub(crate) fn is_bash_parameter(name: &str) -> bool {
    BASH_PARAMETERS.contains(&name)
}

/// Whether a command surely waits for a rule or the user. Read-only ones run without.
pub(crate) fn needs_approval(words: &[&str]) -> bool {
    match words {
        [] | [_, "--version" | "-v" | "-V"] => false,
        ["xargs", rest @ ..] => !rest.iter().any(|word| SAFE_IN_XARGS.contains(word)),
        [program, ..] => {
            program.starts_with("./") || NEED_APPROVAL.split(' ').any(|known| known == *program)
        }
    }
}

/// Whether `rule` may approve `command`. Where variables or quotes leave that open, it may.
pub(crate) fn may_approve(rule: &str, command: &str) -> bool {
    let Some(pattern) = rule.strip_prefix("Bash(") else { return matches!(rule, "Bash" | "*") };
    let pattern = pattern.strip_suffix(')').unwrap_or(pattern);
    let literal = pattern.split(['*', '$', '"', '\'']).next().unwrap_or_default();
    let literal = literal.trim_end_matches([':', ' ']);
    let command = command.split(['$', '"', '\'']).next().unwrap_or_default();
    command.starts_with(literal) || literal.starts_with(command)
}
