//! From bytes to text. Everything that matters in a game is ASCII, so the many encodings that
//! extend ASCII need not be told apart.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Error, MAX_BYTES};

/// Byte-order marks, zero-width spaces and the end-of-file mark of DOS.
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{1a}'];

/// The text of a file, with every line ending in `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::new(format_args!(
            "the file is larger than {} MiB",
            MAX_BYTES >> 20
        )));
    }
    // Without a byte-order mark, the zeros around the first character give a wide encoding away.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [_, 0, 0, 0, ..] => utf_32(bytes, u32::from_le_bytes).into(),
        [0, 0, _, _, ..] => utf_32(bytes, u32::from_be_bytes).into(),
        [0xff, 0xfe, ..] | [_, 0, ..] => UTF_16LE.decode(bytes).0,
        [0xfe, 0xff, ..] | [0, _, ..] => UTF_16BE.decode(bytes).0,
        _ => str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Into::into),
    };
    let text = text
        .trim_end_matches('\0')
        .replace(INVISIBLE, "")
        .replace('\u{a0}', " ");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf_32(bytes: &[u8], code_point: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter();
    units
        .map(|&unit| char::from_u32(code_point(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}
