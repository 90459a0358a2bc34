//! The keys of every placement of every tile.

use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::key::{Key, Keys};
use crate::shapeshifter::solver::puzzle::Puzzle;

/// A test that every solution passes: the keys of its placements add up to `target`.
///
/// Keys are taken relative to each tile's first position. A sieve may be *blind* to some tiles:
/// then all their keys are 0, and it tests the other tiles without them.
pub(super) struct Sieve {
    pub(super) target: Key,
    /// By tile and choice of position.
    pub(super) keys: Vec<Vec<Key>>,
}

impl Sieve {
    /// What a sieve holds, with the cell keys that it is made from.
    pub(super) fn bytes(puzzle: &Puzzle) -> usize {
        let placements: usize = puzzle.tiles.iter().map(|tile| tile.choices()).sum();
        (placements + puzzle.need.len()) * size_of::<Key>()
            + puzzle.tiles.len() * size_of::<Vec<Key>>()
    }

    pub(super) async fn new(puzzle: &Puzzle, cell_keys: &[Key], pace: &mut Pace) -> Self {
        let arithmetic = Keys::new(puzzle.modulus);
        let mut target = arithmetic.of_board(cell_keys, &puzzle.need);
        let mut keys = Vec::with_capacity(puzzle.tiles.len());
        for tile in &puzzle.tiles {
            let first = arithmetic.of_tile(cell_keys, tile, 0);
            target = arithmetic.subtract(target, first);
            let mut tile_keys = Vec::with_capacity(tile.choices());
            for position in tile.positions() {
                let key = arithmetic.of_tile(cell_keys, tile, position);
                tile_keys.push(arithmetic.subtract(key, first));
                pace.spend(steps_in(2 + tile.area())).await;
            }
            keys.push(tile_keys);
        }
        Self { target, keys }
    }

    /// What is missing from the target when each tile is at its choice.
    pub(super) fn shortfall(&self, arithmetic: Keys, choices: &[usize]) -> Key {
        let placed = self.keys.iter().zip(choices);
        placed.fold(self.target, |rest, (keys, &choice)| {
            arithmetic.subtract(rest, keys[choice])
        })
    }
}
