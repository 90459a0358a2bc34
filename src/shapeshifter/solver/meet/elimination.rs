//! Chooses tiles to solve for by linear algebra, and makes the sieves that do it.

use super::sieve::Sieve;
use super::span::Span;
use super::{MATCH_NANOS, PAIR_NANOS};
use crate::random::Rng;
use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::key::Keys;
use crate::shapeshifter::solver::puzzle::Puzzle;

const RANDOM_KEY_NANOS: usize = 40;

/// The tiles with the fewest positions, as many as it pays to solve for.
///
/// Moving such a tile spans few dimensions. Keys that are blind to them all still tell the other
/// tiles' placements apart by the dimensions that remain.
pub(super) struct Elimination {
    span: Span,
    /// The rank of the span with no tile, with one, and so on up to all that are eliminated.
    ranks: Vec<usize>,
    /// Whether `span` has had every tile added.
    is_whole: bool,
    /// Roughly how long the search will take.
    pub(super) nanos: f64,
}

impl Elimination {
    /// `tiles` has those with the fewest positions first.
    pub(super) async fn new(
        puzzle: &Puzzle,
        tiles: &[usize],
        memory: usize,
        pace: &mut Pace,
    ) -> Self {
        let cells = puzzle.need.len();
        let choices = tiles
            .iter()
            .map(|&tile| puzzle.tiles[tile].choices() as f64);
        let boards = power(puzzle.modulus, cells);
        // Where solutions are many, the first comes after a part of the placements.
        let mut ways = choices.product::<f64>().min(boards);
        let mut nanos = search_nanos(ways, boards);

        let sieve_bytes = Sieve::bytes(puzzle);
        let mut span = Span::new(cells);
        let (mut ranks, mut best_count, mut added) = (vec![0], 0, 0);
        let mut is_determined = true;
        for &index in tiles.iter().take_while(|_| puzzle.modulus == 2) {
            let tile = &puzzle.tiles[index];
            let bytes = span.bytes_with(tile) + ranks.len() * sieve_bytes;
            if span.is_full() || bytes > memory || span.nanos_to_add(tile) > nanos {
                break;
            }
            let rank_before = span.rank();
            span.add(tile, pace).await;
            added += 1;
            // A tile that adds few dimensions has many positions that its sieve cannot tell apart.
            is_determined &= power(2, span.rank() - rank_before) >= tile.choices() as f64;
            if is_determined {
                ranks.push(span.rank());
                ways /= tile.choices() as f64;
                let estimate = search_nanos(ways, power(2, cells - 1 - span.rank()));
                if estimate < nanos {
                    (nanos, best_count) = (estimate, added);
                }
            }
        }
        ranks.truncate(best_count + 1);
        Self {
            span,
            ranks,
            is_whole: puzzle.modulus == 2 && added == tiles.len(),
            nanos,
        }
    }

    /// How many tiles are eliminated.
    pub(super) fn count(&self) -> usize {
        self.ranks.len() - 1
    }

    /// Whether the board lies outside the span of all tiles, so that there is no solution.
    pub(super) async fn refutes(&self, puzzle: &Puzzle, pace: &mut Pace) -> bool {
        self.is_whole && self.sieve(puzzle, self.span.rank(), 0, pace).await.target != 0
    }

    /// The sieves that a match must pass, and the one whose keys the lists hold.
    pub(super) async fn sieves(&self, puzzle: &Puzzle, pace: &mut Pace) -> (Vec<Sieve>, Sieve) {
        let eliminated = self.count();
        let mut sieves = Vec::new();
        // With nothing eliminated, a second sieve still saves replaying most false matches.
        for &rank in &self.ranks[..eliminated.max(1)] {
            sieves.push(self.sieve(puzzle, rank, sieves.len(), pace).await);
        }
        let list_sieve = self
            .sieve(puzzle, self.ranks[eliminated], sieves.len(), pace)
            .await;
        (sieves, list_sieve)
    }

    /// The seed is fixed, as the pieces of a search must agree on their keys.
    async fn sieve(&self, puzzle: &Puzzle, rank: usize, seed: usize, pace: &mut Pace) -> Sieve {
        let mut rng = Rng::new(seed as u64);
        let arithmetic = Keys::new(puzzle.modulus);
        let mut cell_keys = Vec::with_capacity(puzzle.need.len());
        for _ in &puzzle.need {
            cell_keys.push(arithmetic.random(&mut rng));
            pace.spend(steps_in(RANDOM_KEY_NANOS)).await;
        }
        self.span.blind(&mut cell_keys, rank, pace).await;
        Sieve::new(puzzle, &cell_keys, pace).await
    }
}

/// The time to search this many `ways` of placing tiles, whose keys can take `keys` values.
///
/// Machines that share a search must agree on the plan, so it uses only exactly rounded arithmetic.
fn search_nanos(ways: f64, keys: f64) -> f64 {
    2.0 * ways.sqrt() * PAIR_NANOS as f64 + ways / keys * MATCH_NANOS as f64
}

/// Stops growing far past any count that matters, but short of infinity.
fn power(base: u8, exponent: usize) -> f64 {
    const MAX_EXPONENT: usize = 300;
    std::iter::repeat_n(f64::from(base), exponent.min(MAX_EXPONENT)).product()
}
