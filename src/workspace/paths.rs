//! Paths as people read them.

use std::path::Path;

/// The way from the folder `from` to `path`, with `/` on every system.
pub fn relative(path: &Path, from: &Path) -> String {
    match pathdiff::diff_paths(path, from) {
        Some(way) if way.as_os_str().is_empty() => ".".to_owned(),
        way => with_slashes(way.as_deref().unwrap_or(path)),
    }
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `Path::starts_with` for normalised paths, many times faster where one separator is all there is.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    if cfg!(windows) {
        return path.starts_with(folder);
    }
    let (path, folder) =
        (path.as_os_str().as_encoded_bytes(), folder.as_os_str().as_encoded_bytes());
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest[0] == b'/' || folder.ends_with(b"/"))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The last component, or nothing if it is not Unicode.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md", "mdc", "mdx", "markdown"])
}
