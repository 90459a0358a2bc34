//! Markdown: terms as headings, tables, or lists, with prose between them.

mod blocks;
mod glossary;
mod lists;

use crate::wordlist::entry::Drafts;
use crate::wordlist::{Notes, Options};
use blocks::{Kind, blocks};
use glossary::Glossary;

/// Among more lines than this to each, a few that begin in bold are no sign of Markdown.
const LINES_TO_TERMS: usize = 8;

/// In any list, `#` begins a comment and `-` is a bullet, so it takes more than those.
pub fn is_meant(text: &str, options: &Options) -> bool {
    let is_marker = |c: char| "-+ .".contains(c) || c.is_ascii_digit();
    let is_rule = |line: &str| {
        line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
    };
    let is_bold = |line: &&str| {
        line.trim_start_matches(is_marker).starts_with("**") || line.starts_with("* **")
    };
    let lines = || {
        text.lines()
            .filter(|line| line.contains(char::is_alphabetic))
    };
    let bold = lines().filter(is_bold).count();
    let has_terms = bold > 1 && bold * LINES_TO_TERMS >= lines().count();
    let is_glossary = || blocks(text).is_ok_and(|blocks| Glossary::find(&blocks).is_some());
    options.is_named(&["md", "markdown"])
        || text.lines().any(is_rule)
        || has_terms && !options.is_named(&["csv", "tsv"])
        || (text.contains("## ") || text.contains("\n: ")) && is_glossary()
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    let mut blocks = blocks(text)?;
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
