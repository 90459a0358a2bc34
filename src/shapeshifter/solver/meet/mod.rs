//! A complete search that meets in the middle, in about the square root of the time that trying
//! every placement would take, and the fourth root of the memory.
//!
//! The tiles are dealt into four lists of placements, two for each half. The search runs in
//! *parts*, one for each value of the low digits of the first half's key: those digits decide
//! which buckets of the lists can pair up, so a part's table is small enough to stay in the cache
//! (the method of Schroeppel and Shamir). With two symbols, tiles that have few positions are
//! not listed at all, but eliminated. Every match is replayed, and no entry is ever dropped for
//! having the same key as another, so collisions cost time and nothing else.

mod elimination;
mod list;
mod plan;
mod sieve;
mod span;
mod table;

use std::ops::ControlFlow::{self, Break, Continue};

use self::list::{Entry, List};
pub(super) use self::plan::{NoPlan, Plan};
use self::table::Table;
use super::Progress;
use super::key::{Key, Keys};
use super::puzzle::Puzzle;
use crate::search::{Pace, Piece, steps_in};
use crate::shapeshifter::Solution;

/// The cost of storing or looking up the sum of two entries.
const PAIR_NANOS: usize = 4;
/// The cost of a match that the next sieve rejects.
const MATCH_NANOS: usize = 60;

/// Finds a solution in `piece`, or returns `None` if it holds none.
pub(super) async fn search(
    puzzle: &Puzzle,
    plan: &Plan,
    piece: Piece,
    progress: &Progress,
    pace: &mut Pace,
) -> Option<Solution> {
    let mut worker = Worker {
        puzzle,
        plan,
        arithmetic: Keys::new(puzzle.modulus),
        table: Table::new(plan.table_capacity),
    };
    let buckets = u64::from(puzzle.modulus).pow(plan.digits);
    let counts = plan
        .counted
        .iter()
        .map(|&tile| puzzle.tiles[tile].choices() as u64);
    // If this saturates, the loop will not end in a lifetime, so it proves nothing false.
    let parts = counts.fold(buckets, u64::saturating_mul);
    for part in piece.branches(parts) {
        let mut choices = vec![0; puzzle.tiles.len()];
        let mut rest = part / buckets;
        for &tile in &plan.counted {
            let count = puzzle.tiles[tile].choices() as u64;
            choices[tile] = (rest % count) as usize;
            rest /= count;
        }
        let low_digits = worker
            .arithmetic
            .with_low_number(part % buckets, plan.digits);
        if let Break(solution) = worker.search_part(low_digits, &mut choices, pace).await {
            return Some(solution);
        }
        progress.finish_part(parts);
    }
    None
}

struct Worker<'a> {
    puzzle: &'a Puzzle,
    plan: &'a Plan,
    arithmetic: Keys,
    table: Table,
}

impl<'a> Worker<'a> {
    /// Searches the placements in which the counted tiles are at `choices` and the key of the
    /// first half ends in `low_digits`.
    async fn search_part(
        &mut self,
        low_digits: Key,
        choices: &mut [usize],
        pace: &mut Pace,
    ) -> ControlFlow<Solution> {
        let target = self.plan.list_sieve.shortfall(self.arithmetic, choices);
        let [short, long] = &self.plan.halves[0];
        self.table.clear();
        pace.spend(steps_in(
            MATCH_NANOS + choices.len() + self.table.capacity() / 16,
        ))
        .await;
        for first in short.entries() {
            let partners = self.partners(long, first, low_digits);
            for second in partners {
                if self.table.len() == self.table.capacity() {
                    self.look_up(target, low_digits, choices, pace).await?;
                    self.table.clear();
                }
                let key = self.arithmetic.add(first.key, second.key);
                self.table.insert(key, [first.choices, second.choices]);
            }
            pace.spend(steps_in((1 + partners.len()) * PAIR_NANOS))
                .await;
        }
        self.look_up(target, low_digits, choices, pace).await
    }

    /// The entries of `list` whose sum with `entry` ends in `low_digits`.
    #[inline]
    fn partners(&self, list: &'a List, entry: &Entry, low_digits: Key) -> &'a [Entry] {
        let missing = self.arithmetic.subtract(low_digits, entry.key);
        list.bucket(self.arithmetic.low_number(missing, self.plan.digits))
    }

    /// Looks in the table for what each sum of the second half lacks of `target`.
    async fn look_up(
        &self,
        target: Key,
        low_digits: Key,
        choices: &mut [usize],
        pace: &mut Pace,
    ) -> ControlFlow<Solution> {
        let [short, long] = &self.plan.halves[1];
        let own_digits = self.arithmetic.subtract(target, low_digits);
        for third in short.entries() {
            let rest = self.arithmetic.subtract(target, third.key);
            let wanted = |fourth: &Entry| self.arithmetic.subtract(rest, fourth.key);
            let partners = self.partners(long, third, own_digits);
            for fourth in partners
                .iter()
                .filter(|fourth| self.table.may_hold(wanted(fourth)))
            {
                for [first, second] in self.table.get(wanted(fourth)) {
                    let packed = [first, second, third.choices, fourth.choices];
                    for (list, packed) in self.plan.halves.as_flattened().iter().zip(packed) {
                        list.unpack(packed, choices);
                    }
                    let mut work = 0;
                    self.complete(self.plan.sieves.len(), choices, &mut work)?;
                    pace.spend(steps_in(work)).await;
                }
            }
            pace.spend(steps_in((1 + partners.len()) * PAIR_NANOS))
                .await;
        }
        Continue(())
    }

    /// Passes a match through the first `sieves` sieves, last first. Each sees one more of the
    /// eliminated tiles, and so tells where that must go.
    fn complete(
        &self,
        sieves: usize,
        choices: &mut [usize],
        work: &mut usize,
    ) -> ControlFlow<Solution> {
        *work += MATCH_NANOS;
        let Some(level) = sieves.checked_sub(1) else {
            let tiles = self.puzzle.tiles.iter().zip(choices);
            let positions = tiles.map(|(tile, choice)| tile.position(*choice));
            return self
                .puzzle
                .replay(positions.enumerate())
                .map_or(Continue(()), Break);
        };
        let sieve = &self.plan.sieves[level];
        let shortfall = sieve.shortfall(self.arithmetic, choices);
        let Some(&tile) = self.plan.eliminated.get(level) else {
            return match shortfall {
                0 => self.complete(level, choices, work),
                _ => Continue(()),
            };
        };
        *work += sieve.keys[tile].len() / 2;
        for (choice, &key) in sieve.keys[tile].iter().enumerate() {
            if key == shortfall {
                choices[tile] = choice;
                self.complete(level, choices, work)?;
                choices[tile] = 0;
            }
        }
        Continue(())
    }
}
