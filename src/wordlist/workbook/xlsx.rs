//! The cells of an xlsx file.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};

use super::{Collector, damaged};
use crate::wordlist::Error;

/// Reads cell by cell, since a whole range would be as large as the sheet says it is.
pub fn collect(bytes: &[u8], collector: &mut Collector) -> Result<(), Error> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    for sheet in sheets {
        collector.begin(&sheet.name, sheet.visible != SheetVisible::Visible)?;
        let mut cells = workbook
            .worksheet_cells_reader(&sheet.name)
            .map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            collector.add(
                row as usize,
                column as usize,
                &text_of(cell.get_value().clone().into()),
            )?;
        }
    }
    Ok(())
}

fn text_of(value: Data) -> String {
    match value {
        // Not as its serial number, which would pass for points.
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string(),
    }
}
