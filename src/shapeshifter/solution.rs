//! An answer.

use super::Position;

/// One top-left corner for each shape of a game, in the game's order.
///
/// Making one proves nothing: [`Game::check`](super::Game::check) is the judge. With the `serde`
/// feature it is written `[[row, col], ...]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Solution {
    moves: Vec<Position>,
}

impl Solution {
    /// The answer that puts each shape at the position with the same index.
    pub fn new(moves: Vec<Position>) -> Self {
        Self { moves }
    }

    /// Where each shape goes.
    pub fn moves(&self) -> &[Position] {
        &self.moves
    }
}

/// Every solution is as good as any other, so a search yields at most one.
impl crate::search::Solution for Solution {
    type Score = ();

    fn score(&self) {}
}
