//! What a path says of itself, before anything is looked up.

use std::path::Path;

use crate::agents::{Kind, is_agent_folder};
use crate::vfs::paths::has_extension;

#[rustfmt::skip]
const SETTINGS_FOLDERS: &[&str] = &[
    ".github", ".gitlab", ".circleci", ".buildkite", ".devcontainer", ".husky", ".githooks",
    ".vscode", ".cargo", ".config", ".storybook", ".agents",
];
/// Nearly any project may have a file with one of these stems.
#[rustfmt::skip]
const WELL_KNOWN: &[&str] = &[
    "readme", "agents", "claude", "gemini", "skill", "index", "main", "mod", "package", "config",
    "settings", "utils", "types", "contributing", "changelog", "license", "gradlew", "mvnw",
];

pub(super) fn has_file_extension(path: &str) -> bool {
    let bytes = path.as_bytes();
    let Some(dot) = bytes.iter().rposition(|byte| matches!(byte, b'.' | b'/')) else {
        return false;
    };
    let extension = &bytes[dot + 1..];
    let is_bundled = || {
        (2..=6).contains(&extension.len())
            && extension.iter().all(u8::is_ascii_lowercase)
            && is_conventional(path)
    };
    // Without a folder, `this.props` is code.
    let is_no_member = || {
        matches!(extension, b"props" | b"targets" | b"properties" | b"mod") && path.contains('/')
    };
    matches!(bytes[..=dot], [.., before, b'.'] if before != b'/')
        && (is_known_extension(extension)
            || path[..dot].ends_with("/Dockerfile")
            || is_bundled()
            || is_no_member())
}

/// The endings by which a word is a file's name, and not a member, a host or a version.
#[rustfmt::skip]
fn is_known_extension(extension: &[u8]) -> bool {
    let mut lower = [0; 8];
    let Some(lower) = lower.get_mut(..extension.len()) else { return false };
    lower.copy_from_slice(extension);
    lower.make_ascii_lowercase();
    matches!(
        &*lower,
        b"md" | b"mdx" | b"mdc" | b"txt" | b"rst" | b"adoc" | b"json" | b"jsonc" | b"jsonl"
        | b"json5" | b"yaml" | b"yml" | b"toml" | b"ini" | b"cfg" | b"conf" | b"xml" | b"csv"
        | b"tsv" | b"lock" | b"html" | b"css" | b"scss" | b"less" | b"svg" | b"png" | b"jpg"
        | b"jpeg" | b"gif" | b"webp" | b"ico" | b"pdf" | b"docx" | b"pptx" | b"xlsx" | b"ipynb"
        | b"ttf" | b"js" | b"mjs" | b"cjs" | b"jsx" | b"ts" | b"mts" | b"cts" | b"tsx" | b"vue"
        | b"svelte" | b"astro" | b"py" | b"pyi" | b"rs" | b"go" | b"rb" | b"php" | b"java"
        | b"kt" | b"kts" | b"scala" | b"swift" | b"cs" | b"csproj" | b"sln" | b"fs" | b"c" | b"h"
        | b"cc" | b"cpp" | b"hpp" | b"m" | b"mm" | b"ex" | b"exs" | b"erl" | b"hs" | b"ml"
        | b"clj" | b"dart" | b"lua" | b"zig" | b"nix" | b"pl" | b"r" | b"jl" | b"sh" | b"bash"
        | b"zsh" | b"fish" | b"ps1" | b"bat" | b"cmd" | b"sql" | b"prisma" | b"graphql"
        | b"proto" | b"tf" | b"hcl" | b"bicep" | b"gradle" | b"cmake" | b"mk" | b"tex" | b"j2"
        | b"jinja" | b"hbs" | b"tmpl" | b"tpl" | b"template" | b"example" | b"snap" | b"gz"
        | b"plist" | b"xcconfig" | b"xaml" | b"razor" | b"cshtml" | b"fsproj" | b"slnx" | b"erb"
        | b"gemspec" | b"rake" | b"heex" | b"twig" | b"sbt" | b"groovy" | b"bzl" | b"bazel"
        | b"tfvars" | b"sol" | b"pyx" | b"gql" | b"qmd" | b"sass" | b"nu" | b"bats" | b"pbxproj"
    )
}

/// Whether it starts in one of the specification's folders for a skill's files.
pub(super) fn is_standard(path: &str) -> bool {
    matches!(first_folder(path), "references" | "scripts" | "assets")
}

/// Whether it starts in a folder that means "bundled" even when the skill has none of that name.
pub(super) fn is_conventional(path: &str) -> bool {
    is_standard(path) || matches!(first_folder(path), "reference" | "resources")
}

/// Such as `.claude/rules/`, which skills speak of whether or not their project has it.
pub(super) fn is_agents_convention(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, rest)| {
        is_agent_folder(top)
            && !rest.trim_end_matches('/').contains('/')
            && (rest.ends_with('/') || Kind::of_path(&Path::new("/").join(path)).is_some())
    })
}

pub(super) fn first_folder(path: &str) -> &str {
    path.trim_start_matches("./").split('/').next().unwrap_or_default()
}

pub(super) fn is_well_known(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    WELL_KNOWN.iter().any(|known| known.eq_ignore_ascii_case(stem)) || name.contains("config.")
}

/// A dot folder that is not known to hold a project's own settings is a tool's to fill.
pub(super) fn is_state_folder(name: &str) -> bool {
    name.starts_with('.')
        && name != ".."
        && !is_agent_folder(name)
        && !name.ends_with("-plugin")
        && !SETTINGS_FOLDERS.contains(&name)
}

/// Whether it is a file that is run, and so is written by people and not by a step.
pub(super) fn is_script(path: &str) -> bool {
    has_file_extension(path)
        && has_extension(
            Path::new(path),
            &["sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "ps1"],
        )
}
