//! Lines end at `\n`, `\r\n` or `\r`, as in LSP.

use super::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnUnit {
    Byte,
    Utf16,
    CodePoint,
}

/// A line and a column, both counted from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

pub struct LineIndex<'a> {
    text: &'a str,
    lines: Vec<Span>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> LineIndex<'a> {
        let mut lines: Vec<Span> = lines(text).map(|line| Span::of(text, line)).collect();
        if lines.last().is_none_or(|last| last.end < text.len()) {
            lines.push(Span::empty(text.len()));
        }
        LineIndex { text, lines }
    }

    pub fn position(&self, offset: usize, unit: ColumnUnit) -> Position {
        let line = self.lines.partition_point(|line| line.start <= offset) - 1;
        let Span { start, end } = self.lines[line];
        let before = &self.text[start..self.text.floor_char_boundary(offset.min(end))];
        let column = match unit {
            ColumnUnit::Byte => before.len(),
            ColumnUnit::Utf16 => before.encode_utf16().count(),
            ColumnUnit::CodePoint => before.chars().count(),
        };
        Position { line, column }
    }

    /// Positions past the end of a line or of the text are clamped to that end.
    pub fn offset(&self, position: Position, unit: ColumnUnit) -> usize {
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

/// The lines of `text` without their endings. Each is a slice, so `Span::of` locates it.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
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

/// The line that holds `offset`, without its ending.
pub fn line_at(text: &str, offset: usize) -> Span {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', after).map_or(text.len(), |at| offset + at);
    Span::new(start, end)
}

/// Where the line after `count` line feeds starts, if there is one.
pub fn line_start(text: &str, count: usize) -> Option<usize> {
    let feeds = || memchr::memchr_iter(b'\n', text.as_bytes());
    // Counting is much faster than stepping, and nearly every text is shorter.
    (feeds().count() >= count).then(|| feeds().take(count).last().map_or(0, |at| at + 1))
}

/// The line ending that new text in this file should use.
pub fn line_ending(text: &str) -> &'static str {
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

    /// This span grown to whole lines, with the last one's ending.
    pub fn whole_lines(self, text: &str) -> Span {
        let end = line_at(text, self.end).end;
        Span::new(line_at(text, self.start).start, end + ending_len(&text[end..]))
    }
}

fn ending_len(tail: &str) -> usize {
    if tail.starts_with("\r\n") { 2 } else { tail.len().min(1) }
}
