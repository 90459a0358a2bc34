//! Small rectangles of the board, on which probabilities can be worked out exactly.
//!
//! A *state* is what the cells of a rectangle lack, as the digits of one number. A *pattern* is the
//! cells of it that a tile covers, as bits. A rectangle is known by the cell at its top left, its
//! *site*; sixteen consecutive sites are a *block*, and share a vector.

use super::floats::{Floats, LANES};
use crate::shapeshifter::solver::puzzle::Puzzle;

/// No probability is below this, which keeps products of them clear of slow subnormal numbers.
pub(super) const LEAST_CHANCE: f32 = 1e-18;

/// The size of the rectangles by which boards are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub(super) rows: usize,
    pub(super) cols: usize,
}

impl Window {
    pub(super) fn cells(self) -> usize {
        self.rows * self.cols
    }

    pub(super) fn states(self, puzzle: &Puzzle) -> usize {
        usize::from(puzzle.modulus).saturating_pow(self.cells() as u32)
    }

    pub(super) fn blocks(self, puzzle: &Puzzle) -> usize {
        let last_site = (puzzle.rows - self.rows) * puzzle.cols + puzzle.cols - self.cols;
        last_site / LANES + 1
    }

    pub(super) fn fits_at(self, puzzle: &Puzzle, site: usize) -> bool {
        site / puzzle.cols + self.rows <= puzzle.rows
            && site % puzzle.cols + self.cols <= puzzle.cols
    }

    /// Its cells at site 0, the lowest digit of a state first.
    pub(super) fn offsets(self, puzzle: &Puzzle) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells()).map(move |cell| cell / self.cols * puzzle.cols + cell % self.cols)
    }

    /// The regions of Kikuchi's approximation. The chance of a board is about the product of its
    /// windows' chances, with the overlaps of neighbours divided out, and the overlaps of those
    /// multiplied back in. The window itself is the first.
    pub(super) fn regions(self, puzzle: &Puzzle) -> Vec<Region> {
        [(0, 0, 1.0), (1, 0, -1.0), (0, 1, -1.0), (1, 1, 1.0)]
            .into_iter()
            .filter(|&(up, left, _)| up < self.rows && left < self.cols)
            .map(|(up, left, power)| Region::new(puzzle, self, up, left, power))
            .collect()
    }
}

/// A window, or the part that it shares with a neighbour, at every site.
pub(super) struct Region {
    pub(super) size: Window,
    /// By block: the power to which this region's chance is raised. It is 0 where a site has no
    /// window, or the window has no such neighbour.
    pub(super) powers: Vec<Floats>,
    /// By state of the window: the state of this part of it.
    pub(super) part_states: Vec<u16>,
    modulus: usize,
    /// By state: the cells that lack nothing.
    content_cells: Vec<u16>,
    /// By pattern: the state in which those cells lack one hit.
    pattern_states: Vec<u16>,
}

impl Region {
    /// The overlap of `window` with the one that lies `up` rows and `left` columns from it.
    fn new(puzzle: &Puzzle, window: Window, up: usize, left: usize, power: f32) -> Self {
        let size = Window {
            rows: window.rows - up,
            cols: window.cols - left,
        };
        let modulus = usize::from(puzzle.modulus);
        let power_at = |site: usize| {
            let has_neighbour = site / puzzle.cols >= up && site % puzzle.cols >= left;
            if has_neighbour && window.fits_at(puzzle, site) {
                power
            } else {
                0.0
            }
        };
        let place_value = |cell: usize| modulus.pow(cell as u32);
        Self {
            size,
            powers: (0..window.blocks(puzzle))
                .map(|block| Floats(std::array::from_fn(|lane| power_at(block * LANES + lane))))
                .collect(),
            part_states: tabulate(modulus, window.cells(), |cell, digit| {
                let (row, col) = (cell / window.cols, cell % window.cols);
                let inside = row < size.rows && col < size.cols;
                if inside {
                    digit * place_value(row * size.cols + col)
                } else {
                    0
                }
            }),
            modulus,
            content_cells: tabulate(modulus, size.cells(), |cell, digit| {
                usize::from(digit == 0) << cell
            }),
            pattern_states: tabulate(2, size.cells(), |cell, bit| bit * place_value(cell)),
        }
    }

    pub(super) fn states(&self) -> usize {
        self.content_cells.len()
    }

    /// The state at `site` of a board that lacks `need`.
    pub(super) fn state_at(&self, puzzle: &Puzzle, need: &[u8], site: usize) -> usize {
        let digit = |offset| need.get(site + offset).copied().unwrap_or(0);
        let digits = self.size.offsets(puzzle).rev().map(digit);
        digits.fold(0, |state, digit| state * self.modulus + usize::from(digit))
    }

    /// The state that is left when `pattern` hits `state`.
    #[inline]
    pub(super) fn after(&self, state: usize, pattern: u16) -> u16 {
        let ones = |pattern: u16| usize::from(self.pattern_states[usize::from(pattern)]);
        (state + self.modulus * ones(pattern & self.content_cells[state]) - ones(pattern)) as u16
    }

    /// By state, the chance that it is cleared when no tiles are left. Each cell that lacks
    /// something multiplies it by `leniency`, not by 0.
    pub(super) fn final_chances(&self, leniency: f32) -> Vec<Floats> {
        let powers =
            std::iter::successors(Some(1.0), |power| Some(LEAST_CHANCE.max(power * leniency)));
        let powers: Vec<f32> = powers.take(self.size.cells() + 1).collect();
        let chance = |content: &u16| powers[self.size.cells() - content.count_ones() as usize];
        self.content_cells
            .iter()
            .map(chance)
            .map(Floats::splat)
            .collect()
    }
}

/// For every number of `places` digits in `base`, the sum of what `term` makes of each place and
/// its digit.
fn tabulate(base: usize, places: usize, term: impl Fn(usize, usize) -> usize) -> Vec<u16> {
    (0..places).fold(vec![0], |lower, place| {
        let terms = (0..base).map(|digit| term(place, digit) as u16);
        terms
            .flat_map(|term| lower.iter().map(move |sum| sum + term))
            .collect()
    })
}
