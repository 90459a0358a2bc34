//! A board as lines of `0` and `1`. Both directions take eight lights at a time.

use std::fmt;

use super::bits::WORD;
use super::error::{Cause, Error};
use super::{Board, Size};

const EIGHT_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);

/// The lights of eight digits, if that is what these bytes are.
fn pack(bytes: [u8; 8]) -> Option<u64> {
    let digits = u64::from_le_bytes(bytes) ^ EIGHT_ZEROS;
    // The product moves the low bit of byte i to bit 56 + i.
    (digits & !LOW_BITS == 0).then(|| digits.wrapping_mul(0x0102_0408_1020_4080) >> 56)
}

fn unpack(lights: u8) -> [u8; 8] {
    // Byte i keeps bit i of its own copy, and the sum carries that to the top of the byte.
    let spread = (u64::from(lights) * LOW_BITS) & 0x8040_2010_0804_0201;
    ((spread + 0x7f * LOW_BITS) >> 7 & LOW_BITS | EIGHT_ZEROS).to_le_bytes()
}

/// What other programs put around digits, apart from the delimiters of a table's cells.
pub(super) fn is_padding(character: char) -> bool {
    character.is_whitespace() || "|\"'\u{feff}\u{200b}\u{1a}".contains(character)
}

/// The text after any `.0` or `.000e+00` that makes a float of a digit.
fn after_float_suffix(text: &str) -> &str {
    if !text.starts_with(['.', 'e', 'E']) {
        return text;
    }
    let rest = [".0", "e+0", "E+0"].iter().fold(text, |rest, part| {
        rest.strip_prefix(part)
            .map_or(rest, |zeros| zeros.trim_start_matches('0'))
    });
    if rest.starts_with(['1', '.']) {
        text
    } else {
        rest
    }
}

/// The text after a comment. It needs a space, to tell it from a spreadsheet's `#N/A`.
pub(super) fn after_comment(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('#')?;
    let is_comment = rest.chars().next().is_none_or(char::is_whitespace);
    is_comment.then(|| rest.trim_start_matches(|next| next != '\n' && next != '\r'))
}

/// The rows read so far.
#[derive(Default)]
struct Reader {
    words: Vec<u64>,
    /// Of the finished rows.
    size: Option<Size>,
    /// That of the first row.
    indent: usize,
    row: Row,
}

/// The unfinished row. Its commas, semicolons and tabs are counted so that a table with an empty
/// cell is not mistaken for a narrower board.
#[derive(Default)]
struct Row {
    lights: usize,
    delimiters: usize,
    /// The delimiters before the first light.
    indent: usize,
    /// The delimiters between the first light and the last.
    between: usize,
}

impl Reader {
    /// Appends up to eight lights to the unfinished row.
    fn push(&mut self, lights: u64, count: usize) {
        let row = &mut self.row;
        let used = row.lights % WORD;
        match self.words.last_mut() {
            Some(word) if used > 0 => *word |= lights << used,
            _ => self.words.push(lights),
        }
        if used + count > WORD {
            self.words.push(lights >> (WORD - used));
        }
        if row.lights == 0 {
            row.indent = row.delimiters;
        }
        row.between = row.delimiters - row.indent;
        row.lights += count;
    }

    /// Reads one line, and returns the text after it.
    fn read_line<'a>(&mut self, line: &'a str) -> Result<&'a str, Cause> {
        let mut rest = line;
        loop {
            while let Some(lights) = rest.as_bytes().first_chunk().copied().and_then(pack) {
                self.push(lights, 8);
                rest = &rest[8..];
            }
            let mut characters = rest.chars();
            let (next, after) = (characters.next(), characters.as_str());
            rest = match next {
                Some(digit @ ('0' | '1')) => {
                    self.push(u64::from(digit == '1'), 1);
                    after_float_suffix(after)
                }
                Some(',' | ';' | '\t') => {
                    self.row.delimiters += 1;
                    after
                }
                None | Some('\n') => return Ok(after),
                Some('\r') => return Ok(after.strip_prefix('\n').unwrap_or(after)),
                Some(other) if is_padding(other) => after,
                Some(found) => after_comment(rest).ok_or_else(|| {
                    let column = line[..line.len() - rest.len()].chars().count() + 1;
                    Cause::NotALight { column, found }
                })?,
            };
        }
    }

    fn end_row(&mut self) -> Result<(), Cause> {
        let row = std::mem::take(&mut self.row);
        if row.lights == 0 {
            return Ok(());
        }
        if self.size.is_none() {
            self.indent = row.indent;
        }
        if row.indent != self.indent || (row.between != 0 && row.between != row.lights - 1) {
            return Err(Cause::BadCell);
        }
        let (rows, expected) = self.size.map_or((0, row.lights), Into::into);
        if row.lights != expected {
            return Err(Cause::Ragged {
                expected,
                found: row.lights,
            });
        }
        self.size = Some(Size::checked(rows + 1, expected)?);
        Ok(())
    }
}

/// Reads lines of digits.
pub(super) fn read_digits(mut text: &str) -> Result<Board, Error> {
    let mut reader = Reader::default();
    let mut line = 0;
    while !text.is_empty() {
        line += 1;
        text = reader
            .read_line(text)
            .map_err(|cause| cause.at_line(line))?;
        reader.end_row().map_err(|cause| cause.at_line(line))?;
    }
    Ok(Board::from_words(
        reader.size.ok_or(Cause::Empty)?,
        reader.words,
    ))
}

impl Board {
    /// The digits of one row.
    fn row_text(&self, row: usize) -> String {
        let bytes = self.row(row).iter().flat_map(|word| word.to_le_bytes());
        let eights: Vec<_> = bytes
            .take(self.size().cols().div_ceil(8))
            .map(unpack)
            .collect();
        let mut digits = eights.into_flattened();
        digits.truncate(self.size().cols());
        String::from_utf8(digits).expect("digits are ASCII")
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.size().rows()).try_for_each(|row| writeln!(f, "{}", self.row_text(row)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..self.size().rows()).map(|row| self.row_text(row)))
            .finish()
    }
}

/// A board is a sequence of strings, one for each row.
#[cfg(feature = "serde")]
impl serde::Serialize for Board {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.size().rows()).map(|row| self.row_text(row)))
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Board {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<String>::deserialize(deserializer)?;
        let board = read_digits(&rows.join("\n")).map_err(serde::de::Error::custom)?;
        if board.size().rows() == rows.len() {
            Ok(board)
        } else {
            Err(serde::de::Error::custom(
                "each string must hold one row of lights",
            ))
        }
    }
}
