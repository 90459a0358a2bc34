//! The cells of an ods file.
//!
//! `calamine` writes out every repeated row and cell before anything can be checked, which takes
//! gigabytes for a file of a few hundred bytes, and it skips text in cells that declare no type.

use std::collections::HashSet;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Collector, damaged};
use crate::wordlist::Error;
use crate::wordlist::formats::markup::xml_text;
use crate::wordlist::row::Cell;

/// Reads the `content.xml` of a workbook.
pub fn collect(content: &str, collector: &mut Collector) -> Result<(), Error> {
    let mut reader = quick_xml::Reader::from_str(content);
    reader.config_mut().expand_empty_elements = true;
    let mut cursor = Cursor::default();
    loop {
        match reader.read_event().map_err(damaged)? {
            // Notes, pictures and shapes are anchored in a cell, but are not its text.
            Event::Start(tag)
                if tag.name().0 == "office:annotation" || tag.name().0.starts_with("draw:") =>
            {
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) => cursor.open(&tag, collector)?,
            Event::End(tag) => cursor.close(tag.name().0, collector)?,
            Event::Eof => return Ok(()),
            other => cursor.text += &xml_text(&other).map_err(damaged)?,
        }
    }
}

/// Where the reader is in a sheet.
#[derive(Default)]
struct Cursor {
    row: usize,
    column: usize,
    row_repeats: usize,
    column_repeats: usize,
    text: String,
    /// The number that the cell holds, however it is shown.
    value: Option<String>,
    /// The style that is being defined, and those that hide their sheets.
    style: String,
    hiding_styles: HashSet<String>,
}

impl Cursor {
    fn open(&mut self, tag: &BytesStart, collector: &mut Collector) -> Result<(), Error> {
        match tag.name().0 {
            "style:style" => self.style = attribute(tag, "style:name")?.unwrap_or_default(),
            "style:table-properties"
                if attribute(tag, "table:display")?.as_deref() == Some("false") =>
            {
                self.hiding_styles.insert(std::mem::take(&mut self.style));
            }
            "table:table" => {
                let style = attribute(tag, "table:style-name")?;
                let hidden = style.is_some_and(|style| self.hiding_styles.contains(&style));
                collector.begin(&attribute(tag, "table:name")?.unwrap_or_default(), hidden)?;
                self.row = 0;
            }
            "table:table-row" => {
                self.row_repeats = repeats(tag, "table:number-rows-repeated")?;
                self.column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.column_repeats = repeats(tag, "table:number-columns-repeated")?;
                self.value =
                    attribute(tag, "office:value")?.or(attribute(tag, "office:string-value")?);
                self.text.clear();
            }
            "text:p" | "text:s" | "text:tab" | "text:line-break" => self.text.push(' '),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, collector: &mut Collector) -> Result<(), Error> {
        match name {
            "table:table-row" => self.row = self.row.saturating_add(self.row_repeats),
            "table:table-cell" | "table:covered-table-cell" => {
                let (shown, value) = (
                    std::mem::take(&mut self.text),
                    self.value.take().unwrap_or_default(),
                );
                let number = value.parse().ok();
                let cell = Cell::whole(if shown.trim().is_empty() {
                    &value
                } else {
                    shown.trim()
                })
                .holding(number);
                let columns = self.column..self.column.saturating_add(self.column_repeats);
                self.column = columns.end;
                // An empty cell is often repeated to the edge of the sheet.
                if !cell.is_blank() && !columns.is_empty() {
                    for row in self.row..self.row.saturating_add(self.row_repeats) {
                        columns
                            .clone()
                            .try_for_each(|column| collector.add(row, column, &cell))?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, Error> {
    let found = tag.try_get_attribute(name).map_err(damaged)?;
    found
        .map(|attribute| {
            unescape(&attribute.value)
                .map(String::from)
                .map_err(damaged)
        })
        .transpose()
}

fn repeats(tag: &BytesStart, name: &str) -> Result<usize, Error> {
    let count = attribute(tag, name)?.map_or(Ok(1), |count| count.parse::<u32>());
    Ok(count.map_err(damaged)? as usize)
}
