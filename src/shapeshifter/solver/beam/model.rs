//! All that depends only on the puzzle and the size of the window.

use super::footprint::Footprint;
use super::region::{Region, Window};
use crate::random::Rng;
use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::key::{Key, Keys};
use crate::shapeshifter::solver::puzzle::Puzzle;
use crate::vector::Instructions;

/// The cost of noting that a cell of a tile touches a cell of a region.
const TOUCH_NANOS: usize = 20;

pub(super) struct Model<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) window: Window,
    /// The window itself is the first.
    pub(super) regions: Vec<Region>,
    /// By tile and region.
    pub(super) footprints: Vec<Vec<Footprint>>,
    /// By tile and choice, for telling boards apart.
    pub(super) keys: Vec<Vec<Key>>,
    pub(super) instructions: Instructions,
}

impl<'a> Model<'a> {
    pub(super) async fn new(
        puzzle: &'a Puzzle,
        window: Window,
        instructions: Instructions,
        pace: &mut Pace,
    ) -> Self {
        let regions = window.regions(puzzle);
        let (arithmetic, mut rng) = (Keys::new(puzzle.modulus), Rng::new(0));
        let cell_keys: Vec<Key> = puzzle
            .need
            .iter()
            .map(|_| arithmetic.random(&mut rng))
            .collect();
        let (mut footprints, mut keys) = (Vec::new(), Vec::new());
        for tile in &puzzle.tiles {
            let mut by_region = Vec::with_capacity(regions.len());
            for region in &regions {
                let footprint = Footprint::new(puzzle, tile, region);
                let touches = tile.area() * region.size.cells();
                pace.spend(steps_in(
                    touches * TOUCH_NANOS + region.states() * footprint.patterns,
                ))
                .await;
                by_region.push(footprint);
            }
            footprints.push(by_region);
            let key = |choice| arithmetic.of_tile(&cell_keys, tile, tile.position(choice));
            keys.push((0..tile.choices()).map(key).collect());
            pace.spend(steps_in(tile.choices() * tile.area())).await;
        }
        Self {
            puzzle,
            window,
            regions,
            footprints,
            keys,
            instructions,
        }
    }

    /// How many vectors it takes to hold a number for each site.
    pub(super) fn blocks(&self) -> usize {
        self.regions[0].powers.len()
    }
}
