use std::ops::{Index, Range};

/// A range of bytes in a file's decoded text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// Where `needle` stands in `text`. Several times faster than `str::match_indices`.
pub(crate) fn occurrences<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = Span> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), needle).map(|at| Span::at(at, needle.len()))
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end: end.max(start) }
    }

    pub fn at(start: usize, len: usize) -> Span {
        Span { start, end: start + len }
    }

    pub fn empty(offset: usize) -> Span {
        Span::at(offset, 0)
    }

    /// Where `part`, a slice of `text`, lies in it.
    pub fn of(text: &str, part: &str) -> Span {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        debug_assert!(start + part.len() <= text.len());
        Span::at(start, part.len())
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Like `contains`, but a cursor just after the last character counts too.
    pub fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub fn meets(self, other: Span) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn shifted(self, by: usize) -> Span {
        Span::new(self.start + by, self.end + by)
    }

    pub fn trimmed(self, text: &str) -> Span {
        Span::of(text, text[self].trim())
    }

    /// With up to `reach` more bytes of `text` on each side, across lines.
    pub fn widened(self, text: &str, reach: usize) -> Span {
        let start = text.ceil_char_boundary(self.start.saturating_sub(reach));
        Span::new(start, text.floor_char_boundary(self.end + reach))
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span::new(range.start, range.end)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.range()]
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub(crate) fn insert(offset: usize, text: impl Into<String>) -> Edit {
        Edit::replace(Span::empty(offset), text)
    }

    /// The same edit for the text of `part` alone.
    pub(crate) fn within(self, part: Span) -> Edit {
        Edit { span: Span::at(self.span.start - part.start, self.span.len()), ..self }
    }

    pub(crate) fn delete(span: Span) -> Edit {
        Edit::replace(span, "")
    }

    /// The smallest single edit that turns `old` into `new`.
    pub(crate) fn between(old: &str, new: &str) -> Edit {
        let splits_crlf = |at: usize| old[..at].ends_with('\r') && old[at..].starts_with('\n');
        let mut start = shared_bytes(old.chars(), new.chars());
        start -= usize::from(splits_crlf(start));
        let mut tail = shared_bytes(old[start..].chars().rev(), new[start..].chars().rev());
        tail -= usize::from(splits_crlf(old.len() - tail));
        Edit::replace(Span::new(start, old.len() - tail), &new[start..new.len() - tail])
    }
}

/// Applies edits that do not overlap, given in any order.
pub(crate) fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
