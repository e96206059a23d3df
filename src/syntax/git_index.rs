//! The paths in git's index file, versions 2 to 4.

/// An entry starts with ten 32-bit fields, which its hash and its flags follow.
const STATUS_BYTES: usize = 40;
const HAS_MORE_FLAGS: u8 = 0x40;

/// Sorted, as git stores them. `None` for a file that is cut short or is no index.
pub(crate) fn paths(index: &[u8], hash_bytes: usize) -> Option<Vec<Vec<u8>>> {
    let (version, rest) = index.strip_prefix(b"DIRC")?.split_first_chunk()?;
    let (count, mut rest) = rest.split_first_chunk()?;
    let mut paths: Vec<Vec<u8>> = Vec::new();
    for _ in 0..u32::from_be_bytes(*count) {
        let flags = STATUS_BYTES + hash_bytes;
        let mut start = flags + if rest.get(flags)? & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        let is_compressed = u32::from_be_bytes(*version) == 4;
        let mut path = Vec::new();
        if is_compressed {
            let (dropped, length) = varint(rest.get(start..)?)?;
            let previous = paths.last().map_or(&[][..], Vec::as_slice);
            path.extend(&previous[..previous.len().checked_sub(dropped)?]);
            start += length;
        }
        let end = start + memchr::memchr(0, rest.get(start..)?)?;
        path.extend(&rest[start..end]);
        paths.push(path);
        rest = rest.get((end + 1).next_multiple_of(if is_compressed { 1 } else { 8 })..)?;
    }
    Some(paths)
}

/// A number in git's variable-length encoding, and how many bytes it takes.
fn varint(bytes: &[u8]) -> Option<(usize, usize)> {
    let length = bytes.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
    let digits = bytes[..length].iter().map(|byte| usize::from(byte & 0x7f));
    Some((digits.reduce(|number, digit| (number + 1) << 7 | digit)?, length))
}
