//! The XML that Moodle exports a glossary as.

use quick_xml::events::Event;

use super::markup::{html_text, xml_text};
use crate::text::line_at;
use crate::wordlist::entry::{Draft, Drafts};
use crate::wordlist::{Error, Notes, source};

/// Room for the markup of a definition.
const MAX_DEPTH: usize = 32;

/// Any XML: what is no glossary is then refused as such.
pub fn is_meant(text: &str) -> bool {
    ["<?xml", "<GLOSSARY", "<!DOCTYPE"]
        .iter()
        .any(|start| text.trim_start().starts_with(start))
}

pub fn read(text: &str, notes: &mut Notes) -> Drafts {
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut drafts, mut path) = (Vec::<Draft>::new(), Vec::<String>::new());
    let (mut content, mut line, mut counted) = (String::new(), 1, 0);
    loop {
        let event = reader.read_event();
        let offset = text
            .floor_char_boundary(reader.buffer_position() as usize)
            .max(counted);
        line += line_at(&text[counted..], offset - counted) - 1;
        counted = offset;
        let invalid =
            |cause: String| Error::at(line, format!("not valid XML: {}", cause.escape_debug()));
        let in_definition = path.iter().any(|name| name == "DEFINITION");
        match event.map_err(|cause| invalid(cause.to_string()))? {
            Event::Start(tag) if path.is_empty() && tag.name().0 != "GLOSSARY" => {
                return Err(source::foreign("XML, but no Moodle glossary"));
            }
            Event::Start(_) if path.len() == MAX_DEPTH => {
                return Err(invalid("it nests too deep".to_owned()));
            }
            Event::Start(tag) => {
                path.push(tag.name().0.to_owned());
                if tag.name().0 == "ENTRY" {
                    drafts.push(Draft::new(line, "", "", ""));
                }
                // Some programs leave the definition's own tags unescaped.
                if in_definition {
                    content.push(' ')
                } else {
                    content.clear()
                }
            }
            Event::End(_) => match (
                path.pop().as_deref(),
                path.last().map(String::as_str),
                drafts.last_mut(),
            ) {
                (Some("CONCEPT"), Some("ENTRY"), Some(draft)) => {
                    draft.answer = html_text(&std::mem::take(&mut content))
                }
                (Some("DEFINITION"), Some("ENTRY"), Some(draft)) => {
                    draft.clue = html_text(&std::mem::take(&mut content))
                }
                (Some("NAME"), Some("INFO"), _) => notes.set_title(&std::mem::take(&mut content)),
                _ => {}
            },
            Event::Eof if path.is_empty() => return Ok(drafts),
            Event::Eof => return Err(invalid("the file is cut off".to_owned())),
            other => content += &xml_text(&other).map_err(|cause| invalid(cause.to_string()))?,
        }
    }
}
