//! Text that is typed into a field of its own, and so is spelled without any guessing: the entries
//! of a saved puzzle, and a solver's letters.

use unicode_normalization::UnicodeNormalization;

use super::shape::one_line;
use super::{
    Alphabet, Entry, Language, MAX_ANSWER_CELLS, MAX_CLUE_CHARS, MAX_ENTRIES, Reading, WordList,
};

/// Crosswords write a small kana, in the first of these, as the large one in the second.
const KANA: [&str; 2] = ["ァィゥェォッャュョヮヵヶ", "アイウエオツヤユヨワカケ"];

impl Alphabet {
    /// Unless `dotted_i` says otherwise, the capital of `i` is as the language has it.
    pub(crate) fn new(
        language: Option<Language>,
        dotted_i: Option<bool>,
        drop_accents: bool,
    ) -> Self {
        let is_turkic = |language: &Language| matches!(language.primary(), "tr" | "az");
        Self {
            dotted_i: dotted_i.unwrap_or(language.as_ref().is_some_and(is_turkic)),
            language,
            drop_accents,
        }
    }

    /// The cells of `text`, and the lengths of its parts, such as `(3,5)`.
    pub(crate) fn cells_and_lengths(&self, text: &str) -> (Vec<String>, String) {
        let answer = self.spell(text);
        (answer.cells, answer.enumeration)
    }

    /// `text` as it stands in a grid.
    pub(crate) fn word(&self, text: &str) -> String {
        self.spell(text).cells.concat()
    }

    /// A grid's `letters` without what a solver may leave out. Accents are optional, unless a
    /// language is given and keeps them. So are the marks and final forms of Hebrew and Arabic, and
    /// the choice of kana.
    pub(crate) fn plainest(&self, letters: &str) -> String {
        let bare = Self {
            drop_accents: self.drop_accents || self.language.is_none(),
            ..self.clone()
        };
        let plain = |letter: char| match letter {
            '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{655}' | '\u{670}' => None,
            // Each final form stands just before its usual one.
            'ך' | 'ם' | 'ן' | 'ף' | 'ץ' => (letter..).nth(1),
            'ぁ'..='ゖ' => (letter..).nth(0x60).map(large_kana),
            _ => Some(large_kana(letter)),
        };
        bare.word(letters).nfd().filter_map(plain).nfc().collect()
    }
}

fn large_kana(letter: char) -> char {
    let place = KANA[0].chars().position(|small| small == letter);
    let large = place.and_then(|place| KANA[1].chars().nth(place));
    large.unwrap_or(letter)
}

impl Entry {
    /// The entry of these fields, or why there can be none. If `cells` are given, they stand in for
    /// those that the alphabet would spell.
    pub(crate) fn typed(
        line: usize,
        [answer, clue]: [&str; 2],
        points: u32,
        cells: Option<&[String]>,
        alphabet: &Alphabet,
    ) -> Result<Self, String> {
        let (spelled, lengths) = alphabet.cells_and_lengths(answer);
        let (cells, enumeration) = match cells {
            Some(cells) if cells.len() == spelled.len() => (cells.to_vec(), lengths),
            Some(cells) => (cells.to_vec(), format!("({})", cells.len())),
            None => (spelled, lengths),
        };
        let is_letter = |cell: &String| !cell.is_empty() && !cell.contains(char::is_control);
        if cells.is_empty() || !cells.iter().all(is_letter) {
            return Err("it has no answer in letters or digits".to_owned());
        } else if cells.len() > MAX_ANSWER_CELLS {
            return Err(format!("its answer has over {MAX_ANSWER_CELLS} letters"));
        } else if clue.chars().count() > MAX_CLUE_CHARS {
            return Err(format!("its clue has over {MAX_CLUE_CHARS} characters"));
        } else if points == 0 {
            return Err("its points are not a whole number from 1 up".to_owned());
        } else if line > MAX_ENTRIES {
            return Err(format!("a list may have {MAX_ENTRIES} entries"));
        }
        let word = cells.concat();
        Ok(Self {
            id: word.to_lowercase(),
            word,
            cells,
            spelling: one_line(answer),
            enumeration,
            points,
            clue: Some(one_line(clue)).filter(|clue| !clue.is_empty()),
            line,
        })
    }
}

impl WordList {
    /// No two of `entries` may have the same word.
    pub(crate) fn of_entries(entries: Vec<Entry>, alphabet: Alphabet) -> Self {
        Self {
            entries,
            warnings: Vec::new(),
            reading: Reading::default(),
            columns: Vec::new(),
            alphabet,
        }
    }

    pub(crate) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }
}

/// Its tag.
impl std::fmt::Display for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.tag())
    }
}
