//! Reads and edits messages as lines of text, so that all other bytes stay.

use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Split};

use crate::syntax::{Edit, Node, Span, apply_edits, json};

pub(super) type Lines<R> = Split<BufReader<R>>;

pub(super) fn lines<R: AsyncRead + Unpin>(stream: R) -> Lines<R> {
    BufReader::new(stream).split(b'\n')
}

pub(super) async fn send(
    stream: &mut (impl AsyncWrite + Unpin),
    mut line: Vec<u8>,
) -> io::Result<()> {
    line.push(b'\n');
    stream.write_all(&line).await?;
    stream.flush().await
}

/// The message after the edits to its member `key`, which `edit` gets with the message's text.
/// One that cannot be read stays as it is.
pub(super) fn edited(
    line: Vec<u8>,
    key: &str,
    edit: impl FnOnce(&Node, &str) -> Option<Vec<Edit>>,
) -> Vec<u8> {
    let new = str::from_utf8(&line).ok().and_then(|text| {
        let mut edits = edit(json::parse(text).root?.get(key)?, text)?;
        edits.sort();
        Some(apply_edits(text, &edits))
    });
    new.map_or(line, String::into_bytes)
}

/// Adds a member to an object, or an item to an array.
pub(super) fn append(parent: &Node, child: &str) -> Edit {
    let comma = if parent.entries().is_empty() && parent.items().is_empty() { "" } else { "," };
    Edit::insert(parent.span.end - 1, format!("{comma}{child}"))
}

/// Takes a member out, with one of the commas beside it.
pub(super) fn remove(object: &Node, key: &str) -> Option<Edit> {
    let entries = object.entries();
    let index = entries.iter().position(|entry| entry.key == key)?;
    let own = entries[index].span();
    Some(Edit::delete(match (index.checked_sub(1), entries.get(index + 1)) {
        (Some(before), _) => Span::new(entries[before].span().end, own.end),
        (None, Some(next)) => Span::new(own.start, next.span().start),
        (None, None) => own,
    }))
}
