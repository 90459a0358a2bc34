//! Terms that stand by themselves, as headings do, each with its definition below it.

use std::collections::HashMap;

use super::blocks::{Block, Kind, TERM_LEVEL};
use crate::wordlist::Draft;
use crate::wordlist::entry::Trust;
use crate::wordlist::names::{Kind as Label, is_aside, kind_of, sounds_like_title};
use crate::wordlist::shape::word_count;

/// Takes the terms out of a document, with all that is said about them. A heading is a term if it
/// has a definition, and those of its level mostly have one and not a list.
pub fn take_terms(blocks: &mut Vec<Block>) -> Vec<Draft> {
    /// One long list counts for no more than so many terms.
    const LIST_WEIGHT: usize = 6;
    mark_term_lines(blocks);
    let labels = Labels::of(blocks);
    let sections = Vec::from_iter(blocks.chunk_by(|_, next| next.level() == 0 || labels.has(next)));
    let terms = Vec::from_iter(sections.iter().map(|section| labels.term(section)));
    let (mut defined, mut listed) = ([0; TERM_LEVEL + 1], [0; TERM_LEVEL + 1]);
    for (index, section) in sections.iter().enumerate() {
        // A heading above other headings names their topic, unless its neighbours are terms.
        let (level, is_term) = (section[0].level(), terms[index].is_some());
        let below = sections[index + 1..].iter().take(LIST_WEIGHT);
        let body = if is_term { &[] } else { &section[1..] };
        let entries = below.take_while(|it| it[0].level() > level).count() + labels.entries(body);
        defined[level] += usize::from(is_term && entries == 0);
        listed[level] += entries.min(LIST_WEIGHT);
    }
    // One heading with prose is a term only if the document has nothing else to offer.
    let is_alone = labels.entries(blocks) <= LIST_WEIGHT;
    let needed = |level: usize| listed[level].max(if is_alone && level > 1 { 1 } else { 2 });
    let is_usual = Vec::from_iter((0..=TERM_LEVEL).map(|it| it > 0 && defined[it] >= needed(it)));
    let (mut drafts, mut others) = (Vec::new(), Vec::new());
    for (section, term) in sections.into_iter().zip(terms) {
        match term.filter(|_| is_usual[section[0].level()]) {
            Some(term) => drafts.push(term),
            None => others.extend_from_slice(section),
        }
    }
    *blocks = others;
    drafts
}

/// Makes a heading of each line in bold, and each bare item, that has more said below it.
fn mark_term_lines(blocks: &mut [Block]) {
    for index in 1..blocks.len() {
        let (block, next) = (&blocks[index - 1], &blocks[index]);
        let is_bare = || block.is_all_bold() || word_count(&block.text) < 4 && !block.has_clue();
        let heads = match (block.kind, next.kind) {
            (Kind::Item(1), Kind::Item(2..) | Kind::Wrapped) => is_bare(),
            (Kind::Row(_) | Kind::Heading(_), _) | (_, Kind::Heading(_)) => false,
            (Kind::Item(_), kind) => block.is_all_bold() && kind == Kind::Paragraph,
            _ => block.is_all_bold() && !next.is_all_bold(),
        };
        if heads {
            blocks[index - 1].kind = Kind::Heading(TERM_LEVEL);
        }
    }
}

/// The beginnings of lines that say what follows, as `Meaning:` and `Example` do.
struct Labels<'a>(HashMap<&'a str, usize>);

impl<'a> Labels<'a> {
    /// What recurs is a label too, in whatever language.
    fn of(blocks: &'a [Block]) -> Self {
        let mut counts = HashMap::new();
        let may_label = blocks.iter().filter(|it| it.level() > 0 || it.has_clue());
        for answer in may_label.filter_map(Block::answer) {
            *counts.entry(answer).or_insert(0) += 1;
        }
        counts.retain(|answer, count| *count > 2 || *count > 1 && kind_of(answer).is_some());
        Self(counts)
    }

    fn has(&self, block: &Block) -> bool {
        block.answer().is_some_and(|it| self.0.contains_key(it))
    }

    /// How much of a list the blocks hold. A bare word may be a translation, so it counts half.
    fn entries(&self, blocks: &[Block]) -> usize {
        /// A line of more words is a definition, even if it has a colon or a dash near its start.
        const MAX_ENTRY_WORDS: usize = 11;
        let is_new = |answer: &str| kind_of(answer).is_none() && !self.0.contains_key(answer);
        let is_short = |it: &Block| it.has_clue() && word_count(&it.text) <= MAX_ENTRY_WORDS;
        let weight = |block: &Block| match block.kind {
            Kind::Row(_) => 1,
            Kind::Item(2..) if block.kind != blocks[0].kind => 0,
            _ if !block.answer().is_some_and(is_new) || is_aside(block.text.trim()) => 0,
            _ => 1 + usize::from(block.bold > 0 || is_short(block)),
        };
        blocks.iter().map(weight).sum()
    }

    /// The entry of a heading that has a definition below it, and not a list.
    fn term(&self, section: &[Block]) -> Option<Draft> {
        let (answer, first, body) = (section[0].answer()?, section.get(1)?, &section[1..]);
        // Prose or a labelled line may be followed by details, such as related terms.
        let allowed = match self.has(first) {
            _ if self.entries(&body[..1]) > 0 || sounds_like_title(answer) => 1,
            true => 12,
            false => 4,
        };
        let lines = (self.entries(body) <= allowed).then(|| self.definition(body))??;
        let text = Vec::from_iter(lines.iter().map(|line| line.text.trim())).join(" ");
        let clue = label(&text).filter(|it| it.0 == Label::Clue);
        let mut draft = Draft::new(section[0].line, answer, clue.map_or(&text, |it| it.1), "");
        (draft.last, draft.trust) = (lines.last()?.line, Trust::Cut);
        Some(draft)
    }

    /// The lines that are labelled as the definition, or else the first paragraph with no label.
    fn definition<'b>(&self, body: &'b [Block]) -> Option<&'b [Block]> {
        let goes_on = |above: &Block, next: &Block| next.wraps(above.line) && !self.has(next);
        let (mut under, mut ranked) = (None, Vec::new());
        for lines in body.chunk_by(|above, next| above.level() == 0 && goes_on(above, next)) {
            let (first, text) = (&lines[0], lines[0].text.trim());
            let leads_into_list = text.ends_with(':') && !text.contains(". ");
            match (first.kind, label(text).map(|it| it.0).or(under)) {
                (Kind::Heading(_), _) => under = first.answer().and_then(kind_of),
                (Kind::Row(_), _) | (_, Some(Label::Other | Label::Note)) => {}
                _ if (is_aside(text) || leads_into_list) && lines.len() == 1 => {}
                (_, label) => ranked.push(((label != Some(Label::Clue), self.has(first)), lines)),
            }
        }
        Some(ranked.into_iter().min_by_key(|(rank, _)| *rank)?.1)
    }
}

/// The kind of label that a text begins with, and the rest.
fn label(text: &str) -> Option<(Label, &str)> {
    let (label, rest) = text.split_once([':', '：'])?;
    Some((kind_of(label)?, rest))
}
