//! Points a reference at another file, in the syntax of the place where it stands.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::extract::Holder;
use super::{FileReference, Form};
use crate::syntax::shell::{self, Quotes};
use crate::syntax::{Edit, Span};
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::Document;

const UNSAFE_IN_URLS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'"')
    .add(b'?');

impl FileReference {
    /// How this reference would name `target` from `base`, in the style that it has now.
    pub(crate) fn rewritten(&self, text: &str, base: &Path, target: &Path) -> String {
        let (old, way) = (&text[self.span], relative(target, base));
        if self.form == Form::Name {
            let kept = old.trim_end_matches('/').split('/').count();
            let start = way.rmatch_indices('/').nth(kept - 1).map_or(0, |(at, _)| at + 1);
            return way[start..].trim_start_matches("../").to_owned();
        }
        let prefix = ["./", "/"]
            .into_iter()
            .find(|prefix| old.starts_with(prefix) && !way.starts_with(".."));
        let slash = if old.ends_with('/') { "/" } else { "" };
        let way = format!("{}{way}{slash}", prefix.unwrap_or_default());
        let escape = |c: char| match c {
            '\'' if text[..self.span.start].ends_with('\'') => "%27".to_owned(),
            _ if c.is_ascii() => utf8_percent_encode(&c.to_string(), UNSAFE_IN_URLS).to_string(),
            _ => c.to_string(),
        };
        match self.holder {
            Holder::Url if !text[..self.span.start].ends_with('<') => {
                way.chars().map(escape).collect()
            }
            Holder::Import => way.replace(' ', "\\ "),
            _ => way,
        }
    }

    /// The edit that makes it name `target` from `base`, quoted if the new name needs that there.
    /// `None` where it cannot be written, as for an entry that leaves its branch of a drawn tree.
    pub(crate) fn redirected(
        &self,
        document: &Document,
        base: &Path,
        target: &Path,
    ) -> Option<Edit> {
        let text = document.text();
        let path = self.rewritten(text, base, target);
        let is_in_field = self.span.start < document.body_start();
        let around = |word: Span, path: &str, mark: char| {
            let (start, end) = (
                &text[word.start..self.span.start],
                &text[self.span.end..word.end.max(self.span.end)],
            );
            Edit::replace(
                Span::new(word.start, word.end.max(self.span.end)),
                format!("{mark}{start}{path}{end}{mark}"),
            )
        };
        let path = match self.holder {
            Holder::Tree
                if relative(folder_of(target), base)
                    != relative(folder_of(&self.target), &self.base) =>
            {
                return None;
            }
            Holder::Prose(word) if shell::needs_quotes(&path) => {
                return Some(around(word, &path, '`'));
            }
            // In a field, quotes may be the field's own.
            Holder::Shell(word, quotes)
                if !is_in_field
                    && quotes == Quotes::default()
                    && shell::needs_quotes(&path)
                    && !text[word].contains(['~', '"', '\'', '*', '\\']) =>
            {
                let quoted = Quotes { at_start: Some('"'), at_end: Some('"') };
                return Some(around(word, &shell::escaped(&path, quoted), '"'));
            }
            Holder::Shell(_, quotes) => shell::escaped(&path, quotes),
            _ => path,
        };
        let written = match self.string {
            Some('"') => path.replace('\\', "\\\\").replace('"', "\\\""),
            Some(_) if path.contains('\'') && !document.kind().is_markdown() => return None,
            Some(_) => path.replace('\'', "''"),
            None if is_in_field && (path.contains(": ") || path.contains(" #")) => return None,
            None => path,
        };
        Some(Edit::replace(self.span, written))
    }
}
