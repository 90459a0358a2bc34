//! A layout made into a puzzle: numbered, with its clues and its revealed letters.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use unicode_bidi::get_base_direction;

use super::options::Look;
use super::{Document, Error, Options, Rendered, Setting, blanks};
use crate::skeleton::{Direction, Fills, Layout, Place, Word};
use crate::wordlist::{Entry, Language, WordList};

/// The title of a puzzle that was given none: one with clues, and one without.
pub const UNTITLED: [&str; 2] = ["Crossword", "Fill-in puzzle"];

/// A row and a column. Columns count from the side where reading starts, which for a
/// right-to-left script is the right.
pub type Position = (usize, usize);

/// A finished puzzle, ready to [`render`](Self::render).
///
/// If most answers are in a script such as Hebrew or Arabic, the grid is the mirror image of the
/// layout: across runs from right to left, and the numbering starts at the top right.
#[derive(Clone, Debug)]
pub struct Crossword {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) cells: BTreeMap<Position, Cell>,
    /// By number, and across before down.
    pub(super) answers: Vec<Answer>,
    pub(super) right_to_left: bool,
    /// Whether no answer has a clue.
    pub(super) fill_in: bool,
    pub(super) document: Document,
    /// The ways to put in the words that have no clue, were it not for the hints.
    fills: Fills,
    hint_count: usize,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub letter: String,
    pub number: Option<usize>,
    pub revealed: bool,
}

/// A word in the grid.
#[derive(Clone, Debug)]
pub struct Answer {
    pub number: usize,
    pub direction: Direction,
    pub positions: Vec<Position>,
    pub entry: Entry,
    /// The entry's clue with its own answer blanked, if it holds that.
    pub blanked: Option<String>,
    /// Whether the maker chose to fill it in for the solver.
    pub revealed: bool,
}

impl Crossword {
    /// Makes a puzzle of `layout`, whose words come from [`WordList::to_words`].
    ///
    /// If words without clues could change places, the solver is given the fewest letters that
    /// settle it, unless [`Options::hint_letters`] says not to.
    ///
    /// # Errors
    ///
    /// If the layout has no words, or a word in it or a word to reveal is not in `list`.
    pub fn new(list: &WordList, layout: &Layout, options: &Options) -> Result<Self, Error> {
        if let Some(word) = options
            .look
            .reveal
            .iter()
            .find(|word| list.find(word).is_none())
        {
            return Err(Error::NotInList(word.clone()));
        }
        Document::new(list, options)
            .with_layout(layout)?
            .crossword()
    }

    /// `layout` is the document's own.
    pub(super) fn of(document: &Document, layout: &Layout) -> Result<Self, Error> {
        let look = &document.options().look;
        // A lone cell is no word of a crossword.
        let places = layout
            .places()
            .iter()
            .filter(|place| place.word().len() > 1);
        let answers = numbered(places.clone(), document);
        if answers.is_empty() {
            return Err(Error::NoWords);
        }
        let blank = |letter: &str| Cell {
            letter: letter.to_owned(),
            number: None,
            revealed: false,
        };
        let mut cells: BTreeMap<Position, Cell> = places
            .flat_map(Place::cells)
            .map(|(position, letter)| (position, blank(letter)))
            .collect();

        for answer in &answers {
            cells
                .entry(answer.positions[0])
                .and_modify(|cell| cell.number = Some(answer.number));
        }

        let revealed = answers.iter().filter(|answer| answer.revealed);
        let letters = look.given.iter().filter_map(|(word, offset)| {
            let answer = answers.iter().find(|answer| answer.entry.word() == word)?;
            answer.positions.get(*offset)
        });
        let chosen = revealed.flat_map(|answer| &answer.positions);
        let chosen = chosen.chain(letters).copied();
        let entries = answers.iter().map(|answer| &answer.entry);
        let fills = Fills::new(layout, has_no_clue(entries), chosen.clone());
        let hints = if look.hint_letters {
            fills.letters_to_reveal()
        } else {
            Vec::new()
        };
        let hint_count = hints.len();
        for position in chosen.chain(hints) {
            cells
                .entry(position)
                .and_modify(|cell| cell.revealed = true);
        }
        Ok(Self {
            rows: layout.size().rows(),
            cols: layout.size().cols(),
            cells,
            right_to_left: mostly_right_to_left(answers.iter().map(|answer| answer.entry.word())),
            fill_in: answers.iter().all(|answer| answer.entry.clue().is_none()),
            answers,
            document: document.clone(),
            fills,
            hint_count,
        })
    }

    /// Whether across runs from right to left.
    pub fn is_right_to_left(&self) -> bool {
        self.right_to_left
    }

    /// The cells that show a clue's number, as the layout's row and column, each with its number.
    /// A fill-in puzzle has none.
    pub fn numbers(&self) -> impl Iterator<Item = ((usize, usize), usize)> {
        let cells = self.cells.iter();
        cells.filter_map(|(&position, cell)| Some((position, self.shown_number(cell)?)))
    }

    /// The cells whose letters the solver is given, as the layout's row and column.
    pub fn given(&self) -> impl Iterator<Item = (usize, usize)> {
        let given = self.cells.iter().filter(|(_, cell)| cell.revealed);
        given.map(|(&position, _)| position)
    }

    pub(super) fn look(&self) -> &Look {
        &self.document.options().look
    }

    /// The list's language, as a BCP 47 tag.
    pub(super) fn language(&self) -> Option<&str> {
        self.document.list().language().map(Language::tag)
    }

    pub(super) fn author(&self) -> Option<&str> {
        self.look().author.as_deref()
    }

    pub(super) fn title(&self) -> &str {
        self.look().title.as_deref().unwrap_or(self.default_title())
    }

    pub(crate) fn default_title(&self) -> &'static str {
        UNTITLED[usize::from(self.fill_in)]
    }

    /// Each word that has a clue, with that clue as the solver gets it.
    #[cfg(feature = "web")]
    pub(crate) fn clues(&self) -> impl Iterator<Item = (&str, &str)> {
        self.answers.iter().filter_map(|answer| {
            let clue = answer.blanked.as_deref().or(answer.entry.clue())?;
            Some((answer.entry.word(), clue))
        })
    }

    /// The title, and then the mark that matches a worksheet of a set to its key.
    pub(super) fn heading(&self) -> String {
        match self.look().mark() {
            Some(mark) => format!("{} ({mark})", self.title()).trim_start().to_owned(),
            None => self.title().to_owned(),
        }
    }

    /// A fill-in puzzle has no clues for numbers to point to.
    pub(super) fn shown_number(&self, cell: &Cell) -> Option<usize> {
        cell.number.filter(|_| !self.fill_in)
    }

    pub(super) fn note_not_revealed(&self, file: &mut Rendered) {
        for typed in &self.look().reveal {
            let notice = match self.document.list().find(typed).map(Entry::word) {
                None => format!("cannot reveal {typed:?}, which is not in the word list"),
                Some(word) if self.answers.iter().any(|it| it.entry.word() == word) => continue,
                Some(word) => format!("cannot reveal {word}, which is left out"),
            };
            file.note(notice, None);
        }
    }

    /// Tells the maker why letters are given, or that the key may not be the only solution.
    pub(super) fn note_solutions(&self, file: &mut Rendered) {
        let purpose = "so that the words fit the grid in only one way";
        let notice = match self.hint_count {
            0 if self.look().hint_letters || self.fills.is_unique() => return,
            0 => {
                "the words may fit the grid in more than one way, of which the key shows one".into()
            }
            1 => format!("one letter is given, {purpose}"),
            count => format!("{count} letters are given, {purpose}"),
        };
        file.note(notice, Some(Setting::HintLetters));
    }

    /// The rows and the columns of the board, without the empty ones at its edges.
    pub(super) fn extent(&self) -> [Range<usize>; 2] {
        let span = |coordinate: fn(&Position) -> usize| {
            let used = self.cells.keys().map(coordinate);
            used.clone().min().unwrap_or(0)..used.max().map_or(0, |last| last + 1)
        };
        [span(|position| position.0), span(|position| position.1)]
    }

    /// The grid as it is seen, each row from left to right.
    pub(super) fn seen(&self) -> Vec<Vec<Option<&Cell>>> {
        let from_left = |col| {
            if self.right_to_left {
                self.cols - 1 - col
            } else {
                col
            }
        };
        let row = |row| {
            (0..self.cols)
                .map(|col| self.cells.get(&(row, from_left(col))))
                .collect()
        };
        (0..self.rows).map(row).collect()
    }
}

/// Numbers the places, which a layout keeps in reading order. Two that start together share a number.
fn numbered<'a>(places: impl Iterator<Item = &'a Place>, document: &Document) -> Vec<Answer> {
    let (list, revealed) = (document.list(), document.revealed());
    let entries: HashMap<&str, &Entry> = list
        .entries()
        .iter()
        .map(|entry| (entry.word(), entry))
        .collect();
    let mut answers: Vec<Answer> = Vec::new();
    for place in places {
        let entry = entries[place.word().spelling()];
        let positions: Vec<Position> = place.cells().map(|(position, _)| position).collect();
        let number = answers.last().map_or(1, |last| {
            last.number + usize::from(last.positions[0] != positions[0])
        });
        let is_blanking = document.options().look.blanking;
        answers.push(Answer {
            number,
            direction: place.direction(),
            positions,
            entry: entry.clone(),
            blanked: is_blanking
                .then(|| blanks::blanked(entry, list.alphabet()))
                .flatten(),
            revealed: revealed.contains(entry.word()),
        });
    }
    answers
}

/// Tells the words of those `entries` that have no clue.
pub fn has_no_clue<'a>(entries: impl Iterator<Item = &'a Entry>) -> impl Fn(&Word) -> bool {
    let bare = entries.filter(|entry| entry.clue().is_none());
    let bare: HashSet<&str> = bare.map(Entry::word).collect();
    move |word| bare.contains(word.spelling())
}

pub fn mostly_right_to_left<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let vote = |word| match get_base_direction(word) {
        unicode_bidi::Direction::Rtl => 1,
        unicode_bidi::Direction::Ltr => -1,
        unicode_bidi::Direction::Mixed => 0,
    };
    words.map(vote).sum::<isize>() > 0
}
