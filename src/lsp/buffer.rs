//! A file that is open in the editor.

use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};

use super::to_proto::Lines;
use crate::syntax::{ColumnUnit, Encoding, Source};

pub(super) const BOM: char = '\u{feff}';

pub(super) struct Buffer {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    /// As the client has it. Most clients take the byte order mark off, but not all.
    text: String,
    /// How the file is stored, which the client does not say.
    saved_as: Encoding,
}

impl Buffer {
    pub(super) fn new(item: TextDocumentItem) -> Buffer {
        Buffer { uri: item.uri, version: item.version, text: item.text, saved_as: Encoding::Utf8 }
    }

    pub(super) fn has_bom(&self) -> bool {
        self.text.starts_with(BOM)
    }

    /// Looks at the saved file again, and returns what analysis should see.
    pub(super) fn reload(&mut self, path: &Path) -> Arc<Source> {
        let saved = crate::vfs::Disk::read(&crate::vfs::LocalDisk, path).unwrap_or_default();
        // A client that shows the mark also decides whether it stays.
        self.saved_as = if self.has_bom() { Encoding::Utf8 } else { saved.encoding };
        if saved.text() == self.text { Arc::new(saved) } else { self.source() }
    }

    pub(super) fn source(&self) -> Arc<Source> {
        Arc::new(match self.text.strip_prefix(BOM) {
            Some(rest) => Source::new(rest.to_owned(), Encoding::Utf8WithBom),
            None => Source::new(self.text.clone(), self.saved_as),
        })
    }

    pub(super) fn apply(&mut self, change: Change, unit: ColumnUnit) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let span = Lines::new(&self.text, unit, false).span(part.range);
                self.text.replace_range(span.range(), &part.text);
            }
        }
    }
}
