//! The entries in JSON or YAML: arrays of words, of objects or of rows, and maps from word to clue.

mod node;
mod parse;

pub use parse::{is_json, json, may_be_yaml, yaml};

use crate::wordlist::{Drafts, Error, MAX_COLUMNS, MAX_FIELDS, Notes, Options, Row};
use crate::wordlist::{at_most, guess, names::Kind, quote, shape::share};
use node::{ANSWER, CLUE, Fields, Node, Shape};

/// The line and the fields of one entry.
type Record<'a> = (usize, Fields<'a>);

pub fn read(values: Vec<Node>, options: &Options, notes: &mut Notes) -> Drafts {
    let mut all = Node::new(1, Shape::Array, "");
    all.children = values;
    let is_single = all.children.len() == 1;
    let (root, mut records) = (if is_single { &all.children[0] } else { &all }, Vec::new());
    collect(root, false, &mut records, notes);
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
                if texts[column].is_empty() {
                    texts[column] = text;
                }
            }
        } else if keyed && fields.len() > 1 {
            return Err(Error::at(*line, "only some entries have named fields"));
        }
        rows.push(Row::of(*line, texts));
        at_most(rows.len() * keys.len(), MAX_FIELDS, "fields")?;
    }
    let mut options = options.for_table(guess::has_header(&rows[..rows.len().min(1)]));
    if keyed {
        rows.insert(0, Row::of(root.line, keys));
        options.header = Some(true);
    }
    let drafts = guess::read_rows(&rows, &options, notes);
    notes.reading.header_line = None;
    drafts
}

fn collect<'a>(node: &'a Node, is_record: bool, records: &mut Vec<Record<'a>>, notes: &mut Notes) {
    if node.shape == Shape::Text {
        return records.push((node.line, vec![("", node.text())]));
    } else if is_record || node.is_entry() {
        return records.push((node.line, node.fields()));
    } else if let Some(parallel) = parallel_arrays(node) {
        return records.extend(parallel);
    } else if node.shape == Shape::Array {
        return node
            .children
            .iter()
            .for_each(|it| collect(it, it.is_record(), records, notes));
    }
    let lists = node.lists();
    let names_answers = share(&node.children, Node::is_entry) > 0.5;
    for (index, child) in node.children.iter().enumerate() {
        let (line, key, is_text) = (child.line, &*child.key, child.shape == Shape::Text);
        let is_label = !lists.is_empty() && !child.is_entry() || names_answers && is_text;
        match child.shape {
            _ if lists.contains(&index) => collect(child, false, records, notes),
            _ if is_label && matches!(key, "title" | "name") => {
                notes.set_aside(line, Some(&child.text))
            }
            _ if is_label && is_text && child.kind.is_some() => {}
            _ if is_label => notes.warn(Error::at(line, quote(key) + " holds no entries")),
            Shape::Object if names_answers => records.push((line, child.fields())),
            Shape::Object => records.push((line, with_key(key, child.fields()))),
            _ => records.push((line, vec![("", key), ("", child.text())])),
        }
    }
}

/// The fields of an entry that is filed under its answer. Beside a name, the key is only an id.
fn with_key<'a>(key: &'a str, mut fields: Fields<'a>) -> Fields<'a> {
    // What is named as the answer then spells the key out.
    let has_clue = fields.iter().any(|(key, _)| *key == CLUE);
    let spelled = fields.iter_mut().filter(|(key, _)| *key == ANSWER);
    spelled.for_each(|field| field.0 = if has_clue { "term" } else { CLUE });
    let name = fields.extract_if(.., |(key, _)| *key == "name").next();
    let answer = name.map_or(key, |name| name.1);
    fields.extend(
        answer
            .contains(char::is_alphabetic)
            .then_some((ANSWER, answer)),
    );
    fields
}

/// The records of `{"words": [...], "clues": [...]}`.
fn parallel_arrays(node: &Node) -> Option<Vec<Record<'_>>> {
    let is_named = |it: &&Node| !matches!(it.kind, None | Some(Kind::Other | Kind::Note));
    let named = node.children.iter().filter(is_named);
    let columns = Vec::from_iter(named.filter(|it| it.is_flat_array()));
    let items = &columns.get(1)?.children;
    let record = |at: usize| {
        let fields = columns.iter().map(|it| (&*it.key, it.children[at].text()));
        (items[at].line, fields.collect())
    };
    let fit = columns.iter().all(|it| it.children.len() == items.len());
    fit.then(|| (0..items.len()).map(record).collect())
}
