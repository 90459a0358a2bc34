//! The text of a file that should be text.

use encoding_rs::Encoding;

use super::message::quote;
use super::{Error, MAX_FIELDS, MAX_LINES, Notes, Options, Setting};
use crate::text::{decode, line_at};

/// How files begin that are mistaken for word lists, and what they are.
const FOREIGN_FILES: [(&[u8], &str); 8] = [
    (b"\xd0\xcf\x11\xe0", "an old or protected Office file"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"%PDF-", "a PDF"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"<!doctype html", "a web page"),
    (b"<html", "a web page"),
];

pub(super) fn text(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<String, Error> {
    let begins = |mark: &[u8]| bytes[..mark.len().min(bytes.len())].eq_ignore_ascii_case(mark);
    if let Some((_, kind)) = FOREIGN_FILES.iter().find(|(mark, _)| begins(mark)) {
        return Err(foreign(kind));
    }
    let named = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::new(format!("no encoding is called {}", quote(label))))
    };
    let given = options.encoding.as_deref().map(named).transpose()?;
    let decoded = decode(bytes, given);
    let (text, name) = (decoded.plain(), decoded.encoding);
    if let Some(offset) = text.find('\0') {
        let cause = "holds a zero byte, so this is not a text file";
        return Err(Error::at(line_at(&text, offset), cause));
    }
    if let Some(line) = decoded.damaged_line() {
        let error = Error::at(line, format!("not valid {name}; repair the line"));
        return Err(error.advise(
            "if the whole file is in another encoding",
            Setting::Encoding,
            "",
        ));
    }
    if given.is_none() && !name.starts_with("UTF") {
        let mut words = text.split([' ', '\n', '\t', ',', ';']);
        let sample = quote(words.find(|word| !word.is_ascii()).unwrap_or_default());
        let guess = Error::new(format!("read as {name}, which gives {sample}"));
        notes.warn(guess.advise("if that is wrong", Setting::Encoding, ""));
    }
    notes.reading.encoding = Some(name);
    Ok(text)
}

/// Refuses a text that has too many lines, or too many of the marks that part its fields.
pub(super) fn check_length(text: &str, marks: &[char]) -> Result<(), Error> {
    if text.lines().nth(MAX_LINES).is_some() {
        let cause = format!("the file has more than {MAX_LINES} lines");
        return Err(Error::new(cause));
    }
    let excess = text.matches(marks).nth(MAX_FIELDS);
    excess.map_or(Ok(()), |_| Err(Error::too_many_fields()))
}

pub(super) fn foreign(kind: &str) -> Error {
    Error::new(format!(
        "this is {kind}; save the list as UTF-8 text, CSV or xlsx"
    ))
}
