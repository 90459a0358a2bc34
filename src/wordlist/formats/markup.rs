//! HTML as plain text, and the XML that Moodle exports a glossary as.

use std::fmt::Display;

use html5gum::Token;
use quick_xml::events::Event;

use crate::html;
use crate::text::line_at;
use crate::wordlist::shape::is_among;
use crate::wordlist::{Draft, Drafts, Error, Notes};

/// The text that a piece of HTML shows, on one line.
pub fn html_text(html: &str) -> String {
    const INLINE: &str = "a abbr b code em font i mark rb rp rt ruby s small span strong sub sup u";
    let (mut text, mut hidden) = (String::new(), false);
    for token in html::tokens(html) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), false),
            Token::String(shown) if !hidden => {
                text += &String::from_utf8_lossy(shown);
                continue;
            }
            _ => continue,
        };
        hidden = opens && is_among("script style rt rp", &name);
        text += if is_among(INLINE, &name) { "" } else { " " };
    }
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Any XML: what is no glossary is then refused as such.
pub fn is_xml(text: &str) -> bool {
    regex!(r"^\s*<(\?xml|GLOSSARY|!DOCTYPE)").is_match(text)
}

pub fn moodle_glossary(text: &str, notes: &mut Notes) -> Drafts {
    let invalid = |offset: usize, cause: &dyn Display| {
        let cause = format!("not valid XML: {}", cause.to_string().escape_debug());
        Error::at(line_at(text, offset), cause)
    };
    let is_glossary = text.contains("<GLOSSARY");
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut drafts, mut line, mut counted) = (Vec::new(), 1, 0);
    loop {
        let offset = text.floor_char_boundary(reader.buffer_position() as usize);
        (line, counted) = (line + text[counted..offset].matches('\n').count(), offset);
        let tag = match reader.read_event().map_err(|it| invalid(offset, &it))? {
            Event::Start(tag) => tag,
            Event::End(tag) if tag.name().0 == "GLOSSARY" => return Ok(drafts),
            Event::Eof if is_glossary => return Err(invalid(offset, &"it is cut off")),
            Event::Eof => return Err(super::foreign("XML, but no Moodle glossary")),
            _ => continue,
        };
        // The HTML in a field is escaped, or in a CDATA section, or left as it is.
        let mut content = || {
            let raw = reader.read_text(tag.name());
            let raw = raw.map_err(|it| invalid(offset, &it))?;
            let inside = raw.trim().strip_prefix("<![CDATA[");
            let inside = inside.and_then(|rest| rest.strip_suffix("]]>"));
            let html = quick_xml::escape::unescape(&raw).unwrap_or((*raw).into());
            Ok(html_text(inside.unwrap_or(&html)))
        };
        match (tag.name().0, drafts.last_mut()) {
            ("ENTRY", _) => drafts.push(Draft::new(line, "", "", "")),
            ("CONCEPT", Some(draft)) => draft.answer = content()?,
            ("DEFINITION", Some(draft)) => draft.clue = content()?,
            ("NAME", None) => notes.set_title(&content()?),
            _ => {}
        }
    }
}
