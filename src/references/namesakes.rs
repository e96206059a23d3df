//! Signs that a skill's name is something else's too: a package's, a program's, a page's or a field's.

use crate::agents::SKILL_FILE;
use crate::agents::Targets;
use crate::syntax::Span;
use crate::syntax::words::{is_name_character, whole_words};
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::{Document, Project, Skill};

const CONTEXT: usize = 200;
/// Where a project lists the packages and servers that it depends on.
const MANIFESTS: [&str; 6] =
    ["package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod", ".mcp.json"];
#[rustfmt::skip]
const PACKAGE_MANAGERS: &[&str] = &[
    "pip", "pip3", "pipx", "npm", "pnpm", "yarn", "bun", "uv", "brew", "cargo", "gem", "apt",
    "apt-get", "conda", "poetry", "go",
];
/// What a text calls a thing that is not a skill.
#[rustfmt::skip]
const OTHER_KINDS: &[&str] = &[
    "package", "library", "module", "crate", "gem", "cli", "binary", "executable", "sdk", "server",
    "field", "key", "property", "column", "table", "variable", "parameter", "option", "flag",
    "function", "class", "object", "branch", "label", "page", "route", "endpoint", "repository",
    "repo", "plugin", "npm", "pypi",
];
#[rustfmt::skip]
const WEB_WORDS: &[&str] = &[
    "url", "page", "route", "endpoint", "path", "slug", "site", "redirect", "visit", "href",
    "navigate", "link", "curl", "fetch",
];

/// Whether the name is installed, imported or run as a program here.
pub(super) fn is_program(document: &Document, name: Span) -> bool {
    let (text, markdown) = (document.text(), document.markdown());
    let (before, after) = name.neighbours(text, CONTEXT);
    let is_code = markdown.is_code(name.start) || name.start < document.body_start();
    let command = before.rsplit(['`', '&', '|', ';']).next().unwrap_or_default();
    let words: Vec<&str> =
        command.split([' ', '"', '\'', ',', '[', '(']).filter(|word| !word.is_empty()).collect();
    let has_manager = |at: usize| PACKAGE_MANAGERS.contains(&words[at]);
    let is_fetched = (0..words.len()).any(|at| {
        let is_near =
            is_code || words[at + 1..].iter().filter(|word| !word.starts_with('-')).count() <= 1;
        is_near
            && (matches!(words[at], "npx" | "bunx" | "uvx") && words.get(at + 1) != Some(&"skills")
                || has_manager(at)
                    && words.get(at + 1).is_some_and(|verb| {
                        matches!(
                            *verb,
                            "install" | "i" | "add" | "run" | "dlx" | "exec" | "tool" | "get"
                        )
                    }))
    });
    let is_shell = markdown
        .code_block_at(name.start)
        .map(|block| block.may_be_shell() && !block.language.is_empty());
    let has_arguments = after.strip_prefix(' ').is_some_and(|rest| {
        rest.starts_with('-') || is_shell != Some(false) && rest.starts_with(char::is_alphanumeric)
    });
    let is_run = markdown.is_code(name.start)
        && matches!(words[..], [] | ["$"])
        && (has_arguments || is_shell == Some(true));
    let is_imported = markdown.is_code(name.start)
        && matches!(words.last(), Some(&("import" | "from" | "require")));
    !before.ends_with(['/', '$'])
        && (before.ends_with("Bash(") || is_fetched || is_run || is_imported)
}

/// "the `x` package", "the field `x`".
pub(super) fn is_called_otherwise(text: &str, name: Span) -> bool {
    let is_kind = |word: &str| OTHER_KINDS.contains(&word.to_lowercase().as_str());
    let (before, after) = name.neighbours(text, CONTEXT);
    let next = after
        .trim_start_matches(['`', '*'])
        .strip_prefix(' ')
        .and_then(|rest| rest.split(|c| !is_name_character(c)).next());
    let previous = before.strip_suffix(" `").and_then(|rest| rest.rsplit(' ').next());
    next.into_iter().chain(previous).any(is_kind)
}

/// Whether the document, the skill itself or the project's manifests use the name for another thing.
pub(super) fn has_other_bearer(
    project: &Project,
    document: &Document,
    skill: &Skill,
    name: &str,
) -> bool {
    // A path into the skill's own folder is the skill.
    let parent = format!("{}/", name_of(folder_of(skill.folder())));
    let is_own_path = |text: &str, span: Span| {
        text[span.end..].starts_with('/') || text[..span.start].ends_with(&parent)
    };
    let shows_one = |document: &Document| {
        let text = document.text();
        whole_words(text, name).filter(|&span| !is_own_path(text, span)).any(|span| {
            let is_key =
                document.markdown().is_code(span.start) && text[span.end..].starts_with("\":");
            is_key || is_program(document, span)
        })
    };
    let depends_on_one = |manifest: &&str| {
        project.files.read(&project.root.join(manifest)).is_ok_and(|source| {
            let text = source.text();
            whole_words(text, name).filter(|&span| !is_own_path(text, span)).any(|span| {
                let (before, after) = span.neighbours(text, CONTEXT);
                after.starts_with("\":")
                    || before.trim_matches([' ', '"']).is_empty()
                        && after.trim_start().starts_with(['=', '>', '<', '~', '['])
                    || *manifest == "requirements.txt"
                    || *manifest == ".mcp.json"
            })
        })
    };
    shows_one(document)
        || *skill.path != document.path
            && project.document(&skill.path).is_some_and(|own| shows_one(&own))
        || MANIFESTS.iter().any(depends_on_one)
}

/// Whether the document, or the project's code, has a page at `/name`.
pub(super) fn has_page(project: &Project, document: &Document, name: &str) -> bool {
    let text = document.text();
    let is_route = |folder: &crate::vfs::SharedPath| {
        !project.files.is_file(&folder.join(SKILL_FILE))
            && folder.strip_prefix(&project.root).is_ok_and(|path| {
                path.iter().any(|part| matches!(part.to_str(), Some("app" | "pages" | "routes")))
            })
    };
    whole_words(text, name).any(|span| {
        text[..span.start].ends_with('/')
            && !text[span.end..].starts_with('/')
            && is_web_path(text, span)
    }) || project.files_named(name).iter().any(is_route)
}

/// Whether the other `/words` on its line are all unknown as commands, as in a list of pages.
pub(super) fn is_among_pages(project: &Project, text: &str, name: Span) -> bool {
    let (before, after) = name.neighbours(text, CONTEXT);
    let words = [before, after].into_iter().flat_map(|side| side.split([' ', '`', ',', '(', ')']));
    let others = words.filter_map(|word| word.trim_end_matches('.').strip_prefix('/'));
    let mut others = others.filter(|other| other.starts_with(char::is_alphabetic)).peekable();
    others.peek().is_some()
        && others.all(|other| !Targets::ALL.have_command(other) && !project.index.has_name(other))
}

/// "Run /name", "the /name command".
pub(super) fn is_invoked(text: &str, name: Span) -> bool {
    let (before, after) = nearest_words(text, name);
    before.first().is_some_and(|word| {
        matches!(
            word.as_str(),
            "run" | "runs" | "running" | "invoke" | "invoking" | "type" | "command"
        )
    }) || after.first().is_some_and(|word| matches!(word.as_str(), "command" | "slash" | "skill"))
}

/// Whether `/name` is a path on a site, by the words and the other paths on its line.
pub(super) fn is_web_path(text: &str, name: Span) -> bool {
    let is_about_urls = |word: &String| WEB_WORDS.contains(&word.trim_end_matches('s'));
    let (line_before, line_after) = name.neighbours(text, CONTEXT);
    let start = line_before.trim_end_matches(['/', ' ', '`']);
    if ["GET", "POST", "PUT", "PATCH", "DELETE", "=\"", "='", "]("]
        .iter()
        .any(|mark| start.ends_with(mark))
        || line_after.starts_with(['?', '#']) && line_after[1..].starts_with(char::is_alphanumeric)
    {
        return true;
    }
    let (before, after) = nearest_words(text, name);
    let is_one_word = !text[name].contains('-');
    let reach = if is_one_word { usize::MAX } else { 1 };

    !is_invoked(text, name)
        && (before
            .iter()
            .take(reach.saturating_add(2))
            .chain(after.iter().take(reach))
            .any(is_about_urls))
}

/// The words on each side of a name, nearest first.
fn nearest_words(text: &str, name: Span) -> (Vec<String>, Vec<String>) {
    let words = |side: &str| -> Vec<String> {
        side.split(|c| !is_name_character(c))
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let (before, after) = name.neighbours(text, CONTEXT);
    let mut before = words(before);
    before.reverse();
    (before, words(after))
}
