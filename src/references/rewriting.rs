//! Points a reference at another file, in the syntax of the place where it stands.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{FileReference, Form};
use crate::syntax::{Edit, Span, line_at, shell};
use crate::vfs::paths::relative;
use crate::workspace::Document;

impl FileReference {
    /// How this reference would name `target` from `base`, in the style that it has now.
    pub(crate) fn rewritten(&self, text: &str, base: &Path, target: &Path) -> String {
        const UNSAFE_IN_LINKS: &AsciiSet =
            &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'%').add(b'<').add(b'>');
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
        match self.form {
            Form::Link if !text[..self.span.start].ends_with('<') => {
                let escape = |c: char| {
                    if c.is_ascii() {
                        utf8_percent_encode(&c.to_string(), UNSAFE_IN_LINKS).to_string()
                    } else {
                        c.to_string()
                    }
                };
                way.chars().map(escape).collect()
            }
            Form::Import => way.replace(' ', "\\ "),
            _ => way,
        }
    }

    /// The edit that makes it name `target` from `base`, quoted if the new name needs that there.
    pub(crate) fn redirected(&self, document: &Document, base: &Path, target: &Path) -> Edit {
        let (text, markdown) = (document.text(), document.markdown());
        let path = self.rewritten(text, base, target);
        let is_label = markdown.label_at(self.span.start).is_some();
        if !self.form.is_plain() || is_label || !shell::needs_quotes(&path) {
            return Edit::replace(self.span, path);
        }
        if self.span.start < document.body_start() {
            return Edit::replace(self.span, self.in_field(document, path));
        }
        let command =
            match (markdown.code_block_at(self.span.start), markdown.code_span_at(self.span.start))
            {
                (Some(block), _) => block.may_be_shell().then(|| line_at(text, self.span.start)),
                (None, Some(code)) => {
                    let inner = text[code.span].trim_matches(['`', ' ']);
                    inner
                        .replacen(&text[self.span], "", 1)
                        .contains(' ')
                        .then(|| Span::of(text, inner))
                }
                (None, None) if self.form == Form::AnchoredPath => None,
                (None, None) => return Edit::replace(self.span, format!("`{path}`")),
            };
        let words = command.into_iter().flat_map(|line| shell::commands(text, line));
        let mut words = words.flat_map(|command| command.words.into_iter().chain(command.outputs));
        let Some(word) =
            words.find(|word| word.contains(self.span.start) && self.span.end <= word.end)
        else {
            return Edit::replace(self.span, path);
        };
        let (start, end) = (&text[word.start..self.span.start], &text[self.span.end..word.end]);
        match open_quote(
            &text[line_at(text, word.start).start.max(command.unwrap_or(word).start)
                ..self.span.start],
        ) {
            Some('"') => Edit::replace(self.span, shell::escaped_in_quotes(&path)),
            Some(_) => Edit::replace(self.span, path.replace('\'', "'\\''")),
            None if start.contains(['~', '"', '*']) || end.contains(['"', '*']) => {
                Edit::replace(self.span, shell::escaped(&path))
            }
            None => {
                Edit::replace(word, format!("\"{start}{}{end}\"", shell::escaped_in_quotes(&path)))
            }
        }
    }

    /// A command in a field is escaped for the shell, since quotes there may be the field's own.
    fn in_field(&self, document: &Document, path: String) -> String {
        let text = document.text();
        let (mut key, mut scalar) = ("", None);
        if let Some(root) = document.fields() {
            root.walk(&mut |node| {
                let holder =
                    node.entries().iter().find(|entry| entry.value.span.contains(self.span.start));
                key = holder.map_or(key, |entry| &entry.key);
                scalar = Some(node)
                    .filter(|node| node.text().is_some() && node.span.contains(self.span.start))
                    .or(scalar);
            });
        }
        let Some(scalar) = scalar else { return path };
        let before = &text[Span::new(scalar.content_span(text).start, self.span.start)];
        let is_command = key == "command"
            || before.rsplit(')').next().is_some_and(|rule| rule.contains("Bash("));
        let is_quoted = open_quote(&before.replace("\\\"", "\"")).is_some();
        let path = if is_command && !is_quoted { shell::escaped(&path) } else { path };
        match text[scalar.span].chars().next() {
            Some('"') => path.replace('\\', "\\\\").replace('"', "\\\""),
            Some('\'') => path.replace('\'', "''"),
            _ => path,
        }
    }
}

/// The quote that is still open at the end of `text`.
fn open_quote(text: &str) -> Option<char> {
    text.chars().filter(|c| matches!(c, '"' | '\'')).fold(None, |open, c| match open {
        None => Some(c),
        Some(quote) => Some(quote).filter(|&quote| quote != c),
    })
}
