//! The choices that shape a finished puzzle.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::Error;
use super::escape::one_line;
use super::print::FontFile;

/// How a puzzle is to look. The default is an A4 worksheet and key.
///
/// ```
/// use klique::export::{Label, Options, Paper};
///
/// let options = Options::default()
///     .title("Tiere")
///     .author("Klasse 4b")
///     .label(Label::Across, "Waagerecht")
///     .paper(Paper::Letter)
///     .large_print(true);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) look: Look,
    /// The look that a saved puzzle came with. Its choices get no notice from a format that
    /// ignores them, since they were not made for this file.
    pub(super) opened: Arc<Look>,
    pub(super) fonts: Vec<FontFile>,
    pub(super) no_system_fonts: bool,
}

/// The options that are saved with a puzzle. The names of the fields are part of that format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Look {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    pub word_bank: bool,
    pub lengths: bool,
    pub large_print: bool,
    pub shading: bool,
    pub blanking: bool,
    pub reveal_buttons: bool,
    pub hint_letters: bool,
    pub paper: Paper,
    pub sheets: Sheets,
    pub labels: BTreeMap<Label, String>,
    pub reveal: Vec<String>,
    /// The single letters that another program's puzzle gives: a word, and a place in it from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<(String, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<usize>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            title: None,
            author: None,
            word_bank: false,
            lengths: false,
            large_print: false,
            shading: true,
            blanking: true,
            reveal_buttons: true,
            hint_letters: true,
            paper: Paper::default(),
            sheets: Sheets::default(),
            labels: BTreeMap::new(),
            reveal: Vec::new(),
            given: Vec::new(),
            version: None,
        }
    }
}

impl Look {
    pub(super) fn wording(&self, label: Label) -> &str {
        self.labels
            .get(&label)
            .map_or(label.english(), String::as_str)
    }

    /// Like `Version 2`, if the puzzle is one of a set.
    pub(super) fn mark(&self) -> Option<String> {
        let mark = format!("{} {}", self.wording(Label::Version), self.version?);
        Some(mark.trim_start().to_owned())
    }

    /// The title, author and labels that the user has supplied.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.title
            .iter()
            .chain(&self.author)
            .chain(self.labels.values())
            .map(String::as_str)
    }
}

impl From<Look> for Options {
    /// A file's texts are cleaned as those of the methods are.
    fn from(mut look: Look) -> Self {
        let texts = look.title.iter_mut().chain(&mut look.author);
        for text in texts.chain(look.labels.values_mut()) {
            *text = one_line(text);
        }
        look.author.take_if(|author| author.is_empty());
        Self {
            look,
            ..Self::default()
        }
    }
}

impl Options {
    /// Sets the title. Otherwise it is the one above the list, or "Crossword", or "Fill-in puzzle".
    pub fn title(mut self, title: &str) -> Self {
        self.look.title = Some(one_line(title));
        self
    }

    /// Names the author, in a line under the title that is worded just as given.
    pub fn author(mut self, author: &str) -> Self {
        self.look.author = Some(one_line(author)).filter(|author| !author.is_empty());
        self
    }

    /// Puts the answer's length after every clue. A phrase has its lengths in any case.
    pub fn lengths(mut self, shown: bool) -> Self {
        self.look.lengths = shown;
        self
    }

    /// Sets PDF, SVG and HTML in type of 18 points, with larger cells.
    pub fn large_print(mut self, large: bool) -> Self {
        self.look.large_print = large;
        self
    }

    /// Whether PDF and SVG fill the gaps between the cells with grey, as they do by default.
    pub fn shading(mut self, shaded: bool) -> Self {
        self.look.shading = shaded;
        self
    }

    /// Whether a clue that holds its own answer shows a blank in its place, as is the default.
    pub fn blanking(mut self, blanked: bool) -> Self {
        self.look.blanking = blanked;
        self
    }

    /// Marks the worksheet and the key as this version of a set, or as none.
    pub fn version(mut self, number: Option<usize>) -> Self {
        self.look.version = number;
        self
    }

    /// Whether the HTML player has buttons that reveal answers, as it does by default.
    pub fn reveal_buttons(mut self, shown: bool) -> Self {
        self.look.reveal_buttons = shown;
        self
    }

    /// Lists all the answers on the worksheet. Answers that have no clue are listed in any case.
    pub fn word_bank(mut self, shown: bool) -> Self {
        self.look.word_bank = shown;
        self
    }

    /// Fills in one more word of the list for the solver.
    pub fn reveal(mut self, word: &str) -> Self {
        self.look.reveal.push(word.to_owned());
        self
    }

    /// Fills in no word for the solver, whatever was chosen before.
    pub fn reveal_nothing(mut self) -> Self {
        self.look.reveal.clear();
        self.look.given.clear();
        self
    }

    /// Whether the solver is given the fewest letters that let the words without clues fit in only
    /// one way, as is the default. Otherwise the key may be one solution of several; the HTML player
    /// accepts any.
    pub fn hint_letters(mut self, given: bool) -> Self {
        self.look.hint_letters = given;
        self
    }

    /// Rewords a label, as for a puzzle in another language.
    pub fn label(mut self, label: Label, wording: &str) -> Self {
        self.look.labels.insert(label, one_line(wording));
        self
    }

    /// Sets the size of a PDF's pages.
    pub fn paper(mut self, paper: Paper) -> Self {
        self.look.paper = paper;
        self
    }

    /// Chooses what PDF, SVG and text show. The other formats always hold their answers.
    pub fn sheets(mut self, sheets: Sheets) -> Self {
        self.look.sheets = sheets;
        self
    }

    /// Adds a font for PDFs. Fonts are tried in the order given, and before the built-in one.
    ///
    /// # Errors
    ///
    /// If `bytes` are not a TrueType or OpenType font, or a collection of such fonts.
    pub fn font(mut self, bytes: Vec<u8>) -> Result<Self, Error> {
        self.fonts.push(FontFile::new(bytes)?);
        Ok(self)
    }

    /// Whether installed fonts may supply letters that the others lack, as they do by default.
    pub fn system_fonts(mut self, allowed: bool) -> Self {
        self.no_system_fonts = !allowed;
        self
    }
}

/// A size of paper. It parses from `a4` or `letter`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Paper>)]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    /// The width and the height.
    pub(super) fn points(self) -> (f32, f32) {
        match self {
            Self::A4 => (595.276, 841.89),
            Self::Letter => (612.0, 792.0),
        }
    }
}

/// The parts of a printed puzzle. It parses from `both`, `worksheet` or `key`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Sheets>)]
#[non_exhaustive]
pub enum Sheets {
    /// The worksheet and then its key. An SVG, being one picture, shows the worksheet.
    #[default]
    Both,
    /// The worksheet alone.
    Worksheet,
    /// The key alone.
    Key,
}

/// A fixed piece of wording. It parses from its name in small letters, as in `word-bank`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Label>)]
#[non_exhaustive]
pub enum Label {
    /// "Across".
    Across,
    /// "Down".
    Down,
    /// "Word bank".
    WordBank,
    /// "letters", as in the heading "5 letters".
    Letters,
    /// "See the word bank", which stands in for a missing clue.
    NoClue,
    /// "Answer key".
    Key,
    /// "Name", before a line to write on. Empty wording leaves the line out.
    Name,
    /// "Date", likewise.
    Date,
    /// "Version", before the number of a puzzle that is one of a set.
    Version,
}

impl Label {
    pub(super) fn english(self) -> &'static str {
        match self {
            Self::Across => "Across",
            Self::Down => "Down",
            Self::WordBank => "Word bank",
            Self::Letters => "letters",
            Self::NoClue => "See the word bank",
            Self::Key => "Answer key",
            Self::Name => "Name",
            Self::Date => "Date",
            Self::Version => "Version",
        }
    }
}
