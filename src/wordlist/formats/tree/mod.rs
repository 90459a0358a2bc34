//! The entries in JSON or YAML: arrays of words, of objects or of rows, and maps from word to clue.

mod parse;

pub use parse::{is_json, json, may_be_yaml, yaml};

use crate::wordlist::guess::{self, is_like_answer};
use crate::wordlist::names::{Kind, kind_of, name_of};
use crate::wordlist::shape::{is_number, share, word_count};
use crate::wordlist::{Draft, Drafts, Error, Notes, Options, Row};
use crate::wordlist::{MAX_COLUMNS, MAX_FIELDS, at_most, quote};

const ANSWER: &str = "answer";
const CLUE: &str = "clue";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Text,
    Array,
    Object,
}

#[derive(Default)]
pub struct Node {
    line: usize,
    shape: Shape,
    /// Its key in an object, and the kind of column that this names.
    key: String,
    kind: Option<Kind>,
    text: String,
    children: Vec<Node>,
}

/// A line, and the keys and texts of one entry. Those of a row have empty keys.
type Record<'a> = (usize, Vec<(&'a str, &'a str)>);

impl Node {
    fn new(line: usize, shape: Shape, text: &str) -> Self {
        let mut node = Self::default();
        (node.line, node.shape, node.text) = (line, shape, text.into());
        node
    }

    fn under(mut self, key: Self) -> Self {
        (self.line, self.kind, self.key) = (key.line, kind_of(&key.text), key.text);
        // `null` is a word too, but no clue.
        if self.text == "null" && self.kind != Some(Kind::Word) {
            self.text.clear();
        }
        self
    }

    /// The text of a field. Of several clues, the first is read.
    fn text(&self) -> &str {
        let named = self.children.iter().find(|it| it.kind == Some(Kind::Clue));
        let is_unnamed = |it: &&Self| matches!(it.kind, None | Some(Kind::Plain));
        let first = named.or(self.children.iter().find(is_unnamed));
        first.map_or(&self.text, Self::text)
    }

    fn is_text(&self) -> bool {
        self.shape == Shape::Text
    }

    fn is_flat_array(&self) -> bool {
        self.shape == Shape::Array && self.children.iter().all(Self::is_text)
    }

    /// Whether it is an array of clues or examples.
    fn is_prose(&self) -> bool {
        self.is_flat_array() && !self.holds_entries()
    }

    /// The best names become [`ANSWER`] and [`CLUE`], so that all entries have each in one column.
    fn fields(&self) -> Vec<(&str, &str)> {
        let mut fields = Vec::from_iter(self.children.iter().map(|it| (&*it.key, it.text())));
        for (kind, name) in [(Kind::Word, ANSWER), (Kind::Clue, CLUE)] {
            let is_named = |&at: &usize| self.children[at].kind == Some(kind);
            let rank = |&at: &usize| (fields[at].1.is_empty(), name_of(fields[at].0));
            if let Some(best) = (0..fields.len()).filter(is_named).min_by_key(rank) {
                fields[best].0 = name;
            }
        }
        fields
    }

    fn names_answer(&self) -> bool {
        let is_short = || word_count(&self.text) <= 4 && !is_number(&self.text);
        self.kind == Some(Kind::Word) && self.is_text() && is_short()
    }

    /// Whether it is one entry, rather than a map in which `word` is one of the words.
    fn is_entry(&self) -> bool {
        let all = self.children.len();
        let named = self.children.iter().flat_map(|field| field.kind).count();
        (all == 1 || named > 1 && named * 3 > all) && self.children.iter().any(Self::names_answer)
    }

    fn has_entry(&self) -> bool {
        self.is_entry() || self.children.iter().any(Self::has_entry)
    }

    /// Whether an item of an array is one entry, rather than a group of them.
    fn is_record(&self) -> bool {
        let is_free = |it: &Self| matches!(it.kind, None | Some(Kind::Clue | Kind::Plain));
        let is_side = |it: &&Self| is_free(it) && it.text.contains(char::is_alphabetic);
        let is_card = self.children.iter().filter(is_side).count() > 1;
        let is_detail = |field: &Self| match field.kind {
            _ if field.is_text() => true,
            Some(Kind::Plain) if field.is_flat_array() && field.children.len() == 1 => true,
            Some(Kind::Other | Kind::Note | Kind::Clue) => !field.has_entry(),
            Some(Kind::Word) => false,
            _ => field.is_prose() || is_card && field.children.iter().all(Self::is_text),
        };
        let mut fields = self.children.iter();
        let is_flat = fields.clone().all(is_detail) || fields.any(Self::names_answer);
        is_flat && self.children.len() > usize::from(self.shape == Shape::Object)
    }

    /// Whether a field holds a list of its own, rather than the details or the clues of its key.
    fn holds_entries(&self) -> bool {
        let is_word = |item: &Self| word_count(&item.text) <= 2 && is_like_answer(&item.text);
        let is_detail = |field: &Self| match field.kind {
            Some(Kind::Clue) => self.children.len() > 1 || !field.holds_entries(),
            kind => kind.is_some_and(|kind| kind != Kind::Word) && field.is_text(),
        };
        match self.shape {
            Shape::Text => false,
            Shape::Array => !self.is_flat_array() || share(&self.children, is_word) > 0.5,
            Shape::Object => !self.children.is_empty() && share(&self.children, is_detail) < 0.5,
        }
    }

    /// The records of `{"words": [...], "clues": [...]}`.
    fn parallel_arrays(&self) -> Option<Vec<Record<'_>>> {
        let is_named = |it: &&Self| matches!(it.kind, Some(Kind::Word | Kind::Clue | Kind::Points));
        let named = self.children.iter().filter(is_named);
        let columns = Vec::from_iter(named.filter(|field| field.is_flat_array()));
        let items = &columns.get(1)?.children;
        let record = |at: usize| {
            let fields = columns.iter().map(|it| (&*it.key, it.children[at].text()));
            (items[at].line, fields.collect())
        };
        let fit = columns.iter().all(|it| it.children.len() == items.len());
        fit.then(|| (0..items.len()).map(record).collect())
    }

    /// With `named`, some objects name their answers, so bare texts elsewhere are only labels.
    fn collect<'a>(&'a self, named: bool, records: &mut Vec<Record<'a>>, notes: &mut Notes) {
        if self.is_text() {
            return records.push((self.line, vec![("", self.text())]));
        } else if self.is_entry() {
            return records.push((self.line, self.fields()));
        } else if let Some(parallel) = self.parallel_arrays() {
            return records.extend(parallel);
        }
        // Where most values of a map name no answer, its keys are the answers.
        let is_details = |it: &Self| it.shape == Shape::Object && !it.has_entry();
        let is_keyed = self.shape == Shape::Object && share(&self.children, is_details) > 0.5;
        let named = named && !(is_keyed && self.children.iter().any(Self::is_entry));
        let is_list = |field: &Self| match named {
            true => field.has_entry() || field.kind == Some(Kind::Word) && !field.is_text(),
            false => field.holds_entries(),
        };
        let has_list = self.children.iter().any(is_list);
        // Many keys with a word or two each are words with their translations, and not groups.
        let is_brief = |it: &Self| it.is_flat_array() && it.children.len() < 3;
        let is_defined = |it: &Self| it.kind.is_none() && (it.is_prose() || it.is_text());
        let is_short = |it: &Self| it.is_text() || it.is_prose() || is_brief(it);
        let is_dictionary = !named
            && (self.children.len() > 3 && share(&self.children, is_brief) > 0.5
                || share(&self.children, is_defined) > 0.6 && self.children.iter().all(is_short));
        let is_wrapper = named && self.children.len() > 1 || has_list && !is_dictionary;
        for child in &self.children {
            let (line, key) = (child.line, &*child.key);
            match (self.shape, child.shape) {
                (Shape::Array, _) if child.is_record() => records.push((line, child.fields())),
                (Shape::Array, _) => child.collect(named, records, notes),
                _ if is_wrapper && is_list(child) => child.collect(named, records, notes),
                _ if is_wrapper && matches!(key, "title" | "name") => {
                    notes.set_aside(line, Some(&child.text))
                }
                _ if is_wrapper && child.is_text() && child.kind.is_some() => {}
                _ if is_wrapper => notes.warn(Error::at(line, quote(key) + " holds no entries")),
                (_, Shape::Object) => {
                    // Beside a name, the key is only an id.
                    let mut fields = child.fields();
                    // What is named as the answer then spells the key out.
                    let has_clue = fields.iter().any(|(key, _)| *key == CLUE);
                    let spelled = fields.iter_mut().filter(|(key, _)| *key == ANSWER);
                    spelled.for_each(|field| field.0 = if has_clue { "term" } else { CLUE });
                    let name = fields.extract_if(.., |(key, _)| *key == "name").next();
                    fields.insert(0, (ANSWER, name.map_or(key, |name| name.1)));
                    records.push((line, fields));
                }
                _ => records.push((line, vec![("", key), ("", child.text())])),
            }
        }
    }
}

pub fn read(values: Vec<Node>, options: &Options, notes: &mut Notes) -> Drafts {
    let mut all = Node::new(1, Shape::Array, "");
    all.children = values;
    let is_single = all.children.len() == 1;
    let root = if is_single { &all.children[0] } else { &all };
    let mut records = Vec::new();
    root.collect(root.has_entry(), &mut records, notes);
    let has_keys = |(_, fields): &Record| fields.iter().any(|(key, _)| !key.is_empty());
    let keyed = records.iter().any(has_keys);
    let (mut keys, mut rows) = (vec![ANSWER], Vec::new());
    for record @ (line, fields) in &records {
        let mut texts: Vec<&str> = fields.iter().map(|(_, text)| *text).collect();
        if has_keys(record) {
            texts.clear();
            for &(key, text) in fields {
                let known = keys.iter().position(|it| it.eq_ignore_ascii_case(key));
                let column = known.unwrap_or(keys.len());
                keys.extend(known.is_none().then_some(key));
                at_most(keys.len(), MAX_COLUMNS, "different keys")?;
                texts.resize(keys.len(), "");
                texts[column] = text;
            }
        } else if keyed && fields.len() > 1 {
            return Err(Error::at(*line, "only some entries have named fields"));
        }
        rows.push(Row::of(*line, texts));
        at_most(rows.len() * keys.len(), MAX_FIELDS, "fields")?;
    }
    if !keyed && rows.iter().all(|row| row.cells.len() == 1) {
        let draft = |row: &Row| Draft::new(row.line, row.text(0), "", "");
        return Ok(rows.iter().map(draft).collect());
    }
    let mut options = options.for_table(guess::has_header(&rows[..1]));
    if keyed {
        rows.insert(0, Row::of(root.line, keys));
        options.header = Some(true);
    }
    let drafts = guess::read_rows(&rows, &options, notes);
    notes.reading.header_line = None;
    drafts
}
