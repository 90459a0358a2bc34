//! The cells of an xlsx file, which stores a number and its format, and not the text that it shows.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{Data, DataType, Reader, SheetType, SheetVisible, Style, Xlsx};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::Workbook;
use crate::wordlist::formats::archive::{Archive, damaged};
use crate::wordlist::formats::xml::{self, Node, all, get};
use crate::wordlist::{Cell, Error, quote};

pub const WORKBOOK: &str = "xl/workbook.xml";

/// Reads cell by cell, since a whole range would be as large as the sheet says it is.
pub fn collect(bytes: &[u8], archive: &mut Archive, workbook: &mut Workbook) -> Result<(), Error> {
    let mut file = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut options = FormatOptions::default();
    if file.has_1904_epoch() {
        options.date_system = DateSystem::Date1904;
    }
    let sheets = file.sheets_metadata().to_vec();
    for sheet in sheets.iter().filter(|it| it.typ == SheetType::WorkSheet) {
        workbook.begin(&sheet.name, sheet.visible != SheetVisible::Visible)?;
        let hidden = hidden_rows(archive, &sheet.name)?;
        let mut cells = file.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        while let Some((stored, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (row, column) = stored.get_position();
            let value: Data = stored.get_value().clone().into();
            let (text, is_sure) = shown(&value, cells.styles().get(style), &options);
            if let Some(sheet) = workbook.sheets.last_mut().filter(|_| !is_sure) {
                let doubt = "but the sheet may show it otherwise; to be sure, type it as text";
                let cause = format!("read a cell as {}, {doubt}", quote(&text));
                sheet.unsure.push(Error::at(row as usize + 1, cause));
            }
            let mut cell = Cell::whole(text);
            cell.value = value.get_float();
            let is_hidden = hidden.contains(&row.saturating_add(1));
            workbook.add(row as usize, column as usize, &cell, is_hidden)?;
        }
    }
    Ok(())
}

/// The numbers of a sheet's hidden rows, which `calamine` does not tell.
fn hidden_rows(archive: &mut Archive, name: &str) -> Result<HashSet<u32>, Error> {
    let workbook = archive.xml(WORKBOOK)?;
    let workbook = xml::parse(&workbook)?;
    let sheet = all(workbook.root(), "sheet").find(|&it| get(it, "name") == name);
    let part = archive.linked(WORKBOOK, sheet.map_or("?", |it| get(it, "id")))?;
    let sheet = archive.xml(&part)?;
    // Most sheets hide nothing, and need not be read twice.
    if !sheet.contains("hidden") {
        return Ok(HashSet::new());
    }
    let sheet = xml::parse(&sheet)?;
    let is_hidden = |(row, _): &(Node, u32)| matches!(get(*row, "hidden"), "1" | "true");
    let number = |(row, count)| get(row, "r").parse().unwrap_or(count);
    let rows = all(sheet.root(), "row").zip(1..);
    Ok(rows.filter(is_hidden).map(number).collect())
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
    let id = format.and_then(|format| format.format_id).unwrap_or(0);
    let code = format.map_or("General", |format| &format.format_code);
    let is_general = code.eq_ignore_ascii_case("General");
    // The file names some built-in formats, such as currencies, only by a number.
    let is_known = !is_general || id == 0 || id >= 164;
    let is_local = LOCAL_DATES.contains(&id);
    let code = if is_local { "yyyy-mm-dd" } else { code };
    // `ssfmt` overflows on long runs of digits and on huge numbers, which no list needs.
    let is_short = |section: &str| section.matches(['0', '#', '?', ',', '%']).count() <= 12;
    let is_tame = code.len() <= 255 && code.split(';').all(is_short) && number.abs() < 1e12;
    let format = is_tame.then(|| NumberFormat::parse(code).ok()).flatten();
    let text = match is_general && number.fract() == 0.0 {
        true => Some(number.to_string()),
        false => format.and_then(|format| format.try_format(number, options).ok()),
    };
    let has_names = code.contains("mmm") || code.contains("ddd");
    let is_english = !code.contains("[$-") || code.contains("09]") || code.contains("[$-en");
    let is_sure = text.is_some() && is_known && !is_local && (is_english || !has_names);
    (text.unwrap_or_else(|| number.to_string()), is_sure)
}
