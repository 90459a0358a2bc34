//! The notes that Anki exports as plain text, with headers such as `#separator:tab` above them.

use super::csv::records;
use super::markup::html_text;
use crate::wordlist::entry::Drafts;
use crate::wordlist::row::{Cell, Row};
use crate::wordlist::shape::share;
use crate::wordlist::{Error, Format, Notes, Options, guess, source};

const CLOZE: &str = "{{c1::";

/// The headers, as keys in small letters and their values.
fn headers(text: &str) -> impl Iterator<Item = (String, &str)> {
    let lines = text
        .trim_start()
        .lines()
        .map_while(|line| line.strip_prefix('#'));
    lines
        .filter_map(|line| line.split_once(':'))
        .map(|(key, value)| (key.trim().to_lowercase(), value))
}

pub fn has_headers(text: &str) -> bool {
    headers(text).any(|(key, _)| matches!(&*key, "separator" | "html" | "columns" | "tags column"))
}

/// Before it wrote headers, Anki could be told only by its markup.
pub fn is_old_export(text: &str) -> bool {
    let marks = ["<br>", "<br />", "</div>", "&nbsp;", "[sound:", CLOZE];
    marks.iter().any(|mark| text.contains(mark))
        && share(text.lines(), |line| line.contains('\t')) > 0.5
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    let header = |name: &str| {
        headers(text)
            .find(|(key, _)| key == name)
            .map(|(_, value)| value)
    };
    let separator = match header("separator")
        .map(str::to_lowercase)
        .as_deref()
        .map(|name| name.trim_end_matches(['\t', ' ']))
    {
        Some("comma" | ",") => ',',
        Some("semicolon" | ";") => ';',
        Some("pipe" | "|") => '|',
        Some("colon" | ":") => ':',
        Some("space") => ' ',
        None => ['\t', ';', ',', '|']
            .into_iter()
            .find(|&usual| text.contains(usual))
            .unwrap_or('\t'),
        _ => '\t',
    };
    source::check_length(text, &[separator])?;
    let is_html = header("html").is_none_or(|value| value.trim() != "false");
    // These hold Anki's own bookkeeping, and keep their places so that columns can be counted.
    let unread = ["guid", "notetype", "deck", "tags"].map(|name| {
        header(&format!("{name} column"))?
            .trim()
            .parse::<usize>()
            .ok()
    });
    let plain = || {
        (1..)
            .zip(text.lines())
            .map(|(line, text)| Row::of(line, text.split(separator)))
            .collect()
    };
    let mut rows: Vec<Row> = records(text, separator as u8).unwrap_or_else(plain);
    rows.retain(|row| {
        row.line > options.skip.unwrap_or(0)
            && (!row.text(0).starts_with('#') || unread[0] == Some(1) && row.filled() > 3)
    });
    let is_cloze = |row: &mut Row| row.texts().any(|text| text.contains(CLOZE));
    let clozes: Vec<Row> = rows.extract_if(.., is_cloze).collect();
    for row in &mut rows {
        for (cell, column) in row.cells.iter_mut().zip(1..) {
            let text = without_sounds(if unread.contains(&Some(column)) {
                ""
            } else {
                cell.text()
            });
            *cell = Cell::whole(if is_html { html_text(&text) } else { text });
        }
    }
    rows.retain(|row| row.filled() > 0);
    if let Some(cloze) = clozes.first().filter(|_| clozes.len() > rows.len()) {
        let cause = "these are cloze notes, which have no answer and clue of their own; export notes with a front and a back";
        return Err(Error::at(cloze.line, cause));
    }
    for cloze in clozes {
        notes.warn_at(cloze.line, "left out a cloze note".to_owned());
    }
    let names = header("columns").map(|names| Row::of(1, names.split(separator)));
    let headed = names.is_some() || guess::has_header(&rows[..rows.len().min(1)]);
    rows.splice(..0, names);
    let options = Options {
        skip: Some(0),
        format: Some(Format::Table),
        header: options.header.or(Some(headed)),
        ..options.clone()
    };
    guess::read_rows(rows, headed, &options, notes)
}

/// The text without its `[sound:oak.mp3]`.
fn without_sounds(text: &str) -> String {
    let mut pieces = text.split("[sound:");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        text + piece.split_once(']').map_or(piece, |(_, rest)| rest)
    })
}
