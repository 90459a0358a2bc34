//! A layout as the page hands it back: one of a search's lines. Nothing in it is trusted.

use std::collections::HashMap;

use serde::Deserialize;

use crate::skeleton::{Direction, Layout, Place, Size, Word};
use crate::web::Refusal;
use crate::wordlist::{Entry, WordList};

#[derive(Deserialize)]
pub(super) struct ReturnedLayout {
    rows: usize,
    cols: usize,
    places: Vec<ReturnedPlace>,
}

#[derive(Deserialize)]
struct ReturnedPlace {
    id: String,
    word: Option<String>,
    cells: Option<Vec<String>>,
    row: usize,
    col: usize,
    dir: Direction,
}

impl ReturnedLayout {
    /// The layout on the first line of `body`, and the list that follows it.
    pub(super) fn split(body: &[u8]) -> Result<(Self, &[u8]), Refusal> {
        let mut parts = body.splitn(2, |&byte| byte == b'\n');
        let layout = serde_json::from_slice(parts.next().unwrap_or_default())
            .map_err(|cause| Refusal::bad_input(format_args!("not a layout: {cause}")))?;
        Ok((layout, parts.next().unwrap_or_default()))
    }

    /// The layout with the words of `list`, which must have them all.
    pub(super) fn of_list(&self, list: &WordList) -> Result<Layout, Refusal> {
        let entries: HashMap<&str, &Entry> = list
            .entries()
            .iter()
            .map(|entry| (entry.id(), entry))
            .collect();
        self.lay_out(|place| {
            let entry = entries.get(&*place.id)?;
            let word = Word::from_cells(entry.id(), entry.cells(), entry.points());
            let is_same = place
                .own_word()
                .is_none_or(|own| own.cells().eq(word.cells()));
            is_same.then_some(word)
        })
    }

    /// The layout with the words that it names itself.
    pub(super) fn as_it_was(&self) -> Result<Layout, Refusal> {
        self.lay_out(ReturnedPlace::own_word)
    }

    fn lay_out(&self, word_of: impl Fn(&ReturnedPlace) -> Option<Word>) -> Result<Layout, Refusal> {
        let size = Size::new(self.rows, self.cols).map_err(Refusal::bad_input)?;
        let place = |place: &ReturnedPlace| {
            let missing =
                || Refusal::bad_input(format_args!("{:?} is not in the word list", place.id));
            Ok(Place::new(
                word_of(place).ok_or_else(missing)?,
                place.row,
                place.col,
                place.dir,
            ))
        };
        let places: Vec<Place> = self
            .places
            .iter()
            .map(place)
            .collect::<Result<_, Refusal>>()?;
        Layout::new(size, places).map_err(Refusal::bad_input)
    }
}

impl ReturnedPlace {
    fn own_word(&self) -> Option<Word> {
        match (&self.cells, &self.word) {
            (Some(cells), _) => Some(Word::from_cells(&self.id, cells, 1)),
            (None, word) => Some(Word::new(&self.id, word.as_deref()?, 1)),
        }
    }
}
