//! Choosing some words of a long list.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Brief;
use crate::random::Rng;
use crate::skeleton::{Error, Problem, Size, Word};

/// How often the words that were passed over are looked at again.
const MOST_PASSES: usize = 32;
/// The places of each of its letters where a word is tried.
const ANCHORS_TRIED: usize = 8;

impl Brief {
    /// Chooses `count` words of a list of any length by `seed`, for a board of `size` if that is
    /// given. Those that pass `is_wanted` come first.
    ///
    /// It takes no word that no puzzle could hold, and as far as it can only words that have a
    /// letter to cross the others by. A change to the list leaves most of the choice as it was.
    ///
    /// ```
    /// use klique::skeleton::{Brief, Word};
    ///
    /// let numbers = (0..10_000).map(|number| format!("{number:04}"));
    /// let words = numbers.map(|number| Word::new(&number, &number, 1));
    /// let brief = Brief::choose(words, 20, 7, None, |word| word.id() == "1984")?;
    /// assert_eq!(brief.words().len(), 20);
    /// assert!(brief.words().iter().any(|word| word.id() == "1984"));
    /// # Ok::<(), klique::skeleton::Error>(())
    /// ```
    pub fn choose(
        words: impl IntoIterator<Item = Word>,
        count: usize,
        seed: u64,
        size: Option<Size>,
        is_wanted: impl Fn(&Word) -> bool,
    ) -> Result<Self, Error> {
        let lengths = 2..=size.unwrap_or(Size::LARGEST).longer_side();
        let words = words
            .into_iter()
            .filter(|word| lengths.contains(&word.len()));
        let chosen = choose(&words.collect::<Vec<_>>(), count, seed, &is_wanted);
        Ok(Self {
            size,
            ..Self::new(chosen)?
        })
    }
}

fn choose(words: &[Word], count: usize, seed: u64, is_wanted: &dyn Fn(&Word) -> bool) -> Vec<Word> {
    // One more than a brief takes is enough to have it refused.
    let count = count.min(words.len()).min(Problem::MAX_WORDS + 1);
    let mut order: Vec<(bool, u64, usize)> = (words.iter().zip(0..))
        .map(|(word, index)| (!is_wanted(word), lot(word, seed), index))
        .collect();
    order.sort_unstable();
    let wanted = order
        .partition_point(|&(is_unwanted, ..)| !is_unwanted)
        .min(count);
    let order: Vec<usize> = order.into_iter().map(|(.., index)| index).collect();

    let mut best: Vec<usize> = Vec::new();
    let (mut tried, mut passes_left) = (HashSet::new(), MOST_PASSES);
    // A first word may be one of a few that share no letter with the rest.
    for &first in &order {
        if best.len() == count || passes_left == 0 || wanted > 0 && !tried.is_empty() {
            break;
        }
        if !tried.contains(&first) {
            let start = if wanted > 0 {
                &order[..wanted]
            } else {
                &[first]
            };
            let linked = grow(words, start, &order, count, &mut passes_left);
            tried.extend(linked.iter().copied());
            if linked.len() > best.len() {
                best = linked;
            }
        }
    }
    let linked: HashSet<usize> = best.iter().copied().collect();
    best.extend(
        order
            .iter()
            .filter(|index| !linked.contains(index))
            .take(count - linked.len()),
    );
    best.sort_unstable();
    best.into_iter().map(|index| words[index].clone()).collect()
}

/// Adds words to `start` in `order`, each across a letter of an earlier one.
fn grow(
    words: &[Word],
    start: &[usize],
    order: &[usize],
    count: usize,
    passes_left: &mut usize,
) -> Vec<usize> {
    let mut sketch = Sketch::default();
    for (&index, apart) in start.iter().zip(0..) {
        sketch.write(&words[index], (apart << 16, 0), (0, 1));
    }
    let mut chosen: BTreeSet<usize> = start.iter().copied().collect();
    while chosen.len() < count && *passes_left > 0 {
        *passes_left -= 1;
        let before = chosen.len();
        for &index in order {
            if chosen.len() < count && !chosen.contains(&index) && sketch.attach(&words[index]) {
                chosen.insert(index);
            }
        }
        if chosen.len() == before {
            break;
        }
    }
    chosen.into_iter().collect()
}

/// A row and a column, or a step in both.
type Point = (i64, i64);

/// A loose layout on a board without edges, which shows that its words can cross.
#[derive(Default)]
struct Sketch<'a> {
    filled: HashSet<Point>,
    /// Where each letter is, with the step along a word that would cross it.
    anchors: HashMap<&'a str, Vec<(Point, Point)>>,
}

impl<'a> Sketch<'a> {
    fn write(&mut self, word: &'a Word, start: Point, step: Point) {
        for (letter, offset) in word.cells().zip(0..) {
            let cell = advance(start, step, offset);
            if self.filled.insert(cell) {
                self.anchors
                    .entry(letter)
                    .or_default()
                    .push((cell, (step.1, step.0)));
            }
        }
    }

    /// Writes `word` across a recent letter, if it then touches nothing else.
    fn attach(&mut self, word: &'a Word) -> bool {
        let len = word.len() as i64;
        let is_clear = |start, step: Point, crossing| {
            (-1..=len)
                .filter(|&offset| offset != crossing)
                .all(|offset| {
                    let sides = i64::from((0..len).contains(&offset));
                    let beside =
                        |side| advance(advance(start, step, offset), (step.1, step.0), side);
                    (-sides..=sides).all(|side| !self.filled.contains(&beside(side)))
                })
        };
        let fit = word.cells().zip(0..).find_map(|(letter, offset)| {
            let recent = self.anchors.get(letter)?.iter().rev().take(ANCHORS_TRIED);
            recent
                .map(|&(cell, step)| (advance(cell, step, -offset), step))
                .find(|&(start, step)| is_clear(start, step, offset))
        });
        fit.map(|(start, step)| self.write(word, start, step))
            .is_some()
    }
}

fn advance(from: Point, step: Point, steps: i64) -> Point {
    (from.0 + step.0 * steps, from.1 + step.1 * steps)
}

/// A random number that depends on the word and the seed alone.
fn lot(word: &Word, seed: u64) -> u64 {
    let mix = |state: u64, byte| Rng::new(state ^ u64::from(byte)).next_u64();
    word.spelling().bytes().fold(Rng::new(seed).next_u64(), mix)
}
