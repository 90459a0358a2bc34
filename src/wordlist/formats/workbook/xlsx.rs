//! The cells of an xlsx file, which stores a number and its format, and not the text that it shows.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Style, Xlsx};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::{Collector, damaged};
use crate::wordlist::Error;
use crate::wordlist::row::Cell;

/// Reads cell by cell, since a whole range would be as large as the sheet says it is.
pub fn collect(bytes: &[u8], collector: &mut Collector) -> Result<(), Error> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut options = FormatOptions::default();
    if workbook.has_1904_epoch() {
        options.date_system = DateSystem::Date1904;
    }
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    for sheet in sheets {
        collector.begin(&sheet.name, sheet.visible != SheetVisible::Visible)?;
        let mut cells = workbook
            .worksheet_cells_reader(&sheet.name)
            .map_err(damaged)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let value: Data = cell.get_value().clone().into();
            let (text, is_sure) = shown(&value, cells.styles().get(style), &options);
            if let Some(sheet) = collector.sheets.last_mut().filter(|_| !is_sure) {
                sheet.unsure.push((row as usize, text.clone()));
            }
            let number = if let Data::Float(number) = value {
                Some(number)
            } else {
                None
            };
            collector.add(
                row as usize,
                column as usize,
                &Cell::whole(text).holding(number),
            )?;
        }
    }
    Ok(())
}

/// The text of a cell, and whether every computer shows that.
fn shown(value: &Data, style: Option<&Style>, options: &FormatOptions) -> (String, bool) {
    /// The formats that stand for the short date of whoever opens the file.
    const LOCAL_DATES: [u32; 2] = [14, 22];
    let number = match value {
        Data::Float(number) => *number,
        Data::DateTime(moment) => moment.as_f64(),
        Data::Bool(truth) => return (truth.to_string().to_uppercase(), true),
        other => return (other.to_string(), true),
    };
    let format = style.and_then(|style| style.number_format.as_ref());
    let (code, id) = format.map_or(("General", 0), |format| {
        (&*format.format_code, format.format_id.unwrap_or(0))
    });
    let is_general = code.eq_ignore_ascii_case("General");
    // The file names some built-in formats, such as currencies, only by a number.
    let is_known = !is_general || id == 0 || id >= 164;
    if is_general && number.fract() == 0.0 {
        return (number.to_string(), is_known);
    }
    let code = if LOCAL_DATES.contains(&id) {
        "yyyy-mm-dd"
    } else {
        code
    };
    let parsed = Some(code)
        .filter(|code| is_tame(code, number))
        .and_then(|code| NumberFormat::parse(code).ok());
    let text = parsed.and_then(|format| format.try_format(number, options).ok());
    let has_names = code.contains("mmm") || code.contains("ddd");
    let is_foreign =
        has_names && code.contains("[$-") && !code.contains("09]") && !code.contains("[$-en");
    let is_sure = text.is_some() && is_known && !is_foreign && !LOCAL_DATES.contains(&id);
    (text.unwrap_or_else(|| number.to_string()), is_sure)
}

/// `ssfmt` overflows on long runs of digits and on huge numbers, which no list needs.
fn is_tame(code: &str, number: f64) -> bool {
    let digits = code
        .split(';')
        .map(|section| section.matches(['0', '#', '?', ',', '%']).count());
    code.len() <= 255 && digits.max() <= Some(12) && number.abs() < 1e12
}
