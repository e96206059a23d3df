//! Between our structs, with their byte ranges and paths, and the protocol's.

use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::buffer::{BOM, Buffer};
use super::capabilities::Abilities;
use super::editor::Editor;
use crate::ide::Location;
use crate::ide::completion::{Item, ItemKind};
use crate::ide::symbols::SymbolKind;
use crate::rules::Finding;
use crate::syntax::{ColumnUnit, LineIndex, Position, Span};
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
    pub editor: &'a Editor,
}

/// `None` for anything but a file: the path of `git:/a/SKILL.md` is not that file's.
pub(super) fn path(uri: &lsp::Uri) -> Option<PathBuf> {
    let path = Some(uri).filter(|uri| uri.scheme() == "file")?.to_file_path().ok()?;
    Some(normalize(&path))
}

pub(super) fn path_in(uri: &Value) -> Option<PathBuf> {
    path(&uri.as_str()?.parse().ok()?)
}

pub(super) fn file_uri(path: &Path) -> Option<lsp::Uri> {
    lsp::Uri::from_file_path(path).ok()
}

impl<'a> Lines<'a> {
    fn new(text: &'a str, unit: ColumnUnit, client_has_bom: bool) -> Lines<'a> {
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
    pub(super) fn buffer(&self, path: &Path) -> Option<&Buffer> {
        let Editor { buffers, files, .. } = self.editor;
        let linked = || {
            let real = files.real_path(path);
            buffers.values().find(|buffer| buffer.real_path == real)
        };
        buffers.get(path).or_else(linked).map(AsRef::as_ref)
    }

    pub(super) fn uri(&self, path: &Path) -> Option<lsp::Uri> {
        self.editor.buffers.get(path).map(|buffer| buffer.uri.clone()).or_else(|| file_uri(path))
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

    pub(super) fn completion(
        &self,
        item: Item,
        replaced: lsp::Range,
        cursor: lsp::Position,
        rank: usize,
    ) -> lsp::CompletionItem {
        // The protocol wants the main edit on the cursor's line, so the rest is deleted apart.
        let line = lsp::Position { line: cursor.line, character: 0 };
        let start = if replaced.start.line < cursor.line { line } else { replaced.start };
        let end = if replaced.end.line > cursor.line { cursor } else { replaced.end };
        let (range, others) =
            (lsp::Range { start, end }, [(replaced.start, start), (end, replaced.end)]);
        let deletion = |(start, end)| lsp::TextEdit {
            range: lsp::Range { start, end },
            new_text: String::new(),
        };
        let others: Vec<_> =
            others.into_iter().filter(|(start, end)| start != end).map(deletion).collect();
        let documentation = markup(item.documentation, self.abilities.markdown_completions);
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
            documentation: (!documentation.value.is_empty())
                .then_some(lsp::Documentation::MarkupContent(documentation)),
            additional_text_edits: (!others.is_empty()).then_some(others),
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

pub(super) fn markup(markdown: String, is_understood: bool) -> lsp::MarkupContent {
    if is_understood {
        return lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: markdown };
    }
    let mut plain = String::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        plain += match &event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                text
            }
            Event::Start(Tag::Item) => "- ",
            Event::End(TagEnd::TableCell) => "\t",
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => "\n\n",
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => "",
            Event::End(_) | Event::SoftBreak | Event::HardBreak => "\n",
            _ => "",
        };
    }
    lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value: plain.trim_end().to_owned() }
}

pub(super) fn symbol_kind(kind: SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Skill => lsp::SymbolKind::Module,
        SymbolKind::Field => lsp::SymbolKind::Property,
        SymbolKind::Heading => lsp::SymbolKind::String,
        SymbolKind::File => lsp::SymbolKind::File,
    }
}
