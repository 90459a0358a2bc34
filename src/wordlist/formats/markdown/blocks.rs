//! A Markdown document as a flat run of headings, lines and table rows, without inline markup.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::wordlist::guess::{after_number, likely_answer};
use crate::wordlist::row::{Cell, Row};
use crate::wordlist::shape::split_aside;
use crate::wordlist::{Error, MAX_FIELDS, source};

/// Each may cost the parser a node.
const MARKS: &[char] = &['|', '*', '_', '[', '>', '<', '`', '-'];
/// The level of a line in bold, an item with others inside it, or the term of a definition list.
pub const TERM_LEVEL: usize = 7;
/// What may stand between a term and its definition.
pub const JOINTS: [char; 10] = [' ', ':', '：', '-', '–', '—', '=', '→', '.', ','];

pub struct Block {
    pub line: usize,
    pub kind: Kind,
    pub text: String,
    /// How many bytes at the start of the text are bold or code, as the term of a glossary is.
    pub term: usize,
}

pub enum Kind {
    Heading(usize),
    /// The first line of a list item, at a depth from 1.
    Item(usize),
    /// The first line of a paragraph.
    Paragraph,
    /// A further line of an item or a paragraph.
    Wrapped,
    Table(Vec<Row>),
}

impl Block {
    pub fn level(&self) -> Option<usize> {
        match self.kind {
            Kind::Heading(level) => Some(level),
            _ => None,
        }
    }

    /// Its answer, if it reads as an entry and not as prose.
    pub fn answer(&self) -> Option<&str> {
        let text = self.text.trim();
        match self.kind {
            Kind::Heading(_) => Some(
                after_number(text)
                    .unwrap_or(text)
                    .trim_matches([':', '：', ' ']),
            ),
            Kind::Table(_) => None,
            _ if self.term > 0 => Some(self.text[..self.term].trim_matches(JOINTS)),
            _ => likely_answer(text).map(|(answer, _)| answer),
        }
    }

    pub fn has_clue(&self) -> bool {
        likely_answer(self.text.trim_end_matches(JOINTS)).is_some_and(|(_, clued)| clued)
    }

    /// Whether it is a term and nothing more, with the next block as what is said about it.
    fn heads(&self, next: &Self) -> bool {
        let is_bold = split_aside(self.text.trim_end_matches(JOINTS)).0.len() <= self.term;
        let is_bare = || is_bold || self.answer().is_some() && !self.has_clue() && self.term == 0;
        match (&self.kind, &next.kind) {
            (Kind::Item(1), Kind::Item(2..) | Kind::Wrapped) => is_bare(),
            (Kind::Item(_), _) | (_, Kind::Heading(_)) => false,
            (Kind::Paragraph, _) => is_bold && next.term < next.text.len(),
            _ => false,
        }
    }
}

pub fn blocks(text: &str) -> Result<Vec<Block>, Error> {
    source::check_length(text, MARKS)?;
    let extensions = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_DEFINITION_LIST
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let line_starts: Vec<usize> = text.match_indices('\n').map(|(end, _)| end + 1).collect();
    let mut builder = Builder::default();
    for (event, range) in Parser::new_ext(text, extensions).into_offset_iter() {
        builder.line = 1 + line_starts.partition_point(|&start| start <= range.start);
        builder.take(event);
        // Short rows are filled out, so a table may have more cells than the text has marks.
        if builder.cells > MAX_FIELDS {
            return Err(Error::too_many_fields());
        }
    }
    let mut blocks = builder.blocks;
    blocks.retain(|block| !block.text.trim().is_empty() || matches!(block.kind, Kind::Table(_)));
    let mut after_term = false;
    for index in 0..blocks.len() {
        let block = &blocks[index];
        let heads = blocks.get(index + 1).is_some_and(|next| block.heads(next));
        let is_item = matches!(block.kind, Kind::Item(1));
        // In a list of terms, one may lack its definition.
        if heads || is_item && after_term && !block.has_clue() {
            blocks[index].kind = Kind::Heading(TERM_LEVEL);
            after_term = is_item;
        } else if is_item || block.level().is_some() {
            after_term = false;
        }
    }
    Ok(blocks)
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    line: usize,
    /// What the next text begins, unless it goes on with the last block.
    next: Option<Kind>,
    depth: usize,
    cells: usize,
    /// Inside a picture's description, the front matter or a table of contents.
    hidden: usize,
    /// Inside bold text that opens its line.
    in_term: bool,
}

impl Builder {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.next = Some(Kind::Heading(level as usize))
            }
            Event::Start(Tag::DefinitionListTitle) => self.next = Some(Kind::Heading(TERM_LEVEL)),
            Event::Start(Tag::List(_)) => self.depth += 1,
            Event::End(TagEnd::List(_)) => self.depth -= 1,
            Event::Start(Tag::Item) => self.next = Some(Kind::Item(self.depth)),
            Event::End(TagEnd::Item | TagEnd::Heading(_) | TagEnd::Table) => {
                self.next = Some(Kind::Paragraph)
            }
            Event::Start(Tag::Paragraph | Tag::CodeBlock(_) | Tag::DefinitionListDefinition)
                if !matches!(self.next, Some(Kind::Item(_))) =>
            {
                self.next = Some(if self.depth > 0 {
                    Kind::Wrapped
                } else {
                    Kind::Paragraph
                });
            }
            Event::Start(Tag::Table(_)) => {
                self.next = Some(Kind::Table(Vec::new()));
                self.push("");
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                let row = Row::new(self.line, Vec::new());
                self.table()
                    .into_iter()
                    .for_each(|(rows, _)| rows.push(row.clone()));
            }
            Event::End(TagEnd::TableCell) => {
                self.cells += 1;
                if let Some((rows, text)) = self.table()
                    && let Some(row) = rows.last_mut()
                {
                    row.cells.push(Cell::whole(std::mem::take(text)));
                }
            }
            Event::Start(Tag::Image { .. } | Tag::MetadataBlock(_)) => self.hidden += 1,
            Event::Start(Tag::Link { dest_url, .. })
                if dest_url.starts_with('#') && matches!(self.next, Some(Kind::Item(_))) =>
            {
                self.hidden += 1
            }
            Event::End(TagEnd::Image | TagEnd::MetadataBlock(_) | TagEnd::Link) => {
                self.hidden = self.hidden.saturating_sub(1)
            }
            Event::Start(Tag::Strong) => self.in_term = self.next.is_some(),
            Event::End(TagEnd::Strong) if std::mem::take(&mut self.in_term) => self.end_term(),
            Event::Code(code) => {
                let opens = self.next.is_some();
                self.push(&code);
                if opens {
                    self.end_term();
                }
            }
            // A block of code comes in one piece.
            Event::Text(text) => {
                for piece in text.split_inclusive('\n') {
                    self.push(piece.trim_end_matches('\n'));
                    if piece.ends_with('\n') && self.table().is_none() {
                        (self.line, self.next) = (self.line + 1, Some(Kind::Wrapped));
                    }
                }
            }
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.push(" "),
            Event::SoftBreak | Event::HardBreak => self.next = Some(Kind::Wrapped),
            _ => {}
        }
    }

    fn push(&mut self, text: &str) {
        if self.hidden > 0 {
            return;
        }
        if let Some(kind) = self.next.take() {
            self.blocks.push(Block {
                line: self.line,
                kind,
                text: String::new(),
                term: 0,
            });
        }
        if let Some(block) = self.blocks.last_mut() {
            block.text += text;
        }
    }

    fn end_term(&mut self) {
        if let Some(block) = self
            .blocks
            .last_mut()
            .filter(|block| !matches!(block.kind, Kind::Table(_)))
        {
            block.term = block.text.len();
        }
    }

    /// The rows of the table that is open, and the text of its current cell.
    fn table(&mut self) -> Option<(&mut Vec<Row>, &mut String)> {
        match self.blocks.last_mut().filter(|_| self.next.is_none())? {
            Block {
                kind: Kind::Table(rows),
                text,
                ..
            } => Some((rows, text)),
            _ => None,
        }
    }
}
