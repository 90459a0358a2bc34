//! Finished puzzles in printable and playable formats.
//!
//! A [`Crossword`] joins a layout to the clues of its word list, and renders to bytes in any
//! [`Format`]. Its ipuz file opens again as a [`Document`]. Nothing here writes a file; the only
//! files read are the system's fonts, and only for letters that the built-in font lacks.
//!
//! ```
//! use klique::export::{Format, Options, Crossword};
//! use klique::skeleton::{Direction, Layout, Place, Size};
//!
//! let list = klique::wordlist::read(b"cat,It purrs\ncow,It moos\n", &Default::default())?;
//! let words = list.to_words();
//! let cat = Place::new(words[0].clone(), 0, 0, Direction::Across);
//! let cow = Place::new(words[1].clone(), 0, 0, Direction::Down);
//! let layout = Layout::new(Size::square(3)?, [cat, cow])?;
//!
//! let puzzle = Crossword::new(&list, &layout, &Options::default().title("Animals"))?;
//! assert!(puzzle.render(Format::Pdf)?.bytes().starts_with(b"%PDF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blanks;
mod crossword;
mod document;
mod error;
mod escape;
mod fingerprint;
mod format;
mod html;
mod ignored;
mod ipuz;
mod lists;
mod options;
mod print;
mod programs;
mod puz;
mod rendered;
mod text;

pub use crossword::Crossword;
pub use document::Document;
#[cfg(feature = "cli")]
pub(crate) use document::Wishes;
#[cfg(feature = "web")]
pub(crate) use document::{Contents, Row, Spelling};
pub use error::Error;
pub use format::Format;
#[cfg(feature = "web")]
pub(crate) use options::Look;
pub use options::{Label, Options, Paper, Sheets};
pub use rendered::{Rendered, Setting};

impl Crossword {
    /// The puzzle as a file. The same puzzle and fonts always give the same bytes.
    ///
    /// # Errors
    ///
    /// If a PDF needs a letter that no font has, or `.puz` cannot hold the puzzle.
    pub fn render(&self, format: Format) -> Result<Rendered, Error> {
        let mut file = match format {
            Format::Pdf => print::pdf(std::slice::from_ref(self))?,
            Format::Svg => print::svg(self),
            Format::Html => html::render(self),
            Format::Ipuz => ipuz::render(self),
            Format::Puz => puz::render(self)?,
            Format::Text => text::render(self),
        };
        self.add_notices(format, &mut file);
        Ok(file)
    }

    /// One PDF of several [versions](Options::version) of a puzzle: every worksheet, and then every
    /// key. The fonts are those of the first.
    ///
    /// # Errors
    ///
    /// If there are no puzzles, or one needs a letter that no font has.
    pub fn render_set(puzzles: &[Self]) -> Result<Rendered, Error> {
        let mut file = print::pdf(puzzles)?;
        for puzzle in puzzles {
            puzzle.add_notices(Format::Pdf, &mut file);
        }
        Ok(file)
    }

    fn add_notices(&self, format: Format, file: &mut Rendered) {
        self.note_not_revealed(file);
        self.note_solutions(file);
        blanks::note(self, file);
        programs::note_failures(self, format, file);
        ignored::note_choices(self, format, file);
    }
}
