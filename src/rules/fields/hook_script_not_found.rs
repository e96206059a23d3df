use std::path::Path;

use super::handlers;
use crate::agents::configuration::Handlers;
use crate::agents::expansion::{PLUGIN_ROOT, SKILL_DIR};
use crate::rules::prelude::*;
use crate::syntax::{Style, shell};
use crate::vfs::generated::is_generated;
use crate::vfs::paths::{has_extension, normalize, relative};

rule! {
    /// A hook's command names a script that will not be there.
    ///
    /// This holds for every agent's hooks. They run in the working folder, not in the skill's, and `${CLAUDE_SKILL_DIR}` is empty in
    /// them. Start from `${CLAUDE_PROJECT_DIR}`, or from `${CLAUDE_PLUGIN_ROOT}` in a plugin.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  hooks:
    ///    Stop:
    ///      - hooks:
    ///          - type: command
    /// -          command: sh ./check.sh
    /// +          command: sh ${CLAUDE_PROJECT_DIR}/.claude/skills/notes/check.sh
    ///  ---
    /// @@ .claude/skills/notes/check.sh @@
    ///  git diff --check
    /// ```
    "hook-script-not-found", Warning, Check::File(Stage::Fields, check)
}

const SCRIPTS: [&str; 9] = ["sh", "bash", "py", "js", "mjs", "cjs", "ts", "ps1", "rb"];

const FLOW_REACH: usize = 1000;

/// What stands for the project's folder in any shell.
const TOP_OF_REPOSITORY: &str = "(git rev-parse --show-toplevel)";

fn check(checker: &mut Checker<'_>) {
    let Some((agent, format, handlers)) = handlers(checker) else { return };
    let text = checker.text();
    // A handler may have a working folder of its own.
    let plain =
        handlers.into_iter().filter(|it| it.get("cwd").is_none_or(|cwd| cwd.text() == Some(".")));
    for command in plain.flat_map(|handler| format.commands_of(handler)) {
        let Some((line, word)) = command.value.text().and_then(|it| Some((it, script_in(it)?)))
        else {
            continue;
        };
        let path = literal(line, word);
        let Some((message, better)) = problem(checker, agent, format, &path, is_guarded(line))
        else {
            continue;
        };
        let span =
            command.value.span_of(text, Span::of(line, line[word].trim_matches(['"', '\''])));
        // The braces of `${…}` would end an unquoted value in a YAML flow map.
        let is_in_flow = command.value.style() == Some(Style::Plain)
            && span.neighbours(text, FLOW_REACH).0.contains('{');
        let is_replaceable = !is_in_flow && !text[span].contains(['"', '\'', '\\']);
        let fix = better
            .filter(|better| is_replaceable && !better.contains(' '))
            .map(|better| Fix::change_to(span, &better).safe_if(false));
        checker.report(span, message).agents(agent).fix(fix);
    }
}

/// The word that names the script which a line starts with.
fn script_in(line: &str) -> Option<Span> {
    let commands = shell::commands(line, Span::at(0, line.len()));
    let words = &commands.first()?.words;
    let program = &line[*words.first()?];
    // The project's own launcher finds its arguments in its own way.
    let is_anchored = Targets::ALL.expansion().is_some_and(|it| program.contains(it.prefix));
    let is_launcher = is_anchored && !is_generated(program);
    let is_test = line.trim_start().starts_with("if ") || matches!(program, "[" | "[[" | "test");
    // Only the program and its first arguments: a later word may be an output, or follow a `cd`.
    let first = words.iter().take(if is_test {
        0
    } else if is_launcher {
        1
    } else {
        3
    });
    let all = commands.iter().flat_map(|command| &command.words);
    let in_skill = all.filter(|&&word| line[word].contains(SKILL_DIR) && !is_guarded(line));
    let is_script = |&&word: &&Span| {
        // After `-c` or `-e` stands code, which may end in a script's name.
        let is_code = words.windows(2).any(|it| {
            it[1] == word
                && line[it[0]].starts_with('-')
                && line[it[0]].ends_with(['c', 'e'])
                && line[word].contains(' ')
        });
        line[word].contains(SKILL_DIR)
            || !is_code && has_extension(Path::new(&literal(line, word)), &SCRIPTS)
    };
    first.chain(in_skill).find(is_script).copied()
}

/// A command that tests for its script has allowed for its absence.
fn is_guarded(line: &str) -> bool {
    ["[ -", "test -", "||"].iter().any(|guard| line.contains(guard))
}

/// The word without its quotes and escapes, and without the braces of its variables.
fn literal(line: &str, word: Span) -> String {
    shell::value(line, word).replace(['{', '}'], "")
}

/// The message, and the path that would work.
fn problem(
    checker: &Checker<'_>,
    agent: Target,
    format: &Handlers,
    script: &str,
    is_guarded: bool,
) -> Option<(String, Option<String>)> {
    let Checker { project, document, .. } = *checker;
    let working = document.role.working_folder(project, &document.path);
    let own_folder = agent.profile().folder;
    // A plugin's repository has settings of its own, which are no part of the plugin.
    let is_projects_own = document.kind().configuration().is_some()
        || own_folder.is_some_and(|own| document.path.starts_with(working.join(own)));
    let plugin = document.role.plugin.as_deref().filter(|_| !is_projects_own);
    let (variables, home) =
        plugin.map_or((format.project_variables, working), |it| (&[PLUGIN_ROOT], it));
    let start =
        variables.first().map_or(format!("${TOP_OF_REPOSITORY}"), |it| format!("${{{it}}}"));
    let anchored = |path: &Path| format!("{start}/{}", relative(&normalize(path), home));
    // The user's own hooks run in every project.
    let has_home = !document.is_personal()
        && (plugin.is_some() || document.role.installed_in.is_some() || !checker.is_skill());
    let missing = |home: &Path, path: &str| {
        let is_plain = !is_generated(path) && !path.contains(['$', '*', '\\']);
        let advice = "Add the script, or correct the path.";
        (has_home && is_plain && !project.files.exists(&home.join(path))).then(|| {
            (format!("`{path}` does not exist, so this hook fails in {agent}. {advice}"), None)
        })
    };
    if let Some((_, rest)) = script.split_once(SKILL_DIR) {
        let better =
            has_home.then(|| anchored(&document.folder().join(rest.trim_start_matches('/'))));
        return Some((
            format!(
                "`${{{SKILL_DIR}}}` is empty in a hook, so {agent} does not find this script. \
                 Start from `{start}`."
            ),
            better,
        ));
    }
    let after = |name: &&str| script.strip_prefix('$')?.strip_prefix(name)?.strip_prefix('/');
    if let Some(rest) = variables.iter().find_map(after) {
        return missing(home, rest);
    }
    if let Some(rest) = after(&TOP_OF_REPOSITORY).filter(|_| plugin.is_none()) {
        return missing(project.repository()?, rest);
    }
    if script.starts_with(['/', '~', '@'])
        || script.contains(['$', '*', '=', ':', '%'])
        || document.is_personal()
        || plugin.is_none() && project.files.exists(&working.join(script))
    {
        return None;
    }
    let Some(beside) = [document.folder(), home]
        .map(|folder| folder.join(script))
        .into_iter()
        .find(|path| project.files.is_file(path))
    else {
        let is_own = own_folder
            .is_some_and(|own| Path::new(script.trim_start_matches("./")).starts_with(own));
        // A bare name may be found on `PATH`, and an ignored file may be made by a build.
        let is_in_project = document.kind().configuration().is_some()
            && script.contains('/')
            && !is_guarded
            && !project.is_ignored(&normalize(&home.join(script)));
        return missing(home, script).filter(|_| plugin.is_none() && (is_own || is_in_project));
    };
    let message = format!(
        "{agent} runs hooks in the working folder, where `{script}` is not found. Start from \
         `{start}`."
    );
    Some((message, has_home.then(|| anchored(&beside))))
}
