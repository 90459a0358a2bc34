//! What a piece of text looks like: a number, an answer, a sentence, a title.

use super::answer::plain_forms;

/// Words that join a sentence together and seldom begin or end an answer.
const SMALL_WORDS: &[&str] = &[
    "a", "an", "the", "to", "of", "in", "on", "at", "for", "from", "with", "and", "or", "is", "it",
    "that", "you", "der", "die", "das", "ein", "eine", "und", "von", "le", "la", "les", "un",
    "une", "de", "du", "des", "et", "el", "los", "las", "una", "del", "il", "lo", "di", "het",
    "een", "um", "uma", "da",
];

/// Words that teachers put into the title of a list.
const TITLE_WORDS: &[&str] = &[
    "list",
    "wordlist",
    "words",
    "week",
    "unit",
    "lesson",
    "chapter",
    "grade",
    "spelling",
    "vocabulary",
    "vocab",
    "crossword",
    "puzzle",
    "quiz",
    "worksheet",
    "homework",
    "glossary",
    "title",
    "topic",
    "theme",
    "liste",
    "wortliste",
    "wörter",
    "woche",
    "lektion",
    "kapitel",
    "vokabeln",
    "kreuzworträtsel",
    "mots",
    "semaine",
    "leçon",
    "chapitre",
    "vocabulaire",
    "lista",
    "palabras",
    "semana",
    "unidad",
    "lección",
    "vocabulario",
    "crucigrama",
    "список",
    "слова",
    "урок",
    "кроссворд",
];

/// The letter case of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    Lower,
    Upper,
    /// Begins with a capital and goes on in small letters.
    Capitalized,
    /// Has no letters, or is in a script without capitals.
    None,
}

pub(super) fn case_of(text: &str) -> Case {
    let mut letters = text
        .chars()
        .filter(|c| c.is_lowercase() || c.is_uppercase());
    match letters.next() {
        None => Case::None,
        Some(first) if first.is_lowercase() => Case::Lower,
        Some(_) if letters.any(|c| c.is_lowercase() && c != 'ß') => Case::Capitalized,
        Some(_) => Case::Upper,
    }
}

/// Whether a text is in a letter case that none below it has.
pub(super) fn stands_out<'a>(text: &str, mut below: impl Iterator<Item = &'a str>) -> bool {
    case_of(text) != Case::None && below.all(|other| case_of(other) != case_of(text))
}

pub(super) fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether the text is letters and digits, and nothing else.
pub(super) fn is_plain_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphanumeric)
}

/// Whether the text is exactly `WORD POINTS`.
pub(super) fn is_scored_word(text: &str) -> bool {
    text.trim()
        .split_once(char::is_whitespace)
        .is_some_and(|(word, points)| {
            is_plain_word(word)
                && points
                    .trim_start()
                    .bytes()
                    .all(|byte| byte.is_ascii_digit())
        })
}

pub(super) fn is_small_word(word: &str) -> bool {
    SMALL_WORDS
        .iter()
        .any(|small| small.eq_ignore_ascii_case(word))
}

/// Whether the text has several words, one of which is usual in titles.
pub(super) fn sounds_like_title(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric());
    word_count(text) > 1 && words.any(|word| TITLE_WORDS.contains(&word))
}

/// The share of the items that pass a test; 0 if there are none.
pub(super) fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f64 {
    mean(
        items
            .into_iter()
            .map(|item| f64::from(u8::from(test(item)))),
    )
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let add = |(sum, count): (f64, f64), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    sum / f64::max(count, 1.0)
}

/// The number of different texts as a share of all.
pub(super) fn variety<'a>(texts: impl IntoIterator<Item = &'a str>) -> f64 {
    let mut texts: Vec<_> = texts.into_iter().collect();
    let count = texts.len().max(1);
    texts.sort_unstable();
    texts.dedup();
    texts.len() as f64 / count as f64
}

/// The digits of `3 pts`, `３` and the like.
fn bare_number(text: &str) -> String {
    let text = plain_forms(text.trim()).to_ascii_lowercase();
    let mut units = ["points", "point", "pts", "pt"].into_iter();
    let number = units.find_map(|unit| text.strip_suffix(unit));
    number.unwrap_or(&text).trim_end().to_owned()
}

/// Whether the text is meant as a number, be it a valid number of points or not.
pub(super) fn is_number(text: &str) -> bool {
    if text.trim_start().starts_with(char::is_alphabetic) {
        return false;
    }
    let text = bare_number(text);
    let unsigned = text.trim_start_matches(['-', '+', '−']).replace(',', ".");
    unsigned.contains(|c: char| c.is_ascii_digit()) && unsigned.parse::<f64>().is_ok()
}

/// Reads `3`, `3.0` and `3,00`, but not `3.000`, which may mean three thousand.
pub(super) fn whole_number(text: &str) -> Option<u32> {
    text.parse().ok().or_else(|| {
        let text = bare_number(text).replace(',', ".");
        let grouped = text
            .split_once('.')
            .is_some_and(|(_, tail)| tail.len() == 3);
        let value: f64 = text.parse().ok().filter(|_| !grouped)?;
        (f64::from(value as u32) == value).then_some(value as u32)
    })
}

/// Whether numbers count their rows rather than score them.
pub(super) fn is_index(numbers: &[u32]) -> bool {
    /// So many points are seldom in rising order by chance.
    const LONG_RUN: usize = 5;
    let steps = || numbers.windows(2).map(|pair| (pair[0], pair[1]));
    let counting = share(steps(), |(this, next)| next.checked_sub(this) == Some(1));
    let rising = steps().all(|(this, next)| this < next);
    counting > 0.7 || rising && (numbers.len() >= LONG_RUN || numbers.first() <= Some(&1))
}

pub(super) fn is_sheet_error(text: &str) -> bool {
    let errors = [
        "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!",
    ];
    errors.contains(&text)
}

/// Whether the text is like `(3,5)`.
pub(super) fn is_enumeration(text: &str) -> bool {
    let inside = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inside.is_some_and(|inside| {
        inside
            .chars()
            .all(|c| c.is_ascii_digit() || ",- ".contains(c))
    })
}

/// Parts `run (verb)` into `run` and `(verb)`.
pub(super) fn split_aside(text: &str) -> (&str, Option<&str>) {
    let start = match text.chars().next_back() {
        Some(')') => text.find('('),
        Some(']') => text.find('['),
        Some('）') => text.find('（'),
        _ => None,
    };
    match start.filter(|&start| start > 0) {
        Some(start) => (text[..start].trim_end(), Some(&text[start..])),
        None => (text, None),
    }
}

/// How much a text looks like an answer, from 1 for a plain word to 0 for a sentence or a number.
pub(super) fn answer_likeness(text: &str) -> f64 {
    /// Few answers are wider than this many Latin letters.
    const WIDE: usize = 18;
    let (text, _) = split_aside(text.trim());
    if !text.contains(char::is_alphabetic) {
        return 0.0;
    }
    let words = word_count(text);
    let by_words = match words {
        1 => 1.0,
        2 => 0.88,
        3 => 0.68,
        4 => 0.5,
        _ => 0.3,
    };
    let is_ideograph = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
    let width: usize = text
        .chars()
        .map(|c| if is_ideograph(c) { 3 } else { 1 })
        .sum();
    let begins_small = text.split_whitespace().next().is_some_and(is_small_word);
    let doubts = [
        (
            text.contains(|c| ",;:|=\t<>()—，；：、".contains(c)) || text.contains(" - "),
            0.4,
        ),
        (
            text.ends_with(['.', '?', '!', '。', '？']) || text.contains("__"),
            0.7,
        ),
        (words > 1 && begins_small, 0.85),
        (width > WIDE, 0.8),
        // A label such as `A` or `12D`.
        (text.len() == 1 || text.starts_with(char::is_numeric), 0.7),
        (case_of(text) == Case::Capitalized, 0.9),
    ];
    let found = doubts.into_iter().filter(|&(found, _)| found);
    by_words * found.map(|(_, factor)| factor).product::<f64>()
}
