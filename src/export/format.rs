//! The file formats.

use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

use super::Error;

/// A file format. It parses from its extension.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Format>)]
#[non_exhaustive]
pub enum Format {
    /// A worksheet and its key, to print.
    Pdf,
    /// One picture of the worksheet, or of the key.
    Svg,
    /// A page that needs no other file, to solve in a browser.
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    /// The open format of crossword programs.
    Ipuz,
    /// The older format of Across Lite, for grids in Latin letters.
    Puz,
    /// A worksheet and its key in UTF-8, for a font of fixed width.
    #[strum(to_string = "txt")]
    Text,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        self.into()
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
