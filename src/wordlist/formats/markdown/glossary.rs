//! Terms as headings, each with its definition below it.

use std::collections::HashMap;

use super::blocks::{Block, Kind, TERM_LEVEL};
use crate::wordlist::Notes;
use crate::wordlist::entry::Draft;
use crate::wordlist::message::quote;
use crate::wordlist::names::{Kind as Label, kind_of};
use crate::wordlist::shape::{share, word_count};

/// A line of more words is a definition, even if it has a colon or a dash near its start.
const MAX_ENTRY_WORDS: usize = 11;

pub struct Glossary<'a> {
    blocks: &'a [Block],
    /// The level of the headings that are terms.
    pub level: usize,
    /// How often each answer is found. What recurs, as `Meaning:` does, is a label.
    uses: HashMap<&'a str, usize>,
}

type Section<'a> = (&'a Block, &'a [Block]);

impl<'a> Glossary<'a> {
    /// The glossary, if most headings of some level are terms, and not the names of lists.
    pub fn find(blocks: &'a [Block]) -> Option<Self> {
        let mut uses = HashMap::new();
        for answer in blocks.iter().filter_map(Block::answer) {
            *uses.entry(answer).or_default() += 1;
        }
        let mut found = Self {
            blocks,
            level: 0,
            uses,
        };
        let defines = |&section: &Section| found.defines(section);
        let terms = |level| {
            (
                found.sections(level).filter(defines).count(),
                TERM_LEVEL - level,
                level,
            )
        };
        let (terms, _, level) = (1..=TERM_LEVEL).map(terms).max()?;
        let lists = found.sections(level).filter(|section| !defines(section));
        let listed: usize = lists.map(|(_, body)| found.entries(body)).sum();
        let is_usual = share(found.sections(level), |section| defines(&section)) > 0.5;
        found.level = level;
        (terms > 1 && terms * 2 > listed && is_usual).then_some(found)
    }

    /// The headings of a level, each with what stands below it.
    fn sections(&self, level: usize) -> impl Iterator<Item = Section<'a>> {
        let runs = self
            .blocks
            .chunk_by(move |_, next| next.level().is_none_or(|other| other > level));
        let sections = runs.filter_map(<[Block]>::split_first);
        sections.filter(move |(head, _)| head.level() == Some(level))
    }

    fn is_entry(&self, block: &Block) -> bool {
        let answer = block.answer();
        answer.is_some_and(|answer| self.uses[answer] == 1 && kind_of(answer).is_none())
    }

    /// How much of a list a section holds. A bare word may be a translation, so a word with its
    /// clue counts double.
    fn entries(&self, body: &[Block]) -> usize {
        let weight = |block: &Block| match &block.kind {
            Kind::Table(rows) => rows.len(),
            _ if !self.is_entry(block) => 0,
            Kind::Heading(_) => 1,
            _ if block.term > 0 => 2,
            _ => 1 + usize::from(block.has_clue() && word_count(&block.text) <= MAX_ENTRY_WORDS),
        };
        body.iter().map(weight).sum()
    }

    fn opens_with_prose(&self, body: &[Block]) -> bool {
        let is_prose = |block: &Block| {
            matches!(block.kind, Kind::Paragraph | Kind::Wrapped) && !self.is_entry(block)
        };
        body.first().is_some_and(is_prose)
    }

    fn defines(&self, (term, body): Section) -> bool {
        let allowed = 1 + usize::from(self.opens_with_prose(body));
        self.is_entry(term) && !body.is_empty() && self.entries(body) <= allowed
    }

    pub fn read(&self, notes: &mut Notes) -> Vec<Draft> {
        let mut drafts = Vec::new();
        for (term, body) in self.sections(self.level) {
            let is_list = self.entries(body) > 2 && !self.opens_with_prose(body);
            let clue = definition(body).or((self.level == TERM_LEVEL).then(String::new));
            if let Some(clue) = clue.filter(|_| !is_list) {
                let answer = term.answer().unwrap_or_default();
                drafts.push(Draft::new(term.line, answer, &clue, ""));
            } else {
                let cause = format!("left out {}, which has no definition", quote(&term.text));
                notes.warn_at(term.line, cause);
            }
        }
        drafts
    }
}

/// What is labelled as the definition, or else the first paragraph that is not labelled otherwise.
fn definition(body: &[Block]) -> Option<String> {
    let mut first = None;
    for lines in body.chunk_by(|_, next| matches!(next.kind, Kind::Wrapped) && next.term == 0) {
        let text = Vec::from_iter(lines.iter().map(|line| line.text.trim())).join(" ");
        let (label, rest) = text.split_once([':', '：']).unwrap_or_default();
        match (&lines[0].kind, kind_of(label)) {
            (Kind::Heading(..TERM_LEVEL) | Kind::Table(_), _) => {}
            (_, Some(Label::Clue)) if !rest.is_empty() => return Some(rest.to_owned()),
            (_, Some(Label::Other | Label::Note)) => {}
            _ => first = first.or((!text.ends_with(':')).then_some(text)),
        }
    }
    first
}
