//! Why a puzzle cannot be made or rendered.

use std::fmt;

/// Enough to tell which scripts need a font.
const LETTERS_NAMED: usize = 8;

/// Why a puzzle cannot be made or rendered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The layout has no word of two or more letters.
    NoWords,
    /// This word, in the layout or among those to reveal, is not in the list.
    NotInList(String),
    /// A name stands for no format, paper or label.
    #[non_exhaustive]
    UnknownName {
        /// What was given.
        name: String,
        /// The names that there are.
        expected: String,
    },
    /// The bytes are not those of a TrueType or OpenType font with outlines.
    UnreadableFont,
    /// No available font has these letters.
    MissingLetters(Vec<String>),
    /// The PDF could not be put together, as when a font is damaged.
    Pdf(String),
    /// A `.puz` file has no way to hold this letter.
    NotInPuz(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWords => f.write_str("a puzzle needs a word of two or more letters"),
            Self::NotInList(word) => write!(f, "{word:?} is not in the word list"),
            Self::UnknownName { name, expected } => write!(f, "{name:?} is not one of {expected}"),
            Self::UnreadableFont => f.write_str("not a TrueType or OpenType font with outlines"),
            Self::MissingLetters(letters) => {
                let named: Vec<String> = letters
                    .iter()
                    .take(LETTERS_NAMED)
                    .map(|letter| name(letter))
                    .collect();
                write!(f, "no available font has {}", named.join(", "))?;
                if letters.len() > named.len() {
                    write!(f, " and {} more", letters.len() - named.len())?;
                }
                f.write_str("; install a font that does, or give one with --font")
            }
            Self::Pdf(cause) => write!(f, "the PDF could not be written: {cause}"),
            Self::NotInPuz(letter) => {
                write!(
                    f,
                    "the .puz format cannot hold {}; use .ipuz, which takes any script",
                    name(letter)
                )
            }
        }
    }
}

impl std::error::Error for Error {}

/// The letter and its code points, since the terminal may have no font for it either.
fn name(letter: &str) -> String {
    let codes: Vec<String> = letter
        .chars()
        .map(|code| format!("U+{:04X}", u32::from(code)))
        .collect();
    format!("{letter} ({})", codes.join(" "))
}

/// The choice that goes by `name`, in either case.
pub fn choose<T: Copy, const N: usize>(name: &str, choices: [(&str, T); N]) -> Result<T, Error> {
    let found = choices
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    found
        .map(|&(_, choice)| choice)
        .ok_or_else(|| Error::UnknownName {
            name: name.to_owned(),
            expected: choices.map(|(known, _)| known).join(", "),
        })
}
