//! The ways in which entries may lie in a table. Each that is possible is scored like any other.

use super::{MAX_TITLE_ROWS, Separator, has_header, headings::find_named};
use crate::wordlist::names::{Kind, kind_of};
use crate::wordlist::row::{Cell, Cut, Row, as_typed, width};
use crate::wordlist::{Format, Options};

/// An answer, its clue, its points and a number.
const FIELDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// An entry in each row.
    Rows,
    /// The same, but with clues that hold the separator. Says which of how many columns is theirs.
    Joined(usize, usize),
    /// An entry in each column.
    Sideways,
    /// `Word: sun` and `Clue: A star`, on lines of their own.
    Labelled,
    /// An entry in each cell, as in `sun:sol;moon:luna`.
    Cards,
}

impl Shape {
    /// The shapes to try. Given columns say that each entry is a row.
    pub fn all(rows: &[Row], format: Format, options: &Options) -> Vec<Self> {
        let header = find_named(rows).map(|at| &rows[at]);
        let is_clue = |header: &Row, at| kind_of(header.text(at)) == Some(Kind::Clue);
        let named = header.and_then(|it| (0..it.width()).find(|&at| is_clue(it, at)));
        let mut shapes = vec![Self::Rows];
        for width in header.map_or(2..=FIELDS, |it| it.width()..=it.width()) {
            let clues = named.map_or(0..width.min(FIELDS), |clue| clue..clue + 1);
            shapes.extend(clues.map(|clue| Self::Joined(clue, width)));
        }
        if options.columns.is_none() {
            shapes.extend([Self::Sideways, Self::Labelled, Self::Cards]);
        }
        shapes.retain(|&shape| format == Format::Table || shape == Self::Rows);
        shapes
    }

    /// Gives each entry a row of its own below any title, if the table can have this shape.
    pub fn entry_rows(self, rows: &[Row]) -> Option<Vec<Row>> {
        let top = rows.iter().take(MAX_TITLE_ROWS);
        let (titles, body) = rows.split_at(top.take_while(|row| row.filled() == 1).count());
        let is_long = |it: &Row| it.filled() >= FIELDS.max(body.len() + 1) && !it.mixes_spacing();
        let entries = match (self, body) {
            (Self::Rows, _) => return Some(rows.to_vec()),
            (Self::Joined(clue, count), _) if width(body) > count => {
                let rows = Vec::from_iter(body.iter().map(|row| joined(row, clue, count)));
                rows.iter().any(|row| row.surplus > 0).then_some(rows)?
            }
            (Self::Sideways, [first, .., last]) if body.len() <= FIELDS => {
                let cells = |at| body.iter().map(move |row| Cell::whole(row.text(at)));
                let column = |at| first.with(cells(at), Cut::Faint).reaching(last.line);
                let columns = (0..width(body)).map(column);
                body.iter().all(is_long).then(|| columns.collect())?
            }
            (Self::Labelled, [_, _, _, ..]) if !has_header(&body[..1]) => labelled(body)?,
            (Self::Cards, [row]) if row.filled() > 2 => {
                let cards = Vec::from_iter(row.texts().map(|text| Row::of(row.line, [text])));
                let mark = Separator::named_in(row.first_text()).find(|mark| mark.0 != "-")?;
                Some(mark.rows(&cards)).filter(|it| it.iter().all(|card| card.filled() > 1))?
            }
            _ => return None,
        };
        Some([titles, &entries].concat())
    }
}

/// The row, with the fields that it has too many joined to its clue.
fn joined(row: &Row, clue: usize, width: usize) -> Row {
    let (mut row, end) = (row.clone(), clue + row.width().saturating_sub(width));
    if end > clue && !row.cells[clue..=end].iter().any(Cell::is_whole) {
        row.cells[clue].raw = as_typed(&row.cells[clue..=end]);
        row.surplus = row.cells.drain(clue + 1..=end).len();
    }
    row
}

/// A table with the labels as its header. A label that is met again begins the next entry.
fn labelled(rows: &[Row]) -> Option<Vec<Row>> {
    const MAX_LABELS: usize = 8;
    let (mut labels, mut table) = (Vec::new(), Vec::<Row>::new());
    for row in rows.iter().filter(|row| row.cells.len() > 1) {
        let label = match row.text(0).trim_end_matches(char::is_numeric).trim_end() {
            "Q" => "question",
            "A" => "answer",
            label => label,
        };
        if labels.len() < MAX_LABELS && !labels.contains(&label) && kind_of(label).is_some() {
            labels.push(label);
        }
        if let Some(column) = labels.iter().position(|&known| known == label) {
            let open = table.pop_if(|entry| column > 0 && entry.text(column).is_empty());
            let mut entry = open.unwrap_or_else(|| Row::of(row.line, [""; MAX_LABELS]));
            entry.cells[column].raw = row.typed_from(1);
            table.push(entry.reaching(row.line));
        }
    }
    let has_answers = labels
        .iter()
        .any(|it| matches!(kind_of(it), Some(Kind::Word | Kind::Plain)));
    table.insert(0, Row::of(table.get(1).and(table.first())?.line, labels));
    (has_answers && has_header(&table[..1])).then_some(table)
}
