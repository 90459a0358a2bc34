//! Terms as headings, each with its definition below it.

use std::collections::HashMap;

use super::blocks::{Block, Kind, TERM_LEVEL};
use crate::wordlist::names::{Kind as Label, TOPIC, kind_of};
use crate::wordlist::shape::{is_among, is_reference, word_count};

/// A heading, and its definition if it has one.
type Term<'a> = (&'a Block, Option<String>);

/// The headings of one level, if most of them are terms and not the names of lists.
pub fn terms(blocks: &[Block]) -> Option<Vec<Term<'_>>> {
    /// A line of more words is a definition, even if it has a colon or a dash near its start.
    const MAX_ENTRY_WORDS: usize = 11;
    // What recurs, as `Meaning:` does, is a label.
    let mut recurs = HashMap::new();
    for answer in blocks.iter().filter_map(Block::answer) {
        recurs.insert(answer, recurs.contains_key(answer));
    }
    let is_new = |answer: &str| !recurs[answer] && kind_of(answer).is_none();
    let is_entry = |block: &Block| block.answer().is_some_and(is_new);
    // How much of a list a block holds. A bare word may be a translation, so it counts half.
    let weight = |block: &Block| match block.kind {
        _ if !is_entry(block) => block.table.len(),
        Kind::Heading(_) => 1,
        _ if block.term > 0 || block.has_clue() && word_count(&block.text) <= MAX_ENTRY_WORDS => 2,
        _ => 1,
    };
    let is_prose =
        |it: &Block| matches!(it.kind, Kind::Paragraph | Kind::Wrapped) && weight(it) == 0;
    let at_level = |level: usize| {
        let (mut terms, mut defined, mut listed) = (Vec::new(), 0, 0);
        let sections =
            blocks.chunk_by(|_, next| !matches!(next.kind, Kind::Heading(it) if it <= level));
        for section in sections.filter(|section| section[0].kind == Kind::Heading(level)) {
            let (heading, body) = (&section[0], &section[1..]);
            let entries: usize = body.iter().map(weight).sum();
            let has_prose = body.first().is_some_and(is_prose);
            match is_entry(heading) && !body.is_empty() && entries <= 1 + usize::from(has_prose) {
                true => defined += 1,
                false => listed += entries,
            }
            let definition = definition(body).or((level == TERM_LEVEL).then(String::new));
            terms.push((heading, definition.filter(|_| entries <= 2 || has_prose)));
        }
        let is_usual = defined > 1 && defined * 2 > listed.max(terms.len());
        (defined, is_usual.then_some(terms))
    };
    let levels = (1..=TERM_LEVEL).rev().map(at_level);
    levels.max_by_key(|(defined, _)| *defined)?.1
}

/// What is labelled as the definition, or else the first paragraph that is not labelled otherwise.
fn definition(body: &[Block]) -> Option<String> {
    let mut first = None;
    for lines in body.chunk_by(|_, next| next.kind == Kind::Wrapped && next.term == 0) {
        let text = Vec::from_iter(lines.iter().map(|line| line.text.trim())).join(" ");
        let (label, rest) = text.split_once([':', '：']).unwrap_or_default();
        match (lines[0].kind, kind_of(label)) {
            (Kind::Heading(..TERM_LEVEL), _) | (_, Some(Label::Other | Label::Note)) => {}
            (_, Some(Label::Clue)) if !rest.is_empty() => return Some(rest.to_owned()),
            // A part of speech or a pronunciation may come first.
            _ if is_among(TOPIC, text.trim_matches(['(', ')'])) || is_reference(&text) => {}
            _ if text.is_empty() || text.ends_with(':') && !text.contains(". ") => {}
            _ => first = first.or(Some(text)),
        }
    }
    first
}
