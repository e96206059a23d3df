//! The report as Markdown that fits a comment on a pull request.

use std::fmt::Write;

use super::Report;
use super::outline::{Entry, Part};
use crate::syntax::text::{
    capitalized, code_span, counted, fenced_as, markdown_sentence, printable,
};

/// GitHub takes 65,536 characters. This is in bytes, and leaves room for the sentences on what is
/// left out.
const ROOM: usize = 63_000;
/// What the start-up table and the findings may each take of that, however long the rest is.
const SHARE: usize = 12_000;
/// In characters, so that no single line uses up the room.
const LONGEST: usize = 1000;

pub(super) fn render(report: &Report<'_>) -> String {
    let (mark, opening) =
        if report.is_empty() { ("", &report.if_empty) } else { ("## ", &report.title) };
    let mut text = format!("{mark}{}\n", markdown_sentence(&shortened(opening)));
    let mut end = String::new();
    if let Some((table, units)) = report.startup_table() {
        let table = table.markdown();
        let rows = table.split_inclusive('\n').map(str::to_owned).collect();
        end += &within(SHARE, "Start-up tokens", rows, "more row");
        _ = writeln!(end, "\n{}", markdown_sentence(&shortened(&units)));
    }
    end.extend(report.findings_part().map(|findings| part(SHARE, &findings)));
    end.extend(report.caveat.map(|caveat| format!("\n{caveat}\n")));
    for one in report.parts() {
        text += &part(ROOM.saturating_sub(text.len() + end.len()), &one);
    }
    text + &end
}

fn part(room: usize, Part { title, entries }: &Part) -> String {
    let with_lines: Vec<String> = entries.iter().map(|it| entry(it, &it.lines)).collect();
    let fits = with_lines.iter().map(String::len).sum::<usize>() <= room / 2;
    // An entry matters more than the changed lines of another.
    let items = if fits { with_lines } else { entries.iter().map(|it| entry(it, &[])).collect() };
    within(room, title, items, "more item")
}

/// A section with as many of `items` as fit, and the number of the others.
fn within(room: usize, title: &str, items: Vec<String>, noun: &str) -> String {
    let (mut text, mut left) = (format!("\n### {title}\n\n"), items.len());
    for item in items {
        if text.len() + item.len() > room {
            _ = writeln!(text, "\nLeft out for length: {}.", counted(left, noun));
            break;
        }
        text += &item;
        left -= 1;
    }
    text
}

fn entry(Entry { direction, noun, name, detail, facts, .. }: &Entry, lines: &[String]) -> String {
    let mut text = match direction {
        Some(direction) => format!("- **{}** {noun}", capitalized(direction.id())),
        None => format!("- **{}**", capitalized(noun)),
    };
    if !name.is_empty() {
        _ = write!(text, " {}", code_span(&shortened(name)));
    }
    if !detail.is_empty() {
        _ = write!(text, ": {}", markdown_sentence(&shortened(detail)));
    }
    let facts: Vec<String> = facts.iter().map(|fact| markdown_sentence(&shortened(fact))).collect();
    if !facts.is_empty() {
        _ = write!(text, " ({})", facts.join("; "));
    }
    text.push('\n');
    if !lines.is_empty() {
        let shown = lines
            .iter()
            .map(|line| printable(&shortened(&line.replace('\t', "    "))).into_owned());
        let block = fenced_as("diff", &shown.collect::<Vec<_>>().join("\n"));
        block.lines().for_each(|line| _ = writeln!(text, "  {line}"));
    }
    text
}

fn shortened(text: &str) -> String {
    let Some((cut, _)) = text.char_indices().nth(LONGEST) else { return text.to_owned() };
    let (kept, left) = text.split_at(cut);
    let closer = if kept.matches('`').count() % 2 == 1 { "`" } else { "" };
    format!("{kept}{closer}… and {}", counted(left.chars().count(), "more character"))
}
