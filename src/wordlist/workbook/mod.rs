//! Spreadsheets: xlsx and ods.

mod ods;
mod xlsx;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::entry::Draft;
use super::report::{Notes, quote};
use super::table::{self, Cell, Row};
use super::text::{self, Line};
use super::{Error, Format, MAX_FIELDS, MAX_UNPACKED_BYTES, Options};

const MAX_SHEETS: usize = 100;

pub(super) fn is_meant(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(super) fn read(
    bytes: &[u8],
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    let mut collector = Collector::default();
    let format = unpack(bytes, &mut collector)?;
    let rows = choose_sheet(collector.sheets, options, notes)?;
    let layout = options
        .format
        .filter(|format| !matches!(format, Format::Xlsx | Format::Ods));
    let drafts = read_rows(
        rows,
        &Options {
            format: layout,
            ..options.clone()
        },
        notes,
    );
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
    let mut tables: Vec<(String, Vec<Row>)> = Vec::new();
    let is_named = |sheet: &Sheet| {
        options
            .sheet
            .as_ref()
            .is_some_and(|name| name.to_lowercase() == sheet.name.to_lowercase())
    };
    let has_name = sheets.iter().any(is_named);
    for (sheet, number) in sheets.into_iter().zip(1..) {
        let wanted = match &options.sheet {
            Some(_) if has_name => is_named(&sheet),
            Some(name) => name.parse() == Ok(number),
            None => !sheet.hidden && !sheet.rows.is_empty(),
        };
        if wanted {
            let rows = sheet
                .rows
                .into_iter()
                .skip_while(|&(index, _)| index < options.skip.unwrap_or(0));
            tables.push((
                sheet.name,
                rows.map(|(index, cells)| Row {
                    line: index + 1,
                    cells,
                    unmarked: false,
                })
                .collect(),
            ));
        }
    }
    // The first sheet with a header is the list. Failing that, notes are shorter than their list.
    let merit = |rows: &[Row]| {
        if table::has_header(rows) {
            usize::MAX
        } else {
            rows.len()
        }
    };
    let Some(best) = (0..tables.len())
        .rev()
        .max_by_key(|&index| merit(&tables[index].1))
    else {
        return match &options.sheet {
            Some(name) => Err(Error::new(format!(
                "the workbook has no sheet {}",
                quote(name)
            ))),
            None => Ok(Vec::new()),
        };
    };
    let (name, rows) = tables.remove(best);
    for (other, _) in tables {
        notes.warn(format!(
            "read the sheet {} and left out {}; --sheet picks another",
            quote(&name),
            quote(&other)
        ));
    }
    notes.reading.sheet = Some(name);
    Ok(rows)
}

fn read_rows(
    mut rows: Vec<Row>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    if options.columns.is_none()
        && rows
            .iter()
            .all(|row| row.filled() == 1 && row.width() == rows[0].width())
    {
        // One column may hold pasted lines, with clues of their own.
        let lines = rows.iter().map(|row| Line::new(row.line, row.first_text()));
        return text::read_lines(lines, None, options, notes);
    }
    rows.retain(|row| row.filled() > 1 || !row.first_text().starts_with("# "));
    table::read(rows, options, notes)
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

struct Sheet {
    name: String,
    hidden: bool,
    /// The rows that hold something, by their number from 0.
    rows: BTreeMap<usize, Vec<Cell>>,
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
            rows: BTreeMap::new(),
        });
        Ok(())
    }

    fn add(&mut self, row: usize, column: usize, text: &str) -> Result<(), Error> {
        self.text_bytes += text.len();
        if self.text_bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        let Some(sheet) = self.sheets.last_mut().filter(|_| !text.trim().is_empty()) else {
            return Ok(());
        };
        let cells = sheet.rows.entry(row).or_default();
        self.cells += (column + 1).saturating_sub(cells.len());
        if self.cells > MAX_FIELDS {
            return Err(Error::too_many_fields());
        }
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = Cell::whole(text);
        Ok(())
    }
}
