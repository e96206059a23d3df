//! What ties a section to its file, besides Markdown's own links: HTML, and definitions.

use crate::syntax::html::Tag;
use crate::syntax::{Markdown, Span, lines, occurrences};
use crate::workspace::Document;

/// `[label]: …`, of a link or a footnote.
pub(super) struct Definition {
    /// With its brackets, in lower case.
    pub label: String,
    pub span: Span,
}

/// The anchors that are spelt out: `id="x"`, `<a name="x">` and `{#x}`.
pub(super) fn explicit_anchors(document: &Document, tags: &[Tag<'_>]) -> Vec<Span> {
    let text = document.text();
    let in_tags = tags.iter().flat_map(|tag| {
        let names_it = |name: &str| {
            name.eq_ignore_ascii_case("id")
                || name.eq_ignore_ascii_case("name") && tag.name.eq_ignore_ascii_case("a")
        };
        tag.attributes.iter().filter(move |(name, _)| names_it(name)).map(|&(_, value)| value)
    });
    let in_braces = document.markdown().prose.iter().flat_map(|&run| {
        text[run].split("{#").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
    });
    in_tags.chain(in_braces).map(|anchor| Span::of(text, anchor)).collect()
}

pub(super) fn definitions(text: &str, markdown: &Markdown) -> Vec<Definition> {
    let of_links = markdown.links.iter().filter_map(|link| {
        let head = text[Span::new(link.span.start, link.destination.start)].trim_end_matches('<');
        let label = head.trim_end().strip_suffix(':')?;
        Some(Definition { label: label.to_lowercase(), span: link.span })
    });
    let of_footnotes = occurrences(text, "[^")
        .filter(|opener| text[..opener.start].trim_end_matches(' ').ends_with(['\n', '\r']))
        .filter(|opener| markdown.code_block_at(opener.start).is_none())
        .filter_map(|opener| footnote(text, opener.start));
    let mut all: Vec<Definition> = of_links.chain(of_footnotes).collect();
    all.sort_by_key(|definition| definition.span);
    all
}

/// A footnote runs to the end of its paragraph, and on through indented ones.
fn footnote(text: &str, start: usize) -> Option<Definition> {
    let mut rest = lines(&text[start..]);
    let first = rest.next()?;
    let label = &first[..=first.find(']')?];
    first[label.len()..].strip_prefix(':')?;
    let (mut end, mut after_blank) = (Span::of(text, first).end, false);
    for line in rest {
        let starts_another = after_blank || line.starts_with(['[', '#', '<', '-', '`', '>']);
        after_blank = line.trim().is_empty();
        if !after_blank && starts_another && !line.starts_with("    ") && !line.starts_with('\t') {
            break;
        }
        end = if after_blank { end } else { Span::of(text, line).end };
    }
    Some(Definition { label: label.to_lowercase(), span: Span::new(start, end) })
}
