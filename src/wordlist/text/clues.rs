//! Clues that only a space or a line end parts from their answers.

use super::lines::{Line, blocks};
use crate::wordlist::entry::Draft;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{
    self, Case, answer_likeness, case_of, is_number, is_small_word, mean, share, word_count,
};

/// The most words that an answer has when only its letter case sets it off from the clue.
const MAX_ANSWER_WORDS: usize = 3;

/// Whether most lines change their letter case or script after the first word.
pub fn clues_follow_spaces(lines: &[Line]) -> bool {
    let long: Vec<&str> = lines
        .iter()
        .map(|line| line.text.trim())
        .filter(|text| word_count(text) > 1)
        .collect();
    let first_words = || {
        long.iter()
            .filter_map(|text| text.split_whitespace().next())
    };
    let shifts = |text: &&str| clue_start(text).is_some();
    let words = mean(long.iter().map(|text| word_count(text) as f64));
    // A lone `von Neumann` among bare words is a phrase, and so is every `der Hund`.
    (long.len() * 2 >= lines.len() || words >= 4.0)
        && share(&long, shifts) >= 0.6
        && share(first_words(), is_small_word) <= 0.3
}

/// How many words stand before the clue, if a change of letter case or script shows it.
pub fn clue_start(text: &str) -> Option<usize> {
    const LOOKED_AT: usize = 16;
    let words: Vec<&str> = shape::split_aside(text)
        .0
        .split_whitespace()
        .take(LOOKED_AT)
        .collect();
    let answer_case = case_of(words.first()?);
    let is_bare = |word: &str| {
        !word.contains([',', ';', ':', '|', '=', '，', '：']) && word.contains(char::is_alphabetic)
    };
    let begins_clue = |index: usize| {
        let (word, clue) = (words[index], &words[index..]);
        let goes_on_small = || {
            clue[1..]
                .iter()
                .any(|word| case_of(word) == Case::Lower && !is_small_word(word))
        };
        let latin = |word: &str| word.contains(|c: char| c.is_ascii_alphabetic());
        match (answer_case, case_of(word)) {
            _ if word.starts_with("__") => true,
            _ if !word.contains(char::is_alphabetic) => false,
            // Chinese and Japanese have no spaces inside a phrase.
            _ if words[0].contains(|c| matches!(c, '\u{3040}'..='\u{9fff}')) => true,
            _ if latin(words[0]) != latin(word) && word.chars().count() > 1 => true,
            (Case::Lower, Case::Upper | Case::Capitalized) => true,
            (Case::Upper, Case::Lower | Case::Capitalized) => !is_initial(words[0]),
            (Case::Upper, Case::Upper) => word.chars().count() == 1 && goes_on_small(),
            (Case::Capitalized, Case::Upper | Case::Capitalized) => {
                (index == 1 || is_small_word(word)) && goes_on_small()
            }
            _ => false,
        }
    };
    let candidates =
        (1..words.len().min(MAX_ANSWER_WORDS + 1)).take_while(|&index| is_bare(words[index - 1]));
    let mut starts = candidates
        .take_while(|&index| index == 1 || !is_small_word(words[index - 1]))
        .filter(|&index| begins_clue(index));
    // In `Ice Cream A frozen treat` the article says more than the first capital.
    let first = starts.next()?;
    let at_article =
        starts.find(|&index| answer_case == Case::Capitalized && is_small_word(words[index]));
    Some(at_article.unwrap_or(first))
}

/// `A` or `A.`, whose capital says nothing.
fn is_initial(word: &str) -> bool {
    word.trim_end_matches('.').chars().count() == 1
}

/// Parts a line after so many words.
fn split_after(text: &str, words: usize) -> (&str, &str) {
    let skip_word = |rest: &'_ str| {
        rest.trim_start()
            .trim_start_matches(|c: char| !c.is_whitespace())
            .len()
    };
    let rest = (0..words).fold(text.len(), |rest, _| skip_word(&text[text.len() - rest..]));
    text.split_at(text.len() - rest)
}

/// `sun 3 A hot star`, as answer, clue and points.
pub fn points_then_clue(text: &str) -> Option<(&str, &str, &str)> {
    let (answer, rest) = split_after(text, 1);
    let (points, clue) = split_after(rest, 1);
    is_number(points).then_some((answer, clue, points))
}

/// `A young dog PUPPY`, as clue and answer.
pub fn capitals_last(text: &str) -> Option<(&str, &str)> {
    let is_capitals = |word: &&str| word.len() > 1 && case_of(word) == Case::Upper;
    let capitals = text
        .split_whitespace()
        .rev()
        .take_while(is_capitals)
        .count();
    let (clue, answer) = split_after(text, word_count(text) - capitals);
    let opens_with_capitals = clue
        .split_whitespace()
        .take(1)
        .any(|word| is_capitals(&word));
    let is_clue = word_count(clue) > 1 && case_of(split_after(clue, 1).1) != Case::Upper;
    (is_clue && capitals > 0 && !opens_with_capitals).then_some((clue, answer))
}

pub fn with_clues(lines: &[Line], notes: &mut Notes) -> Vec<Draft> {
    let scored = share(lines, |line| points_then_clue(line.text).is_some()) > 0.8;
    // Only where clues are set off can a late change of case mean a phrase rather than a name.
    let set_off = clues_follow_spaces(lines);
    let answer_last = share(lines, |line| capitals_last(line.text).is_some()) > 0.8;
    let draft = |line: &Line| {
        if let Some((answer, clue, points)) = points_then_clue(line.text).filter(|_| scored) {
            return Draft::new(line.number, answer, clue, points);
        }
        if let Some((clue, answer)) = capitals_last(line.text).filter(|_| answer_last) {
            if word_count(answer) > 1 {
                warn_of_cut(line, answer, notes);
            }
            return Draft::new(line.number, answer, clue, "");
        }
        if let Some((answer, clue)) = line
            .text
            .strip_prefix('"')
            .and_then(|rest| rest.split_once('"'))
        {
            return Draft::new(line.number, answer, clue, "");
        }
        let start = clue_start(line.text).filter(|_| set_off);
        let (answer, clue) = split_after(line.text, start.unwrap_or(1));
        if start > Some(1)
            || start.is_none() && set_off && clue.trim_start().starts_with(char::is_lowercase)
        {
            warn_of_cut(line, answer, notes);
        }
        Draft::new(line.number, answer, clue, "")
    };
    lines.iter().map(draft).collect()
}

fn warn_of_cut(line: &Line, answer: &str, notes: &mut Notes) {
    let advice = "a separator such as \" - \" on every line would leave no doubt";
    let answer = quote(answer.trim());
    notes.warn_at(
        line.number,
        format!("took {answer} for the answer; {advice}"),
    );
}

/// Whether blank lines part the list into twos.
pub fn stand_in_twos(lines: &[Line]) -> bool {
    lines.len() > 4 && blocks(lines).all(|block| block.len() == 2)
}

/// Whether short and long lines take turns.
pub fn are_pairs(lines: &[Line]) -> bool {
    let fit = |start: usize| {
        mean(
            lines
                .iter()
                .skip(start)
                .step_by(2)
                .map(|line| answer_likeness(line.text.trim_end_matches(':'))),
        )
    };
    let (even, odd) = (fit(0), fit(1));
    let case_alternates = lines
        .chunks_exact(2)
        .all(|pair| case_of(pair[0].text) != case_of(pair[1].text));
    let clue_fit = if case_alternates { 0.7 } else { 0.5 };
    lines.len() >= 4
        && lines.len().is_multiple_of(2)
        && even.max(odd) >= 0.8
        && even.min(odd) <= clue_fit
}

pub fn in_pairs(lines: &[Line]) -> Vec<Draft> {
    let words = |start: usize| {
        mean(
            lines
                .iter()
                .skip(start)
                .step_by(2)
                .map(|line| word_count(line.text) as f64),
        )
    };
    let clue_first = words(0) > words(1) + 1.0;
    let draft = |pair: &[Line]| match pair {
        [clue, answer] if clue_first => Draft::new(answer.number, answer.text, clue.text, ""),
        _ => Draft::new(
            pair[0].number,
            pair[0].text.trim_end_matches(':'),
            pair.get(1).map_or("", |clue| clue.text),
            "",
        ),
    };
    lines.chunks(2).map(draft).collect()
}
