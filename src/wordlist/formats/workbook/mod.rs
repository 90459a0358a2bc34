//! Spreadsheets: xlsx and ods.

mod ods;
mod xlsx;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::wordlist::entry::Drafts;
use crate::wordlist::guess::{self, Line};
use crate::wordlist::message::quote;
use crate::wordlist::row::{Cell, Row};
use crate::wordlist::{Error, Format, MAX_FIELDS, MAX_UNPACKED_BYTES, Notes, Options, Setting};

const MAX_SHEETS: usize = 100;

pub(super) fn is_meant(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(super) fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Drafts {
    let mut collector = Collector::default();
    let format = unpack(bytes, &mut collector)?;
    let mut rows = choose_sheet(collector.sheets, options, notes)?;
    let is_lone = |row: &Row| row.filled() == 1 && row.width() == rows[0].width();
    let drafts = if options.columns.is_none() && rows.iter().all(is_lone) {
        // One column may hold pasted lines, with clues of their own.
        let lines: Vec<Line> = rows
            .iter()
            .map(|row| Line::new(row.line, row.first_text()))
            .collect();
        guess::read_lines(guess::content(&lines, options, notes), options, notes)
    } else {
        rows.retain(|row| row.filled() > 1 || !row.first_text().starts_with("# "));
        guess::read_rows(rows, false, options, notes)
    };
    notes.reading.format = format;
    drafts
}

fn unpack(bytes: &[u8], collector: &mut Collector) -> Result<Format, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = MAX_UNPACKED_BYTES as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        // The declared size refuses an honest giant at once, and unpacking catches the others.
        let size = match part.size() > room {
            true => part.size(),
            false => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?,
        };
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    if archive.index_for_name("xl/workbook.xml").is_some() {
        xlsx::collect(bytes, collector)?;
        return Ok(Format::Xlsx);
    }
    let content = archive.by_name("content.xml").ok().map(io::read_to_string);
    match content.transpose().map_err(damaged)? {
        Some(content) if content.contains("<office:spreadsheet") => {
            ods::collect(&content, collector).map(|()| Format::Ods)
        }
        _ => Err(Error::new(
            "this is a ZIP archive or a document, but no xlsx or ods workbook; save the list as text or CSV",
        )),
    }
}

/// The rows of the sheet that was asked for, or else of the one most like a list.
fn choose_sheet(
    sheets: Vec<Sheet>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Row>, Error> {
    let wanted = options.sheet.as_deref().map(str::to_lowercase);
    let is_named = |sheet: &Sheet| wanted == Some(sheet.name.to_lowercase());
    let has_name = sheets.iter().any(is_named);
    let mut tables: Vec<(Sheet, Vec<Row>)> = Vec::new();
    for (mut sheet, number) in sheets.into_iter().zip(1..) {
        let is_wanted = match &wanted {
            Some(_) if has_name => is_named(&sheet),
            Some(name) => name.parse() == Ok(number),
            None => !sheet.hidden && !sheet.rows.is_empty(),
        };
        if is_wanted {
            let rows = sheet.rows.split_off(&options.skip.unwrap_or(0)).into_iter();
            tables.push((
                sheet,
                rows.map(|(index, cells)| Row::new(index + 1, cells))
                    .collect(),
            ));
        }
    }
    // The first sheet with a header is the list. Failing that, notes are shorter than their list.
    let merit = |rows: &[Row]| {
        if guess::has_header(rows) {
            usize::MAX
        } else {
            rows.len()
        }
    };
    let Some(best) = (0..tables.len())
        .rev()
        .max_by_key(|&index| merit(&tables[index].1))
    else {
        let missing =
            |name: &String| Error::new(format!("the workbook has no sheet {}", quote(name)));
        return options
            .sheet
            .as_ref()
            .map_or(Ok(Vec::new()), |name| Err(missing(name)));
    };
    let (sheet, rows) = tables.remove(best);
    let others: Vec<String> = tables.iter().map(|(other, _)| quote(&other.name)).collect();
    if !others.is_empty() {
        let choice = format!(
            "read the sheet {} and left out {}",
            quote(&sheet.name),
            others.join(", ")
        );
        notes.warn(Error::new(choice).advise("for another", Setting::Sheet, ""));
    }
    for (row, text) in sheet.unsure {
        let cause = format!(
            "read a cell as {}, but the sheet may show it otherwise",
            quote(&text)
        );
        notes.warn_at(row + 1, cause + "; to be sure, type it as text");
    }
    notes.reading.sheet = Some(sheet.name);
    Ok(rows)
}

fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string().replace(char::is_control, " ");
    Error::new(format!("the workbook cannot be read: {cause}"))
}

fn too_large() -> Error {
    Error::new(format!(
        "the workbook unpacks to more than {} MiB",
        MAX_UNPACKED_BYTES >> 20
    ))
}

#[derive(Default)]
struct Sheet {
    name: String,
    hidden: bool,
    /// The rows that hold something, by their number from 0.
    rows: BTreeMap<usize, Vec<Cell>>,
    /// The row and text of each cell whose look depends on the computer that shows it.
    unsure: Vec<(usize, String)>,
}

/// Collects the cells of a workbook, and refuses it as soon as they pass a limit.
#[derive(Default)]
struct Collector {
    sheets: Vec<Sheet>,
    cells: usize,
    text_bytes: usize,
}

impl Collector {
    fn begin(&mut self, name: &str, hidden: bool) -> Result<(), Error> {
        if self.sheets.len() == MAX_SHEETS {
            return Err(Error::new(format!(
                "the workbook has more than {MAX_SHEETS} sheets"
            )));
        }
        self.sheets.push(Sheet {
            name: name.to_owned(),
            hidden,
            ..Sheet::default()
        });
        Ok(())
    }

    fn add(&mut self, row: usize, column: usize, cell: &Cell) -> Result<(), Error> {
        self.text_bytes += cell.text().len();
        if self.text_bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        let Some(sheet) = self.sheets.last_mut().filter(|_| !cell.is_blank()) else {
            return Ok(());
        };
        let cells = sheet.rows.entry(row).or_default();
        self.cells += (column + 1).saturating_sub(cells.len());
        if self.cells > MAX_FIELDS {
            return Err(Error::too_many_fields());
        }
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell.clone();
        Ok(())
    }
}
