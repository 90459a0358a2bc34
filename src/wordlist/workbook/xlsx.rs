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
        // A time of day is a fraction of the day before the first date.
        Data::DateTime(time) if time.as_f64() < 1.0 => {
            let (_, _, _, hour, minute, ..) = time.to_ymd_hms_milli();
            format!("{hour}:{minute:02}")
        }
        // Not as its serial number, which would pass for points.
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use calamine::{ExcelDateTime, ExcelDateTimeType};

    use super::*;

    #[test]
    fn dates_and_times_read_as_they_are_shown() {
        let moment = |days| ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false);
        assert_eq!(text_of(Data::DateTime(moment(36526.0))), "2000-01-01");
        assert_eq!(text_of(Data::DateTime(moment(0.375))), "9:00");
    }
}
