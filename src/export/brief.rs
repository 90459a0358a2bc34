//! The search that a puzzle calls for, set up alike for every front end.

use std::collections::HashSet;

use super::Options;
use super::crossword::has_no_clue;
use crate::skeleton::{self, Brief, Size, Word};
use crate::wordlist::WordList;

impl Options {
    /// What to ask of the search for a puzzle of `list`: all of its words, or `count` of them that
    /// are chosen by `seed` and include those to reveal.
    pub(crate) fn brief(
        &self,
        list: &WordList,
        size: Option<Size>,
        count: Option<usize>,
        seed: u64,
    ) -> Result<Brief, skeleton::Error> {
        let revealed = self.reveal.iter().filter_map(|typed| list.find(typed));
        let revealed: HashSet<&str> = revealed.map(|entry| entry.word()).collect();
        let is_revealed = |word: &Word| revealed.contains(word.spelling());
        let brief = match (count, size) {
            (Some(count), _) => Brief::choose(list.to_words(), count, seed, size, is_revealed)?,
            (None, Some(size)) => Brief::new(list.to_words())?.size(size),
            (None, None) => Brief::new(list.to_words())?,
        };
        let has_no_clue = has_no_clue(list.entries().iter());
        Ok(brief.unclued(|word| has_no_clue(word) && !is_revealed(word)))
    }
}
