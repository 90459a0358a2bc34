//! Chooses tiles to solve for by linear algebra, and makes the sieves that do it.

use super::sieve::Sieve;
use super::span::Span;
use super::{MATCH_NANOS, PAIR_NANOS};
use crate::random::Rng;
use crate::shapeshifter::solver::key::Keys;
use crate::shapeshifter::solver::pace::Pace;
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
    /// Roughly how long the meeting will take.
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
        let bits = |&tile: &usize| (puzzle.tiles[tile].choices() as f64).log2();
        let all_bits: f64 = tiles.iter().map(bits).sum();
        let board_bits = cells as f64 * f64::from(puzzle.modulus).log2();
        // Where solutions are many, the first comes after a part of the placements.
        let mut searched_bits = all_bits.min(board_bits);
        let mut nanos = meeting_nanos(searched_bits, board_bits);

        let sieve_bytes = Sieve::bytes(puzzle);
        let mut span = Span::new(cells);
        let (mut ranks, mut best_count, mut added) = (vec![0], 0, 0);
        let mut is_determined = true;
        for index in tiles.iter().take_while(|_| puzzle.modulus == 2) {
            let tile = &puzzle.tiles[*index];
            let bytes = span.bytes_with(tile) + ranks.len() * sieve_bytes;
            if span.rank() + 1 == cells || bytes > memory || span.nanos_to_add(tile) > nanos {
                break;
            }
            let rank_before = span.rank();
            span.add(tile, pace).await;
            added += 1;
            // A tile that adds few dimensions has many positions that its sieve cannot tell apart.
            is_determined &= (span.rank() - rank_before) as f64 >= bits(index);
            if is_determined {
                ranks.push(span.rank());
                searched_bits -= bits(index);
                let estimate = meeting_nanos(searched_bits, (cells - 1 - span.rank()) as f64);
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

    /// The sieves that follow the meeting, and the meeting's own.
    pub(super) async fn sieves(&self, puzzle: &Puzzle, pace: &mut Pace) -> (Vec<Sieve>, Sieve) {
        let eliminated = self.count();
        let mut sieves = Vec::new();
        // With nothing eliminated, a second sieve still saves replaying most false matches.
        for &rank in &self.ranks[..eliminated.max(1)] {
            sieves.push(self.sieve(puzzle, rank, sieves.len(), pace).await);
        }
        let meeting = self
            .sieve(puzzle, self.ranks[eliminated], sieves.len(), pace)
            .await;
        (sieves, meeting)
    }

    /// The seed is fixed, as the pieces of a search must agree on their keys.
    async fn sieve(&self, puzzle: &Puzzle, rank: usize, seed: usize, pace: &mut Pace) -> Sieve {
        let mut rng = Rng::new(seed as u64);
        let arithmetic = Keys::new(puzzle.modulus);
        let mut cell_keys = Vec::with_capacity(puzzle.need.len());
        for _ in &puzzle.need {
            cell_keys.push(arithmetic.random(&mut rng));
            pace.spend(RANDOM_KEY_NANOS).await;
        }
        self.span.blind(&mut cell_keys, rank, pace).await;
        Sieve::new(puzzle, &cell_keys, pace).await
    }
}

fn meeting_nanos(searched_bits: f64, key_bits: f64) -> f64 {
    let pairs = 2.0 * (searched_bits / 2.0).exp2();
    let matches = (searched_bits - key_bits).exp2();
    pairs * PAIR_NANOS as f64 + matches * MATCH_NANOS as f64
}
