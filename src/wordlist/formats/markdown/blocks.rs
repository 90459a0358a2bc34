//! A Markdown document as a flat run of headings, lines and tables, without inline markup.

use std::mem::take;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::wordlist::guess::{after_number, likely_answer};
use crate::wordlist::shape::split_aside;
use crate::wordlist::{Cell, Error, MAX_FIELDS, Row, at_most};

/// The level of a line in bold, an item with others inside it, or the term of a definition list.
pub const TERM_LEVEL: usize = 7;
/// What may stand between a term and its definition.
pub const JOINTS: [char; 10] = [' ', ':', '：', '-', '–', '—', '=', '→', '.', ','];

#[derive(Default)]
pub struct Block {
    pub line: usize,
    pub kind: Kind,
    pub text: String,
    /// How many bytes at the start of the text are bold or code, as the term of a glossary is.
    pub term: usize,
    pub table: Vec<Row>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    Heading(usize),
    /// The first line of a list item, at a depth from 1.
    Item(usize),
    #[default]
    Paragraph,
    /// A further line of an item or a paragraph.
    Wrapped,
}

impl Block {
    /// Its answer, if it reads as an entry and not as prose.
    pub fn answer(&self) -> Option<&str> {
        let text = self.text.trim();
        let unnumbered = || after_number(text).unwrap_or(text);
        match self.kind {
            _ if text.is_empty() => None,
            Kind::Heading(_) => regex!(r" [-–—] |:( |$)|：").split(unnumbered()).next(),
            _ if self.term > 0 => Some(self.text[..self.term].trim_matches(JOINTS)),
            _ => Some(likely_answer(text)?.0),
        }
    }

    pub fn has_clue(&self) -> bool {
        likely_answer(self.text.trim_end_matches(JOINTS)).is_some_and(|(_, clued)| clued)
    }

    /// Whether it is a term and nothing more, with the next block as what is said about it.
    fn heads(&self, next: &Self) -> bool {
        let named = split_aside(self.text.trim_end_matches(JOINTS)).0;
        let is_bold = self.term > 0 && named.len() <= self.term;
        let is_bare = || is_bold || self.answer().is_some() && !self.has_clue() && self.term == 0;
        match (self.kind, next.kind) {
            (Kind::Item(1), Kind::Item(2..) | Kind::Wrapped) => is_bare(),
            (_, Kind::Heading(_)) => false,
            (Kind::Paragraph | Kind::Wrapped, _) => is_bold && next.term < next.text.len(),
            _ => false,
        }
    }
}

pub fn blocks(text: &str) -> Result<Vec<Block>, Error> {
    // Each of these may cost the parser a node.
    crate::wordlist::formats::check_length(text, &['|', '*', '_', '[', '>', '<', '`', '-'])?;
    let as_bold = |tag: &regex_lite::Captures| if tag[0].contains('t') { "**" } else { "" };
    let mut blocks = match text.contains("<dt>") {
        // A definition list in HTML is read as terms in bold.
        true => parse(&regex!(r"[ \t]*</?d[dl]>| *</?dt>").replace_all(text, as_bold))?,
        false => parse(text)?,
    };
    blocks.retain(|block| !block.text.trim().is_empty() || !block.table.is_empty());
    let mut after_term = false;
    for index in 0..blocks.len() {
        let block = &blocks[index];
        let heads = blocks.get(index + 1).is_some_and(|next| block.heads(next));
        let is_item = block.kind == Kind::Item(1);
        // In a list of terms, one may lack its definition.
        if heads || is_item && after_term && !block.has_clue() {
            (blocks[index].kind, after_term) = (Kind::Heading(TERM_LEVEL), is_item);
        } else if is_item || matches!(block.kind, Kind::Heading(_)) {
            after_term = false;
        }
    }
    Ok(blocks)
}

fn parse(text: &str) -> Result<Vec<Block>, Error> {
    let extensions = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_DEFINITION_LIST
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(end, _)| end).collect();
    let (mut blocks, mut block) = (Vec::new(), Block::default());
    // `hidden` is where a picture's description, the front matter or a link of the contents ends.
    let (mut depth, mut cells, mut hidden, mut in_term) = (0, 0, 0, false);
    for (event, range) in Parser::new_ext(text, extensions).into_offset_iter() {
        let line = 1 + line_ends.partition_point(|&end| end < range.start);
        let opens = block.text.is_empty() && block.table.is_empty();
        let opens_item = opens && matches!(block.kind, Kind::Item(_));
        block.line = if opens { line } else { block.line };
        let mut next = None;
        match event {
            _ if range.start < hidden => {}
            Event::Start(tag) => match tag {
                Tag::Heading { level, .. } => next = Some(Kind::Heading(level as usize)),
                Tag::DefinitionListTitle => next = Some(Kind::Heading(TERM_LEVEL)),
                Tag::Item => next = Some(Kind::Item(depth)),
                Tag::Paragraph if opens_item => {}
                Tag::Paragraph if depth > 0 => next = Some(Kind::Wrapped),
                Tag::Paragraph
                | Tag::CodeBlock(_)
                | Tag::DefinitionListDefinition
                | Tag::Table(_) => next = Some(Kind::Paragraph),
                Tag::List(_) => depth += 1,
                Tag::TableHead | Tag::TableRow => block.table.push(Row::of(line, [""; 0])),
                Tag::Strong => in_term = opens,
                Tag::Image { .. } | Tag::MetadataBlock(_) => hidden = range.end,
                Tag::Link { dest_url, .. } if opens_item && dest_url.starts_with('#') => {
                    hidden = range.end
                }
                _ => {}
            },
            Event::End(TagEnd::Heading(_)) => next = Some(Kind::Paragraph),
            Event::End(TagEnd::List(_)) => depth -= 1,
            Event::End(TagEnd::Strong) if take(&mut in_term) => block.term = block.text.len(),
            Event::End(TagEnd::TableCell) => {
                // Short rows are filled out, so a table may have more cells than the text has marks.
                cells += 1;
                at_most(cells, MAX_FIELDS, "fields")?;
                let row = block.table.last_mut().expect("a cell is in a row");
                row.cells.push(Cell::whole(take(&mut block.text)));
            }
            Event::Code(code) if opens => (block.term, block.text) = (code.len(), code.to_string()),
            Event::Text(text) | Event::Code(text) => block.text += &text,
            Event::InlineHtml(tag) if tag.starts_with("<br") => block.text.push(' '),
            Event::SoftBreak | Event::HardBreak => next = Some(Kind::Wrapped),
            _ => {}
        }
        if let Some(kind) = next {
            blocks.push(take(&mut block));
            block.kind = kind;
        }
    }
    blocks.push(block);
    Ok(blocks)
}
