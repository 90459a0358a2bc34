//! What a piece of text looks like: a number, a name, a sentence.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::headword::without_notes;

/// Words that join a sentence together and seldom begin an answer.
const SMALL_WORDS: &str = "a an the to of in on at for from with and or is it that you der die das \
    ein eine und von le la les un une de du des et el los las una del il lo di het een um uma da van";

/// The letter case of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
    /// Begins with a capital and goes on in small letters.
    Capitalized,
    /// Has no letters, or is in a script without capitals.
    None,
}

pub fn case_of(text: &str) -> Case {
    let is_cased = |c: &char| c.is_lowercase() || c.is_uppercase();
    let mut letters = text.chars().filter(is_cased);
    match letters.next() {
        None => Case::None,
        Some(first) if first.is_lowercase() => Case::Lower,
        Some(_) if letters.any(|c| c.is_lowercase() && c != 'ß') => Case::Capitalized,
        Some(_) => Case::Upper,
    }
}

pub fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether a word is in a list, which is in small letters and parted by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    const LONGEST: usize = 32;
    let word = (word.len() <= LONGEST).then(|| word.trim_end_matches(':').to_lowercase());
    let mut listed = list.as_bytes().split(|&byte| byte == b' ');
    word.is_some_and(|word| listed.any(|it| it == word.as_bytes()))
}

pub fn is_small_word(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| SMALL_WORDS.split(' ').collect());
    word.len() <= 4 && SET.contains(&*word.to_ascii_lowercase())
}

/// Whether the text is like `United States of America`.
pub fn is_name(text: &str) -> bool {
    let mut words = text.split_whitespace();
    !text.ends_with(['!', '?'])
        && words.all(|word| word.starts_with(char::is_uppercase) || is_small_word(word))
        && text.contains(char::is_lowercase)
}

pub fn ends_like_sentence(text: &str) -> bool {
    text.ends_with(['.', '?', '!', '。', '？'])
}

/// Whether a sentence of three words or more uses an answer, as an example of it does.
pub fn mentions(sentence: &str, answer: &str) -> bool {
    let answer = without_notes(answer);
    let stem = answer.rsplit(' ').next().unwrap_or_default();
    let start = format!(" {}", stem.to_lowercase());
    let has_stem = || format!(" {sentence}").to_lowercase().contains(&start);
    stem.len() > 2 && sentence.split(' ').nth(2).is_some() && has_stem()
}

/// The share of the items that pass a test; 0 if there are none.
pub fn share<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> bool) -> f32 {
    mean(items.into_iter().map(|item| f32::from(test(item))))
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let add = |(sum, count): (f32, f32), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    sum / f32::max(count, 1.0)
}

/// The digits of `3 pts`, `３` and the like, with a point for a decimal comma.
fn bare_number(text: &str) -> String {
    let text = plain_forms(text.trim()).to_ascii_lowercase();
    let mut units = ["points", "point", "pts", "pt"].into_iter();
    let number = units.find_map(|unit| text.strip_suffix(unit));
    number.unwrap_or(&text).trim_end().replace(',', ".")
}

/// Whether the text is meant as a number, be it a valid number of points or not.
pub fn is_number(text: &str) -> bool {
    let unsigned = text.trim_start_matches([' ', '\t', '-', '+', '−', '.']);
    unsigned.starts_with(char::is_numeric) && bare_number(unsigned).parse::<f64>().is_ok()
}

/// Reads `3`, `3.0` and `3,00`, but not `3.000`, which may mean three thousand.
pub fn whole_number(text: &str) -> Option<u32> {
    let text = bare_number(text);
    let grouped = matches!(text.as_bytes(), [.., b'.', _, _, _]);
    let value: f64 = text.parse().ok().filter(|_| !grouped)?;
    (f64::from(value as u32) == value).then_some(value as u32)
}

/// Whether numbers count their rows rather than score them.
pub fn is_index<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    /// So many points are seldom in rising order by chance.
    const LONG_RUN: usize = 5;
    let number = |text: &str| whole_number(text.trim_end_matches(['.', '-']));
    let numbers = Vec::from_iter(texts.filter_map(number));
    let steps = || numbers.windows(2).map(|pair| (pair[0], pair[1]));
    let counting = share(steps(), |(this, next)| next.checked_sub(this) == Some(1));
    let rising = steps().all(|(this, next)| this < next);
    counting > 0.7 || rising && (numbers.len() >= LONG_RUN || numbers.first() <= Some(&1))
}

pub fn is_sheet_error(text: &str) -> bool {
    text.starts_with('#') && is_among("#n/a #ref! #value! #name? #div/0! #num! #null!", text)
}

/// A link, a file or a pronunciation.
pub fn is_reference(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/', .., b'/'] | [b'[', .., b']' | b')'])
        || text.starts_with("http") && text.contains("://")
        || matches!(text.rsplit_once('.'), Some((_, "mp3" | "jpg" | "png")))
}

/// The text without the codes that colour it in a terminal.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    match text.contains('\x1b') {
        true => regex!(r"\x1b\[[0-?]*[ -/]*[@-~]").replace_all(text, ""),
        false => text.into(),
    }
}

pub fn is_stray_control(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
}

/// Composes the text, turns line breaks, tabs and no-break spaces into a space, and drops other
/// control characters.
pub fn one_line(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.trim().to_owned();
    }
    let is_shown = |&c: &char| !is_stray_control(c) && c != '\u{feff}';
    let text: String = text.chars().filter(is_shown).nfc().collect();
    let pieces = text.split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
    let pieces = pieces.map(str::trim).filter(|piece| !piece.is_empty());
    Vec::from_iter(pieces).join(" ").replace('\u{a0}', " ")
}

/// Replaces ligatures, subscripts, and wide, narrow and styled letters by the ordinary ones.
/// NFKC on everything would also take Thai and Korean letters apart.
pub fn plain_forms(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '²' | '³' | '¹' | 'Ĳ' | 'ĳ' | '\u{2070}'..='\u{209c}' => plain.extend(c.nfkc()),
            '\u{fb00}'..='\u{ffee}' | '\u{1d400}'..='\u{1d7ff}' => plain.extend(c.nfkc()),
            _ => plain.push(c),
        }
    }
    plain.nfc().collect()
}
