//! Where a text names a skill, and how sure one can be that it means the skill.

use std::cell::OnceCell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::namesakes::{self, is_web_path};
use super::{Form, is_history};
use crate::agents::SKILL_FILE;
use crate::syntax::markdown::CodeBlock;
use crate::syntax::words::{is_name_character, whole_words, words};
use crate::syntax::{Entry, Span};
use crate::vfs::paths::joined;
use crate::vfs::paths::{folder_of, name_of};
use crate::workspace::{Document, Kind, Project, Skill, config};

/// How far around a name its context is read, so that a huge line costs no more than a long one.
const CONTEXT: usize = 300;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Mention {
    /// The skill's own `name` field.
    Declaration,
    /// After its own plugin's prefix.
    Qualified,
    Name,
    /// A skill's folder in a path, with that folder if the path leads to it.
    Folder(Option<PathBuf>),
    /// The same letters, but perhaps another thing.
    Uncertain(Doubt),
}

/// In the order of how likely it still is that the skill is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// It would be certain in a file that git does not ignore.
    Ignored,
    OtherSkill,
    PointedTo,
    Marked,
    AlsoSomethingElse,
    Anchor,
    Code,
    OtherPrefix,
    Data,
    OneWord,
    OtherPath,
    WebPath,
    OtherFile,
    Program,
    Url,
    History,
}

struct Judge<'a> {
    project: &'a Project,
    document: &'a Document,
    skill: &'a Skill,
    /// Whether a package, a program or a field has the name too.
    is_shared: OnceCell<bool>,
    is_also_page: OnceCell<bool>,
}

/// A name with the rest of its line.
#[derive(Clone, Copy)]
struct Occurrence<'a> {
    span: Span,
    name: &'a str,
    before: &'a str,
    after: &'a str,
    /// The part of its word before it, such as a sigil or a path.
    lead: &'a str,
}

/// Each place in `document` where `name` stands as a whole word, judged as a mention of `skill`.
pub(crate) fn of_skill(
    project: &Project,
    document: &Document,
    skill: &Skill,
    name: &str,
) -> Vec<(Span, Mention)> {
    let judge = Judge::new(project, document, skill);
    whole_words(document.text(), name).map(|span| (span, judge.mention(span))).collect()
}

/// The likely mentions, among the words that meet `range`, of any skill in the project.
pub(crate) fn within<'a>(
    project: &'a Project,
    document: &Document,
    range: Span,
) -> Vec<(Span, &'a Arc<Skill>)> {
    let text = document.text();
    let words = words(text, range.whole_lines(text)).filter(|word| word.meets(range));
    let mut judges = FxHashMap::default();
    let mentioned = |word: Span| {
        let skill = project.index.skill_near(&text[word], &document.path)?;
        let judge =
            judges.entry(&text[word]).or_insert_with(|| Judge::new(project, document, skill));
        judge.mention(word).is_likely().then_some((word, skill))
    };
    words.filter_map(mentioned).collect()
}

/// The items of a subagent's `skills` field.
pub(crate) fn preloaded(document: &Document) -> Vec<Span> {
    let text = document.text();
    let field = document.field("skills").filter(|_| document.kind().facts().preloads_skills);
    let items = field
        .into_iter()
        .flat_map(|field| field.value.one_or_many())
        .filter(|item| item.text().is_some());
    let names = items.flat_map(|item| {
        text[item.content_span(text)].split(|c: char| c == ',' || c.is_whitespace())
    });
    names.filter(|name| !name.is_empty()).map(|name| Span::of(text, name)).collect()
}

impl Mention {
    /// Enough to navigate by. An edit needs a mention that is certain.
    pub(crate) fn is_likely(&self) -> bool {
        !matches!(self, Mention::Uncertain(why) if !matches!(why, Doubt::Marked | Doubt::PointedTo))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Doubt::Ignored => "in a file that git ignores",
            Doubt::PointedTo => "a one-word name after \"see\" or \"use\"",
            Doubt::Marked => "a one-word name in a code span or in bold",
            Doubt::OtherSkill => "perhaps another skill of this name",
            Doubt::AlsoSomethingElse => "also the name of a package, a program or a field",
            Doubt::Anchor => "an anchor",
            Doubt::Code => "in code",
            Doubt::OtherPrefix => "under another prefix",
            Doubt::Data => "in data",
            Doubt::OneWord => "a one-word name in prose",
            Doubt::OtherPath => "in a path that leads elsewhere",
            Doubt::WebPath => "perhaps a URL path",
            Doubt::OtherFile => "part of a file name or an address",
            Doubt::Program => "a package or a program",
            Doubt::Url => "inside a URL",
            Doubt::History => "in a changelog",
        })
    }
}

fn certain_if(is_sure: bool, doubt: Doubt) -> Mention {
    if is_sure { Mention::Name } else { Mention::Uncertain(doubt) }
}

impl Occurrence<'_> {
    /// Few things but skills have a name of several words.
    fn is_distinctive(&self) -> bool {
        self.name.contains('-')
    }

    /// "the `x` skill", "skill: x", `Skill(x)` and `--skill x`.
    fn is_called_skill(&self) -> bool {
        let is_mark = |c: char| " `*_\"'\\/$]".contains(c);
        let after = self.after.trim_start_matches(is_mark).to_lowercase();
        let before =
            self.before.trim_end_matches(|c| is_mark(c) || ":(=[".contains(c)).to_lowercase();
        let follows = |word: &str| {
            after.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_name_character))
        };
        let is_marked = !self.before.ends_with(' ')
            || self.before.ends_with(": ")
            || self.before.ends_with("-skill ");
        let precedes = before.strip_suffix("skill").is_some_and(|rest| {
            !rest.ends_with(char::is_alphanumeric) && (!rest.ends_with('-') || rest.ends_with("--"))
        });
        // "A test skill" is any skill for testing.
        let is_adjective = !self.is_distinctive()
            && self.before.ends_with(' ')
            && matches!(before.rsplit(' ').next(), Some("a" | "an"));
        follows("skill") && !is_adjective
            || after.starts_with("技能")
            || precedes && (is_marked || self.is_distinctive())
    }
}

impl<'a> Judge<'a> {
    fn new(project: &'a Project, document: &'a Document, skill: &'a Skill) -> Judge<'a> {
        Judge {
            project,
            document,
            skill,
            is_shared: OnceCell::new(),
            is_also_page: OnceCell::new(),
        }
    }

    fn mention(&self, span: Span) -> Mention {
        let Judge { project, document, skill, .. } = *self;
        let text = document.text();
        if document.field("name").is_some_and(|field| field.value.content_span(text) == span) {
            let is_own = document.kind() == Kind::Skill;
            return if is_own { Mention::Declaration } else { Mention::Uncertain(Doubt::Data) };
        }
        let (before, after) = span.neighbours(text, CONTEXT);
        let start =
            before.trim_end_matches(|c: char| !c.is_whitespace() && !"([\"'`<=*".contains(c));
        let lead = &before[start.len()..];
        let at = Occurrence { span, name: &text[span], before, after, lead };
        let in_link = document.markdown().destination_at(span.start).is_some();
        if lead.contains("://")
            || lead.starts_with("www.")
            || before.ends_with('=') && before.contains("://")
        {
            Mention::Uncertain(Doubt::Url)
        } else if lead.ends_with('#') && in_link {
            certain_if(
                at.is_distinctive() && follows_heading(project, document, span),
                Doubt::Anchor,
            )
        } else if !in_link && is_history(&document.path) && !document.kind().is_invocable() {
            Mention::Uncertain(Doubt::History)
        } else if after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
            || lead.len() > 1 && lead.ends_with(['.', '@'])
        {
            Mention::Uncertain(Doubt::OtherFile)
        } else if after.starts_with('/') || lead.len() > 1 && lead.ends_with(['/', '\\']) || in_link
        {
            self.in_path(at)
        } else if lead.len() > 1 && lead.ends_with(':') {
            let prefix = lead.trim_start_matches(['/', '$', '@', '_']).trim_end_matches(':');
            match project.plugin_of(skill.folder()).map(|plugin| project.plugin_name(&plugin)) {
                Some(plugin) if plugin == prefix => Mention::Qualified,
                None if at.is_called_skill() || at.is_distinctive() && lead.starts_with('/') => {
                    Mention::Name
                }
                _ => Mention::Uncertain(Doubt::OtherPrefix),
            }
        } else if at.is_called_skill() {
            Mention::Name
        } else if namesakes::is_program(document, span) {
            Mention::Uncertain(Doubt::Program)
        } else if span.start < document.body_start() {
            self.in_field(at)
        } else {
            self.in_text(at)
        }
    }

    /// Manifests and agents' settings name skills. Other data only looks as if it did.
    fn in_field(&self, at: Occurrence<'_>) -> Mention {
        let Judge { project, document, .. } = *self;
        let path = &document.path;
        let is_for_agents = project.role(path).is_some()
            || name_of(folder_of(path)).ends_with("-plugin")
            || matches!(
                name_of(path),
                "plugin.json" | "marketplace.json" | "gemini-extension.json"
            );
        let (mut key, mut node) = ("", document.fields());
        while let Some(parent) = node {
            let holds = |entry: &&Entry| entry.value.span.contains(at.span.start);
            let entry = parent.entries().iter().find(holds);
            key = entry.map_or(key, |entry| &entry.key);
            node = entry
                .map(|entry| &entry.value)
                .or_else(|| parent.items().iter().find(|item| item.span.contains(at.span.start)));
        }
        match key.to_lowercase().as_str() {
            _ if !is_for_agents
                && at.lead == "/"
                && at.is_distinctive()
                && !is_web_path(document.text(), at.span) =>
            {
                Mention::Uncertain(Doubt::Code)
            }
            _ if !is_for_agents => Mention::Uncertain(Doubt::Data),
            key if key.contains("skill") && at.lead.rsplit(',').next() == Some("") => Mention::Name,
            // Descriptions send the model from one skill to another.
            "description" | "when_to_use"
                if document.kind().is_invocable()
                    && *self.skill.path != *path
                    && self.is_pointed_to(at) =>
            {
                Mention::Name
            }
            "description" | "when_to_use" | "default_prompt" | "short_description" | "prompt" => {
                self.in_text(at)
            }
            _ => Mention::Uncertain(Doubt::Data),
        }
    }

    fn in_text(&self, at: Occurrence<'_>) -> Mention {
        let Judge { project, document, skill, .. } = *self;
        let (text, markdown) = (document.text(), document.markdown());
        let block = markdown.code_block_at(at.span.start);
        let is_in_program = block.is_some_and(|block| !block.is_prose());
        match at.lead {
            "/" => {
                let opens_line = at.before.trim_matches([' ', '>', '/']).is_empty()
                    || at.before.contains("claude ");
                let is_also_page = || {
                    *self
                        .is_also_page
                        .get_or_init(|| namesakes::has_page(project, document, at.name))
                };
                let is_page = is_web_path(text, at.span)
                    || !at.is_distinctive()
                        && !namesakes::is_invoked(text, at.span)
                        && (namesakes::is_among_pages(project, text, at.span) || is_also_page());
                let is_out_of_place = block
                    .is_some_and(|block| !(block.is_prose() || block.may_be_shell() && opens_line));
                certain_if(!is_page && !is_out_of_place, Doubt::WebPath)
            }
            // `@test` is an annotation or a handle.
            "@" if !at.is_distinctive() => Mention::Uncertain(Doubt::Code),
            "$" | "@" => {
                certain_if(block.is_none() || at.is_distinctive() && !is_in_program, Doubt::Code)
            }
            _ => {
                let is_wrapped =
                    |mark: &str| at.before.ends_with(mark) && at.after.starts_with(mark);
                let is_marked = block.is_none() && ["`", "**", "__"].into_iter().any(is_wrapped);
                let label = markdown.label_at(at.span.start).map(|label| &text[label.end..]);
                let url = label.and_then(|rest| {
                    rest[..rest.floor_char_boundary(CONTEXT)].strip_prefix("](")?.split(')').next()
                });
                let is_shared = || {
                    *self.is_shared.get_or_init(|| {
                        namesakes::has_other_bearer(project, document, skill, at.name)
                    })
                };
                match url {
                    Some(url) if url.contains("://") => Mention::Uncertain(Doubt::Url),
                    Some(url)
                        if url.contains(at.name)
                            && !url.starts_with('/')
                            && (is_marked || at.before.ends_with('[')) =>
                    {
                        Mention::Name
                    }
                    _ if is_in_program
                        || !is_marked && markdown.code_span_at(at.span.start).is_some() =>
                    {
                        Mention::Uncertain(Doubt::Code)
                    }
                    _ if is_marked && self.is_among_skills(at) => Mention::Name,
                    _ if !is_marked && !at.is_distinctive() && !self.is_pointed_to(at) => {
                        Mention::Uncertain(Doubt::OneWord)
                    }
                    _ if namesakes::is_called_otherwise(text, at.span) => {
                        Mention::Uncertain(Doubt::Program)
                    }
                    _ if !at.is_distinctive() && !is_shared() => {
                        Mention::Uncertain(if self.is_pointed_to(at) {
                            Doubt::PointedTo
                        } else {
                            Doubt::Marked
                        })
                    }
                    _ => certain_if(
                        self.is_among_skills(at) || !is_shared(),
                        Doubt::AlsoSomethingElse,
                    ),
                }
            }
        }
    }

    /// Whether it opens an item of a list or a table of skills.
    fn is_among_skills(&self, at: Occurrence<'_>) -> bool {
        let (text, markdown) = (self.document.text(), self.document.markdown());
        let lead = markdown.passage_at(at.span.start).and_then(|passage| passage.lead);
        let is_about_skills = |lead: &str| {
            let words = lead.trim_matches(|c: char| !c.is_alphanumeric());
            // "The commit types that this skill writes:" does not introduce skills.
            matches!(words, "skill" | "skill name")
                || words.ends_with("skills")
                || at.is_distinctive() && words.contains("skill")
        };
        !at.before.contains(char::is_alphabetic)
            && lead
                .is_some_and(|it| it.len() < CONTEXT && is_about_skills(&text[it].to_lowercase()))
    }

    /// Whether a clause is just "see x" or "use x", perhaps with other skills: "see x, y or z".
    fn is_pointed_to(&self, at: Occurrence<'_>) -> bool {
        const MARKS: [char; 3] = ['`', '*', '\''];
        let around = at.span.widened(self.document.text(), CONTEXT);
        let before = &self.document.text()[around.start..at.span.start];
        let rest = at.after.trim_start_matches(MARKS);
        let ends_clause = !rest.trim_start().starts_with(is_name_character)
            || matches!(rest.split_whitespace().next(), Some("for" | "instead" | "or" | "and"));
        let is_in_list = |word: &&str| {
            let name = word.trim_end_matches(',').trim_matches(MARKS);
            matches!(name, "" | "or" | "and" | "also")
                || !self.project.index.skills_named(name).is_empty()
        };
        let mut words = before.split_whitespace().rev().skip_while(is_in_list);
        let (verb, previous) = (words.next().unwrap_or_default(), words.next());
        let opens_clause = verb.starts_with(|c: char| !c.is_lowercase())
            || previous.is_none_or(|word| !word.ends_with(char::is_alphanumeric));
        let verb = verb.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        ends_clause && opens_clause && matches!(verb.as_str(), "see" | "use")
    }

    fn in_path(&self, at: Occurrence<'_>) -> Mention {
        let Judge { project, document, skill, .. } = *self;
        let Occurrence { name, after, .. } = at;
        let lead = &at.lead.replace("\\\\", "/").replace('\\', "/");
        let path = format!("{}{name}", lead.trim_start_matches('@'));
        let bases = [document.folder(), &project.root]
            .into_iter()
            .chain(document.role.skill_folder.as_deref());
        let existing: Vec<_> = bases
            .map(|base| joined(base, &path))
            .filter(|path| project.files.exists(path))
            .collect();
        let is_skill = |folder: &&PathBuf| {
            *folder == skill.folder() || project.files.is_file(&folder.join(SKILL_FILE))
        };
        let under_same_parent =
            Path::new(lead).ends_with(name_of(folder_of(skill.folder()))) && !lead.starts_with('@');
        let names_own_file = after.strip_prefix('/').is_some_and(|rest| {
            let first =
                rest.split(|c: char| !is_name_character(c) && c != '.').next().unwrap_or_default();
            !first.is_empty()
                && project.files.exists(&skill.folder().join(first.trim_end_matches('.')))
        });
        let is_our_pattern =
            name_of(&document.path) == config::FILE_NAME && at.before.ends_with("*/");
        // A folder in a drawn tree, or names joined by a slash.
        let is_loose = || {
            document.kind().is_markdown()
                && at.is_distinctive()
                && !lead.starts_with(['/', '@'])
                && !lead.contains('.')
                && !after
                    .split(' ')
                    .next()
                    .is_some_and(|rest| rest.trim_end_matches('.').contains('.'))
                && document.markdown().code_block_at(at.span.start).is_none_or(CodeBlock::is_prose)
                && (lead.is_empty()
                    || !project
                        .index
                        .skills_named(
                            lead.trim_end_matches('/').rsplit('/').next().unwrap_or_default(),
                        )
                        .is_empty())
                && (at.before.trim_end().ends_with('─')
                    || !*self.is_shared.get_or_init(|| {
                        namesakes::has_other_bearer(project, document, skill, name)
                    }))
        };
        match existing.iter().find(is_skill) {
            Some(folder) => Mention::Folder(Some(folder.clone())),
            None if !existing.is_empty() => Mention::Uncertain(Doubt::OtherPath),
            None if under_same_parent
                || names_own_file
                    && (lead.is_empty()
                        || lead.contains("skills/")
                        || after.starts_with("/SKILL.md"))
                || is_our_pattern =>
            {
                Mention::Folder(None)
            }
            None => certain_if(is_loose(), Doubt::OtherPath),
        }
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
