//! From bytes to text, for every reader.
//!
//! `chardetng` detects the encoding and `encoding_rs` decodes it. Neither knows UTF-32, UTF-16
//! without a byte-order mark, or UTF-8 with a bad byte in it, so those three are told here.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector has made up its mind long before this, and it is slow.
const DETECTOR_BYTES: usize = 1 << 16;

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
    let code_point = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=127, 0, 0, 0, ..] => u32::from_le_bytes,
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=127, ..] => u32::from_be_bytes,
        _ => {
            let encoding = given.or_else(|| utf_16(bytes));
            let (text, used, damaged) = encoding.unwrap_or_else(|| detect(bytes)).decode(bytes);
            return Decoded {
                text,
                encoding: used.name(),
                damaged,
            };
        }
    };
    let units = bytes.as_chunks().0.iter().map(|&unit| code_point(unit));
    let text: String = units
        .skip_while(|&unit| unit == 0xfeff)
        .map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    Decoded {
        damaged: text.contains(char::REPLACEMENT_CHARACTER),
        text: text.into(),
        encoding: "UTF-32",
    }
}

/// A decoder for text that is read as it arrives, and so must be Unicode, from its first bytes.
#[cfg(feature = "cli")]
pub(crate) fn stream_decoder(start: &[u8]) -> encoding_rs::Decoder {
    utf_16(start).unwrap_or(UTF_8).new_decoder()
}

/// The number, from 1, of the line that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

/// In UTF-16 of any script, white space has a zero byte beside it; so has an ASCII first letter.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let order = |unit: &[u8; 2], fits: fn(&u8) -> bool| match unit {
        [byte, 0] if fits(byte) => Some(UTF_16LE),
        [0, byte] if fits(byte) => Some(UTF_16BE),
        _ => None,
    };
    let start = &bytes[..bytes.len().min(DETECTOR_BYTES)];
    let count = |byte: u8| start.iter().filter(|&&other| other == byte).count();
    // A stray zero byte in UTF-8 leaves the other line ends without one.
    if count(0) < count(b'\n') && str::from_utf8(start).is_ok() {
        return None;
    }
    // Zeros at the end may be padding.
    let units = start[..start.iter().rposition(|&byte| byte != 0)?]
        .as_chunks()
        .0;
    let space = units
        .iter()
        .find_map(|unit| order(unit, u8::is_ascii_whitespace));
    space.or_else(|| order(units.first()?, u8::is_ascii_graphic))
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let (valid, rest) = bytes.split_at(Encoding::utf8_valid_up_to(bytes));
    // A legacy encoding may pass for UTF-8 in one word, but not from line to line.
    let mut beyond_ascii = valid
        .split(|&byte| byte == b'\n')
        .filter(|line| !line.is_ascii());
    if rest.is_empty() || beyond_ascii.nth(1).is_some() {
        return UTF_8;
    }
    let sample = &bytes[..bytes.len().min(valid.len() + DETECTOR_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}
