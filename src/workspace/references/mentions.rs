//! Where a text names a skill, and how sure one can be that it means the skill.

use std::path::Path;
use std::sync::Arc;

use super::Form;
use crate::agents::SKILL_FILE;
use crate::syntax::Span;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::{Document, Kind, Project, Skill};

/// How far around a name its context is read, so that a huge line costs no more than a long one.
const CONTEXT: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    /// The skill's own `name` field.
    Declaration,
    Name,
    /// The skill's folder, in a path.
    Folder,
    /// The same letters, but perhaps another thing. It says where they stand.
    Uncertain(&'static str),
}

/// Each place in `document` where `name` stands as a whole word, judged as a mention of `skill`.
pub fn of_skill(
    project: &Project,
    document: &Document,
    skill: &Skill,
    name: &str,
) -> Vec<(Span, Mention)> {
    let text = document.text();
    let spans = text.match_indices(name).map(|(at, _)| Span::at(at, name.len()));
    let whole = spans.filter(|span| {
        !continues(text[..span.start].chars().rev()) && !continues(text[span.end..].chars())
    });
    whole.map(|span| (span, judge(project, document, skill, span))).collect()
}

/// The certain mentions, among the words that meet `range`, of any skill in the project.
pub fn within<'a>(
    project: &'a Project,
    document: &Document,
    range: Span,
) -> Vec<(Span, &'a Arc<Skill>)> {
    let text = document.text();
    let words = words(text, range.whole_lines(text)).filter(|word| word.meets(range));
    let mentioned = |word: Span| {
        let skill = project.index.skill_near(&text[word], &document.path)?;
        (!matches!(judge(project, document, skill, word), Mention::Uncertain(_)))
            .then_some((word, skill))
    };
    words.filter_map(mentioned).collect()
}

/// The runs of characters in `range` that could be a skill's name.
pub fn words(text: &str, range: Span) -> impl Iterator<Item = Span> {
    let runs =
        text[range].split(|c| !is_name_character(c)).map(|word| word.trim_matches(['_', '-']));
    runs.filter(|word| !word.is_empty()).map(|word| Span::of(text, word))
}

/// Scripts that are written without spaces end a word too.
pub fn is_name_character(c: char) -> bool {
    c == '-' || c == '_' || c.is_alphanumeric() && c < '\u{2e80}'
}

/// The items of a subagent's `skills` field.
pub fn preloaded(document: &Document) -> Vec<Span> {
    let text = document.text();
    let field = document
        .field("skills")
        .filter(|_| matches!(document.kind(), Kind::ClaudeSubagent | Kind::CopilotAgent));
    let items = field
        .into_iter()
        .flat_map(|field| field.value.one_or_many())
        .filter(|item| item.text().is_some());
    let names = items.flat_map(|item| {
        text[item.content_span(text)].split(|c: char| c == ',' || c.is_whitespace())
    });
    names.filter(|name| !name.is_empty()).map(|name| Span::of(text, name)).collect()
}

/// Whether the characters beside a name make it part of a longer word. Emphasis marks do not.
fn continues(beside: impl Iterator<Item = char>) -> bool {
    beside.take(3).find(|&c| c != '_').is_some_and(is_name_character)
}

fn judge(project: &Project, document: &Document, skill: &Skill, span: Span) -> Mention {
    let text = document.text();
    let (name, (before, after)) = (&text[span], span.neighbours(text, CONTEXT));
    let is_distinctive = name.contains('-');
    let certain_if =
        |sure: bool, doubt| if sure { Mention::Name } else { Mention::Uncertain(doubt) };

    if document.field("name").is_some_and(|field| field.value.content_span(text) == span) {
        let is_own = document.kind() == Kind::Skill;
        return if is_own {
            Mention::Declaration
        } else {
            Mention::Uncertain("the name of another file")
        };
    }
    let token_start =
        before.trim_end_matches(|c: char| !c.is_whitespace() && !"([\"'`<=*".contains(c)).len();
    let lead = &before[token_start..];
    if lead.contains("://")
        || lead.starts_with("www.")
        || before.ends_with('=') && before.contains("://")
    {
        return Mention::Uncertain("inside a URL");
    }
    if lead.ends_with('#') && document.markdown().destination_at(span.start).is_some() {
        return certain_if(is_distinctive && follows_heading(project, document, span), "an anchor");
    }
    if after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        || lead.len() > 1 && lead.ends_with(['.', '@'])
    {
        return Mention::Uncertain("part of a file name or an address");
    }
    let in_link = document.markdown().destination_at(span.start).is_some();
    if after.starts_with('/') || lead.len() > 1 && lead.ends_with('/') || in_link {
        return in_path(project, document, skill, lead, name, after);
    }
    let in_block = document.markdown().code_block_at(span.start);
    let is_wrapped = |mark: &str| before.ends_with(mark) && after.starts_with(mark);
    match lead {
        "/" => certain_if(
            is_distinctive && !has_http_method(before)
                || in_block.is_none() && ![before, name, after].into_iter().any(is_about_urls),
            "perhaps a URL path",
        ),
        "$" => certain_if(is_distinctive || in_block.is_none(), "perhaps a shell variable"),
        "@" => certain_if(is_distinctive || in_block.is_none(), "perhaps a decorator"),
        _ if lead.len() > 1 && lead.ends_with(':') => {
            let prefix = lead.trim_start_matches(['/', '$', '@', '_']).trim_end_matches(':');
            let plugin =
                project.plugin_of(skill.folder()).map(|plugin| project.plugin_name(&plugin));
            certain_if(
                plugin.map_or(is_distinctive, |plugin| plugin == prefix),
                "under another prefix",
            )
        }
        _ => {
            let is_marked = in_block.is_none() && ["`", "**", "__"].into_iter().any(is_wrapped);
            let is_label = before.ends_with('[')
                && after
                    .strip_prefix("](")
                    .is_some_and(|url| url.contains(name) && !url.contains("://"));
            let is_listed =
                span.start < document.body_start() && preloaded(document).contains(&span);
            certain_if(
                is_distinctive || is_marked || is_label || is_listed,
                "a one-word name in prose",
            )
        }
    }
}

/// `lead` is the path before the name.
fn in_path(
    project: &Project,
    document: &Document,
    skill: &Skill,
    lead: &str,
    name: &str,
    after: &str,
) -> Mention {
    let path = format!("{}{name}", lead.trim_start_matches('@'));
    let bases = [document.folder(), &project.root]
        .into_iter()
        .chain(document.place.skill_folder.as_deref());
    let existing: Vec<_> = bases
        .map(|base| normalize(&base.join(&path)))
        .filter(|path| project.files.exists(path))
        .collect();
    let is_namesake =
        |folder: &Path| folder == skill.folder() || project.files.is_file(&folder.join(SKILL_FILE));
    let under_same_parent = Path::new(lead).ends_with(name_of(folder_of(skill.folder())));
    let names_own_file = after.strip_prefix('/').is_some_and(|rest| {
        let first =
            rest.split(|c: char| !is_name_character(c) && c != '.').next().unwrap_or_default();
        !first.is_empty() && project.files.exists(&skill.folder().join(first.trim_end_matches('.')))
    });
    if existing.iter().any(|folder| is_namesake(folder))
        || existing.is_empty() && (under_same_parent || names_own_file)
    {
        Mention::Folder
    } else if existing.is_empty()
        && name.contains('-')
        && !lead.starts_with('/')
        && !lead.contains('.')
        && !after.split(' ').next().is_some_and(|rest| rest.trim_end_matches('.').contains('.'))
    {
        // A folder in a drawn tree, or names joined by a slash.
        Mention::Name
    } else {
        Mention::Uncertain("in a path that leads elsewhere")
    }
}

/// Whether an anchor leads to a heading that spells the name out, and so changes with it.
fn follows_heading(project: &Project, document: &Document, span: Span) -> bool {
    let links =
        document.file_references(project).iter().filter(|reference| reference.form == Form::Link);
    let mut here = links.filter_map(|link| {
        Some((link, link.anchor.as_ref().filter(|anchor| anchor.span.contains(span.start))?))
    });
    here.any(|(link, anchor)| {
        project.any_document(&link.target).is_ok_and(|target| {
            let mut headings = target.markdown().anchors();
            headings.any(|(slug, heading)| {
                slug == anchor.name && heading.title.contains(&document.text()[span])
            })
        })
    })
}

pub fn has_http_method(before: &str) -> bool {
    let before = before.trim_end_matches(['/', ' ', '`']);
    ["GET", "POST", "PUT", "PATCH", "DELETE"].iter().any(|method| before.ends_with(method))
}

pub fn is_about_urls(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    words.any(|word| {
        matches!(
            word.trim_end_matches('s'),
            "url"
                | "page"
                | "route"
                | "endpoint"
                | "path"
                | "slug"
                | "site"
                | "redirect"
                | "visit"
                | "get"
                | "post"
        )
    })
}
