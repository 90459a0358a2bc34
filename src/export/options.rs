//! The choices that shape a finished puzzle.

use std::collections::BTreeMap;

use strum::{EnumString, VariantNames};

use super::Error;
use super::escape::one_line;
use super::print::FontFile;
use crate::wordlist::{Entry, WordList};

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
    pub(super) title: Option<String>,
    pub(super) author: Option<String>,
    pub(super) word_bank: bool,
    pub(super) lengths: bool,
    pub(super) large_print: bool,
    pub(super) no_reveal_buttons: bool,
    pub(super) no_hint_letters: bool,
    pub(super) paper: Paper,
    pub(super) sheets: Sheets,
    pub(super) fonts: Vec<FontFile>,
    pub(super) no_system_fonts: bool,
    pub(super) labels: BTreeMap<Label, String>,
    pub(super) reveal: Vec<String>,
}

impl Options {
    /// Sets the title. Otherwise it is the one above the list, or "Crossword", or "Fill-in puzzle".
    pub fn title(mut self, title: &str) -> Self {
        self.title = Some(one_line(title));
        self
    }

    /// Names the author, in a line under the title that is worded just as given.
    pub fn author(mut self, author: &str) -> Self {
        self.author = Some(one_line(author)).filter(|author| !author.is_empty());
        self
    }

    /// Puts the answer's length after every clue. A phrase has its lengths in any case.
    pub fn lengths(mut self, shown: bool) -> Self {
        self.lengths = shown;
        self
    }

    /// Sets PDF, SVG and HTML in type of 18 points, with larger cells.
    pub fn large_print(mut self, large: bool) -> Self {
        self.large_print = large;
        self
    }

    /// Whether the HTML player has buttons that reveal answers, as it does by default.
    pub fn reveal_buttons(mut self, shown: bool) -> Self {
        self.no_reveal_buttons = !shown;
        self
    }

    /// Lists all the answers on the worksheet. Answers that have no clue are listed in any case.
    pub fn word_bank(mut self, shown: bool) -> Self {
        self.word_bank = shown;
        self
    }

    /// Fills in one more word of the list for the solver.
    pub fn reveal(mut self, word: &str) -> Self {
        self.reveal.push(word.to_owned());
        self
    }

    /// Whether the solver is given the fewest letters that let the words without clues fit in only
    /// one way, as is the default. Otherwise the key may be one solution of several; the HTML player
    /// accepts any.
    pub fn hint_letters(mut self, given: bool) -> Self {
        self.no_hint_letters = !given;
        self
    }

    /// Rewords a label, as for a puzzle in another language.
    pub fn label(mut self, label: Label, wording: &str) -> Self {
        self.labels.insert(label, one_line(wording));
        self
    }

    /// Sets the size of a PDF's pages.
    pub fn paper(mut self, paper: Paper) -> Self {
        self.paper = paper;
        self
    }

    /// Chooses what PDF, SVG and text show. The other formats always hold their answers.
    pub fn sheets(mut self, sheets: Sheets) -> Self {
        self.sheets = sheets;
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

    /// These options, with what they leave open taken from `list`.
    pub(super) fn completed_by(&self, list: &WordList) -> Self {
        let list_title = || list.reading().title.as_deref().map(one_line);
        Self {
            title: self.title.clone().or_else(list_title),
            ..self.clone()
        }
    }

    pub(super) fn wording(&self, label: Label) -> &str {
        self.labels
            .get(&label)
            .map_or(label.english(), String::as_str)
    }

    /// The title, author and labels that the user has supplied.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.title
            .iter()
            .chain(&self.author)
            .chain(self.labels.values())
            .map(String::as_str)
    }

    pub(super) fn revealed_entries<'a>(&self, list: &'a WordList) -> Result<Vec<&'a Entry>, Error> {
        let find = |word: &String| {
            list.find(word)
                .ok_or_else(|| Error::NotInList(word.clone()))
        };
        self.reveal.iter().map(find).collect()
    }
}

/// A size of paper. It parses from `a4` or `letter`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, VariantNames)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, VariantNames)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumString, VariantNames)]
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
        }
    }
}
