//! A document as a flat run of headings, lines and table rows, without inline markup.
//!
//! HTML, Markdown and Word all describe theirs to an [`Outline`], in the names of HTML's tags.

use std::cell::OnceCell;
use std::mem::take;

use html5gum::Token;

use crate::html;
use crate::wordlist::guess::{after_number, likely_answer};
use crate::wordlist::headword::without_notes;
use crate::wordlist::shape::is_among;

/// The level of a line in bold, an item with others inside it, or the term of a definition list.
pub const TERM_LEVEL: usize = 7;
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
    /// What [`likely_answer`] makes of the text, which many steps ask.
    guess: OnceCell<Option<(String, bool)>>,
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
    /// A row of a table. Says whether it is the first.
    Row(bool),
}

impl Block {
    /// Its level as a heading, or 0.
    pub fn level(&self) -> usize {
        if let Kind::Heading(it) = self.kind {
            it
        } else {
            0
        }
    }

    pub fn is_item(&self) -> bool {
        self.bold > 0 || matches!(self.kind, Kind::Item(_))
    }

    /// Whether it goes on with the text of the line above.
    pub fn wraps(&self, above: usize) -> bool {
        self.kind == Kind::Wrapped && self.line <= above + 1 && self.bold == 0
    }

    /// Its answer, if it reads as an entry and not as prose.
    pub fn answer(&self) -> Option<&str> {
        match self.kind {
            Kind::Heading(_) => {
                let (text, marks) = (self.unnumbered(), [" - ", " – ", " — ", ": ", "："]);
                let end = marks.iter().filter_map(|mark| text.find(mark)).min();
                Some(&text[..end.unwrap_or(text.len())])
            }
            Kind::Row(_) => self.text.split('\t').next(),
            _ if self.bold > 0 => Some(self.text[..self.bold].trim_matches(JOINTS)),
            _ => Some(&self.guess()?.0),
        }
    }

    pub fn has_clue(&self) -> bool {
        self.bold > 0 && !self.is_all_bold() || self.guess().is_some_and(|(_, clued)| *clued)
    }

    fn guess(&self) -> Option<&(String, bool)> {
        let guess = || likely_answer(self.unnumbered()).map(|it| (it.0.into(), it.1));
        self.guess.get_or_init(guess).as_ref()
    }

    fn unnumbered(&self) -> &str {
        let text = self.text.trim().trim_end_matches(':');
        let rest = (!text.starts_with(char::is_alphabetic)).then(|| after_number(text));
        rest.flatten().unwrap_or(text)
    }

    pub fn is_all_bold(&self) -> bool {
        let rest = || without_notes(&format!("x{}", &self.text[self.bold..]));
        self.bold > 0 && !rest()[1..].contains(char::is_alphanumeric)
    }

    /// Its text, with a tab after a term in bold and after any `(note)` on it.
    pub fn as_line(&self) -> String {
        let (term, rest) = self.text.split_at(self.bold);
        let note = regex!(r"^\s*\([^)]*\)\s*[-:：–—=→.,]").find(rest);
        let (note, clue) = rest.split_at(note.map_or(0, |note| note.end()));
        let [term, note] = [term, note].map(|it| it.trim_end_matches(JOINTS));
        match term.contains(char::is_alphabetic) && !self.is_all_bold() {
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
    /// How many lists are open.
    lists: usize,
    is_bold: bool,
    is_hidden: bool,
    opens_table: bool,
    /// Where the raised or lowered text began.
    script: Option<usize>,
}

impl Outline {
    pub fn of_html(html: &str) -> Self {
        let mut outline = Self::default();
        outline.html(html);
        outline
    }

    pub fn html(&mut self, html: &str) {
        for token in html::tokens(html) {
            match &token {
                Token::StartTag(tag) => self.open(&String::from_utf8_lossy(&tag.name)),
                Token::EndTag(tag) => self.close(&String::from_utf8_lossy(&tag.name)),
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

    pub fn open(&mut self, tag: &str) {
        let in_row = matches!(self.block.kind, Kind::Row(_));
        match tag {
            "b" | "strong" => self.is_bold = true,
            "script" | "style" | "rt" | "rp" => self.is_hidden = true,
            "sup" | "sub" => self.script = Some(self.block.text.len()),
            "table" => self.opens_table = true,
            "ul" | "ol" => self.lists += 1,
            "tr" => self.begin(Kind::Row(self.opens_table)),
            _ if !is_among(BLOCK_TAGS, tag) => {}
            _ if in_row => self.block.text.push('\n'),
            "li" => self.begin(Kind::Item(self.lists.max(1))),
            "br" => self.begin(Kind::Wrapped),
            "dt" => self.begin(Kind::Heading(TERM_LEVEL)),
            _ => match tag.strip_prefix('h').and_then(|level| level.parse().ok()) {
                Some(level) => self.begin(Kind::Heading(level)),
                None if self.is_at_start() => {}
                None if self.lists > 0 => self.begin(Kind::Wrapped),
                None => self.begin(Kind::Paragraph),
            },
        }
    }

    pub fn close(&mut self, tag: &str) {
        let in_row = matches!(self.block.kind, Kind::Row(_));
        match tag {
            "b" | "strong" => self.is_bold = false,
            "script" | "style" | "rt" | "rp" => self.is_hidden = false,
            "sup" | "sub" => {
                let start = self.script.take().unwrap_or(self.block.text.len());
                let text = self.block.text.split_off(start);
                self.block.text += &as_script(&text, tag == "sup");
                self.block.bold = self.block.text.floor_char_boundary(self.block.bold);
            }
            "td" | "th" => self.block.text.push('\t'),
            "ul" | "ol" => self.lists = self.lists.saturating_sub(1),
            _ if !is_among(BLOCK_TAGS, tag) || in_row && tag != "tr" => {}
            _ if self.lists > 0 => self.begin(Kind::Wrapped),
            _ => self.begin(Kind::Paragraph),
        }
    }

    pub fn push(&mut self, text: &str) {
        let block = &mut self.block;
        if self.is_hidden || block.text.is_empty() && text.trim().is_empty() {
            return;
        }
        if block.text.is_empty() {
            block.line = self.line;
        }
        // A bold term may follow its number.
        let is_leading = self.is_bold && !block.text[block.bold..].contains(char::is_alphabetic);
        let in_row = matches!(block.kind, Kind::Row(_));
        block.text += &text.replace('\t', if in_row { " " } else { "\t" });
        if is_leading {
            block.bold = block.text.len();
        }
    }

    pub fn is_at_start(&self) -> bool {
        self.block.text.is_empty() && self.block.kind != Kind::Wrapped
    }

    fn begin(&mut self, kind: Kind) {
        let block = take(&mut self.block);
        self.opens_table &= kind != Kind::Row(true);
        self.done.extend((!block.text.is_empty()).then_some(block));
        (self.block.kind, self.block.line, self.script) = (kind, self.line, None);
    }

    pub fn blocks(mut self) -> Vec<Block> {
        self.begin(Kind::Paragraph);
        self.done
    }

    /// All that it shows, with a line for each block.
    pub fn text(self) -> String {
        let line = |block: &Block| Vec::from_iter(block.text.split_whitespace()).join(" ");
        Vec::from_iter(self.blocks().iter().map(line)).join("\n")
    }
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
