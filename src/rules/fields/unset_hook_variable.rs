use super::handlers;
use crate::agents::configuration::Handlers;
use crate::rules::prelude::*;

rule! {
    /// A hook's command reads a variable that the agent does not set.
    ///
    /// No agent puts the tool, its input or the file in a variable: the event comes as JSON on standard
    /// input. Each agent has its own name for the project's folder, and Codex has none. A variable
    /// that the command or the file sets, or that has a default, is not reported.
    ///
    /// ```diff
    /// @@ .claude/settings.json @@
    ///  {"hooks": {"PostToolUse": [{"hooks": [{"type": "command",
    /// -  "command": "prettier --write \"$CLAUDE_FILE_PATHS\""
    /// +  "command": "jq -r .tool_input.file_path | xargs prettier --write"
    ///  }]}]}}
    /// ```
    "unset-hook-variable", Warning, Check::File(Stage::Fields, check)
}

/// How the names start, after an agent's prefix, that people expect to hold a part of the event.
const PARTS_OF_EVENTS: [&str; 8] = [
    "TOOL_",
    "FILE_PATH",
    "FILE_NAME",
    "EDITED_FILE",
    "USER_PROMPT",
    "NOTIFICATION",
    "EVENT_TYPE",
    "HOOK_EVENT",
];
/// Those that are expected without a prefix too.
const UNPREFIXED: [&str; 4] = ["TOOL_INPUT", "TOOL_OUTPUT", "TOOL_NAME", "TOOL_RESULT"];

fn check(checker: &mut Checker<'_>) {
    let Some((agent, format, handlers)) = handlers(checker) else { return };
    let (text, shared) = (checker.text(), checker.document.field("env").map(|env| &env.value));
    for handler in handlers {
        let is_set =
            |name| shared.into_iter().chain(handler.get("env")).any(|it| it.get(name).is_some());
        for command in format.commands_of(handler).map(|entry| &entry.value) {
            let line = command.text().unwrap_or_default();
            let unset = read_in(line).find_map(|name| Some((name, advice(format, name)?)));
            let Some((name, advice)) =
                unset.filter(|&(name, _)| !is_set(name) && !sets(line, name))
            else {
                continue;
            };
            let span = command.span_of(text, Span::of(line, name));
            let own = format.project_variables.first().filter(|_| is_project_folder(name));
            checker
                .report(
                    span,
                    format!(
                        "{agent} sets no `{}`, so it is empty in this hook. {advice}",
                        excerpt(name, 60)
                    ),
                )
                .agents(agent)
                .fix(own.map(|own| Fix::change_to(span, own).safe_if(false)));
        }
    }
}

/// The variables that a command reads without a default.
fn read_in(line: &str) -> impl Iterator<Item = &str> {
    line.split('$').skip(1).filter_map(|rest| {
        let inner = rest.strip_prefix('{').unwrap_or(rest);
        let after = inner.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let has_default = inner.len() < rest.len() && after.starts_with([':', '-', '=', '+']);
        (!has_default).then(|| &inner[..inner.len() - after.len()])
    })
}

fn sets(line: &str, name: &str) -> bool {
    let is_read = |at: usize| line[..at].ends_with(['$', '{']);
    line.match_indices(name).any(|(at, _)| !is_read(at))
        || line.contains(&format!(":-${name}"))
        || line.contains(&format!(":-${{{name}"))
}

/// What to do about this variable, if it is one that people wrongly expect.
fn advice(format: &Handlers, name: &str) -> Option<String> {
    let part = without_agent(name);
    let starts_with = |name: &str, starts: &[&str]| starts.iter().any(|it| name.starts_with(it));
    if part.is_some_and(|part| starts_with(part, &PARTS_OF_EVENTS))
        || starts_with(name, &UNPREFIXED)
    {
        return Some("Read the event as JSON from standard input.".to_owned());
    }
    (is_project_folder(name) && !format.project_variables.contains(&name)).then(|| {
        let own = format.project_variables.first().map(|own| format!("${own}"));
        format!("Write `{}`.", own.as_deref().unwrap_or("$(git rev-parse --show-toplevel)"))
    })
}

fn is_project_folder(name: &str) -> bool {
    let part = without_agent(name);
    matches!(part, Some("PROJECT_DIR" | "PROJECT_ROOT"))
}

/// What follows an agent's name, as in `CODEX_PROJECT_DIR`.
fn without_agent(name: &str) -> Option<&str> {
    let (first, rest) = name.split_once('_')?;
    let is_it = |id: &str| id.split('-').next().is_some_and(|word| word.to_uppercase() == first);
    (!Targets::ALL.whose(|it| it.folder.is_some() && is_it(it.id)).is_empty()).then_some(rest)
}
