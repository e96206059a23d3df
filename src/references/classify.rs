//! The one table that says how sure it is that a missing target should be there.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::cues::{Cue, cue_for};
use super::extract::commands::Usage;
use super::extract::{Holder, LONGEST, Start, Written};
use super::resolve::folders_present;
use super::shapes::{
    first_folder, has_file_extension, is_agents_convention, is_conventional, is_script,
    is_standard, is_well_known,
};
use super::{FileReference, Form, ResolveContext, is_placeholder};
use crate::syntax::Span;
use crate::vfs::paths::{ancestors, folder_of, is_within, joined, name_of};
use crate::workspace::{Document, Kind};

/// The weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// It merely looks like a path or a name.
    Shape,
    Likely,
    /// Its syntax proves that it is meant.
    Syntax,
    /// It resolved in the base, and its line has not changed since.
    Change,
}

pub(super) struct Table<'a> {
    context: &'a ResolveContext<'a>,
    all: &'a [Written<'a>],
    may_be_absent: OnceCell<FxHashSet<PathBuf>>,
    outputs: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Table<'a> {
    pub(super) fn new(context: &'a ResolveContext<'a>, all: &'a [Written<'a>]) -> Table<'a> {
        Table { context, all, may_be_absent: OnceCell::new(), outputs: OnceCell::new() }
    }

    pub(super) fn of_link(&self, to: &FileReference) -> Option<Tier> {
        let ResolveContext { project, document, skill, is_about_project, .. } = *self.context;
        let path = &document.text()[to.span];
        let is_inside = is_within(&to.target, project.repository().unwrap_or(&project.root));
        // Without a suffix, it is as often a page of a site, or a word for any address.
        let names_file = to.target.extension().is_some_and(|extension| extension.len() <= 8)
            || path.ends_with('/')
            || is_about_project
                && is_inside
                && path.starts_with('.')
                && project.files.exists(folder_of(&to.target));
        let leads_into_plugin = |plugin: &Path| {
            path.starts_with('.')
                || is_conventional(path)
                || [plugin, &to.base].iter().any(|base| folders_present(project, base, path) > 0)
        };
        // A published prompt or agent links to files of the project that will install it.
        let is_for_another_project = !is_about_project
            && (skill.is_none() && !document.role.plugin.as_deref().is_some_and(leads_into_plugin)
                || path.starts_with(".github/"));
        let is_miscased = to.spelling.is_some();
        if !is_miscased && (!names_file || is_for_another_project || is_placeholder(path)) {
            return None;
        }
        let is_elsewhere = !is_inside && project.repository().is_some() || self.is_copied_in(to);
        let tier = if is_elsewhere && !is_miscased { Tier::Likely } else { Tier::Syntax };
        (!self.is_vetoed(to)).then_some(tier)
    }

    /// False for most words, which can be no more than a shape whatever they lead to.
    pub(super) fn may_be_likely(&self, written: &Written<'_>) -> bool {
        let Written { span, ref path, ref start, holder, usage, .. } = *written;
        let is_near = || {
            let is_any_base = path.starts_with("../") || path.contains("skills/");
            let mut bases = self.context.bases_for(start, path);
            bases.any(|base| is_any_base || self.context.is_own(base))
        };
        match start {
            _ if matches!(usage, Usage::MayBeAbsent | Usage::Data) => false,
            _ if span.start < self.context.document.body_start() => true,
            Start::Variable(_) => true,
            _ if holder == Holder::Other => false,
            Start::Bases => {
                is_conventional(path)
                    || usage == Usage::Enters
                    || is_listed_script(self.context.document, written)
                    || is_near()
            }
            _ => true,
        }
    }

    /// The tier of a missing path by its form and its place.
    pub(super) fn by_syntax(&self, written: &Written<'_>, to: &FileReference) -> Option<Tier> {
        let ResolveContext { project, document, is_about_project, .. } = *self.context;
        let Written { ref path, ref start, holder, usage, .. } = *written;
        let (has_suffix, has_folder) =
            (has_file_extension(path), path.trim_end_matches('/').contains('/'));
        let (is_in_field, is_code) =
            (to.span.start < document.body_start(), !matches!(holder, Holder::Prose(_)));
        let is_bundled = has_folder
            && is_conventional(path)
            && !matches!(start, Start::Inside(_))
            && self.context.is_in_skill(&to.base);
        let is_own = self.context.is_own(&to.base) || self.context.leads_into_skill(to);
        let starts_here = || {
            is_bundled
                || matches!(start, Start::Inside(_) | Start::Installed(_))
                || is_own
                    && folders_present(project, &to.base, path) > 0
                    && (document.kind().is_planned() || !is_agents_convention(path))
        };
        let is_run_here = || is_about_project && is_script(path) || has_folder && starts_here();
        let tier =
            match (usage, start) {
                (Usage::MayBeAbsent | Usage::Data, _) => return None,
                (Usage::Approved, _) => {
                    (is_about_project && is_run_here()).then_some(Tier::Likely)?
                }
                // Code in another language is mostly there to be copied.
                (_, Start::Variable(_)) if holder == Holder::Other && !is_in_field => Tier::Likely,
                (_, Start::Variable(_)) => Tier::Syntax,
                (_, Start::Elsewhere) => Tier::Shape,
                _ if is_in_field && is_run_here() => Tier::Syntax,
                _ if holder == Holder::Other => Tier::Shape,
                _ if to.spelling.is_some()
                    && is_own
                    && (has_folder || is_code && !self.is_among_its_kind(to))
                    && (has_suffix || has_folder && is_code) =>
                {
                    if has_folder || !is_well_known(path) { Tier::Syntax } else { Tier::Likely }
                }
                _ if is_bundled
                    && is_standard(path)
                    && (has_suffix || is_code)
                    && self.opens_entry(to.span)
                    && !self.may_be_projects(path, to) =>
                {
                    Tier::Syntax
                }
                (Usage::Enters, _) if is_about_project && is_within(&to.target, &project.root) => {
                    Tier::Likely
                }
                _ if (has_suffix || path.ends_with('/')) && starts_here() => Tier::Likely,
                _ if is_listed_script(document, written) => Tier::Likely,
                _ => Tier::Shape,
            };
        // A bundled page may never be read, and mostly teaches by example.
        let is_aside = tier == Tier::Likely
            && document.kind() == Kind::Bundled
            && !(is_bundled && project.files.is_folder(folder_of(&to.target)));
        let tier = if is_aside { Tier::Shape } else { tier };
        (tier > Tier::Shape || has_suffix && has_folder && (is_about_project || is_bundled))
            .then_some(tier)
    }

    /// What the vetoes and the cue words leave of a path's tier.
    pub(super) fn adjusted(
        &self,
        tier: Tier,
        written: &Written<'_>,
        to: &FileReference,
    ) -> Option<Tier> {
        let document = self.context.document;
        if to.spelling.is_none() && is_placeholder(&written.path) || self.is_vetoed(to) {
            return None;
        }
        let is_in_other_skill =
            to.form == Form::Path && self.context.is_in_named_skill(&written.path);
        let is_lowered = to.span.start >= document.body_start()
            && (cue_for(document, to.span).is_some() || self.outputs().contains(&*written.path));
        Some(match tier {
            Tier::Syntax
                if is_lowered
                    || is_in_other_skill
                    || self.is_copied_in(to)
                    || self.has_both_spellings(to) =>
            {
                Tier::Likely
            }
            Tier::Likely if is_lowered || is_in_other_skill => Tier::Shape,
            tier => tier,
        })
    }

    /// Whether it stands in a sample, a command allows for its absence, a clone may lack it, or each
    /// person copies it from a model beside it.
    pub(super) fn is_vetoed(&self, to: &FileReference) -> bool {
        let may_be_absent = self.may_be_absent.get_or_init(|| {
            let paths = self.all.iter().filter(|written| written.usage == Usage::MayBeAbsent);
            let targets = paths.flat_map(|it| {
                self.context.all_bases_for(&it.start).map(|base| joined(base, &it.path))
            });
            targets.collect()
        });
        let files = &self.context.project.files;
        self.context.is_sample(to.span)
            || ancestors(&to.target)
                .take_while(|at| !files.exists(at))
                .any(|at| may_be_absent.contains(at))
            || self.context.is_ignored(to)
            || ["example", "sample", "template"]
                .iter()
                .any(|suffix| files.exists(&to.target.with_added_extension(suffix)))
    }

    /// The paths that some sentence of the text says are written.
    fn outputs(&self) -> &FxHashSet<&'a str> {
        let is_output = |written: &&Written<'_>| {
            cue_for(self.context.document, written.span) == Some(Cue::Writing)
        };
        self.outputs.get_or_init(|| self.all.iter().filter(is_output).map(|it| &*it.path).collect())
    }

    /// Whether only markup comes before it in its list item or table cell.
    fn opens_entry(&self, span: Span) -> bool {
        let (text, markdown) = (self.context.document.text(), self.context.document.markdown());
        markdown.passage_at(span.start).is_some_and(|passage| {
            passage.is_entry
                && !text[passage.span.start..span.start].contains(char::is_alphanumeric)
        })
    }

    /// A command that says `SPEC.md` does not mean the command `spec.md` beside it.
    fn is_among_its_kind(&self, to: &FileReference) -> bool {
        let ResolveContext { document, skill, ref working, .. } = *self.context;
        skill.is_none() && to.base == document.folder() && !working.contains(&document.folder())
    }

    /// Most projects have scripts, so a skill with none of its own mostly speaks of another's.
    fn may_be_projects(&self, path: &str, to: &FileReference) -> bool {
        first_folder(path) == "scripts"
            && !self.context.project.files.exists(&to.base.join("scripts"))
    }

    /// A text that also has the right spelling close by means two files.
    fn has_both_spellings(&self, to: &FileReference) -> bool {
        const REACH: usize = 160;
        let text = self.context.document.text();
        let real = to.spelling.as_deref().map(name_of).filter(|&real| real != name_of(&to.target));
        real.is_some_and(|real| text[to.span.widened(text, REACH)].contains(real))
    }

    /// Whether a skill lacks the whole folder, and the library has the file under that same path. A
    /// build then copies it in, which none does for a skill that is installed or in a plugin.
    fn is_copied_in(&self, to: &FileReference) -> bool {
        let ResolveContext { project, document, skill, .. } = *self.context;
        let is_source = document.role.plugin.is_none() && document.role.installed_in.is_none();
        let Some(skill) = skill.filter(|_| is_source && to.spelling.is_none()) else {
            return false;
        };
        let Ok(path) = to.target.strip_prefix(skill) else { return false };
        let mut above = ancestors(skill).skip(1).take_while(|at| is_within(at, &project.root));
        path.iter().nth(1).is_some()
            && path.iter().next().is_some_and(|top| !project.files.exists(&skill.join(top)))
            && above.any(|folder| project.files.exists(&folder.join(path)))
    }
}

/// A script's name alone, in a list item or a table cell that has only names before it.
fn is_listed_script(document: &Document, written: &Written<'_>) -> bool {
    let (text, span) = (document.text(), written.span);
    let has_only_names = |start: usize| {
        let before = &text[start.max(span.widened(text, LONGEST).start)..span.start];
        before.ends_with('`')
            && !before.split('`').step_by(2).any(|it| it.contains(char::is_alphanumeric))
    };
    document.kind().is_planned()
        && !written.path.contains('/')
        && written.path.starts_with(char::is_alphanumeric)
        && is_script(&written.path)
        && !is_well_known(&written.path)
        && document
            .markdown()
            .passage_at(span.start)
            .is_some_and(|it| it.is_entry && has_only_names(it.span.start))
}
