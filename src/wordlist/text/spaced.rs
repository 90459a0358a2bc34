//! Lists with no separator but spaces, where `polar bear` is a phrase and `bay A wide inlet` is not.

use super::clues::{
    are_pairs, capitals_last, clue_start, clues_follow_spaces, in_pairs, points_then_clue,
    stand_in_twos, with_clues,
};
use super::lines::Line;
use super::points::{ends_in_points, leading_points, with_points};
use super::separator::ANSWER_LABEL;
use crate::wordlist::entry::Draft;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{self, Case, case_of, is_small_word, mean, share, word_count};
use crate::wordlist::table::{self, Row};
use crate::wordlist::{Error, Format, Options};

/// Lines of up to this many words, on average, are phrases.
const PHRASE_WORDS: f64 = 2.7;
/// Lines of this many words, on average, are answers with clues.
const SENTENCE_WORDS: f64 = 3.4;
/// Words past these do not count, so that one long saying does not outweigh many short phrases.
const COUNTED_WORDS: usize = 5;

pub fn read(lines: &[Line], options: &Options, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    let whole = |line: &Line| {
        let text = line.text.trim().trim_end_matches([',', ';']);
        let text = text.strip_prefix(ANSWER_LABEL).unwrap_or(text);
        Row {
            unmarked: line.unmarked,
            ..Row::of(line.number, [text])
        }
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

fn guess(lines: &[Line], options: &Options, notes: &mut Notes) -> Result<Format, Error> {
    let texts = || lines.iter().map(|line| shape::split_aside(line.text).0);
    let long: Vec<&str> = texts().filter(|text| word_count(text) > 1).collect();
    let long_share = long.len() as f64 / lines.len().max(1) as f64;
    let words = mean(
        long.iter()
            .map(|text| word_count(text).min(COUNTED_WORDS) as f64),
    );
    if share(&long, |text| ends_in_points(text)) >= 0.5
        || share(lines, |line| leading_points(line.text).is_some()) > 0.8
    {
        return Ok(Format::Points);
    }
    if !long.is_empty() && are_pairs(lines) {
        return Ok(Format::Pairs);
    }
    if stand_in_twos(lines) && !clues_follow_spaces(lines) {
        notes.warn("read each two lines as an answer and its clue; if both are answers, use --format lines");
        return Ok(Format::Pairs);
    }
    if long.is_empty() {
        return Ok(Format::Lines);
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
    if long_share > 0.6 {
        let example = lines.iter().find(|line| word_count(line.text) > 1);
        let example = quote(example.map_or("", |line| line.text));
        notes.warn(format!(
            "read lines such as {example} as one phrase; if they are an answer and its clue, use --format clues"
        ));
        return;
    }
    let is_sentence = |text: &str| {
        let opens_small = text.split_whitespace().next().is_some_and(is_small_word);
        let is_prose = opens_small && case_of(text) == Case::Capitalized && !is_name(text);
        word_count(text) > 4 || word_count(text) > 2 && (is_prose || clue_start(text).is_some())
    };
    // Among many short phrases, a few long ones are to be expected.
    let sentences_matter = share(lines, |line| is_sentence(line.text)) > 0.15 * long_share;
    let is_remark = |line: &Line| {
        let is_title = case_of(line.text) != Case::Lower && shape::sounds_like_title(line.text);
        word_count(line.text) > 1 && (line.unmarked || is_title || line.text.ends_with('!'))
    };
    for line in lines {
        let text = shape::split_aside(line.text).0;
        let has_separator = text.contains(", ") || text.contains(" - ") || ends_in_points(text);
        let advice = if has_separator || sentences_matter && is_sentence(text) {
            "--separator or --format would split it"
        } else if is_remark(line) && !text.starts_with(char::is_numeric) {
            "if it is a heading or a remark, begin the line with #"
        } else if line.unmarked && text.starts_with(char::is_numeric) {
            "if it begins with its number, write that as on the other lines"
        } else {
            continue;
        };
        notes.warn_at(
            line.number,
            format!("read {} as one answer; {advice}", quote(text)),
        );
    }
}

fn each_word(line: &Line) -> Vec<Draft> {
    let words = line.text.split_whitespace();
    words
        .map(|word| Draft::new(line.number, word, "", ""))
        .collect()
}
