//! The report for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::Report;
use super::outline::{Entry, Part};
use crate::cli::output::{BOLD, DIM, paint};
use crate::impact::Direction;
use crate::syntax::text::printable;

pub(super) fn render(report: &Report<'_>) -> String {
    let mut text = if report.is_empty() {
        printable(&report.if_empty).into_owned()
    } else {
        paint(BOLD, printable(&report.title))
    } + "\n";
    text.extend(report.parts().iter().map(part));
    if let Some((table, units)) = report.startup_table() {
        let heading = paint(BOLD, "Start-up tokens");
        _ = writeln!(text, "\n{heading}\n{}{}", table.text(), paint(DIM, printable(&units)));
    }
    text.extend(report.findings_part().iter().map(part));
    text.extend(report.caveat.map(|caveat| format!("\n{caveat}\n")));
    text
}

fn part(Part { title, entries }: &Part) -> String {
    let mut text = format!("\n{}\n", paint(BOLD, title));
    for Entry { direction, noun, name, detail, facts, lines } in entries {
        let sign = match direction {
            Some(Direction::Added) => "+",
            Some(Direction::Removed) => "-",
            Some(Direction::Changed) => "~",
            None => "!",
        };
        _ = write!(text, "{} {noun}", paint(colour(sign), sign));
        if !name.is_empty() {
            _ = write!(text, " {}", paint(BOLD, printable(name)));
        }
        _ = writeln!(text, "{}{}", if detail.is_empty() { "" } else { ": " }, printable(detail));
        if !facts.is_empty() {
            _ = writeln!(
                text,
                "    {}",
                paint(DIM, printable(&facts.join(" · ").replace('`', "")))
            );
        }
        for line in lines {
            _ = writeln!(
                text,
                "    {}",
                paint(colour(line), printable(&line.replace('\t', "    ")))
            );
        }
    }
    text
}

fn colour(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        Some('~') => AnsiColor::Yellow.on_default(),
        _ => Style::new(),
    }
}
