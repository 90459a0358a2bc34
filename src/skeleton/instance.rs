//! A problem in the form that the searches want: small numbers in place of text.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::demands::{Demands, Worth};
use super::groups::Groups;
use super::placement::{Cell, Placement};
use super::{Direction, Layout, Place, Problem, Size, Violation, Word};

/// An interned cell. The more words have it, the smaller its number.
pub(super) type Letter = u32;

/// A word that a best layout may hold.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) word: Word,
    /// From 1 to 64 letters.
    pub(super) letters: Vec<Letter>,
    pub(super) points: u32,
    /// Pinned words are required too.
    pub(super) required: bool,
}

impl Entry {
    #[inline]
    pub(super) fn worth(&self) -> Worth {
        Worth::of_word(self.points, self.required)
    }
}

/// A prepared problem. It depends on the problem alone, so every machine prepares the same one.
#[derive(Debug)]
pub(super) struct Instance {
    pub(super) problem: Problem,
    pub(super) size: Size,
    /// In the order of the list. Words that are too long are dropped, and so are those that no
    /// chain of shared letters links to the required words or to enough points.
    pub(super) entries: Vec<Entry>,
    /// The number of distinct letters.
    pub(super) alphabet: usize,
    /// Letters from this number up occur in one word only, so nothing ever crosses them.
    pub(super) crossable: usize,
    pub(super) demands: Demands,
}

impl Instance {
    /// The demands of a problem that has an obstacle may be missing from its instance.
    pub(super) fn new(problem: &Problem) -> Self {
        Self::prepare(problem, 1, Word::points)
    }

    /// The words of `problem` that have two letters or more, at a point each, on a board of `size`.
    pub(super) fn counting_words(problem: &Problem, size: Size) -> Self {
        Self::prepare(&problem.on(size), 2, |_| 1)
    }

    fn prepare(problem: &Problem, shortest: usize, points: fn(&Word) -> u32) -> Self {
        let size = problem.size();
        let fitting = problem
            .words()
            .iter()
            .filter(|word| (shortest..=size.longer_side()).contains(&word.len()));
        let mut entries = intern(fitting, points);
        let required: HashSet<&str> = problem.required().iter().map(Word::id).collect();
        for entry in &mut entries {
            entry.required = required.contains(entry.word.id());
        }
        drop_hopeless(&mut entries);
        let (alphabet, crossable) = rank_letters(&mut entries);
        let problem = problem.clone();
        let mut instance = Self {
            problem,
            size,
            entries,
            alphabet,
            crossable,
            demands: Demands::default(),
        };
        instance.demands = Demands {
            required_words: instance.problem.required().len(),
            pins: instance.placements(instance.problem.pins()),
        };
        instance
    }

    /// The placements of those `places` that have an entry and lie on the board.
    pub(super) fn placements(&self, places: &[Place]) -> Vec<Placement> {
        self.placements_on(self.size, places)
    }

    pub(super) fn placements_on(&self, size: Size, places: &[Place]) -> Vec<Placement> {
        if places.is_empty() {
            return Vec::new();
        }
        let by_id: HashMap<&str, u16> = self
            .entries
            .iter()
            .map(|entry| entry.word.id())
            .zip(0..)
            .collect();
        let placement = |place: &Place| {
            let entry = *by_id.get(place.word().id())?;
            let across = Cell::new(0, place.row(), place.col());
            let is_across = place.direction() == Direction::Across;
            let start = if is_across { across } else { across.turned() };
            Some(Placement::new(entry.into(), start, place.word().len()))
        };
        places
            .iter()
            .filter(|place| place.is_within(size))
            .filter_map(placement)
            .collect()
    }

    /// Puts `placements` through the checker and the problem's demands.
    pub(super) fn layout(
        &self,
        placements: impl IntoIterator<Item = Placement>,
    ) -> Result<Layout, Violation> {
        let layout = Layout::new(
            self.size,
            placements
                .into_iter()
                .map(|placement| self.place(placement)),
        )?;
        self.problem.check_demands(&layout)?;
        Ok(layout)
    }

    pub(super) fn place(&self, placement: Placement) -> Place {
        let word = self.entries[usize::from(placement.word)].word.clone();
        let ((row, col), _) = placement.ends();
        Place::new(word, row, col, placement.direction())
    }

    pub(super) fn letters(&self) -> usize {
        self.entries.iter().map(|entry| entry.letters.len()).sum()
    }

    /// The word with the greatest `key`, alone in the corner.
    pub(super) fn alone(&self, key: fn(&Entry) -> u64) -> Option<Placement> {
        let (word, entry) = self
            .entries
            .iter()
            .enumerate()
            .max_by_key(|(_, entry)| key(entry))?;
        let dir = usize::from(entry.letters.len() > self.size.cols());
        Some(Placement::new(
            word,
            Cell::new(dir, 0, 0),
            entry.letters.len(),
        ))
    }
}

/// Numbers the letters in the order they first appear.
fn intern<'a>(words: impl Iterator<Item = &'a Word>, points: fn(&Word) -> u32) -> Vec<Entry> {
    let mut numbers: HashMap<&str, Letter> = HashMap::new();
    let mut number = |cell| {
        let next = numbers.len() as Letter;
        *numbers.entry(cell).or_insert(next)
    };
    let entry = |word: &'a Word| Entry {
        word: word.clone(),
        letters: word.cells().map(&mut number).collect(),
        points: points(word),
        required: false,
    };
    words.map(entry).collect()
}

fn letter_limit(entries: &[Entry]) -> usize {
    let letters = entries.iter().flat_map(|entry| &entry.letters);
    letters.max().map_or(0, |&letter| letter as usize + 1)
}

/// For each entry, the first entry of its family: the words that chains of shared letters link.
/// A layout is connected, so it holds words of one family.
pub(super) fn families(entries: &[Entry]) -> Vec<usize> {
    let mut groups = Groups::new(entries.len());
    let mut first_with = vec![None; letter_limit(entries)];
    for (index, entry) in entries.iter().enumerate() {
        for &letter in &entry.letters {
            groups.join(index, *first_with[letter as usize].get_or_insert(index));
        }
    }
    (0..entries.len()).map(|index| groups.find(index)).collect()
}

/// Keeps the families of the required words or, with none, those that may beat the best word.
fn drop_hopeless(entries: &mut Vec<Entry>) {
    let families = families(entries);
    let mut keep = vec![false; entries.len()];
    let mut totals = vec![0; entries.len()];
    for (entry, &family) in entries.iter().zip(&families) {
        keep[family] |= entry.required;
        totals[family] += u64::from(entry.points);
    }
    let best = (0..entries.len()).min_by_key(|&index| Reverse(entries[index].points));
    if let (false, Some(best)) = (keep.contains(&true), best) {
        keep = totals
            .iter()
            .map(|&total| total > entries[best].points.into())
            .collect();
        keep[families[best]] = true;
    }
    let mut kept = families.iter().map(|&family| keep[family]);
    entries.retain(|_| kept.next() == Some(true));
}

/// Renumbers the letters by how many words have them. Returns how many letters there are, and
/// how many of them are in two words or more.
fn rank_letters(entries: &mut [Entry]) -> (usize, usize) {
    let limit = letter_limit(entries);
    let (mut words_with, mut last_seen) = (vec![0_u32; limit], vec![usize::MAX; limit]);
    for (index, entry) in entries.iter().enumerate() {
        for &letter in &entry.letters {
            let is_new = std::mem::replace(&mut last_seen[letter as usize], index) != index;
            words_with[letter as usize] += u32::from(is_new);
        }
    }
    let mut order: Vec<usize> = (0..limit).collect();
    order.sort_by_key(|&letter| Reverse(words_with[letter]));
    let mut ranks = vec![0; limit];
    for (&letter, rank) in order.iter().zip(0..) {
        ranks[letter] = rank;
    }
    for letter in entries.iter_mut().flat_map(|entry| &mut entry.letters) {
        *letter = ranks[*letter as usize];
    }
    let in_at_least = |words| words_with.iter().filter(|&&count| count >= words).count();
    (in_at_least(1), in_at_least(2))
}
