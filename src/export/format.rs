//! The file formats.

use std::str::FromStr;

use super::error::{Error, choose};

/// A file format. It parses from its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A worksheet and its key, to print.
    Pdf,
    /// One picture of the worksheet, or of the key.
    Svg,
    /// A page that needs no other file, to solve in a browser.
    Html,
    /// The open format of crossword programs.
    Ipuz,
    /// The older format of Across Lite, for grids in Latin letters.
    Puz,
    /// A worksheet and its key in UTF-8, for a font of fixed width.
    Text,
}

impl Format {
    const EACH: [Self; 6] = [
        Self::Pdf,
        Self::Svg,
        Self::Html,
        Self::Ipuz,
        Self::Puz,
        Self::Text,
    ];

    /// Every format.
    pub const ALL: &[Self] = &Self::EACH;

    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Html => "html",
            Self::Ipuz => "ipuz",
            Self::Puz => "puz",
            Self::Text => "txt",
        }
    }

    /// The value for a `Content-Type` header.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Svg => "image/svg+xml",
            Self::Html => "text/html; charset=utf-8",
            Self::Ipuz => "application/x-ipuz",
            Self::Puz => "application/x-crossword",
            Self::Text => "text/plain; charset=utf-8",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self, Error> {
        if extension.eq_ignore_ascii_case("htm") {
            return Ok(Self::Html);
        }
        choose(
            extension,
            Self::EACH.map(|format| (format.extension(), format)),
        )
    }
}
