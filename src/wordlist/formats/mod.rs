//! The formats that say what they are, each with its parser.

mod anki;
pub(super) mod csv;
mod json;
mod markdown;
mod markup;
mod moodle;
mod terms;
mod tree;
mod workbook;
mod yaml;

use super::entry::Drafts;
use super::guess::{self, Line};
use super::{Error, Format, Notes, Options, source};

pub(super) fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Drafts {
    if options.separator.as_deref() == Some("") {
        return Err(Error::new("the separator is empty"));
    }
    // Inside a format, the option that names it has nothing more to say.
    let inner = Options {
        format: options.format.filter(|&format| is_layout(format)),
        ..options.clone()
    };
    if workbook::is_meant(bytes) || matches!(options.format, Some(Format::Xlsx | Format::Ods)) {
        return workbook::read(bytes, &inner, notes);
    }
    if options.sheet.is_some() {
        return Err(Error::new(
            "only a workbook has sheets, and this is a text file",
        ));
    }
    let text = source::text(bytes, options, notes)?;
    let guessing = options.format.is_none() && options.separator.is_none();
    let format = options
        .format
        .or_else(|| guessing.then(|| recognize(&text, options)).flatten());
    let drafts = match format {
        Some(Format::Terms) => terms::read(&text),
        Some(Format::Json) => tree::read(json::parse(&text)?, &inner, notes),
        Some(Format::Yaml) => tree::read(yaml::parse(&text)?, &inner, notes),
        Some(Format::Markdown) => markdown::read(&text, &inner, notes),
        Some(Format::Anki) => anki::read(&text, &inner, notes),
        Some(Format::Moodle) => moodle::read(&text, notes),
        _ => return read_plain(&text, options, notes),
    };
    notes.reading.format = format.unwrap_or(Format::Table);
    let mut drafts = drafts?;
    if !matches!(format, Some(Format::Terms | Format::Json)) {
        drafts
            .iter_mut()
            .for_each(|draft| markup::shorten(draft, notes));
    }
    Ok(drafts)
}

fn is_layout(format: Format) -> bool {
    use Format::{Clues, Lines, Pairs, Points, Table, Words};
    matches!(format, Lines | Words | Points | Clues | Pairs | Table)
}

fn recognize(text: &str, options: &Options) -> Option<Format> {
    Some(match () {
        _ if terms::is_meant(text) => Format::Terms,
        _ if json::is_meant(text) => Format::Json,
        _ if moodle::is_meant(text) => Format::Moodle,
        _ if anki::has_headers(text) => Format::Anki,
        _ if csv::is_headed_table(text) => return None,
        _ if anki::is_old_export(text) => Format::Anki,
        _ if yaml::is_meant(text, options) => Format::Yaml,
        _ if markdown::is_meant(text, options) => Format::Markdown,
        _ => return None,
    })
}

fn read_plain(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    source::check_length(text, &[',', ';', '\t', '|'])?;
    let mut lines: Vec<Line> = (1..)
        .zip(text.lines())
        .map(|(number, text)| Line::new(number, text))
        .collect();
    let is_tabbed = options.format.is_none() && csv::is_headed_table(text);
    let declared =
        csv::take_declared_separator(&mut lines, options).or(is_tabbed.then(|| "\t".to_owned()));
    let options = &Options {
        separator: options.separator.clone().or(declared),
        ..options.clone()
    };
    let mut lines = guess::content(&lines, options, notes);
    if !csv::unwrap_lines(&mut lines)
        && let Some(rows) = csv::quoted_table(text, &lines, options, notes)
    {
        return guess::read_rows(rows, false, options, notes);
    }
    guess::read_lines(lines, options, notes)
}
