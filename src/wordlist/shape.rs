//! What a piece of text looks like: a number, a name, a sentence.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

/// Words that join a sentence together and seldom begin an answer.
const SMALL_WORDS: &[&str] = &[
    "a", "an", "the", "to", "of", "in", "on", "at", "for", "from", "with", "and", "or", "is", "it",
    "that", "you", "der", "die", "das", "ein", "eine", "und", "von", "le", "la", "les", "un",
    "une", "de", "du", "des", "et", "el", "los", "las", "una", "del", "il", "lo", "di", "het",
    "een", "um", "uma", "da", "van",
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

pub(super) fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether the text is letters and digits, and nothing else.
pub(super) fn is_plain_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphanumeric)
}

pub(super) fn is_small_word(word: &str) -> bool {
    SMALL_WORDS
        .iter()
        .any(|small| small.eq_ignore_ascii_case(word))
}

/// Whether the text is like `United States of America`.
pub(super) fn is_name(text: &str) -> bool {
    let mut words = text.split_whitespace();
    case_of(text) != Case::Lower
        && !text.ends_with(['!', '?'])
        && words.all(|word| word.starts_with(char::is_uppercase) || is_small_word(word))
        && text.contains(char::is_lowercase)
}

pub(super) fn ends_like_sentence(text: &str) -> bool {
    text.ends_with(['.', '?', '!', '。', '？'])
}

/// Whether a sentence of three words or more uses an answer, as an example of it does.
pub(super) fn mentions(sentence: &str, answer: &str) -> bool {
    let stem = split_aside(answer).0.rsplit(' ').next().unwrap_or_default();
    let small = |c: char| c.to_lowercase().next();
    let begins_alike = |word: &str| {
        let mut letters = word.chars().map(small);
        stem.chars().all(|c| letters.next() == Some(small(c)))
    };
    stem.len() > 2 && word_count(sentence) > 2 && sentence.split(' ').any(begins_alike)
}

/// The share of the items that pass a test; 0 if there are none.
pub(super) fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    mean(items.into_iter().map(|item| f32::from(test(item))))
}

pub(super) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let add = |(sum, count): (f32, f32), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    sum / f32::max(count, 1.0)
}

/// The share of the texts that repeat an earlier one.
pub(super) fn repeats<'a>(texts: impl Iterator<Item = &'a str>) -> f32 {
    let mut seen = HashSet::new();
    mean(texts.map(|text| f32::from(!seen.insert(text))))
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

/// The text inside curly quotes, which say that it is one answer as it stands.
pub(super) fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('“')?.strip_suffix('”')
}

/// The first of several forms, as in `small, little` or `colour/color`.
pub(super) fn first_alternative(text: &str) -> Option<&str> {
    let forms = || text.split([',', ';', '/']).map(str::trim);
    let first = forms().next().filter(|first| first.len() < text.len())?;
    let is_form = |form: &str| {
        (1..=2).contains(&word_count(form))
            && form.contains(char::is_alphabetic)
            && matches!(case_of(form), Case::Lower | Case::None)
    };
    (forms().all(is_form) && unquoted(text).is_none()).then_some(first)
}

pub(super) fn is_stray_control(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
}

/// Composes the text, turns line breaks, tabs and no-break spaces into a space, and drops other
/// control characters.
pub(super) fn one_line(text: &str) -> String {
    let kept = text
        .chars()
        .filter(|&c| !is_stray_control(c) && c != '\u{feff}');
    let text = kept.nfc().collect::<String>().replace('\u{a0}', " ");
    let pieces = text.split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
    let pieces: Vec<_> = pieces
        .map(str::trim)
        .filter(|piece| !piece.is_empty())
        .collect();
    pieces.join(" ")
}

/// Replaces ligatures, subscripts, and wide, narrow and styled letters by the ordinary ones.
/// NFKC on everything would also take Thai and Korean letters apart.
pub(super) fn plain_forms(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '²'
            | '³'
            | '¹'
            | 'Ĳ'
            | 'ĳ'
            | '\u{2070}'..='\u{209c}'
            | '\u{fb00}'..='\u{fdff}'
            | '\u{fe70}'..='\u{ffee}'
            | '\u{1d400}'..='\u{1d7ff}' => plain.extend(c.nfkc()),
            _ => plain.push(c),
        }
    }
    plain.nfc().collect()
}
