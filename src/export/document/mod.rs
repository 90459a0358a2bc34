//! A puzzle as it is kept: its entries, its layout and its settings.

mod contents;
#[cfg(feature = "web")]
mod editing;
#[cfg(feature = "cli")]
mod search;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub(crate) use contents::{Contents, Row, Spelling, Unused, Wishes};

use super::{Crossword, Error, Format, Options, Rendered, ipuz};
use crate::skeleton::{Layout, Place, Word};
use crate::wordlist::{Entry, WordList};

/// A puzzle to keep, reopen and edit. It is saved as ipuz. Cloning is cheap.
///
/// ```
/// use klique::export::{Document, Format, Options, Sheets};
/// use klique::skeleton::{Direction, Layout, Place, Size};
///
/// let list = klique::wordlist::read(b"cat,It purrs\ncow,It moos\n", &Default::default())?;
/// let cat = Place::new(list.to_words().remove(0), 0, 0, Direction::Across);
/// let layout = Layout::new(Size::square(3)?, [cat])?;
/// let file = Document::new(&list, &Options::default()).with_layout(&layout)?.save()?;
///
/// let saved = Document::open(file.bytes())?;
/// assert_eq!((saved.list().entries().len(), saved.layout()), (2, Some(&layout)));
/// let options = saved.options().clone().sheets(Sheets::Key);
/// let key = saved.with_options(options).crossword()?.render(Format::Pdf)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    list: Arc<WordList>,
    /// The rows that make no entry, such as one with a clue and no answer yet.
    unused: Arc<[Unused]>,
    options: Options,
    wishes: Wishes,
    /// Its words are all the list's own.
    layout: Option<Layout>,
    /// The page saves a list as it stands, even if its layout has yet to catch up.
    is_outdated: bool,
    /// The lines of the entries that are there only for such a layout.
    removed: Arc<HashSet<usize>>,
    warnings: Vec<String>,
}

impl Document {
    /// The size of the largest file that [`open`](Self::open) takes. It has room for the longest list.
    pub const MAX_BYTES: usize = 64 << 20;

    /// A document with no layout yet. Unless `options` have a title, it takes the list's.
    pub fn new(list: &WordList, options: &Options) -> Self {
        let options = match (&options.look.title, &list.reading().title) {
            (None, Some(title)) => options.clone().title(title),
            _ => options.clone(),
        };
        Self {
            list: Arc::new(list.clone()),
            unused: Arc::default(),
            options,
            wishes: Wishes::default(),
            layout: None,
            is_outdated: false,
            removed: Arc::default(),
            warnings: Vec::new(),
        }
    }

    /// Whether a file is meant as ipuz, by its name or its content, as opposed to a word list.
    pub fn is_ipuz(bytes: &[u8], file_name: Option<&str>) -> bool {
        file_name.is_some_and(|name| name.to_lowercase().ends_with(".ipuz"))
            || ipuz::names_itself(bytes)
    }

    /// Opens an ipuz crossword, be it ours or another program's.
    ///
    /// # Errors
    ///
    /// If it is damaged, comes from a later release, lacks its answers, or has a grid that breaks
    /// the rules of a [`Layout`].
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        let (mut document, warnings) = ipuz::read(bytes).map_err(Error::Unreadable)?;
        document.options.opened = Arc::new(document.options.look.clone());
        let unused = document.unused.iter().map(Unused::to_string);
        document.warnings = warnings.into_iter().chain(unused).collect();
        Ok(document)
    }

    /// The document as an ipuz file, with or without a layout. Fonts are not saved.
    ///
    /// # Errors
    ///
    /// If its layout has no word of two letters or more.
    pub fn save(&self) -> Result<Rendered, Error> {
        match self.layout {
            Some(_) => self.crossword()?.render(Format::Ipuz),
            None => Ok(ipuz::render_without_grid(self)),
        }
    }

    /// The finished puzzle. A word to reveal that it lacks gets a notice in each file.
    ///
    /// # Errors
    ///
    /// If there is no layout with a word of two letters or more.
    pub fn crossword(&self) -> Result<Crossword, Error> {
        Crossword::of(self, self.layout.as_ref().ok_or(Error::NoWords)?)
    }

    /// The entries, including those that the layout leaves out.
    pub fn list(&self) -> &WordList {
        &self.list
    }

    /// Where the words are, once that is settled.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// How the puzzle is to look.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What the file that was opened holds and the document cannot use.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The warnings of what saving would lose. The others are of unused rows, which are kept.
    #[cfg(feature = "cli")]
    pub(crate) fn losses(&self) -> &[String] {
        &self.warnings[..self.warnings.len().saturating_sub(self.unused.len())]
    }

    /// The same puzzle with another look.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The same entries in this layout, whose words are told by their cells alone.
    ///
    /// # Errors
    ///
    /// If the list lacks one of them.
    pub fn with_layout(self, layout: &Layout) -> Result<Self, Error> {
        let entries = self.list.entries().iter();
        let entries: HashMap<&str, &Entry> = entries.map(|entry| (entry.word(), entry)).collect();
        let relisted = |place: &Place| {
            let spelling = place.word().spelling();
            let entry = entries.get(spelling);
            let entry = entry.filter(|entry| place.word().cells().eq(entry.cells()));
            let entry = entry.ok_or_else(|| Error::NotInList(spelling.to_owned()))?;
            let word = Word::from_cells(entry.id(), entry.cells(), entry.points());
            Ok(Place::new(
                word,
                place.row(),
                place.col(),
                place.direction(),
            ))
        };
        let places: Vec<Place> = layout
            .places()
            .iter()
            .map(relisted)
            .collect::<Result<_, _>>()?;
        let layout = Layout::new(layout.size(), places).expect("the cells are where they were");
        Ok(Self {
            layout: Some(layout),
            ..self
        })
    }

    /// The words to reveal, as the grid spells them.
    pub(super) fn revealed(&self) -> HashSet<String> {
        let typed = self.options.look.reveal.iter();
        typed.map(|word| self.list.alphabet().word(word)).collect()
    }
}
