//! What a path says of itself, before anything is looked up.

use std::path::Path;

use crate::agents::is_agent_folder;
use crate::vfs::paths::{has_extension, name_of};

#[rustfmt::skip]
const SETTINGS_FOLDERS: &[&str] = &[
    ".github", ".gitlab", ".circleci", ".buildkite", ".devcontainer", ".husky", ".githooks",
    ".vscode", ".cargo", ".config", ".storybook", ".agents",
];
/// The endings by which a word is a file's name, and not a member, a host or a version.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "md", "mdx", "mdc", "txt", "rst", "adoc", "json", "jsonc", "jsonl", "json5", "yaml", "yml",
    "toml", "ini", "cfg", "conf", "xml", "csv", "tsv", "lock", "html", "css", "scss", "less", "svg",
    "png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "docx", "pptx", "xlsx", "ipynb", "ttf", "js",
    "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte", "astro", "py", "pyi", "rs",
    "go", "rb", "php", "java", "kt", "kts", "scala", "swift", "cs", "csproj", "sln", "fs", "c", "h",
    "cc", "cpp", "hpp", "m", "mm", "ex", "exs", "erl", "hs", "ml", "clj", "dart", "lua", "zig",
    "nix", "pl", "r", "jl", "sh", "bash", "zsh", "fish", "ps1", "bat", "cmd", "sql", "prisma",
    "graphql", "proto", "tf", "hcl", "bicep", "gradle", "cmake", "mk", "tex", "j2", "jinja", "hbs",
    "tmpl", "tpl", "template", "example", "snap",
];

/// Nearly any project may have a file with one of these stems.
#[rustfmt::skip]
const WELL_KNOWN: &[&str] = &[
    "readme", "agents", "claude", "gemini", "skill", "index", "main", "mod", "package", "config",
    "settings", "utils", "types", "contributing", "changelog", "license",
];

pub(super) fn has_file_extension(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_known = EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
        let is_bundled = is_conventional(path)
            && (2..=6).contains(&extension.len())
            && extension.bytes().all(|byte| byte.is_ascii_lowercase());
        !stem.is_empty() && (is_known || is_bundled)
    })
}

/// Whether it starts in a folder that means "bundled" even when the skill has none of that name.
pub(super) fn is_conventional(path: &str) -> bool {
    let first = path.trim_start_matches("./").split('/').next();
    matches!(first, Some("references" | "reference" | "resources" | "scripts" | "assets"))
}

pub(super) fn is_well_known(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    WELL_KNOWN.contains(&stem.as_str()) || name.contains("config.")
}

/// A dot folder that is not known to hold a project's own settings is a tool's to fill.
pub(super) fn is_state_folder(name: &str) -> bool {
    name.starts_with('.')
        && name != ".."
        && !is_agent_folder(name)
        && !name.ends_with("-plugin")
        && !SETTINGS_FOLDERS.contains(&name)
}

pub(super) fn is_output_folder(name: &str) -> bool {
    matches!(
        name,
        "dist" | "out" | "target" | "generated" | "tmp" | "temp" | "logs" | "state" | ".cache"
    )
}

/// Whether `namesake` is likely the file that was once at `written`: its name is unusual, or it is
/// one folder higher or lower.
pub(crate) fn may_be_moved(written: &str, namesake: &Path) -> bool {
    let parts: Vec<&str> =
        written.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let Some((name, folders)) = parts.split_last() else { return false };
    let stem = name.rsplit_once('.').map_or(*name, |(stem, _)| stem);
    let is_compound = stem.contains(['-', '_', '.']) || stem.contains(char::is_uppercase);
    let reach = folders.len() + 1;
    let theirs: Vec<&str> = namesake.ancestors().skip(1).take(reach).map(name_of).collect();
    let lost = folders.iter().filter(|folder| !theirs.contains(folder)).count();
    is_compound
        || lost == 0
        || lost == 1 && folders.len() > 1 && theirs.first() == folders.iter().rev().nth(1)
}

/// Code that people write, as opposed to notes and data that a step may leave behind.
pub(super) fn is_source(path: &Path) -> bool {
    const SOURCE: [&str; 14] = [
        "ts", "tsx", "js", "jsx", "mjs", "py", "rs", "go", "rb", "java", "kt", "swift", "cs", "tf",
    ];
    has_extension(path, &SOURCE)
}
