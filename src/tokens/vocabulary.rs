//! Byte-pair encoding over a table that `build.rs` embeds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout;
use super::recent::Recent;

pub(super) struct Vocabulary {
    number: u8,
    /// An open-addressed hash table of ranks.
    slots: &'static [u8],
    /// The rank of every two bytes, which is what most lookups are for.
    pairs: &'static [u8],
    /// Where each rank's token starts in `bytes`.
    offsets: &'static [u8],
    bytes: &'static [u8],
}

macro_rules! embedded {
    ($number:literal, $name:literal) => {
        Vocabulary {
            number: $number,
            slots: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".slots")),
            pairs: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".pairs")),
            offsets: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".offsets")),
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bytes")),
        }
    };
}

pub(super) static O200K: Vocabulary = embedded!(0, "o200k");
pub(super) static CL100K: Vocabulary = embedded!(1, "cl100k");

impl Vocabulary {
    /// `after_piece` gives what is left of a text after its first piece.
    pub(super) fn count(&self, mut text: &str, after_piece: impl Fn(&str) -> &str) -> usize {
        let (mut merger, mut total) = (Merger::default(), 0);
        Recent::with(|recent| {
            while !text.is_empty() {
                let (bytes, rest) = (text.as_bytes(), after_piece(text));
                let piece = &bytes[..bytes.len() - rest.len()];
                let count = || self.rank(piece).map_or_else(|| merger.count(self, piece), |_| 1);
                total += recent.count(self.number, bytes, piece.len(), count);
                text = rest;
            }
        });
        total
    }

    fn rank(&self, token: &[u8]) -> Option<u32> {
        if let Ok(pair) = token.try_into() {
            let rank = word(self.pairs, u16::from_le_bytes(pair).into());
            return (rank != layout::EMPTY).then_some(rank);
        }
        let offset = |rank: u32| word(self.offsets, rank as usize) as usize;
        let (tag, probes) = layout::probes(token, self.slots.len() / 4);
        probes
            .map(|slot| word(self.slots, slot))
            .take_while(|&slot| slot != layout::EMPTY)
            .filter_map(|slot| (slot & !layout::RANK == tag).then_some(slot & layout::RANK))
            .find(|&rank| self.bytes[offset(rank)..offset(rank + 1)] == *token)
    }
}

/// Merges the lowest-ranked pair of neighbours until none is a token. The buffers are reused.
#[derive(Default)]
struct Merger {
    /// Indexed by the byte where a part starts.
    parts: Vec<Part>,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

struct Part {
    previous: usize,
    end: usize,
    /// The rank of this part joined with the next. Queued ranks that differ are out of date.
    pair: Option<u32>,
}

impl Merger {
    fn count(&mut self, vocabulary: &Vocabulary, piece: &[u8]) -> usize {
        let single =
            |start: usize| Part { previous: start.saturating_sub(1), end: start + 1, pair: None };
        self.parts.clear();
        self.parts.extend((0..piece.len()).map(single));
        (0..piece.len()).for_each(|start| self.rank_pair(vocabulary, piece, start));
        let mut count = piece.len();
        while let Some(Reverse((rank, start))) = self.queue.pop() {
            if self.parts[start].pair != Some(rank) {
                continue;
            }
            let absorbed = self.parts[start].end;
            let end = self.parts[absorbed].end;
            self.parts[absorbed].pair = None;
            self.parts[start].end = end;
            if let Some(next) = self.parts.get_mut(end) {
                next.previous = start;
            }
            self.rank_pair(vocabulary, piece, start);
            if start > 0 {
                self.rank_pair(vocabulary, piece, self.parts[start].previous);
            }
            count -= 1;
        }
        count
    }

    fn rank_pair(&mut self, vocabulary: &Vocabulary, piece: &[u8], start: usize) {
        let next = self.parts.get(self.parts[start].end);
        let rank = next.and_then(|next| vocabulary.rank(&piece[start..next.end]));
        self.parts[start].pair = rank;
        self.queue.extend(rank.map(|rank| Reverse((rank, start))));
    }
}

fn word(table: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(table.as_chunks().0[index])
}
