//! From a spelling as typed to the cells of an answer.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup as Group, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use super::Language;
use super::shape::plain_forms;

/// Joins letters of Indic scripts into one shape, so it belongs inside a cell.
const ZERO_WIDTH_JOINER: char = '\u{200d}';

/// How a list's letters become capitals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Alphabet {
    pub language: Option<Language>,
    pub dotted_i: bool,
    pub drop_accents: bool,
}

/// An answer, cell by cell.
#[derive(Debug, Default)]
pub(super) struct Answer {
    pub cells: Vec<String>,
    /// The lengths of its parts, such as `(3,5)`.
    pub enumeration: String,
    /// The first sign without a cell that a reader would miss, such as the `+` of `C++`.
    pub lost: Option<char>,
}

/// The part that a character plays in a spelling.
enum Part {
    Letter,
    /// Ends a word, and shows in the enumeration as this character.
    Gap(char),
    /// Punctuation that crosswords leave out as a matter of course.
    Silent,
    Sign,
}

fn part_of(c: char) -> Part {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | ZERO_WIDTH_JOINER => Part::Letter,
        '_' | '・' => Part::Gap(','),
        _ if c.is_whitespace() => Part::Gap(','),
        // Stand-ins for the apostrophe, the Arabic stretching stroke, and variation selectors.
        '`' | '´' | '\u{2bc}' | '\u{640}' | '\u{fe00}'..='\u{fe0f}' => Part::Silent,
        '&' | '/' | '\\' | '#' | '%' | '@' | ';' | ':' => Part::Sign,
        _ => match (c.general_category_group(), c.general_category()) {
            (Group::Letter | Group::Mark | Group::Number, _) => Part::Letter,
            (_, GeneralCategory::DashPunctuation) => Part::Gap('-'),
            (Group::Punctuation, _) | (_, GeneralCategory::Format) => Part::Silent,
            _ => Part::Sign,
        },
    }
}

impl Alphabet {
    pub(super) fn spell(&self, spelling: &str) -> Answer {
        let mut answer = Answer::default();
        let mut letters = String::new();
        let mut gap = '(';
        for c in plain_forms(spelling).chars().chain([' ']) {
            match part_of(c) {
                Part::Letter => self.push_capital(c, &mut letters),
                Part::Silent => {}
                Part::Sign => answer.lost = answer.lost.or(Some(c)),
                Part::Gap(next) => {
                    let cells = self.cells(&std::mem::take(&mut letters));
                    if !cells.is_empty() {
                        answer.enumeration += &format!("{gap}{}", cells.len());
                        answer.cells.extend(cells);
                        gap = next;
                    }
                }
            }
        }
        answer.enumeration.push(')');
        answer
    }

    fn push_capital(&self, letter: char, letters: &mut String) {
        match letter {
            'i' if self.dotted_i => letters.push('İ'),
            // The capital of ß is SS, and both spellings should be one answer.
            'ẞ' => letters.push_str("SS"),
            // Georgian is written without capitals, and few fonts have the ones in Unicode.
            '\u{10d0}'..='\u{10ff}' => letters.push(letter),
            _ => letters.extend(letter.to_uppercase()),
        }
    }

    fn cells(&self, capitals: &str) -> Vec<String> {
        let language = self.language.as_ref();
        let tag = language.map_or("", Language::primary);
        let mut text = String::with_capacity(capitals.len());
        for capital in capitals.nfc() {
            let custom = language.and_then(|language| language.drops_accent(capital));
            match (tag, capital) {
                ("de", 'Ä') => text.push_str("AE"),
                ("de", 'Ö') => text.push_str("OE"),
                ("de", 'Ü') => text.push_str("UE"),
                // Each final form stands just before its usual one.
                ("he", 'ך' | 'ם' | 'ן' | 'ף' | 'ץ') => text.extend((capital..).nth(1)),
                _ if custom.unwrap_or(self.drop_accents) => push_bare(capital, &mut text),
                _ => text.push(capital),
            }
        }
        let text: String = text.nfc().collect();
        let mut cells: Vec<String> = Vec::new();
        for grapheme in text.graphemes(true) {
            let grapheme = grapheme.trim_matches(ZERO_WIDTH_JOINER);
            match cells.last_mut() {
                _ if grapheme.is_empty() => {}
                // Unicode lets some Burmese vowel signs stand alone, but they cannot be drawn so.
                Some(last) if grapheme.starts_with(is_mark) => last.push_str(grapheme),
                Some(last) if (tag, &**last, grapheme) == ("nl", "I", "J") => {
                    last.push_str(grapheme)
                }
                _ => cells.push(grapheme.to_owned()),
            }
        }
        cells
    }
}

fn is_mark(c: char) -> bool {
    !c.is_ascii() && c.general_category_group() == Group::Mark
}

/// Drops the accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
/// The marks of other scripts are parts of their letters, and so is the breve of `Й`.
fn push_bare(capital: char, bare: &mut String) {
    let is_accent = |c: char| matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{652}');
    match capital {
        'Æ' => bare.push_str("AE"),
        'Œ' => bare.push_str("OE"),
        'Ø' => bare.push('O'),
        'Ł' => bare.push('L'),
        'Đ' => bare.push('D'),
        'Ħ' => bare.push('H'),
        'Й' | 'Ї' | 'Ў' => bare.push(capital),
        _ => bare.extend(capital.nfd().filter(|&c| !is_accent(c))),
    }
}
