//! Spreadsheets: xlsx and ods.

mod ods;
mod xlsx;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::archive::{Archive, check_unpacked};
use crate::wordlist::{Cell, Drafts, Error, Format, Notes, Options, Row, Setting};
use crate::wordlist::{MAX_FIELDS, at_most, formats::xml, guess, quote};

#[derive(Default)]
struct Sheet {
    name: String,
    hidden: bool,
    rows: BTreeMap<usize, Row>,
    /// The lines that were hidden by hand or by a filter.
    hidden_rows: BTreeSet<usize>,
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
    fn begin(&mut self, name: &str, hidden: bool) -> Result<(), Error> {
        const MAX_SHEETS: usize = 100;
        let mut sheet = Sheet::default();
        (sheet.name, sheet.hidden) = (name.into(), hidden);
        self.sheets.push(sheet);
        at_most(self.sheets.len(), MAX_SHEETS, "sheets")
    }

    /// Rows and columns count from 0.
    fn add(&mut self, row: usize, column: usize, cell: &Cell, hidden: bool) -> Result<(), Error> {
        self.text_bytes += cell.raw.len();
        check_unpacked(self.text_bytes as u64)?;
        if let Some(sheet) = self.sheets.last_mut().filter(|_| !cell.text().is_empty()) {
            let empty = Row::of(row + 1, [""; 0]);
            let cells = &mut sheet.rows.entry(row).or_insert(empty).cells;
            self.cells += (column + 1).saturating_sub(cells.len());
            at_most(self.cells, MAX_FIELDS, "fields")?;
            cells.resize(cells.len().max(column + 1), Cell::default());
            cells[column] = cell.clone();
            sheet.hidden_rows.extend(hidden.then_some(row + 1));
        }
        Ok(())
    }
}

pub fn read(bytes: &[u8], mut archive: Archive, options: &Options, notes: &mut Notes) -> Drafts {
    let (mut workbook, content) = (Workbook::default(), archive.xml("content.xml")?);
    let format = if content.contains("<office:spreadsheet") {
        ods::collect(xml::parse(&content)?.root(), &mut workbook).map(|()| Format::Ods)?
    } else if archive.xml(xlsx::WORKBOOK)?.contains("workbook") {
        xlsx::collect(bytes, &mut archive, &mut workbook).map(|()| Format::Xlsx)?
    } else {
        return Err(super::foreign("a ZIP archive of another kind"));
    };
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
    let has_header = |sheet: &Sheet| guess::has_header(&rows_of(sheet));
    let longest = (0..sheets.len()).min_by_key(|&at| Reverse(sheets[at].rows.len()));
    let Some(best) = sheets.iter().position(has_header).or(longest) else {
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
    let is_hidden = |row: &mut Row| sheet.hidden_rows.contains(&row.line);
    for row in rows.extract_if(.., is_hidden) {
        notes.left_out(row.line, row.first_text(), "since its row is hidden");
    }
    rows.retain(|row| row.filled() > 1 || !row.first_text().starts_with("# "));
    let drafts = guess::read_cells(&rows, options, notes);
    notes.reading.format = format;
    drafts
}
