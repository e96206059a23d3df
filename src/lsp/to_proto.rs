//! Between our structs, with their byte ranges and paths, and the protocol's.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;

use super::buffer::{BOM, Buffer};
use super::client::{Abilities, Refusal};
use crate::change::{Change, Rewrite};
use crate::ide::completion::{Item, ItemKind};
use crate::ide::symbols::SymbolKind;
use crate::ide::{Location, moves};
use crate::rules::Finding;
use crate::syntax::{ColumnUnit, LineIndex, Position, Span};
use crate::vfs::Snapshot;
use crate::vfs::paths::folder_of;
use crate::vfs::paths::normalize;
use crate::workspace::Severity;

/// Converts positions in one text.
pub(super) struct Lines<'a> {
    index: LineIndex<'a>,
    unit: ColumnUnit,
    /// The columns of a byte order mark that the client has and our text has not.
    first_line_shift: usize,
}

/// What conversions need to know about the client.
pub(super) struct Converter<'a> {
    pub abilities: Abilities,
    pub buffers: &'a BTreeMap<PathBuf, Buffer>,
    pub files: &'a Snapshot,
}

/// `None` for anything but a file: the path of `git:/a/SKILL.md` is not that file's.
pub(super) fn path(uri: &lsp::Uri) -> Option<PathBuf> {
    let path = Some(uri).filter(|uri| uri.scheme() == "file")?.to_file_path().ok()?;
    Some(normalize(&path))
}

pub(super) fn file_uri(path: &Path) -> Option<lsp::Uri> {
    lsp::Uri::from_file_path(path).ok()
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, unit: ColumnUnit, client_has_bom: bool) -> Lines<'a> {
        let bom = if unit == ColumnUnit::Byte { BOM.len_utf8() } else { 1 };
        Lines {
            index: LineIndex::new(text),
            unit,
            first_line_shift: if client_has_bom { bom } else { 0 },
        }
    }

    pub(super) fn position(&self, offset: usize) -> lsp::Position {
        let Position { line, column } = self.index.position(offset, self.unit);
        let column = if line == 0 { column + self.first_line_shift } else { column };
        let [line, character] =
            [line, column].map(|number| u32::try_from(number).unwrap_or(u32::MAX));
        lsp::Position { line, character }
    }

    pub(super) fn range(&self, span: Span) -> lsp::Range {
        lsp::Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub(super) fn offset(&self, position: lsp::Position) -> usize {
        let shift = if position.line == 0 { self.first_line_shift } else { 0 };
        self.index.offset(
            Position {
                line: position.line as usize,
                column: (position.character as usize).saturating_sub(shift),
            },
            self.unit,
        )
    }

    pub(super) fn span(&self, range: lsp::Range) -> Span {
        Span::new(self.offset(range.start), self.offset(range.end))
    }

    pub(super) fn diagnostic(&self, finding: &Finding) -> lsp::Diagnostic {
        let related = finding.related.as_deref().and_then(file_uri).map(|uri| {
            lsp::DiagnosticRelatedInformation {
                location: lsp::Location { uri, range: lsp::Range::default() },
                message: "The other file".to_owned(),
            }
        });
        let diagnostic = diagnostic(
            self.range(finding.span),
            finding.severity,
            finding.rule.name,
            finding.message.clone(),
        );
        lsp::Diagnostic { related_information: related.map(|related| vec![related]), ..diagnostic }
    }
}

pub(super) fn diagnostic(
    range: lsp::Range,
    severity: Severity,
    code: &str,
    message: String,
) -> lsp::Diagnostic {
    lsp::Diagnostic {
        range,
        severity: Some(match severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            Severity::Warning => lsp::DiagnosticSeverity::Warning,
            Severity::Info => lsp::DiagnosticSeverity::Information,
            Severity::Hint => lsp::DiagnosticSeverity::Hint,
        }),
        code: Some(lsp::Code::String(code.to_owned())),
        code_description: None,
        source: Some("skill-lsp".to_owned()),
        message: lsp::Message::String(message),
        tags: None,
        related_information: None,
        data: None,
    }
}

impl Converter<'_> {
    /// The buffer that shows a file, perhaps through a link.
    fn buffer(&self, path: &Path) -> Option<&Buffer> {
        let linked = || {
            let real = self.files.real_path(path);
            self.buffers
                .iter()
                .find(|(open, _)| self.files.real_path(open) == real)
                .map(|(_, buffer)| buffer)
        };
        self.buffers.get(path).or_else(linked)
    }

    pub(super) fn uri(&self, path: &Path) -> Option<lsp::Uri> {
        self.buffers.get(path).map(|buffer| buffer.uri.clone()).or_else(|| file_uri(path))
    }

    pub(super) fn lines<'t>(&self, path: &Path, text: &'t str) -> Lines<'t> {
        Lines::new(text, self.abilities.unit, self.buffer(path).is_some_and(Buffer::has_bom))
    }

    pub(super) fn locations(&self, locations: &[Location]) -> Vec<lsp::Location> {
        let in_file = |locations: &[Location]| {
            let (lines, uri) = (
                self.lines(&locations[0].path, locations[0].source.text()),
                self.uri(&locations[0].path)?,
            );
            Some(
                locations
                    .iter()
                    .map(|location| lsp::Location {
                        uri: uri.clone(),
                        range: lines.range(location.span),
                    })
                    .collect::<Vec<_>>(),
            )
        };
        locations.chunk_by(|a, b| a.path == b.path).filter_map(in_file).flatten().collect()
    }

    pub(super) fn workspace_edit(&self, change: &Change) -> Result<lsp::WorkspaceEdit, Refusal> {
        if !change.links().is_empty() {
            return Err(Refusal::failed(
                "symbolic links lead to this skill, and an editor cannot change those; run \
                 `skill-lsp rename`",
            ));
        }
        if !change.moves().is_empty() && !self.abilities.renames_files {
            return Err(Refusal::failed(
                "this editor cannot rename folders; run `skill-lsp rename`",
            ));
        }
        let uri = |path: &Path| {
            self.uri(path).ok_or_else(|| Refusal::failed(format!("{} has no URI", path.display())))
        };
        let mut texts = Vec::new();
        for rewrite @ Rewrite { path, .. } in change.rewrites() {
            let source = self.files.read(path).map_err(|error| {
                Refusal::failed(format!("cannot read {}: {error}", path.display()))
            })?;
            let lines = self.lines(path, source.text());
            let edits = rewrite.edits_for(&source).map_err(|stale| {
                Refusal::failed(format!("{} {}", path.display(), stale.reason.predicate()))
            })?;
            let edits = edits.iter().map(|edit| lsp::TextEdit {
                range: lines.range(edit.span),
                new_text: edit.text.clone(),
            });
            let earlier_moves = if self.abilities.moves_first { change.moves() } else { &[] };
            let path = moves::moved(earlier_moves, path);
            let buffer = self.buffer(&path);
            texts.push((
                buffer.map_or_else(|| uri(&path), |buffer| Ok(buffer.uri.clone()))?,
                buffer.map(|buffer| buffer.version),
                edits.collect::<Vec<_>>(),
            ));
        }
        let mut steps = Vec::new();
        for (path, text) in change.new_files() {
            texts.push((
                uri(path)?,
                None,
                vec![lsp::TextEdit { range: lsp::Range::default(), new_text: text.to_owned() }],
            ));
            steps.extend(self.creation(path, uri(path)?));
        }
        if !self.abilities.document_changes && steps.is_empty() && change.moves().is_empty() {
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
        for (from, to) in change.moves().iter().chain(&self.stranded_buffers(change)) {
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
            _ if self.files.exists(folder_of(path)) => Vec::new(),
            // The protocol has no other way to make a folder.
            _ => vec![create, delete],
        }
    }

    /// Renames of files that have moved already, which only take their buffers along.
    fn stranded_buffers(&self, change: &Change) -> BTreeSet<(PathBuf, PathBuf)> {
        let open = self.buffers.keys().chain(change.rewrites().map(|rewrite| &rewrite.path));
        let inside = open.filter(|path| {
            self.abilities.strands_buffers
                && change.moves().iter().any(|(from, _)| path.starts_with(from) && *path != from)
        });
        inside.map(|path| (path.clone(), moves::moved(change.moves(), path))).collect()
    }

    pub(super) fn completion(
        &self,
        item: Item,
        range: lsp::Range,
        rank: usize,
    ) -> lsp::CompletionItem {
        let snippet = item.snippet.filter(|_| self.abilities.snippets);
        lsp::CompletionItem {
            label: item.label,
            kind: Some(match item.kind {
                ItemKind::Field => lsp::CompletionItemKind::Property,
                ItemKind::Value => lsp::CompletionItemKind::EnumMember,
                ItemKind::Skill => lsp::CompletionItemKind::Module,
                ItemKind::File => lsp::CompletionItemKind::File,
                ItemKind::Folder => lsp::CompletionItemKind::Folder,
                ItemKind::Anchor => lsp::CompletionItemKind::Reference,
                ItemKind::Variable => lsp::CompletionItemKind::Variable,
                ItemKind::Template => lsp::CompletionItemKind::Snippet,
            }),
            documentation: (!item.documentation.is_empty())
                .then(|| lsp::Documentation::MarkupContent(markdown(item.documentation))),
            sort_text: Some(format!("{rank:04}")),
            insert_text_format: snippet.is_some().then_some(lsp::InsertTextFormat::Snippet),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
                range,
                new_text: snippet.unwrap_or(item.text),
            })),
            ..lsp::CompletionItem::default()
        }
    }
}

pub(super) fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

pub(super) fn symbol_kind(kind: SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Skill => lsp::SymbolKind::Module,
        SymbolKind::Field => lsp::SymbolKind::Property,
        SymbolKind::Heading => lsp::SymbolKind::String,
        SymbolKind::File => lsp::SymbolKind::File,
    }
}
