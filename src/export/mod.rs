//! Finished puzzles in printable and playable formats.
//!
//! A [`Crossword`] joins a layout to the clues of its word list, and renders to bytes in any
//! [`Format`]. Nothing here writes a file; the only files read are the system's fonts, and only
//! for letters that the built-in font lacks.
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

mod crossword;
mod error;
mod escape;
mod format;
mod html;
mod ipuz;
mod lists;
mod options;
mod print;
mod puz;
mod text;

pub use crossword::Crossword;
pub use error::Error;
pub use format::Format;
pub use options::{Label, Options, Paper, Sheets};

impl Crossword {
    /// The puzzle as a file. The same puzzle and fonts always give the same bytes.
    ///
    /// # Errors
    ///
    /// If a PDF needs a letter that no font has, or `.puz` cannot hold the puzzle.
    pub fn render(&self, format: Format) -> Result<Rendered, Error> {
        Ok(match format {
            Format::Pdf => print::pdf(self)?,
            Format::Svg => print::svg(self),
            Format::Html => html::render(self),
            Format::Ipuz => ipuz::render(self),
            Format::Puz => puz::render(self)?,
            Format::Text => text::render(self),
        })
    }
}

/// The content of a file, and what its user should know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    bytes: Vec<u8>,
    notices: Vec<String>,
}

impl Rendered {
    fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            notices: Vec::new(),
        }
    }

    fn notice_if(mut self, applies: bool, notice: &str) -> Self {
        self.notices.extend(applies.then(|| notice.to_owned()));
        self
    }

    /// The content of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content of the file, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// A sentence for each way in which the format falls short of the puzzle.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }
}
