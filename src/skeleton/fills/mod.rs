//! The ways to fill in a grid from a word bank, and the hints that leave only one.

mod hints;
mod slots;

use std::collections::HashSet;

use self::hints::Hint;
use self::slots::Slots;
use super::{Layout, Place, Word};

/// The work of one count, in candidate words looked at: some tens of milliseconds.
const COUNTING_WORK: usize = 10_000_000;
/// The work of deciding whether there is a second fill.
const DECIDING_WORK: usize = 1_000_000;

/// The ways to put the words of a layout that have no clue back into their slots.
///
/// The layout itself is one. With any more, a player may solve the puzzle and still disagree with
/// the answer key. Every question here takes a bounded amount of work.
///
/// ```
/// use klique::skeleton::{Direction, Fills, Layout, Place, Size, Word};
///
/// let place = |word, row, col, direction| Place::new(Word::new(word, word, 1), row, col, direction);
/// let places = [place("CAT", 0, 0, Direction::Across), place("COW", 0, 0, Direction::Down)];
/// let layout = Layout::new(Size::square(3)?, places)?;
///
/// let fills = Fills::new(&layout, |_| true, []);
/// assert_eq!(fills.count(), Some(2), "CAT and COW can change places");
/// let letters = fills.letters_to_reveal();
/// assert_eq!(letters.len(), 1);
/// assert!(Fills::new(&layout, |_| true, letters).is_unique());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fills {
    /// The places that have no clue, in the order of the slots.
    places: Vec<Place>,
    slots: Slots,
    /// The slots that are in doubt, in groups that can be filled independently.
    groups: Vec<Vec<usize>>,
}

impl Fills {
    /// The player knows the words that have a clue, and the letters in the `revealed` cells, each
    /// a `(row, col)`.
    pub fn new(
        layout: &Layout,
        has_no_clue: impl Fn(&Word) -> bool,
        revealed: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let places = layout.places().iter().cloned();
        let (unclued, clued) = places.partition(|place| has_no_clue(place.word()));
        Self::of(unclued, &clued, revealed.into_iter().collect())
    }

    fn of(places: Vec<Place>, clued: &[Place], mut known: HashSet<(usize, usize)>) -> Self {
        known.extend(clued.iter().flat_map(Place::cells).map(|(cell, _)| cell));
        let slots = Slots::new(&places, &known);
        Self {
            groups: slots.groups(),
            places,
            slots,
        }
    }

    /// How many fills there are, or `None` if they are too many or too hard to count.
    pub fn count(&self) -> Option<u64> {
        let mut slots = self.slots.clone();
        slots.allow(COUNTING_WORK);
        self.groups.iter().try_fold(1_u64, |product, group| {
            product.checked_mul(slots.count(group).ok()?)
        })
    }

    /// Whether the layout is proved to be the only fill.
    pub fn is_unique(&self) -> bool {
        self.decide().0
    }

    /// [`is_unique`](Self::is_unique), and the candidate words looked at since the start.
    pub(super) fn decide(&self) -> (bool, usize) {
        let mut slots = self.slots.clone();
        slots.allow(DECIDING_WORK);
        let mut groups = self.groups.iter();
        let is_unique = groups.all(|group| slots.other_fill(group) == Ok(None));
        (is_unique, slots.work())
    }

    /// The fewest further cells to reveal that leave one fill, each a `(row, col)`, in order.
    ///
    /// Where dozens of words can change places, the search for fewer is cut short.
    pub fn letters_to_reveal(&self) -> Vec<(usize, usize)> {
        let hints = self.fewest(|slot| {
            let offsets = 0..self.places[slot].word().len();
            offsets
                .map(|offset| Hint::Letter { slot, offset })
                .collect()
        });
        let cell = |hint| match hint {
            Hint::Letter { slot, offset } => self.places[slot].cells().nth(offset),
            Hint::Word { .. } => None,
        };
        let mut cells: Vec<_> = hints
            .into_iter()
            .filter_map(cell)
            .map(|(cell, _)| cell)
            .collect();
        cells.sort_unstable();
        cells
    }

    /// The same for whole words, in the order of the layout.
    pub fn words_to_reveal(&self) -> Vec<Word> {
        let hints = self.fewest(|slot| vec![Hint::Word { slot }]);
        let mut slots: Vec<usize> = hints.into_iter().map(Hint::slot).collect();
        slots.sort_unstable();
        let word = |slot: usize| self.places[slot].word().clone();
        slots.into_iter().map(word).collect()
    }

    fn fewest(&self, hints_for: impl Fn(usize) -> Vec<Hint>) -> Vec<Hint> {
        let mut slots = self.slots.clone();
        let in_group = |group: &Vec<usize>| {
            let choices: Vec<Hint> = group.iter().flat_map(|&slot| hints_for(slot)).collect();
            hints::fewest(&mut slots, group, &choices, self.groups.len())
        };
        self.groups.iter().flat_map(in_group).collect()
    }
}
