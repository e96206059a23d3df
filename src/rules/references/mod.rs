mod accidental_import;
mod broken_anchor;
mod broken_import;
mod broken_link;
mod inert_import;
mod missing_bundled_file;
mod stale_menu;
mod stale_path;
mod unknown_script;
mod unknown_skill;
mod unpaired_menu_marker;
mod unpreloadable_skill;
mod unreferenced_file;
mod unresolved_path;

use std::ffi::OsStr;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::and_more;
use super::prelude::*;
use crate::agents::SKILL_FILE;
use crate::references::{FileReference, ResolveContext, explicit, may_be_moved};
use crate::vfs::SharedPath;
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::MOST_NAMESAKES;

pub(super) static RULES: &[&Rule] = &[
    &broken_link::RULE,
    &broken_anchor::RULE,
    &missing_bundled_file::RULE,
    &stale_path::RULE,
    &unresolved_path::RULE,
    &unknown_script::RULE,
    &unreferenced_file::RULE,
    &unknown_skill::RULE,
    &unpreloadable_skill::RULE,
    &broken_import::RULE,
    &inert_import::RULE,
    &accidental_import::RULE,
    &stale_menu::RULE,
    &unpaired_menu_marker::RULE,
];

/// After this many missing files in one document, none gets a suggestion.
const MOST_SUGGESTIONS: usize = 50;
/// A name that more files share than this is no sign of a move.
const FEW_NAMESAKES: usize = 5;

/// The paths outside links that are borne out and missing, and that the skill or plugin should
/// bundle or else the project should have. A file that a link names too is reported there.
fn broken_paths<'a>(checker: &Checker<'a>, bundled: bool) -> Vec<&'a FileReference> {
    let Checker { project, document, .. } = *checker;
    let mut paths = document.missing_paths(project);
    paths.retain(|to| to.is_broken());
    if paths.is_empty() {
        return paths;
    }
    let links = document.links(project).iter().filter(|to| to.is_broken());
    let linked: FxHashSet<&Path> = links.map(|to| to.target.as_path()).collect();
    let context = ResolveContext::of(project, document);
    let names_skill = |to: &&FileReference| to.target.ends_with(SKILL_FILE);
    let skills = if paths.iter().any(names_skill) {
        explicit::in_paths(project, document).collect()
    } else {
        Vec::new()
    };
    // A skill that is gone is reported as one.
    let is_unknown_skill = |to: &FileReference| {
        let next = skills.partition_point(|name: &Span| name.start < to.span.start);
        skills.get(next).is_some_and(|name| {
            name.end <= to.span.end && !project.index.has_name(&document.text()[*name])
        }) && document.markdown().code_block_at(to.span.start).is_none()
            && project.index.has_skills()
    };
    let is_wanted = |to: &&FileReference| {
        context.is_bundled(to) == bundled
            && !linked.contains(to.target.as_path())
            && !is_unknown_skill(to)
    };
    paths.into_iter().filter(is_wanted).collect()
}

/// Reports each missing file once, with the file that was probably meant.
fn report_missing(checker: &mut Checker<'_>, references: Vec<&FileReference>) {
    if references.is_empty() {
        return;
    }
    let (text, context) = (checker.text(), ResolveContext::of(checker.project, checker.document));
    for (earlier, mentions) in grouped(references, |to| to.target.as_path()).into_iter().enumerate()
    {
        let first = mentions[0];
        let written = format!("`{}`{}", excerpt(&text[first.span], 200), and_more(mentions.len()));
        let may_search = earlier < MOST_SUGGESTIONS && checker.project.is_indexed;
        let likely = || may_search.then(|| likely_target(checker, first)).flatten();
        let meant = first.spelling.clone().or_else(likely);

        let shown = meant
            .as_deref()
            .map(|meant| first.rewritten(text, context.base_for(first, meant), meant));
        let message = match (&shown, &first.spelling) {
            (Some(shown), Some(_)) => format!(
                "{written} is spelt `{shown}` on disk, so on Linux the model cannot read it. Match \
                 the letter case."
            ),
            (Some(shown), None) => format!(
                "{written} does not exist, so the model cannot read it. Did you mean `{shown}`?"
            ),
            (None, _) => format!(
                "{written} does not exist, so the model cannot read it. Add the file, or correct \
                 the path."
            ),
        };
        let fix = meant.zip(shown).map(|(meant, shown)| {
            let edits = mentions
                .iter()
                .map(|to| to.redirected(checker.document, context.base_for(to, &meant), &meant));
            Fix::safe(format!("Change to `{shown}`"), edits.collect::<Vec<_>>())
                .safe_if(first.spelling.is_some())
        });
        let is_shared = first.spelling.is_none() && is_shared(&context, first);
        let finding = checker.report_reference(first.span, message).fix(fix);
        if is_shared {
            finding.severity(Severity::Info);
        }
    }
}

/// Whether a skill lacks the whole folder, and the library has the file under that same path. A
/// build then copies it in, which none does for a skill that is installed or in a plugin.
fn is_shared(context: &ResolveContext<'_>, missing: &FileReference) -> bool {
    let ResolveContext { project, document, .. } = *context;
    let role = &document.role;
    let is_source = role.plugin.is_none() && role.installed_in.is_none();
    let Some(skill) = context.skill.filter(|_| is_source) else { return false };
    let Ok(path) = missing.target.strip_prefix(skill) else { return false };
    let mut above = skill.ancestors().skip(1).take_while(|at| is_within(at, &project.root));
    path.iter().nth(1).is_some()
        && path.iter().next().is_some_and(|top| !project.files.exists(&skill.join(top)))
        && above.any(|folder| project.files.exists(&folder.join(path)))
}

/// The items that share a key, in the order in which each key first comes.
fn grouped<'a, T, K: Eq + Hash>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let (mut groups, mut places) = (Vec::<Vec<&T>>::new(), FxHashMap::default());
    for item in items {
        let index = *places.entry(key(item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(item);
    }
    groups
}

/// The one file of that name that is most like it in place, or one of nearly that name beside it.
fn likely_target(checker: &Checker<'_>, missing: &FileReference) -> Option<PathBuf> {
    let Checker { project, document, .. } = *checker;
    let (name, target) = (name_of(&missing.target), &missing.target);
    let context = ResolveContext::of(project, document);
    let within = context.skill.filter(|_| context.is_bundled(missing)).unwrap_or(&project.root);
    let is_few = |namesakes: &Arc<[SharedPath]>| namesakes.len() <= MOST_NAMESAKES;
    let namesakes = (name != SKILL_FILE).then(|| project.namesakes(within, target).find(is_few));
    let namesakes = namesakes.flatten().unwrap_or_default();
    let shared = |path: &Path| {
        let alike = |(a, b): &(&OsStr, &OsStr)| a == b;
        path.iter().zip(target).take_while(alike).count()
            + path.iter().rev().zip(target.iter().rev()).take_while(alike).count()
    };
    // Packages are laid out alike, so the same path in another one is that one's own file.
    let is_siblings = |path: &Path| {
        !is_within(path, &missing.base) && path.ends_with(&document.text()[missing.span])
    };
    let mut ranked: Vec<(usize, &Path)> = namesakes
        .iter()
        .map(SharedPath::as_path)
        .filter(|path| **path != document.path && !is_siblings(path))
        .filter(|path| name_of(folder_of(path)) != "templates" || *within != project.root)
        .filter(|path| {
            *within != project.root || may_be_moved(&document.text()[missing.span], path)
        })
        .map(|path| (shared(path), path))
        .collect();
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    let moved = match ranked[..] {
        [(_, only)] => Some(only.to_owned()),
        [(best, path), (next, _), ..] if best > next && ranked.len() <= FEW_NAMESAKES => {
            Some(path.to_owned())
        }
        _ => None,
    };
    moved.or_else(|| {
        let beside = project.files.sorted_names(folder_of(target));
        let is_alike = |other: &&str| other.contains('.') == name.contains('.');
        let names = || beside.around(name).filter(is_alike);
        let stem = |name| Path::new(name).file_stem();
        let retyped = || names().find(|&other| stem(other) == stem(name));
        near_miss(name, names()).or_else(retyped).map(|meant| target.with_file_name(meant))
    })
}
