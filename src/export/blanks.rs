//! Blanks an answer in its own clue, as a list of spelling sentences needs.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::error::name_some;
use super::{Crossword, Rendered, Setting};
use crate::wordlist::{Alphabet, Entry};

/// Of one length for every answer, so that it gives nothing away.
const BLANK: &str = "_____";

/// A run of letters in a clue: where it is, and how a grid would spell it.
struct Token {
    range: Range<usize>,
    word: String,
}

/// The entry's clue with a blank wherever the answer stands as a word, if it does. A clue that is
/// nothing but its answer, as `taxi` is in many languages, is left alone.
pub fn blanked(entry: &Entry, alphabet: &Alphabet) -> Option<String> {
    let clue = entry.clue()?;
    let tokens = tokens(clue, alphabet);
    let (mut text, mut copied, mut has_more) = (String::new(), 0, false);
    for (index, token) in tokens.iter().enumerate() {
        if token.range.start < copied {
            continue;
        }
        match answer_end(entry, clue, &tokens[index..]) {
            Some(end) => {
                text += &clue[copied..token.range.start];
                text += BLANK;
                copied = end;
            }
            None => has_more = true,
        }
    }
    (copied > 0 && has_more).then(|| text + &clue[copied..])
}

pub fn note(puzzle: &Crossword, file: &mut Rendered) {
    let blanked = puzzle.answers.iter().filter(|it| it.blanked.is_some());
    let mut words: Vec<&str> = blanked.map(|answer| answer.entry.word()).collect();
    // The versions of a puzzle then all give the same notice.
    words.sort_unstable();
    let notice = match words[..] {
        [] => return,
        [word] => format!("{word} stood in its own clue, and is blanked there"),
        _ => format!(
            "{} answers stood in their own clues, and are blanked there: {}",
            words.len(),
            name_some(words.into_iter())
        ),
    };
    file.note(notice, Some(Setting::Blanking));
}

/// Unicode's words, cut further at apostrophes. In a script without spaces each letter is one.
fn tokens(clue: &str, alphabet: &Alphabet) -> Vec<Token> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (start, word) in clue.split_word_bound_indices() {
        for (offset, letter) in word.grapheme_indices(true) {
            let range = start + offset..start + offset + letter.len();
            match ranges.last_mut() {
                _ if !letter.starts_with(char::is_alphanumeric) => {}
                Some(last) if offset > 0 && last.end == range.start => last.end = range.end,
                _ => ranges.push(range),
            }
        }
    }
    let token = |range: Range<usize>| Token {
        word: alphabet.word(&clue[range.clone()]),
        range,
    };
    ranges.into_iter().map(token).collect()
}

/// Where in `clue` the answer ends, if `tokens` begin with it.
fn answer_end(entry: &Entry, clue: &str, tokens: &[Token]) -> Option<usize> {
    // "a long" is not ALONG, but "ice cream" is ICE-CREAM.
    let has_parts = entry.spelling().contains([' ', '-', '\'', '’', '.', '・']);
    let (mut rest, mut end) = (entry.word(), tokens[0].range.start);
    for Token { range, word } in tokens {
        if !has_parts && !matches!(&clue[end..range.start], "" | "-") {
            return None;
        }
        if word == rest {
            return Some(range.end);
        }
        (rest, end) = (rest.strip_prefix(word.as_str())?, range.end);
    }
    None
}
