//! A Word document, as an outline. Each paragraph and each row of a table counts as a line.

use std::collections::HashMap;
use std::mem::replace;

use super::Outline;
use crate::wordlist::formats::archive::Archive;
use crate::wordlist::formats::xml::{Node, Tag, Xml};
use crate::wordlist::shape::is_among;
use crate::wordlist::{Error, MAX_COLUMNS, MAX_FIELDS, MAX_LINES, at_most};

/// A second copy of a text box, the old state of a tracked change, a paragraph's tab stops, the
/// code of a field, and the reading aid above a word.
const UNREAD: &str = "mc:fallback w:del w:movefrom w:pprchange w:rprchange w:tabs w:instrtext w:rt";

impl Outline {
    /// `part` is the name of the main document.
    pub fn of_docx(archive: &mut Archive, part: &str) -> Result<Self, Error> {
        let styles = archive.linked(part, "styles")?;
        let (styles, document) = (style_names(&archive.part(&styles)?)?, archive.part(part)?);
        let (mut xml, mut outline) = (Xml::new(&document), Self::default());
        let (mut rows, mut cells, mut span) = (0, 0, 1);
        while let Some(node) = xml.next()? {
            match node {
                Node::Open(tag) if is_among(UNREAD, tag.name()) => xml.skip(&tag)?,
                Node::Open(tag) => match tag.name() {
                    "w:gridSpan" => span = tag.get("val").parse().unwrap_or(1).min(MAX_COLUMNS),
                    "w:tr" | "w:p" => {
                        outline.line += usize::from(rows == 0 || tag.name() == "w:tr");
                        rows += usize::from(tag.name() == "w:tr");
                        outline.tag(&tag.name()[2..], true);
                    }
                    "w:t" | "m:t" => outline.push(&xml.markup(&tag)?.replace('\u{a0}', " ")),
                    "w:tab" => outline.push("\t"),
                    "w:noBreakHyphen" => outline.push("-"),
                    _ => outline.tag(&html_name(&tag, &styles), true),
                },
                Node::Close(name) => match &*name {
                    // A paragraph's mark has a format too, like a run of text.
                    "w:r" | "w:pPr" => outline.html("</b></sup></rp>"),
                    "w:tc" => {
                        cells += span;
                        (0..replace(&mut span, 1)).for_each(|_| outline.tag("td", false));
                    }
                    "w:tr" | "w:p" => {
                        rows -= usize::from(name == "w:tr");
                        outline.tag(&name[2..], false);
                    }
                    _ => {}
                },
                Node::Text(_) => {}
            }
            at_most(outline.line, MAX_LINES, "lines")?;
            at_most(cells, MAX_FIELDS, "fields")?;
        }
        Ok(outline)
    }
}

/// The tag that means the same as a property of a paragraph or of a run of text.
fn html_name(property: &Tag, styles: &HashMap<String, String>) -> String {
    let value = property.get("val");
    let style = styles.get(&value).map_or("", String::as_str);
    let name = match property.name() {
        "w:pStyle" if style.starts_with("heading ") => return style.replace("eading ", ""),
        "w:tbl" => "table",
        "w:br" | "w:cr" => "br",
        "w:pStyle" if style == "title" => "h1",
        "w:pStyle" if style.starts_with("list bullet") || style.starts_with("list number") => "li",
        "w:rStyle" if style == "strong" => "b",
        _ if is_among("0 false off", &value) => "",
        "w:numId" => "li",
        "w:b" => "b",
        "w:vanish" => "rp",
        "w:vertAlign" if value == "superscript" => "sup",
        "w:vertAlign" if value == "subscript" => "sub",
        _ => "",
    };
    name.to_owned()
}

/// The name of each style, by its id. Word translates the id, but not the name.
fn style_names(styles: &str) -> Result<HashMap<String, String>, Error> {
    let (mut xml, mut names) = (Xml::new(styles), HashMap::new());
    while let (Some(style), Some(name)) = (xml.find("style")?, xml.find("name")?) {
        names.insert(style.get("styleId"), name.get("val").to_lowercase());
    }
    Ok(names)
}
