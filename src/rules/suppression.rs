//! `<!-- skill-lsp: ignore rule -->` in a body and `# skill-lsp: ignore rule` in YAML.

use super::{Finding, Rule};
use crate::agents::Syntax;
use crate::syntax::{Edit, Span, line_at, line_ending, lines, occurrences};
use crate::workspace::{DIRECTIVE_PREFIX, Document};

pub(super) struct Suppression<'a> {
    /// The whole comment.
    pub span: Span,
    /// Each named rule, and whether it was needed. With no name, the comment is about all rules.
    pub rules: Vec<(&'a str, bool)>,
    pub is_used: bool,
    /// `None` for the whole file.
    covers: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Line,
    File,
}

/// Removes the suppressed findings, and returns the comments with what each has silenced.
pub(super) fn apply<'a>(
    document: &'a Document,
    findings: &mut Vec<Finding>,
) -> Vec<Suppression<'a>> {
    let (mut for_lines, mut for_file): (Vec<_>, Vec<_>) =
        find(document).into_iter().partition(|found| found.covers.is_some());
    for_lines.sort_by_key(|found| found.covers.map(|covers| covers.end));
    findings.retain(|finding| {
        let first = for_lines.partition_point(|found| {
            found.covers.is_some_and(|covers| covers.end < finding.span.start)
        });
        let near = for_lines[first..].iter_mut().take_while(|found| {
            found.covers.is_some_and(|covers| covers.start <= finding.span.end)
        });
        !near.chain(&mut for_file).any(|found| found.silences(finding.rule))
    });
    for_lines.extend(for_file);
    for_lines
}

/// The edit that suppresses a finding, if a comment can stand there without doing harm.
pub(crate) fn edit_for(document: &Document, finding: &Finding, reach: Reach) -> Option<Edit> {
    let (text, at) = (document.text(), finding.span.start);
    if document.kind().is_json() || !finding.rule.can_be_suppressed() {
        return None;
    }
    let newline = line_ending(text);
    let words = format!(
        "{DIRECTIVE_PREFIX} {} {}",
        if reach == Reach::File { "ignore-file" } else { "ignore" },
        finding.rule.name
    );
    let above = |at: usize, comment: String| {
        let line = line_at(text, at);
        let indent = &text[line.start
            ..text[line]
                .find(|c: char| !" \t>".contains(c))
                .map_or(line.end, |end| line.start + end)];
        Edit::insert(line.start, format!("{indent}{comment}{newline}"))
    };
    let yaml = yaml_span(document).filter(|_| !document.kind().has_bare_header());
    let in_body = at >= document.body_start();
    match (reach, yaml) {
        (Reach::File, Some(yaml)) => Some(Edit::insert(yaml.start, format!("# {words}{newline}"))),
        (Reach::File, None) => {
            let gap = if text.ends_with(['\n', '\r']) { "" } else { newline };
            Some(Edit::insert(text.len(), format!("{gap}{newline}<!-- {words} -->{newline}")))
        }
        (Reach::Line, _) if in_body => Some(match document.markdown().code_block_at(at) {
            Some(block) => above(block.span.start, format!("<!-- {words} -->")),
            None if line_at(text, at).start == at && text[at..].starts_with("<!--")
                || is_definition(&text[line_at(text, at)]) =>
            {
                above(at, format!("<!-- {words} -->"))
            }
            None => Edit::insert(line_at(text, at).end, format!(" <!-- {words} -->")),
        }),
        (Reach::Line, _) if document.kind().syntax() == Syntax::Toml => {
            let mut is_in_string = false;
            document.fields()?.walk(&mut |node| {
                is_in_string |=
                    node.style().is_some() && node.span.contains(line_at(text, at).start);
            });
            (!is_in_string).then(|| above(at, format!("# {words}")))
        }
        (Reach::Line, yaml) => {
            let entry =
                document.fields()?.entries().iter().find(|entry| entry.span().touches(at))?;
            yaml.map(|_| above(entry.key_span.start, format!("# {words}")))
        }
    }
}

/// `[label]: path` takes nothing after it.
fn is_definition(line: &str) -> bool {
    let label_end = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
    label_end.is_some_and(|(_, rest)| rest.starts_with(':'))
}

impl Rule {
    fn can_be_suppressed(&self) -> bool {
        !matches!(self.check, super::Check::BuiltIn)
    }
}

impl Suppression<'_> {
    fn silences(&mut self, rule: &Rule) -> bool {
        let is_general = self.rules.is_empty();
        let named = self.rules.iter_mut().find(|(name, _)| *name == rule.name);
        let silences = named.map(|(_, is_needed)| *is_needed = true).is_some() || is_general;
        self.is_used |= silences;
        silences
    }
}

fn yaml_span(document: &Document) -> Option<Span> {
    let whole = matches!(document.kind().syntax(), Syntax::Yaml | Syntax::Toml)
        .then(|| Span::at(0, document.text().len()));
    document.frontmatter.as_ref().map(|frontmatter| frontmatter.content).or(whole)
}

fn find(document: &Document) -> Vec<Suppression<'_>> {
    if !document.may_have_directives() {
        return Vec::new();
    }
    let (text, mut line) = (document.text(), Span::default());
    let parse = |prefix: Span| {
        if !line.contains(prefix.start) {
            line = line_at(text, prefix.start);
        }
        parse(document, line, prefix.start)
    };
    occurrences(text, DIRECTIVE_PREFIX).filter_map(parse).collect()
}

fn parse(document: &Document, line: Span, at: usize) -> Option<Suppression<'_>> {
    let text = document.text();
    let in_yaml = yaml_span(document).is_some_and(|yaml| yaml.contains(at));
    let start = text[..at]
        .trim_end_matches([' ', '\t'])
        .strip_suffix(if in_yaml { "#" } else { "<!--" })?
        .len();
    let rest = text[at + DIRECTIVE_PREFIX.len()..]
        .trim_start_matches([' ', '\t'])
        .strip_prefix("ignore")?;
    if !in_yaml && document.markdown().html_at(start).is_none() {
        return None;
    }
    let rest = &text[Span::of(text, rest).start..line.end];
    let (rest, end) = if in_yaml {
        (rest, line.end)
    } else {
        rest.split_once("-->").map(|(rest, after)| (rest, Span::of(text, after).start))?
    };
    let (rest, is_for_file) = rest.strip_prefix("-file").map_or((rest, false), |rest| (rest, true));
    let names = rest.split(" -- ").next()?.split([',', ' ', '\t']).filter(|name| !name.is_empty());
    let stands_alone = text[line.start..start].trim_matches([' ', '\t', '>']).is_empty()
        && text[end..line.end].trim().is_empty();
    let covers =
        (!is_for_file).then(|| if stands_alone { next_item(document, line) } else { line });
    Some(Suppression {
        span: Span::new(start, end),
        rules: names.map(|name| (name, false)).collect(),
        is_used: false,
        covers,
    })
}

/// The line after a comment, grown to the whole field or code block that starts there.
fn next_item(document: &Document, comment: Span) -> Span {
    const STACKED_COMMENTS: usize = 20;
    let text = document.text();
    let is_item = |line: &&str| {
        !line.trim().is_empty()
            && !line.trim_start_matches([' ', '#', '<', '!', '-']).starts_with("skill-lsp: ignore")
    };
    let Some(line) = lines(&text[comment.end..]).take(STACKED_COMMENTS).find(is_item) else {
        return comment;
    };
    let (start, line) = (Span::of(text, line.trim_start()).start, Span::of(text, line));
    let mut end =
        document.markdown().code_block_at(start).map(|block| block.span.trimmed(text).end);
    if let Some(root) = document.fields().filter(|_| start < document.body_start()) {
        root.walk(&mut |node| {
            end = end.or(node
                .entries()
                .iter()
                .find(|entry| entry.key_span.start == start)
                .map(|entry| entry.span().end));
        });
    }
    Span::new(line.start, end.unwrap_or(line.end).max(line.end))
}
