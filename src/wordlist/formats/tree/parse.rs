//! JSON and YAML as one kind of tree, which remembers its lines and the order of its keys.

use std::{collections::HashMap, rc::Rc, vec::IntoIter};

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::node::{Node, Shape};
use crate::wordlist::formats::check_length;
use crate::wordlist::names::{Kind, kind_of};
use crate::wordlist::{Error, MAX_BYTES, MAX_FIELDS, Options, at_most};

/// A text or the start of a collection; or else the end of one.
type Token = Option<Node>;
/// Each key that was met, and the kind of column that it names.
type Keys = HashMap<String, (Rc<str>, Option<Kind>)>;

/// Whether a text begins as JSON does, and not as `[noun] cat` or `[cat, dog]` does.
pub fn is_json(text: &str) -> bool {
    regex!(r#"^(\s|//.*\n|```.*\n)*(\{([^{]|$)|\[\s*(["\[{(]|$))"#).is_match(text)
}

/// `word: clue` lines are a list whether or not they are valid YAML, so it takes nesting to be sure.
pub fn may_be_yaml(text: &str, options: &Options) -> bool {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let lines = text.lines().filter(is_content);
    let is_key = |line: &str| line.contains(": ") || line.ends_with(':');
    let nests = |(above, below): (&str, &str)| {
        let (above, indented) = (above.trim(), below.starts_with(' '));
        let has_items = above.ends_with(':') && (indented || below.starts_with("- "));
        let is_item = indented && (above == "-" || above.starts_with("- ") && is_key(above));
        (has_items || is_item) && is_key(below)
            || indented && regex!(r": [|>][-+]?$").is_match(above)
    };
    let is_nested = lines.clone().zip(lines.skip(1)).any(nests);
    let is_marked = text.starts_with("%YAML") || text.starts_with("---\n");
    options.is_named(&["yaml", "yml"]) || (is_marked || is_nested) && !text.contains("**")
}

/// Every value in the text: one, or one a line. Comments and Markdown fences may stand round it.
pub fn json(text: &str) -> Result<Vec<Node>, Error> {
    let preamble = regex!(r"^(\s|//.*\n|```.*\n)*").find(text);
    let start = preamble.map_or(0, |found| found.end());
    let above = text[..start].matches('\n').count();
    let mut rest = text[start..].trim_end().trim_end_matches('`');
    let invalid = |line: usize, error: serde_json::Error| {
        let message = format!("not valid JSON: {error}");
        Error::at(line, message.split(" at line ").next().unwrap_or_default())
    };
    for value in Deserializer::from_str(rest).into_iter::<IgnoredAny>() {
        value.map_err(|error| invalid(above + error.line(), error))?;
    }
    // `serde_json` tells no places, so the valid text is walked once more, bracket by bracket.
    let (mut tokens, mut line) = (Vec::new(), above + 1);
    while let Some(byte) = rest.bytes().next() {
        let mut length = 1;
        match byte {
            b'\n' => line += 1,
            b' ' | b'\t' | b',' | b':' => {}
            b'[' => tokens.push(Some(Node::new(line, Shape::Array, ""))),
            b'{' => tokens.push(Some(Node::new(line, Shape::Object, ""))),
            b']' | b'}' => tokens.push(None),
            _ => {
                let mut values = Deserializer::from_str(rest).into_iter();
                let text = match values.next().transpose().map_err(|it| invalid(line, it))? {
                    Some(Value::String(text)) => text,
                    Some(Value::Null) | None => String::new(),
                    Some(other) => other.to_string(),
                };
                tokens.push(Some(Node::new(line, Shape::Text, &text)));
                length = values.byte_offset();
            }
        }
        at_most(tokens.len(), 2 * MAX_FIELDS, "keys and values")?;
        rest = &rest[length..];
    }
    nodes(&mut tokens.into_iter(), &mut Keys::new(), 0)
}

/// Every document in the text. An alias may stand for a text; one for a whole tree is read as empty.
pub fn yaml(text: &str) -> Result<Vec<Node>, Error> {
    check_length(text, &[',', '[', '{', '-', ':'])?;
    let (mut tokens, mut anchors, mut copied) = (Vec::new(), HashMap::new(), 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let cause = format!("not valid YAML: {}", error.info().escape_debug());
            Error::at(error.marker().line(), cause)
        })?;
        let line = span.start.line();
        let mut push = |shape, text: &str| tokens.push(Some(Node::new(line, shape, text)));
        match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if text == "~" => push(Shape::Text, ""),
            Event::Scalar(text, _, anchor, _) => {
                push(Shape::Text, text.trim());
                anchors.insert(anchor, text);
            }
            Event::Alias(anchor) => {
                let text = anchors.get(&anchor).map_or("", |text| text.trim());
                copied += text.len();
                at_most(copied, MAX_BYTES, "bytes in its aliases")?;
                push(Shape::Text, text);
            }
            Event::SequenceStart(..) => push(Shape::Array, ""),
            Event::MappingStart(..) => push(Shape::Object, ""),
            Event::SequenceEnd | Event::MappingEnd => tokens.push(None),
            _ => {}
        }
    }
    let documents = nodes(&mut tokens.into_iter(), &mut Keys::new(), 0)?;
    // Any text at all is a valid YAML document.
    match documents.iter().find(|document| !document.text.is_empty()) {
        Some(text) => Err(Error::at(text.line, "this YAML is a text, and no list")),
        None => Ok(documents),
    }
}

/// The values up to the end of the collection that is open.
fn nodes(tokens: &mut IntoIter<Token>, keys: &mut Keys, depth: usize) -> Result<Vec<Node>, Error> {
    /// Each level is searched for entries again, and no list needs more.
    const MAX_DEPTH: usize = 32;
    let mut found = Vec::new();
    while let Some(mut node) = tokens.next().flatten() {
        node.children = match node.shape {
            Shape::Text => Vec::new(),
            _ if depth < MAX_DEPTH => nodes(tokens, keys, depth + 1)?,
            _ => return Err(Error::at(node.line, "the list nests too deep")),
        };
        if node.shape == Shape::Object {
            let mut parts = node.children.into_iter();
            let pairs = std::iter::from_fn(|| parts.next().zip(parts.next()));
            node.children = pairs.map(|(key, value)| field(key, value, keys)).collect();
        }
        node.has_entry = node.is_entry() || node.children.iter().any(|it| it.has_entry);
        found.push(node);
    }
    Ok(found)
}

fn field(key: Node, mut value: Node, keys: &mut Keys) -> Node {
    let known = keys.entry(key.text);
    (value.key, value.kind) = known
        .or_insert_with_key(|it| (Rc::from(&**it), kind_of(it)))
        .clone();
    value.line = key.line;
    // `null` is a word too, but no clue.
    if value.text == "null" && value.kind != Some(Kind::Word) {
        value.text.clear();
    }
    value
}
