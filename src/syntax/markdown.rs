//! The parts of a Markdown body that rules and editors care about. Every list is in source order.

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;

use super::{Span, lines};

#[derive(Debug, Clone, Default)]
pub(crate) struct Markdown {
    pub headings: Vec<Heading>,
    pub links: Vec<Link>,
    pub code_spans: Vec<CodeSpan>,
    pub code_blocks: Vec<CodeBlock>,
    pub html: Vec<Html>,
    /// Runs of ordinary text, broken by any markup.
    pub prose: Vec<Span>,
    pub passages: Vec<Passage>,
    /// The text of each link or image, however its destination is given.
    pub labels: Vec<Span>,
    /// The rest of each sample of Markdown whose block ends early, at the fence of a block in it.
    spills: Vec<Span>,
}

/// A paragraph, a heading, a code block, a table cell or the text of a list item.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Passage {
    pub span: Span,
    /// What introduces it: the passage before its list or code block, or the head of its column.
    pub lead: Option<Span>,
    /// Whether it is a table cell, or the first text of a list item.
    pub is_entry: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Heading {
    pub level: usize,
    pub title: String,
    pub span: Span,
    /// The heading and all that follows, up to the next one of the same or a higher level.
    pub section: Span,
}

/// An inline link, an image or a link definition.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub span: Span,
    pub destination: Span,
    pub url: String,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct CodeSpan {
    /// With the backticks.
    pub span: Span,
    pub in_list: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct CodeBlock {
    pub span: Span,
    /// Without the fences.
    pub content: Span,
    /// The first word after the fence, in lower case.
    pub language: String,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Html {
    pub span: Span,
    /// A block outside any list or quote.
    pub top_level: bool,
}

impl CodeSpan {
    pub(crate) fn content(self, text: &str) -> Span {
        Span::of(text, text[self.span].trim_matches('`').trim())
    }
}

impl CodeBlock {
    pub(crate) fn is_prose(&self) -> bool {
        self.is_markdown() || matches!(self.language.as_str(), "" | "text" | "txt" | "plaintext")
    }

    pub(crate) fn is_markdown(&self) -> bool {
        matches!(self.language.as_str(), "md" | "markdown" | "mdx")
    }

    /// Whether it may hold commands. One without a language may hold anything.
    pub(crate) fn may_be_shell(&self) -> bool {
        matches!(
            self.language.as_str(),
            "" | "!"
                | "sh"
                | "bash"
                | "shell"
                | "zsh"
                | "fish"
                | "console"
                | "shell-session"
                | "terminal"
                | "powershell"
                | "pwsh"
                | "ps1"
                | "cmd"
        )
    }
}

impl Markdown {
    /// Parses `text[start..]`. Ranges are relative to `text`.
    pub(crate) fn parse(text: &str, start: usize) -> Markdown {
        let body = with_line_feeds(&text[start..]);
        let mut events = Parser::new_ext(&body, Options::ENABLE_TABLES).into_offset_iter();
        let mut reader = Reader { text, ..Reader::default() };
        let mut passages = Passages::default();
        for (event, range) in events.by_ref() {
            let span = Span::from(range).shifted(start);
            passages.take(&event, span);
            reader.take(event, span);
        }
        let mut markdown = Markdown { passages: passages.found, ..reader.markdown };
        for (label, definition) in events.reference_definitions().iter() {
            let span = Span::from(definition.span.clone()).shifted(start);
            let colon = text[span].find("]:").filter(|_| !label.starts_with(['^', '/']));
            let link = colon.map(|at| link(text, span, span.start + at + 2, &definition.dest));
            markdown.links.extend(link);
        }
        markdown.links.sort_by_key(|link| link.destination);
        close_sections(&mut markdown.headings, text.len());
        markdown.spills = spills(text, &markdown.code_blocks);
        markdown
    }

    pub(crate) fn code_block_at(&self, offset: usize) -> Option<&CodeBlock> {
        find(&self.code_blocks, offset, |block| block.span)
    }

    pub(crate) fn code_span_at(&self, offset: usize) -> Option<&CodeSpan> {
        find(&self.code_spans, offset, |code| code.span)
    }

    pub(crate) fn html_at(&self, offset: usize) -> Option<&Html> {
        find(&self.html, offset, |html| html.span)
    }

    pub(crate) fn destination_at(&self, offset: usize) -> Option<&Link> {
        find(&self.links, offset, |link| link.destination)
    }

    pub(crate) fn passage_at(&self, offset: usize) -> Option<&Passage> {
        find(&self.passages, offset, |passage| passage.span)
    }

    pub(crate) fn label_at(&self, offset: usize) -> Option<Span> {
        find(&self.labels, offset, |label| *label).copied()
    }

    /// Whether it is in a block of Markdown, or in the rest of one that an inner fence has closed.
    pub(crate) fn is_in_sample(&self, offset: usize) -> bool {
        self.code_block_at(offset).is_some_and(CodeBlock::is_markdown)
            || find(&self.spills, offset, |spill| *spill).is_some()
    }

    pub(crate) fn is_code(&self, offset: usize) -> bool {
        self.code_block_at(offset).is_some() || self.code_span_at(offset).is_some()
    }

    /// The nearest heading above `offset`.
    pub(crate) fn heading_above(&self, offset: usize) -> Option<&Heading> {
        let after = self.headings.partition_point(|heading| heading.span.start <= offset);
        self.headings[..after].last()
    }

    /// The sections a reader would call top-level: a lone title above the others is not one.
    pub(crate) fn main_sections(&self) -> Vec<&Heading> {
        let headings = match &self.headings[..] {
            [title, rest @ ..]
                if !rest.is_empty() && rest.iter().all(|h| h.level > title.level) =>
            {
                rest
            }
            all => all,
        };
        let mut covered = 0;
        let is_outermost = |heading: &&Heading| {
            let outermost = heading.span.start >= covered;
            covered = covered.max(heading.section.end);
            outermost
        };
        headings.iter().filter(is_outermost).collect()
    }

    pub(crate) fn heading_with_anchor(&self, wanted: &str) -> Option<&Heading> {
        self.anchors().find(|(anchor, _)| anchor == wanted).map(|(_, heading)| heading)
    }

    /// Each heading with the anchor that GitHub gives it.
    pub(crate) fn anchors(&self) -> impl Iterator<Item = (String, &Heading)> {
        anchors_of(self.headings.iter().map(|heading| heading.title.as_str())).zip(&self.headings)
    }
}

/// The anchors of a file with these headings. A repeated one gets a number.
pub(crate) fn anchors_of<'a>(
    titles: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = String> {
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    titles.map(slug).map(move |slug| {
        let earlier = uses.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(0);
        if *earlier == 0 { slug } else { format!("{slug}-{earlier}") }
    })
}

pub(crate) fn slug(title: &str) -> String {
    let mut slug = String::with_capacity(title.len());
    for c in title.trim().chars() {
        match c {
            ' ' => slug.push('-'),
            'a'..='z' | '0'..='9' | '-' | '_' => slug.push(c),
            _ if c.is_alphanumeric() || is_combining_mark(c) => slug.extend(c.to_lowercase()),
            _ => {}
        }
    }
    slug
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    markdown: Markdown,
    lists: usize,
    quotes: usize,
    in_heading: bool,
    in_code_block: bool,
    /// Open links, and whether each has its destination inline.
    open_links: Vec<Option<String>>,
    last_end: usize,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) {
        let markdown = &mut self.markdown;
        if let (Event::Text(words) | Event::Code(words), true) = (&event, self.in_heading)
            && let Some(heading) = markdown.headings.last_mut()
        {
            heading.title.push_str(words);
        }
        let ends_at = if matches!(event, Event::Start(_)) { span.start } else { span.end };
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.in_heading = true;
                let (level, span) = (level as usize, span.trimmed(self.text));
                markdown.headings.push(Heading {
                    level,
                    title: String::new(),
                    span,
                    section: span,
                });
            }
            Event::End(TagEnd::Heading(_)) => self.in_heading = false,
            Event::Start(Tag::CodeBlock(kind)) => {
                self.in_code_block = true;
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split_whitespace().next().unwrap_or(""),
                    CodeBlockKind::Indented => "",
                };
                markdown.code_blocks.push(CodeBlock {
                    span,
                    content: Span::empty(span.start),
                    language: language.to_lowercase(),
                });
            }
            Event::End(TagEnd::CodeBlock) => self.in_code_block = false,
            Event::Start(Tag::Item) => self.lists += 1,
            Event::End(TagEnd::Item) => self.lists -= 1,
            Event::Start(Tag::BlockQuote(_)) => self.quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Event::Start(Tag::HtmlBlock) => {
                markdown.html.push(Html { span, top_level: self.lists + self.quotes == 0 });
            }
            Event::InlineHtml(_) => markdown.html.push(Html { span, top_level: false }),
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                self.open_links
                    .push((link_type == LinkType::Inline).then(|| dest_url.into_string()));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let after_label = Span::new(self.last_end.clamp(span.start, span.end), span.end);
                if self.open_links.len() == 1 {
                    markdown.labels.push(Span::new(span.start, after_label.start));
                }
                if let Some(Some(url)) = self.open_links.pop()
                    && let Some(at) = self.text[after_label].find("](")
                {
                    markdown.links.push(link(self.text, span, after_label.start + at + 2, &url));
                }
            }
            Event::Code(_) => markdown.code_spans.push(CodeSpan { span, in_list: self.lists > 0 }),
            Event::Text(_) if self.in_code_block => {
                if let Some(CodeBlock { content, .. }) = markdown.code_blocks.last_mut() {
                    *content = Span::new(
                        if content.is_empty() { span.start } else { content.start },
                        span.end,
                    );
                }
            }
            Event::Text(_) => match markdown.prose.last_mut() {
                Some(run) if run.end == span.start => run.end = span.end,
                _ => markdown.prose.push(span),
            },
            _ => {}
        }
        self.last_end = ends_at;
    }
}

#[derive(Default)]
struct Passages {
    found: Vec<Passage>,
    is_open: bool,
    /// Whether a list item or a table cell has begun, and has no text yet.
    opens_entry: bool,
    /// The passage before each open list or table.
    leads: Vec<Option<Span>>,
    column_heads: Vec<Span>,
    /// How many cells of a table's body row have begun.
    cells: Option<usize>,
}

impl Passages {
    fn take(&mut self, event: &Event<'_>, span: Span) {
        let last = self.found.last().map(|passage| passage.span);
        match event {
            Event::Start(Tag::Item | Tag::TableCell) => self.opens_entry = true,
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::Item | TagEnd::TableCell) => {
                self.opens_entry = false;
            }
            _ => {}
        }
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
            | Event::Text(_)
            | Event::Code(_)
            | Event::Html(_)
            | Event::InlineHtml(_)
            | Event::SoftBreak
            | Event::HardBreak => return self.extend(span),
            Event::Start(Tag::CodeBlock(_)) => {
                self.found.push(Passage { span, lead: last, is_entry: false });
                self.is_open = true;
                return;
            }
            Event::Start(Tag::List(_) | Tag::Table(_)) => self.leads.push(last),
            Event::End(TagEnd::List(_) | TagEnd::Table) => {
                self.leads.pop();
                self.cells = None;
            }
            Event::Start(Tag::TableHead) => self.column_heads.clear(),
            Event::Start(Tag::TableRow) => self.cells = Some(0),
            Event::Start(Tag::TableCell) => match &mut self.cells {
                Some(cells) => *cells += 1,
                None => self.column_heads.push(span),
            },
            _ => {}
        }
        self.is_open = false;
    }

    fn extend(&mut self, span: Span) {
        match self.found.last_mut() {
            Some(open) if self.is_open => open.span.end = open.span.end.max(span.end),
            _ => {
                let lead = self.leads.last().copied().flatten();
                let is_entry = std::mem::take(&mut self.opens_entry);
                let head =
                    self.cells.and_then(|cells| self.column_heads.get(cells.checked_sub(1)?));
                self.found.push(Passage { span, lead: head.copied().or(lead), is_entry });
                self.is_open = true;
            }
        }
    }
}

/// The parser gives only the whole link's range, so find the destination from `from` on.
fn link(text: &str, span: Span, from: usize, url: &str) -> Link {
    let rest = text[Span::new(from, span.end)].trim_start();
    let written = match rest.strip_prefix('<') {
        Some(inner) => inner.split('>').next(),
        None if rest.starts_with(url) => Some(&rest[..url.len()]),
        None => rest.strip_suffix(')').unwrap_or(rest).split_whitespace().next(),
    };
    Link { span, destination: Span::of(text, written.unwrap_or(rest)), url: url.to_owned() }
}

fn close_sections(headings: &mut [Heading], end: usize) {
    let mut next_start = [end; 7];
    for heading in headings.iter_mut().rev() {
        heading.section.end = next_start[heading.level];
        next_start[heading.level..].fill(heading.span.start);
    }
}

/// Pairs the fences as a reader would: one with a language opens a block, and a bare one closes it.
fn spills(text: &str, blocks: &[CodeBlock]) -> Vec<Span> {
    let mut spills: Vec<Span> = Vec::new();
    for block in blocks.iter().filter(|block| block.is_markdown()) {
        let has_three_ticks =
            text[block.span].strip_prefix("```").is_some_and(|it| !it.starts_with('`'));
        if !has_three_ticks || spills.last().is_some_and(|last| last.contains(block.span.start)) {
            continue;
        }
        let mut depth = 0;
        let closes_sample = |line: &&str| {
            let Some(language) = line.trim().strip_prefix("```") else { return false };
            depth += if language.is_empty() { -1 } else { i32::from(!language.contains('`')) };
            depth == 0
        };
        let Some(fence) = lines(&text[block.span.start..]).find(closes_sample) else { break };
        let end = Span::of(text, fence).end;
        spills.extend((end > block.span.end).then(|| Span::new(block.span.end, end)));
    }
    spills
}

/// The parser misreads fences in files with lone `\r` endings. Offsets stay the same.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let is_lone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(is_lone) {
        return Cow::Borrowed(text);
    }
    text.char_indices().map(|(at, c)| if c == '\r' && is_lone(at) { '\n' } else { c }).collect()
}

fn find<T>(items: &[T], offset: usize, span: impl Fn(&T) -> Span) -> Option<&T> {
    let index = items.partition_point(|item| span(item).end <= offset);
    items.get(index).filter(|item| span(item).contains(offset))
}
