//! A puzzle, and the check of an answer to it.

use std::sync::Arc;

use super::{Board, Error, Position, Shape, Solution};

/// A board, the symbol at which every cell must end, and the shapes that must all be placed.
///
/// With the `serde` feature it is written
/// `{"modulus":3,"goal":0,"board":["012",...],"shapes":[["110","011"],...]}`, and also has a
/// `memory_limit` if one was set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    board: Board,
    goal: u8,
    shapes: Arc<[Shape]>,
    memory_limit: usize,
}

impl Game {
    /// The bytes that a search may use unless [`with_memory_limit`](Self::with_memory_limit) says
    /// otherwise: 512 MiB.
    pub const DEFAULT_MEMORY_LIMIT: usize = 512 << 20;

    /// Fails if `goal` is not one of the board's symbols. A shape that is larger than the board is
    /// no error; it makes the game impossible.
    pub fn new(board: Board, goal: u8, shapes: Vec<Shape>) -> Result<Self, Error> {
        let modulus = board.modulus();
        if goal >= modulus {
            return Err(Error::BadGoal { goal, modulus });
        }
        Ok(Self {
            board,
            goal,
            shapes: shapes.into(),
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
        })
    }

    /// Caps the tables of a search for this game, all threads together. Less memory makes a
    /// search slower, never wrong.
    #[must_use]
    pub fn with_memory_limit(self, bytes: usize) -> Self {
        Self {
            memory_limit: bytes,
            ..self
        }
    }

    /// The board before any shape is placed.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The symbol at which every cell must end.
    pub fn goal(&self) -> u8 {
        self.goal
    }

    /// The shapes, in playing order.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The cap on a search's tables, in bytes.
    pub fn memory_limit(&self) -> usize {
        self.memory_limit
    }

    /// Whether no shapes are left and every cell is at the goal.
    pub fn is_won(&self) -> bool {
        self.shapes.is_empty() && self.board.is_all(self.goal)
    }

    /// The same game at a later stage of play.
    pub(super) fn continued(&self, board: Board, shapes: Vec<Shape>) -> Self {
        Self {
            board,
            shapes: shapes.into(),
            ..*self
        }
    }

    /// The index of the first shape that has no position on the board.
    pub(crate) fn oversized_shape(&self) -> Option<usize> {
        self.shapes
            .iter()
            .position(|shape| self.board.position_count(shape) == 0)
    }

    /// Plays `solution` through the rules, and says what is wrong with it if it does not win.
    pub fn check(&self, solution: &Solution) -> Result<(), Error> {
        let (found, expected) = (solution.moves().len(), self.shapes.len());
        if found != expected {
            return Err(Error::WrongMoveCount { found, expected });
        }
        let mut board = self.board.clone();
        for (shape, &at) in self.shapes.iter().zip(solution.moves()) {
            board.apply(shape, at)?;
        }
        match board.cells().iter().position(|&cell| cell != self.goal) {
            None => Ok(()),
            Some(index) => {
                let at = Position::new(index / board.cols(), index % board.cols());
                Err(Error::NotAtGoal { at })
            }
        }
    }
}
