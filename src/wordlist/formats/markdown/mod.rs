//! Markdown: terms as headings, tables, or lists, with prose between them.

mod blocks;
mod glossary;
mod lists;

use crate::wordlist::entry::Drafts;
use crate::wordlist::{Notes, Options, source};
use blocks::{Kind, blocks};
use glossary::Glossary;

/// Each may cost the parser a node.
const MARKS: &[char] = &['|', '*', '_', '[', '>', '<', '`', '-'];

/// In any list, `#` begins a comment and `-` is a bullet, so it takes more than those.
pub fn is_meant(text: &str, options: &Options) -> bool {
    let is_marker = |c: char| "-+ .".contains(c) || c.is_ascii_digit();
    let is_markup = |line: &str| {
        let is_rule = line.chars().all(|c| "|-: ".contains(c));
        let is_bold =
            line.trim_start_matches(is_marker).starts_with("**") || line.starts_with("* **");
        is_rule && line.contains('|') && line.contains("--")
            || is_bold && line.contains(char::is_alphabetic)
    };
    let may_be_glossary = text.contains("## ") || text.contains("\n: ");
    options.is_named(&["md", "markdown"])
        || text.lines().any(is_markup)
        || may_be_glossary
            && source::check_length(text, MARKS).is_ok()
            && Glossary::find(&blocks(text)).is_some()
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    source::check_length(text, MARKS)?;
    let mut blocks = blocks(text);
    blocks.retain(|block| block.line > options.skip.unwrap_or(0));
    let glossary = Glossary::find(&blocks);
    if let Some(first) = blocks.first()
        && matches!(first.kind, Kind::Heading(1))
        && glossary.as_ref().is_none_or(|terms| terms.level > 1)
    {
        notes.set_title(&first.text);
    }
    match glossary {
        Some(glossary) => Ok(glossary.read(notes)),
        None => lists::read(blocks, options, notes),
    }
}
