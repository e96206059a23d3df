//! The cost report as one page that needs no script and no other file.

mod budgets;
mod charts;
mod tiles;
mod treemap;

use std::fmt::Write;
use std::path::Path;

use super::{Report, Tokens, Viewpoint, percent};
use crate::agents::LoadPlan;
use crate::syntax::text::{counted, printable};
use crate::vfs::paths::name_of;
use crate::workspace::Kind;

struct Page<'a> {
    viewpoint: &'a Viewpoint<'a>,
    report: &'a Report,
    address: &'a dyn Fn(&Path) -> String,
}

/// `address` says where a link to a file leads.
pub(crate) fn page(
    viewpoint: &Viewpoint<'_>,
    report: &Report,
    address: &dyn Fn(&Path) -> String,
) -> String {
    let page = Page { viewpoint, report, address };
    let plans: Vec<LoadPlan> =
        report.agents().models().map(|(agent, model)| viewpoint.plan(agent, model)).collect();
    let on_demand: Tokens = report.files().map(|file| file.on_demand).sum();
    format!(
        include_str!("page.html"),
        title = format!("Token cost of {}", escape(&viewpoint.name())),
        style = include_str!("page.css"),
        units = escape(&report.units(viewpoint.project)),
        sources = if viewpoint.counts_home() {
            "the project and your home folder add"
        } else {
            "the project adds"
        },
        folders = page.folders(),
        charts = page.charts(&plans),
        budgets = page.budgets(&plans),
        skills = counted(report.skills.len(), "skill"),
        plugins = page.plugins(),
        on_demand = report.tokenizer.show(on_demand.count),
        map = page.tiles(),
        files = page.files(),
    )
}

impl Page<'_> {
    fn folders(&self) -> String {
        let agents = self.report.startups.iter().map(|startups| startups.agent.to_string());
        let rows = self.report.folder_rows(&self.viewpoint.project.root);
        // The charts have the figures of a single row.
        if rows.len() == 1 {
            return String::new();
        }
        let rows = rows.into_iter().map(|(name, counts)| (escape(&name), counts));
        format!("<h2>By folder</h2>\n{}", table("Started in", agents, rows))
    }

    fn plugins(&self) -> String {
        if self.report.plugins.is_empty() {
            return String::new();
        }
        let rows = self.report.plugins.iter().map(|cost| {
            let cells = vec![cost.tokenizer.show(cost.startup), escape(&cost.remark())];
            (escape(&cost.plugin.name), cells)
        });
        "<h2>Plugins</h2>\n<p>What a user who installs one pays on every turn.</p>\n".to_owned()
            + &table("Plugin", ["Start-up", "Not counted"].map(str::to_owned), rows)
    }

    fn files(&self) -> String {
        let rows = self.report.files().map(|file| {
            let name = if file.kind == Kind::Skill { &file.name } else { name_of(&file.path) };
            let path = escape(&self.viewpoint.show(&file.path));
            let counts = [file.always.count, file.on_demand.count, file.resources];
            (format!("{}<small>{path}</small>", self.link(&file.path, name)), self.counts(counts))
        });
        table("File", ["Every turn", "On use", "Bundled"].map(str::to_owned), rows)
    }

    fn counts(&self, counts: impl IntoIterator<Item = usize>) -> Vec<String> {
        counts.into_iter().map(|count| self.report.tokenizer.show(count)).collect()
    }

    fn link(&self, path: &Path, text: &str) -> String {
        format!("<a href=\"{}\">{}</a>", escape(&(self.address)(path)), escape(text))
    }
}

/// Each row is a name and its figures, as HTML.
fn table(
    subject: &str,
    columns: impl IntoIterator<Item = String>,
    rows: impl Iterator<Item = (String, Vec<String>)>,
) -> String {
    let columns: Vec<String> = columns.into_iter().collect();
    let mut html = format!("<table>\n<tr><th>{subject}<th>{}</tr>\n", columns.join("<th>"));
    for (name, cells) in rows {
        _ = writeln!(html, "<tr><td>{name}<td>{}</tr>", cells.join("<td>"));
    }
    html + "</table>\n"
}

fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn row(label: &str, bar: &str, figure: &str) -> String {
    format!("<div class=\"row\"><span>{label}</span>{bar}<span>{figure}</span></div>\n")
}

/// Parts in a row, by their class, with a mark at `limit`. The full width is `scale`.
fn bar(parts: &[(&str, usize)], limit: Option<usize>, scale: usize) -> String {
    let mut html = "<div class=\"bar\">".to_owned();
    for &(class, size) in parts.iter().filter(|&&(_, size)| size > 0) {
        _ = write!(html, "<i class=\"{class}\" style=\"width:{:.2}%\"></i>", percent(size, scale));
    }
    if let Some(limit) = limit {
        _ = write!(html, "<u style=\"left:{:.2}%\"></u>", percent(limit, scale));
    }
    html + "</div>"
}
