//! Finds menu blocks and reads the options in their start markers.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use super::render::{NAME_SLOT, listed_skills, render_skills, resolve};
use super::{MenuError, own_text, render};
use crate::agents::{Target, Targets};
use crate::syntax::text::listed;
use crate::syntax::{Edit, Span, line_ending, lines};
use crate::workspace::{Document, Project, Skill};

pub(super) const MARKER: &str = "skill-lsp:menu:";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Options {
    /// The folder to list, from the block's file or from `~`.
    pub skills: Option<String>,
    pub max_tokens: Option<usize>,
    pub loader: Option<Loader>,
    /// Leaves out the skills that all of these agents describe by themselves.
    pub undescribed_by: Option<Targets>,
}

/// How the menu tells the model to load a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loader {
    Files,
    Mcp,
}

#[derive(Debug, Clone)]
pub(crate) struct Block {
    /// From the start marker to the end of the end marker.
    pub span: Span,
    pub marker: Span,
    pub options: Options,
}

/// A marker that cannot be used, and why.
#[derive(Debug, Clone)]
pub(crate) struct Unpaired {
    pub span: Span,
    pub problem: String,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Markers {
    pub blocks: Vec<Block>,
    pub unpaired: Vec<Unpaired>,
}

/// A skill's line in a block.
pub(crate) struct Line<'a> {
    pub span: Span,
    pub name: &'a str,
    /// `None` with the MCP loader, which gives no paths.
    path: Option<PathBuf>,
}

impl Markers {
    pub(crate) fn find(document: &Document) -> Markers {
        let text = document.text();
        let mut markers = Markers::default();
        if !document.may_have_directives() {
            return markers;
        }
        let no_end =
            |span| Unpaired { span, problem: "this start marker has no end marker".to_owned() };
        let mut open: Option<(Span, &str)> = None;
        for line in lines(text).map(str::trim) {
            let span = Span::of(text, line);
            let comment = line.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
            let Some(words) = comment.and_then(|comment| comment.trim().strip_prefix(MARKER))
            else {
                continue;
            };
            if document.markdown().is_code(span.start) {
                continue;
            }
            if let Some(options) = words.strip_prefix("start") {
                markers
                    .unpaired
                    .extend(open.replace((span, options)).map(|(earlier, _)| no_end(earlier)));
            } else if words == "end" {
                match open.take().map(|(marker, options)| (marker, Options::parse(options))) {
                    Some((marker, Ok(options))) => {
                        markers.blocks.push(Block {
                            span: Span::new(marker.start, span.end),
                            marker,
                            options,
                        });
                    }
                    Some((span, Err(problem))) => markers.unpaired.push(Unpaired { span, problem }),
                    None => markers.unpaired.push(Unpaired {
                        span,
                        problem: "this end marker has no start marker".to_owned(),
                    }),
                }
            }
        }
        markers.unpaired.extend(open.map(|(span, _)| no_end(span)));
        markers
    }

    /// Whether an earlier block of the file has the same options, and so the same text.
    pub(crate) fn is_repeat(&self, block: &Block) -> bool {
        let mut earlier = self.blocks.iter().take_while(|other| other.span != block.span);
        earlier.any(|other| other.options.marker() == block.options.marker())
    }
}

impl Block {
    /// Deletes it with the blank lines before it. What a person wrote in it stays.
    pub(crate) fn removal(&self, project: &Project, document: &Document) -> Edit {
        match own_text::find(project, document, self.span, "") {
            own if own.is_empty() => {
                let start = document.text()[..self.span.start].trim_end().len();
                Edit::delete(Span::new(start, self.span.end))
            }
            own => Edit::replace(self.span, own),
        }
    }

    /// Puts `fresh` in its place, and what a person wrote in it just below.
    pub(super) fn replacement(&self, project: &Project, document: &Document, fresh: &str) -> Edit {
        let (text, own) = (document.text(), own_text::find(project, document, self.span, fresh));
        let newline = line_ending(text);
        let mut new = fresh.replace('\n', newline);
        if !own.is_empty() {
            let next_line = lines(&text[self.span.end..]).nth(1);
            let gap = if next_line.is_some_and(|it| !it.trim().is_empty()) { newline } else { "" };
            new.extend([newline, newline, &own, gap]);
        }
        Edit::replace(self.span, new)
    }

    /// The edit that brings this block up to date, if it needs one. Blank lines do not count, so
    /// that a Markdown formatter does not make a menu stale.
    pub(crate) fn refresh(
        &self,
        project: &Project,
        document: &Document,
        changes: &Options,
    ) -> Result<Option<Edit>, MenuError> {
        fn entries(block: &str) -> impl Iterator<Item = &str> {
            lines(block).skip(1).map(str::trim).filter(|line| !line.is_empty())
        }
        let options = changes.clone().or(&self.options);
        let (text, fresh) = (document.text(), render(project, document.folder(), &options)?);
        let is_current = options.marker() == self.options.marker()
            && entries(&text[self.span]).eq(entries(&fresh));
        Ok((!is_current).then(|| self.replacement(project, document, &fresh)))
    }

    /// The block as it will be once each skill has been through `change`, if that differs.
    pub(crate) fn with_skills(
        &self,
        project: &Project,
        document: &Document,
        change: impl Fn(Arc<Skill>) -> Arc<Skill>,
    ) -> Result<Option<Edit>, MenuError> {
        let Ok(skills) = listed_skills(project, document.folder(), &self.options) else {
            return Ok(None);
        };
        let changed: Vec<_> = skills.iter().cloned().map(change).collect();
        let write = |skills| render_skills(project, document.folder(), &self.options, skills);
        let fresh = write(&changed)?;
        Ok((Ok(&fresh) != write(&skills).as_ref())
            .then(|| self.replacement(project, document, &fresh)))
    }

    pub(crate) fn lines<'a>(&self, document: &'a Document) -> Vec<Line<'a>> {
        let text = document.text();
        let mut pattern = None;
        let mut found = Vec::new();
        for line in lines(&text[self.span]) {
            let code = line.rsplit('`').nth(1);
            let Some(entry) = line.strip_prefix("- ") else {
                pattern = code.filter(|code| code.contains(NAME_SLOT)).or(pattern);
                continue;
            };
            let name = own_text::name_in(entry);
            let explicit = code.filter(|code| line.ends_with("`)") && code.ends_with("SKILL.md"));
            let path = explicit
                .map(str::to_owned)
                .or(pattern.map(|pattern| pattern.replace(NAME_SLOT, name)));
            found.push(Line {
                span: Span::of(text, line),
                name,
                path: path.map(|path| resolve(document.folder(), &path)),
            });
        }
        found
    }
}

impl Line<'_> {
    /// The lines of every menu in a document.
    pub(crate) fn all_in(document: &Document) -> impl Iterator<Item = Line<'_>> {
        Markers::find(document).blocks.into_iter().flat_map(|block| block.lines(document))
    }

    pub(crate) fn skill_path(&self, project: &Project, document: &Document) -> Option<PathBuf> {
        self.path.clone().or_else(|| {
            Some(project.index.skill_near(self.name, &document.path)?.path.to_path_buf())
        })
    }
}

impl Options {
    /// These options, and `stored` ones where none is given.
    pub(crate) fn or(self, stored: &Options) -> Options {
        Options {
            skills: self.skills.or_else(|| stored.skills.clone()),
            max_tokens: self.max_tokens.or(stored.max_tokens),
            loader: self.loader.or(stored.loader),
            undescribed_by: self.undescribed_by.or(stored.undescribed_by),
        }
    }

    /// The value of `undescribed-by`: agents with commas between them, or `none`.
    pub(crate) fn agents(names: &str) -> Result<Targets, String> {
        let agent = |name: &str| {
            let agent = name.trim().parse::<Target>().ok().filter(|it| it.model().is_some());
            let known = || listed(Targets::MODELLED.iter().map(Target::id), "or");
            agent.ok_or_else(|| format!("`{name}` is not {}", known()))
        };
        names.split(',').filter(|_| names != "none").map(agent).collect()
    }

    pub(super) fn marker(&self) -> String {
        let mut marker = format!("<!-- {MARKER}start");
        if let Some(skills) = self.skills.as_ref().filter(|skills| *skills != ".") {
            let safe = skills
                .replace('%', "%25")
                .replace('"', "%22")
                .replace('>', "%3E")
                .replace('\n', "%0A")
                .replace('\r', "%0D");
            _ = write!(marker, " skills=\"{safe}\"");
        }
        if let Some(max_tokens) = self.max_tokens {
            _ = write!(marker, " max-tokens={max_tokens}");
        }
        if let Some(agents) = self.undescribed_by.filter(|agents| !agents.is_empty()) {
            let names: Vec<&str> = agents.iter().map(Target::id).collect();
            _ = write!(marker, " undescribed-by={}", names.join(","));
        }
        marker + if self.loader == Some(Loader::Mcp) { " loader=mcp -->" } else { " -->" }
    }

    fn parse(mut text: &str) -> Result<Options, String> {
        let mut options = Options::default();
        while let Some((key, rest)) = text.split_once('=') {
            let rest = rest.trim_start();
            let quoted = ['"', '\'']
                .into_iter()
                .find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
            let value;
            (value, text) = quoted.or_else(|| rest.split_once(' ')).unwrap_or((rest, ""));
            match (key.trim(), value) {
                ("skills", _) => {
                    options.skills =
                        Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
                }
                ("max-tokens", _) => {
                    options.max_tokens = Some(
                        value
                            .parse()
                            .map_err(|_| format!("`max-tokens={value}` is not a whole number"))?,
                    );
                }
                ("undescribed-by", _) => options.undescribed_by = Some(Options::agents(value)?),
                ("loader", "mcp") => options.loader = Some(Loader::Mcp),
                ("loader", "files") => options.loader = Some(Loader::Files),
                (key, _) => return Err(format!("`{key}={value}` is not a menu option")),
            }
        }
        match text.trim() {
            "" => Ok(options),
            rest => Err(format!("`{rest}` is not a menu option")),
        }
    }
}
