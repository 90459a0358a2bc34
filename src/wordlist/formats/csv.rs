//! Plain text, which is CSV as programs write it if quotes or a header show that, and else a guess.

use crate::wordlist::names::{DIRECTION, TOTAL, name_of};
use crate::wordlist::shape::{is_among, share};
use crate::wordlist::{Cell, Drafts, Entry, Format, Notes, Options, Row, guess};

const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];

/// Whether a tab-separated header stands at the top, as in what [`write`] gives.
pub fn is_headed_table(text: &str) -> bool {
    let is_tabbed = |line: &&str| line.len() < 1000 && line.contains('\t');
    let top = text.lines().take(3).filter(is_tabbed);
    let rows = Vec::from_iter(top.map(|line| Row::of(0, line.split('\t'))));
    guess::has_header(&rows)
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    super::check_length(text, &SEPARATORS)?;
    let mut lines = guess::content((1..).zip(text.lines()), options, notes);
    let mut options = options.clone();
    // This line tells Excel the separator.
    let first = lines.first().map_or("", |line| line.text(0));
    if let Some(declared) = regex!(r#"^"?sep=(.)"#).captures(first) {
        options.separator.get_or_insert(declared[1].to_owned());
        lines.remove(0);
    } else if options.format.is_none() && is_headed_table(text) {
        options.separator.get_or_insert("\t".to_owned());
    }
    // A spreadsheet that opened a CSV file as one column saves each line in quotes.
    let wrapped = regex!(r#"^"[^",;]*[,;]([^" ][^"]*)?"$"#);
    if lines.iter().all(|line| wrapped.is_match(line.text(0))) {
        for line in &mut lines {
            line.cells[0].raw.retain(|c| c != '"');
        }
    } else if let Some((separator, rows)) = quoted_table(text, &lines, &options) {
        notes.reading.separator = Some(separator.into());
        return guess::read_rows(&rows, &options, notes);
    }
    guess::read_lines(lines, &options, notes)
}

/// The rows that begin on these lines, if properly quoted fields show the text to be a table.
fn quoted_table(text: &str, lines: &[Row], options: &Options) -> Option<(char, Vec<Row>)> {
    let may_be_table = matches!(options.format, None | Some(Format::Table | Format::Words));
    if !may_be_table || !text.contains('"') || guess::strip_markers(&mut lines.to_vec()) {
        return None;
    }
    let given = options.separator.as_deref();
    let is_allowed = |mark: &char| given.is_none_or(|given| given == mark.to_string());
    let is_content = |row: &Row| lines.binary_search_by_key(&row.line, |it| it.line).is_ok();
    let has_quoted = |row: &Row| row.cells.len() > 1 && row.cells.iter().any(Cell::is_whole);
    SEPARATORS.into_iter().filter(is_allowed).find_map(|mark| {
        let is_used = text.contains(&format!("{mark}\"")) || text.contains(&format!("\"{mark}"));
        let mut rows = is_used.then(|| records(text, mark))??;
        rows.retain(|row| row.filled() > 0 && is_content(row));
        let is_split = share(&rows, |row| row.cells.len() > 1) > 0.5;
        (is_split && rows.iter().any(has_quoted)).then_some((mark, rows))
    })
}

/// The records of `text`, unless some quote is not as RFC 4180 has it. The `csv` crate takes any
/// input: it would drop the quotes of `"Ho!" he said`, and read on to the end after a lone one.
pub fn records(text: &str, separator: char) -> Option<Vec<Row>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator as u8).has_headers(false);
    let mut reader = builder.flexible(true).from_reader(text.as_bytes());
    let (joint, mut rest, mut line) = (separator.to_string(), text, 1);
    let mut rows = Vec::new();
    for record in reader.records() {
        let start = rest.trim_start_matches('\n');
        (line, rest) = (line + rest.len() - start.len(), start);
        let mut row = Row::of(line, [""; 0]);
        for field in &record.ok()? {
            let (cell, written) = match rest.trim_start_matches(' ').starts_with('"') {
                true => (Cell::whole(field), quoted(field)),
                false => (Cell::after(&joint, field), field.to_owned()),
            };
            rest = rest.strip_prefix(&written)?;
            rest = rest.strip_prefix(separator).unwrap_or(rest);
            row.cells.push(cell);
            line += field.matches('\n').count();
        }
        rows.push(row);
    }
    Some(rows)
}

fn quoted(field: &str) -> String {
    format!("\"{}\"", field.replace('"', "\"\""))
}

/// A tab-separated table with a header. Curly quotes guard whatever might be read as more than text.
pub fn write(title: Option<&str>, entries: &[Entry]) -> String {
    let guarded = |text: &str| {
        let is_plain = text
            .chars()
            .all(|c| c.is_alphanumeric() || " -'’".contains(c));
        let is_keyword =
            is_among(DIRECTION, text) || is_among(TOTAL, text) || name_of(text).is_some();
        match is_plain && !is_keyword && text.len() > 1 && text.starts_with(char::is_alphabetic) {
            true => text.to_owned(),
            false => format!("“{text}”"),
        }
    };
    let scored = entries.iter().any(|entry| entry.points() != 1);
    let line = |fields: [&str; 3]| fields[..2 + usize::from(scored)].join("\t") + "\n";
    let mut text = title.map_or_else(String::new, |title| guarded(title) + "\t\n\n");
    text += &line(["answer", "clue", "points"]);
    for entry in entries {
        let (clue, points) = (entry.clue().unwrap_or_default(), entry.points().to_string());
        let in_quotes = clue.starts_with('"').then(|| quoted(clue));
        let clue = in_quotes.as_deref().unwrap_or(clue);
        text += &line([&guarded(entry.spelling()), clue, &points]);
    }
    text
}
