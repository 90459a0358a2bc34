//! A Word document, as an outline. Each paragraph and each row of a table counts as a line.

use std::collections::HashMap;

use super::{Outline, blocks::HEADINGS};
use crate::wordlist::formats::archive::Archive;
use crate::wordlist::formats::xml::{self, Node, all, get};
use crate::wordlist::{Error, MAX_FIELDS, MAX_LINES, at_most};

/// The name of each style, by its id. Word translates the id, but not the name.
type Styles<'a> = HashMap<&'a str, String>;

impl Outline {
    /// `part` is the name of the main document.
    pub fn of_docx(archive: &mut Archive, part: &str) -> Result<Self, Error> {
        let styles = archive.linked(part, "styles")?;
        let (styles, document) = (archive.xml(&styles)?, archive.xml(part)?);
        let (styles, document) = (xml::parse(&styles)?, xml::parse(&document)?);
        let name = |style| String::from_iter(all(style, "name").map(|it| get(it, "val")));
        let named = |style| (get(style, "styleId"), name(style).to_lowercase());
        let cells = all(document.root(), "gridSpan").map(|it| span(it).min(MAX_FIELDS));
        at_most(cells.sum(), MAX_FIELDS, "fields")?;
        let mut outline = Self::default();
        let styles = all(styles.root(), "style").map(named).collect();
        outline.add(document.root(), &styles);
        at_most(outline.line, MAX_LINES, "lines").map(|()| outline)
    }

    fn add(&mut self, node: Node, styles: &Styles) {
        let name = node.tag_name().name();
        let is_format = |it: &Node| it.tag_name().name().strip_suffix("Pr") == Some(name);
        let formats = node.children().filter(is_format);
        let formats = formats.flat_map(|it| it.children());
        let mut tags = Vec::from_iter(formats.flat_map(|format| html_names(format, styles)));
        match name {
            // A second copy of a text box, the old state of a tracked change, the reading aid above
            // a word, and the formats of a paragraph, which have tab stops among them.
            "Fallback" | "del" | "moveFrom" | "rt" | "pPr" => return,
            "t" => return self.push(&node.text().unwrap_or_default().replace('\u{a0}', " ")),
            "tab" => return self.push("\t"),
            "noBreakHyphen" => return self.push("-"),
            "br" | "cr" => return self.tag("br", true),
            "tbl" => tags.push("table"),
            "tc" => tags.push("td"),
            "tr" | "p" => tags.insert(0, name),
            _ => {}
        }
        let is_in_row = || node.ancestors().any(|it| it.tag_name().name() == "tr");
        self.line += usize::from(name == "tr" || name == "p" && !is_in_row());
        tags.iter().for_each(|tag| self.tag(tag, true));
        node.children().for_each(|child| self.add(child, styles));
        tags.iter().for_each(|tag| self.tag(tag, false));
    }
}

fn span(format: Node) -> usize {
    get(format, "val").parse().unwrap_or(1)
}

/// The tags that mean the same as a format of a cell, a paragraph or a run of text.
fn html_names(format: Node, styles: &Styles) -> Vec<&'static str> {
    let value = get(format, "val");
    let style = styles.get(value).map_or("", String::as_str);
    let level = style.strip_prefix("heading ").unwrap_or_default();
    vec![match (format.tag_name().name(), value) {
        (_, "0" | "false" | "off") => "",
        ("gridSpan", _) => return vec!["td"; span(format).saturating_sub(1)],
        ("pStyle", _) if style == "title" => "h1",
        ("pStyle", _) if style.starts_with("list b") || style.starts_with("list n") => "li",
        ("pStyle", _) => (HEADINGS.iter().find(|tag| tag[1..] == *level)).unwrap_or(&""),
        ("numPr", _) if all(format, "numId").any(|it| get(it, "val") != "0") => "li",
        ("rStyle", _) if style == "strong" => "b",
        ("b", _) => "b",
        ("vanish", _) => "script",
        ("vertAlign", "superscript") => "sup",
        ("vertAlign", "subscript") => "sub",
        _ => "",
    }]
}
