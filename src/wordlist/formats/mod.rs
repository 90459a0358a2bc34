//! The formats that say what they are, each with its parser.

mod anki;
mod archive;
pub(super) mod csv;
mod document;
mod moodle;
mod terms;
mod tree;
mod workbook;
mod xml;

use encoding_rs::Encoding;

use super::shape::without_colours;
use super::{Column, Drafts, Error, Format, Notes, Options, Row, Setting, at_most, guess};
use super::{MAX_CLUE_CHARS, MAX_FIELDS, MAX_LINES, quote, sense};
use crate::text::{decode, line_at};
use Format::*;
use archive::Archive;
use document::{Outline, markdown};

type Sign = fn(&str, &Options) -> bool;

/// The signs by which a text names its format. The first that is found decides.
const NAMED: [(Format, Sign); 8] = [
    (Table, |_, it| it.format.is_some() || it.separator.is_some()),
    (Terms, |text, _| terms::is_meant(text)),
    (Json, |text, _| tree::is_json(text)),
    (Moodle, |text, _| moodle::is_meant(text)),
    (Anki, |text, _| anki::has_headers(text)),
    (Table, |text, _| has_tabbed_header(text)),
    (Anki, |text, _| anki::is_cloze(text)),
    (Markdown, markdown::is_meant),
];

/// The signs that only suggest one. Each is tried, and then plain text, until one makes sense.
const SUGGESTED: [(Format, Sign); 4] = [
    (Anki, |text, _| anki::has_markup(text)),
    (Yaml, tree::may_be_yaml),
    (Markdown, markdown::has_markup),
    (Table, |_, _| true),
];

/// The drafts of the first reading that makes sense, or what was wrong with the first of all.
pub(super) fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Drafts {
    let mut options = options.clone();
    match options.separator.as_deref() {
        Some("") => return Err(Error::new("the separator is empty")),
        Some("tab" | "\\t") => options.separator = Some("\t".into()),
        _ => {}
    }
    if options.columns.iter().any(|it| !it.contains(&Column::Word)) {
        return Err(Error::new("one of the columns must be word"));
    }
    let is_told = options.columns.is_some() || options.format.is_some_and(|it| it != Table);
    let checked = |drafts: Drafts, notes: &mut Notes| sense::review(drafts?, is_told, notes);
    // Inside a format, the option that names it has nothing more to say.
    let is_layout = |format| matches!(format, Lines | Words | Points | Clues | Pairs | Table);
    let given = options.format.take_if(|format| !is_layout(*format));
    if bytes.starts_with(b"PK\x03\x04") || matches!(given, Some(Xlsx | Ods | Docx)) {
        return checked(read_archive(bytes, options, notes), notes);
    } else if options.sheet.is_some() {
        return Err(Error::new("this is text, and only a workbook has sheets"));
    }
    let text = &text(bytes, &options, notes)?;
    let shown = |&(format, sign): &(Format, Sign)| sign(text, &options).then_some(format);
    let named = given.or_else(|| NAMED.iter().find_map(shown));
    let suggested = SUGGESTED.iter().filter(|_| named.is_none());
    let (before, mut failure) = (notes.clone(), None);
    for format in named.into_iter().chain(suggested.filter_map(shown)) {
        let drafts = checked(read_text(text, format, &options, notes), notes);
        let Err(fault) = drafts else { return drafts };
        let columns = std::mem::replace(notes, before.clone()).columns;
        failure.get_or_insert(Error { columns, ..fault });
    }
    Err(failure.expect("plain text is always tried"))
}

fn read_archive(bytes: &[u8], mut options: Options, notes: &mut Notes) -> Drafts {
    let mut archive = Archive::open(bytes)?;
    let main = archive.linked("", "officeDocument")?;
    if main.starts_with("word/") {
        let outline = Outline::of_docx(&mut archive, &main)?;
        return parsed(document::read(outline, Docx, &options, notes), Docx, notes);
    }
    // A sheet is read as the CSV file of it would be.
    options.file_name = Some("sheet.csv".into());
    workbook::read(bytes, archive, &options, notes)
}

fn read_text(text: &str, format: Format, options: &Options, notes: &mut Notes) -> Drafts {
    let drafts = match format {
        Terms => terms::read(text),
        Json => tree::read(tree::json(text)?, options, notes),
        Yaml => tree::read(tree::yaml(text)?, options, notes),
        Markdown => document::read(Outline::of_markdown(text)?, format, options, notes),
        Anki => anki::read(text, options, notes),
        Moodle => moodle::read(text, options, notes),
        _ => return read_plain(text, options.clone(), notes),
    };
    parsed(drafts, format, notes)
}

/// A glossary's definition may run on for a page. The sentences that fit are kept.
fn parsed(mut drafts: Drafts, format: Format, notes: &mut Notes) -> Drafts {
    notes.reading.format = format;
    for draft in drafts.iter_mut().flatten() {
        if let Some((limit, _)) = draft.clue.char_indices().nth(MAX_CLUE_CHARS) {
            let stop = draft.clue[..limit].rfind(". ");
            draft.clue.truncate(stop.map_or(limit, |stop| stop + 1));
            notes.warn(draft.said("shortened the clue of", "to fit"));
        }
    }
    drafts
}

fn read_plain(text: &str, mut options: Options, notes: &mut Notes) -> Drafts {
    check_length(text, &csv::SEPARATORS)?;
    let mut lines = csv::records(text, &csv::SEPARATORS);
    lines.retain(|line| line.filled() > 0);
    // This line tells Excel the separator.
    let first = lines.first().map_or("", |line| line.text(0));
    if let Some(declared) = regex!(r#"^"?sep=(.)"#).captures(first) {
        options.separator.get_or_insert(declared[1].to_owned());
        lines.remove(0);
    } else if options.format.is_none() && has_tabbed_header(text) {
        options.separator.get_or_insert("\t".to_owned());
    }
    // A spreadsheet that opened a CSV file as one column saves each line in quotes.
    let wrapped = regex!(r#"^"[^",;]*[,;]([^" ][^"]*)?"$"#);
    if lines.iter().all(|line| wrapped.is_match(line.text(0))) {
        (lines.iter_mut()).for_each(|line| line.cells[0].raw.retain(|c| c != '"'));
    }
    guess::read_lines(lines, &options, notes)
}

/// Whether a tab-separated header stands at the top, as in what [`csv::write`] gives.
fn has_tabbed_header(text: &str) -> bool {
    let is_tabbed = |line: &&str| line.len() < 1000 && line.contains('\t');
    let top = text.lines().take(3).filter(is_tabbed);
    let top = Vec::from_iter(top.map(|line| Row::of(0, line.split('\t'))));
    guess::has_header(&top)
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
    Ok(without_colours(&text).into_owned())
}

/// Refuses a text that has too many lines, or too many of the marks that part its fields.
fn check_length(text: &str, marks: &[char]) -> Result<(), Error> {
    at_most(text.lines().count(), MAX_LINES, "lines")?;
    let is_mark = |&byte: &u8| marks.contains(&byte.into());
    at_most(text.bytes().filter(is_mark).count(), MAX_FIELDS, "fields")
}

fn foreign(kind: &str) -> Error {
    let advice = "save the list as UTF-8 text, CSV, xlsx or docx";
    Error::new(format!("this is {kind}; {advice}"))
}
