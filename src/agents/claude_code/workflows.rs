//! Workflows: scripts that are listed like skills, by the `meta` that they export.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::ClaudeCode;
use crate::agents::discovery::{Finder, Search};
use crate::agents::listing::locale_key;
use crate::agents::{Header, Listed, LoadStatus, Reading};
use crate::vfs::Snapshot;

pub(super) const SEARCH: Search = Search { max_depth: 0, ..Search::EVERYWHERE };

struct Workflow {
    name: String,
    description: String,
}

#[derive(PartialEq)]
enum Token {
    Word(String),
    Text(String),
    Mark(char),
}

/// Those in `workflows` under each base, by name. The earlier base wins a name.
pub(super) fn own<'a>(files: &Snapshot, bases: impl Iterator<Item = &'a PathBuf>) -> Vec<Listed> {
    let mut finder = Finder::new(files);
    let found =
        bases.flat_map(|base| finder.files_named(&base.join("workflows"), SEARCH, is_script));
    let mut all: Vec<Listed> = found.map(|found| listed(files, &found.path, "")).collect();
    all.sort_by_cached_key(|workflow| locale_key(&workflow.name));
    all
}

pub(super) fn listed(files: &Snapshot, path: &Path, prefix: &str) -> Listed {
    let Some(workflow) = files.read(path).ok().and_then(|source| read(source.text())) else {
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().display());
        let reason = "it does not start by exporting a plain `meta` with `name` and `description`";
        return Listed::unlisted(name, path, LoadStatus::Dropped, reason.to_owned());
    };
    let name = format!("{prefix}{}", workflow.name);
    Listed::new(&ClaudeCode, path, Reading::new(name, workflow.description, Header::Intact))
}

pub(super) fn is_script(name: &OsStr) -> bool {
    name.as_encoded_bytes().ends_with(b".js")
}

/// `None` unless the script starts with `export const meta = {…}` of plain literals.
fn read(mut script: &str) -> Option<Workflow> {
    let mut tokens = std::iter::from_fn(|| next_token(&mut script));
    let words = ["export", "const", "meta"].map(|word| Token::Word(word.to_owned()));
    if !tokens.by_ref().take(5).eq(words.into_iter().chain(['=', '{'].map(Token::Mark))) {
        return None;
    }
    let (mut depth, mut members) = (1, Vec::new());
    while depth > 0 {
        match tokens.next()? {
            Token::Mark('{' | '[') => depth += 1,
            Token::Mark('}' | ']') => depth -= 1,
            Token::Mark(mark) if !":,-.".contains(mark) => return None,
            token if depth == 1 => members.push(token),
            _ => {}
        }
    }
    let field = |wanted: &str| {
        members.windows(3).find_map(|member| match member {
            [Token::Word(key) | Token::Text(key), Token::Mark(':'), Token::Text(text)] => {
                (key == wanted && !text.is_empty()).then(|| text.clone())
            }
            _ => None,
        })
    };
    let when = field("whenToUse").map(|when| format!(" - {when}")).unwrap_or_default();
    Some(Workflow { name: field("name")?, description: field("description")? + &when })
}

fn next_token(rest: &mut &str) -> Option<Token> {
    let text = past_comments(rest);
    let mut chars = text.chars();
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let token = match chars.next()? {
        quote @ ('"' | '\'' | '`') => Token::Text(string(&mut chars, quote)?),
        first if is_word(first) => {
            let (word, after) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
            chars = after.chars();
            Token::Word(word.to_owned())
        }
        mark => Token::Mark(mark),
    };
    *rest = chars.as_str();
    Some(token)
}

fn string(chars: &mut std::str::Chars<'_>, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'u' => {
                    let code = u32::from_str_radix(&chars.take(4).collect::<String>(), 16);
                    code.ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
                }
                escaped => escaped,
            },
            '$' if quote == '`' && chars.as_str().starts_with('{') => return None,
            c if c == quote => return Some(text),
            c => c,
        });
    }
}

fn past_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let comments = [("//", "\n"), ("/*", "*/")];
        match comments.iter().find_map(|(open, close)| text.strip_prefix(open)?.split_once(close)) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}
