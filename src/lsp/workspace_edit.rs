//! A change as the editor takes it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use tower_lsp_server::jsonrpc::Result;

use super::capabilities::Abilities;
use super::client::refusal;
use super::to_proto::Converter;
use crate::change::{Change, Rewrite};
use crate::ide::moves::moved;
use crate::vfs::paths::folder_of;

impl Converter<'_> {
    /// The changes lie in different projects.
    pub(super) fn workspace_edit(&self, changes: &[&Change]) -> Result<lsp::WorkspaceEdit> {
        let moves: Vec<_> = changes.iter().flat_map(|change| change.moves()).cloned().collect();
        let rewrites = || changes.iter().flat_map(|change| change.rewrites());
        if changes.iter().any(|change| !change.links().is_empty()) {
            return Err(refusal(
                "symbolic links lead to this skill, and an editor cannot change those; run \
                 `skill-lsp rename`",
            ));
        }
        if !moves.is_empty() && !self.abilities.renames_files {
            return Err(refusal("this editor cannot rename folders; run `skill-lsp rename`"));
        }
        let uri = |path: &Path| {
            self.uri(path).ok_or_else(|| refusal(format!("{} has no URI", path.display())))
        };
        let mut texts = Vec::new();
        for rewrite @ Rewrite { path, .. } in rewrites() {
            let source = self
                .editor
                .files
                .read(path)
                .map_err(|error| refusal(format!("cannot read {}: {error}", path.display())))?;
            let lines = self.lines(path, source.text());
            let edits = rewrite.edits_for(&source).map_err(|stale| {
                refusal(format!("{} {}", path.display(), stale.reason.predicate()))
            })?;
            let edits = edits.iter().map(|edit| lsp::TextEdit {
                range: lines.range(edit.span),
                new_text: edit.text.clone(),
            });
            let earlier_moves = if self.abilities.moves_first { &moves[..] } else { &[] };
            let path = moved(earlier_moves, path);
            let buffer = self.buffer(&path);
            texts.push((
                buffer.map_or_else(|| uri(&path), |buffer| Ok(buffer.uri.clone()))?,
                buffer.map(|buffer| buffer.version),
                edits.collect::<Vec<_>>(),
            ));
        }
        let mut steps = Vec::new();
        for (path, text) in changes.iter().flat_map(|change| change.new_files()) {
            texts.push((
                uri(path)?,
                None,
                vec![lsp::TextEdit { range: lsp::Range::default(), new_text: text.to_owned() }],
            ));
            steps.extend(self.creation(path, uri(path)?));
        }
        if !self.abilities.document_changes && steps.is_empty() && moves.is_empty() {
            let changes: HashMap<_, _> =
                texts.into_iter().map(|(uri, _, edits)| (uri, edits)).collect();
            return Ok(lsp::WorkspaceEdit {
                changes: Some(changes),
                ..lsp::WorkspaceEdit::default()
            });
        }
        steps.extend(texts.into_iter().map(|(uri, version, edits)| {
            let text_document = lsp::OptionalVersionedTextDocumentIdentifier {
                version,
                text_document_identifier: lsp::TextDocumentIdentifier { uri },
            };
            lsp::DocumentChange::TextDocumentEdit(lsp::TextDocumentEdit {
                text_document,
                edits: edits.into_iter().map(lsp::Edit::TextEdit).collect(),
            })
        }));
        let edit_count = steps.len();
        for (from, to) in moves.iter().chain(&self.stranded_buffers(&moves, rewrites())) {
            steps.push(lsp::DocumentChange::RenameFile(lsp::RenameFile {
                old_uri: uri(from)?,
                new_uri: uri(to)?,
                options: None,
                annotation_id: None,
            }));
        }
        if self.abilities.moves_first {
            steps.rotate_left(edit_count);
        }
        Ok(lsp::WorkspaceEdit { document_changes: Some(steps), ..lsp::WorkspaceEdit::default() })
    }

    /// What must come before the text of a new file. That text stays unsaved, so an empty file on
    /// disk is avoided where the editor can do without one.
    fn creation(&self, path: &Path, uri: lsp::Uri) -> Vec<lsp::DocumentChange> {
        let create = lsp::CreateFile { uri: uri.clone(), options: None, annotation_id: None };
        let delete = lsp::DeleteFile { uri, options: None, annotation_id: None };
        let (create, delete) =
            (lsp::DocumentChange::CreateFile(create), lsp::DocumentChange::DeleteFile(delete));
        match self.abilities {
            Abilities { creates_files: false, .. } => Vec::new(),
            Abilities { edits_absent_files: false, .. } => vec![create],
            _ if self.editor.files.exists(folder_of(path)) => Vec::new(),
            // The protocol has no other way to make a folder.
            _ => vec![create, delete],
        }
    }

    /// Renames of files that have moved already, which only take their buffers along.
    fn stranded_buffers<'r>(
        &'r self,
        moves: &[(PathBuf, PathBuf)],
        rewrites: impl Iterator<Item = &'r Rewrite>,
    ) -> BTreeSet<(PathBuf, PathBuf)> {
        let open = self.editor.buffers.keys().chain(rewrites.map(|rewrite| &rewrite.path));
        let inside = open.filter(|path| {
            self.abilities.strands_buffers
                && moves.iter().any(|(from, _)| path.starts_with(from) && *path != from)
        });
        inside.map(|path| (path.clone(), moved(moves, path))).collect()
    }
}
