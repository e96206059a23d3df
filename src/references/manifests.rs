//! The paths in a manifest's own fields.

use super::{FileReference, Form};
use crate::agents::manifests::NamedPath;
use crate::workspace::{Document, Project};

/// Those that lead somewhere. What becomes of the others is for the agent's model to say.
pub(super) fn find(project: &Project, document: &Document) -> Vec<FileReference> {
    let Some((packaging, definition)) = document.kind().facts().packaging.zip(document.fields())
    else {
        return Vec::new();
    };
    let resolve = |NamedPath { node, base, .. }: NamedPath<'_>| {
        let span = node.content_span(document.text());
        Some(FileReference::resolve(project, Form::Path, span, node.text()?, &[&base]))
    };
    let paths = packaging.paths(&document.path, definition).into_iter();
    paths.filter_map(resolve).filter(|to| to.exists && !to.span.is_empty()).collect()
}
