//! Spreadsheets: xlsx and ods.

mod ods;
mod xlsx;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use crate::wordlist::{Cell, Drafts, Error, Format, Notes, Options, Row, Setting};
use crate::wordlist::{MAX_FIELDS, MAX_UNPACKED_MIB, at_most, guess, quote};

#[derive(Default)]
struct Sheet {
    name: String,
    hidden: bool,
    rows: BTreeMap<usize, Row>,
    /// The warnings about cells whose look depends on the computer that shows them.
    unsure: Vec<Error>,
}

/// Collects the cells of a workbook, and refuses it as soon as they pass a limit.
#[derive(Default)]
struct Workbook {
    sheets: Vec<Sheet>,
    cells: usize,
    text_bytes: usize,
}

impl Workbook {
    fn begin(&mut self, name: String, hidden: bool) -> Result<(), Error> {
        const MAX_SHEETS: usize = 100;
        self.sheets.push(Sheet {
            name,
            hidden,
            ..Sheet::default()
        });
        at_most(self.sheets.len(), MAX_SHEETS, "sheets")
    }

    /// Rows and columns count from 0.
    fn add(&mut self, row: usize, column: usize, cell: &Cell) -> Result<(), Error> {
        self.text_bytes += cell.raw.len();
        check_unpacked(self.text_bytes as u64)?;
        if let Some(sheet) = self.sheets.last_mut().filter(|_| !cell.text().is_empty()) {
            let empty = Row::of(row + 1, [""; 0]);
            let cells = &mut sheet.rows.entry(row).or_insert(empty).cells;
            self.cells += (column + 1).saturating_sub(cells.len());
            at_most(self.cells, MAX_FIELDS, "fields")?;
            cells.resize(cells.len().max(column + 1), Cell::default());
            cells[column] = cell.clone();
        }
        Ok(())
    }

    fn unpack(&mut self, bytes: &[u8]) -> Result<Format, Error> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut total = 0;
        for index in 0..archive.len() {
            // The declared size refuses an honest giant at once, and unpacking catches the others.
            let part = archive.by_index(index).map_err(damaged)?;
            check_unpacked(part.size())?;
            let mut part = part.take(((MAX_UNPACKED_MIB as u64) << 20) + 1);
            total += io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
            check_unpacked(total)?;
        }
        if archive.index_for_name("xl/workbook.xml").is_some() {
            return xlsx::collect(bytes, self).map(|()| Format::Xlsx);
        }
        let content = archive.by_name("content.xml").ok().map(io::read_to_string);
        let is_sheet = |xml: &String| xml.contains("<office:spreadsheet");
        let other = || super::foreign("a ZIP archive or a document, but no xlsx or ods workbook");
        let content = content.transpose().map_err(damaged)?.filter(is_sheet);
        ods::collect(&content.ok_or_else(other)?, self).map(|()| Format::Ods)
    }
}

pub fn read(bytes: &[u8], options: &Options, notes: &mut Notes) -> Drafts {
    let mut workbook = Workbook::default();
    let format = workbook.unpack(bytes)?;
    let mut sheets = workbook.sheets;
    if let Some(name) = &options.sheet {
        let is_named = |it: &Sheet| it.name.to_lowercase() == name.to_lowercase();
        let named = sheets.iter().position(is_named);
        let numbered = (0..sheets.len()).find(|index| name.parse() == Ok(index + 1));
        let missing = || Error::new(format!("the workbook has no sheet {}", quote(name)));
        sheets = vec![sheets.swap_remove(named.or(numbered).ok_or_else(missing)?)];
    } else {
        sheets.retain(|sheet| !sheet.hidden && !sheet.rows.is_empty());
    }
    let rows_of = |sheet: &Sheet| {
        let rows = sheet.rows.range(options.skip.unwrap_or(0)..);
        Vec::from_iter(rows.map(|(_, row)| row.clone()))
    };
    // The first sheet with a header is the list. Failing that, notes are shorter than their list.
    let merit = |it: &Sheet| match guess::has_header(&rows_of(it)) {
        true => usize::MAX,
        false => it.rows.len(),
    };
    let Some(best) = (0..sheets.len()).rev().max_by_key(|&at| merit(&sheets[at])) else {
        return Ok(Vec::new());
    };
    let (sheet, others) = (sheets.remove(best), sheets);
    if !others.is_empty() {
        let others = Vec::from_iter(others.iter().map(|other| quote(&other.name))).join(", ");
        let name = quote(&sheet.name);
        let choice = format!("read the sheet {name} and left out {others}");
        notes.warn(Error::new(choice).advise("for another", Setting::Sheet, ""));
    }
    sheet.unsure.iter().for_each(|it| notes.warn(it.clone()));
    notes.reading.sheet = Some(sheet.name.clone());
    let mut rows = rows_of(&sheet);
    let is_lone = |row: &Row| row.filled() == 1 && row.width() == rows[0].width();
    let drafts = if options.columns.is_none() && rows.iter().all(is_lone) {
        // One column may hold pasted lines, with clues of their own.
        let lines = rows.iter().map(|row| (row.line, row.first_text()));
        guess::read_lines(guess::content(lines, options, notes), options, notes)
    } else {
        rows.retain(|row| row.filled() > 1 || !row.first_text().starts_with("# "));
        guess::read_rows(&rows, options, notes)
    };
    notes.reading.format = format;
    drafts
}

fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string().replace(char::is_control, " ");
    Error::new(format!("the workbook cannot be read: {cause}"))
}

fn check_unpacked(bytes: u64) -> Result<(), Error> {
    let mebibytes = bytes.div_ceil(1 << 20).try_into().unwrap_or(usize::MAX);
    at_most(mebibytes, MAX_UNPACKED_MIB, "MiB when it is unpacked")
}
