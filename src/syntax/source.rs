use std::borrow::Cow;

use super::{Edit, Span, apply_edits};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// A file's text, without its byte order mark, and how it is stored.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Source {
    text: String,
    pub encoding: Encoding,
    /// Kept only when some bytes were invalid, since the text cannot give those back.
    malformed: Option<Vec<u8>>,
}

impl Source {
    pub fn new(text: String, encoding: Encoding) -> Source {
        Source { text, encoding, malformed: None }
    }

    pub fn decode(bytes: &[u8]) -> Source {
        let (text, used, had_errors) = encoding_rs::UTF_8.decode(bytes);
        let encoding = match used.name() {
            "UTF-16LE" => Encoding::Utf16Le,
            "UTF-16BE" => Encoding::Utf16Be,
            _ if bytes.starts_with("\u{feff}".as_bytes()) => Encoding::Utf8WithBom,
            _ => Encoding::Utf8,
        };
        Source { text: text.into_owned(), encoding, malformed: had_errors.then(|| bytes.to_vec()) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_utf16(&self) -> bool {
        matches!(self.encoding, Encoding::Utf16Le | Encoding::Utf16Be)
    }

    /// The replacement character that stands for the first invalid bytes.
    pub fn first_malformed(&self) -> Option<Span> {
        let chunk = self.malformed.as_ref()?.utf8_chunks().next()?;
        let from = chunk.valid().trim_start_matches('\u{feff}').len();
        let at = from + self.text.get(from..)?.find('\u{fffd}')?;
        Some(Span::at(at, '\u{fffd}'.len_utf8()))
    }

    /// The file as stored.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match (&self.malformed, self.encoding) {
            (Some(bytes), _) => Cow::Borrowed(bytes),
            (None, Encoding::Utf8) => Cow::Borrowed(self.text.as_bytes()),
            (None, encoding) => Cow::Owned(encode(&self.text, encoding)),
        }
    }

    /// What a program that assumes UTF-8 makes of the file, less a UTF-8 byte order mark.
    pub fn as_utf8(&self) -> Cow<'_, str> {
        if self.is_utf16() {
            Cow::Owned(String::from_utf8_lossy(&self.bytes()).into_owned())
        } else {
            Cow::Borrowed(&self.text)
        }
    }

    /// The file after `edits`, in the same encoding. Invalid bytes outside the edits survive.
    pub fn edited(&self, edits: &[Edit]) -> Source {
        let Some(bytes) = self.malformed.as_ref().filter(|_| !self.is_utf16()) else {
            return Source::new(apply_edits(&self.text, edits), self.encoding);
        };
        let mut edits: Vec<&Edit> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let mut result = Vec::with_capacity(bytes.len());
        let mut rest = &bytes[..];
        let mut position = 0;
        if self.encoding == Encoding::Utf8WithBom {
            result.extend(take_stored(&mut rest, '\u{feff}'.len_utf8()));
        }
        for edit in edits {
            result.extend(take_stored(&mut rest, edit.span.start - position));
            take_stored(&mut rest, edit.span.len());
            result.extend(edit.text.as_bytes());
            position = edit.span.end;
        }
        result.extend(rest);
        Source::decode(&result)
    }

    pub fn into_plain_utf8(self) -> Source {
        match self.malformed {
            Some(bytes) if self.encoding == Encoding::Utf8WithBom => Source::decode(&bytes[3..]),
            _ => Source::new(self.text, Encoding::Utf8),
        }
    }
}

/// Splits off the stored bytes that decode to `decoded` bytes of text.
fn take_stored<'a>(rest: &mut &'a [u8], mut decoded: usize) -> &'a [u8] {
    let mut stored = 0;
    for chunk in rest.utf8_chunks() {
        let valid = chunk.valid().len();
        if decoded <= valid {
            break;
        }
        decoded = decoded.saturating_sub(valid + '\u{fffd}'.len_utf8());
        stored += valid + chunk.invalid().len();
    }
    let (taken, tail) = rest.split_at((stored + decoded).min(rest.len()));
    *rest = tail;
    taken
}

fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    match encoding {
        Encoding::Utf8 => text.into(),
        Encoding::Utf8WithBom => format!("\u{feff}{text}").into(),
        Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
    }
}
