//! The last few instruction texts, parsed. The root's file is read for each agent in each folder,
//! and again in each layout that `sync` tries, so no snapshot can keep it.

use std::cell::RefCell;
use std::rc::Rc;

use crate::syntax::Markdown;

const MOST_TEXTS: usize = 8;
const MOST_BYTES: usize = 256 << 10;

thread_local! {
    /// The one that was last asked for comes last.
    static RECENT: RefCell<Vec<(Box<str>, Rc<Markdown>)>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn markdown(text: &str) -> Rc<Markdown> {
    let parse = || Rc::new(Markdown::parse(text, 0));
    if text.len() > MOST_BYTES {
        return parse();
    }
    RECENT.with_borrow_mut(|recent| {
        let known = recent.iter().position(|(other, _)| **other == *text);
        let entry = known.map_or_else(|| (text.into(), parse()), |at| recent.remove(at));
        let markdown = Rc::clone(&entry.1);
        recent.push(entry);
        if recent.len() > MOST_TEXTS {
            recent.remove(0);
        }
        markdown
    })
}

#[cfg(test)]
mod tests {
    use super::{MOST_TEXTS, Markdown, markdown};

    #[test]
    fn a_kept_text_gives_what_a_new_parse_does() {
        for number in (0..3 * MOST_TEXTS).chain((0..3 * MOST_TEXTS).rev()) {
            let text = format!("{}`code`{}", "a".repeat(number), "b".repeat(50 - number));
            let spans =
                |it: &Markdown| it.code_spans.iter().map(|code| code.span).collect::<Vec<_>>();
            assert_eq!(spans(&markdown(&text)), spans(&Markdown::parse(&text, 0)));
        }
    }
}
