//! Fields in quotes, as programs write them.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::wordlist::names::{DIRECTION, TOTAL, is_lesson, name_of};
use crate::wordlist::shape::is_among;
use crate::wordlist::{Cell, Entry, Row};

/// What spreadsheets write between fields.
pub const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];

/// The reader of CSV records that have one ASCII separator.
pub struct Csv(String, Option<Reader>);

impl Csv {
    pub fn new(separator: char) -> Self {
        Self(separator.into(), None)
    }

    /// The fields of a record. Quotes that do not enclose a whole field are part of its text, as
    /// in `"Ho!" he said`, which the reader alone would drop.
    pub fn cells(&mut self, mut record: &str) -> Vec<Cell> {
        // A text has no zero byte, so the record is all that the reader is given.
        let (separator, mut builder) = (&*self.0, ReaderBuilder::new());
        builder.terminator(Terminator::Any(0));
        let build = || builder.delimiter(separator.as_bytes()[0]).build();
        let reader = self.1.get_or_insert_with(build);
        let (mut cells, mut buffer) = (Vec::new(), vec![0; record.len() + 1]);
        loop {
            let start = record.trim_start_matches(|c| c == ' ' && separator != " ");
            reader.reset();
            let (result, read, written) = reader.read_field(start.as_bytes(), &mut buffer);
            let goes_on = result == ReadFieldResult::Field { record_end: false };
            let (typed, rest) = record.split_at(record.len() - start.len() + read);
            let typed = &typed[..typed.len() - usize::from(goes_on)];
            let text = String::from_utf8_lossy(&buffer[..written]);
            let is_enclosed = typed.trim_end().ends_with('"')
                && typed.matches('"').count() == 2 + 2 * text.matches('"').count();
            cells.push(match start.starts_with('"') && is_enclosed {
                true => Cell::whole(text),
                false => Cell::after(separator, typed),
            });
            if !goes_on {
                return cells;
            }
            record = rest;
        }
    }
}

/// The lines of a text as rows of one cell. Lines that a quoted field runs through make one row.
pub fn records(text: &str, separators: &[char]) -> Vec<Row> {
    let mut readers = Vec::from_iter(separators.iter().copied().map(Csv::new));
    let lines = Vec::from_iter(text.lines());
    let is_odd = |line: &&str| line.matches('"').count() % 2 == 1;
    let is_sound = |cell: Cell| cell.is_whole() && cell.raw.contains('\n');
    let (mut rows, mut index) = (Vec::new(), 0);
    while let [line, below @ ..] = &lines[index..] {
        let below = if is_odd(line) { below } else { &[] };
        let closing = below.iter().position(is_odd);
        let record = closing.map(|at| lines[index..index + at + 2].join("\n"));
        let holds = |csv: &mut Csv, record: &str| csv.cells(record).into_iter().any(is_sound);
        let record = record.filter(|record| readers.iter_mut().any(|csv| holds(csv, record)));
        let row = Row::of(index + 1, [record.as_deref().unwrap_or(line)]);
        index += 1 + row.cells[0].raw.matches('\n').count();
        rows.push(row.reaching(index));
    }
    rows
}

/// A tab-separated table with a header. Curly quotes guard what might be read as more than text.
pub fn write(title: Option<&str>, entries: &[Entry]) -> String {
    let guarded = |text: &str| {
        let is_plain = |c: char| c.is_alphanumeric() || " -'’".contains(c);
        let is_word = text.len() > 1 && text.starts_with(char::is_alphabetic);
        let is_keyword = is_among(DIRECTION, text) || is_among(TOTAL, text) || is_lesson(text);
        match is_word && text.chars().all(is_plain) && !is_keyword && name_of(text).is_none() {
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
        let quoted = || format!("\"{}\"", clue.replace('"', "\"\""));
        let in_quotes = clue.contains('"').then(quoted);
        let clue = in_quotes.as_deref().unwrap_or(clue);
        text += &line([&guarded(entry.spelling()), clue, &points]);
    }
    text
}
