//! Where the cursor stands in JSON or TOML that may not parse.

use super::cursor::Cursor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Json,
    Toml,
}

/// A map or a list that is open.
#[derive(Clone, Default)]
struct Frame<'a> {
    /// Where it starts, which tells its keys from those of other maps.
    start: usize,
    is_list: bool,
    /// The key that is being written, or whose value is. In TOML it may have several parts.
    keys: Vec<&'a str>,
    is_in_value: bool,
    has_value: bool,
}

#[derive(Default)]
struct Scanner<'a> {
    /// The keys of the last header in TOML.
    header: Vec<&'a str>,
    is_in_header: bool,
    open: Vec<Frame<'a>>,
    /// Each key with the start of its map, and the first word of its value.
    written: Vec<(usize, Vec<&'a str>, &'a str)>,
}

/// `None` in a comment.
pub(super) fn cursor(language: Language, text: &str, offset: usize) -> Option<Cursor<'_>> {
    let mut scanner = Scanner::default();
    scanner.open.extend((language == Language::Toml).then(Frame::default));
    let (mut at, mut found) = (0, None);
    while at < text.len() {
        let token = token(language, &text[at..]);
        let is_word = token.starts_with(|c: char| is_in_word(c) || "\"'".contains(c));
        let is_comment = token.starts_with(['#', '/']);
        let end = at + token.len();
        if found.is_none()
            && (offset <= at
                || offset < end
                || offset == end && (is_comment || is_word && !is_closed(token)))
        {
            if is_comment && offset > at {
                return None;
            }
            if is_word && offset > at {
                scanner.pass_missing_comma(language);
            }
            found = Some(scanner.here(offset));
            // The word at the cursor is not yet one of the map's keys.
            if is_word && offset > at && !scanner.open.last().is_some_and(|it| it.is_in_value) {
                at = end;
                continue;
            }
        }
        scanner.take(language, token, at, is_word);
        at = end;
    }
    let (mut cursor, map, above) = found.unwrap_or_else(|| scanner.here(offset));
    let is_beside = |(start, keys, _): &&(usize, Vec<&str>, &str)| {
        *start == map && keys.len() == above.len() + 1 && keys.starts_with(&above)
    };
    cursor.beside = scanner
        .written
        .iter()
        .filter(is_beside)
        .map(|(_, keys, value)| (keys[above.len()], *value))
        .collect();
    Some(cursor)
}

impl<'a> Scanner<'a> {
    /// The cursor, with the start of its map and the parts of a dotted key that come before it.
    fn here(&self, offset: usize) -> (Cursor<'a>, usize, Vec<&'a str>) {
        let keys = self.open.iter().flat_map(|frame| &frame.keys);
        let cursor = Cursor {
            offset,
            path: self.header.iter().chain(keys).copied().collect(),
            is_in_value: !self.is_in_header
                && self.open.last().is_none_or(|it| it.is_list || it.is_in_value),
            is_in_header: self.is_in_header,
            beside: Vec::new(),
        };
        let frame = self.open.iter().rfind(|frame| !frame.is_list).cloned().unwrap_or_default();
        let above = &frame.keys[..frame.keys.len().saturating_sub(usize::from(frame.is_in_value))];
        (cursor, if self.is_in_header { usize::MAX } else { frame.start }, above.to_vec())
    }

    /// In JSON, a word after a whole value starts the next key.
    fn pass_missing_comma(&mut self, language: Language) {
        if let Some(frame) =
            self.open.last_mut().filter(|it| it.has_value && language == Language::Json)
        {
            frame.end_entry();
        }
    }

    fn take(&mut self, language: Language, token: &'a str, at: usize, is_word: bool) {
        let is_at_top = language == Language::Toml && self.open.len() == 1;
        if is_word {
            self.pass_missing_comma(language);
        }
        let word = token.trim_matches(['"', '\'']);
        let Some(frame) = self.open.last_mut() else {
            self.open.extend(matches!(token, "{" | "[").then(|| Frame::at(at, token)));
            return;
        };
        match token {
            "[" if is_at_top && !frame.is_in_value => {
                (self.header, self.is_in_header, *frame) =
                    (Vec::new(), true, Frame::at(at + 1, "{"));
            }
            "]" if is_at_top => self.is_in_header = false,
            "\n" if is_at_top => {
                frame.end_entry();
                self.is_in_header = false;
            }
            "{" | "[" => {
                frame.has_value = frame.is_in_value;
                self.open.push(Frame::at(at + 1, token));
            }
            "}" | "]" if !is_at_top => _ = self.open.pop(),
            "," => frame.end_entry(),
            ":" | "=" => {
                frame.is_in_value = true;
                self.written.push((frame.start, frame.keys.clone(), ""));
            }
            _ if !is_word || frame.is_list => {}
            _ if self.is_in_header => self.header.push(word),
            _ if frame.is_in_value => {
                if let Some((.., value)) = self.written.last_mut().filter(|_| !frame.has_value) {
                    *value = word;
                }
                frame.has_value = true;
            }
            _ if language == Language::Json => frame.keys = vec![word],
            _ => frame.keys.push(word),
        }
    }
}

impl Frame<'_> {
    fn end_entry(&mut self) {
        (self.keys, self.is_in_value, self.has_value) = (Vec::new(), false, false);
    }

    fn at(start: usize, bracket: &str) -> Self {
        Frame { start, is_list: bracket == "[", ..Frame::default() }
    }
}

/// The string, word, comment or single character that `text` starts with.
fn token(language: Language, text: &str) -> &str {
    let is_toml = language == Language::Toml;
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    let line_end = || text.find(['\r', '\n']).unwrap_or(text.len());
    let first = text.chars().next().unwrap_or_default();
    let length = match first {
        '"' | '\'' if is_toml && (text.starts_with("\"\"\"") || text.starts_with("'''")) => {
            through(3, &text[..3])
        }
        '"' | '\'' => {
            let mut is_escaped = false;
            let mut ends = |c: char| {
                let was_escaped = is_escaped;
                is_escaped = c == '\\' && first == '"' && !was_escaped;
                c == first && !was_escaped || c == '\r' || c == '\n'
            };
            let end = text.char_indices().skip(1).find(|&(_, c)| ends(c));
            end.map_or(text.len(), |(at, c)| at + usize::from(c == first))
        }
        '#' if is_toml => line_end(),
        '/' if !is_toml && text.starts_with("//") => line_end(),
        '/' if !is_toml && text.starts_with("/*") => through(2, "*/"),
        _ if is_in_word(first) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    };
    &text[..length]
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_-$".contains(c)
}

fn is_closed(string: &str) -> bool {
    string.len() > 1 && string.starts_with(['"', '\'']) && string.ends_with(&string[..1])
}
