//! The partial solutions of one depth, stored without their boards.
//!
//! They are kept in dictionary order, each as the number of choices that it shares with the one
//! before and then its other choices. That takes a few bytes each, and a reader that replays only
//! those other choices meets boards that are alike in a row, which keeps the judge's rows cached.

use super::floats::keep_loop_scalar;
use super::shortlist::Move;
use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::key::{Key, Keys, scatter};

/// The memory set aside for a partial solution, in choices. If they need more, fewer are kept.
const MEAN_RECORD_LEN: usize = 6;
/// Room for this many records of full length, as a narrow beam shares little.
pub(super) const SPARE_RECORDS: usize = 64;
const MOVE_NANOS: usize = 25;

pub(super) struct Frontier {
    depth: usize,
    records: Vec<u16>,
}

/// A place in a frontier.
pub(super) struct Reader<'a> {
    records: &'a [u16],
    /// The choices of the partial solution that was read last.
    pub(super) path: Vec<u16>,
}

impl Reader<'_> {
    pub(super) fn is_done(&self) -> bool {
        self.records.is_empty()
    }

    /// Moves on to the next partial solution, and says how much of `path` stayed as it was.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Option<usize> {
        let (&shared, rest) = self.records.split_first()?;
        let changed = &mut self.path[shared.into()..];
        let (choices, rest) = rest.split_at(changed.len());
        // There are two or three, for which a call of `memcpy` is slow.
        for (old, &new) in changed.iter_mut().zip(choices) {
            keep_loop_scalar();
            *old = new;
        }
        self.records = rest;
        Some(shared.into())
    }
}

impl Frontier {
    /// What a partial solution costs in two frontiers and the table that finds duplicates.
    pub(super) const ENTRY_BYTES: usize =
        2 * MEAN_RECORD_LEN * size_of::<u16>() + 2 * size_of::<u32>();

    /// The frontier of the one partial solution that has no tiles.
    pub(super) fn root() -> Self {
        Self {
            depth: 0,
            records: vec![0],
        }
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader {
            records: &self.records,
            path: vec![0; self.depth],
        }
    }

    /// The frontier that `moves` lead to, less most of those that repeat an earlier one's board.
    /// `keys` is by depth and choice.
    pub(super) async fn extend(
        &self,
        moves: &[Move],
        keys: &[&[Key]],
        arithmetic: Keys,
        pace: &mut Pace,
    ) -> Self {
        let depth = self.depth;
        let mut records =
            Vec::with_capacity(moves.len() * MEAN_RECORD_LEN + SPARE_RECORDS * (depth + 2));
        let mut seen = Seen::new(moves.len());
        let mut reader = self.reader();
        let mut path_keys = vec![0; depth + 1];
        // How much of the reader's path is in the last record, and how much has its keys.
        let (mut written, mut keyed, mut parents_read) = (0, 0, 0);
        for candidate in moves {
            let parents_before = parents_read;
            while parents_read <= candidate.parent {
                let shared = reader.advance().unwrap_or(0);
                (written, keyed) = (written.min(shared), keyed.min(shared));
                parents_read += 1;
            }
            for level in std::mem::replace(&mut keyed, depth)..depth {
                let key = keys[level][usize::from(reader.path[level])];
                path_keys[level + 1] = arithmetic.add(path_keys[level], key);
            }
            let key = arithmetic.add(path_keys[depth], keys[depth][usize::from(candidate.choice)]);
            if seen.insert(key) && records.len() + depth + 2 <= records.capacity() {
                records.push(written as u16);
                for &choice in &reader.path[written..] {
                    records.push(choice);
                }
                records.push(candidate.choice);
                written = depth;
            }
            pace.spend(steps_in(
                MOVE_NANOS + 5 * (parents_read - parents_before) as usize,
            ))
            .await;
        }
        Self {
            depth: depth + 1,
            records,
        }
    }
}

/// A set of keys that forgets some and confuses a few. A beam proves nothing, so it may.
struct Seen {
    slot_bits: u32,
    marks: Vec<u32>,
}

impl Seen {
    fn new(keys: usize) -> Self {
        let slots = keys.max(2).next_power_of_two();
        Self {
            slot_bits: slots.ilog2(),
            marks: vec![0; slots],
        }
    }

    /// Whether `key` is new.
    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        let mark = (key ^ key >> u32::BITS) as u32 | 1;
        std::mem::replace(&mut self.marks[scatter(key, self.slot_bits)], mark) != mark
    }
}
