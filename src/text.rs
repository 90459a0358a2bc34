//! From bytes to text, for every reader: `chardetng` detects the encoding, and `encoding_rs` reads
//! the byte-order mark and decodes.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, and learns nothing from ASCII, nor from more than this after it.
const JUDGED_BYTES: usize = 256 << 10;

/// The text of a file, without its byte-order mark.
#[cfg_attr(
    not(feature = "wordlist"),
    expect(dead_code, reason = "a game is ASCII")
)]
pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static str,
    /// Some bytes were not valid, and became U+FFFD.
    damaged: bool,
}

impl Decoded<'_> {
    /// The line of the first byte that was not valid.
    #[cfg(feature = "wordlist")]
    pub fn damaged_line(&self) -> Option<usize> {
        let text = self.damaged.then(|| self.plain())?;
        Some(line_at(&text, text.find(char::REPLACEMENT_CHARACTER)?))
    }

    /// The text with `\n` for every line end, plain spaces for no-break ones, and neither
    /// padding nor the Markdown fence of a pasted answer. Every line keeps its number.
    pub fn plain(&self) -> String {
        let text = self.text.trim_end_matches(['\0', '\u{1a}']);
        let plain = |c| match c {
            '\r' | '\u{c}' | '\u{2028}' | '\u{2029}' => Some('\n'),
            '\u{a0}' => Some(' '),
            '\u{feff}' => None,
            _ => Some(c),
        };
        let mut text: String = text
            .replace("\r\n", "\n")
            .chars()
            .filter_map(plain)
            .collect();
        if text.starts_with("```")
            && let Some(fenced) = text.trim_end().strip_suffix("\n```")
        {
            text.truncate(fenced.len());
            text.drain(..text.find('\n').unwrap_or(0));
        }
        text
    }
}

/// Decodes a file. A byte-order mark overrules the `given` encoding, and that the detector.
pub(crate) fn decode<'a>(bytes: &'a [u8], given: Option<&'static Encoding>) -> Decoded<'a> {
    let encoding = given.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let end = bytes
            .len()
            .min(Encoding::ascii_valid_up_to(bytes) + JUDGED_BYTES);
        detector.feed(&bytes[..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    });
    let (text, used, damaged) = encoding.decode(bytes);
    Decoded {
        text,
        encoding: used.name(),
        damaged,
    }
}

/// The number, from 1, of the line that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}
