//! XML as a tree whose elements and attributes go by their names without a prefix.

pub use roxmltree::Node;
use roxmltree::{Document, ParsingOptions};

use crate::wordlist::{Error, MAX_FIELDS, at_most};

pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    /// The readers descend by recursion.
    const MAX_DEPTH: usize = 100;
    let options = ParsingOptions {
        // A cell, its paragraph and its text are a node each.
        nodes_limit: 4 * MAX_FIELDS as u32,
        // An entity of the file's own could be repeated without bound.
        allow_dtd: !text.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    let invalid =
        |cause| Error::new(format!("not valid XML: {cause}").replace(char::is_control, " "));
    let document = Document::parse_with_options(text, options).map_err(invalid)?;
    let depth = |node: Node| node.ancestors().take(MAX_DEPTH + 1).count();
    let deepest = document.descendants().map(depth).max();
    at_most(deepest.unwrap_or(0), MAX_DEPTH, "levels of XML")?;
    Ok(document)
}

/// The elements of this name, at any depth.
pub fn all<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    (node.descendants()).filter(move |it| it.tag_name().name() == name)
}

/// An attribute, which is empty if it is missing.
pub fn get<'a>(node: Node<'a, 'a>, name: &str) -> &'a str {
    let found = node.attributes().find(|it| it.name() == name);
    found.map_or("", |it| it.value())
}
