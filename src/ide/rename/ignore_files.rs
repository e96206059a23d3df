//! Makes the patterns in .gitignore files follow a folder that is renamed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::change::Change;
use crate::syntax::{Edit, Gitignore, Span, line_ending, lines};
use crate::vfs::paths::{folder_of, name_of, relative};
use crate::vfs::{IGNORE_FILE, Snapshot};

/// A file that may not be edited is passed over: `change` refuses the move if that matters.
pub(super) fn follow(files: &Snapshot, change: &mut Change, moves: &[(PathBuf, PathBuf)]) {
    let real = |path: &Path| files.real_path(folder_of(path)).join(name_of(path));
    let moves: Vec<_> = moves.iter().map(|(from, to)| (real(from), real(to))).collect();
    let folders: BTreeSet<&Path> =
        moves.iter().flat_map(|(from, _)| from.ancestors().skip(1)).collect();
    for folder in folders {
        let path = folder.join(IGNORE_FILE);
        let Ok(source) = files.read(&path) else { continue };
        let below = moves.iter().filter(|(from, _)| from.starts_with(folder));
        let ways: Vec<_> =
            below.map(|(from, to)| (relative(from, folder), relative(to, folder))).collect();
        let text = source.text();
        let edit = |line: &str| {
            let new = followed(line, &ways)?.join(line_ending(text));
            Some(Edit::replace(Span::of(text, line), new))
        };
        _ = change.edit(files, &path, &source, lines(text).filter_map(edit).collect());
    }
}

/// The lines that take the place of `line`. A pattern that spells out the folder's path is
/// rewritten. Any other may match more than the folder, so it stays and an exact one is added.
fn followed(line: &str, moves: &[(String, String)]) -> Option<Vec<String>> {
    let pattern = line.strip_prefix('!').unwrap_or(line);
    let sign = &line[..line.len() - pattern.len()];
    let whole = pattern.trim_end().trim_end_matches('/');
    let (is_anchored, mut new) = (whole.contains('/'), vec![line.to_owned()]);
    for (from, to) in moves.iter().filter(|_| !line.starts_with('#')) {
        for end in whole.match_indices('/').map(|(at, _)| at).chain([whole.len()]) {
            let (head, rest) = (pattern[..end].trim_start_matches('/'), &pattern[end..]);
            if is_anchored && head.replace('\\', "") == *from {
                let parent = &pattern[..pattern[..end].rfind('/').map_or(0, |at| at + 1)];
                return Some(vec![format!("{sign}{parent}{}{rest}", name_of(Path::new(to)))]);
            }
            let head = Gitignore::parse(&format!("{}{head}", if is_anchored { "/" } else { "" }));
            let matches = |way: &str| head.hides(way.as_bytes(), true).is_some();
            if matches(from) && !matches(to) {
                new.push(format!("{sign}/{}{rest}", escaped(to)));
            }
        }
    }
    (new.len() > 1).then_some(new)
}

fn escaped(path: &str) -> String {
    let escape = |c: char| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]);
    path.chars().flat_map(escape).collect()
}
