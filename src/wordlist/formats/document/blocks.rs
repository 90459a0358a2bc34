//! A document as a flat run of headings, lines and table rows, without inline markup.
//!
//! HTML, Markdown and Word all describe theirs to an [`Outline`], in the names of HTML's tags.

use html5gum::Token;

use crate::html;
use crate::wordlist::guess::{after_number, likely_answer};
use crate::wordlist::headword::without_notes;
use crate::wordlist::shape::is_among;

/// The level of a line in bold, an item with others inside it, or the term of a definition list.
pub const TERM_LEVEL: usize = 7;
pub const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
/// What may stand between a term and its definition.
const JOINTS: [char; 11] = [' ', '\t', ':', '：', '-', '–', '—', '=', '→', '.', ','];
/// The tags that end a line, besides those with a meaning of their own. Any other is inside one.
const BLOCK_TAGS: &str = "p div hr dd dl dt pre blockquote section article details summary figure \
    figcaption caption center table tr li ul ol br h1 h2 h3 h4 h5 h6";

#[derive(Clone, Default)]
pub struct Block {
    pub line: usize,
    pub kind: Kind,
    /// In a row, a tab ends each cell.
    pub text: String,
    /// How many bytes at the start of the text are bold, as the term of a glossary is.
    pub bold: usize,
    /// If it reads as an entry, and not as prose.
    pub answer: Option<String>,
    pub has_clue: bool,
    pub is_label: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Kind {
    Heading(usize),
    /// The first line of a list item, at a depth from 1.
    Item(usize),
    #[default]
    Paragraph,
    /// A further line of an item or a paragraph.
    Wrapped,
    /// A row of the table with this number.
    Row(usize),
}

impl Block {
    /// Its level as a heading, or 0.
    pub fn level(&self) -> usize {
        match self.kind {
            Kind::Heading(level) => level,
            _ => 0,
        }
    }

    pub fn is_item(&self) -> bool {
        self.bold > 0 || matches!(self.kind, Kind::Item(_))
    }

    /// Whether it goes on with the text of the line above.
    pub fn wraps(&self, above: usize) -> bool {
        self.kind == Kind::Wrapped && self.line <= above + 1 && self.bold == 0
    }

    fn read_as_entry(&mut self) {
        let (term, rest) = self.text.split_at(self.bold);
        let text = self.text.trim().trim_end_matches(':');
        let text = after_number(text).unwrap_or(text);
        let has_more = || without_notes(&format!("x{rest}"))[1..].contains(char::is_alphanumeric);
        let found = match self.kind {
            Kind::Heading(_) => regex!(" [-–—] |: |：").split(text).next().zip(Some(false)),
            _ if self.bold > 0 => Some((term.trim_matches(JOINTS), has_more())),
            Kind::Row(_) => text.split('\t').next().zip(Some(false)),
            _ => likely_answer(text),
        };
        (self.answer, self.has_clue) = (found.map(|it| it.0.into()), found.is_some_and(|it| it.1));
    }

    pub fn is_all_bold(&self) -> bool {
        self.bold > 0 && !self.has_clue
    }

    /// Its text, with a tab after a term in bold and after any `(note)` on it.
    pub fn as_line(&self) -> String {
        let (term, rest) = self.text.split_at(self.bold);
        let inside = rest
            .trim_start()
            .strip_prefix('(')
            .and_then(|it| it.split_once(')'));
        let after = inside
            .map(|it| it.1.trim_start())
            .filter(|it| it.starts_with(JOINTS));
        let (note, clue) = rest.split_at(after.map_or(0, |after| rest.len() - after.len()));
        let [term, note] = [term, note].map(|it| it.trim_end_matches(JOINTS));
        match term.contains(char::is_alphabetic) && self.has_clue {
            true => format!("{term}{note}\t{}", clue.trim_start_matches(JOINTS)),
            false => self.text.clone(),
        }
    }
}

#[derive(Default)]
pub struct Outline {
    /// The line that the next text is on.
    pub line: usize,
    done: Vec<Block>,
    block: Block,
    open_lists: isize,
    tables: usize,
    is_bold: bool,
    is_hidden: bool,
    /// Inside raised or lowered text, whether it is raised.
    script: Option<bool>,
}

impl Outline {
    pub fn html(&mut self, html: &str) {
        for token in html::tokens(html) {
            match &token {
                Token::StartTag(tag) => self.tag(&String::from_utf8_lossy(&tag.name), true),
                Token::EndTag(tag) => self.tag(&String::from_utf8_lossy(&tag.name), false),
                Token::String(text) => {
                    for line in String::from_utf8_lossy(text).split_inclusive('\n') {
                        self.push(&line.replace(char::is_whitespace, " "));
                        self.line += usize::from(line.ends_with('\n'));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn tag(&mut self, name: &str, opens: bool) {
        let (in_row, depth) = (matches!(self.block.kind, Kind::Row(_)), self.open_lists);
        let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
        match (name, opens) {
            ("b" | "strong", _) => self.is_bold = opens,
            ("script" | "style" | "rt" | "rp", _) => self.is_hidden = opens,
            ("sup" | "sub", _) => self.script = opens.then_some(name == "sup"),
            ("ul" | "ol", _) => self.open_lists += if opens { 1 } else { -1 },
            ("table", true) => self.tables += 1,
            ("tr", true) => self.begin(Kind::Row(self.tables)),
            ("td" | "th", _) => self.block.text.extend((!opens).then_some('\t')),
            _ if !is_among(BLOCK_TAGS, name) => {}
            _ if in_row && name != "tr" => self.block.text.push('\n'),
            ("li", true) => self.begin(Kind::Item(depth.max(1) as usize)),
            ("br", _) => self.begin(Kind::Wrapped),
            (_, true) if name == "dt" || level.is_some() => {
                self.begin(Kind::Heading(level.unwrap_or(TERM_LEVEL)))
            }
            (_, true) if self.is_at_start() => {}
            _ if depth > 0 => self.begin(Kind::Wrapped),
            _ => self.begin(Kind::Paragraph),
        }
    }

    pub fn push(&mut self, text: &str) {
        let block = &mut self.block;
        if self.is_hidden || block.text.is_empty() && text.trim().is_empty() {
            return;
        } else if block.text.is_empty() {
            block.line = self.line;
        }
        // A bold term may follow its number.
        let is_leading = self.is_bold && !block.text[block.bold..].contains(char::is_alphabetic);
        block.text += &match self.script {
            Some(is_raised) => as_script(text, is_raised),
            None if matches!(block.kind, Kind::Row(_)) => text.replace('\t', " "),
            None => text.to_owned(),
        };
        if is_leading {
            block.bold = block.text.len();
        }
    }

    pub fn is_at_start(&self) -> bool {
        self.block.text.is_empty() && self.block.kind != Kind::Wrapped
    }

    fn begin(&mut self, kind: Kind) {
        let block = std::mem::take(&mut self.block);
        self.done.extend((!block.text.is_empty()).then_some(block));
        (self.block.kind, self.block.line, self.script) = (kind, self.line, None);
    }

    pub fn blocks(mut self) -> Vec<Block> {
        self.begin(Kind::Paragraph);
        self.done.iter_mut().for_each(Block::read_as_entry);
        self.done
    }

    /// All that it shows, with a line for each block.
    pub fn text(self) -> String {
        let blocks = self.done.iter().chain([&self.block]);
        let lines = blocks.map(|it| Vec::from_iter(it.text.split_whitespace()).join(" "));
        Vec::from_iter(lines).join("\n").trim_end().to_owned()
    }
}

pub fn html_text(html: &str) -> String {
    let mut outline = Outline::default();
    outline.html(html);
    outline.text()
}

/// Raised or lowered text as plain text can show it: `10³`, `H₂O`, `2^x` and `1st`.
fn as_script(text: &str, is_raised: bool) -> String {
    const PLAIN: &str = "0123456789+-−=()n";
    let forms = ["₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ"][usize::from(is_raised)];
    let form = |c| Some(PLAIN.chars().zip(forms.chars()).find(|it| it.0 == c)?.1);
    let is_plain = is_among("st nd rd th e er re ème o a ® ™ tm", text) || text.trim().is_empty();
    match Option::<String>::from_iter(text.chars().map(form)) {
        Some(shifted) => shifted,
        None if is_plain || !is_raised => text.to_owned(),
        None if text.chars().count() == 1 => format!("^{text}"),
        None => format!("^({text})"),
    }
}
