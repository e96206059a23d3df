//! Which lines of a text have changed, by heading.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::syntax::{ColumnUnit, Frontmatter, LineIndex, Markdown, Span, lines};

/// A longer stretch of changed lines counts as replaced whole, which bounds the time to compare it.
const MOST_COMPARED: usize = 4000;

/// The changes under one heading.
pub(super) struct Hunk {
    /// Empty above the first heading.
    pub heading: String,
    /// The number of its first line in the new text, and that line.
    pub start: (usize, String),
    /// Each after `-` or `+`.
    pub lines: Vec<String>,
}

struct Line<'a> {
    text: &'a str,
    number: usize,
    /// Of its end.
    offset: usize,
}

/// Blank lines, line endings and spaces at the end of a line are not compared.
pub(super) fn compare(old: &str, new: &str) -> Vec<Hunk> {
    let [old_lines, new_lines] = [old, new].map(written_lines);
    let [a, b] =
        [&old_lines, &new_lines].map(|all| all.iter().map(|it| it.text).collect::<Vec<_>>());
    if a == b {
        return Vec::new();
    }
    let head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let tail =
        a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[head..a.len() - tail], &b[head..b.len() - tail]);
    let operations = if a.len().min(b.len()) > MOST_COMPARED {
        vec![(DiffTag::Replace, 0..a.len(), 0..b.len())]
    } else {
        capture_diff_slices(Algorithm::Patience, a, b)
            .iter()
            .map(similar::DiffOp::as_tag_tuple)
            .collect()
    };
    let [old_page, new_page] = [old, new].map(|text| Markdown::parse(text, body_start(text)));
    let (mut hunks, mut by_heading) = (Vec::<Hunk>::new(), FxHashMap::default());
    for (_, removed, added) in operations.into_iter().filter(|it| it.0 != DiffTag::Equal) {
        let at = new_lines.get(head + added.start).or(new_lines.last());
        let removed = old_lines[head..][removed].iter().map(|line| ('-', line, &old_page, at));
        let added = new_lines[head..][added].iter().map(|line| ('+', line, &new_page, Some(line)));
        for (sign, line, page, at) in removed.chain(added) {
            let above = page.headings.partition_point(|it| it.span.start < line.offset);
            let heading = page.headings[..above].last().map_or("", |it| &it.title);
            let position = *by_heading.entry(heading).or_insert_with(|| {
                let start = at.map_or((1, String::new()), |it| (it.number, it.text.to_owned()));
                hunks.push(Hunk { heading: heading.to_owned(), start, lines: Vec::new() });
                hunks.len() - 1
            });
            hunks[position].lines.push(format!("{sign} {}", line.text));
        }
    }
    hunks
}

/// The lines of all these, each run after its heading.
pub(super) fn with_headings(hunks: Vec<Hunk>) -> impl Iterator<Item = String> {
    hunks.into_iter().flat_map(|Hunk { heading, lines, .. }| {
        (!heading.is_empty()).then(|| format!("@ {heading}")).into_iter().chain(lines)
    })
}

/// Finds the lines of a file again after an agent has taken some of them out.
pub(super) struct Locator<'a>(FxHashMap<&'a str, Vec<usize>>);

impl<'a> Locator<'a> {
    pub(super) fn new(file: &'a str) -> Locator<'a> {
        let mut numbers: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for line in written_lines(file) {
            numbers.entry(line.text).or_default().push(line.number);
        }
        Locator(numbers)
    }

    pub(super) fn line_of(&self, Hunk { start: (number, text), .. }: &Hunk) -> usize {
        let numbers = self.0.get(text.as_str()).map_or(&[][..], Vec::as_slice);
        numbers.get(numbers.partition_point(|it| it < number)).copied().unwrap_or(*number)
    }
}

/// Where the text after any frontmatter starts.
pub(super) fn body_start(text: &str) -> usize {
    Frontmatter::parse(text).filter(|it| it.is_well_delimited(text)).map_or(0, |it| it.body_start)
}

/// Counted from one.
pub(super) fn number_at(index: &LineIndex<'_>, span: Span) -> usize {
    index.position(span.start, ColumnUnit::CodePoint).line + 1
}

fn written_lines(text: &str) -> Vec<Line<'_>> {
    let line = |(number, line): (usize, &'_ str)| (number, Span::of(text, line.trim_end()));
    let spans = (1..).zip(lines(text)).map(line).filter(|(_, span)| !span.is_empty());
    let line = |(number, span): (usize, Span)| Line { text: &text[span], number, offset: span.end };
    spans.map(line).collect()
}
