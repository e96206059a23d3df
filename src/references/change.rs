//! Proves a reference by a change: it resolved in the base, and its line is the same.

use rustc_hash::FxHashMap;

use super::classify::{Table, Tier};
use super::resolve::{self, Match};
use super::{FileReference, ResolveContext, extract};
use crate::syntax::{Span, lines};
use crate::workspace::{Document, Project};

/// A document as it was in the base, and where its unchanged lines are now.
pub(super) struct Earlier<'a> {
    pub project: &'a Project,
    pub document: Document,
    /// Each such line, with its start in the present text.
    lines: Vec<(Span, usize)>,
}

impl<'a> Earlier<'a> {
    pub(super) fn of(project: &'a Project, now: &Document) -> Option<Earlier<'a>> {
        let base = project.base.as_deref()?;
        let path = base.earlier_path(&now.path);
        let source = base.project.files.read(&path).ok()?;
        let document = Document::new(&path, base.project.role(&path)?, source);
        let mut starts: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for line in lines(now.text()).collect::<Vec<_>>().into_iter().rev() {
            starts.entry(line).or_default().push(Span::of(now.text(), line).start);
        }
        let kept = |line| Some((Span::of(document.text(), line), starts.get_mut(line)?.pop()?));
        let lines = lines(document.text()).filter_map(kept).collect();
        Some(Earlier { project: &base.project, document, lines })
    }

    /// Where `span` is now, if it lies in one line and that has not changed.
    pub(super) fn span_now(&self, span: Span) -> Option<Span> {
        let &(line, start) =
            self.lines.get(self.lines.partition_point(|(line, _)| line.end < span.end))?;
        Some(Span::at(start + span.start.checked_sub(line.start)?, span.len()))
    }
}

pub(super) fn removed_files(project: &Project, document: &Document) -> Vec<FileReference> {
    let Some(earlier) = Earlier::of(project, document) else { return Vec::new() };
    let mut removed = resolve::all(earlier.project, &earlier.document);
    // A name that several files had, or that a published text shares with its library, proves nothing.
    let is_sure = |to: &FileReference| {
        to.exists
            || to.matched == Match::Guess
                && earlier.document.text()[to.span].trim_end_matches('/').contains('/')
    };
    removed.retain(|to| {
        is_sure(to) && to.holder != extract::Holder::Label && !project.files.exists(&to.target)
    });
    if removed.is_empty() {
        return removed;
    }
    let (context, now) = (ResolveContext::of(project, document), resolve::all(project, document));
    let written = extract::paths(&context);
    let table = Table::new(&context, &written);
    let in_present = |then: FileReference| {
        let span = earlier.span_now(then.span)?;
        let next = now.partition_point(|to| to.span.start < span.start);
        let now = now.get(next).filter(|to| to.span == span);
        if now.is_some_and(|to| {
            to.matched >= then.matched
                || then.matched == Match::Ending && to.matched == Match::Guess
        }) {
            return None;
        }
        let holder =
            now.map(|to| to.holder).or_else(|| then.holder.moved(|it| earlier.span_now(it)))?;
        let spelling = now.and_then(|to| to.spelling.clone());
        let to = FileReference {
            span,
            whole: span,
            anchor: None,
            exists: false,
            tier: Some(Tier::Change),
            holder,
            spelling,
            ..then
        };
        (!table.is_vetoed(&to)).then_some(to)
    };
    let mut removed: Vec<_> = removed.into_iter().filter_map(in_present).collect();
    removed.sort_by_key(|to| to.span);
    removed
}
