//! The map of what is paid for on demand.

use std::fmt::Write;

use super::treemap::{Rectangle, layout};
use super::{Page, escape};
use crate::cost::percent;
use crate::syntax::text::counted;

/// The map's proportions, which the style sheet keeps.
const MAP: Rectangle = Rectangle { x: 0.0, y: 0.0, width: 100.0, height: 50.0 };
/// Smaller files share one tile.
const MAX_TILES: usize = 100;

impl Page<'_> {
    pub(super) fn tiles(&self) -> String {
        let files = self.report.files().filter(|file| file.on_demand.count > 0);
        let mut items: Vec<_> =
            files.map(|file| (file.name.clone(), file.on_demand.count, Some(&file.path))).collect();
        items.sort_by_key(|&(_, tokens, _)| std::cmp::Reverse(tokens));
        if items.len() > MAX_TILES {
            let small = items.split_off(MAX_TILES - 1);
            let tokens = small.iter().map(|(_, tokens, _)| tokens).sum();
            items.push((counted(small.len(), "smaller file"), tokens, None));
            items.sort_by_key(|&(_, tokens, _)| std::cmp::Reverse(tokens));
        }
        let weights: Vec<f64> = items.iter().map(|&(_, tokens, _)| percent(tokens, 100)).collect();
        let mut html = String::new();
        for ((name, tokens, path), tile) in items.iter().zip(layout(&weights, MAP)) {
            let (name, tokens) = (escape(name), self.report.tokenizer.show(*tokens));
            let href = path.map(|path| format!(" href=\"{}\"", escape(&(self.address)(path))));
            let [top, height] = [tile.y, tile.height].map(|length| 100.0 * length / MAP.height);
            _ = writeln!(
                html,
                "<a{} title=\"{name}: {tokens} tokens\" style=\"left:{:.2}%;top:{top:.2}%;\
                 width:{:.2}%;height:{height:.2}%\"><span><b>{name}</b>{tokens}</span></a>",
                href.unwrap_or_default(),
                tile.x,
                tile.width
            );
        }
        if html.is_empty() { html } else { format!("<div class=\"map\">\n{html}</div>\n") }
    }
}
