//! Working with paths, without looking at the disk.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// A normalised path as the key of a map. Where a path has one spelling, its bytes hash many times
/// faster than its components.
#[cfg(unix)]
pub(crate) type Key = OsStr;
#[cfg(not(unix))]
pub(crate) type Key = Path;
pub(crate) type OwnedKey = <Key as ToOwned>::Owned;

pub(crate) fn key(path: &Path) -> &Key {
    #[cfg(unix)]
    let path = path.as_os_str();
    path
}

/// `path` in the one spelling that its bytes are compared in. On Windows, a path that `a/b` was
/// joined to has both separators.
pub(crate) fn native(path: &Path) -> Cow<'_, Path> {
    if cfg!(windows) && path.as_os_str().as_encoded_bytes().contains(&b'/') {
        Cow::Owned(path.components().collect())
    } else {
        Cow::Borrowed(path)
    }
}

/// The way from the folder `from` to `path`, with `/` on every system.
pub(crate) fn relative(path: &Path, from: &Path) -> String {
    match pathdiff::diff_paths(path, from) {
        Some(way) if way.as_os_str().is_empty() => ".".to_owned(),
        way => with_slashes(way.as_deref().unwrap_or(path)),
    }
}

pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `Path::starts_with` for normalised paths, many times faster where one separator is all there is.
pub(crate) fn is_within(path: &Path, folder: &Path) -> bool {
    if cfg!(windows) {
        return path.starts_with(folder);
    }
    let (path, folder) =
        (path.as_os_str().as_encoded_bytes(), folder.as_os_str().as_encoded_bytes());
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest[0] == b'/' || folder.ends_with(b"/"))
}

/// The way down from `folder` to `path`, with `/` on every system. Both are normalised.
pub(super) fn bytes_below<'a>(path: &'a Path, folder: &Path) -> Option<Cow<'a, [u8]>> {
    if cfg!(windows) {
        let names = path.strip_prefix(folder).ok()?.iter().map(OsStr::as_encoded_bytes);
        return Some(names.collect::<Vec<_>>().join(&b'/').into());
    }
    let bytes = is_within(path, folder).then_some(path.as_os_str().as_encoded_bytes())?;
    let rest = &bytes[folder.as_os_str().len()..];
    Some(rest.strip_prefix(b"/").unwrap_or(rest).into())
}

/// The folders above `path` whose names start with a dot, nearest first. Most paths have none,
/// which is much faster to see in their bytes than in their components.
pub(crate) fn dot_folders(path: &Path) -> impl Iterator<Item = &Path> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let starts_name = |at: usize| at == 0 || std::path::is_separator(bytes[at - 1].into());
    let above = memchr::memchr_iter(b'.', bytes).any(starts_name).then(|| path.parent()).flatten();
    above.into_iter().flat_map(Path::ancestors).filter(|folder| name_of(folder).starts_with('.'))
}

/// The folder and the name, as `Path` gives them. Its own parser took a tenth of a whole check.
pub(crate) fn split(path: &Path) -> Option<(&Path, &OsStr)> {
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        let bytes = path.as_os_str().as_bytes();
        if let Some(slash) = bytes.iter().rposition(|&byte| byte == b'/')
            && let (folder, name) = (&bytes[..slash], &bytes[slash + 1..])
            && !matches!(folder, [] | [.., b'/' | b'.'])
            && !matches!(name, b"" | b"." | b"..")
        {
            return Some((OsStr::from_bytes(folder).as_ref(), OsStr::from_bytes(name)));
        }
    }
    path.parent().zip(path.file_name())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    split(path).map(|(folder, _)| folder).or_else(|| path.parent()).unwrap_or(path)
}

/// `Path::ancestors`, by way of [`split`].
pub(crate) fn ancestors(path: &Path) -> impl Iterator<Item = &Path> + Clone {
    std::iter::successors(Some(path), |at| {
        split(at).map(|(folder, _)| folder).or_else(|| at.parent())
    })
}

/// The last component, or nothing if it is not Unicode.
pub(crate) fn name_of(path: &Path) -> &str {
    split(path).and_then(|(_, name)| name.to_str()).unwrap_or_default()
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = split(path).map_or(&[][..], |(_, name)| name.as_encoded_bytes());
    name.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > 0).is_some_and(|dot| {
        extensions.iter().any(|known| name[dot + 1..].eq_ignore_ascii_case(known.as_bytes()))
    })
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md", "mdc", "mdx", "markdown"])
}

/// `Path::join`, in one allocation.
pub(crate) fn child(folder: &Path, name: impl AsRef<OsStr>) -> PathBuf {
    let name = name.as_ref();
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.extend([folder.as_os_str(), name]);
    path
}

/// Where `written` leads from `base`, without `.` and `..`.
pub(crate) fn joined(base: &Path, written: &str) -> PathBuf {
    // What only Windows would find is missing everywhere. No name there can hold a `|`.
    if cfg!(windows) && written.contains('\\') && Path::new(written).is_relative() {
        return joined(base, &written.replace('\\', "|"));
    }
    if let Some(rest) = written.strip_prefix("../").filter(|rest| !rest.starts_with('/'))
        && let Some((above, _)) = split(base)
    {
        return joined(above, rest);
    }
    let path = child(base, written);
    let bytes = path.as_os_str().as_encoded_bytes();
    let starts_name = |slash: usize| {
        !matches!(bytes[slash + 1..], [] | [b'/', ..] | [b'.'] | [b'.', b'/' | b'.', ..])
    };
    let is_normal =
        cfg!(unix) && path.has_root() && memchr::memchr_iter(b'/', bytes).all(starts_name);
    if is_normal { path } else { normalize(&path) }
}

/// Where `path` is once `from`, which is it or a folder above it, has become `to`.
pub(crate) fn rebased(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.iter().chain(path.strip_prefix(from).unwrap_or(path)).collect()
}

/// `path` without `.` and `..`.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// The nearest folder above `path` that ends in `folder`, such as `.claude/skills`.
pub(crate) fn enclosing<'a>(path: &'a Path, folder: &str) -> Option<&'a Path> {
    let (owner, _) = folder.split_once('/')?;
    // Nearly every path fails this cheap test.
    let bytes = path.as_os_str().as_encoded_bytes();
    memchr::memchr_iter(b'.', bytes).find(|&dot| bytes[dot..].starts_with(owner.as_bytes()))?;
    let (_, last) = folder.rsplit_once('/')?;
    ancestors(path).skip(1).find(|ancestor| name_of(ancestor) == last && ancestor.ends_with(folder))
}

/// Those of `sorted`, which is in the order of its bytes, that lie below `folder`.
pub(crate) fn below<'a, T: AsRef<Path>>(sorted: &'a [T], folder: &Path) -> &'a [T] {
    below_by(sorted, folder, AsRef::as_ref)
}

/// Likewise, for things that have a path.
pub(crate) fn below_by<'a, T>(
    sorted: &'a [T],
    folder: &Path,
    path: impl Fn(&T) -> &Path,
) -> &'a [T] {
    let start = native(folder).join("").into_os_string();
    let from = &sorted[sorted.partition_point(|it| *path(it).as_os_str() < *start)..];
    &from[..from.partition_point(|it| is_within(path(it), folder))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_forms_agree_with_the_standard_library() {
        let parts = ["", ".", "..", "a", "a.", ".md", "b.MD"];
        for text in (0..parts.len().pow(4)).map(|number| {
            [0, 1, 2, 3].map(|place| parts[number / parts.len().pow(place) % parts.len()]).join("/")
        }) {
            let path = Path::new(&text);
            let folder = path.parent().map(Path::as_os_str);
            let own = split(path).map(|(folder, name)| (folder.as_os_str(), name));
            assert_eq!(own, folder.zip(path.file_name()), "{text}");
            assert!(ancestors(path).map(Path::as_os_str).eq(path.ancestors().map(Path::as_os_str)));
            let is_md = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
            assert_eq!(has_extension(path, &["md"]), is_md, "{text}");
            let base = Path::new("/x/y");
            assert_eq!(joined(base, &text).as_os_str(), normalize(&base.join(path)).as_os_str());
        }
    }
}
