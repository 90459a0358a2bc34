//! Keeps users' text from being taken for anything but text.

/// `text` on one line, without the control codes that would command a terminal or break XML.
pub fn one_line(text: &str) -> String {
    let is_control = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}')
    };
    let pieces: Vec<&str> = text
        .split(is_control)
        .map(str::trim)
        .filter(|piece| !piece.is_empty())
        .collect();
    pieces.join(" ")
}

/// `text` as the content of an HTML or XML element.
pub fn markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// An attribute that gives the language, after a space, or nothing if the language is not known.
pub fn language_attribute(name: &str, tag: Option<&str>) -> String {
    tag.map_or(String::new(), |tag| {
        format!(r#" {name}="{}""#, attribute(tag))
    })
}

/// `text` as the value of an attribute in double quotes.
pub fn attribute(text: &str) -> String {
    markup(text).replace('"', "&quot;")
}
