//! JSON, as a tree that remembers its lines and the order of its keys.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::tree::{Node, Value};
use crate::text::line_at;
use crate::wordlist::{Error, MAX_FIELDS};

/// Whether a text begins as JSON does, and not as `[noun] cat` or `[cat, dog]` does.
pub fn is_meant(text: &str) -> bool {
    let text = without_preamble(text).trim_start();
    let opens_array = |inside: &str| {
        inside.trim().is_empty() || inside.trim_start().starts_with(['"', '[', '{', '('])
    };
    text.starts_with('{') && !text.starts_with("{{")
        || text.strip_prefix('[').is_some_and(opens_array)
}

/// Skips the comments and Markdown fences round a pasted value.
fn without_preamble(text: &str) -> &str {
    let is_chatter = |line: &&str| {
        line.trim().is_empty() || line.trim_start().starts_with("//") || line.starts_with("```")
    };
    let skipped: usize = text
        .split_inclusive('\n')
        .take_while(is_chatter)
        .map(str::len)
        .sum();
    text[skipped..].trim_end().trim_end_matches("```")
}

/// Every value in the text: one, or one a line.
pub fn parse(text: &str) -> Result<Vec<Node>, Error> {
    let body = without_preamble(text);
    let lines_above = line_at(text, body.as_ptr().addr() - text.as_ptr().addr()) - 1;
    let progress = Progress {
        line: Cell::new(lines_above + 1),
        nodes: Cell::new(0),
    };
    let mut parser = serde_json::Deserializer::from_reader(CountingLines {
        rest: body.as_bytes(),
        line: &progress.line,
    });
    let mut values = Vec::new();
    while parser.end().is_err() {
        values.push(progress.deserialize(&mut parser).map_err(|error| {
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause);
            match progress.nodes.get() > MAX_FIELDS {
                true => Error::too_many_fields(),
                false => Error::at(
                    lines_above + error.line(),
                    format!("not valid JSON: {cause}"),
                ),
            }
        })?);
    }
    Ok(values)
}

/// Hands the parser a byte at a time, so that the line is known whenever a value is built.
struct CountingLines<'a> {
    rest: &'a [u8],
    line: &'a Cell<usize>,
}

impl io::Read for CountingLines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some(&byte)) = (buffer.first_mut(), self.rest.split_off_first()) else {
            return Ok(0);
        };
        *slot = byte;
        self.line.update(|line| line + usize::from(byte == b'\n'));
        Ok(1)
    }
}

struct Progress {
    line: Cell<usize>,
    nodes: Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for &Progress {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        self.nodes.update(|nodes| nodes + 1);
        if self.nodes.get() > MAX_FIELDS {
            return Err(de::Error::custom("too many values"));
        }
        let line = self.line.get();
        Ok(Node {
            line,
            value: parser.deserialize_any(self)?,
        })
    }
}

impl<'de> Visitor<'de> for &Progress {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Text(String::new()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element_seed(self).transpose());
        Ok(Value::Array(items.collect::<Result<_, _>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let fields = std::iter::from_fn(|| {
            fields
                .next_entry_seed(std::marker::PhantomData, self)
                .transpose()
        });
        Ok(Value::Object(fields.collect::<Result<_, _>>()?))
    }
}
