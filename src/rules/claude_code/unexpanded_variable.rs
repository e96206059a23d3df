use std::collections::BTreeMap;

use super::AGENT;
use crate::agents::claude_code::body::{VARIABLES, declared_arguments, variable_meant_by};
use crate::agents::expansion::SKILL_DIR;
use crate::rules::prelude::*;

rule! {
    /// A variable is not replaced here.
    ///
    /// The model gets it as written, and in a shell it expands to nothing. Claude Code wants
    /// braces on its own variables and none on arguments; other agents replace nothing in a skill.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// -Draft the notes for ${ARGUMENTS}.
    /// +Draft the notes for $ARGUMENTS.
    /// ```
    "unexpanded-variable", Warning, Check::File(Stage::Body, check)
}

const ARGUMENTS: &str = "ARGUMENTS";

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    if !document.kind().is_invocable() {
        return;
    }
    let declared = document.fields().map(declared_arguments).unwrap_or_default();
    let mut uses: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
    for span in variables(text, document.body_start()) {
        // A block of settings or of another language has variables of its own.
        let is_ours = |language: &str| {
            matches!(language, "" | "!" | "sh" | "bash" | "shell" | "zsh" | "text" | "console")
        };
        if problem(checker, &text[span], true, &declared).is_some()
            && document
                .markdown()
                .code_block_at(span.start)
                .is_none_or(|block| is_ours(&block.language))
        {
            uses.entry(&text[span]).or_default().push(span);
        }
    }
    for (written, spans) in uses {
        let is_path = text[spans[0].end..].trim_start_matches('"').starts_with('/');
        let Some((cause, better)) = problem(checker, written, is_path, &declared) else { continue };
        let name = written.trim_matches(['$', '{', '}']);
        if text.contains(&format!("{name}=")) {
            continue;
        }
        let expanding = checker.targets().among(AGENT).only();
        let agents = expanding.map_or_else(|| checker.targets().agents(), Targets::from);
        let advice = better.as_ref().map_or_else(
            || {
                if is_path { "Write a relative path." } else { "Say in words what it stands for." }
                    .to_owned()
            },
            |better| format!("Write `{better}`."),
        );
        // Without its braces, the name in `${file}_backup` would run on.
        let runs_on = |span: &Span| {
            text[span.end..].starts_with(|c: char| c.is_ascii_alphanumeric() || "_[".contains(c))
        };
        let better = better.filter(|better| better.ends_with('}') || !spans.iter().any(runs_on));
        let fix = better.map(|better| {
            Fix::safe(
                format!("Change to `{better}`"),
                spans.iter().map(|&span| Edit::replace(span, &better)).collect::<Vec<_>>(),
            )
            .safe_if(
                better.trim_matches(['$', '{', '}']) == name
                    && spans.iter().all(|&span| is_plainly_meant(checker, span, name)),
            )
        });
        let message = format!(
            "{} `{written}`{} as plain text{cause}. {advice}",
            agents.doing("leave"),
            and_more(spans.len())
        );
        checker.report(spans[0], message).agents(agents).fix(fix);
    }
}

/// Not an example of the syntax, and not a script's own variable of the same name.
fn is_plainly_meant(checker: &Checker<'_>, span: Span, name: &str) -> bool {
    let Checker { project, document, .. } = *checker;
    let (text, markdown) = (document.text(), document.markdown());
    let is_quoted_alone = text[..span.start].ends_with('`') && text[span.end..].starts_with('`');
    if is_quoted_alone || text[..span.start].ends_with('$') {
        return false;
    }
    if !VARIABLES.iter().any(|variable| variable.name == name) {
        return name == ARGUMENTS || !markdown.is_code(span.start);
    }
    let rest = text[span.end..].trim_start_matches(['"', '/']);
    let path = rest.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c)).next();
    let path = path.unwrap_or_default().trim_end_matches('.');
    let mut homes = document.role.plugin.as_deref().into_iter().chain([document.folder()]);
    homes.any(|home| project.files.exists(&home.join(path)))
}

/// Why it stays, and the form that is replaced.
fn problem(
    checker: &Checker<'_>,
    written: &str,
    is_path: bool,
    declared: &[&str],
) -> Option<(String, Option<String>)> {
    let role = &checker.document.role;
    let (name, has_braces) = (written.trim_matches(['$', '{', '}']), written.ends_with('}'));
    if !checker.targets().has(AGENT) {
        let is_expanded_elsewhere = written == "$ARGUMENTS" || has_braces && name == SKILL_DIR;
        let is_made_up = is_path && name != SKILL_DIR && variable_meant_by(name) == Some(SKILL_DIR);
        let cause = if is_made_up {
            ", and nothing sets it".to_owned()
        } else {
            format!("; only {AGENT} replaces it")
        };
        return (is_made_up || is_expanded_elsewhere && role.installed_in.is_some())
            .then_some((cause, None));
    }
    misuse(checker, written, is_path, declared).map(|(cause, better)| (cause.to_owned(), better))
}

/// The same, in an agent that expands bodies.
fn misuse(
    checker: &Checker<'_>,
    written: &str,
    is_path: bool,
    declared: &[&str],
) -> Option<(&'static str, Option<String>)> {
    let role = &checker.document.role;
    let (name, has_braces) = (written.trim_matches(['$', '{', '}']), written.ends_with('}'));
    if name == ARGUMENTS || declared.contains(&name) {
        return has_braces.then(|| (", because of the braces", Some(format!("${name}"))));
    }
    if name.starts_with(ARGUMENTS) {
        return None;
    }
    if name.len() > 7 && near_miss(name, [ARGUMENTS]).is_some() {
        return Some(("", Some(format!("${ARGUMENTS}"))));
    }
    let meant = near_miss(
        name.starts_with("CLAUDE").then_some(name)?,
        VARIABLES.iter().map(|variable| variable.name),
    )
    .or_else(|| variable_meant_by(name).filter(|_| is_path))?;
    let variable = VARIABLES.iter().find(|variable| variable.name == meant)?;
    let is_outside_plugin =
        role.plugin.is_none() && (role.installed_in.is_some() || role.kind == Kind::ClaudeCommand);
    match meant {
        _ if meant != name => Some((", and nothing sets it", Some(format!("${{{meant}}}")))),
        _ if !is_path => None,
        SKILL_DIR if role.kind == Kind::ClaudeCommand => Some((" in a command", None)),
        _ if variable.only_in_plugins && is_outside_plugin => Some((" outside a plugin", None)),
        // Without braces, the project's folder is how a hook's script names it.
        _ if has_braces || meant == "CLAUDE_PROJECT_DIR" => None,
        _ => Some((", because it has no braces", Some(format!("${{{name}}}")))),
    }
}

/// Each `$NAME` and `${NAME}` that is not escaped.
fn variables(text: &str, from: usize) -> impl Iterator<Item = Span> {
    memchr::memchr_iter(b'$', &text.as_bytes()[from..]).map(move |at| from + at).filter_map(
        |start| {
            let rest = &text[start + 1..];
            let inner = rest.strip_prefix('{').unwrap_or(rest);
            let tail = inner.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            let is_name = inner.starts_with(|c: char| c.is_ascii_alphabetic())
                && !text[..start].ends_with('\\');
            let tail = if rest.starts_with('{') { tail.strip_prefix('}')? } else { tail };
            is_name.then(|| Span::new(start, text.len() - tail.len()))
        },
    )
}
