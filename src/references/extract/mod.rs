//! Reads each path of a document whole, by the syntax that holds it.

mod body;
pub(super) mod commands;
mod fields;
pub(super) mod links;
mod trees;
mod variables;
mod words;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(super) use words::LONGEST;

use super::ResolveContext;
use crate::syntax::Span;
use crate::syntax::shell::Quotes;
use commands::Usage;

/// A path as a text gives it.
pub(super) struct Written<'a> {
    pub span: Span,
    /// Without the quotes and escapes of its syntax.
    pub path: Cow<'a, str>,
    pub start: Start<'a>,
    pub holder: Holder,
    pub string: Option<char>,
    pub usage: Usage,
}

/// Where a path starts from.
pub(super) enum Start<'a> {
    /// Any of the document's bases.
    Bases,
    /// The folder that a command has entered, or else a base.
    Entered(PathBuf),
    /// A command has entered a folder that the project does not have.
    Elsewhere,
    /// The folder that a variable stands for.
    Variable(&'a Path),
    /// The skill's folder, as the text spells it out or by a variable of its own making.
    Installed(&'a Path),
    /// The folder above it in a drawn tree, or the one that a manifest describes.
    Inside(PathBuf),
}

/// The syntax that a path stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    /// The destination of a link, or an address in HTML.
    Url,
    Import,
    Label,
    /// With the word that it ends, which may start with a variable.
    Prose(Span),
    /// All or part of a code span, or of text in quotes.
    Delimited,
    /// A word of a command, which it is all or part of.
    Shell(Span, Quotes),
    Tree,
    /// Anything else in a code block, a comment or a field.
    Other,
}

/// Every path outside the links, in order.
pub(super) fn paths<'a>(context: &ResolveContext<'a>) -> Vec<Written<'a>> {
    let mut paths = fields::paths(context);
    paths.extend(body::paths(context));
    paths
}

impl Holder {
    /// The same holder in a text where its word has moved.
    pub(super) fn moved(self, to: impl FnOnce(Span) -> Option<Span>) -> Option<Holder> {
        Some(match self {
            Holder::Prose(word) => Holder::Prose(to(word)?),
            // The word of a field's command is a range of its value, and is never rewritten whole.
            Holder::Shell(word, quotes) => Holder::Shell(to(word).unwrap_or(word), quotes),
            other => other,
        })
    }
}

impl Start<'_> {
    pub(super) fn folder(&self) -> Option<&Path> {
        match self {
            Start::Bases | Start::Elsewhere => None,
            Start::Entered(folder) | Start::Inside(folder) => Some(folder),
            Start::Variable(folder) | Start::Installed(folder) => Some(folder),
        }
    }

    /// Whether it has just one folder to start from.
    pub(super) fn is_fixed(&self) -> bool {
        matches!(self, Start::Variable(_) | Start::Installed(_) | Start::Inside(_))
    }
}
