//! Cutting a line that has no separator but spaces.

use crate::wordlist::shape::{Case, case_of, is_number, is_small_word, split_aside, word_count};

/// The most words that an answer has when only its letter case sets it off from the clue.
const MAX_ANSWER_WORDS: usize = 3;

/// How many words stand before the clue, if a change of letter case or script shows it.
pub fn clue_start(text: &str) -> Option<usize> {
    const LOOKED_AT: usize = 16;
    let words: Vec<&str> = split_aside(text)
        .0
        .split_whitespace()
        .take(LOOKED_AT)
        .collect();
    // `der Hund` and `von Neumann` are phrases.
    let first = *words
        .first()
        .filter(|first| words.len() > 2 || !is_small_word(first))?;
    let is_bare = |word: &str| {
        !word.contains([',', ';', ':', '|', '=', '，', '：']) && word.contains(char::is_alphabetic)
    };
    let is_latin = |word: &str| word.contains(|c: char| c.is_ascii_alphabetic());
    let is_plain = |word: &&str| case_of(word) == Case::Lower && !is_small_word(word);
    let begins_clue = |index: usize| {
        let (word, goes_on_small) = (words[index], words[index + 1..].iter().any(is_plain));
        match (case_of(first), case_of(word)) {
            _ if word.starts_with("__") => true,
            _ if !word.contains(char::is_alphabetic) => false,
            // Chinese and Japanese have no spaces inside a phrase.
            _ if first.contains(|c| matches!(c, '\u{3040}'..='\u{9fff}')) => true,
            _ if is_latin(first) != is_latin(word) && word.chars().count() > 1 => true,
            (Case::Lower, Case::Upper | Case::Capitalized) => true,
            // The capital of `A` or `A.` says nothing.
            (Case::Upper, Case::Lower | Case::Capitalized) => {
                first.trim_end_matches('.').chars().count() > 1
            }
            (Case::Upper, Case::Upper) => word.chars().count() == 1 && goes_on_small,
            (Case::Capitalized, Case::Upper | Case::Capitalized) => {
                (index == 1 || is_small_word(word)) && goes_on_small
            }
            _ => false,
        }
    };
    let mut starts = (1..words.len().min(MAX_ANSWER_WORDS + 1))
        .take_while(|&index| is_bare(words[index - 1]))
        .take_while(|&index| index == 1 || !is_small_word(words[index - 1]))
        .filter(|&index| begins_clue(index));
    // In `Ice Cream A frozen treat` the article says more than the first capital.
    let earliest = starts.next()?;
    let at_article =
        starts.find(|&index| case_of(first) == Case::Capitalized && is_small_word(words[index]));
    Some(at_article.unwrap_or(earliest))
}

/// Parts a line after so many words.
pub fn split_after(text: &str, words: usize) -> (&str, &str) {
    let mut rest = text;
    for _ in 0..words {
        rest = rest
            .trim_start()
            .trim_start_matches(|c: char| !c.is_whitespace());
    }
    text.split_at(text.len() - rest.len())
}

/// `cast iron 4` or `zinc 3 points`, as answer and points.
pub fn points_last(text: &str) -> Option<(&str, &str)> {
    let cuts = text.rmatch_indices(char::is_whitespace);
    cuts.map(|(offset, _)| text.split_at(offset))
        .take(3)
        .find(|(_, points)| is_number(points))
}

/// `9 tin`, as answer and points.
pub fn points_first(text: &str) -> Option<(&str, &str)> {
    let (points, answer) = split_after(text, 1);
    (is_number(points) && word_count(answer) == 1).then_some((answer, points))
}

/// `A young dog PUPPY`, as answer and clue.
pub fn capitals_last(text: &str) -> Option<(&str, &str)> {
    let is_capitals = |word: &str| word.len() > 1 && case_of(word) == Case::Upper;
    let capitals = text
        .split_whitespace()
        .rev()
        .take_while(|word| is_capitals(word))
        .count();
    let (clue, answer) = split_after(text, word_count(text) - capitals);
    let (opening, rest) = split_after(clue, 1);
    let is_clue = word_count(rest) > 0 && case_of(rest) != Case::Upper && !is_capitals(opening);
    (is_clue && capitals > 0).then_some((answer, clue))
}
