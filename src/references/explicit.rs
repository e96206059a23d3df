//! The places where a text says that a word is a skill's name, whether or not that skill exists.

use super::mentions::preloaded;
use super::namesakes::{is_among_pages, is_invoked, is_program, is_web_path};
use super::wording::{Sentence, Stance};
use super::{Evidence, ResolveContext, is_placeholder};
use crate::agents::{SKILL_FILE, spec};
use crate::syntax::words::is_name_character;
use crate::syntax::{Span, line_at, lines, occurrences};
use crate::workspace::{Document, Project};

/// How much of a line around a name is read.
const CONTEXT: usize = 200;
const INVOKING: [&str; 9] =
    ["skill", "skills", "command", "agent", "subagent", "subagent_type", "invoke", "run", "load"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// With the path of this project's own skills, or as a command with the plugin's prefix.
    Own,
    /// `plugin:name`, as modules, users and labels are written too.
    Prefixed,
    /// Called a skill in so many words, or listed among skills.
    Named,
    /// `/name` or `$name`, which many other things look like too.
    Sigil,
}

pub(crate) fn find(project: &Project, document: &Document) -> Vec<(Span, Syntax)> {
    let mut found: Vec<(Span, Syntax)> =
        preloaded(document).into_iter().map(|span| (span, Syntax::Named)).collect();
    found.extend(with_plugin_prefix(project, document));
    found.extend(in_paths(project, document).map(|span| (span, Syntax::Own)));
    found.extend(
        called_skills(document)
            .chain(under_skills_heading(document))
            .map(|span| (span, Syntax::Named)),
    );
    found.extend(with_sigil(document).map(|span| (span, Syntax::Sigil)));
    let text = document.text();
    found.retain(|&(span, _)| {
        is_name(&text[span]) && !is_placeholder(&text[span]) && !text[span].contains("skill-name")
    });
    found.sort_by_key(|&(span, _)| span);
    found.dedup_by_key(|&mut (span, _)| span);
    found
}

/// Weighs the names that no skill has. `known` are those of the document's that one does have.
pub(crate) fn evidence(
    project: &Project,
    document: &Document,
    name: Span,
    syntax: Syntax,
    known: &[Span],
) -> Evidence {
    let text = document.text();
    let is_page = || {
        is_web_path(text, name)
            || !text[name].contains('-')
                && !is_invoked(text, name)
                && is_among_pages(project, text, name)
    };
    let written = &text[name];
    let is_typo = project.index.similar_skill(written, false).is_some();
    let similar =
        (syntax == Syntax::Named).then(|| project.index.similar_skill(written, true)).flatten();
    // Most names end here, before the Markdown is needed.
    if syntax == Syntax::Sigil && !is_typo || syntax == Syntax::Named && similar.is_none() {
        return Evidence::Against;
    }
    let markdown = document.markdown();
    // A link is checked as one.
    if markdown.code_block_at(name.start).is_some()
        || markdown.is_spilt(name.start)
        || markdown.destination_at(name.start).is_some()
        || syntax == Syntax::Sigil && is_page()
        || syntax == Syntax::Prefixed && is_program(document, name)
    {
        return Evidence::Against;
    }
    let sentence = Sentence::around(text, markdown, name);
    let context = ResolveContext::of(project, document);
    let stance = context.stance(&sentence);
    let is_in_body = name.start >= document.body_start();
    let is_written = || {
        let lead = markdown.passage_at(name.start).and_then(|passage| passage.lead);
        let lead = lead.map(|lead| context.stance(&Sentence::of_lead(text, markdown, lead)));
        text[name.end..].starts_with('/') && [Some(stance), lead].contains(&Some(Stance::Writes))
    };
    if is_in_body
        && (matches!(
            stance,
            Stance::Tests | Stance::Denies | Stance::Elsewhere | Stance::Illustrates
        ) || is_written())
    {
        return Evidence::Against;
    }
    let group = |span: &Span| markdown.passage_at(span.start).map(|passage| passage.group);
    let next = known.partition_point(|other| other.start < name.start);
    let has_known_neighbour =
        known[next.saturating_sub(1)..].iter().take(2).any(|other| group(other) == group(&name));
    let is_called_one = written.contains('-') || sentence.has(&INVOKING);
    let is_built_in =
        text[..name.start].trim_end_matches(['`', '*', ' ', '/']).ends_with("built-in");
    let is_plugin = || {
        let own = document.role.plugin.as_deref();
        own.is_some_and(|own| project.files.is_folder(&own.with_file_name(written)))
    };
    // A family of skills often gains or loses a prefix.
    let is_reprefixed =
        |meant: &str| has_prefix_on(meant, written) || has_prefix_on(written, meant);
    // Prose leaves out the family's prefix, and is understood.
    let is_short_for =
        |meant: &str| text[..name.start].ends_with("the ") && has_prefix_on(meant, written);
    // A skill such as `build-wiki` makes one called `wiki`.
    let is_made_here = || {
        let verb = document.folder_name().strip_suffix(written);
        matches!(verb, Some("build-" | "create-" | "generate-" | "make-"))
    };
    match (syntax, similar) {
        (Syntax::Own, _) => Evidence::Proven,
        (Syntax::Prefixed, _) if is_typo || has_known_neighbour || is_called_one => {
            Evidence::Proven
        }
        (Syntax::Named | Syntax::Sigil, _) if is_built_in => Evidence::Against,
        (Syntax::Named, _) if is_plugin() || is_made_here() || sentence.is_about_getting() => {
            Evidence::Against
        }
        (Syntax::Sigil, _) => Evidence::Corroborated,
        (Syntax::Named, Some(meant)) if is_short_for(meant) => Evidence::Shape,
        (Syntax::Named, Some(meant))
            if is_typo || stance == Stance::Uses || has_known_neighbour || is_reprefixed(meant) =>
        {
            Evidence::Corroborated
        }
        (Syntax::Named, Some(_)) => Evidence::Shape,
        _ => Evidence::Against,
    }
}

/// As `shop-stock-count` has on `stock-count`.
fn has_prefix_on(long: &str, short: &str) -> bool {
    short.contains('-') && long.strip_suffix(short).is_some_and(|prefix| prefix.ends_with('-'))
}

fn is_name(word: &str) -> bool {
    (2..=spec::NAME_LIMIT).contains(&word.len())
        && !word.ends_with('-')
        && word.starts_with(char::is_lowercase)
        && word.chars().all(|c| c.is_lowercase() || c.is_ascii_digit() || c == '-')
}

fn name_after(text: &str, start: usize) -> Span {
    Span::new(start, text.len() - text[start..].trim_start_matches(is_name_character).len())
}

fn name_before(text: &str, end: usize) -> Span {
    Span::new(text[..end].trim_end_matches(is_name_character).len(), end)
}

fn with_plugin_prefix<'a>(
    project: &Project,
    document: &'a Document,
) -> impl Iterator<Item = (Span, Syntax)> + 'a {
    let text = document.text();
    let prefix = project
        .plugin_of(document.folder())
        .map(|plugin| project.plugin_name(&plugin) + ":")
        .filter(|prefix| prefix.len() > 1);
    let starts: Vec<Span> = prefix.iter().flat_map(|prefix| occurrences(text, prefix)).collect();
    let is_whole = |prefix: &Span| {
        !text[..prefix.start].trim_end_matches('.').ends_with(|c| c == '@' || is_name_character(c))
            && !["<!--", "//"].iter().any(|mark| text[..prefix.start].trim_end().ends_with(mark))
    };
    let declaration = document.field("name").map(|entry| entry.value.span);
    starts.into_iter().filter(is_whole).filter_map(move |prefix| {
        let name = name_after(text, prefix.end);
        let after = &text[name.end..];
        let runs_on = after.starts_with([':', '*', '{', '<'])
            || after.starts_with('/') && &text[name] == "skills"
            || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        let is_declared = declaration.is_some_and(|own| own.contains(name.start));
        let syntax =
            if text[..prefix.start].ends_with('/') { Syntax::Own } else { Syntax::Prefixed };
        (!runs_on && !is_declared).then_some((name, syntax))
    })
}

/// `name` in `skills/name/SKILL.md`, where the folder above is this project's.
pub(crate) fn in_paths<'a>(
    project: &'a Project,
    document: &'a Document,
) -> impl Iterator<Item = Span> + 'a {
    let text = document.text();
    occurrences(text, SKILL_FILE).filter_map(move |file| {
        let name = name_before(text, text[..file.start].strip_suffix('/')?.len());
        let (before, _) = name.neighbours(text, CONTEXT);
        let parent = before.rsplit(|c: char| c.is_whitespace() || "`(\"'".contains(c)).next()?;
        let is_here = |base: &std::path::Path| {
            project.files.exists(&base.join(parent))
                && !project.files.exists(&base.join(parent).join(&text[name]))
        };
        let is_ours = if parent == "../" {
            is_here(document.folder())
        } else {
            // In a published text, an agent's folder is that of its user.
            parent.ends_with("skills/")
                && !parent.starts_with(['/', '~'])
                && is_here(&project.root)
                && (!parent.starts_with('.')
                    || ResolveContext::of(project, document).is_about_project)
        };
        is_ours.then_some(name)
    })
}

/// "the `name` skill", "the **name** skill" and "the two-words skill".
fn called_skills(document: &Document) -> impl Iterator<Item = Span> {
    let text = document.text();
    occurrences(text, " skill").filter_map(move |Span { start: at, end: after }| {
        let end = text[..at].trim_end_matches(['`', '*']).len();
        let name = name_before(text, end);
        let is_marked = end < at && text[..name.start].ends_with(['`', '*']);
        let is_plain =
            end == at && text[name].contains('-') && text[..name.start].ends_with("the ");
        let is_singular =
            !text[after..].starts_with(is_name_character) && !text[after..].starts_with(" set");
        ((is_marked || is_plain) && is_singular).then_some(name)
    })
}

/// The marked name that opens each item of a list such as "Related skills".
fn under_skills_heading(document: &Document) -> impl Iterator<Item = Span> {
    let text = document.text();
    let ends = occurrences(text, "kills").map(|word| word.end);
    let ends_line =
        move |&end: &usize| text[end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
    let headings =
        ends.filter(ends_line).filter(move |&end| text[line_at(text, end)].starts_with('#'));
    let items =
        headings.flat_map(move |end| lines(&text[end..]).take_while(|line| !line.starts_with('#')));
    items.filter_map(move |line| {
        let item = line.trim_start().strip_prefix(['-', '*', '|'])?.trim_start();
        let name = name_after(
            text,
            Span::of(text, item.strip_prefix("**").or(item.strip_prefix('`'))?).start,
        );
        text[name.end..].starts_with(['`', '*']).then_some(name)
    })
}

fn with_sigil(document: &Document) -> impl Iterator<Item = Span> {
    let (text, from) = (document.text(), document.body_start());
    memchr::memchr2_iter(b'/', b'$', &text.as_bytes()[from..]).map(move |at| from + at).filter_map(
        move |at| {
            if !text[..at].ends_with([' ', '\n', '`', '*', '"']) && at > 0 {
                return None;
            }
            let name = name_after(text, at + 1);
            let mut after = text[name.end..].chars();
            let runs_on = after.next().is_some_and(|next| {
                "/?=".contains(next)
                    || ".:".contains(next) && after.next().is_some_and(char::is_alphanumeric)
            });
            let is_variable = text[at..].starts_with('$') && !text[name].contains('-');
            (!runs_on && !is_variable && name.len() >= 5).then_some(name)
        },
    )
}
