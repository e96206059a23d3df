//! The places where a text says that a word names a skill, a command or a subagent, and the tier of
//! each name that nothing has.

use super::change::Earlier;
use super::mentions::{self, preloaded};
use super::{ResolveContext, Tier, is_placeholder};
use crate::agents::{SKILL_FILE, Targets, spec};
use crate::syntax::words::is_name_character;
use crate::syntax::{Span, line_at, lines, occurrences};
use crate::workspace::{Document, Project};

/// How much of a line around a name is read.
const CONTEXT: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// After the own plugin's prefix, as a command or the argument of a tool.
    Invoked,
    /// `plugin:name`, as modules, users and labels are written too.
    Prefixed,
    /// `skills/name/SKILL.md`, where that folder is this project's.
    Path,
    /// Called a skill in so many words, or listed among skills.
    Named,
    /// `/name` or `$name`, which many other things look like too.
    Sigil,
}

/// The names that no skill, command or subagent has, in order.
pub(crate) fn unknown(project: &Project, document: &Document) -> Vec<(Span, Tier)> {
    let (text, context) = (document.text(), ResolveContext::of(project, document));
    let is_unknown = |span: Span| {
        !project.index.has_name(&text[span]) && !Targets::ALL.have_command(&text[span])
    };
    let found = find(project, document).into_iter().filter(|&(span, _)| is_unknown(span));
    let mut unknown = removed(project, document);
    unknown.extend(found.filter_map(|(span, syntax)| Some((span, tier(&context, span, syntax)?))));
    unknown.retain(|&(span, _)| !context.is_sample(span));
    unknown.sort_by_key(|&(span, _)| span);
    unknown.dedup_by_key(|&mut (span, _)| span);
    // A path that is gone is reported as one, with its new place.
    let paths = document.removed_files(project);
    unknown.retain(|(span, _)| {
        paths
            .get(paths.partition_point(|to| to.span.end <= span.start))
            .is_none_or(|to| span.start < to.span.start)
    });
    unknown
}

/// The values of `subagent_type`, the argument by which a tool is told which subagent to start.
pub(crate) fn subagent_types(document: &Document) -> impl Iterator<Item = Span> {
    let text = document.text();
    occurrences(text, "subagent_type").filter_map(move |key| {
        let rest = text[key.end..]
            .trim_start_matches(['"', '\'', '`', '*', ' '])
            .strip_prefix([':', '='])?;
        let name = name_after(
            text,
            text.len() - rest.trim_start_matches(['"', '\'', '`', '*', ' ']).len(),
        );
        (is_name(&text[name]) && !text[name.end..].starts_with(':')).then_some(name)
    })
}

/// Whether the name at `span` is given as a subagent's, with or without a prefix.
pub(crate) fn is_subagent_type(text: &str, span: Span) -> bool {
    let (before, _) = span.neighbours(text, CONTEXT);
    before
        .rsplit_once("subagent_type")
        .is_some_and(|(_, between)| between.split_whitespace().nth(2).is_none())
}

fn tier(context: &ResolveContext<'_>, name: Span, syntax: Syntax) -> Option<Tier> {
    let ResolveContext { project, document, .. } = *context;
    let written = &document.text()[name];
    // Most names end here, before the Markdown is needed.
    if matches!(syntax, Syntax::Sigil | Syntax::Named) {
        project
            .index
            .similar_name(written, syntax == Syntax::Named)
            .filter(|it| !are_siblings(written, it))?;
    }
    let markdown = document.markdown();
    let is_in_block =
        markdown.code_block_at(name.start).is_some() && !is_subagent_type(document.text(), name);
    let step = || {
        let steps = context.steps();
        steps.get(steps.partition_point(|step| step.span.end <= name.start))
    };
    let noun = document.text()[name.end..].trim_start_matches(['`', '*']);
    let is_called_one =
        [" skill", " command", " agent", " subagent"].iter().any(|it| noun.starts_with(it));
    match syntax {
        _ if markdown.destination_at(name.start).is_some() => None,
        Syntax::Invoked => Some(Tier::Syntax),
        _ if is_in_block => None,
        // An argument of a program, as in `npm run kit:build`.
        Syntax::Prefixed
            if step().is_some_and(|step| {
                step.span.contains(name.start)
                    && !step.words.first().is_some_and(|it| it.contains(name.start))
            }) =>
        {
            None
        }
        Syntax::Prefixed if written.contains('-') || is_called_one => Some(Tier::Syntax),
        _ => Some(Tier::Likely),
    }
}

/// The mentions of what the base had under a name that nothing has now.
fn removed(project: &Project, document: &Document) -> Vec<(Span, Tier)> {
    let Some(base) = project.base.as_deref().filter(|base| !base.lost_names.is_empty()) else {
        return Vec::new();
    };
    let Some(earlier) = Earlier::of(project, document) else { return Vec::new() };
    let (then, text) = (&earlier.document, earlier.document.text());
    let marked = find(earlier.project, then).into_iter().filter(|&(span, syntax)| {
        // One word after a slash is as often a page or a folder.
        syntax != Syntax::Sigil
            || text[span].contains('-')
            || earlier.project.index.skills_named(&text[span]).is_empty()
    });
    let mentioned = mentions::within(earlier.project, then, Span::at(0, text.len()));
    let own = then.field("name").map(|entry| entry.value.span).unwrap_or_default();
    let spans = marked.map(|(span, _)| span).chain(mentioned.into_iter().map(|(span, _)| span));
    let lost =
        spans.filter(|&span| base.lost_names.contains(&text[span]) && !own.contains(span.start));
    lost.filter_map(|span| Some((earlier.span_now(span)?, Tier::Change))).collect()
}

fn find(project: &Project, document: &Document) -> Vec<(Span, Syntax)> {
    let text = document.text();
    let mut found: Vec<(Span, Syntax)> = with_plugin_prefix(project, document).collect();
    found.extend(in_paths(project, document).map(|span| (span, Syntax::Path)));
    let named = preloaded(document).into_iter().chain(subagent_types(document));
    let named = named.chain(called_skills(document)).chain(under_skills_heading(document));
    found.extend(named.map(|span| (span, Syntax::Named)));
    found.extend(with_sigil(document).map(|span| (span, Syntax::Sigil)));
    found.retain(|&(span, _)| is_name(&text[span]) && !is_placeholder(&text[span]));
    found.sort_by_key(|&(span, _)| span);
    found.dedup_by_key(|&mut (span, _)| span);
    found
}

/// Such as `search-index` and `search-query`, which are alike only in their family's name.
pub(crate) fn are_siblings(a: &str, b: &str) -> bool {
    let own_words = |own: &str, other: &str| {
        own.split('-').filter(|word| other.split('-').all(|it| it != *word)).collect::<String>()
    };
    let (a, b) = (own_words(a, b), own_words(b, a));
    !a.is_empty() && !b.is_empty() && strsim::normalized_damerau_levenshtein(&a, &b) <= 0.5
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
        let before = &text[..prefix.start];
        // After a longer path it is an image and its tag.
        let is_invoked =
            before.strip_suffix('/').is_some_and(|it| !it.ends_with(is_name_character))
                || before.trim_end_matches(['"', '\'']).ends_with("Skill(")
                || is_subagent_type(text, name);
        let syntax = if is_invoked { Syntax::Invoked } else { Syntax::Prefixed };
        (!runs_on && !is_declared).then_some((name, syntax))
    })
}

fn in_paths<'a>(project: &'a Project, document: &'a Document) -> impl Iterator<Item = Span> + 'a {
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
