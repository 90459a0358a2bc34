//! The cells of an ods file.
//!
//! `calamine` writes out every repeated row and cell before anything can be checked, which takes
//! gigabytes for a file of a few hundred bytes, and it gives values and not what the sheet shows.

use std::collections::HashSet;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Workbook, damaged};
use crate::wordlist::shape::is_among;
use crate::wordlist::{Cell, Error};

/// Reads the `content.xml` of a workbook.
pub fn collect(content: &str, workbook: &mut Workbook) -> Result<(), Error> {
    let mut reader = Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut style, mut hiding_styles) = (String::new(), HashSet::new());
    let (mut rows, mut columns) = (0..0, 0..0);
    loop {
        let tag = match reader.read_event().map_err(damaged)? {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().0 {
            "style:style" => style = attribute(&tag, "style:name"),
            "style:table-properties" if attribute(&tag, "table:display") == "false" => {
                hiding_styles.insert(std::mem::take(&mut style));
            }
            "table:table" => {
                let hidden = hiding_styles.contains(&attribute(&tag, "table:style-name"));
                workbook.begin(attribute(&tag, "table:name"), hidden)?;
                rows = 0..0;
            }
            "table:table-row" => (rows, columns) = (after(&rows, &tag, "rows"), 0..0),
            "table:table-cell" | "table:covered-table-cell" => {
                columns = after(&columns, &tag, "columns");
                let cell = cell(&mut reader, &tag)?;
                // An empty cell is often repeated to the edge of the sheet.
                let is_shown = !cell.raw.is_empty() && !columns.is_empty();
                for row in rows.clone().take_while(|_| is_shown) {
                    for column in columns.clone() {
                        workbook.add(row, column, &cell)?;
                    }
                }
            }
            _ => {}
        }
    }
}

/// Reads to the end of a cell. Notes, pictures and shapes are anchored in it, but are not its text.
fn cell(reader: &mut Reader<&[u8]>, start: &BytesStart) -> Result<Cell, Error> {
    let is_anchored = |name: &str| name == "office:annotation" || name.starts_with("draw:");
    let mut shown = String::new();
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if is_anchored(tag.name().0) => {
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag)
                if is_among("text:p text:s text:tab text:line-break", tag.name().0) =>
            {
                shown.push(' ')
            }
            Event::Text(text) => shown += &text,
            Event::GeneralRef(name) => {
                shown += &unescape(&format!("&{};", &*name)).map_err(damaged)?
            }
            Event::End(tag) if tag.name() == start.name() => break,
            Event::Eof => return Err(damaged("it is cut off")),
            _ => {}
        }
    }
    let value = attribute(start, "office:value") + &attribute(start, "office:string-value");
    let shown = Some(shown.trim()).filter(|text| !text.is_empty());
    let mut cell = Cell::whole(shown.unwrap_or(value.trim()));
    cell.value = value.parse().ok();
    Ok(cell)
}

/// Empty if it is missing.
fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    let text = found.and_then(|found| unescape(&found.value).ok().map(String::from));
    text.unwrap_or_default()
}

/// The rows or columns that a tag fills, after the ones before it.
fn after(before: &Range<usize>, tag: &BytesStart, axis: &str) -> Range<usize> {
    let repeats = attribute(tag, &format!("table:number-{axis}-repeated"));
    before.end..before.end.saturating_add(repeats.parse().unwrap_or(1))
}
