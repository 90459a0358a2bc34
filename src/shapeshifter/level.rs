//! Random games like the real game's hundred levels.

use std::ops::RangeInclusive;

use super::grid::Grid;
use super::limits::LEVELS;
use super::{Board, Error, Game, Position, Shape};
use crate::random::Rng;

/// A run of levels on one kind of board, each with one shape more than the one before.
struct Stage {
    first_level: u32,
    rows: usize,
    cols: usize,
    modulus: u8,
    first_shapes: u32,
}

const fn stage(first_level: u32, size: (usize, usize), modulus: u8, first_shapes: u32) -> Stage {
    Stage {
        first_level,
        rows: size.0,
        cols: size.1,
        modulus,
        first_shapes,
    }
}

const STAGES: [Stage; 25] = [
    stage(1, (3, 3), 2, 2),
    stage(11, (4, 3), 2, 7),
    stage(21, (4, 4), 2, 12),
    stage(26, (4, 4), 3, 11),
    stage(31, (6, 6), 2, 12),
    stage(34, (6, 6), 2, 12),
    stage(36, (6, 6), 3, 14),
    stage(41, (8, 7), 2, 15),
    stage(46, (8, 7), 3, 16),
    stage(51, (8, 8), 2, 16),
    stage(52, (8, 8), 3, 16),
    stage(55, (8, 8), 4, 15),
    stage(61, (10, 10), 3, 17),
    stage(65, (10, 10), 4, 18),
    stage(71, (10, 11), 3, 18),
    stage(76, (10, 11), 4, 20),
    stage(81, (12, 12), 3, 20),
    stage(86, (12, 12), 4, 21),
    stage(91, (14, 13), 4, 23),
    stage(95, (14, 13), 5, 24),
    stage(96, (14, 13), 5, 26),
    stage(97, (14, 13), 5, 28),
    stage(98, (14, 13), 5, 30),
    stage(99, (14, 13), 5, 32),
    stage(100, (14, 14), 5, 36),
];

/// Connected shapes that span a rectangle, which may stand either way up.
struct Kind {
    sides: (usize, usize),
    areas: RangeInclusive<usize>,
    /// How often the real game deals it, in percent, on boards at least 3, 4 and 6 cells across.
    shares: [usize; 3],
}

const KINDS: [Kind; 10] = [
    Kind {
        sides: (1, 1),
        areas: 1..=1,
        shares: [8, 4, 1],
    },
    Kind {
        sides: (1, 2),
        areas: 2..=2,
        shares: [11, 4, 3],
    },
    Kind {
        sides: (1, 3),
        areas: 3..=3,
        shares: [11, 7, 2],
    },
    Kind {
        sides: (2, 2),
        areas: 3..=4,
        shares: [15, 10, 8],
    },
    Kind {
        sides: (2, 3),
        areas: 4..=5,
        shares: [41, 30, 16],
    },
    Kind {
        sides: (3, 3),
        areas: 5..=7,
        shares: [14, 37, 29],
    },
    Kind {
        sides: (3, 4),
        areas: 6..=9,
        shares: [0, 4, 19],
    },
    Kind {
        sides: (4, 4),
        areas: 8..=11,
        shares: [0, 4, 11],
    },
    Kind {
        sides: (4, 5),
        areas: 9..=13,
        shares: [0, 0, 9],
    },
    Kind {
        sides: (5, 5),
        areas: 14..=14,
        shares: [0, 0, 2],
    },
];

impl Game {
    /// A solvable game with the board size, symbols and number of shapes of the real game's
    /// `level`, which is 1 to 100. A seed gives the same game on every platform.
    ///
    /// ```
    /// let game = klique::shapeshifter::Game::level(100, 7)?;
    /// assert_eq!((game.board().rows(), game.board().modulus(), game.shapes().len()), (14, 5, 36));
    /// # Ok::<(), klique::shapeshifter::Error>(())
    /// ```
    pub fn level(level: u32, seed: u64) -> Result<Self, Error> {
        let stage = STAGES.iter().rfind(|stage| stage.first_level <= level);
        let stage = stage
            .filter(|_| LEVELS.contains(&level))
            .ok_or(Error::BadLevel { level })?;
        let mut rng = Rng::new(Rng::new(seed).next_u64() ^ u64::from(level));
        let count = stage.first_shapes + level - stage.first_level;
        loop {
            let shapes = (0..count).map(|_| stage.deal(&mut rng)).collect();
            let game = stage.scramble(shapes, &mut rng)?;
            if !game.board().is_all(game.goal()) {
                return Ok(game);
            }
        }
    }
}

impl Stage {
    fn deal(&self, rng: &mut Rng) -> Shape {
        let board_class = match self.rows.min(self.cols) {
            ..4 => 0,
            4..6 => 1,
            6.. => 2,
        };
        let deck: Vec<&Kind> = KINDS
            .iter()
            .flat_map(|kind| std::iter::repeat_n(kind, kind.shares[board_class]))
            .collect();
        deck[rng.below(deck.len())].draw(rng)
    }

    /// Plays backwards from the goal, so that there is a way forwards.
    fn scramble(&self, shapes: Vec<Shape>, rng: &mut Rng) -> Result<Game, Error> {
        let goal = rng.below(self.modulus.into()) as u8;
        let grid = Grid {
            cols: self.cols,
            cells: vec![goal; self.rows * self.cols],
        };
        let mut board = Board {
            modulus: self.modulus,
            grid,
        };
        for shape in &shapes {
            let positions: Vec<Position> = board.positions(shape).collect();
            board.take_back(shape, positions[rng.below(positions.len())])?;
        }
        Game::new(board, goal, shapes)
    }
}

impl Kind {
    fn draw(&self, rng: &mut Rng) -> Shape {
        let (short, long) = self.sides;
        let (rows, cols) = if rng.below(2) == 0 {
            (short, long)
        } else {
            (long, short)
        };
        // The lesser of two draws, because the game's shapes are more often thin than full.
        let spread = self.areas.clone().count();
        let area = self.areas.start() + rng.below(spread).min(rng.below(spread + 1));
        loop {
            let shape = grow(rows, cols, area, rng);
            if touches_every_side(&shape) {
                return shape;
            }
        }
    }
}

/// A connected shape of `area` cells somewhere in the rectangle, marked out by a random walk.
fn grow(rows: usize, cols: usize, area: usize, rng: &mut Rng) -> Shape {
    let mut cells = vec![0; rows * cols];
    let (mut row, mut col) = (rng.below(rows), rng.below(cols));
    let mut covered = 0;
    while covered < area {
        covered += usize::from(std::mem::replace(&mut cells[row * cols + col], 1) == 0);
        match rng.below(4) {
            0 => row = row.saturating_sub(1),
            1 => row = (row + 1).min(rows - 1),
            2 => col = col.saturating_sub(1),
            _ => col = (col + 1).min(cols - 1),
        }
    }
    Shape(Grid { cols, cells })
}

fn touches_every_side(shape: &Shape) -> bool {
    let in_row = |row| shape.cells().any(|cell| cell.row == row);
    let in_col = |col| shape.cells().any(|cell| cell.col == col);
    in_row(0) && in_row(shape.rows() - 1) && in_col(0) && in_col(shape.cols() - 1)
}
