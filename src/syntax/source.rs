use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Edit, Span, apply_edits};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// A file's text, without its byte order mark, and how it is stored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    text: String,
    pub encoding: Encoding,
    /// Kept only when some bytes were invalid, since the text cannot give those back.
    malformed: Option<Vec<u8>>,
}

impl Source {
    pub(crate) fn new(text: String, encoding: Encoding) -> Source {
        Source { text, encoding, malformed: None }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Source {
        let (text, used, had_errors) = encoding_rs::UTF_8.decode(bytes);
        let encoding = match used.name() {
            "UTF-16LE" => Encoding::Utf16Le,
            "UTF-16BE" => Encoding::Utf16Be,
            _ if bytes.starts_with("\u{feff}".as_bytes()) => Encoding::Utf8WithBom,
            _ => Encoding::Utf8,
        };
        Source { text: text.into_owned(), encoding, malformed: had_errors.then(|| bytes.to_vec()) }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_utf16(&self) -> bool {
        matches!(self.encoding, Encoding::Utf16Le | Encoding::Utf16Be)
    }

    /// The replacement character that stands for the first invalid bytes.
    pub(crate) fn first_malformed(&self) -> Option<Span> {
        let chunk = self.malformed.as_ref()?.utf8_chunks().next()?;
        let from = chunk.valid().trim_start_matches('\u{feff}').len();
        let at = from + self.text.get(from..)?.find('\u{fffd}')?;
        Some(Span::at(at, '\u{fffd}'.len_utf8()))
    }

    /// The file as stored.
    pub(crate) fn bytes(&self) -> Cow<'_, [u8]> {
        match (&self.malformed, self.encoding) {
            (Some(bytes), _) => Cow::Borrowed(bytes),
            (None, Encoding::Utf8) => Cow::Borrowed(self.text.as_bytes()),
            (None, encoding) => Cow::Owned(encode(&self.text, encoding)),
        }
    }

    /// What a program that assumes UTF-8 makes of the file, less a UTF-8 byte order mark.
    pub(crate) fn as_utf8(&self) -> Cow<'_, str> {
        if self.is_utf16() {
            Cow::Owned(String::from_utf8_lossy(&self.bytes()).into_owned())
        } else {
            Cow::Borrowed(&self.text)
        }
    }

    /// The byte order mark before UTF-8, for an agent that takes it for text.
    pub(crate) fn mark(&self) -> &'static str {
        if self.encoding == Encoding::Utf8WithBom { "\u{feff}" } else { "" }
    }

    /// Whether the text is what the author wrote. UTF-16 without its mark is valid UTF-8, full of NULs.
    pub(crate) fn is_decoded(&self) -> bool {
        self.malformed.is_none() && !self.text.contains('\0')
    }

    /// A hash of the file as stored, for use within one run.
    pub(crate) fn digest(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self)
    }

    /// The text after `edits`, in the same encoding.
    pub(crate) fn edited(&self, edits: &[Edit]) -> Source {
        Source::new(apply_edits(&self.text, edits), self.encoding)
    }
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
