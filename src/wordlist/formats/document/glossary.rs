//! Terms that stand by themselves, as headings do, each with its definition below it.

use std::collections::{HashMap, HashSet};

use super::blocks::{Block, Kind, TERM_LEVEL};
use crate::wordlist::names::{Kind as Label, is_aside, kind_of, sounds_like_title};
use crate::wordlist::{Draft, shape::word_count};

/// Takes the terms out of a document, with all that is said about them. A heading is a term if it
/// has a definition, and those of its level mostly have one and not a list.
pub fn take_terms(blocks: &mut Vec<Block>) -> Vec<Draft> {
    /// One long list counts for no more than so many terms.
    const LIST_WEIGHT: usize = 6;
    mark_term_lines(blocks);
    mark_labels(blocks);
    let sections = Vec::from_iter(blocks.chunk_by(|_, next| next.level() == 0 || next.is_label));
    let terms = Vec::from_iter(sections.iter().map(|section| term(section)));
    let (mut defined, mut listed) = ([0; TERM_LEVEL + 1], [0; TERM_LEVEL + 1]);
    for (index, section) in sections.iter().enumerate() {
        // A heading above other headings names their topic, unless its neighbours are terms.
        let (level, is_term) = (section[0].level(), terms[index].is_some());
        let below = sections[index + 1..].iter().take(2 * LIST_WEIGHT);
        let body = if is_term { &[] } else { &section[1..] };
        let count = below.take_while(|it| it[0].level() > level).count() + entries(body);
        defined[level] += usize::from(is_term && count == 0);
        listed[level] += count.div_ceil(2).min(LIST_WEIGHT);
    }
    // One heading with prose is a term only if the document has nothing else to offer.
    let is_alone = defined.contains(&1) && entries(blocks) <= LIST_WEIGHT;
    let needed = |level: usize| listed[level].max(if is_alone && level > 1 { 1 } else { 2 });
    let (mut drafts, mut others) = (Vec::new(), Vec::new());
    for (section, term) in sections.into_iter().zip(terms) {
        match (term, section[0].level()) {
            (Some(term), level @ 1..) if defined[level] >= needed(level) => drafts.push(term),
            _ => others.extend_from_slice(section),
        }
    }
    *blocks = others;
    drafts
}

/// Makes a heading of each line in bold, and each bare item, that has more said below it.
fn mark_term_lines(blocks: &mut [Block]) {
    for index in 1..blocks.len() {
        let (block, next) = (&blocks[index - 1], &blocks[index]);
        let heads = match (block.kind, next.kind) {
            (Kind::Item(1), Kind::Item(2..) | Kind::Wrapped) => {
                let is_idiom = next.kind != Kind::Wrapped && !block.text.ends_with(':');
                block.bold > 0 || word_count(&block.text) < if is_idiom { 8 } else { 5 }
            }
            (Kind::Row(_) | Kind::Heading(_), _) | (_, Kind::Heading(_)) => false,
            (Kind::Item(_), kind) => block.bold > 0 && kind == Kind::Paragraph,
            _ => block.bold > 0 && !next.is_all_bold(),
        };
        if heads && !block.has_clue {
            blocks[index - 1].kind = Kind::Heading(TERM_LEVEL);
        }
    }
}

/// A beginning that recurs says what follows, as `Meaning:` and `Example` do, in whatever language.
fn mark_labels(blocks: &mut [Block]) {
    let mut counts = HashMap::new();
    for block in blocks.iter().filter(|it| it.level() > 0 || it.has_clue) {
        *counts.entry(block.answer.as_deref()).or_insert(0) += 1;
    }
    // A name that is known as a heading need only stand twice.
    let is_label = |text: &str, count| count > 2 || count == 2 && kind_of(text).is_some();
    let labels = counts
        .into_iter()
        .filter_map(|(text, count)| text.filter(|it| is_label(it, count)));
    let labels: HashSet<_> = labels.map(String::from).collect();
    for block in blocks {
        block.is_label = block.answer.as_ref().is_some_and(|it| labels.contains(it));
    }
}

/// How much of a list the blocks hold. A bare word may be a translation, so it counts half.
fn entries(blocks: &[Block]) -> usize {
    /// A line of more words is a definition, even if it has a colon or a dash near its start.
    const MAX_ENTRY_WORDS: usize = 11;
    let is_short = |it: &Block| it.has_clue && word_count(&it.text) <= MAX_ENTRY_WORDS;
    let weight = |block: &Block| match (block.kind, block.answer.as_deref().map(kind_of)) {
        (Kind::Row(_), _) => 1,
        (Kind::Item(2..), _) if block.kind != blocks[0].kind => 0,
        (_, Some(None)) if !block.is_label && !is_aside(block.text.trim()) => {
            1 + usize::from(block.bold > 0 || is_short(block))
        }
        _ => 0,
    };
    // The further lines of prose are prose too.
    let paragraphs = blocks.chunk_by(|above, next| next.wraps(above.line));
    let listed = paragraphs.filter(|lines| lines[0].answer.is_some());
    listed.flatten().map(weight).sum()
}

/// The entry of a heading that has a definition below it, and not a list.
fn term(section: &[Block]) -> Option<Draft> {
    let (answer, body) = (section[0].answer.as_deref()?, &section[1..]);
    // Prose or a labelled line may be followed by details, such as related terms.
    let allowed = match body.first()?.is_label {
        _ if entries(&body[..1]) > 0 || answer.contains(' ') && sounds_like_title(answer) => 1,
        true => 12,
        false => 4,
    };
    let lines = (entries(body) <= allowed).then(|| definition(body))??;
    let text = Vec::from_iter(lines.iter().map(|line| line.text.trim())).join(" ");
    let clue = label(&text).filter(|it| it.0 == Label::Clue);
    let mut draft = Draft::new(section[0].line, answer, clue.map_or(&text, |it| it.1), "");
    draft.last = lines.last()?.line;
    Some(draft)
}

/// The lines that are labelled as the definition, or else the first paragraph with no label.
fn definition(body: &[Block]) -> Option<&[Block]> {
    let goes_on = |above: &Block, next: &Block| next.wraps(above.line) && !next.is_label;
    let (mut under, mut ranked) = (None, Vec::new());
    for lines in body.chunk_by(|above, next| above.level() == 0 && goes_on(above, next)) {
        let (first, text) = (&lines[0], lines[0].text.trim());
        let leads_into_list = text.ends_with(':') && word_count(text) < 5;
        match (first.kind, label(text).map(|it| it.0).or(under)) {
            (Kind::Heading(_), _) => under = first.answer.as_deref().and_then(kind_of),
            (Kind::Row(_), _) | (_, Some(Label::Other | Label::Note)) => {}
            _ if (is_aside(text) || leads_into_list) && lines.len() == 1 => {}
            _ if !lines
                .iter()
                .any(|it| it.text.contains(char::is_alphanumeric)) => {}
            (_, label) => ranked.push(((label != Some(Label::Clue), first.is_label), lines)),
        }
    }
    Some(ranked.into_iter().min_by_key(|(rank, _)| *rank)?.1)
}

/// The kind of label that a text begins with, and the rest.
fn label(text: &str) -> Option<(Label, &str)> {
    let (label, rest) = text.split_once([':', '：'])?;
    Some((kind_of(label)?, rest))
}
