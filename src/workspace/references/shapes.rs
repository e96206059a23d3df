//! What a path says of itself, before anything is looked up.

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
