//! Globs that do not do what their author meant.

use std::path::{Path, PathBuf};

use super::Matcher;
use crate::agents::Defect;
use crate::agents::globs::choices;
use crate::agents::globs::first_braces;
use crate::vfs::paths::name_of;

/// Each negation is tried against each other glob, so a longer list is not judged.
const MAX_JUDGED: usize = 32;

pub(super) fn defects(globs: &[&str]) -> Vec<(usize, Defect)> {
    let only_negations = globs.iter().all(|glob| glob.starts_with('!'));
    let defect = |glob: &str| {
        let mut after_backslashes = glob.split('\\').skip(1);
        let has_backslash = after_backslashes
            .any(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || c == '*'));
        let (cause, advice, better) = if let Some(rest) = glob.strip_prefix("./") {
            // A pattern without a slash would match at every depth, and `*` would open an alias.
            let stays_anchored =
                rest.trim_end_matches('/').contains('/') && rest.starts_with(char::is_alphanumeric);
            (
                "starts with `./`",
                "Remove that.",
                Some(format!("{}{rest}", if stays_anchored { "" } else { "/" })),
            )
        } else if glob.starts_with("../") || glob.starts_with("~/") {
            (
                "starts outside the folder that holds `.claude`",
                "Move this file up, and write the path from there.",
                None,
            )
        } else if has_backslash {
            ("has a backslash between folders", "Write `/`.", Some(glob.replace('\\', "/")))
        } else if glob.matches('{').count() != glob.matches('}').count() {
            ("has an unpaired brace", "Pair it, and quote the glob if it is in `[…]`.", None)
        } else if glob.split_once('(').is_some_and(|(_, rest)| rest.contains('|')) {
            ("has choices in parentheses", "Write them as `{a,b}`.", None)
        } else if only_negations {
            ("only excludes", "Add a glob for the files to include.", None)
        } else {
            return None;
        };
        Some(Defect { cause, advice, better })
    };
    globs.iter().enumerate().filter_map(|(at, glob)| Some((at, defect(glob)?))).collect()
}

/// A negation is tried on made-up files that its author plainly meant it for.
pub(super) fn idle_negations(globs: &[&str]) -> Vec<(usize, &'static str)> {
    if globs.len() > MAX_JUDGED {
        return Vec::new();
    }
    let whole = Matcher::new(globs.iter().copied());
    let verdict = |(at, glob): (usize, &&str)| {
        let negated = glob.strip_prefix('!')?;
        let excluded = Matcher::new([negated]);
        let positives = globs.iter().filter(|glob| !glob.starts_with('!'));
        let meant: Vec<PathBuf> = positives
            .flat_map(|&positive| {
                let included = Matcher::new([positive]);
                examples(positive, negated).into_iter().filter(move |path| included.matches(path))
            })
            .filter(|path| excluded.matches(path))
            .collect();
        let so_far = Matcher::new(globs[..=at].iter().copied());
        let is_undone = meant.iter().any(|path| !so_far.matches(path));
        let reason = if is_undone {
            "a later pattern takes those files in again"
        } else if Matcher::new(globs[..at].iter().copied()).matches_folder_of(meant.first()?) {
            "a folder above those files has matched already"
        } else {
            "it stands for the folder alone, and the files in it match by themselves"
        };
        meant.iter().all(|path| whole.matches(path)).then_some((at, reason))
    };
    globs.iter().enumerate().filter_map(verdict).collect()
}

/// Paths that both globs may match: an instance of each, and the two crossed.
fn examples(one: &str, other: &str) -> [PathBuf; 4] {
    let instance = |glob: &str| {
        let (mut glob, mut rounds) = (glob.trim_start_matches('/').to_owned(), 0..MAX_JUDGED);
        while let Some((before, inside, after)) = rounds.next().and(first_braces(&glob)) {
            glob = format!("{before}{}{after}", choices(inside).next().unwrap_or_default());
        }
        let file = if glob.ends_with('/') { "x" } else { "" };
        PathBuf::from(glob.replace("**/", "").replace("**", "x").replace(['*', '?'], "x") + file)
    };
    let (one, other) = (instance(one), instance(other));
    let crossed = |folder: &Path, name: &Path| folder.with_file_name(name_of(name));
    [crossed(&one, &other), crossed(&other, &one), one, other]
}
