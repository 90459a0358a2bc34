//! A board, a word list, and what the caller demands of a solution.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Direction, Error, Layout, LeftOut, Place, Rule, Size, Violation, Word};

/// A board and a word list, with any required words, pinned words and layout to start from.
/// Cloning is cheap.
///
/// ```
/// use klique::skeleton::{Direction, Problem, Size, Word};
///
/// let words = [Word::new("cat", "CAT", 1), Word::new("cow", "COW", 1)];
/// let problem = Problem::new(Size::new(5, 7)?, words)?
///     .require("cow")?
///     .pin("cat", 0, 0, Direction::Across)?;
/// assert!(problem.check(problem.pins().to_vec()).is_err(), "COW is missing");
/// # Ok::<(), klique::skeleton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    size: Size,
    list: Arc<List>,
    /// Pinned words are in here too.
    required: Vec<Word>,
    pins: Vec<Place>,
    start: Option<Layout>,
}

#[derive(Debug)]
struct List {
    words: Vec<Word>,
    by_id: HashMap<String, Word>,
}

impl Problem {
    /// The most words in a list.
    pub const MAX_WORDS: usize = 5_000;

    /// Ids and spellings must be distinct, and no word may be empty. An empty list, a word that
    /// is longer than the board and a word worth no points are all fine.
    pub fn new(size: Size, words: impl IntoIterator<Item = Word>) -> Result<Self, Error> {
        let words: Vec<Word> = words.into_iter().take(Self::MAX_WORDS + 1).collect();
        if words.len() > Self::MAX_WORDS {
            return Err(Error::TooManyWords);
        }
        let mut by_id = HashMap::with_capacity(words.len());
        let mut spellings = HashSet::with_capacity(words.len());
        for word in &words {
            if word.is_empty() {
                return Err(Error::EmptyWord(word.id().to_owned()));
            }
            if by_id.insert(word.id().to_owned(), word.clone()).is_some() {
                return Err(Error::RepeatedId(word.id().to_owned()));
            }
            if !spellings.insert(word.spelling()) {
                return Err(Error::RepeatedSpelling(word.spelling().to_owned()));
            }
        }
        Ok(Self::plain(size, Arc::new(List { words, by_id })))
    }

    /// Demands that every solution holds the word with this id.
    pub fn require(mut self, id: &str) -> Result<Self, Error> {
        let word = self.listed(id)?;
        if !self.required.contains(&word) {
            self.required.push(word);
        }
        Ok(self)
    }

    /// Demands that every solution holds the word with this id at this place.
    pub fn pin(
        mut self,
        id: &str,
        row: usize,
        col: usize,
        direction: Direction,
    ) -> Result<Self, Error> {
        let place = Place::new(self.listed(id)?, row, col, direction);
        match self.pins.iter().find(|pin| pin.word() == place.word()) {
            None => self.pins.push(place),
            Some(pin) if *pin == place => {}
            Some(_) => return Err(Error::PinnedTwice(id.to_owned())),
        }
        self.require(id)
    }

    /// Gives the search a layout to improve on. It must keep the five rules with words of the
    /// list. If it also meets the demands, no solution scores less.
    pub fn start_from(mut self, places: impl IntoIterator<Item = Place>) -> Result<Self, Error> {
        self.start = Some(self.lay_out(places).map_err(Error::IllegalStart)?);
        Ok(self)
    }

    /// The board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The list, in the order it was given.
    pub fn words(&self) -> &[Word] {
        &self.list.words
    }

    /// The word with this id.
    pub fn word(&self, id: &str) -> Option<&Word> {
        self.list.by_id.get(id)
    }

    /// The words that every solution holds, pinned ones included.
    pub fn required(&self) -> &[Word] {
        &self.required
    }

    /// The places that every solution holds.
    pub fn pins(&self) -> &[Place] {
        &self.pins
    }

    /// The layout to start from.
    pub fn start(&self) -> Option<&Layout> {
        self.start.as_ref()
    }

    /// Judges a solution: its words are listed, it keeps the five rules and it meets the demands.
    pub fn check(&self, places: impl IntoIterator<Item = Place>) -> Result<Layout, Violation> {
        let layout = self.lay_out(places)?;
        self.check_demands(&layout)?;
        Ok(layout)
    }

    /// The words that `layout` does not hold, in the order of the list, each with its reason.
    pub fn left_out(&self, layout: &Layout) -> Vec<LeftOut> {
        layout.left_out(self.words(), 1..=self.size.longer_side())
    }

    /// The same words on another board, with no demands.
    pub(super) fn on(&self, size: Size) -> Self {
        Self::plain(size, Arc::clone(&self.list))
    }

    fn plain(size: Size, list: Arc<List>) -> Self {
        Self {
            size,
            list,
            required: Vec::new(),
            pins: Vec::new(),
            start: None,
        }
    }

    fn listed(&self, id: &str) -> Result<Word, Error> {
        self.word(id)
            .cloned()
            .ok_or_else(|| Error::UnknownId(id.to_owned()))
    }

    fn lay_out(&self, places: impl IntoIterator<Item = Place>) -> Result<Layout, Violation> {
        let places: Vec<Place> = places.into_iter().collect();
        let is_foreign = |place: &&Place| self.word(place.word().id()) != Some(place.word());
        if let Some(place) = places.iter().find(is_foreign) {
            let detail = format!("{} is not in the word list", place.word().spelling());
            return Err(Violation::new(Rule::Listed, Some(place.start()), detail));
        }
        Layout::new(self.size, places)
    }

    pub(super) fn check_demands(&self, layout: &Layout) -> Result<(), Violation> {
        if self.required.is_empty() {
            return Ok(());
        }
        let places: HashMap<&str, &Place> = layout
            .places()
            .iter()
            .map(|place| (place.word().id(), place))
            .collect();
        if let Some(word) = self
            .required
            .iter()
            .find(|word| !places.contains_key(word.id()))
        {
            let detail = format!("the required word {} is missing", word.spelling());
            return Err(Violation::new(Rule::Demanded, None, detail));
        }
        if let Some(pin) = self
            .pins
            .iter()
            .find(|&pin| places.get(pin.word().id()) != Some(&pin))
        {
            let detail = format!(
                "{} is pinned here, but lies elsewhere",
                pin.word().spelling()
            );
            return Err(Violation::new(Rule::Demanded, Some(pin.start()), detail));
        }
        Ok(())
    }
}
