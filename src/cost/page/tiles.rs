//! The map of what is paid for on demand.

use std::fmt::Write;

use super::treemap::{Rectangle, layout};
use super::{Page, escape};
use crate::cost::percent;
use crate::syntax::text::counted;

/// The map's proportions, which the style sheet keeps.
const MAP: Rectangle = Rectangle { x: 0.0, y: 0.0, width: 100.0, height: 50.0 };
/// More tiles, or one with a smaller percentage of the map, would have no room for a label.
const MAX_TILES: usize = 24;
const LEAST_PERCENT: f64 = 1.5;

impl Page<'_> {
    pub(super) fn tiles(&self) -> String {
        let files = self.report.files().filter(|file| file.on_demand.count > 0);
        let mut items: Vec<_> =
            files.map(|file| (file.name.clone(), file.on_demand.count, &file.path)).collect();
        items.sort_by_key(|&(_, tokens, _)| std::cmp::Reverse(tokens));
        let (count, all) = (items.len(), items.iter().map(|&(_, tokens, _)| tokens).sum());
        let mut shown = 0;
        let has_room = |&&(_, tokens, _): &&(String, usize, _)| {
            let is_large = percent(tokens, shown + tokens) >= LEAST_PERCENT;
            shown += if is_large { tokens } else { 0 };
            is_large
        };
        let kept = items.iter().take(MAX_TILES).take_while(has_room).count();
        items.truncate(kept);
        let weights: Vec<f64> = items.iter().map(|&(_, tokens, _)| percent(tokens, 100)).collect();
        let mut html = String::new();
        for ((name, tokens, path), tile) in items.iter().zip(layout(&weights, MAP)) {
            let (name, tokens) = (escape(name), self.report.tokenizer.show(*tokens));
            let href = escape(&(self.address)(path));
            let [top, height] = [tile.y, tile.height].map(|length| 100.0 * length / MAP.height);
            _ = writeln!(
                html,
                "<a href=\"{href}\" title=\"{name}: {tokens} tokens\" style=\"left:{:.2}%;top:{top:.2}%;\
                 width:{:.2}%;height:{height:.2}%\"><span><b>{name}</b>{tokens}</span></a>",
                tile.x, tile.width
            );
        }
        let caption = (kept < count).then(|| {
            let (files, share) = (counted(count, "file"), percent(shown, all));
            format!("<p>The map has the largest {kept} of {files}, with {share:.0}% of those tokens.</p>\n")
        });
        if html.is_empty() {
            html
        } else {
            format!("{}<div class=\"map\">\n{html}</div>\n", caption.unwrap_or_default())
        }
    }
}
