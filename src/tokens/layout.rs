//! What `build.rs`, which writes the tables, and the code that reads them must agree on.

/// A hash slot that holds no rank.
pub(super) const EMPTY: u32 = u32::MAX;

/// Code points per page of the class table. Equal pages are stored once.
pub(super) const PAGE: usize = 256;

/// May start a word: capitals, caseless letters and marks.
pub(super) const UPPER: u8 = 1;
/// May continue a word: small letters, caseless letters and marks.
pub(super) const LOWER: u8 = 2;
pub(super) const LETTER: u8 = 4;
pub(super) const NUMBER: u8 = 8;
pub(super) const SPACE: u8 = 16;

/// A slot holds a rank in these bits, and part of its token's hash in the others.
pub(super) const RANK: u32 = (1 << 18) - 1;

/// What a slot for `token` holds besides its rank, and the slots to try, in a table whose size is a
/// power of two.
pub(super) fn probes(token: &[u8], slots: usize) -> (u32, impl Iterator<Item = usize> + use<>) {
    let mix = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = token.iter().fold(0x811c_9dc5, mix);
    let first = (hash ^ (hash >> 15)) as usize;
    let tag = hash.wrapping_mul(0x9e37_79b9) & !RANK;
    (tag, (0..slots).map(move |step| first.wrapping_add(step) & (slots - 1)))
}
