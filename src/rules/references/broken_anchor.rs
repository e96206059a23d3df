use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MOST_SUGGESTIONS;
use crate::references::{Tier, is_template};
use crate::rules::prelude::*;
use crate::syntax::occurrences;
use crate::vfs::paths::{Key, is_markdown, key, name_of};

rule! {
    /// A link leads to a heading that does not exist.
    ///
    /// The model is sent to a section that has been renamed or removed, and has to guess. It is
    /// info in a table of contents, and where a heading has the same words and a few more or fewer.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    /// -See [testing](#tests).
    /// +See [testing](#testing).
    ///
    ///  ## Testing
    /// ```
    "broken-anchor", Warning, Check::File(Stage::Body, check)
}

const LONGEST_ANCHOR: usize = 200;
/// How many of a file's headings a wrong anchor is compared with.
const MOST_HEADINGS: usize = 500;

#[derive(PartialEq)]
struct Anchors {
    slugs: Vec<String>,
    /// Only letters and digits, since a model finds a heading whatever its punctuation.
    loose: FxHashSet<String>,
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let mut by_file: FxHashMap<&Key, Option<Arc<Anchors>>> = FxHashMap::default();
    let is_template = LazyCell::new(|| is_template(project, document));
    let mut reported = 0;
    for link in
        document.links(project).iter().filter(|link| link.exists && is_markdown(&link.target))
    {
        let Some(anchor) =
            link.anchor.as_ref().filter(|anchor| names_a_heading(&anchor.name) && !*is_template)
        else {
            continue;
        };
        let anchors = by_file.entry(key(&link.target)).or_insert_with(|| {
            if link.target == document.path {
                Some(Arc::new(Anchors::of(document)))
            } else {
                // Every skill of a library may link into one large page.
                project.cached_for(&link.target, |project, path| {
                    Some(Arc::new(Anchors::of(&project.any_document(path).ok()?)))
                })
            }
        });
        let Some(anchors) =
            anchors.as_ref().filter(|anchors| !anchors.loose.contains(&loose(&anchor.name)))
        else {
            continue;
        };
        reported += 1;
        let meant = (reported < MOST_SUGGESTIONS).then(|| anchors.closest(&anchor.name)).flatten();
        let advice = meant.map_or_else(
            || "Correct the link.".to_owned(),
            |meant| format!("Did you mean `#{meant}`?"),
        );
        let file = if link.target == document.path { "this file" } else { name_of(&link.target) };
        let is_in_contents = link.target == document.path
            && document
                .markdown()
                .passage_at(link.whole.start)
                .is_some_and(|it| it.span == link.whole);
        let is_harmless = is_in_contents || anchors.has_nearly(&anchor.name);
        let effect =
            if is_harmless { "the link is dead" } else { "the model cannot find that section" };
        let written = excerpt(&anchor.name, 80);
        let message = format!("There is no heading `#{written}` in {file}, so {effect}. {advice}");
        let fix = meant.map(|meant| Fix::change_to(anchor.span, meant).safe_if(false));
        let tier = if is_harmless { Tier::Likely } else { Tier::Syntax };
        checker.report_reference(anchor.span, tier, message).fix(fix);
    }
}

impl Anchors {
    fn of(document: &Document) -> Anchors {
        let text = document.text();
        let slugs: Vec<String> = document.markdown().anchors().map(|(slug, _)| slug).collect();
        let explicit =
            ["id=", "name=", "{#"].into_iter().flat_map(|opener| occurrences(text, opener));
        let explicit = explicit.filter_map(|opener| {
            let rest = &text[opener.end..text.floor_char_boundary(opener.end + LONGEST_ANCHOR)];
            rest.trim_start_matches(['"', '\'']).split(['"', '\'', '}', '>', ' ', '\n']).next()
        });
        // The model reads the text, and so finds a heading that a stray fence has turned into code.
        let blocks = document.markdown().code_blocks.iter().filter(|block| block.is_prose());
        let fenced = blocks.flat_map(|block| lines(&text[block.content]));
        let fenced = fenced.filter(|line| line.starts_with("##"));
        let loose =
            slugs.iter().map(String::as_str).chain(explicit).chain(fenced).map(loose).collect();
        Anchors { slugs, loose }
    }

    /// Whether a heading starts or ends with all of `name`, or the other way round.
    fn has_nearly(&self, name: &str) -> bool {
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'))
                || long.strip_suffix(short).is_some_and(|rest| rest.ends_with('-'))
        };
        let name = name.to_lowercase();
        let is_it =
            |slug: &String| extends(slug, &name) || slug.contains('-') && extends(&name, slug);
        self.slugs.iter().take(MOST_HEADINGS).any(is_it)
    }

    fn closest(&self, name: &str) -> Option<&str> {
        let scored = self
            .slugs
            .iter()
            .take(MOST_HEADINGS)
            .filter(|slug| slug.len().max(name.len()) < LONGEST_ANCHOR)
            .map(|slug| (strsim::sorensen_dice(name, slug), slug.as_str()));
        scored
            .filter(|&(score, _)| score >= 0.6)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, slug)| slug)
    }
}

fn loose(anchor: &str) -> String {
    let mut loose = String::with_capacity(anchor.len());
    for c in anchor.trim_start_matches("user-content-").chars() {
        match c {
            'a'..='z' => loose.push(c),
            _ if c.is_alphanumeric() => loose.extend(c.to_lowercase()),
            _ => {}
        }
    }
    loose
}

/// Not `#`, `#top` or a line such as `#L10`.
fn names_a_heading(anchor: &str) -> bool {
    let is_line =
        anchor.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    !is_line && !matches!(anchor, "" | "top") && !anchor.contains(['{', '<', '$', ':'])
}
