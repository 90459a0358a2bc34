//! Lists with no separator but spaces, where `polar bear` is a phrase and `bay A wide inlet` is not.

use super::lines::Line;
use crate::wordlist::entry::Draft;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{
    self, Case, answer_likeness, case_of, is_number, is_small_word, mean, share, word_count,
};
use crate::wordlist::table::{self, Row};
use crate::wordlist::{Error, Format, Options};

/// Lines of up to this many words, on average, are phrases.
const PHRASE_WORDS: f64 = 2.7;
/// Lines of this many words, on average, are answers with clues.
const SENTENCE_WORDS: f64 = 3.4;
/// The most words that an answer has when only its letter case sets it off from the clue.
const MAX_ANSWER_WORDS: usize = 3;

pub fn read(lines: &[Line], options: &Options, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    let whole = |line: &Line| Row {
        unmarked: line.unmarked,
        ..Row::of(line.number, [line.text.trim().trim_end_matches([',', ';'])])
    };
    let mut rows: Vec<Row> = lines.iter().map(whole).collect();
    table::drop_preamble(&mut rows, options, notes);
    let lines: Vec<Line> = rows
        .iter()
        .map(|row| Line {
            unmarked: row.unmarked,
            ..Line::new(row.line, row.text(0))
        })
        .collect();
    let format = match options.format {
        Some(format) => format,
        None => guess(&lines, options, notes)?,
    };
    notes.reading.format = format;
    Ok(match format {
        Format::Points => with_points(&lines, options.format.is_none(), notes)?,
        Format::Clues => with_clues(&lines, notes),
        Format::Pairs => in_pairs(&lines),
        Format::Words => lines.iter().flat_map(each_word).collect(),
        _ => lines
            .iter()
            .map(|line| Draft::new(line.number, line.text, "", ""))
            .collect(),
    })
}

/// Reads the list if every line is `WORD POINTS`, which leaves nothing to guess.
pub fn read_scored_words(lines: &[Line]) -> Option<Vec<Draft>> {
    // `Week 12` above lines in another case is a title.
    let titled = matches!(lines, [first, second, ..] if case_of(first.text) == Case::Capitalized && case_of(second.text) != Case::Capitalized && shape::sounds_like_title(first.text));
    let draft = |line: &Line| {
        let (word, points) =
            split_points(line.text).filter(|_| !titled && shape::is_scored_word(line.text))?;
        Some(Draft::new(line.number, word, "", points))
    };
    lines.iter().map(draft).collect()
}

fn guess(lines: &[Line], options: &Options, notes: &mut Notes) -> Result<Format, Error> {
    let texts = || lines.iter().map(|line| shape::split_aside(line.text).0);
    let long: Vec<&str> = texts().filter(|text| word_count(text) > 1).collect();
    let long_share = long.len() as f64 / lines.len().max(1) as f64;
    let words = mean(long.iter().map(|text| word_count(text) as f64));
    if long.is_empty() {
        return Ok(Format::Lines);
    }
    if share(&long, |text| ends_in_points(text)) >= 0.5
        || share(lines, |line| leading_points(line.text).is_some()) > 0.8
    {
        return Ok(Format::Points);
    }
    if are_pairs(lines) {
        return Ok(Format::Pairs);
    }
    let has_shape =
        |line: &Line| points_then_clue(line.text).is_some() || capitals_last(line.text).is_some();
    if clues_follow_spaces(lines) || share(lines, has_shape) > 0.8 {
        return Ok(Format::Clues);
    }
    if lines.len() == 1 && words >= 3.0 && !long[0].split_whitespace().any(is_small_word) {
        notes.warn(
            "read each word of the line as an answer; if it is one phrase, use --format lines",
        );
        return Ok(Format::Words);
    }
    let first_words = || {
        long.iter()
            .filter_map(|text| text.split_whitespace().next())
    };
    let are_phrases = long_share < 0.5
        || long_share < 0.8 && words < SENTENCE_WORDS
        || words <= PHRASE_WORDS
        || share(&long, |text| is_name(text)) > 0.7
        || share(first_words(), is_small_word) > 0.3
        || options.names_a_table();
    if are_phrases {
        warn_of_doubtful_phrases(lines, long_share, notes);
        Ok(Format::Lines)
    } else if (words >= SENTENCE_WORDS || !long.iter().any(|text| may_be_idiom(text)))
        && shape::variety(first_words()) > 0.7
    {
        notes.warn("read each line as an answer and its clue; for phrases use --format lines, and for answers alone --format words");
        Ok(Format::Clues)
    } else {
        let line = lines
            .iter()
            .find(|line| word_count(line.text) > 2)
            .unwrap_or(&lines[0]);
        let cause = format!(
            "{} may be a phrase (--format lines), an answer and its clue (--format clues) or several answers (--format words)",
            quote(line.text)
        );
        Err(Error::at(line.number, cause))
    }
}

/// `break a leg` or `oak elm ash`: nothing but its length speaks for a clue.
fn may_be_idiom(text: &str) -> bool {
    matches!(case_of(text), Case::Lower | Case::Upper)
        || text.split_whitespace().nth(1).is_some_and(is_small_word)
}

/// `United States of America`.
fn is_name(text: &str) -> bool {
    text.split_whitespace()
        .all(|word| case_of(word) == Case::Capitalized || is_small_word(word))
}

fn warn_of_doubtful_phrases(lines: &[Line], long_share: f64, notes: &mut Notes) {
    if long_share > 0.8 {
        notes.warn(
            "read each line as one phrase; if it is an answer and its clue, use --format clues",
        );
        return;
    }
    let is_sentence =
        |text: &str| word_count(text) > 4 || word_count(text) > 2 && clue_start(text).is_some();
    // Among many short phrases, a few long ones are to be expected.
    let sentences_matter = share(lines, |line| is_sentence(line.text)) > 0.15 * long_share;
    for line in lines {
        let text = shape::split_aside(line.text).0;
        let has_separator = text.contains(", ") || text.contains(" - ") || ends_in_points(text);
        if has_separator
            || sentences_matter && is_sentence(text)
            || line.unmarked && word_count(text) > 2
        {
            notes.warn_at(
                line.number,
                format!(
                    "read {} as one answer; --separator or --format would split it",
                    quote(text)
                ),
            );
        }
    }
}

fn each_word(line: &Line) -> Vec<Draft> {
    let words = line.text.split_whitespace();
    words
        .map(|word| Draft::new(line.number, word, "", ""))
        .collect()
}

fn split_points(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let cuts = text
        .rmatch_indices(char::is_whitespace)
        .map(|(offset, _)| text.split_at(offset));
    // The later cuts are for `3 points`.
    cuts.take(3)
        .find(|(_, points)| is_number(points))
        .map(|(answer, points)| (answer.trim_end(), points))
}

/// Whether a line is an answer, a space and a number, with no other separator.
pub fn ends_in_points(text: &str) -> bool {
    !text.trim().contains('\t')
        && split_points(text).is_some_and(|(answer, _)| {
            answer_likeness(answer) >= 0.45
                && answer.ends_with(|c: char| !"-–>/~(".contains(c))
                && !answer.contains([',', ';', ':', '|', '='])
                && clue_start(answer).is_none()
        })
}

fn leading_points(text: &str) -> Option<(&str, &str)> {
    let (points, answer) = text.split_once(char::is_whitespace)?;
    (is_number(points) && word_count(answer) == 1).then_some((answer, points))
}

fn with_points(lines: &[Line], guessed: bool, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    let scored = |text| split_points(text).or_else(|| leading_points(text));
    let scored_share = share(lines, |line| scored(line.text).is_some());
    let has_phrases = lines
        .iter()
        .filter_map(|line| scored(line.text))
        .any(|(answer, _)| word_count(answer) > 1);
    let mut drafts = Vec::with_capacity(lines.len());
    for line in lines {
        let (answer, points) = scored(line.text).unwrap_or((line.text, ""));
        if points.is_empty() && word_count(answer) > 1 && guessed {
            let doubt = format!("{} does not end in a number of points", quote(answer));
            if scored_share >= 0.5 && !has_phrases {
                return Err(Error::at(
                    line.number,
                    format!("{doubt}; if it is a phrase, give it points or use --format points"),
                ));
            }
            notes.warn_at(line.number, format!("{doubt}, so it is read as a phrase"));
        }
        if is_number(answer) && points.is_empty() {
            notes.warn_at(
                line.number,
                format!("read the lone number {} as an answer", quote(answer)),
            );
        }
        if guessed && !points.is_empty() && answer.split_whitespace().skip(1).any(is_number) {
            let cause = format!(
                "{} holds two numbers; if the first is part of the answer, use --format points",
                quote(line.text)
            );
            return Err(Error::at(line.number, cause));
        }
        if !points.is_empty() && scored_share < 0.5 && guessed {
            let doubt = format!(
                "read the number in {} as points; if it is part of the answer, use --format lines",
                quote(line.text)
            );
            notes.warn_at(line.number, doubt);
        }
        drafts.push(Draft::new(line.number, answer, "", points));
    }
    Ok(drafts)
}

/// Whether short and long lines take turns.
fn are_pairs(lines: &[Line]) -> bool {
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

fn in_pairs(lines: &[Line]) -> Vec<Draft> {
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
fn clue_start(text: &str) -> Option<usize> {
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
            (Case::Upper, Case::Lower | Case::Capitalized) => words[0].chars().count() > 1,
            (Case::Upper, Case::Upper) => word.chars().count() == 1 && goes_on_small(),
            (Case::Capitalized, Case::Upper | Case::Capitalized) => index == 1 && goes_on_small(),
            _ => false,
        }
    };
    let candidates =
        (1..words.len().min(MAX_ANSWER_WORDS + 1)).take_while(|&index| is_bare(words[index - 1]));
    candidates
        .take_while(|&index| index == 1 || !is_small_word(words[index - 1]))
        .find(|&index| begins_clue(index))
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
fn points_then_clue(text: &str) -> Option<(&str, &str, &str)> {
    let (answer, rest) = split_after(text, 1);
    let (points, clue) = split_after(rest, 1);
    is_number(points).then_some((answer, clue, points))
}

/// `A young dog PUPPY`, as clue and answer.
fn capitals_last(text: &str) -> Option<(&str, &str)> {
    let (clue, answer) = text.rsplit_once(' ')?;
    let is_clue = word_count(clue) > 1 && case_of(split_after(clue, 1).1) != Case::Upper;
    (is_clue && answer.len() > 1 && case_of(answer) == Case::Upper).then_some((clue, answer))
}

fn with_clues(lines: &[Line], notes: &mut Notes) -> Vec<Draft> {
    let scored = share(lines, |line| points_then_clue(line.text).is_some()) > 0.8;
    // Only where clues are set off can a late change of case mean a phrase rather than a name.
    let set_off = clues_follow_spaces(lines);
    let answer_last = share(lines, |line| capitals_last(line.text).is_some()) > 0.8;
    let draft = |line: &Line| {
        if let Some((answer, clue, points)) = points_then_clue(line.text).filter(|_| scored) {
            return Draft::new(line.number, answer, clue, points);
        }
        if let Some((clue, answer)) = capitals_last(line.text).filter(|_| answer_last) {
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
            notes.warn_at(line.number, format!("took {} for the answer; a separator such as \" - \" on every line would leave no doubt", quote(answer)));
        }
        Draft::new(line.number, answer, clue, "")
    };
    lines.iter().map(draft).collect()
}
