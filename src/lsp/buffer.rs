//! A file that is open in the editor.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Position, TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use ropey::Rope;

use crate::syntax::{ColumnUnit, Encoding, Source};
use crate::vfs::{Disk, LocalDisk};

pub(super) const BOM: char = '\u{feff}';

#[derive(Clone)]
pub(super) struct Buffer {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    /// The number of the editor's state in which its text last changed.
    pub changed_at: u64,
    pub real_path: PathBuf,
    /// As the client has it. Most clients take the byte order mark off, but not all.
    text: Rope,
    /// The file when it was last on disk. The client does not say how that is stored.
    saved: Option<Arc<Source>>,
    is_on_disk: bool,
}

impl Buffer {
    pub(super) fn new(item: TextDocumentItem, real_path: PathBuf) -> Buffer {
        let mut buffer = Buffer {
            uri: item.uri,
            version: item.version,
            changed_at: 0,
            real_path,
            text: Rope::from_str(&item.text),
            saved: None,
            is_on_disk: false,
        };
        buffer.look_at_disk();
        buffer
    }

    pub(super) fn has_bom(&self) -> bool {
        self.text.get_char(0) == Some(BOM)
    }

    pub(super) fn look_at_disk(&mut self) {
        let saved = LocalDisk.read(&self.real_path).ok().map(Arc::new);
        self.is_on_disk = saved.is_some() || LocalDisk.node(&self.real_path).is_some();
        self.saved = saved.or(self.saved.take());
    }

    /// What analysis should see. Nothing, if the tab only still shows a file that was deleted.
    pub(super) fn source(&self) -> Option<Arc<Source>> {
        let text = String::from(&self.text);
        let unmarked = text.strip_prefix(BOM);
        let unmodified =
            self.saved.as_ref().filter(|saved| saved.text() == unmarked.unwrap_or(&text));
        Some(match (unmodified, unmarked) {
            (Some(_), _) if !self.is_on_disk => return None,
            (_, Some(rest)) => Arc::new(Source::new(rest.to_owned(), Encoding::Utf8WithBom)),
            (Some(saved), None) => Arc::clone(saved),
            (None, None) => {
                let encoding = self.saved.as_ref().map(|saved| saved.encoding).unwrap_or_default();
                Arc::new(Source::new(text, encoding))
            }
        })
    }

    pub(super) fn apply(&mut self, change: Change, unit: ColumnUnit) {
        let had_bom = self.has_bom();
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text.into(),
            Change::TextDocumentContentChangePartial(part) => {
                let ends = [part.range.start, part.range.end].map(|end| self.locate(end, unit));
                let ((start, splits_first), (end, splits_last)) = (ends[0], ends[0].max(ends[1]));
                // Half of a surrogate pair that stays is still one column.
                let half = |is_left| if is_left { "\u{fffd}" } else { "" };
                self.text.remove(start..end + usize::from(splits_last));
                self.text
                    .insert(start, &[half(splits_first), &part.text, half(splits_last)].concat());
            }
        }
        // A client that shows the mark also decides whether it stays.
        if let Some(saved) = self.saved.as_mut().filter(|_| had_bom) {
            Arc::make_mut(saved).encoding = Encoding::Utf8;
        }
    }

    /// The character at a position, and whether that lies between its two UTF-16 units.
    /// A position past the end of its line, or of the text, stands for that end.
    fn locate(&self, position: Position, unit: ColumnUnit) -> (usize, bool) {
        let number = position.line as usize;
        let Some(line) = self.text.get_line(number) else { return (self.text.len_chars(), false) };
        let ending = line.chars_at(line.len_chars()).reversed().take_while(|c| "\r\n".contains(*c));
        let line = line.slice(..line.len_chars() - ending.count());
        let (start, column) = (self.text.line_to_char(number), position.character as usize);
        if unit == ColumnUnit::Byte {
            return (start + line.byte_to_char(column.min(line.len_bytes())), false);
        }
        let column = column.min(line.len_utf16_cu());
        let index = line.utf16_cu_to_char(column);
        (start + index, line.char_to_utf16_cu(index) < column)
    }
}
