//! Small games, and a brute force that shares no code with the solvers.

use fastrand::Rng;
use klique::shapeshifter::{Board, Game, Position, Shape, Solution};

/// Rows are separated by spaces.
pub fn game(modulus: u8, goal: u8, board: &str, shapes: &[&str]) -> Game {
    let board = Board::from_rows(modulus, board.split(' ')).unwrap();
    Game::new(board, goal, shapes.iter().map(|text| shape(text)).collect()).unwrap()
}

pub fn shape(text: &str) -> Shape {
    text.parse().unwrap()
}

pub fn solution(moves: &[(usize, usize)]) -> Solution {
    Solution::new(moves.iter().map(|&at| at.into()).collect())
}

/// Up to 4x4 with up to four shapes, which may be ragged or empty. At least half are solvable.
pub fn small_game(modulus: u8, rng: &mut Rng) -> Game {
    let (rows, cols, goal) = (rng.usize(1..=4), rng.usize(1..=4), rng.u8(..modulus));
    let mut cells = vec![vec![goal; cols]; rows];
    let mut shapes = Vec::new();
    for _ in 0..rng.usize(..=4) {
        let (height, width) = (rng.usize(1..=rows), rng.usize(1..=cols));
        let bits: Vec<Vec<u8>> = (0..height)
            .map(|_| (0..width).map(|_| rng.u8(..3).min(1)).collect())
            .collect();
        let shape = Shape::from_rows(bits.iter().map(|row| digits(row))).unwrap();
        let at = Position::new(rng.usize(..=rows - height), rng.usize(..=cols - width));
        add(&mut cells, &shape, at, modulus - 1, modulus);
        shapes.push(shape);
    }
    if rng.bool() {
        // A swap keeps the sum of the cells, so that counting alone does not refute the game.
        rng.shuffle(&mut cells[0]);
        rng.shuffle(&mut cells);
    }
    let board = Board::from_rows(modulus, cells.iter().map(|row| digits(row))).unwrap();
    Game::new(board, goal, shapes).unwrap()
}

/// The first solution with shapes as given and positions in reading order.
pub fn brute_force(game: &Game) -> Option<Solution> {
    let cells: Vec<_> = game
        .board()
        .cells()
        .chunks(game.board().cols())
        .map(<[u8]>::to_vec)
        .collect();
    first_from(game, &cells, game.shapes()).map(Solution::new)
}

fn first_from(game: &Game, cells: &[Vec<u8>], shapes: &[Shape]) -> Option<Vec<Position>> {
    let Some((shape, later)) = shapes.split_first() else {
        return cells
            .iter()
            .flatten()
            .all(|&cell| cell == game.goal())
            .then(Vec::new);
    };
    for row in 0..=cells.len().checked_sub(shape.rows())? {
        for col in 0..=cells[0].len().checked_sub(shape.cols())? {
            let (at, mut cells) = (Position::new(row, col), cells.to_vec());
            add(&mut cells, shape, at, 1, game.board().modulus());
            if let Some(rest) = first_from(game, &cells, later) {
                return Some([vec![at], rest].concat());
            }
        }
    }
    None
}

fn add(cells: &mut [Vec<u8>], shape: &Shape, at: Position, amount: u8, modulus: u8) {
    for covered in shape.cells() {
        let cell = &mut cells[at.row + covered.row][at.col + covered.col];
        *cell = (*cell + amount) % modulus;
    }
}

fn digits(row: &[u8]) -> String {
    row.iter().map(u8::to_string).collect()
}
