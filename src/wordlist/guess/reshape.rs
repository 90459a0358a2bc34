//! The ways in which entries may lie in a table. Each that is possible is scored like any other.

use super::MAX_TITLE_ROWS;
use super::header::has_header;
use super::separator::Separator;
use crate::wordlist::names::kind_of;
use crate::wordlist::row::{Cell, Cut, Row, width};

#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Shape {
    /// An entry in each row.
    Rows,
    /// An entry in each column.
    Sideways,
    /// `Word: sun` and `Clue: A star`, on lines of their own.
    Labelled,
    /// An entry in each cell, as in `sun:sol;moon:luna`.
    Cards,
}

impl Shape {
    /// Gives each entry a row of its own below any title, if the table can have this shape.
    pub fn entry_rows(self, rows: &[Row]) -> Option<Vec<Row>> {
        /// An answer, its clue, its points and a number.
        const FIELDS: usize = 4;
        let top = rows.iter().take(MAX_TITLE_ROWS);
        let (titles, body) = rows.split_at(top.take_while(|row| row.filled() == 1).count());
        let is_long = |it: &Row| it.filled() >= FIELDS.max(body.len() + 1) && !it.mixes_spacing();
        let entries = match (self, body) {
            (Self::Sideways, [first, .., last]) if body.len() <= FIELDS => {
                let cells = |at| body.iter().map(move |row| Cell::whole(row.text(at)));
                let column = |at| first.with(cells(at), Cut::Faint).reaching(last.line);
                let columns = (0..width(body)).map(column);
                body.iter().all(is_long).then(|| columns.collect())?
            }
            (Self::Labelled, [_, _, _, ..]) if !has_header(&body[..1]) => labelled(body)?,
            (Self::Cards, [row]) if row.filled() > 2 => {
                let cards = Vec::from_iter(row.texts().map(|text| Row::of(row.line, [text])));
                let first = row.first_text();
                let mut marks = Separator::named_in(first).chain(Separator::all_in(first));
                let mark = marks.find(|mark| mark.0 != "-")?;
                Some(mark.rows(&cards)).filter(|it| it.iter().all(|card| card.filled() > 1))?
            }
            _ => return (self == Self::Rows).then(|| rows.to_vec()),
        };
        Some([titles, &entries].concat())
    }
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
    table.insert(0, Row::of(table.get(1).and(table.first())?.line, labels));
    has_header(&table[..1]).then_some(table)
}
