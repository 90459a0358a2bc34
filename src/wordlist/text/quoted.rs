//! CSV as programs write it, where a quoted field may span lines.

use crate::wordlist::table::{Cell, Row};

/// The records of `text`, unless some quote is not as RFC 4180 has it. The `csv` crate takes any
/// input: it would drop the quotes of `"Ho!" he said`, and read on to the end after a lone one.
pub fn records(text: &str, separator: u8) -> Option<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let joint = char::from(separator).to_string();
    let (mut rest, mut line) = (text, 1);
    let mut rows = Vec::new();
    for record in reader.records() {
        let start = rest.trim_start_matches('\n');
        line += rest.len() - start.len();
        rest = start;
        let mut row = Row {
            line,
            ..Row::default()
        };
        for field in &record.ok()? {
            if !row.cells.is_empty() {
                rest = rest.strip_prefix(&joint)?;
            }
            let cell;
            (cell, rest) = match_field(field, rest, &joint)?;
            row.cells.push(cell);
            line += field.matches('\n').count();
        }
        rows.push(row);
    }
    Some(rows)
}

/// Checks that `text` begins with `field`, properly written, and gives the text after it.
fn match_field<'a>(field: &str, text: &'a str, joint: &str) -> Option<(Cell, &'a str)> {
    if text.starts_with('"') {
        let written = format!("\"{}\"", field.replace('"', "\"\""));
        Some((Cell::whole(field), text.strip_prefix(&written)?))
    } else if field.trim_start().starts_with('"') {
        None
    } else {
        Some((Cell::after(joint, field), text.strip_prefix(field)?))
    }
}
