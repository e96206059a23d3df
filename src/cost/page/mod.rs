//! The cost report as one page that needs no script and no other file.

mod charts;
mod tiles;
mod treemap;

use std::fmt::Write;
use std::path::Path;

use super::{Report, Tokens, Viewpoint};
use crate::syntax::text::{counted, printable};
use crate::vfs::paths::{name_of, relative};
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
    let on_demand: Tokens = report.files().map(|file| file.on_demand).sum();
    format!(
        include_str!("page.html"),
        title = format!("Token cost of {}", escape(&viewpoint.name())),
        style = include_str!("page.css"),
        skills = counted(report.skills.len(), "skill"),
        tokenizer = escape(report.tokenizer.name()),
        menu = report.show(report.menu),
        folders = page.folders(),
        charts = page.charts(),
        plugins = page.plugins(),
        on_demand = report.show(on_demand),
        map = page.tiles(),
        files = page.files(),
    )
}

impl Page<'_> {
    fn folders(&self) -> String {
        let agents = self.report.startups.iter().map(|startups| startups.agent.to_string());
        let rows = self.report.folder_rows(self.viewpoint.folder);
        let rows = rows.into_iter().map(|(name, counts)| (escape(&name), self.counts(counts)));
        table("Started in", agents, rows)
    }

    fn plugins(&self) -> String {
        if self.report.plugins.is_empty() {
            return String::new();
        }
        let rows = self.report.plugins.iter().map(|cost| {
            let cells =
                vec![self.report.tokenizer.show(cost.startup.count), escape(&cost.remark())];
            (escape(&cost.plugin.name), cells)
        });
        "<h2>Plugins</h2>\n<p>What a user who installs one pays on every turn.</p>\n".to_owned()
            + &table("Plugin", ["Start-up", "Not counted"].map(str::to_owned), rows)
    }

    fn files(&self) -> String {
        let rows = self.report.files().map(|file| {
            let name = if file.kind == Kind::Skill { &file.name } else { name_of(&file.path) };
            let path = escape(&relative(&file.path, self.viewpoint.folder));
            let counts = [file.always.count, file.on_demand.count, file.resources];
            (format!("{}<small>{path}</small>", self.link(&file.path, name)), self.counts(counts))
        });
        table("File", ["Start-up", "On use", "Bundled"].map(str::to_owned), rows)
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
