//! From bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Error;
use super::report::{Notes, quote};

/// The detector has made up its mind long before this, and it is slow.
const DETECTOR_BYTES: usize = 1 << 16;

/// The letters beyond ASCII of French, German, Spanish, Portuguese, Italian, Danish and Swedish.
const WESTERN_ALPHABETS: [&str; 7] = [
    "àâçéèêëîïôùûüœ",
    "äöüßé",
    "áéíóúüñ",
    "áàâãçéêíóôõú",
    "àèéìòù",
    "æøåé",
    "åäöé",
];

/// How files begin that are mistaken for word lists, and what they are.
const FOREIGN_FILES: [(&[u8], &str); 8] = [
    (
        b"\xd0\xcf\x11\xe0",
        "an old or password-protected Office file",
    ),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"<?xml", "XML"),
    (b"<!doctype", "a web page"),
    (b"<html", "a web page"),
    (b"\xff\xfe\0\0", "UTF-32 text"),
    (b"\0\0\xfe\xff", "UTF-32 text"),
];

/// The text of a file, with `\n` for every kind of line end, and plain spaces for no-break ones.
pub(super) fn decode(
    bytes: &[u8],
    label: Option<&str>,
    notes: &mut Notes,
) -> Result<String, Error> {
    refuse_foreign(bytes)?;
    let encoding = match label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::new(format!("no encoding is called {}", quote(label))))?,
        None => guess(bytes),
    };
    // A byte-order mark is never wrong, so it wins over the label.
    let (text, encoding, malformed) = encoding.decode(bytes);
    let text = text
        .trim_end_matches(['\0', '\u{1a}'])
        .replace("\r\n", "\n")
        .replace(['\r', '\u{c}', '\u{2028}', '\u{2029}'], "\n")
        .replace('\u{a0}', " ")
        .replace('\u{feff}', "");
    let line_of = |offset: usize| text[..offset].matches('\n').count() + 1;
    if let Some(offset) = text.find('\0') {
        return Err(Error::at(
            line_of(offset),
            "holds a zero byte, so this is not a text file",
        ));
    }
    let name = encoding.name();
    if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        let cause =
            format!("not valid {name}; repair the line, or name the encoding with --encoding");
        return Err(Error::at(line_of(offset), cause));
    }
    if label.is_none() && encoding.output_encoding() != UTF_8 {
        let sample = text
            .split([' ', '\n', '\t', ',', ';'])
            .find(|word| !word.is_ascii());
        let sample = quote(sample.unwrap_or_default());
        notes.warn(format!(
            "read as {name}, which gives {sample}; if that is wrong, use --encoding"
        ));
    }
    notes.reading.encoding = Some(name);
    Ok(text)
}

fn refuse_foreign(bytes: &[u8]) -> Result<(), Error> {
    let begins = |mark: &[u8]| {
        bytes
            .get(..mark.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(mark))
    };
    match FOREIGN_FILES.iter().find(|(mark, _)| begins(mark)) {
        Some((_, kind)) => Err(Error::new(format!(
            "this is {kind}; save the list as UTF-8 text, CSV or xlsx"
        ))),
        None => Ok(()),
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None => unmarked_utf16(bytes).unwrap_or_else(|| {
            if is_meant_as_utf8(bytes) {
                UTF_8
            } else {
                legacy(bytes)
            }
        }),
    }
}

/// In UTF-16 of any script, every line end has a zero byte beside it.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let count = |byte: u8| bytes.iter().filter(|&&other| other == byte).count();
    let zeros = count(0);
    if zeros == 0 || zeros < count(b'\n') && str::from_utf8(bytes).is_ok() {
        return None;
    }
    // Line ends weigh most: the zero byte of an ideograph such as 一 is on the other side.
    let weight = |ascii: u8, zero: u8| match (ascii, zero) {
        (b'\n' | b'\r' | b'\t', 0) => 100,
        (b' '..=b'~', 0) => 1,
        _ => 0,
    };
    let little: usize = bytes
        .chunks_exact(2)
        .map(|unit| weight(unit[0], unit[1]))
        .sum();
    let big: usize = bytes
        .chunks_exact(2)
        .map(|unit| weight(unit[1], unit[0]))
        .sum();
    (little.max(big) > 1).then_some(if little >= big { UTF_16LE } else { UTF_16BE })
}

/// True for damaged UTF-8 too, which a legacy encoding would garble from end to end.
fn is_meant_as_utf8(bytes: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    good >= 2 * bad
}

fn legacy(bytes: &[u8]) -> &'static Encoding {
    let first_high = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    let rest = &bytes[first_high.saturating_sub(DETECTOR_BYTES / 2)..];
    let sample = &rest[..rest.len().min(DETECTOR_BYTES)];
    if is_western(sample) {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == rest.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// Whether Windows-1252 gives the letters of one language. The detector is made for running
/// text, and on a short list it takes `año` for Polish.
fn is_western(bytes: &[u8]) -> bool {
    let text = WINDOWS_1252
        .decode_without_bom_handling(bytes)
        .0
        .to_lowercase();
    let is_special = |c: &char| !c.is_ascii() && !"‘’“”„«»–—…•·€°¿¡\u{a0}".contains(*c);
    let special: Vec<char> = text.chars().filter(is_special).collect();
    let mostly_ascii = special.len()
        < bytes
            .iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .count();
    mostly_ascii
        && WESTERN_ALPHABETS
            .iter()
            .any(|alphabet| special.iter().all(|&c| alphabet.contains(c)))
}
