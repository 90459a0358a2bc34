//! A rectangle of lights, and what a click does to it.

use super::bits::{self, WORD};
use super::{Flips, Light, OffBoard, Size};
use crate::random::Rng;

/// A rectangle of lights, addressed by row and column from 0.
///
/// Its text has a line of `0` (off) and `1` (on) for each row. Reading also takes a table with
/// a digit in each cell, and skips blank lines, spaces, quotes, bars and comments after `# `.
///
/// ```
/// let board: klique::lights::Board = "0, 1, 1\n1, 0, 0".parse()?;
/// assert!(board.is_on(1, 0));
/// assert_eq!(board.to_string(), "011\n100\n");
/// # Ok::<(), klique::lights::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Board {
    size: Size,
    /// Each row starts on a word of its own.
    words: Vec<u64>,
}

impl Board {
    /// The position that the contest's game starts from.
    pub fn all_on(size: Size) -> Self {
        Self::filled(size, || u64::MAX)
    }

    /// The position to reach, and a start for building a board with [`set`](Self::set).
    pub fn all_off(size: Size) -> Self {
        Self::from_words(size, vec![0; size.rows() * size.cols().div_ceil(WORD)])
    }

    /// A board that can be solved and is not solved yet; all such boards are equally likely.
    /// A seed gives the same board on every platform.
    pub fn random(size: Size, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        loop {
            let board = Self::lit_by(&Self::filled(size, || rng.next_u64()));
            if board.first_on().is_some() {
                return board;
            }
        }
    }

    /// The number of rows and columns.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether there is a light at this place, and it is on.
    #[inline]
    pub fn is_on(&self, row: usize, col: usize) -> bool {
        row < self.size.rows() && col < self.size.cols() && bits::get(self.row(row), col)
    }

    /// Turns one light on or off, and leaves its neighbours alone.
    ///
    /// # Panics
    ///
    /// If the place is off the board.
    pub fn set(&mut self, row: usize, col: usize, on: bool) {
        let size = self.size;
        assert!(
            row < size.rows() && col < size.cols(),
            "({row},{col}) is off the {size} board"
        );
        if self.is_on(row, col) != on {
            bits::toggle(self.row_mut(row), col);
        }
    }

    /// How many lights are on.
    pub fn lit(&self) -> usize {
        bits::count(&self.words)
    }

    /// Every light, in row-major order.
    pub fn lights(&self) -> impl Iterator<Item = Light> {
        (0..self.size.rows()).flat_map(move |row| {
            (0..self.size.cols()).map(move |col| Light {
                row,
                col,
                on: self.is_on(row, col),
            })
        })
    }

    /// Flips a light and its neighbours.
    ///
    /// # Errors
    ///
    /// If the place is off the board, which then stays as it was.
    #[inline]
    pub fn click(&mut self, row: usize, col: usize) -> Result<Flips, OffBoard> {
        let (rows, cols) = self.size.into();
        if row >= rows || col >= cols {
            return Err(OffBoard::new(self.size));
        }
        let (stride, bit) = (self.stride(), col % WORD);
        let at = row * stride + col / WORD;
        let (up, left, right, down) = (row > 0, col > 0, col + 1 < cols, row + 1 < rows);
        // All the loads come before the stores, so that none has to wait for one.
        let words = self.words.as_mut_slice();
        let (at_above, at_below) = (
            if up { at - stride } else { at },
            if down { at + stride } else { at },
        );
        let centre = 1 << bit;
        let (above, below) = (words[at_above] ^ centre, words[at_below] ^ centre);
        let middle = words[at] ^ (centre >> 1 | centre | if right { centre << 1 } else { 0 });
        // What is stored for a missing row is overwritten by the middle one.
        (words[at_above], words[at_below], words[at]) = (above, below, middle);
        let mut three = (middle << 1 >> bit & 1) | (middle >> bit & 0b11) << 1;
        if cols > WORD {
            if left && bit == 0 {
                words[at - 1] ^= 1 << (WORD - 1);
                three |= words[at - 1] >> (WORD - 1);
            }
            if right && bit == WORD - 1 {
                words[at + 1] ^= 1;
                three |= (words[at + 1] & 1) << 2;
            }
        }
        let flipped = u8::from(up)
            | u8::from(left) << 1
            | 1 << 2
            | u8::from(right) << 3
            | u8::from(down) << 4;
        let on = (above >> bit & 1) | three << 1 | (below >> bit & 1) << 4;
        Ok(Flips::new(row, col, flipped, on as u8 & flipped))
    }

    pub(super) fn from_words(size: Size, words: Vec<u64>) -> Self {
        debug_assert_eq!(words.len(), size.rows() * size.cols().div_ceil(WORD));
        Self { size, words }
    }

    fn filled(size: Size, mut next_word: impl FnMut() -> u64) -> Self {
        let mut board = Self::all_off(size);
        for row in 0..size.rows() {
            board.row_mut(row).fill_with(&mut next_word);
            bits::trim(board.row_mut(row), size.cols());
        }
        board
    }

    /// The board that these clicks make of a dark one.
    fn lit_by(clicks: &Self) -> Self {
        let (rows, cols) = clicks.size.into();
        let mut board = clicks.clone();
        for row in 0..rows {
            bits::xor_beside(board.row_mut(row), clicks.row(row), cols);
        }
        let stride = clicks.stride();
        bits::xor(&mut board.words[stride..], &clicks.words);
        bits::xor(&mut board.words, &clicks.words[stride..]);
        board
    }

    /// The row and column of the first light that is on.
    pub(super) fn first_on(&self) -> Option<(usize, usize)> {
        let index = self.words.iter().position(|&word| word != 0)?;
        let bit = self.words[index].trailing_zeros() as usize;
        Some((index / self.stride(), index % self.stride() * WORD + bit))
    }

    /// The number of words in a row.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.size.cols().div_ceil(WORD)
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[row * stride..][..stride]
    }
}
