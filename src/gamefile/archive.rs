//! A page saved as a single file (MHTML): a MIME message whose first part is the page.

use quoted_printable::ParseMode;

use super::{Error, page, text};
use crate::shapeshifter::Game;

pub(super) fn is_archive(text: &str) -> bool {
    Part::of(text).header("MIME-Version").is_some()
}

pub(super) fn read(text: &str) -> Result<Game, Error> {
    let message = Part::of(text);
    let kind = message.header("Content-Type").unwrap_or_default();
    let html = if kind.starts_with("multipart/") {
        message.first_part()?.content()?
    } else {
        message.content()?
    };
    // Decoding joins lines, so the page's numbers are not the file's.
    page::read(&html).map_err(|error| Error::new(format_args!("in the archived page, {error}")))
}

/// A message, or one of its parts.
struct Part<'a> {
    headers: &'a str,
    body: &'a str,
}

impl<'a> Part<'a> {
    fn of(text: &'a str) -> Self {
        let (headers, body) = text.split_once("\n\n").unwrap_or((text, ""));
        Self { headers, body }
    }

    /// The first line of a header's value, in lower case.
    fn header(&self, name: &str) -> Option<String> {
        let mut headers = self.headers.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = headers.find(|(found, _)| found.eq_ignore_ascii_case(name))?;
        Some(value.trim().to_ascii_lowercase())
    }

    /// The later parts are images, style sheets and frames, and are never looked at.
    fn first_part(&self) -> Result<Self, Error> {
        let delimiter = self.body.lines().find(|line| line.starts_with("--"));
        let part = delimiter.and_then(|delimiter| self.body.split(delimiter).nth(1));
        part.map(Self::of)
            .ok_or_else(|| Error::new("the archive holds no page"))
    }

    fn content(&self) -> Result<String, Error> {
        match self.header("Content-Transfer-Encoding").as_deref() {
            None | Some("binary" | "8bit" | "7bit") => Ok(self.body.to_owned()),
            Some("quoted-printable") => {
                let bytes = quoted_printable::decode(self.body, ParseMode::Robust);
                text::decode(&bytes.map_err(Error::new)?)
            }
            Some(other) => Err(Error::new(format_args!(
                "the archive's encoding, {other:?}, cannot be read; save the game's page as HTML"
            ))),
        }
    }
}
