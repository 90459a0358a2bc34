//! A layout as the page hands it back: one of a search's lines. Nothing in it is trusted.

use serde::Deserialize;

use crate::skeleton::{Direction, Layout, Place, Size, Word};
use crate::web::Refusal;

#[derive(Deserialize)]
pub(super) struct ReturnedLayout {
    rows: usize,
    cols: usize,
    places: Vec<ReturnedPlace>,
}

#[derive(Deserialize)]
struct ReturnedPlace {
    word: String,
    cells: Option<Vec<String>>,
    row: usize,
    col: usize,
    dir: Direction,
}

impl ReturnedLayout {
    pub(super) fn check(&self) -> Result<Layout, Refusal> {
        let size = Size::new(self.rows, self.cols).map_err(Refusal::bad_input)?;
        let place = |place: &ReturnedPlace| {
            let word = match &place.cells {
                Some(cells) => Word::from_cells(&place.word, cells, 1),
                None => Word::new(&place.word, &place.word, 1),
            };
            Place::new(word, place.row, place.col, place.dir)
        };
        Layout::new(size, self.places.iter().map(place)).map_err(Refusal::bad_input)
    }
}
