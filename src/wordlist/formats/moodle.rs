//! The XML that Moodle exports a glossary as.

use regex_lite::Captures;

use super::document::{Outline, html_text};
use super::xml::{self, Node, all};
use crate::wordlist::{Draft, Drafts, Error, Notes, Options, Setting, shape::is_stray_control};

/// Any XML: what is no glossary is then refused as such.
pub fn is_meant(text: &str) -> bool {
    regex!(r"^\s*<(\?xml|GLOSSARY|!DOCTYPE)").is_match(text)
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    let text = &well_formed(text);
    let (start, mut drafts) = (text.len() - text.trim_start().len(), Vec::new());
    let document = (text.contains("<GLOSSARY")).then(|| xml::parse(&text[start..]));
    let document = document.ok_or_else(|| super::foreign("XML, but no Moodle glossary"))??;
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(end, _)| end));
    let line = |node: Node| 1 + line_ends.partition_point(|&end| end < start + node.range().start);
    let mut language = options.language.as_ref().map(|it| it.primary().to_owned());
    // Moodle escapes the markup of a field, but other programs leave it as elements.
    let markup = |it: Node| match it.text() {
        Some(unescaped) if it.is_text() => unescaped.to_owned(),
        _ => text[start..][it.range()].to_owned(),
    };
    let mut field = |parent: Node, name: &str| {
        let field = parent.children().find(|it| it.has_tag_name(name));
        let parts = field.iter().flat_map(Node::children);
        in_one_language(&String::from_iter(parts.map(markup)), &mut language)
    };
    for info in all(document.root(), "INFO") {
        notes.set_aside(line(info), Some(&html_text(&field(info, "NAME"))));
    }
    for entry in all(document.root(), "ENTRY") {
        let (answer, clue) = (field(entry, "CONCEPT"), field(entry, "DEFINITION"));
        // 0 is Moodle's own format, which is HTML with line breaks, and 1 is HTML.
        let clue = match field(entry, "FORMAT").trim() {
            "2" => clue,
            "4" => Outline::of_markdown(&clue)?.text(),
            _ => html_text(&clue),
        };
        let mut draft = Draft::new(line(entry), &html_text(&answer), &clue, "");
        draft.is_named = true;
        drafts.push(draft);
    }
    if let Some(language) = language.filter(|_| options.language.is_none()) {
        let choice = format!("the glossary has several languages; read {language:?}");
        notes.warn(Error::new(choice).advise("for another", Setting::Language, ""));
    }
    Ok(drafts)
}

/// Editors and converters leave a bare `&`, HTML's `&nbsp;` or a control character, which XML forbids.
fn well_formed(text: &str) -> String {
    let is_known = |rest: &str| {
        ["amp;", "lt;", "gt;", "quot;", "apos;", "#"]
            .iter()
            .any(|it| rest.starts_with(it))
    };
    let (mut mended, mut in_cdata) = (String::new(), false);
    for (at, c) in text.char_indices().filter(|it| !is_stray_control(it.1)) {
        in_cdata =
            text[at..].starts_with("<![CDATA[") || in_cdata && !text[at..].starts_with("]]>");
        match c {
            '&' if !in_cdata && !is_known(&text[at + 1..]) => mended += "&amp;",
            '\u{b}' => mended.push(' '),
            _ => mended.push(c),
        }
    }
    mended
}

/// Keeps the versions of a text that are in the `wanted` language, which is the first one met
/// unless it was given. As in Moodle, a text that lacks it shows `other`, or its own first.
fn in_one_language(text: &str, wanted: &mut Option<String>) -> String {
    let version = regex!(
        r"(?xis) ( \{\s*mlang\s[^}]+\} | <lang\s[^>]*> | <span\s[^>]*multilang[^>]*> )
        ( (?: <span[^>]*>[^<]*</span> | . )*? ) (?: \{\s*mlang\s*\} | </lang> | </span> )"
    );
    let tags = |found: &Captures| {
        let tags = regex!(r#"(?:\slang=["']|mlang\s+|,\s*)([a-z]+)"#).captures_iter(&found[1]);
        Vec::from_iter(tags.map(|tag| tag[1].to_owned()))
    };
    let found = version.captures_iter(if text.contains("lang") { text } else { "" });
    let all = Vec::from_iter(found.flat_map(|found| tags(&found)));
    let Some(first) = all.first() else {
        return text.to_owned();
    };
    let choices = [wanted.get_or_insert(first.clone()).clone(), "other".into()];
    let shown = choices.iter().find(|it| all.contains(it)).unwrap_or(first);
    let keep = |it: &Captures| String::from(if tags(it).contains(shown) { &it[2] } else { "" });
    version.replace_all(text, keep).into_owned()
}
