//! Chasing the lights: once the clicks in the top row are chosen, a light that is left on can only
//! be put out from the row below, so every other click is forced.

use super::row_work;
use crate::lights::bits::{self, WORD};
use crate::lights::{Board, Size};
use crate::search::{Pace, steps_in};

/// Shows each row of clicks to `visit`, and returns the lights that stay on in the bottom row.
/// With no `lights` the board is dark.
pub(super) async fn chase(
    size: Size,
    lights: Option<&Board>,
    top: &[u64],
    pace: &mut Pace,
    mut visit: impl FnMut(&[u64]),
) -> Vec<u64> {
    let mut clicks = top.to_vec();
    let mut above = vec![0; top.len()];
    for row in 0..size.rows() {
        visit(&clicks);
        let mut still_on = above;
        bits::xor(&mut still_on, &clicks);
        bits::xor_beside(&mut still_on, &clicks, size.cols());
        if let Some(lights) = lights {
            bits::xor(&mut still_on, lights.row(row));
        }
        (above, clicks) = (clicks, still_on);
        pace.spend(steps_in(row_work(top.len()))).await;
    }
    clicks
}

/// All the clicks that follow from a top row that solves the board, and their number.
pub(super) async fn clicks(lights: &Board, top: &[u64], pace: &mut Pace) -> (Board, usize) {
    let size = lights.size();
    let mut words = Vec::with_capacity(size.rows() * top.len());
    let mut count = 0;
    let left_on = chase(size, Some(lights), top, pace, |row| {
        words.extend_from_slice(row);
        count += bits::count(row);
    })
    .await;
    assert_eq!(bits::count(&left_on), 0, "a solution leaves no light on");
    (Board::from_words(size, words), count)
}

pub(super) async fn transposed(board: &Board, pace: &mut Pace) -> Board {
    const WORK_A_SQUARE: usize = 500;
    let (rows, cols) = board.size().into();
    let mut flipped = Board::all_off(board.size().transposed());
    for band in 0..flipped.stride() {
        for stack in 0..board.stride() {
            let mut square = [0; WORD];
            for (word, row) in square.iter_mut().zip(band * WORD..rows) {
                *word = board.row(row)[stack];
            }
            bits::transpose(&mut square);
            for (&word, col) in square.iter().zip(stack * WORD..cols) {
                flipped.row_mut(col)[band] = word;
            }
            pace.spend(steps_in(WORK_A_SQUARE)).await;
        }
    }
    flipped
}
