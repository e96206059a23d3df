//! What ties a section to its file, besides Markdown's own links: HTML, and definitions.

use crate::syntax::{Markdown, Span, lines, occurrences};
use crate::workspace::Document;

pub(super) struct Tag<'a> {
    pub span: Span,
    pub name: &'a str,
    pub closes: bool,
    attributes: Vec<(&'a str, &'a str)>,
}

/// `[label]: …`, of a link or a footnote.
pub(super) struct Definition {
    /// With its brackets, in lower case.
    pub label: String,
    pub span: Span,
}

/// Each tag outside code and comments.
pub(super) fn tags(document: &Document) -> Vec<Tag<'_>> {
    let (text, mut tags) = (document.text(), Vec::new());
    for html in &document.markdown().html {
        let mut rest = &text[html.span];
        while let Some(at) = rest.find('<') {
            rest = if let Some(comment) = rest[at..].strip_prefix("<!--") {
                comment.split_once("-->").map_or("", |(_, after)| after)
            } else {
                let (tag, after) = tag(text, &rest[at..]);
                tags.extend(tag);
                after
            };
        }
    }
    tags
}

/// The addresses in `src`, `href` and their like.
pub(super) fn addresses(text: &str, tags: &[Tag<'_>]) -> Vec<Span> {
    let mut addresses = Vec::new();
    for &(name, value) in tags.iter().flat_map(|tag| &tag.attributes) {
        match name.to_ascii_lowercase().as_str() {
            "src" | "href" | "poster" | "data" | "cite" => addresses.push(value.trim()),
            "srcset" if !value.contains("data:") => {
                addresses.extend(value.split(',').filter_map(|it| it.split_whitespace().next()));
            }
            _ => {}
        }
    }
    addresses.into_iter().map(|address| Span::of(text, address)).collect()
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

/// The tag at the start of `html`, and what follows it.
fn tag<'a>(text: &str, html: &'a str) -> (Option<Tag<'a>>, &'a str) {
    let word = |rest: &'a str| {
        rest.split_at(
            rest.find(|c: char| c.is_whitespace() || "=>/".contains(c)).unwrap_or(rest.len()),
        )
    };
    let closes = html.starts_with("</");
    let (name, mut rest) = word(&html[1 + usize::from(closes)..]);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return (None, rest);
    }
    let mut attributes = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
        if rest.is_empty() || rest.starts_with('>') {
            let end = Span::of(text, rest).start + usize::from(!rest.is_empty());
            let span = Span::new(Span::of(text, html).start, end);
            return (Some(Tag { span, name, closes, attributes }), rest);
        }
        let key;
        (key, rest) = word(rest);
        let Some(assigned) = rest.trim_start().strip_prefix('=').map(str::trim_start) else {
            continue;
        };
        let quoted =
            ['"', '\''].into_iter().find_map(|it| assigned.strip_prefix(it)?.split_once(it));
        let bare = assigned.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(assigned.len());
        let value;
        (value, rest) = quoted.unwrap_or(assigned.split_at(bare));
        attributes.push((key, value));
    }
}
