//! The cells of an ods file.
//!
//! `calamine` writes out every repeated row and cell before anything can be checked, which takes
//! gigabytes for a file of a few hundred bytes, and it gives values and not what the sheet shows.

use std::{collections::HashSet, iter::repeat, ops::Range};

use super::Workbook;
use crate::wordlist::formats::xml::{Node, all, get};
use crate::wordlist::{Cell, Error};

/// Reads the `content.xml` of a workbook.
pub fn collect<'a>(content: Node<'a, 'a>, workbook: &mut Workbook) -> Result<(), Error> {
    let hiding = all(content, "table-properties").filter(|&it| get(it, "display") == "false");
    let name = |format: Node<'a, 'a>| Some(get(format.parent()?, "name"));
    let hiding: HashSet<_> = hiding.filter_map(name).collect();
    for table in all(content, "table") {
        let (is_hidden, mut lines) = (hiding.contains(get(table, "style-name")), 0..0);
        workbook.begin(get(table, "name"), is_hidden)?;
        for row in all(table, "table-row") {
            let is_hidden = matches!(get(row, "visibility"), "collapse" | "filter");
            let mut columns = 0..0;
            lines = after(lines, get(row, "number-rows-repeated"));
            for node in row.children().filter(Node::is_element) {
                columns = after(columns, get(node, "number-columns-repeated"));
                let texts = [&shown(node), get(node, "value"), get(node, "string-value")];
                // An empty cell is often repeated to the edge of the sheet.
                if let Some(text) = texts.iter().find(|it| !it.trim().is_empty()) {
                    let mut cell = Cell::whole(text.trim());
                    cell.value = texts[1].parse().ok();
                    let places = lines.clone().flat_map(|it| repeat(it).zip(columns.clone()));
                    for (line, column) in places {
                        workbook.add(line, column, &cell, is_hidden)?;
                    }
                }
            }
        }
    }
    Ok(())
}

/// Notes, pictures and shapes are anchored in a cell, but are not its text.
fn shown(node: Node) -> String {
    let is_drawn = |space: &str| space.contains("drawing");
    let text = |child: Node| match child.tag_name().name() {
        "" => child.text().unwrap_or_default().to_owned(),
        "p" | "h" | "line-break" => format!("\n{}", shown(child)),
        "s" | "tab" => " ".to_owned(),
        "annotation" => String::new(),
        _ if child.tag_name().namespace().is_some_and(is_drawn) => String::new(),
        _ => shown(child),
    };
    node.children().map(text).collect()
}

/// The rows or columns that an element fills, after the ones before it.
fn after(before: Range<usize>, repeats: &str) -> Range<usize> {
    let count = repeats.parse().unwrap_or(1).max(1);
    before.end..before.end.saturating_add(count)
}
