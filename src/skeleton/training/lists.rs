//! Problems to learn from: words that look English, in many lengths and with many ways of scoring.

use std::collections::BTreeSet;

use crate::random::Rng;
use crate::skeleton::{Problem, Size, Word};

const SAMPLE: &str = include_str!("../../../examples/lists/nature.txt");

/// Makes words in which each letter follows the one before as often as in the sample.
pub(super) struct Language {
    letters: Vec<u8>,
    /// For each byte.
    followers: Vec<Vec<u8>>,
}

impl Language {
    pub(super) fn new() -> Self {
        let letters: Vec<u8> = SAMPLE.bytes().filter(u8::is_ascii_alphabetic).collect();
        let mut followers = vec![Vec::new(); 256];
        for (index, &letter) in letters.iter().enumerate() {
            followers[usize::from(letter)].push(letters[(index + 1) % letters.len()]);
        }
        Self { letters, followers }
    }

    fn word(&self, len: usize, rng: &mut Rng) -> String {
        let mut choices = &self.letters;
        let next = |_| {
            let letter = choices[rng.below(choices.len())];
            choices = &self.followers[usize::from(letter)];
            char::from(letter)
        };
        (0..len).map(next).collect()
    }

    /// Up to `count` words of `shortest..=longest` letters.
    fn words(
        &self,
        count: usize,
        shortest: usize,
        longest: usize,
        rng: &mut Rng,
    ) -> BTreeSet<String> {
        let is_even = rng.below(2) == 0;
        let word = |_| {
            let mut draw = || rng.below(longest - shortest + 1);
            let extra = if is_even {
                draw()
            } else {
                (draw() + draw()).div_ceil(2)
            };
            self.word(shortest + extra, rng)
        };
        (0..count).map(word).collect()
    }

    /// More words than the board holds.
    pub(super) fn choice(&self, rng: &mut Rng) -> Problem {
        let size = Size::clamped(11 + rng.below(10), 13 + rng.below(8));
        let shortest = [2, 2, 2, 2, 3, 3, 4, 6][rng.below(8)];
        let longest = (shortest + [3, 3, 4, 4, 5, 6, 7, 8, 9, 10, 11, 13][rng.below(12)])
            .min(size.longer_side());
        let room = size.area() / (shortest + longest - 2);
        let count = room * [2, 3, 4, 5, 6, 8, 16][rng.below(7)];
        let (spellings, scoring) = (self.words(count, shortest, longest, rng), rng.below(7));
        let word = |spelling: &String| {
            let points = match scoring {
                0 | 1 => 1,
                2 => spelling.len(),
                3 => spelling.len().pow(2),
                4 => (1000.0 * rng.unit().powi(3)) as usize + 1,
                _ => 1 + rng.below(20),
            };
            Word::new(spelling, spelling, points as u32)
        };
        Problem::new(size, spellings.iter().map(word)).unwrap()
    }

    /// A small board, and words at a point a letter. Its best layouts make tight lists.
    pub(super) fn seedbed(&self, rng: &mut Rng) -> Problem {
        let size = Size::clamped(9 + rng.below(7), 12 + rng.below(5));
        let count = size.area() / 6 * (2 + rng.below(4));
        let spellings = self.words(count, 3, 6 + rng.below(6), rng);
        let word = |spelling: &String| Word::new(spelling, spelling, spelling.len() as u32);
        Problem::new(size, spellings.iter().map(word)).unwrap()
    }
}
