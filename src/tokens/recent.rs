//! The counts of the short pieces that a thread has met. Text repeats a few thousand of them, and
//! this table fits the processor's cache, which a vocabulary does not.

use std::cell::RefCell;

const SLOT_BITS: u32 = 16;
/// The last two bytes of a slot hold a piece's length with its vocabulary, and its count.
const LONGEST: usize = 14;
const COUNT_SHIFT: u32 = 120;

thread_local! {
    static RECENT: RefCell<Recent> = RefCell::new(Recent(vec![0; 1 << SLOT_BITS]));
}

pub(super) struct Recent(Vec<u128>);

impl Recent {
    pub(super) fn with<T>(work: impl FnOnce(&mut Recent) -> T) -> T {
        RECENT.with_borrow_mut(work)
    }

    /// The count of the first `length` bytes of `text` in the vocabulary of this number.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "halves of a key, and a count of at most 14"
    )]
    pub(super) fn count(
        &mut self,
        vocabulary: u8,
        text: &[u8],
        length: usize,
        count: impl FnOnce() -> usize,
    ) -> usize {
        // Reading past the piece and masking that off is much faster than copying just the piece.
        let Some(&window) = text.first_chunk().filter(|_| length <= LONGEST) else {
            return count();
        };
        let label = u128::from(vocabulary << 4 | length as u8) << (8 * LONGEST);
        let key = u128::from_le_bytes(window) & ((1 << (8 * length)) - 1) | label;
        let hash =
            (key as u64 ^ ((key >> 64) as u64).rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.0[(hash >> (64 - SLOT_BITS)) as usize];
        if *slot & ((1 << COUNT_SHIFT) - 1) != key {
            *slot = key | (count() as u128) << COUNT_SHIFT;
        }
        (*slot >> COUNT_SHIFT) as usize
    }
}
