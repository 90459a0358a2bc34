//! The checker of the five rules. It knows nothing of the searches, and a [`Layout`] cannot
//! be made without passing it.
//!
//! [`Layout`]: super::Layout

use std::collections::HashSet;

use super::groups::Groups;
use super::{Direction, Place, Rule, Size, Violation};

/// Judges `places` on a board of `size`, and counts the cells where two words cross.
pub(super) fn check(size: Size, places: &[Place]) -> Result<usize, Violation> {
    used_once(places)?;
    let sheet = Sheet::write(size, places)?;
    sheet.blanks_between()?;
    sheet.no_stray_pairs()?;
    sheet.connected()?;
    Ok(sheet.crossings().count())
}

fn broken(rule: Rule, cell: (usize, usize), detail: String) -> Result<(), Violation> {
    Err(Violation::new(rule, Some(cell), detail))
}

fn used_once(places: &[Place]) -> Result<(), Violation> {
    let mut seen = HashSet::with_capacity(places.len());
    for place in places {
        let word = place.word().spelling();
        if !seen.insert(word) {
            return broken(
                Rule::UsedOnce,
                place.start(),
                format!("{word} is used twice"),
            );
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Square<'a> {
    letter: Option<&'a str>,
    /// The places that run through here, by direction.
    owners: [Option<u16>; 2],
}

/// The places, written out on squared paper.
struct Sheet<'a> {
    size: Size,
    places: &'a [Place],
    squares: Vec<Square<'a>>,
}

impl<'a> Sheet<'a> {
    fn write(size: Size, places: &'a [Place]) -> Result<Self, Violation> {
        let squares = vec![Square::default(); size.area()];
        let mut sheet = Self {
            size,
            places,
            squares,
        };
        // Each place claims a direction of some square, so one fails long before the count wraps.
        for (index, place) in places.iter().enumerate() {
            sheet.write_place(index as u16, place)?;
        }
        Ok(sheet)
    }

    fn write_place(&mut self, index: u16, place: &'a Place) -> Result<(), Violation> {
        let word = place.word().spelling();
        if word.is_empty() {
            return broken(Rule::Reads, place.start(), "the word has no letters".into());
        }
        if !place.is_within(self.size) {
            let detail = format!("{word} leaves the {} board", self.size);
            return broken(Rule::Reads, place.start(), detail);
        }
        for (cell, letter) in place.cells() {
            let square = &mut self.squares[cell.0 * self.size.cols() + cell.1];
            if let Some(other) = square
                .letter
                .replace(letter)
                .filter(|&other| other != letter)
            {
                let detail = format!("{word} needs {letter} where another word has {other}");
                return broken(Rule::Reads, cell, detail);
            }
            if let Some(other) = square.owners[place.direction() as usize].replace(index) {
                let other = self.places[usize::from(other)].word().spelling();
                return broken(Rule::BlankBetween, cell, format!("{word} overlaps {other}"));
            }
        }
        Ok(())
    }

    /// Every two letters side by side: the second one's cell, the direction, and their squares.
    fn pairs(&self) -> impl Iterator<Item = ((usize, usize), Direction, [&Square<'a>; 2])> {
        let letters = self.places.iter().flat_map(Place::cells);
        letters.flat_map(move |(cell, _)| {
            Direction::BOTH.into_iter().filter_map(move |direction| {
                let next = direction.advance(cell, 1);
                Some((next, direction, [self.filled(cell)?, self.filled(next)?]))
            })
        })
    }

    fn filled(&self, (row, col): (usize, usize)) -> Option<&Square<'a>> {
        let on_board = row < self.size.rows() && col < self.size.cols();
        on_board
            .then(|| &self.squares[row * self.size.cols() + col])
            .filter(|square| square.letter.is_some())
    }

    fn spelling(&self, index: u16) -> &str {
        self.places[usize::from(index)].word().spelling()
    }

    fn blanks_between(&self) -> Result<(), Violation> {
        for place in self.places {
            let after = place.direction().advance(place.end(), 1);
            let next = self
                .filled(after)
                .and_then(|next| next.owners[place.direction() as usize]);
            if let Some(next) = next {
                let (word, next) = (place.word().spelling(), self.spelling(next));
                let detail = format!("{word} and {next} have no blank between them");
                return broken(Rule::BlankBetween, after, detail);
            }
        }
        Ok(())
    }

    fn no_stray_pairs(&self) -> Result<(), Violation> {
        for (cell, direction, pair) in self.pairs() {
            if pair
                .iter()
                .any(|square| square.owners[direction as usize].is_none())
            {
                let [first, second] = pair.map(|square| square.letter.unwrap_or_default());
                let side = match direction {
                    Direction::Across => "to its left",
                    Direction::Down => "above it",
                };
                let detail = format!("{second} touches the {first} {side}, but no word joins them");
                return broken(Rule::NoStrayPair, cell, detail);
            }
        }
        Ok(())
    }

    /// The two places of each crossing.
    fn crossings(&self) -> impl Iterator<Item = (usize, usize)> {
        let both = |square: &Square| square.owners[0].zip(square.owners[1]);
        self.squares
            .iter()
            .filter_map(both)
            .map(|(across, down)| (across.into(), down.into()))
    }

    /// With no stray pairs, words touch only through crossings.
    fn connected(&self) -> Result<(), Violation> {
        let mut groups = Groups::new(self.places.len());
        for (across, down) in self.crossings() {
            groups.join(across, down);
        }
        match (1..self.places.len()).find(|&index| groups.find(index) != groups.find(0)) {
            None => Ok(()),
            Some(index) => {
                let (word, first) = (self.spelling(index as u16), self.spelling(0));
                let detail = format!("{word} is not connected to {first}");
                broken(Rule::Connected, self.places[index].start(), detail)
            }
        }
    }
}
