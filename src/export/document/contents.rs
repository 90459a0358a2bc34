//! A document without its layout, as plain data. The ipuz file and the web page both hold this
//! form, so the names of its fields are part of two stored formats.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::ops::Not;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Document;
use crate::export::options::Look;
use crate::skeleton::Size;
use crate::wordlist::{Alphabet, Entry, Language, WordList};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub entries: Vec<Row>,
    #[serde(default)]
    pub spelling: Spelling,
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub search: Wishes,
    /// Whether the words have changed since the layout was made.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub outdated: bool,
}

/// An entry as it was typed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Row {
    pub answer: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub clue: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<u32>,
    /// Only where the answer is not spelled as our rules would, as in another program's grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<Vec<String>>,
    /// In a file, the word of the grid that this is the entry of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    /// In a file, whether the answer's lengths were put after the clue.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub lengths: bool,
    /// In a file, the clue as it is printed, where more than that was changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    /// Whether it has left the list, and is kept only for an outdated layout that has it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub removed: bool,
}

/// How answers become cells.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Spelling {
    #[serde(with = "as_text", skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    pub drop_accents: bool,
    /// Only where it is not as the language has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dotted_i: Option<bool>,
}

/// What the search for a layout was asked.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Wishes {
    /// The most points on the board, as opposed to all the words.
    pub for_points: bool,
    #[serde(with = "as_text", skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// How many of the list's words to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<NonZeroUsize>,
    /// As text, since JavaScript would round it.
    #[serde(with = "as_text", skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

/// A row that makes no entry.
#[derive(Debug)]
pub(crate) struct Unused {
    /// Its place among the rows, from 0.
    pub index: usize,
    pub why: String,
    row: Row,
}

impl Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entry {} is not used: {}", self.index + 1, self.why)
    }
}

impl Spelling {
    pub fn alphabet(&self) -> Alphabet {
        Alphabet::new(self.language.clone(), self.dotted_i, self.drop_accents)
    }

    fn of(alphabet: &Alphabet) -> Self {
        let usual = Alphabet::new(alphabet.language.clone(), None, false);
        Self {
            dotted_i: (alphabet.dotted_i != usual.dotted_i).then_some(alphabet.dotted_i),
            language: usual.language,
            drop_accents: alphabet.drop_accents,
        }
    }
}

impl Row {
    /// The row of an answer that is to have these `cells`.
    pub fn with_cells(self, cells: &[String], alphabet: &Alphabet) -> Self {
        let is_usual = alphabet.cells_and_lengths(&self.answer).0 == cells;
        Self {
            cells: (!is_usual).then(|| cells.to_vec()),
            ..self
        }
    }

    fn of(entry: &Entry, alphabet: &Alphabet) -> Self {
        let row = Self {
            answer: entry.spelling().to_owned(),
            clue: entry.clue().unwrap_or_default().to_owned(),
            points: Some(entry.points()).filter(|&points| points != 1),
            ..Self::default()
        };
        row.with_cells(entry.cells(), alphabet)
    }
}

impl From<Contents> for Document {
    /// Each entry's line is the number of its row. No row is lost, whatever it holds.
    fn from(contents: Contents) -> Self {
        let alphabet = contents.spelling.alphabet();
        let (mut entries, mut unused, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
        let mut removed = HashSet::new();
        for (index, row) in contents.entries.into_iter().enumerate() {
            let (line, points, cells) = (index + 1, row.points.unwrap_or(1), row.cells.as_deref());
            let entry = Entry::typed(line, [&row.answer, &row.clue], points, cells, &alphabet);
            let entry = entry.and_then(|entry| {
                match *lines.entry(entry.word().to_lowercase()).or_insert(line) {
                    first if first == line => Ok(entry),
                    first => Err(format!("entry {first} is {} too", entry.word())),
                }
            });
            match entry {
                Ok(entry) => {
                    removed.extend(row.removed.then_some(line));
                    entries.push(entry);
                }
                Err(why) => unused.push(Unused { index, why, row }),
            }
        }
        Self {
            list: Arc::new(WordList::of_entries(entries, alphabet)),
            unused: unused.into(),
            options: contents.look.into(),
            wishes: contents.search,
            layout: None,
            is_outdated: contents.outdated,
            removed: Arc::new(removed),
            warnings: Vec::new(),
        }
    }
}

impl Document {
    #[cfg(feature = "cli")]
    pub(crate) fn contents(&self) -> Contents {
        self.contents_with(|_, _| {})
    }

    /// `amend` sees each row that makes an entry.
    pub(in crate::export) fn contents_with(&self, amend: impl Fn(&Entry, &mut Row)) -> Contents {
        let mut used = self.list.entries().iter().map(|entry| {
            let mut row = Row::of(entry, self.list.alphabet());
            row.removed = self.removed.contains(&entry.line());
            amend(entry, &mut row);
            row
        });
        let mut entries = Vec::new();
        for unused in self.unused.iter() {
            entries.extend(used.by_ref().take(unused.index - entries.len()));
            entries.push(unused.row.clone());
        }
        entries.extend(used);
        Contents {
            entries,
            spelling: self.spelling(),
            look: self.options.look.clone(),
            search: self.wishes,
            outdated: self.is_outdated,
        }
    }

    pub(crate) fn spelling(&self) -> Spelling {
        Spelling::of(self.list.alphabet())
    }

    pub(crate) fn unused(&self) -> &[Unused] {
        &self.unused
    }
}

/// A value that is stored as it is typed.
mod as_text {
    use super::{Deserialize, Deserializer, Display, FromStr, Serialize, Serializer, de};

    pub fn serialize<T: Display, S: Serializer>(
        value: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(T::to_string).serialize(to)
    }

    pub fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        let text = Option::<String>::deserialize(from)?.filter(|text| !text.is_empty());
        let parse = |text: String| {
            let parsed = text.parse();
            parsed.map_err(|cause| de::Error::custom(format_args!("{text:?}: {cause}")))
        };
        text.map(parse).transpose()
    }
}
