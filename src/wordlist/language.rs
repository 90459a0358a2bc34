//! Languages, and how their crosswords spell.

use std::fmt;
use std::str::FromStr;

use super::Error;
use super::message::quote;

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

/// How crosswords in one language spell their capitals.
pub(super) struct Custom {
    pub drops_accents: bool,
    /// Letters in their own right, whose marks are never dropped.
    pub keeps: &'static str,
    /// Letters that are written as others.
    pub spelled: &'static [(char, &'static str)],
    /// Two letters that share a cell.
    pub digraph: Option<(&'static str, &'static str)>,
}

pub(super) const NO_CUSTOM: Custom = Custom {
    drops_accents: false,
    ..keeping("")
};

/// Accents are dropped, except from these letters.
const fn keeping(keeps: &'static str) -> Custom {
    Custom {
        drops_accents: true,
        keeps,
        spelled: &[],
        digraph: None,
    }
}

const fn spelling(spelled: &'static [(char, &'static str)]) -> Custom {
    Custom {
        spelled,
        ..keeping("")
    }
}

const DUTCH: Custom = Custom {
    digraph: Some(("I", "J")),
    ..keeping("")
};
const UMLAUTS: &[(char, &str)] = &[('Ä', "AE"), ('Ö', "OE"), ('Ü', "UE")];
const FINAL_FORMS: &[(char, &str)] = &[('ך', "כ"), ('ם', "מ"), ('ן', "נ"), ('ף', "פ"), ('ץ', "צ")];

/// The tags of each language, its English name and its custom.
static CUSTOMS: [(&[&str], &str, Custom); 16] = [
    (&["da"], "Danish", keeping("ÆØÅ")),
    (&["nl"], "Dutch", DUTCH),
    (&["en"], "English", keeping("")),
    (&["fi"], "Finnish", keeping("ÅÄÖ")),
    (&["fr"], "French", keeping("")),
    (&["de"], "German", spelling(UMLAUTS)),
    (&["el"], "Greek", keeping("")),
    (&["he"], "Hebrew", spelling(FINAL_FORMS)),
    (&["it"], "Italian", keeping("")),
    (&["no", "nb", "nn"], "Norwegian", keeping("ÆØÅ")),
    (&["pt"], "Portuguese", keeping("")),
    (&["ro"], "Romanian", keeping("")),
    (&["ru"], "Russian", keeping("")),
    (&["es"], "Spanish", keeping("Ñ")),
    (&["sv"], "Swedish", keeping("ÅÄÖ")),
    (&["tr"], "Turkish", keeping("ÇĞİÖŞÜ")),
];

impl Language {
    /// The tag: ASCII letters, digits and hyphens.
    pub fn tag(&self) -> &str {
        &self.0
    }

    fn primary(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    pub(super) fn custom(&self) -> &'static Custom {
        let found = CUSTOMS
            .iter()
            .find(|(tags, ..)| tags.contains(&self.primary()));
        found.map_or(&NO_CUSTOM, |(.., custom)| custom)
    }

    pub(super) fn has_dotted_i(&self) -> bool {
        matches!(self.primary(), "tr" | "az")
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const MAX_BYTES: usize = 35;
        let named = CUSTOMS
            .iter()
            .find(|(_, name, _)| name.eq_ignore_ascii_case(text));
        let mut tag = named.map_or(text, |(tags, ..)| tags[0]).replace('_', "-");
        let primary = tag.bytes().take_while(u8::is_ascii_alphabetic).count();
        tag[..primary].make_ascii_lowercase();
        let is_subtag = |part: &str| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let language = Self(tag);
        let is_tag = language.0.len() <= MAX_BYTES && language.0.split('-').all(is_subtag);
        if is_tag && (2..=3).contains(&primary) && language.primary().len() == primary {
            return Ok(language);
        }
        Err(Error::new(format!(
            "{} is no language tag, such as de or pt-BR",
            quote(text)
        )))
    }
}
