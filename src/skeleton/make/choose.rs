//! Choosing some words of a long list.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Brief;
use crate::random::Rng;
use crate::skeleton::{Error, Problem, Size, Word};

/// How often the words that were passed over are looked at again.
const MOST_PASSES: usize = 32;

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
    let mut tree = Tree::default();
    start
        .iter()
        .for_each(|&index| tree.add(index, &words[index], 0));
    while tree.chosen.len() < count && *passes_left > 0 {
        *passes_left -= 1;
        let before = tree.chosen.len();
        for &index in order {
            if tree.chosen.len() < count && !tree.chosen.contains_key(&index) {
                tree.attach(index, &words[index]);
            }
        }
        if tree.chosen.len() == before {
            break;
        }
    }
    tree.chosen.into_keys().collect()
}

/// Words that cross each other, with no regard to room. Two words through neighbouring letters
/// would touch, so a crossing uses up three.
#[derive(Default)]
struct Tree<'a> {
    /// The index of each word, and the offsets that are used up in it, a bit for each.
    chosen: BTreeMap<usize, u64>,
    /// Where each letter occurs: the index of a word, and an offset.
    occurrences: HashMap<&'a str, Vec<(usize, usize)>>,
}

impl<'a> Tree<'a> {
    fn add(&mut self, index: usize, word: &'a Word, used: u64) {
        self.chosen.insert(index, used);
        for (offset, letter) in word.cells().enumerate() {
            self.occurrences
                .entry(letter)
                .or_default()
                .push((index, offset));
        }
    }

    /// Adds `word` if it can cross another. Its outer letters are tried first, to leave most free.
    fn attach(&mut self, index: usize, word: &'a Word) {
        let around = |offset: usize| (0b111_u128 << offset >> 1) as u64;
        let mut letters: Vec<(usize, &str)> = word.cells().enumerate().collect();
        letters.sort_by_key(|&(offset, _)| offset.min(word.len() - 1 - offset));
        for (offset, letter) in letters {
            while let Some((other, at)) = self.occurrences.get_mut(letter).and_then(Vec::pop) {
                if let Some(used) = self
                    .chosen
                    .get_mut(&other)
                    .filter(|used| **used >> at & 1 == 0)
                {
                    *used |= around(at);
                    return self.add(index, word, around(offset));
                }
            }
        }
    }
}

/// A random number that depends on the word and the seed alone.
fn lot(word: &Word, seed: u64) -> u64 {
    let mix = |state: u64, byte| Rng::new(state ^ u64::from(byte)).next_u64();
    word.spelling().bytes().fold(Rng::new(seed).next_u64(), mix)
}
