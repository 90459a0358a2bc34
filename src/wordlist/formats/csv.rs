//! CSV as programs write it, where a quoted field may span lines.

use crate::wordlist::guess::{self, Line};
use crate::wordlist::names::{is_direction, is_total, name_of};
use crate::wordlist::row::{Cell, Row};
use crate::wordlist::{Entry, Format, Notes, Options};

/// Whether a tab-separated header stands at the top, as in what [`write`] gives.
pub fn is_headed_table(text: &str) -> bool {
    let top = text
        .lines()
        .take(3)
        .filter(|line| line.len() < 1000 && line.contains('\t'));
    guess::has_header(
        &top.map(|line| Row::of(0, line.split('\t')))
            .collect::<Vec<_>>(),
    )
}

/// Takes off the `sep=;` line that tells Excel the separator.
pub fn take_declared_separator(lines: &mut [Line], options: &Options) -> Option<String> {
    let first = lines.get_mut(options.skip.unwrap_or(0))?;
    let separator = first
        .text
        .trim_matches('"')
        .strip_prefix("sep=")?
        .get(..1)?;
    first.text = "";
    Some(separator.to_owned())
}

/// A spreadsheet that opened a CSV file as one column saves each line in quotes. Takes them off,
/// and says whether it did.
pub fn unwrap_lines(lines: &mut [Line]) -> bool {
    let is_wrapped = |line: &Line| {
        let inside = line
            .text
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        let fields = inside
            .filter(|inside| !inside.contains('"'))
            .and_then(|inside| inside.split_once([',', ';']));
        fields.is_some_and(|(_, second)| !second.starts_with(' '))
    };
    let wrapped = lines.iter().all(is_wrapped);
    for line in lines.iter_mut().filter(|_| wrapped) {
        line.text = line.text.trim_matches('"');
    }
    wrapped
}

/// The rows that begin on these lines, if properly quoted fields show the text to be a table.
pub fn quoted_table(
    text: &str,
    lines: &[Line],
    options: &Options,
    notes: &mut Notes,
) -> Option<Vec<Row>> {
    let may_be_table = matches!(options.format, None | Some(Format::Table | Format::Words));
    if !may_be_table || !text.contains('"') || guess::strip_markers(&mut lines.to_vec()) {
        return None;
    }
    let given = options.separator.as_deref().map(|given| {
        if matches!(given, "tab" | "\\t") {
            "\t"
        } else {
            given
        }
    });
    for separator in ["\t", ";", "|", ","]
        .into_iter()
        .filter(|&usual| given.is_none_or(|given| given == usual))
    {
        if !text.contains(&format!("{separator}\"")) && !text.contains(&format!("\"{separator}")) {
            continue;
        }

        let Some(mut rows) = records(text, separator.as_bytes()[0]) else {
            continue;
        };
        let is_content = |row: &Row| {
            lines
                .binary_search_by_key(&row.line, |line| line.number)
                .is_ok()
        };
        rows.retain(|row| row.filled() > 0 && is_content(row));
        let has_quoted = |row: &Row| row.cells.len() > 1 && row.cells.iter().any(Cell::is_whole);
        if rows.iter().any(has_quoted)
            && rows.iter().filter(|row| row.cells.len() > 1).count() * 2 > rows.len()
        {
            notes.reading.separator = Some(separator.to_owned());
            return Some(rows);
        }
    }
    None
}

/// The records of `text`, unless some quote is not as RFC 4180 has it. The `csv` crate takes any
/// input: it would drop the quotes of `"Ho!" he said`, and read on to the end after a lone one.
pub(super) fn records(text: &str, separator: u8) -> Option<Vec<Row>> {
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
        let mut row = Row::new(line, Vec::new());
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

/// A tab-separated table with a header. Curly quotes guard whatever might be read as more than text.
pub fn write(title: Option<&str>, entries: &[Entry]) -> String {
    let guarded = |text: &str| {
        let is_plain = text.starts_with(char::is_alphabetic)
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || " -'’".contains(c));
        let is_keyword =
            text.len() == 1 || is_direction(text) || is_total(text) || name_of(text).is_some();
        if is_plain && !is_keyword {
            text.to_owned()
        } else {
            format!("“{text}”")
        }
    };
    let scored = entries.iter().any(|entry| entry.points() != 1);
    let mut text = title.map_or_else(String::new, |title| guarded(title) + "\t\n\n");
    text += if scored {
        "answer\tclue\tpoints\n"
    } else {
        "answer\tclue\n"
    };
    for entry in entries {
        let clue = match entry.clue().unwrap_or_default() {
            clue if clue.starts_with('"') => format!("\"{}\"", clue.replace('"', "\"\"")),
            clue => clue.to_owned(),
        };
        let points = if scored {
            format!("\t{}", entry.points())
        } else {
            String::new()
        };
        text += &format!("{}\t{clue}{points}\n", guarded(entry.spelling()));
    }
    text
}
