//! Plain text from the HTML and XML that other formats hold.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use quick_xml::events::Event;

use crate::wordlist::entry::Draft;
use crate::wordlist::message::quote;
use crate::wordlist::{MAX_CLUE_CHARS, Notes};

/// The text that a piece of HTML shows, on one line.
pub fn html_text(html: &str) -> String {
    const INLINE: &str = "a abbr b code em font i mark ruby s small span strong sub sup u";
    let mut emitter = DefaultEmitter::<()>::default();
    emitter.naively_switch_states(true);
    let (mut text, mut hidden) = (String::new(), false);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (&tag.name, true),
            Token::EndTag(tag) => (&tag.name, false),
            Token::String(shown) if !hidden => {
                text += &String::from_utf8_lossy(shown);
                continue;
            }
            _ => continue,
        };
        hidden = opens && matches!(name.as_slice(), b"script" | b"style" | b"rt" | b"rp");
        if !INLINE
            .split(' ')
            .any(|inline| inline.as_bytes() == name.as_slice())
            && !name.starts_with(b"r")
        {
            text.push(' ');
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The characters of an XML event, if it is text of any kind.
pub fn xml_text(event: &Event) -> Result<String, quick_xml::escape::EscapeError> {
    Ok(match event {
        Event::Text(text) => text.to_string(),
        Event::CData(text) => text.to_string(),
        Event::GeneralRef(name) => {
            quick_xml::escape::unescape(&format!("&{};", &**name))?.into_owned()
        }
        _ => String::new(),
    })
}

/// A glossary's definition may run on for a page. Keeps the sentences that fit in a clue.
pub fn shorten(draft: &mut Draft, notes: &mut Notes) {
    if let Some((limit, _)) = draft.clue.char_indices().nth(MAX_CLUE_CHARS) {
        let end = draft.clue[..limit]
            .rfind(". ")
            .map_or(limit, |stop| stop + 1);
        draft.clue.truncate(end);
        notes.warn_at(
            draft.line,
            format!("shortened the clue of {}", quote(&draft.answer)),
        );
    }
}
