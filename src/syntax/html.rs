//! The tags of the HTML in a Markdown text.

use super::{Markdown, Span};

pub(crate) struct Tag<'a> {
    pub span: Span,
    pub name: &'a str,
    pub closes: bool,
    pub attributes: Vec<(&'a str, &'a str)>,
}

/// Each tag outside code and comments.
pub(crate) fn tags<'a>(text: &'a str, markdown: &Markdown) -> Vec<Tag<'a>> {
    let mut tags = Vec::new();
    for html in &markdown.html {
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
pub(crate) fn addresses(text: &str, tags: &[Tag<'_>]) -> Vec<Span> {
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
