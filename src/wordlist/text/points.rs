//! Lines that are an answer, a space and its points.

use super::clues::clue_start;
use super::lines::Line;
use crate::wordlist::Error;
use crate::wordlist::entry::Draft;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{self, Case, answer_likeness, case_of, is_number, share, word_count};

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

pub fn leading_points(text: &str) -> Option<(&str, &str)> {
    let (points, answer) = text.split_once(char::is_whitespace)?;
    (is_number(points) && word_count(answer) == 1).then_some((answer, points))
}

pub fn with_points(lines: &[Line], guessed: bool, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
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
        if !points.is_empty() && scored_share <= 0.5 && guessed {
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
