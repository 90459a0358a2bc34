//! Every weight of the guess.
//!
//! A reading pays, row by row, for each cut that it makes and for whatever it leaves odd. A plain
//! word as an answer, with a sentence as its clue, costs nothing.

use crate::wordlist::row::Cut;

pub fn of_cut(cut: Cut) -> f32 {
    match cut {
        Cut::Paired => -1.9,
        Cut::Given => 0.0,
        Cut::Firm => 0.3,
        Cut::Case => 0.8,
        Cut::Prose => 1.0,
        Cut::Faint => 1.5,
        Cut::Bare | Cut::Alternate => 1.9,
    }
}

/// The least of the five grades of oddness: one more field that is not read.
pub const TRIFLE: f32 = 0.5;
/// One more word in an answer; a clue of one word.
pub const SLIGHT: f32 = 1.2;
/// An answer that is not the first text in its row; a missing clue; any row of nonsense.
pub const ODD: f32 = 2.2;
/// A column of text that is not read; a clue that is a list of words.
pub const UNLIKELY: f32 = 3.3;
/// An answer that holds a separator; points that are no number.
pub const WRONG: f32 = 5.0;

/// Taking every field of a row for an answer.
pub const ALL_ANSWERS: f32 = 2.8;
/// Taking a row for a header, a heading or a remark.
pub const NO_ENTRY: f32 = 4.0;

/// A runner-up within this margin, per row on which the two disagree, is told to the user.
pub const CLOSE: f32 = 2.3;
/// Within this margin, phrases cannot be told from clues, and the list is refused.
pub const TIE: f32 = 0.3;
/// A text that costs less than this passes for an answer.
pub const OUTLIER: f32 = 4.0;
/// An answer that costs more than this is none.
pub const NO_ANSWER: f32 = 5.2;

/// The weight, if its sign is found.
pub fn when(found: bool, weight: f32) -> f32 {
    if found { weight } else { 0.0 }
}
