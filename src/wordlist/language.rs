//! Languages, and how their crosswords spell.

use std::str::FromStr;

use super::{Error, quote};

/// The language of a list's answers: a BCP 47 tag such as `de` or `pt-BR`.
///
/// Where its crosswords have a custom, the answers follow it. Such a language may also be given
/// by its English name.
///
/// ```
/// let mut options = klique::wordlist::Options::default();
/// options.language = Some("German".parse()?);
/// let list = klique::wordlist::read("Käse".as_bytes(), &options)?;
/// assert_eq!(list.entries()[0].word(), "KAESE");
/// # Ok::<(), klique::wordlist::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language(String);

/// The languages whose crosswords drop accents: tag, English name, and the letters that keep theirs.
const CUSTOMS: [(&str, &str, &str); 18] = [
    ("da", "Danish", "ÆØÅ"),
    ("de", "German", ""),
    ("el", "Greek", ""),
    ("en", "English", ""),
    ("es", "Spanish", "Ñ"),
    ("fi", "Finnish", "ÅÄÖ"),
    ("fr", "French", ""),
    ("he", "Hebrew", ""),
    ("it", "Italian", ""),
    ("nl", "Dutch", ""),
    ("no", "Norwegian", "ÆØÅ"),
    ("nb", "Bokmal", "ÆØÅ"),
    ("nn", "Nynorsk", "ÆØÅ"),
    ("pt", "Portuguese", ""),
    ("ro", "Romanian", ""),
    ("ru", "Russian", ""),
    ("sv", "Swedish", "ÅÄÖ"),
    ("tr", "Turkish", "ÇĞİÖŞÜ"),
];

impl Language {
    /// The tag: ASCII letters, digits and hyphens.
    pub fn tag(&self) -> &str {
        &self.0
    }

    pub(super) fn primary(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// Whether its crosswords write a capital without its accent.
    pub(super) fn drops_accent(&self, capital: char) -> Option<bool> {
        let (.., kept) = CUSTOMS.iter().find(|(tag, ..)| *tag == self.primary())?;
        Some(!kept.contains(capital))
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |(_, name, _): &&(_, &str, _)| name.eq_ignore_ascii_case(text);
        let tag = CUSTOMS.iter().find(is_named).map_or(text, |(tag, ..)| tag);
        let parts = regex!(r"^([a-zA-Z]{2,3})((?:[-_][a-zA-Z0-9]{1,8}){0,4})$").captures(tag);
        let fault = || Error::new(quote(text) + " is no language tag, such as de or pt-BR");
        let parts = parts.ok_or_else(fault)?;
        Ok(Self(parts[1].to_lowercase() + &parts[2].replace('_', "-")))
    }
}
