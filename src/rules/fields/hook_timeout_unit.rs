use super::handlers;
use crate::agents::configuration::Unit;
use crate::rules::prelude::*;

rule! {
    /// A hook's timeout is in another agent's unit.
    ///
    /// Gemini CLI counts milliseconds, so 30 ends the hook before it can answer. The other agents
    /// count seconds, so 5000 lets a stuck hook hold the session for over an hour. That may be meant,
    /// and is info.
    ///
    /// ```diff
    /// @@ .gemini/settings.json @@
    ///  {"hooks": {"AfterTool": [{"hooks": [
    /// -  {"type": "command", "command": "make lint", "timeout": 30}
    /// +  {"type": "command", "command": "make lint", "timeout": 30000}
    ///  ]}]}}
    /// ```
    "hook-timeout-unit", Warning, Check::File(Stage::Fields, check)
}

/// In milliseconds. Hardly a script has started by then.
const TOO_SHORT: u32 = 100;
/// The longest timeout that people write in seconds.
const TEN_MINUTES: u32 = 600;

fn check(checker: &mut Checker<'_>) {
    let Some((agent, format, handlers)) = handlers(checker) else { return };
    let timeouts =
        handlers.iter().flat_map(|it| format.timeouts.iter().filter_map(|key| it.get(key)));
    for timeout in timeouts.filter(|timeout| timeout.number().is_some()) {
        let Some(written) =
            timeout.text().and_then(|it| it.parse::<u32>().ok()).filter(|&it| it > 0)
        else {
            continue;
        };
        let (effect, meant, severity) = match format.unit {
            Unit::Milliseconds
                if written <= TOO_SHORT || written <= TEN_MINUTES && written % 60 == 0 =>
            {
                (
                    format!("milliseconds, so it stops this hook after {written} ms"),
                    written * 1000,
                    if written <= TOO_SHORT { RULE.severity } else { Severity::Info },
                )
            }
            Unit::Seconds if written % 1000 == 0 => (
                format!(
                    "seconds, so it waits {} minutes for this hook",
                    thousands(written as usize / 60)
                ),
                written / 1000,
                Severity::Info,
            ),
            _ => continue,
        };
        checker
            .report(
                timeout.span,
                format!("{agent} counts this in {effect}. Did you mean `{meant}`?"),
            )
            .severity(severity)
            .agents(agent)
            .fix(Fix::change_to(timeout.span, &meant.to_string()).safe_if(false));
    }
}
