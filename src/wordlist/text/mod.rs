//! Lists that are lines of text.

mod clues;
mod headings;
mod lines;
mod points;
mod quoted;
mod separator;
mod spaced;

pub(super) use lines::Line;

use super::entry::Draft;
use super::report::{Notes, quote};
use super::table::{self, Row};
use super::{Error, Format, MAX_FIELDS, MAX_LINES, Options, shape};
use separator::Separator;

pub(super) fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    if text.lines().nth(MAX_LINES).is_some() {
        return Err(Error::new(format!(
            "the file has more than {MAX_LINES} lines"
        )));
    }
    let lines = text
        .lines()
        .zip(1..)
        .map(|(text, number)| Line::new(number, text));
    read_lines(lines, Some(text), options, notes)
}

/// Reads lines from a file, whose whole text is `source`, or from the one column of a sheet.
pub(super) fn read_lines<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    source: Option<&str>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    let mut lines = lines
        .filter(|line| line.number > options.skip.unwrap_or(0))
        .peekable();
    let declared = lines.next_if(|line| declared_separator(line.text).is_some());
    let given = options
        .separator
        .as_deref()
        .or(declared.and_then(|line| declared_separator(line.text)));
    let mut lines = lines::content(lines, notes);
    let wants_table =
        given.is_some() || options.columns.is_some() || options.format == Some(Format::Table);

    let may_be_scored = !wants_table
        && options.header != Some(true)
        && matches!(options.format, None | Some(Format::Points));
    if may_be_scored && let Some(drafts) = points::read_scored_words(&lines) {
        notes.reading.format = Format::Points;
        return Ok(drafts);
    }
    let unfolded = lines::unfold(&mut lines);
    headings::drop_from(&mut lines, options.skip.is_none(), notes);
    let edited = unfolded | lines::unwrap_quoted(&mut lines) | lines::strip_markers(&mut lines);
    let separator = match (given, options.format) {
        (Some(""), _) => return Err(Error::new("the separator is empty")),
        (Some("tab" | "\\t"), _) => Some(Separator("\t")),
        (Some(given), _) => Some(Separator(given)),
        (None, None | Some(Format::Table | Format::Words)) => {
            separator::detect(&lines, wants_table || options.names_a_table())
        }
        (None, Some(_)) => None,
    };
    let Some(separator) = separator.or(wants_table.then_some(Separator("\t"))) else {
        return spaced::read(&lines, options, notes);
    };
    notes.reading.format = Format::Table;
    notes.reading.separator = Some(separator.0.to_owned());
    let rows = split(&lines, source.filter(|_| !edited), separator, notes)?;
    table::read(rows, options, notes)
}

/// The `sep=;` line that tells Excel the separator.
fn declared_separator(line: &str) -> Option<&str> {
    line.trim_matches('"').strip_prefix("sep=")?.get(..1)
}

fn split(
    lines: &[Line],
    source: Option<&str>,
    separator: Separator,
    notes: &mut Notes,
) -> Result<Vec<Row>, Error> {
    let joints: usize = lines.iter().map(|line| separator.count_in(line.text)).sum();
    if joints.max(source.map_or(0, |text| separator.count_in(text))) > MAX_FIELDS {
        return Err(Error::too_many_fields());
    }
    if let Some(text) = source.filter(|text| separator.is_csv() && text.contains('"'))
        && let Some(mut rows) = quoted::records(text, separator.0.as_bytes()[0])
    {
        rows.retain(|row| {
            row.filled() > 0
                && lines
                    .binary_search_by_key(&row.line, |line| line.number)
                    .is_ok()
        });
        return Ok(rows);
    }
    let mut rows: Vec<Row> = Vec::with_capacity(lines.len());
    for (index, &line) in lines.iter().enumerate() {
        let row = separator.split_loosely(line);
        if separator.is_csv()
            && line.text.matches('"').count() % 2 == 1
            && row.cells.iter().any(|cell| cell.opens_quote())
        {
            return Err(Error::at(
                line.number,
                "a field opens with a quote (\") that is not properly closed",
            ));
        }
        match rows.last_mut() {
            Some(above)
                if row.filled() == 1 && above.filled() > 1 && continues(lines[index - 1], line) =>
            {
                notes.warn_at(
                    line.number,
                    format!(
                        "read {} as the end of the line above",
                        quote(row.last_text())
                    ),
                );
                above.append(row.last_text());
            }
            _ => rows.push(row),
        }
    }
    Ok(rows)
}

/// Whether a line is the wrapped end of the one above: indented, or small and with no bullet.
fn continues(above: Line, line: Line) -> bool {
    let indent = |line: Line| line.text.len() - line.text.trim_start_matches(' ').len();
    let hangs = indent(line) > indent(above) + 1
        || line.unmarked && shape::case_of(line.text) == shape::Case::Lower;
    line.number == above.number + 1 && hangs
}
