//! A Markdown document as a flat run of headings, lines and table rows, without inline markup.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::wordlist::row::{Cell, Row};

pub struct Block {
    pub line: usize,
    pub kind: Kind,
    pub text: String,
    /// How many bytes at the start of the text are bold or code, as the term of a glossary is.
    pub term: usize,
}

#[derive(Debug)]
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

pub fn blocks(text: &str) -> Vec<Block> {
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
    }
    builder
        .blocks
        .retain(|block| !block.text.trim().is_empty() || matches!(block.kind, Kind::Table(_)));
    builder.blocks
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    line: usize,
    /// What the next text begins, unless it goes on with the last block.
    next: Option<Kind>,
    depth: usize,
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
            Event::Start(Tag::DefinitionListTitle) => {
                self.next = Some(Kind::Heading(super::TERM_LEVEL))
            }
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
