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
        _ if c.is_lowercase() || c.is_uppercase() => Part::Letter,
        _ => match (c.general_category_group(), c.general_category()) {
            (Group::Letter | Group::Mark | Group::Number, _) => Part::Letter,
            (_, GeneralCategory::DashPunctuation) => Part::Gap('-'),
            (Group::Punctuation, _) | (_, GeneralCategory::Format) => Part::Silent,
            _ => Part::Sign,
        },
    }
}

/// The first sign without a cell that a reader would miss, such as the `+` of `C++`.
pub(super) fn lost_sign(spelling: &str) -> Option<char> {
    (plain_forms(spelling).chars()).find(|&c| matches!(part_of(c), Part::Sign))
}

impl Alphabet {
    /// Unless `dotted_i` says otherwise, the capital of `i` is as the language has it.
    pub fn new(language: Option<Language>, dotted_i: Option<bool>, drop_accents: bool) -> Self {
        let is_turkic = |language: &Language| matches!(language.primary(), "tr" | "az");
        Self {
            dotted_i: dotted_i.unwrap_or(language.as_ref().is_some_and(is_turkic)),
            language,
            drop_accents,
        }
    }

    /// `text` as it stands in a grid.
    pub fn word(&self, text: &str) -> String {
        self.cells_and_lengths(text).0.concat()
    }

    /// The cells of `text`, and the lengths of its parts, such as `(3,5)`.
    pub fn cells_and_lengths(&self, text: &str) -> (Vec<String>, String) {
        let (mut cells, mut lengths) = (Vec::new(), String::new());
        let (mut letters, mut gap) = (String::new(), '(');
        for c in plain_forms(text).chars().chain([' ']) {
            match part_of(c) {
                Part::Letter => self.push_capital(c, &mut letters),
                Part::Silent | Part::Sign => {}
                Part::Gap(next) => {
                    let part = self.cells(&std::mem::take(&mut letters));
                    if !part.is_empty() {
                        lengths += &format!("{}{}", std::mem::replace(&mut gap, next), part.len());
                        cells.extend(part);
                    }
                }
            }
        }
        (cells, lengths + ")")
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
        if capitals.is_ascii() && tag != "nl" {
            return capitals.chars().map(String::from).collect();
        }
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
                Some(last) if (tag, &**last, grapheme) == ("nl", "I", "J") => last.push('J'),
                _ => cells.push(grapheme.to_owned()),
            }
        }
        cells
    }
}

fn is_mark(c: char) -> bool {
    !c.is_uppercase() && c.general_category_group() == Group::Mark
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
