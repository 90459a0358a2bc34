//! Why a puzzle cannot be made or rendered.

use strum::VariantNames;

use super::Setting;

/// How many items a message names before it only counts the rest.
const MOST_NAMED: usize = 8;

/// Why a puzzle cannot be made or rendered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The layout has no word of two or more letters.
    #[error("a puzzle needs a word of two or more letters")]
    NoWords,
    /// This word, in the layout or among those to reveal, is not in the list.
    #[error("{0:?} is not in the word list")]
    NotInList(String),
    /// A saved puzzle cannot be opened, for this reason.
    #[error("{0}")]
    Unreadable(String),
    /// A name stands for no format, paper or label.
    #[error("{name:?} is not one of {expected}")]
    #[non_exhaustive]
    UnknownName {
        /// What was given.
        name: String,
        /// The names that there are.
        expected: String,
    },
    /// The bytes are not those of a TrueType or OpenType font with outlines.
    #[error("not a TrueType or OpenType font with outlines")]
    UnreadableFont,
    /// No available font has these letters.
    #[error("no available font has {}; install or add a font that does", name_letters(.0))]
    MissingLetters(Vec<String>),
    /// The PDF could not be put together, as when a font is damaged.
    #[error("the PDF could not be written: {0}")]
    Pdf(String),
    /// A `.puz` file has no way to hold this letter.
    #[error("the .puz format cannot hold {}; use .ipuz, which takes any script", name_letters([.0]))]
    NotInPuz(String),
}

impl Error {
    /// The setting that can put this right, for a front end to point to in its own terms.
    pub fn setting(&self) -> Option<Setting> {
        matches!(self, Self::MissingLetters(_)).then_some(Setting::Font)
    }

    pub(super) fn unknown_name<T: VariantNames>(name: &str) -> Self {
        Self::UnknownName {
            name: name.to_owned(),
            expected: T::VARIANTS.join(", "),
        }
    }
}

/// Letters with their code points, since the terminal may have no font for them either.
pub fn name_letters<'a>(letters: impl IntoIterator<Item = &'a String>) -> String {
    name_some(letters.into_iter().map(|letter| {
        let codes: Vec<String> = letter
            .chars()
            .map(|code| format!("U+{:04X}", u32::from(code)))
            .collect();
        format!("{letter} ({})", codes.join(" "))
    }))
}

/// The first few of `names`, and a count of the others.
pub fn name_some(mut names: impl Iterator<Item = impl Into<String>>) -> String {
    let named: Vec<String> = names.by_ref().take(MOST_NAMED).map(Into::into).collect();
    match names.count() {
        0 => named.join(", "),
        others => format!("{} and {others} more", named.join(", ")),
    }
}
