//! Text that is typed into a field of its own, and so is spelled without any guessing: the entries
//! of a saved puzzle, and a solver's letters.

use unicode_normalization::UnicodeNormalization;

use super::{Alphabet, Entry, Language, MAX_ENTRIES, Reading, WordList};

/// Crosswords write a small kana, in the first of these, as the large one in the second.
const KANA: [&str; 2] = ["ァィゥェォッャュョヮヵヶ", "アイウエオツヤユヨワカケ"];

impl Alphabet {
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
        let (mut spelled, mut lengths) = alphabet.cells_and_lengths(answer);
        if let Some(cells) = cells {
            if cells.len() != spelled.len() {
                lengths = format!("({})", cells.len());
            }
            spelled = cells.to_vec();
        }
        let entry = Self::new(line, [answer, clue], (spelled, lengths), points)?;
        let excess = || format!("a list may have {MAX_ENTRIES} entries");
        (line <= MAX_ENTRIES).then_some(entry).ok_or_else(excess)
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
