//! JSON in its usual shapes: arrays of words, of objects or of rows, and maps from word to clue.

mod tree;

use super::entry::Draft;
use super::report::{Notes, quote};
use super::shape::{answer_likeness, mean};
use super::table::{self, Kind, MAX_COLUMNS, Row, name_of};
use super::{Error, MAX_FIELDS, Options};
use tree::{Node, Value, parse, without_preamble};

/// Whether a text begins as JSON does, and not as `[noun] cat` or `[cat, dog]` does.
pub(super) fn is_meant(text: &str) -> bool {
    let text = without_preamble(text).trim_start();
    let opens_array = |inside: &str| {
        inside.trim().is_empty() || inside.trim_start().starts_with(['"', '[', '{', '('])
    };
    text.starts_with('{') || text.strip_prefix('[').is_some_and(opens_array)
}

pub(super) fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    let mut values = parse(text)?;
    let root = match values.len() {
        1 => values.remove(0),
        _ => Node {
            line: 1,
            value: Value::Array(values),
        },
    };
    let mut records = Records::default();
    records.collect(&root, notes)?;
    if records.has_names {
        let header = Row::of(root.line, records.keys);
        table::read_body(records.rows, Some(&header), options, notes)
    } else if records.rows.iter().all(|row| row.cells.len() == 1) {
        Ok(records
            .rows
            .iter()
            .map(|row| Draft::new(row.line, row.text(0), "", ""))
            .collect())
    } else {
        let options = Options {
            skip: Some(0),
            format: Some(super::Format::Table),
            header: options.header.or(Some(table::has_header(&records.rows))),
            ..options.clone()
        };
        table::read(records.rows, &options, notes)
    }
}

/// The entries of a document as rows, with a column for each key.
#[derive(Default)]
struct Records {
    keys: Vec<String>,
    has_names: bool,
    rows: Vec<Row>,
}

impl Records {
    fn collect(&mut self, node: &Node, notes: &mut Notes) -> Result<(), Error> {
        match &node.value {
            Value::Text(text) => self.push_unnamed(node.line, vec![text]),
            Value::Array(items) => items.iter().try_for_each(|item| match &item.value {
                Value::Array(cells) if cells.iter().all(Node::is_text) => {
                    self.push_unnamed(item.line, cells.iter().map(Node::text).collect())
                }
                Value::Object(fields)
                    if fields.len() > 1 && fields.iter().all(|(_, field)| field.is_text()) =>
                {
                    self.push(item.line, texts_of(fields))
                }
                _ => self.collect(item, notes),
            }),
            Value::Object(fields) => self.collect_object(node.line, fields, notes),
        }
    }

    fn collect_object(
        &mut self,
        line: usize,
        fields: &[(String, Node)],
        notes: &mut Notes,
    ) -> Result<(), Error> {
        if is_entry(fields) {
            return self.push(line, texts_of(fields));
        }
        if let Some(columns) = parallel_arrays(fields) {
            return (0..columns[0].1.len()).try_for_each(|index| {
                let texts = columns
                    .iter()
                    .map(|(key, items)| (*key, items[index].text()));
                self.push(columns[0].1[index].line, texts.collect())
            });
        }
        let is_wrapper = fields.iter().any(|(_, field)| holds_entries(field));
        for (key, field) in fields {
            match &field.value {
                _ if holds_entries(field) => self.collect(field, notes)?,
                Value::Text(text) if is_wrapper && matches!(key.as_str(), "title" | "name") => {
                    notes.set_title(text)
                }
                _ if is_wrapper => {
                    notes.warn_at(field.line, format!("left out the key {}", quote(key)))
                }
                Value::Object(details) => self.push(
                    field.line,
                    [("word", key.as_str())]
                        .into_iter()
                        .chain(texts_of(details))
                        .collect(),
                )?,
                _ => self.push_unnamed(field.line, vec![key, field.text()])?,
            }
        }
        Ok(())
    }

    fn push_unnamed(&mut self, line: usize, texts: Vec<&str>) -> Result<(), Error> {
        match texts[..] {
            [word] if self.has_names => self.push(line, vec![("", word)]),
            _ if self.has_names => Err(mixed_shapes(line)),
            _ => {
                self.rows.push(Row::of(line, texts));
                Ok(())
            }
        }
    }

    /// Adds a row. Every name for the answer shares the first column, as do bare words.
    fn push(&mut self, line: usize, fields: Vec<(&str, &str)>) -> Result<(), Error> {
        if !self.has_names && self.rows.iter().any(|row| row.cells.len() > 1) {
            return Err(mixed_shapes(line));
        }
        if !std::mem::replace(&mut self.has_names, true) {
            self.keys.push("answer".to_owned());
        }
        let rank = |key: &str| {
            name_of(key)
                .filter(|name| name.kind == Kind::Word)
                .map(|name| (!name.exact, name.rank))
        };
        let answer_key = fields
            .iter()
            .filter_map(|&(key, _)| Some((rank(key)?, key)))
            .min()
            .map_or("", |(_, key)| key);
        let mut texts = Vec::new();
        for (key, text) in fields {
            let column = if key == answer_key {
                0
            } else {
                self.column_of(key, line)?
            };
            texts.resize(texts.len().max(column + 1), "");
            texts[column] = text;
        }
        self.rows.push(Row::of(line, texts));
        match self.rows.len() * self.keys.len() > MAX_FIELDS {
            true => Err(Error::too_many_fields()),
            false => Ok(()),
        }
    }

    fn column_of(&mut self, key: &str, line: usize) -> Result<usize, Error> {
        if let Some(column) = self.keys[1..]
            .iter()
            .position(|known| known.eq_ignore_ascii_case(key))
        {
            return Ok(column + 1);
        }
        if self.keys.len() == MAX_COLUMNS {
            return Err(Error::at(
                line,
                format!("the entries have more than {MAX_COLUMNS} different keys"),
            ));
        }
        self.keys.push(key.to_owned());
        Ok(self.keys.len() - 1)
    }
}

fn mixed_shapes(line: usize) -> Error {
    Error::at(
        line,
        "some entries are objects with named fields and others are not",
    )
}

fn texts_of(fields: &[(String, Node)]) -> Vec<(&str, &str)> {
    fields
        .iter()
        .map(|(key, field)| (key.as_str(), field.text()))
        .collect()
}

fn kind_of(key: &str) -> Option<Kind> {
    name_of(key).map(|name| name.kind)
}

/// Whether an object is one entry, rather than a map in which `word` is one of the words.
fn is_entry(fields: &[(String, Node)]) -> bool {
    let names_word = |(key, field): &(String, Node)| {
        kind_of(key) == Some(Kind::Word) && field.is_text() && answer_likeness(field.text()) > 0.45
    };
    let named = || {
        fields
            .iter()
            .filter(|(key, _)| kind_of(key).is_some())
            .count()
    };
    fields.len() <= MAX_COLUMNS
        && fields.iter().any(names_word)
        && (fields.len() == 1 || named() > 1 && named() * 3 > fields.len())
}

/// Whether a field holds a list of its own, rather than the details or the clues of its key.
fn holds_entries(field: &Node) -> bool {
    match &field.value {
        Value::Text(_) => false,
        Value::Array(items) => {
            items.iter().any(|item| !item.is_text())
                || mean(items.iter().map(|item| answer_likeness(item.text()))) > 0.7
        }
        Value::Object(fields) => {
            let is_detail = |(key, field): &(String, Node)| {
                kind_of(key).is_some_and(|kind| kind != Kind::Word) && !holds_entries(field)
            };
            is_entry(fields)
                || fields
                    .iter()
                    .take(MAX_COLUMNS)
                    .filter(|field| is_detail(field))
                    .count()
                    * 2
                    < fields.len()
        }
    }
}

/// The columns of `{"words": [...], "clues": [...]}`.
fn parallel_arrays(fields: &[(String, Node)]) -> Option<Vec<(&str, &[Node])>> {
    let mut columns = Vec::new();
    for (key, field) in fields.iter().take(MAX_COLUMNS) {
        if let (Value::Array(items), Some(Kind::Word | Kind::Clue | Kind::Points)) =
            (&field.value, kind_of(key))
        {
            columns.push((key.as_str(), &items[..]));
        }
    }
    let fits = |(_, items): &(&str, &[Node])| {
        items.len() == columns[0].1.len() && items.iter().all(Node::is_text)
    };
    (columns.len() > 1 && columns.iter().all(fits)).then_some(columns)
}
