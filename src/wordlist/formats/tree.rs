//! The entries in a tree of JSON or YAML: arrays of words, of objects or of rows, and maps from
//! word to clue.

use crate::wordlist::entry::{Draft, Drafts};
use crate::wordlist::guess::{self, is_like_answer};
use crate::wordlist::message::quote;
use crate::wordlist::names::{Kind, kind_of, name_of};
use crate::wordlist::row::Row;
use crate::wordlist::shape::{is_number, share, word_count};
use crate::wordlist::{Error, Format, MAX_COLUMNS, MAX_FIELDS, Notes, Options};

/// Each level is searched for entries again, and no list needs more.
const MAX_DEPTH: usize = 12;

pub struct Node {
    pub line: usize,
    pub value: Value,
}

pub enum Value {
    /// A string, a number or a truth value; empty for `null`.
    Text(String),
    Array(Vec<Node>),
    Object(Vec<Field>),
}

type Field = (String, Node);

impl Node {
    /// The text of a field. Of several clues, the first is read.
    pub fn text(&self) -> &str {
        match &self.value {
            Value::Text(text) => text,
            Value::Array(items) => items.first().map_or("", Self::text),
            Value::Object(fields) => {
                let clue = fields
                    .iter()
                    .find(|(key, _)| kind_of(key) == Some(Kind::Clue));
                clue.map_or("", |(_, field)| field.text())
            }
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::Text(_))
    }

    /// Whether it is an object that names its answer, or has one inside.
    fn has_entry(&self) -> bool {
        match &self.value {
            Value::Text(_) => false,
            Value::Array(items) => items.iter().any(Self::has_entry),
            Value::Object(fields) => {
                is_entry(fields) || fields.iter().any(|(_, field)| field.has_entry())
            }
        }
    }
}

pub fn read(mut values: Vec<Node>, options: &Options, notes: &mut Notes) -> Drafts {
    let root = match values.len() {
        1 => values.remove(0),
        _ => Node {
            line: 1,
            value: Value::Array(values),
        },
    };
    let mut records = Records {
        has_entries: root.has_entry(),
        ..Records::default()
    };
    records.collect(&root, notes)?;
    let Records { keys, mut rows, .. } = records;
    if keys.is_empty() && rows.iter().all(|row| row.cells.len() == 1) {
        return Ok(rows
            .iter()
            .map(|row| Draft::new(row.line, row.text(0), "", ""))
            .collect());
    }
    let header = options
        .header
        .filter(|_| keys.is_empty())
        .unwrap_or(!keys.is_empty() || guess::has_header(&rows[..1]));
    if !keys.is_empty() {
        rows.insert(0, Row::of(root.line, keys));
    }
    let options = Options {
        skip: Some(0),
        format: Some(Format::Table),
        header: Some(header),
        ..options.clone()
    };
    let drafts = guess::read_rows(rows, header, &options, notes);
    notes.reading.header_line = None;
    drafts
}

/// The entries of a document as rows, with a column for each key.
#[derive(Default)]
struct Records {
    keys: Vec<String>,
    rows: Vec<Row>,
    /// Some objects name their answers, so bare texts elsewhere are only labels.
    has_entries: bool,
    depth: usize,
}

impl Records {
    fn collect(&mut self, node: &Node, notes: &mut Notes) -> Result<(), Error> {
        self.depth += 1;
        let collected = match &node.value {
            _ if self.depth > MAX_DEPTH => Err(Error::at(node.line, "the list nests too deep")),
            Value::Text(text) => self.push_unnamed(node.line, vec![text]),
            Value::Array(items) => items.iter().try_for_each(|item| match &item.value {
                Value::Array(cells) if cells.iter().all(Node::is_text) => {
                    self.push_unnamed(item.line, cells.iter().map(Node::text).collect())
                }
                Value::Object(fields) if is_record(fields) => {
                    self.push(item.line, texts_of(fields))
                }
                _ => self.collect(item, notes),
            }),
            Value::Object(fields) if is_entry(fields) => self.push(node.line, texts_of(fields)),
            Value::Object(fields) => self.collect_object(fields, notes),
        };
        self.depth -= 1;
        collected
    }

    fn collect_object(&mut self, fields: &[Field], notes: &mut Notes) -> Result<(), Error> {
        if let Some(columns) = parallel_arrays(fields) {
            return columns[0]
                .1
                .iter()
                .enumerate()
                .try_for_each(|(index, first)| {
                    self.push(
                        first.line,
                        columns
                            .iter()
                            .map(|(key, items)| (*key, items[index].text()))
                            .collect(),
                    )
                });
        }
        let has_entries = self.has_entries;
        let is_list = |(key, field): &Field| match has_entries {
            true => field.has_entry() || kind_of(key) == Some(Kind::Word) && !field.is_text(),
            false => holds_entries(field),
        };
        let lists: Vec<bool> = fields.iter().map(is_list).collect();
        let is_wrapper = has_entries && fields.len() > 1 || lists.contains(&true);
        for ((key, field), is_list) in fields.iter().zip(lists) {
            match &field.value {
                _ if is_list => self.collect(field, notes)?,
                Value::Text(text) if is_wrapper && matches!(key.as_str(), "title" | "name") => {
                    notes.set_title(text)
                }
                _ if is_wrapper => {
                    notes.warn_at(field.line, format!("left out the key {}", quote(key)))
                }
                Value::Object(details) => {
                    let word = [("word", key.as_str())].into_iter();
                    self.push(field.line, word.chain(texts_of(details)).collect())?
                }
                _ => self.push_unnamed(field.line, vec![key, field.text()])?,
            }
        }
        Ok(())
    }

    fn push_unnamed(&mut self, line: usize, texts: Vec<&str>) -> Result<(), Error> {
        match texts[..] {
            _ if self.keys.is_empty() => self.rows.push(Row::of(line, texts)),
            [word] => self.push(line, vec![("", word)])?,
            _ => return Err(mixed_shapes(line)),
        }
        Ok(())
    }

    /// Adds a row. Every name for the answer shares the first column, as do bare words.
    fn push(&mut self, line: usize, fields: Vec<(&str, &str)>) -> Result<(), Error> {
        if self.keys.is_empty() {
            if self.rows.iter().any(|row| row.cells.len() > 1) {
                return Err(mixed_shapes(line));
            }
            self.keys.push("answer".to_owned());
        }
        let rank = |key: &str| {
            name_of(key)
                .filter(|name| name.kind == Kind::Word)
                .map(|name| (!name.exact, name.rank))
        };
        let ranked = fields
            .iter()
            .filter_map(|&(key, _)| Some((rank(key)?, key)));
        let answer_key = ranked.min().map_or("", |(_, key)| key);
        let mut texts = Vec::new();
        for (key, text) in fields {
            let known = self.keys[1..]
                .iter()
                .position(|known| known.eq_ignore_ascii_case(key));
            let column = match known {
                _ if key == answer_key => 0,
                Some(index) => index + 1,
                None if self.keys.len() == MAX_COLUMNS => {
                    return Err(Error::at(
                        line,
                        format!("the entries have more than {MAX_COLUMNS} different keys"),
                    ));
                }
                None => {
                    self.keys.push(key.to_owned());
                    self.keys.len() - 1
                }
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
}

fn mixed_shapes(line: usize) -> Error {
    Error::at(
        line,
        "some entries are objects with named fields and others are not",
    )
}

fn texts_of(fields: &[Field]) -> Vec<(&str, &str)> {
    fields
        .iter()
        .map(|(key, field)| (key.as_str(), field.text()))
        .collect()
}

fn names_answer((key, field): &Field) -> bool {
    kind_of(key) == Some(Kind::Word)
        && field.is_text()
        && word_count(field.text()) <= 4
        && !is_number(field.text())
}

/// Whether an object is one entry, rather than a map in which `word` is one of the words.
fn is_entry(fields: &[Field]) -> bool {
    let named = || {
        fields
            .iter()
            .filter(|(key, _)| kind_of(key).is_some())
            .count()
    };
    fields.len() <= MAX_COLUMNS
        && fields.iter().any(names_answer)
        && (fields.len() == 1 || named() > 1 && named() * 3 > fields.len())
}

/// Whether an object in an array is one entry, rather than a group of them.
fn is_record(fields: &[Field]) -> bool {
    let is_detail = |(key, field): &Field| {
        field.is_text()
            || matches!(kind_of(key), Some(Kind::Other | Kind::Note | Kind::Clue))
                && !field.has_entry()
    };
    fields.len() > 1 && (fields.iter().all(is_detail) || fields.iter().any(names_answer))
}

/// Whether a field holds a list of its own, rather than the details or the clues of its key.
fn holds_entries(field: &Node) -> bool {
    match &field.value {
        Value::Text(_) => false,
        Value::Array(items) => {
            let is_word = |item: &Node| word_count(item.text()) <= 2 && is_like_answer(item.text());
            items.iter().any(|item| !item.is_text()) || share(items, is_word) > 0.5
        }
        Value::Object(fields) => {
            let is_detail = |(key, field): &&Field| match kind_of(key) {
                Some(Kind::Clue) => field.is_text() || !holds_entries(field) || fields.len() > 1,
                kind => kind.is_some_and(|kind| kind != Kind::Word) && field.is_text(),
            };
            fields.iter().take(MAX_COLUMNS).filter(is_detail).count() * 2 < fields.len()
        }
    }
}

/// The columns of `{"words": [...], "clues": [...]}`.
fn parallel_arrays(fields: &[Field]) -> Option<Vec<(&str, &[Node])>> {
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
