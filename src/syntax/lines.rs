//! Lines end at `\n`, `\r\n` or `\r`, as in LSP.

use std::cell::OnceCell;

use super::Span;

/// In a line longer than this, columns are counted from a mark and not from the line's start.
const MARK_BYTES: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnUnit {
    Byte,
    Utf16,
    CodePoint,
}

/// A line and a column, both counted from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

pub(crate) struct LineIndex<'a> {
    text: &'a str,
    lines: Vec<Span>,
    /// For each unit, how many come before every `MARK_BYTES`th byte.
    marks: [OnceCell<Vec<usize>>; 3],
}

impl<'a> LineIndex<'a> {
    pub(crate) fn new(text: &'a str) -> LineIndex<'a> {
        let mut lines: Vec<Span> = lines(text).map(|line| Span::of(text, line)).collect();
        if lines.last().is_none_or(|last| last.end < text.len()) {
            lines.push(Span::empty(text.len()));
        }
        LineIndex { text, lines, marks: Default::default() }
    }

    pub(crate) fn position(&self, offset: usize, unit: ColumnUnit) -> Position {
        let line = self.lines.partition_point(|line| line.start <= offset) - 1;
        let Span { start, end } = self.lines[line];
        let offset = self.text.floor_char_boundary(offset.min(end));
        let column = match offset - start {
            0..MARK_BYTES => unit.count(&self.text.as_bytes()[start..offset]),
            _ => self.units_before(offset, unit) - self.units_before(start, unit),
        };
        Position { line, column }
    }

    fn units_before(&self, offset: usize, unit: ColumnUnit) -> usize {
        let bytes = self.text.as_bytes();
        let marks = self.marks[unit as usize].get_or_init(|| {
            let totals = bytes.chunks(MARK_BYTES).scan(0, |total, chunk| {
                *total += unit.count(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let mark = offset / MARK_BYTES;
        marks[mark] + unit.count(&bytes[mark * MARK_BYTES..offset])
    }

    /// Positions past the end of a line or of the text are clamped to that end.
    pub(crate) fn offset(&self, position: Position, unit: ColumnUnit) -> usize {
        let Some(&line) = self.lines.get(position.line) else { return self.text.len() };
        let mut column = 0;
        for (offset, c) in self.text[line].char_indices() {
            column += match unit {
                ColumnUnit::Byte => c.len_utf8(),
                ColumnUnit::Utf16 => c.len_utf16(),
                ColumnUnit::CodePoint => 1,
            };
            if column > position.column {
                return line.start + offset;
            }
        }
        line.end
    }
}

impl ColumnUnit {
    /// The width of the characters that start in these bytes of UTF-8.
    fn count(self, bytes: &[u8]) -> usize {
        let starts = || bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0));
        match self {
            ColumnUnit::Byte => bytes.len(),
            ColumnUnit::Utf16 => starts().map(|&byte| if byte < 0xf0 { 1 } else { 2 }).sum(),
            ColumnUnit::CodePoint => starts().count(),
        }
    }
}

/// The lines of `text` without their endings. Each is a slice, so `Span::of` locates it.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, tail) = rest.split_at(end);
        rest = &tail[ending_len(tail)..];
        Some(line)
    })
}

/// The white space that `text` starts with.
pub(crate) fn indent_of(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

/// The line that holds `offset`, without its ending.
pub(crate) fn line_at(text: &str, offset: usize) -> Span {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', after).map_or(text.len(), |at| offset + at);
    Span::new(start, end)
}

/// Where the line after `count` line feeds starts, if there is one.
pub(crate) fn line_start(text: &str, count: usize) -> Option<usize> {
    let feeds = || memchr::memchr_iter(b'\n', text.as_bytes());
    // Counting is much faster than stepping, and nearly every text is shorter.
    (feeds().count() >= count).then(|| feeds().take(count).last().map_or(0, |at| at + 1))
}

/// The line ending that new text in this file should use.
pub(crate) fn line_ending(text: &str) -> &'static str {
    match &text.as_bytes()[line_at(text, 0).end..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

impl Span {
    /// The text before and after this span on its line, within `reach` bytes.
    pub fn neighbours(self, text: &str, reach: usize) -> (&str, &str) {
        let before = &text[text.ceil_char_boundary(self.start.saturating_sub(reach))..self.start];
        let after = &text[self.end..text.floor_char_boundary(self.end + reach)];
        (&before[line_at(before, before.len())], &after[line_at(after, 0)])
    }

    /// Whether its line holds nothing else but white space. A long line is not read to its ends.
    pub fn is_alone_on_line(self, text: &str) -> bool {
        let ends_line = |c: char| c == '\n' || c == '\r';
        let is_text = |&c: &char| ends_line(c) || !c.is_whitespace();
        text[..self.start].chars().rfind(is_text).is_none_or(ends_line)
            && text[self.end..].chars().find(is_text).is_none_or(ends_line)
    }

    /// This span grown to whole lines, with the last one's ending.
    pub fn whole_lines(self, text: &str) -> Span {
        let end = line_at(text, self.end).end;
        Span::new(line_at(text, self.start).start, end + ending_len(&text[end..]))
    }
}

fn ending_len(tail: &str) -> usize {
    if tail.starts_with("\r\n") { 2 } else { tail.len().min(1) }
}
