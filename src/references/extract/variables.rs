//! The ways in which a text says which folder a path starts from.

use super::Start;
use crate::agents::expansion::{PLUGIN_ROOT, SKILL_FOLDER_PREFIXES};
use crate::agents::{SKILL_FILE, Target, Targets};
use crate::references::ResolveContext;
use crate::syntax::Span;
use crate::vfs::paths::name_of;
use crate::workspace::Document;

/// The rest of `word`, if its start or the variable before it stands for a known folder.
pub(super) fn folder_before<'a>(
    context: &ResolveContext<'a>,
    text: &str,
    word: Span,
) -> Option<(Span, Start<'a>)> {
    let slash = word.start + text[word].bytes().position(|byte| byte == b'/')?;
    let follows_variable = text[..word.start].ends_with(['$', '{', '}', '<', '>', '"', '\\']);
    let start = follows_variable.then(|| of_variable(context, &text[..=slash])).flatten();
    start.map(|start| (Span::new(slash + 1, word.end), start)).or_else(|| {
        let rest = in_installed_skill(context, &text[word])?;
        Some((Span::of(text, rest), Start::Installed(context.skill?)))
    })
}

/// For a `text` that ends in a variable and its slash.
fn of_variable<'a>(context: &ResolveContext<'a>, text: &str) -> Option<Start<'a>> {
    let ResolveContext { document, skill, .. } = *context;
    if SKILL_FOLDER_PREFIXES.iter().any(|prefix| text.ends_with(prefix)) {
        // No agent sets this one, so a text that does may give it any folder.
        let is_assigned = ["$SKILL_DIR/", "${SKILL_DIR}/"].iter().any(|it| text.ends_with(it))
            && context.sets_skill_dir();
        return skill.map(if is_assigned { Start::Installed } else { Start::Variable });
    }
    // A brace is escaped only in a regular expression.
    let head = text.strip_suffix('/').filter(|head| !head.ends_with("\\}"))?;
    let head = head.trim_end_matches(['}', '>', '"', '\\']);
    let before = head.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    match before.ends_with(['$', '{', '<']).then(|| &head[before.len()..])? {
        PLUGIN_ROOT if !context.is_about_project => {
            document.role.plugin.as_deref().map(Start::Variable)
        }
        name if context.is_about_project && is_project_folder(document, name) => {
            context.working.first().copied().map(Start::Variable)
        }
        name => {
            let name = name.to_lowercase();
            let words: Vec<&str> = name.split(['-', '_']).filter(|word| *word != "this").collect();
            let is_own = matches!(
                words[..],
                ["skill", "dir" | "root" | "path" | "folder" | "base" | "directory", ..]
                    | ["path", "to", "skill"]
                    | ["skilldir"]
            );
            skill.filter(|_| is_own).map(Start::Installed)
        }
    }
}

/// In an agent's configuration, only a variable that this agent sets counts.
fn is_project_folder(document: &Document, variable: &str) -> bool {
    let owner = document.kind().owner().filter(|_| !document.kind().is_markdown());
    let mut agents = owner.map_or(Targets::ALL, Targets::from).iter();
    let sets = |agent: Target| {
        agent.profile().handlers.as_ref().is_some_and(|it| it.project_variables.contains(&variable))
    };
    variable == "workspaceFolder" || agents.any(sets)
}

/// What follows the skill's own folder in a path such as `~/.claude/skills/name/`.
fn in_installed_skill<'t>(context: &ResolveContext<'_>, path: &'t str) -> Option<&'t str> {
    let name = name_of(context.skill?);
    let (before, rest) = path.split_once("skills/")?;
    let in_own = |path: &'t str| path.strip_prefix(name)?.strip_prefix('/');
    // A whole library may be installed as one folder.
    let rest = in_own(rest).or_else(|| in_own(rest.split_once('/')?.1))?;
    let is_installed = before.is_empty() || before.ends_with('/') && !before.starts_with("//");
    // A stub for one agent sends the model to the real skill in another's folder.
    let is_stub = context.is_about_project && rest == SKILL_FILE;
    (is_installed && !is_stub && !context.has(&Start::Bases, path)).then_some(rest)
}
