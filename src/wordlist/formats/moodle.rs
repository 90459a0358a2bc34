//! The XML that Moodle exports a glossary as.

use regex_lite::Captures;

use super::document::{Outline, html_text};
use super::xml::{Node, Xml};
use crate::wordlist::{Draft, Drafts, Error, Notes, Options, Setting};

/// Any XML: what is no glossary is then refused as such.
pub fn is_meant(text: &str) -> bool {
    regex!(r"^\s*<(\?xml|GLOSSARY|!DOCTYPE)").is_match(text)
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    let (mut xml, other) = (Xml::new(text), "XML, but no Moodle glossary");
    let glossary = xml.find("GLOSSARY")?.ok_or_else(|| super::foreign(other))?;
    let mut language = options.language.as_ref().map(|it| it.primary().to_owned());
    let mut entries = Vec::<(Draft, String)>::new();
    while let Some(node) = xml.inside(&glossary)? {
        let (Node::Open(tag), line) = (node, xml.line) else {
            continue;
        };
        let mut field = || Ok::<_, Error>(in_one_language(&xml.markup(&tag)?, &mut language));
        match (tag.name(), entries.last_mut()) {
            ("ENTRY", _) => entries.push((Draft::new(line, "", "", ""), String::new())),
            ("CONCEPT", Some((draft, _))) => draft.answer = html_text(&field()?),
            ("DEFINITION", Some((draft, _))) => draft.clue = field()?,
            ("FORMAT", Some((_, format))) => *format = field()?,
            ("NAME", None) => notes.set_aside(line, Some(&html_text(&field()?))),
            _ => {}
        }
    }
    for (draft, format) in &mut entries {
        draft.is_named = true;
        // 0 is Moodle's own format, which is HTML with line breaks, and 1 is HTML.
        match format.trim() {
            "2" => {}
            "4" => draft.clue = Outline::of_markdown(&draft.clue)?.text(),
            _ => draft.clue = html_text(&draft.clue),
        }
    }
    if let Some(language) = language.filter(|_| options.language.is_none()) {
        let choice = format!("the glossary has several languages; read {language:?}");
        notes.warn(Error::new(choice).advise("for another", Setting::Language, ""));
    }
    Ok(entries.into_iter().map(|(draft, _)| draft).collect())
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
