//! Tables for a terminal and for Markdown.

use unicode_width::UnicodeWidthStr;

use super::output::{BOLD, DIM, paint};
use crate::syntax::text::{escape_markdown, printable};

/// Longer cells push their row out, so that one odd name does not widen every row.
const WIDEST_COLUMN: usize = 60;

pub(super) struct Table {
    /// Whether each column is aligned right.
    numeric: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` is aligned right, with its column.
    pub(super) fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Table {
        let (numeric, headings) = headings
            .into_iter()
            .map(|text| (text.starts_with('>'), text.trim_start_matches('>').to_owned()))
            .unzip();
        Table { numeric, rows: vec![headings] }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell).into_owned()).collect());
    }

    /// A line across all columns.
    pub(super) fn heading(&mut self, text: &str) {
        self.row([text.to_owned()]);
    }

    pub(super) fn text(&self) -> String {
        let widest = |column: usize| {
            self.rows
                .iter()
                .filter(|row| row.len() > 1)
                .filter_map(|row| row.get(column))
                .map(|cell| cell.width())
                .max()
        };
        let widths: Vec<usize> = (0..self.numeric.len())
            .map(|column| widest(column).unwrap_or(0).min(WIDEST_COLUMN))
            .collect();
        let mut text = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let padded =
                row.iter().zip(&widths).zip(&self.numeric).map(|((cell, width), &numeric)| {
                    let padding = " ".repeat(width.saturating_sub(cell.width()));
                    if numeric { padding + cell } else { format!("{cell}{padding}") }
                });
            let line = padded.collect::<Vec<_>>().join("  ");
            text += &match (index, row.len()) {
                (0, _) => paint(BOLD, line.trim_end()),
                (_, 1) => paint(DIM, line.trim_end()),
                _ => line.trim_end().to_owned(),
            };
            text.push('\n');
        }
        text
    }

    pub(super) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut lines: Vec<String> = self
            .rows
            .iter()
            .map(|row| line(row.iter().map(|cell| escape_markdown(cell)).collect()))
            .collect();
        lines.insert(
            1,
            line(
                self.numeric
                    .iter()
                    .map(|&numeric| if numeric { "---:" } else { "---" }.to_owned())
                    .collect(),
            ),
        );
        lines.concat()
    }
}
