//! A finished file, and the notices that go with it.

/// The content of a file, and what its user should know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    bytes: Vec<u8>,
    notices: Vec<String>,
    /// One for each notice.
    settings: Vec<Option<Setting>>,
}

/// A setting that bears on a notice or an error. It displays as its name, as in `large-print`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Setting {
    /// [`Options::paper`](super::Options::paper).
    Paper,
    /// [`Options::sheets`](super::Options::sheets).
    Sheets,
    /// [`Options::font`](super::Options::font).
    Font,
    /// [`Options::label`](super::Options::label).
    Label,
    /// [`Options::large_print`](super::Options::large_print).
    LargePrint,
    /// [`Options::shading`](super::Options::shading).
    Shading,
    /// [`Options::blanking`](super::Options::blanking).
    Blanking,
    /// [`Options::lengths`](super::Options::lengths).
    Lengths,
    /// [`Options::reveal_buttons`](super::Options::reveal_buttons).
    RevealButtons,
    /// [`Options::hint_letters`](super::Options::hint_letters).
    HintLetters,
    /// The word list's [`drop_accents`](crate::wordlist::Options::drop_accents).
    DropAccents,
}

impl Rendered {
    pub(super) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            notices: Vec::new(),
            settings: Vec::new(),
        }
    }

    pub(super) fn note(&mut self, notice: impl Into<String>, setting: Option<Setting>) {
        let notice = notice.into();
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
            self.settings.push(setting);
        }
    }

    /// The content of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content of the file, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// A sentence for each way in which the file differs from what was asked for, or is known to
    /// trouble a program that reads it.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The notices, each with the setting that bears on it, for a front end to point to in its own
    /// terms.
    ///
    /// ```
    /// # use klique::export::{Crossword, Format, Options, Paper, Setting};
    /// # use klique::skeleton::{Direction, Layout, Place, Size};
    /// # let list = klique::wordlist::read(b"word,clue\ncat,It purrs\n", &Default::default())?;
    /// # let cat = Place::new(list.to_words().remove(0), 0, 0, Direction::Across);
    /// # let layout = Layout::new(Size::square(3)?, [cat])?;
    /// let puzzle = Crossword::new(&list, &layout, &Options::default().paper(Paper::Letter))?;
    /// let file = puzzle.render(Format::Html)?;
    /// assert_eq!(
    ///     file.notices_with_settings().collect::<Vec<_>>(),
    ///     [("the paper size applies only to PDF", Some(Setting::Paper))]
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn notices_with_settings(&self) -> impl Iterator<Item = (&str, Option<Setting>)> {
        let notices = self.notices.iter().map(String::as_str);
        notices.zip(self.settings.iter().copied())
    }
}
