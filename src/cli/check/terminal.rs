//! Findings for people.

use std::collections::BTreeMap;
use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Reported;
use crate::cli::output::{BLUE, BOLD, RED, YELLOW, paint};
use crate::syntax::text::{counted, listed, printable, thousands};
use crate::syntax::{Span, line_at, lines};
use crate::workspace::{Severity, config};

const SNIPPET_LINES: usize = 3;
/// Longer lines are not worth drawing.
const SNIPPET_BYTES: usize = 8 << 10;
/// From this many findings on, the summary counts them by rule.
const MANY: usize = 30;
/// An unknown field that is in this many files is a convention of the library.
const REPEATED: usize = 4;
const MOST_FIELDS_LISTED: usize = 50;

/// The findings with their lines, in pieces, and then the unknown fields that repeat.
pub(super) fn with_snippets(reported: &[&Reported]) -> impl Iterator<Item = String> {
    fn field(one: &Reported) -> Option<&str> {
        one.field.as_deref().filter(|_| one.severity == Severity::Info)
    }
    let mut repeats: BTreeMap<&str, Vec<&Reported>> = BTreeMap::new();
    for (field, one) in reported.iter().filter_map(|&one| Some((field(one)?, one))) {
        repeats.entry(field).or_default().push(one);
    }
    repeats.retain(|_, uses| uses.len() >= REPEATED);
    let summed = (!repeats.is_empty()).then(|| repeated_fields(&repeats));
    let drawn = reported.chunks(100).map(move |some| {
        let single =
            some.iter().filter(|one| field(one).is_none_or(|field| !repeats.contains_key(field)));
        single.map(|one| with_snippet(one) + "\n\n").collect()
    });
    drawn.chain(summed)
}

fn repeated_fields(repeats: &BTreeMap<&str, Vec<&Reported>>) -> String {
    let mut repeats: Vec<_> = repeats.iter().collect();
    repeats.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.len()));
    let label = paint(BLUE, "info[unknown-field]");
    let mut text = format!("{label}: These fields are not known, so agents ignore them.\n");
    for (field, uses) in repeats.iter().take(MOST_FIELDS_LISTED) {
        let (count, first) = (thousands(uses.len()), uses[0]);
        _ = writeln!(
            text,
            "{count:>8}  {}, first in {}:{}",
            printable(field),
            printable(&first.path),
            first.start.line
        );
    }
    if let Some(rest) = repeats.get(MOST_FIELDS_LISTED..).filter(|rest| !rest.is_empty()) {
        _ = writeln!(text, "          and {}", counted(rest.len(), "more field"));
    }
    let names: Vec<String> =
        repeats.iter().map(|(field, _)| serde_json::Value::from(**field).to_string()).collect();
    _ = writeln!(
        text,
        "`--format concise` lists each. If another tool reads them, add this to {}:\n  allow-fields = [{}]\n",
        config::FILE_NAME,
        printable(&names.join(", "))
    );
    text
}

pub(super) fn concise(reported: &[&Reported]) -> String {
    let mut text = String::new();
    for one @ Reported { path, start, .. } in reported {
        let style = match one.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Info | Severity::Hint => BLUE,
        };
        let label =
            paint(style, format_args!("{}[{}]", one.severity.name(), one.fingerprint.rule.name));
        _ = writeln!(
            text,
            "{}:{}:{}: {label} {}",
            paint(BOLD, printable(path)),
            start.line,
            start.column,
            printable(&one.message)
        );
    }
    text
}

pub(super) fn summary(
    reported: &[&Reported],
    files: usize,
    fixed: usize,
    in_baseline: usize,
) -> String {
    let mut text = if reported.len() >= MANY { by_rule(reported) } else { String::new() };
    let count = |severity| reported.iter().filter(|one| one.severity == severity).count();
    let counts = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "info finding"),
    ];
    let counts = counts
        .iter()
        .filter(|(severity, _)| count(*severity) > 0)
        .map(|&(severity, noun)| counted(count(severity), noun));
    let found = if reported.is_empty() { "no findings".to_owned() } else { listed(counts, "and") };
    _ = write!(text, "Checked {}: {found}.", counted(files, "file"));
    let fixable = |safe| {
        reported.iter().filter_map(|one| one.fix.as_ref()).filter(|fix| fix.safe == safe).count()
    };
    let remarks = [
        (fixed, "fixed"),
        (in_baseline, "in the baseline"),
        (fixable(true), "fixable with --fix"),
        (fixable(false), "fixable with --fix --unsafe-fixes"),
    ];
    for (count, remark) in remarks.into_iter().filter(|&(count, _)| count > 0) {
        _ = write!(text, " {count} {remark}.");
    }
    text
}

fn by_rule(reported: &[&Reported]) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for one in reported {
        *counts.entry((one.fingerprint.rule.name, one.severity)).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&((_, severity), count)| std::cmp::Reverse((severity, count)));
    let mut text = "Findings by rule:\n".to_owned();
    for ((rule, severity), count) in counts {
        _ = writeln!(text, "{count:>6}  {:<7}  {rule}", severity.name());
    }
    text
}

fn with_snippet(one: &Reported) -> String {
    let Reported { excerpt, path, start, .. } = one;
    let level = match one.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info | Severity::Hint => Level::INFO,
    };
    let path = printable(path);
    let group = Group::with_title(
        level.primary_title(printable(&one.message)).id(one.fingerprint.rule.name),
    );
    let group = match excerpt.as_deref() {
        Some((lines, span)) => group.element(
            Snippet::source(lines)
                .line_start(start.line)
                .path(path)
                .annotation(AnnotationKind::Primary.span(span.range())),
        ),
        None => group.element(Origin::path(path).line(start.line).char_column(start.column)),
    };
    let fix = one.fix.iter().map(|fix| {
        let label = if fix.safe { "fix" } else { "unsafe fix" };
        Level::HELP.with_name(label).message(printable(&fix.title))
    });
    Renderer::styled().render(&[group.elements(fix)])
}

/// The first lines of `span` with `\n` between them, and what is left of it there.
pub(super) fn excerpt(text: &str, span: Span) -> Option<(String, Span)> {
    let window = text.floor_char_boundary(span.start.saturating_sub(SNIPPET_BYTES));
    let first = line_at(
        &text[window..text.floor_char_boundary(span.start + SNIPPET_BYTES)],
        span.start - window,
    )
    .shifted(window);
    let (mut shown, mut end) = (String::new(), 0);
    for line in lines(&text[first.start..text.floor_char_boundary(first.start + SNIPPET_BYTES + 4)])
        .take(SNIPPET_LINES)
    {
        let at = Span::of(text, line);
        if at.start > first.start && at.start >= span.end {
            break;
        }
        end = shown.len() + span.end.min(at.end) - at.start;
        shown.extend([line, "\n"]);
    }
    let is_drawable = (1..=SNIPPET_BYTES).contains(&shown.len()) && !shown.contains('\0');
    is_drawable.then(|| spelt_out(&shown, Span::new((span.start - first.start).min(end), end)))
}

/// The lines with nothing in them that could steer a terminal, and where `span` is then.
fn spelt_out(lines: &str, span: Span) -> (String, Span) {
    let [before, marked, after] =
        [&lines[..span.start], &lines[span], &lines[span.end..]].map(|part| {
            let pieces = part.split_inclusive(['\n', '\t']).flat_map(|piece| {
                let text = piece.trim_end_matches(['\n', '\t']);
                [printable(text), piece[text.len()..].into()]
            });
            pieces.collect::<String>()
        });
    let span = Span::at(before.len(), marked.len());
    (before + &marked + &after, span)
}
