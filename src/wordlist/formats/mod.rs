//! The formats that say what they are, each with its parser.

mod anki;
pub(super) mod csv;
mod markdown;
mod markup;
mod terms;
mod tree;
mod workbook;

use encoding_rs::Encoding;

use super::{Column, Drafts, Error, Format, Notes, Options, Setting, at_most, quote};
use super::{MAX_CLUE_CHARS, MAX_FIELDS, MAX_LINES};
use crate::text::{decode, line_at};

pub(super) fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Drafts {
    use Format::*;
    let mut options = options.clone();
    match options.separator.as_deref() {
        Some("") => return Err(Error::new("the separator is empty")),
        Some("tab" | "\\t") => options.separator = Some("\t".into()),
        _ => {}
    }
    if options.columns.iter().any(|it| !it.contains(&Column::Word)) {
        return Err(Error::new("one of the columns must be word"));
    }
    // Inside a format, the option that names it has nothing more to say.
    let is_layout = |format| matches!(format, Lines | Words | Points | Clues | Pairs | Table);
    let given = options.format.take_if(|format| !is_layout(*format));
    if bytes.starts_with(b"PK\x03\x04") || matches!(given, Some(Xlsx | Ods)) {
        // A sheet is read as the CSV file of it would be.
        options.file_name = Some("sheet.csv".into());
        return workbook::read(bytes, &options, notes);
    } else if options.sheet.is_some() {
        return Err(Error::new("this is text, and only a workbook has sheets"));
    }
    let (text, options) = (&text(bytes, &options, notes)?, &options);
    let format = match given {
        Some(format) => format,
        None if options.format.is_some() || options.separator.is_some() => Table,
        None if terms::is_meant(text) => Terms,
        None if tree::is_json(text) => Json,
        None if markup::is_xml(text) => Moodle,
        None if anki::has_headers(text) => Anki,
        None if csv::is_headed_table(text) => Table,
        None if anki::is_old_export(text) => Anki,
        None if tree::is_yaml(text, options) => Yaml,
        None if markdown::is_meant(text, options) => Markdown,
        None => Table,
    };
    let mut drafts = match format {
        Terms => terms::read(text),
        Json => tree::read(tree::json(text)?, options, notes),
        Yaml => tree::read(tree::yaml(text)?, options, notes),
        Markdown => markdown::read(text, options, notes),
        Anki => anki::read(text, options, notes),
        Moodle => markup::moodle_glossary(text, notes),
        _ => return csv::read(text, options, notes),
    }?;
    notes.reading.format = format;
    // A glossary's definition may run on for a page. The sentences that fit are kept.
    for draft in &mut drafts {
        if let Some((limit, _)) = draft.clue.char_indices().nth(MAX_CLUE_CHARS) {
            let stop = draft.clue[..limit].rfind(". ");
            draft.clue.truncate(stop.map_or(limit, |stop| stop + 1));
            notes.warn(draft.said("shortened the clue of", "to fit"));
        }
    }
    Ok(drafts)
}

/// The text of a file that should be text.
pub(super) fn text(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<String, Error> {
    let begins = |mark: &[u8]| bytes[..mark.len().min(bytes.len())].eq_ignore_ascii_case(mark);
    match bytes {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(foreign("an old or protected Office file")),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => Err(foreign("a picture")),
        _ if begins(b"PK\x03\x04") => Err(foreign("a ZIP archive")),
        _ if begins(b"%PDF-") => Err(foreign("a PDF")),
        _ if begins(b"{\\rtf") => Err(foreign("rich text (RTF)")),
        _ if begins(b"<!doctype html") || begins(b"<html") => Err(foreign("a web page")),
        _ => Ok(()),
    }?;
    let named = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::new(format!("no encoding is called {}", quote(label))))
    };
    let given = options.encoding.as_deref().map(named).transpose()?;
    let decoded = decode(bytes, given);
    let (text, name) = (decoded.plain(), decoded.encoding);
    if let Some(offset) = text.find('\0') {
        let cause = "holds a zero byte; save the list as UTF-8 text";
        // Most zeros are the high bytes of ASCII characters.
        let low_first = bytes.iter().position(|&byte| byte == 0).unwrap_or(0) % 2 == 1;
        let order = if low_first { "utf-16le" } else { "utf-16be" };
        let error = Error::at(line_at(&text, offset), cause);
        return Err(error.advise("if it is UTF-16", Setting::Encoding, order));
    } else if let Some(line) = decoded.damaged_line() {
        let error = Error::at(line, format!("not valid {name}; repair the line"));
        return Err(error.advise("if the file has another encoding", Setting::Encoding, ""));
    } else if given.is_none() && !name.starts_with("UTF") {
        let mut words = text.split([' ', '\n', '\t', ',', ';']);
        let sample = quote(words.find(|word| !word.is_ascii()).unwrap_or_default());
        let guess = Error::new(format!("read as {name}, which gives {sample}"));
        notes.warn(guess.advise("if that is wrong", Setting::Encoding, ""));
    }
    notes.reading.encoding = Some(name);
    Ok(text)
}

/// Refuses a text that has too many lines, or too many of the marks that part its fields.
fn check_length(text: &str, marks: &[char]) -> Result<(), Error> {
    at_most(text.lines().count(), MAX_LINES, "lines")?;
    at_most(text.matches(marks).count(), MAX_FIELDS, "fields")
}

fn foreign(kind: &str) -> Error {
    let advice = "save the list as UTF-8 text, CSV or xlsx";
    Error::new(format!("this is {kind}; {advice}"))
}
