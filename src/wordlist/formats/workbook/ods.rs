//! The cells of an ods file.
//!
//! `calamine` writes out every repeated row and cell before anything can be checked, which takes
//! gigabytes for a file of a few hundred bytes, and it gives values and not what the sheet shows.

use std::collections::HashSet;
use std::ops::Range;

use super::Workbook;
use crate::wordlist::formats::xml::{Node, Tag, Xml};
use crate::wordlist::shape::is_among;
use crate::wordlist::{Cell, Error};

/// Reads the `content.xml` of a workbook.
pub fn collect(content: &str, workbook: &mut Workbook) -> Result<(), Error> {
    let mut xml = Xml::new(content);
    let (mut style, mut hiding_styles) = (String::new(), HashSet::new());
    let (mut rows, mut columns, mut hidden) = (0..0, 0..0, false);
    while let Some(node) = xml.next()? {
        let Node::Open(tag) = node else { continue };
        match tag.name() {
            "style:style" => style = tag.get("name"),
            "style:table-properties" if tag.get("display") == "false" => {
                hiding_styles.insert(std::mem::take(&mut style));
            }
            "table:table" => {
                let is_hidden = hiding_styles.contains(&tag.get("style-name"));
                workbook.begin(tag.get("name"), is_hidden)?;
                rows = 0..0;
            }
            "table:table-row" => {
                (rows, columns) = (after(&rows, &tag, "rows"), 0..0);
                hidden = is_among("collapse filter", &tag.get("visibility"));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns = after(&columns, &tag, "columns");
                let cell = cell(&mut xml, &tag)?;
                // An empty cell is often repeated to the edge of the sheet.
                let is_shown = !cell.raw.is_empty() && !columns.is_empty();
                for row in rows.clone().take_while(|_| is_shown) {
                    for column in columns.clone() {
                        workbook.add(row, column, &cell, hidden)?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads to the end of a cell. Notes, pictures and shapes are anchored in it, but are not its text.
fn cell(xml: &mut Xml, start: &Tag) -> Result<Cell, Error> {
    let is_anchored = |name: &str| name == "office:annotation" || name.starts_with("draw:");
    let mut shown = String::new();
    while let Some(node) = xml.inside(start)? {
        match node {
            Node::Open(tag) if is_anchored(tag.name()) => xml.skip(&tag)?,
            Node::Open(tag) if is_among("text:p text:line-break", tag.name()) => shown.push('\n'),
            Node::Open(tag) if is_among("text:s text:tab", tag.name()) => shown.push(' '),
            Node::Text(text) => shown += &text,
            _ => {}
        }
    }
    let value = start.get("value") + &start.get("string-value");
    let shown = Some(shown.trim()).filter(|text| !text.is_empty());
    let mut cell = Cell::whole(shown.unwrap_or(value.trim()));
    cell.value = value.parse().ok();
    Ok(cell)
}

/// The rows or columns that a tag fills, after the ones before it.
fn after(before: &Range<usize>, tag: &Tag, axis: &str) -> Range<usize> {
    let repeats = tag.get(&format!("number-{axis}-repeated"));
    before.end..before.end.saturating_add(repeats.parse().unwrap_or(1))
}
