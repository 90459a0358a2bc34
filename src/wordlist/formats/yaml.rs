//! YAML, as the same tree as JSON.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput};

use super::tree::{Node, Value};
use crate::wordlist::{Error, MAX_BYTES, Options, source};

/// As deep as JSON may be.
const MAX_DEPTH: usize = 128;

/// `word: clue` lines are a list whether or not they are valid YAML, so it takes nesting to be sure.
pub fn is_meant(text: &str, options: &Options) -> bool {
    let lines = || {
        text.lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    };
    let is_key = |line: &str| line.contains(": ") || line.ends_with(':');
    let nests = |(above, below): (&str, &str)| {
        let above = above.trim();
        let opens =
            above.ends_with(':') || above == "-" || above.starts_with("- ") && is_key(above);
        let opens_block = [": |", ": >"]
            .iter()
            .any(|mark| above.trim_end_matches(['-', '+']).ends_with(mark));
        (below.starts_with(' ') || above.ends_with(':') && below.starts_with("- ") && is_key(below))
            && (opens && is_key(below) || opens_block)
    };
    let is_nested = lines().zip(lines().skip(1)).any(nests);
    let is_named = options.is_named(&["yaml", "yml"]);
    let is_marked = is_named || text.starts_with("%YAML") || text.starts_with("---\n");
    let is_tree = || {
        parse(text).is_ok_and(|documents| {
            !documents
                .iter()
                .any(|node| node.is_text() && !node.text().is_empty())
        })
    };
    is_named && is_nested
        || (is_marked || is_nested)
            && !options.is_named(&["md", "markdown"])
            && !text.contains("**")
            && is_tree()
}

/// Every document in the text.
pub fn parse(text: &str) -> Result<Vec<Node>, Error> {
    source::check_length(text, &[',', '[', '{', '-', ':'])?;
    let mut builder = Builder {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        copied: 0,
    };
    builder.children(0)
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// An alias may stand for a text. One for a whole tree is read as empty.
    anchors: HashMap<usize, String>,
    copied: usize,
}

impl Builder<'_> {
    /// The values up to the end of the collection that is open.
    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Error> {
        let invalid = |error: ScanError| {
            Error::at(
                error.marker().line(),
                format!("not valid YAML: {}", error.info().escape_debug()),
            )
        };
        let mut nodes = Vec::new();
        while let Some((event, span)) = self.parser.next().transpose().map_err(invalid)? {
            let line = span.start.line();
            if depth > MAX_DEPTH || self.copied > MAX_BYTES {
                return Err(Error::at(
                    line,
                    "the YAML nests too deep, or its aliases repeat too much",
                ));
            }
            let value = match event {
                Event::Scalar(text, ScalarStyle::Plain, ..) if text == "~" => {
                    Value::Text(String::new())
                }
                Event::Scalar(text, _, anchor, _) => {
                    self.anchors
                        .extend((anchor > 0).then(|| (anchor, text.to_string())));
                    Value::Text(text.trim().to_owned())
                }
                Event::Alias(anchor) => {
                    let text = self.anchors.get(&anchor).cloned().unwrap_or_default();
                    self.copied += text.len();
                    Value::Text(text)
                }
                Event::SequenceStart(..) => Value::Array(self.children(depth + 1)?),
                Event::MappingStart(..) => {
                    let mut items = self.children(depth + 1)?.into_iter();
                    let field = || {
                        let (key, field) = items.next().zip(items.next())?;
                        let is_null = field.is_text() && field.text() == "null";
                        let value = if is_null {
                            Value::Text(String::new())
                        } else {
                            field.value
                        };
                        Some((
                            key.text().to_owned(),
                            Node {
                                line: key.line,
                                value,
                            },
                        ))
                    };
                    Value::Object(std::iter::from_fn(field).collect())
                }
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => break,
                _ => continue,
            };
            nodes.push(Node { line, value });
        }
        Ok(nodes)
    }
}
