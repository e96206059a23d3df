//! The frontmatter as its author meant it, even when it is misplaced, unclosed or half typed.
//! What each agent makes of the same bytes is in `agents`.

use super::text::one_line;
use super::{Entry, Node, Span, Style, SyntaxError, Value, lines, yaml};

/// How far down a misplaced block is still recognised.
const SEARCHED_LINES: usize = 12;

#[derive(Debug, Clone)]
pub(crate) struct Frontmatter {
    /// The opening line, which may be misspelt or have text before it.
    pub opener: Span,
    pub closer: Closer,
    pub content: Span,
    pub body_start: usize,
    /// Always a map. After an error it holds every field that could be recovered.
    pub root: Node,
    pub error: Option<SyntaxError>,
    /// The top-level fields, or stray lines, that do not parse on their own.
    pub broken: Vec<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closer {
    Dashes(Span),
    /// A line such as `...` or `----`.
    Misspelt(Span),
    Missing,
}

impl Frontmatter {
    pub(crate) fn parse(text: &str) -> Option<Frontmatter> {
        let opener = find_opener(text)?;
        let start = opener.whole_lines(text).end;
        let closer = lines(&text[start..]).find(|line| line.trim_end() == "---");
        let closed = closer.map(|line| {
            let line = Span::of(text, line);
            read(text, opener, Span::new(start, line.start), Closer::Dashes(line))
        });
        let is_sound =
            |block: &Frontmatter| block.error.as_ref().is_none_or(|error| error.over_limit);
        if closed.as_ref().is_some_and(is_sound) {
            return closed;
        }
        // Dashes far below a broken block are a rule in the body, not its end.
        let (end, closer) = guess_end(text, start);
        closed
            .filter(|block| end >= block.content.end)
            .or_else(|| Some(read(text, opener, Span::new(start, end), closer)))
    }

    /// Whether the delimiters are where and what they should be.
    pub(crate) fn is_well_delimited(&self, text: &str) -> bool {
        self.opens_the_file(text) && matches!(self.closer, Closer::Dashes(_))
    }

    pub(crate) fn opens_the_file(&self, text: &str) -> bool {
        self.opener.start == 0 && text[self.opener].trim_end() == "---"
    }
}

/// The key and the rest of an unindented `key: value` line, with or without the space.
pub(crate) fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end_matches(' ');
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    is_key.then_some((key, rest))
}

fn find_opener(text: &str) -> Option<Span> {
    let head: Vec<&str> =
        lines(text).take(SEARCHED_LINES).take_while(|line| !is_fence(line)).collect();
    let index = head.iter().position(|line| is_delimiter(line))?;
    let next_key = head[index + 1..].iter().find(|line| !line.trim().is_empty());
    let next_key = next_key.and_then(|line| split_key(line)).map(|(key, _)| key);
    let after_blanks = head[..index].iter().all(|line| line.trim().is_empty());
    let is_opener = match next_key {
        Some(key) => after_blanks || matches!(key, "name" | "description" | "paths" | "applyTo"),
        None => index == 0 && head[0].trim_end() == "---",
    };
    is_opener.then(|| Span::of(text, head[index]))
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

fn is_delimiter(line: &str) -> bool {
    let dashes = line.trim().trim_start_matches('\u{feff}').trim_end_matches("yaml").trim_end();
    dashes.len() >= 2 && dashes.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

/// Where the fields stop when no proper `---` ends them.
fn guess_end(text: &str, start: usize) -> (usize, Closer) {
    let mut end = start;
    let mut after_blank = false;
    let mut lines = lines(&text[start..]).peekable();
    while let Some(line) = lines.next() {
        let span = Span::of(text, line);
        let continues = |next: &&str| next.starts_with([' ', '\t']) || split_key(next).is_some();
        if line.trim_end() == "---" {
            return (span.start, Closer::Dashes(span));
        } else if (is_delimiter(line) || line.trim_end() == "...")
            && !lines.peek().is_some_and(continues)
        {
            return (span.start, Closer::Misspelt(span));
        } else if line.trim().is_empty() {
            after_blank = true;
        } else if !continues(&line)
            && (after_blank || line.starts_with("# "))
            && !lines.peek().is_some_and(|next| continues(next) || next.trim_end() == "---")
        {
            break;
        } else {
            after_blank = false;
            end = span.whole_lines(text).end;
        }
    }
    (end, Closer::Missing)
}

fn read(text: &str, opener: Span, content: Span, closer: Closer) -> Frontmatter {
    let tree = yaml::parse(text, content);
    let mut broken = Vec::new();
    let (entries, error) = match (tree.root, tree.error) {
        (Some(Node { value: Value::Map(entries), .. }), _) => (entries, None),
        (None, None) => (Vec::new(), None),
        (_, Some(error)) if error.over_limit => (Vec::new(), Some(error)),
        (_, error) => {
            let message = "it has no `key: value` fields".to_owned();
            let not_a_map = SyntaxError { offset: content.start, message, over_limit: false };
            (recover(text, content, &mut broken), Some(error.unwrap_or(not_a_map)))
        }
    };
    let body_start = match closer {
        Closer::Dashes(line) | Closer::Misspelt(line) => line.whole_lines(text).end,
        Closer::Missing => content.end,
    };
    let root = Node::new(content, Value::Map(entries));
    Frontmatter { opener, closer, content, body_start, root, error, broken }
}

/// Parses each top-level field on its own, so that one bad line costs one field.
fn recover(text: &str, content: Span, broken: &mut Vec<Span>) -> Vec<Entry> {
    let mut chunks: Vec<Span> = Vec::new();
    for line in
        lines(&text[content]).filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    {
        let span = Span::of(text, line);
        match chunks.last_mut() {
            Some(chunk) if line.starts_with([' ', '\t', '-']) => chunk.end = span.end,
            _ => chunks.push(span),
        }
    }
    let mut entries = Vec::new();
    for chunk in chunks {
        // Aliases are left out: every chunk would get the whole allowance for copies anew.
        let has_anchors = text[chunk].contains(" &") && text[chunk].contains(" *");
        let root = if has_anchors { None } else { yaml::parse(text, chunk).root };
        if let Some(Node { value: Value::Map(parsed), .. }) = root {
            entries.extend(parsed);
            continue;
        }
        broken.push(chunk);
        if let Some((key, rest)) = split_key(&text[chunk]) {
            let meant = one_line(rest.trim().trim_matches('"'));
            let value =
                Node::new(Span::of(text, rest.trim()), Value::Scalar(meant, Style::Recovered));
            entries.push(Entry { key: key.to_owned(), key_span: Span::of(text, key), value });
        }
    }
    entries
}
