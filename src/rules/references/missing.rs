//! Reports the files that links and paths miss, with the one that was probably meant.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{MOST_SUGGESTIONS, absence, grouped};
use crate::agents::SKILL_FILE;
use crate::menu::Markers;
use crate::references::{FileReference, Form, ResolveContext, Tier};
use crate::rules::prelude::*;
use crate::vfs::paths::{folder_of, name_of};

pub(super) fn links<'a>(checker: &Checker<'a>) -> Vec<&'a FileReference> {
    let Checker { project, document, .. } = *checker;
    let mut links = with_removed(checker, document.links(project), |to| to.form == Form::Link);
    if !links.is_empty() {
        let menus = Markers::find(document).blocks;
        links.retain(|to| !menus.iter().any(|menu| menu.span.contains(to.span.start)));
    }
    links
}

/// The paths outside links that the skill or plugin should bundle, or else the project should have.
/// A file that a link names too, or that another rule has reported in that place, is left to that.
pub(super) fn paths<'a>(checker: &Checker<'a>, bundled: bool) -> Vec<&'a FileReference> {
    let Checker { project, document, .. } = *checker;
    let mut paths = with_removed(checker, document.missing_paths(project), |to| to.form.is_plain());
    if !paths.is_empty() {
        let linked: FxHashSet<&Path> =
            links(checker).iter().map(|to| to.target.as_path()).collect();
        let (context, is_reported) = (ResolveContext::of(project, document), checker.is_reported());
        paths.retain(|to| {
            context.is_bundled(to) == bundled
                && !linked.contains(to.target.as_path())
                && !is_reported(to.span)
        });
    }
    paths
}

/// Those of `missing` that are at least likely, with those that the change proves in their place.
fn with_removed<'a>(
    checker: &Checker<'a>,
    missing: &'a [FileReference],
    is_wanted: fn(&FileReference) -> bool,
) -> Vec<&'a FileReference> {
    let removed = checker.document.removed_files(checker.project);
    let is_proven = |to: &FileReference| {
        let next = removed.partition_point(|other| other.span.end <= to.span.start);
        removed.get(next).is_some_and(|other| other.span.start < to.span.end)
    };
    let others = missing.iter().filter(|to| to.tier >= Some(Tier::Likely) && !is_proven(to));
    let mut all: Vec<_> = removed.iter().chain(others).filter(|to| is_wanted(to)).collect();
    all.sort_by_key(|to| to.span);
    all
}

/// Reports each missing file once, at its surest mention.
pub(super) fn report(checker: &mut Checker<'_>, references: Vec<&FileReference>) {
    if references.is_empty() {
        return;
    }
    let Checker { project, document, .. } = *checker;
    let (text, context) = (checker.text(), ResolveContext::of(project, document));
    for (earlier, mentions) in grouped(references, |to| to.target.as_path()).into_iter().enumerate()
    {
        let first = mentions.iter().rev().copied().max_by_key(|to| to.tier).unwrap_or(mentions[0]);
        let tier = first.tier.unwrap_or(Tier::Likely);
        let renamed = project
            .base
            .as_ref()
            .filter(|_| tier == Tier::Change)
            .and_then(|base| base.rename_of(project, &first.target));
        let may_search = earlier < MOST_SUGGESTIONS && project.is_indexed && tier != Tier::Change;
        let meant = match (&renamed, &first.spelling) {
            (Some(rename), _) => Some((rename.to.clone(), rename.is_certain)),
            (None, Some(spelling)) => Some((spelling.clone(), tier >= Tier::Syntax)),
            (None, None) => {
                may_search.then(|| only_candidate(&context, first)).flatten().map(|it| (it, false))
            }
        };
        let shown = meant
            .as_ref()
            .map(|(meant, _)| first.rewritten(text, context.base_for(first, meant), meant));
        let is_in_field = first.span.start < document.body_start();
        let effect = match tier {
            Tier::Shape | Tier::Likely => "",
            _ if is_in_field => ", so this setting does not work",
            _ => ", so the model cannot read it",
        };
        let advice = match &shown {
            Some(shown) if renamed.is_some() => format!("It is now `{shown}`."),
            Some(shown) if first.spelling.is_some() => {
                format!("On Linux the letter case must match `{shown}`.")
            }
            Some(shown) => format!("Did you mean `{shown}`?"),
            None if tier == Tier::Change => "Correct the path, or remove the reference.".to_owned(),
            None if tier == Tier::Syntax => "Add the file, or correct the path.".to_owned(),
            None => "If it should be there, add it or correct the path.".to_owned(),
        };
        let (written, more) = (excerpt(&text[first.span], 200), and_more(mentions.len()));
        let message = format!("`{written}`{more} {}{effect}. {advice}", absence(tier));
        let fix = meant.zip(shown).and_then(|((meant, is_safe), shown)| {
            let edits = mentions
                .iter()
                .filter_map(|to| to.redirected(document, context.base_for(to, &meant), &meant));
            let edits = Some(edits.collect::<Vec<_>>()).filter(|edits| !edits.is_empty())?;
            Some(Fix::safe(format!("Change to `{shown}`"), edits).safe_if(is_safe))
        });
        checker.report_reference(first.span, tier, message).fix(fix);
    }
}

/// The one file elsewhere that shares most of the path's end, or else the one of nearly that name beside it.
fn only_candidate(context: &ResolveContext<'_>, missing: &FileReference) -> Option<PathBuf> {
    let ResolveContext { project, document, skill, .. } = *context;
    let (name, target) = (name_of(&missing.target), &missing.target);
    let within = skill.filter(|_| context.is_bundled(missing)).unwrap_or(&project.root);
    let written = &document.text()[missing.span];
    let closest = project.namesakes(within, target).take_while(|found| !found.is_empty()).last();
    if let [only] = &*closest.unwrap_or_default()
        && !missing.is_drawn()
    {
        let is_moved = name != SKILL_FILE
            && **only != document.path
            && project.files.is_folder(only)
                == (written.ends_with('/') || target.extension().is_none())
            && (*within != project.root || may_be_moved(written, only));
        return is_moved.then(|| only.to_path_buf());
    }
    let beside = project.files.sorted_names(folder_of(target));
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    let (stem, suffix) = (target.file_stem(), target.extension());
    // Numbered files are a series, and not one another's typos.
    let is_alike = |other: &&str| match (Path::new(other).file_stem(), Path::new(other).extension())
    {
        (own, Some(_)) if own == stem && suffix.is_some() => true,
        (Some(own), theirs) => {
            theirs == suffix
                && digits(other) == digits(name)
                && stem.and_then(|it| near_miss(it.to_str()?, own.to_str())).is_some()
        }
        _ => false,
    };
    let mut alike = beside.around(name).filter(is_alike).map(|other| target.with_file_name(other));
    // A file that the text names already is another one.
    alike.next().filter(|meant| {
        alike.next().is_none()
            && *meant != document.path
            && !document.text().contains(name_of(meant))
    })
}

/// Whether `namesake` is likely the file that was at `written`: its name is unusual, or it is still
/// below the same folders.
fn may_be_moved(written: &str, namesake: &Path) -> bool {
    let mut parts = written.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
    let name = parts.next_back().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_unusual = stem.trim_matches('_').contains(['-', '_'])
        || stem.chars().skip(1).any(char::is_uppercase) && stem.contains(char::is_lowercase);
    let folders: Vec<&str> = namesake.ancestors().skip(1).map(name_of).collect();
    let is_model = folders.first().is_some_and(|folder| folder.starts_with("template"));
    !is_model && (is_unusual || parts.all(|part| folders.contains(&part)))
}
