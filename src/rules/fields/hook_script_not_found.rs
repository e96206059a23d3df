use std::path::Path;

use super::fields_shaped;
use crate::agents::claude_code::body::SKILL_DIR;
use crate::agents::claude_code::hooks;
use crate::agents::fields::Shape;
use crate::rules::prelude::*;
use crate::syntax::Style;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{has_extension, relative};

rule! {
    /// A hook's command names a script that will not be there.
    ///
    /// Hooks run in the working folder, not in the skill's, and `${CLAUDE_SKILL_DIR}` is empty in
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
/// Folders that a build or an installer fills.
const GENERATED: [&str; 6] = ["dist", "build", "target", "node_modules", ".venv", "vendor"];

const FLOW_REACH: usize = 1000;

fn check(checker: &mut Checker<'_>) {
    let Some(agent) = checker.reader_with(Quirk::HooksAndToolRules) else { return };
    let text = checker.text();
    for command in fields_shaped(checker, |shape| matches!(shape, Shape::Hooks))
        .into_iter()
        .flat_map(|entry| hooks::commands(&entry.value))
    {
        let Some(line) = command.value.text() else { continue };
        // The project's own launcher finds its arguments in its own way.
        let is_launched = line.split_whitespace().next().is_some_and(is_own_program);
        // Only the program and its first arguments: a later word may be an output, or follow a `cd`.
        let words =
            line.split_whitespace().take(if is_launched { 1 } else { 3 }).take_while(|word| {
                !word.contains(['&', '|', ';', '>', '[']) && !matches!(*word, "if" | "test")
            });
        // A command that tests for its script has allowed for its absence.
        let is_guarded = ["[ -", "test -", "||"].iter().any(|guard| line.contains(guard));
        let is_script = |word: &&str| {
            word.contains(SKILL_DIR)
                || has_extension(Path::new(&word.replace(['"', '\''], "")), &SCRIPTS)
        };
        let Some(word) = words
            .chain(line.split_whitespace().filter(|word| word.contains(SKILL_DIR) && !is_guarded))
            .find(is_script)
        else {
            continue;
        };
        let Some((message, better)) =
            problem(checker, agent, &word.replace(['"', '\'', '{', '}'], ""))
        else {
            continue;
        };
        let span = command.value.span_of(text, Span::of(line, word.trim_matches(['"', '\''])));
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

fn is_own_program(word: &str) -> bool {
    word.contains("CLAUDE_") && !word.contains('=') && !is_generated(word)
}

fn is_generated(path: &str) -> bool {
    path.split('/').any(|folder| GENERATED.contains(&folder))
}

/// The message, and the path that would work.
fn problem(checker: &Checker<'_>, agent: Target, script: &str) -> Option<(String, Option<String>)> {
    let Checker { project, document, .. } = *checker;
    let working = document.role.working_folder(project, &document.path);
    // A plugin's repository has settings of its own, which are no part of the plugin.
    let is_projects_own = document.path.starts_with(working.join(".claude"));
    let plugin = document.role.plugin.as_deref().filter(|_| !is_projects_own);
    let (variable, home) =
        plugin.map_or(("CLAUDE_PROJECT_DIR", working), |plugin| ("CLAUDE_PLUGIN_ROOT", plugin));
    let anchored = |path: &Path| format!("${{{variable}}}/{}", relative(&normalize(path), home));
    let has_home = plugin.is_some() || document.role.installed_in.is_some() || !checker.is_skill();
    let missing = |path: &str| {
        let advice = "Add the script, or correct the path.";
        (format!("`{path}` does not exist, so this hook fails in {agent}. {advice}"), None)
    };
    if let Some((_, rest)) = script.split_once(SKILL_DIR) {
        let better =
            has_home.then(|| anchored(&document.folder().join(rest.trim_start_matches('/'))));
        return Some((
            format!(
                "`${{{SKILL_DIR}}}` is empty in a hook, so {agent} does not find this script. \
                 Start from `${{{variable}}}`."
            ),
            better,
        ));
    }
    if let Some(rest) =
        script.strip_prefix('$').and_then(|rest| rest.strip_prefix(variable)?.strip_prefix('/'))
    {
        let is_plain = !is_generated(rest) && !rest.contains(['$', '*']);
        let is_missing = has_home && is_plain && !project.files.exists(&home.join(rest));
        return is_missing.then(|| missing(rest));
    }
    if script.starts_with(['/', '~'])
        || script.contains(['$', '*', '=', ':'])
        || plugin.is_none() && project.files.exists(&working.join(script))
    {
        return None;
    }
    let Some(beside) = [document.folder(), home]
        .map(|folder| folder.join(script))
        .into_iter()
        .find(|path| project.files.is_file(path))
    else {
        let is_missing =
            has_home && plugin.is_none() && script.trim_start_matches("./").starts_with(".claude/");
        return is_missing.then(|| missing(script));
    };
    let message = format!(
        "{agent} runs hooks in the working folder, where `{script}` is not found. Start from \
         `${{{variable}}}`."
    );
    Some((message, has_home.then(|| anchored(&beside))))
}
