//! The notes that Anki exports as plain text, with headers such as `#separator:tab` above them.

use std::iter::zip;

use super::csv::records;
use super::markup::html_text;
use crate::wordlist::shape::share;
use crate::wordlist::{Cell, Drafts, Error, Notes, Options, Row, guess};

const CLOZE: &str = "{{c1::";

fn header<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let lines = text.trim_start().lines();
    let headers = lines.map_while(|line| line.strip_prefix('#'));
    let mut pairs = headers.filter_map(|line| line.split_once(':'));
    pairs.find_map(|(key, value)| key.trim().eq_ignore_ascii_case(name).then_some(value))
}

pub fn has_headers(text: &str) -> bool {
    let names = ["separator", "html", "columns", "tags column"];
    names.iter().any(|name| header(text, name).is_some())
}

/// Before it wrote headers, Anki could be told only by its markup.
pub fn is_old_export(text: &str) -> bool {
    let marks = ["<br>", "<br />", "</div>", "&nbsp;", "[sound:", CLOZE];
    let is_tabbed = || share(text.lines(), |line| line.contains('\t')) > 0.5;
    marks.iter().any(|mark| text.contains(mark)) && is_tabbed()
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    let named = header(text, "separator").map(|name| name.trim().to_lowercase());
    let separator = match named.as_deref() {
        Some("comma" | ",") => Some(','),
        Some("semicolon" | ";") => Some(';'),
        Some("pipe" | "|") => Some('|'),
        Some("colon" | ":") => Some(':'),
        Some("space") => Some(' '),
        Some("tab") => None,
        _ => "\t;,|".chars().find(|&usual| text.contains(usual)),
    };
    let separator = separator.unwrap_or('\t');
    super::check_length(text, &[separator])?;
    let is_html = header(text, "html").is_none_or(|value| value.trim() != "false");
    // These hold Anki's own bookkeeping, and keep their places so that columns can be counted.
    let column = |name| header(text, &format!("{name} column"))?.trim().parse().ok();
    let unread = ["guid", "notetype", "deck", "tags"].map(column);
    let split = |(line, text): (usize, &str)| Row::of(line, text.split(separator));
    let plain = || (1..).zip(text.lines()).map(split).collect();
    let mut rows: Vec<Row> = records(text, separator).unwrap_or_else(plain);
    let has_guid = |row: &Row| unread[0] == Some(1) && row.filled() > 3;
    rows.retain(|row| row.line > options.skip.unwrap_or(0));
    rows.retain(|row| !row.text(0).starts_with('#') || has_guid(row));
    let clozes = Vec::from_iter(rows.extract_if(.., |row| row.joined().contains(CLOZE)));
    let cells = rows.iter_mut().flat_map(|row| zip(&mut row.cells, 1..));
    for (cell, column) in cells {
        let text = regex!(r"\[sound:[^\[\]]*\]").replace_all(cell.text(), "");
        *cell = match unread.contains(&Some(column)) {
            true => Cell::default(),
            false if is_html => Cell::whole(html_text(&text)),
            false => Cell::whole(text),
        };
    }
    rows.retain(|row| row.filled() > 0);
    if clozes.len() > rows.len() {
        let cause = "these are cloze notes; export notes that have a front and a back";
        return Err(Error::at(clozes[0].line, cause));
    }
    for cloze in clozes {
        notes.warn(Error::at(cloze.line, "left out a cloze note"));
    }
    let names = header(text, "columns").map(|names| split((1, names)));
    let top = &rows[..rows.len().min(1)];
    let names_sides = top.iter().any(|row| row.joined().starts_with("Front Back"));
    let headed = names.is_some() || names_sides || guess::has_header(top);
    rows.splice(..0, names);
    guess::read_rows(&rows, &options.for_table(headed), notes)
}
