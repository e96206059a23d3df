//! Finds what each extracted path leads to.

use std::path::Path;

use super::classify::{Table, Tier};
use super::extract::commands::Usage;
use super::extract::{self, Holder, Start, Written};
use super::shapes::{has_file_extension, is_conventional};
use super::{FileReference, Form, ResolveContext};
use crate::agents::SKILL_FILE;
use crate::syntax::Span;
use crate::vfs::paths::{ancestors, below, is_within, joined};
use crate::workspace::{Document, Project};

/// How a path was found, the weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    Missing,
    /// Some file fits, and may not be the one that is meant. It is neither missed nor rewritten.
    Guess,
    /// Just one file ends with it.
    Ending,
    Direct,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    All,
    /// Only what `check` reports, which spares the search for most words.
    Missing,
}

/// The links, imports and paths in order, guesses included.
pub(super) fn all(project: &Project, document: &Document) -> Vec<FileReference> {
    let mut all = paths(project, document, Wanted::All);
    all.extend_from_slice(document.links(project));
    all.sort_by_key(|to| to.span);
    all
}

pub(super) fn links(project: &Project, document: &Document) -> Vec<FileReference> {
    let resolve = |link: extract::links::Link<'_>| {
        let form = if link.holder == Holder::Import { Form::Import } else { Form::Link };
        let bases: Vec<&Path> = link.bases.iter().map(AsRef::as_ref).collect();
        let mut to = from_bases(project, &link.path, &bases, (form, link.span, link.holder));
        if link.path.is_empty() {
            to.target.clone_from(&document.path);
        }
        FileReference { whole: link.whole, anchor: link.anchor, ..to }
    };
    let mut links: Vec<_> =
        extract::links::all(project, document).into_iter().map(resolve).collect();
    if links.iter().any(|to| !to.exists) {
        let context = ResolveContext::of(project, document);
        let written = extract::paths(&context);
        let table = Table::new(&context, &written);
        for to in links.iter_mut().filter(|to| !to.exists) {
            to.tier = table.of_link(to);
        }
    }
    links
}

pub(super) fn paths(project: &Project, document: &Document, wanted: Wanted) -> Vec<FileReference> {
    let context = ResolveContext::of(project, document);
    let (all, links) = (extract::paths(&context), document.links(project));
    let table = Table::new(&context, &all);
    let is_wanted = |tier: Option<Tier>| wanted == Wanted::All || tier >= Some(Tier::Likely);
    let resolve = |written: &Written<'_>| {
        let may_be_missed =
            || table.may_be_likely(written) && !context.has(&written.start, &written.path);
        if wanted == Wanted::Missing && !may_be_missed() {
            return None;
        }
        let next = links.partition_point(|link| link.whole.end <= written.span.start);
        if let Some(link) = links.get(next).filter(|link| link.whole.start < written.span.end) {
            return label(&context, written, link).filter(|to| is_wanted(to.tier));
        }
        let mut to = directly(&context, written)?;
        if to.matched == Match::Missing {
            let tier = table.by_syntax(written, &to);
            if let Some(found) =
                is_wanted(tier).then(|| by_ending(&context, written, &to)).flatten()
            {
                to = found;
            } else if is_wanted(tier) {
                to.tier = tier.and_then(|tier| table.adjusted(tier, written, &to));
            }
        }
        debug_assert!(to.tier < Some(Tier::Likely) || may_be_missed(), "{}", written.path);
        is_wanted(to.tier).then_some(to)
    };
    all.iter().filter_map(resolve).collect()
}

/// `None` for a word with a dot that is no file's name.
fn directly(context: &ResolveContext<'_>, written: &Written<'_>) -> Option<FileReference> {
    let Written { span, holder, string, ref path, ref start, usage } = *written;
    let is_anchored = matches!(start, Start::Variable(_) | Start::Installed(_));
    let form = if is_anchored { Form::AnchoredPath } else { Form::Path };
    let mut bases: Vec<&Path> = context.bases_for(start, path).collect();
    let is_bare = !path.contains('/')
        && !is_anchored
        && !matches!(start, Start::Inside(_))
        && usage != Usage::Enters;
    let is_in_code = holder == Holder::Other && span.start >= context.document.body_start();
    let is_no_name = || !has_file_extension(path) && !context.has_file(start, path);
    if holder == Holder::Label || is_bare && (is_in_code || path == SKILL_FILE || is_no_name()) {
        return None;
    }
    if !is_anchored && !matches!(start, Start::Inside(_) | Start::Entered(_)) {
        // The first is taken where no other has more of the path's folders.
        bases.splice(..0, context.bases().next());
        bases.dedup_by_key(|base| base.as_os_str());
    }
    let mut to = from_bases(context.project, path, &bases, (form, span, holder));
    let is_plain = form == Form::Path && !matches!(start, Start::Inside(_));
    if is_plain && to.exists && !context.is_own(&to.base) && !context.leads_into_skill(&to) {
        // A published skill that says `README.md` does not mean its library's.
        (to.exists, to.matched) = (false, Match::Guess);
    } else if let Some(skill) =
        context.skill.filter(|_| is_plain && !to.exists && !context.is_in_skill(&to.base))
        && (!context.is_about_project && !context.leads_into_skill(&to)
            || is_conventional(path) && path.contains("reference") && to.spelling.is_none())
    {
        to = from_bases(context.project, path, &[skill], (form, span, holder));
    }
    Some(FileReference { string, ..to })
}

/// Resolves `path` from the first of `bases` that has it, or else has most of its folders.
fn from_bases(
    project: &Project,
    path: &str,
    bases: &[&Path],
    (form, span, holder): (Form, Span, Holder),
) -> FileReference {
    let found = bases.iter().copied().find(|base| project.files.exists(&joined(base, path)));
    let respelt = |base: &Path| {
        let target = joined(base, path);
        project.files.spelling(base, &target).filter(|spelling| *spelling != target)
    };
    let miscased = || bases.iter().find_map(|&base| Some((base, Some(respelt(base)?))));
    let nearest = || {
        let reach = |base: &&&Path| folders_present(project, base, path);
        (*bases.iter().rev().max_by_key(reach).unwrap_or(&bases[0]), None)
    };
    let (base, spelling) = found.map(|base| (base, None)).or_else(miscased).unwrap_or_else(nearest);
    FileReference {
        form,
        span,
        whole: span,
        anchor: None,
        base: base.to_owned(),
        target: joined(base, path),
        exists: found.is_some(),
        spelling,
        tier: None,
        matched: if found.is_some() { Match::Direct } else { Match::Missing },
        holder,
        string: None,
    }
}

/// How many of the folders that `path` names are there, counted from its start.
pub(super) fn folders_present(project: &Project, base: &Path, path: &str) -> usize {
    let ends = path.trim_end_matches('/').match_indices('/').map(|(at, _)| &path[..at]);
    let folders = ends.filter(|folder| !folder.ends_with('.'));
    folders.take_while(|folder| project.files.is_folder(&joined(base, folder))).count()
}

/// A label that spells out where its link leads.
fn label(
    context: &ResolveContext<'_>,
    written: &Written<'_>,
    link: &FileReference,
) -> Option<FileReference> {
    let (span, path) = (written.span, &*written.path);
    let (form, base) = if path == &context.document.text()[link.span] && path.contains('/') {
        (Form::Path, link.base.clone())
    } else {
        (link.target.ends_with(path).then_some(Form::Name)?, context.project.root.clone())
    };
    let holder = Some(written.holder).filter(|&holder| link.exists && holder == Holder::Label)?;
    Some(FileReference { form, span, whole: span, anchor: None, base, holder, ..link.clone() })
}

/// A path may start from any package of the project, and a name from anywhere.
fn by_ending(
    context: &ResolveContext<'_>,
    written: &Written<'_>,
    missing: &FileReference,
) -> Option<FileReference> {
    let ResolveContext { project, document, skill, is_about_project, .. } = *context;
    let top = match &written.start {
        Start::Variable(_) | Start::Installed(_) => return None,
        Start::Inside(folder) => folder,
        _ if is_about_project => &project.root,
        _ => skill?,
    };
    let path = Path::new(written.path.trim_start_matches("./"));
    let all = project.files_ending_in(top, path);
    let home = skill.unwrap_or(document.folder());
    let own = Some(below(&all, home)).filter(|own| !own.is_empty());
    // Skills are laid out alike, and each means its own files.
    let others = || all.iter().filter(|found| !context.is_in_other_skill(found));
    let mut near = own.into_iter().flatten().chain(others().filter(|_| own.is_none()));
    let target = near.next()?.to_path_buf();
    let base = ancestors(&target).nth(path.components().count())?.to_owned();
    let is_name = path.components().count() == 1;
    // Where the path's own folder is at hand, or the file is in a package next door, it may be another.
    let is_sure = near.next().is_none()
        && written.holder != Holder::Tree
        && (is_name && !project.files.is_folder(&target)
            || !is_name
                && folders_present(project, &missing.base, &written.path) == 0
                && (skill.is_some() || is_within(&target, home) || !context.is_in_package()));
    Some(FileReference {
        form: if is_name { Form::Name } else { Form::Path },
        exists: is_sure,
        matched: if is_sure { Match::Ending } else { Match::Guess },
        spelling: None,
        base,
        target,
        ..missing.clone()
    })
}
