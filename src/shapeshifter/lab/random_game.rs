//! Random games, drawn number for number as the lab's generator draws them.

use super::{GOAL, MODULUS};
use crate::shapeshifter::grid::Grid;
use crate::shapeshifter::{Board, Error, Game, Position, Shape};

/// The grid to which [`random_game`] applies its shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// All ones, so the game can be solved.
    Won,
    /// Random cells, so the game may be impossible.
    Random,
}

/// The game that the lab's `ss_random_game` draws from this seed. Its shapes may be disconnected
/// and nearly as large as the grid. Fails if `rows` or `cols` is 0.
pub fn random_game(
    rows: usize,
    cols: usize,
    shapes: usize,
    seed: u32,
    start: Start,
) -> Result<Game, Error> {
    match (rows, cols) {
        (0, _) => return Err(Error::NoRows),
        (_, 0) => return Err(Error::EmptyRow { row: 0 }),
        _ => {}
    }
    let mut rng = Rand48::new(seed);
    let cells = match start {
        Start::Won => vec![GOAL; rows * cols],
        Start::Random => (0..rows * cols).map(|_| rng.bit()).collect(),
    };
    let mut board = Board {
        modulus: MODULUS,
        grid: Grid { cols, cells },
    };
    let mut drawn = Vec::with_capacity(shapes);
    for _ in 0..shapes {
        let shape = random_shape(rows, cols, &mut rng);
        let row = rng.below(rows - shape.rows() + 1);
        let col = rng.below(cols - shape.cols() + 1);
        board.apply(&shape, Position { row, col })?;
        drawn.push(shape);
    }
    Game::new(board, GOAL, drawn)
}

fn random_shape(rows: usize, cols: usize, rng: &mut Rand48) -> Shape {
    let height = rng.below(rows) + 1;
    // A shape may not fill the grid, unless one column leaves it no choice.
    let widest = if height == rows && cols > 1 {
        cols - 1
    } else {
        cols
    };
    let width = rng.below(widest) + 1;
    let mut cells = vec![0; height * width];
    for row in cells.chunks_mut(width) {
        row.fill_with(|| rng.bit());
        if !row.contains(&1) {
            row[rng.below(width)] = 1;
        }
    }
    for edge in [0, width - 1] {
        if cells.chunks(width).all(|row| row[edge] == 0) {
            cells[rng.below(height) * width + edge] = 1;
        }
    }
    Shape(Grid { cols: width, cells })
}

/// POSIX's `srand48` and `lrand48`, without their global state.
struct Rand48(u64);

impl Rand48 {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const INCREMENT: u64 = 0xB;
    const LOW_BITS_OF_SEED: u64 = 0x330E;

    fn new(seed: u32) -> Self {
        Self(u64::from(seed) << 16 | Self::LOW_BITS_OF_SEED)
    }

    /// `lrand48() % bound`: the top 31 bits of a 48-bit state.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(Self::MULTIPLIER)
            .wrapping_add(Self::INCREMENT)
            % (1 << 48);
        (self.0 >> 17) as usize % bound
    }

    fn bit(&mut self) -> u8 {
        self.below(2) as u8
    }
}
