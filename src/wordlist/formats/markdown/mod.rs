//! Markdown: terms as headings, tables, or lists, with prose between them.

mod blocks;

use std::collections::HashMap;

use crate::wordlist::entry::Draft;
use crate::wordlist::guess::{self, Line, likely_answer};
use crate::wordlist::message::quote;
use crate::wordlist::names::{Kind as Named, kind_of};
use crate::wordlist::row::Row;
use crate::wordlist::shape::{share, split_aside, word_count};
use crate::wordlist::{Column, Error, Notes, Options, source};
use blocks::{Block, Kind, blocks};

/// The level of a term that is a line in bold, or heads a definition list: below every heading.
const TERM_LEVEL: usize = 7;
/// Each may cost the parser a node.
const MARKS: &[char] = &['|', '*', '_', '[', '>', '<', '`', '-'];
/// What may stand between a term and its definition.
const JOINTS: [char; 10] = [' ', ':', '：', '-', '–', '—', '=', '→', '.', ','];

/// In any list, `#` begins a comment and `-` is a bullet, so it takes more than those.
pub fn is_meant(text: &str, options: &Options) -> bool {
    let is_rule = |line: &str| {
        line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
    };
    let is_bold = |line: &str| {
        line.trim_start_matches(|c: char| "-+ .".contains(c) || c.is_ascii_digit())
            .starts_with("**")
            && line.contains(char::is_alphabetic)
            || line.starts_with("* **")
    };
    let is_subheading =
        |line: &str| line.starts_with("##") && line.trim_start_matches('#').starts_with(' ');
    options.is_named(&["md", "markdown"])
        || text.lines().any(|line| is_rule(line) || is_bold(line))
        || (text.lines().any(is_subheading) || text.contains("\n: "))
            && source::check_length(text, MARKS).is_ok()
            && term_level(&outline(text)).is_some()
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    source::check_length(text, MARKS)?;
    let mut blocks = outline(text);
    blocks.retain(|block| block.line > options.skip.unwrap_or(0));
    let level = term_level(&blocks);
    if let Some(title) = blocks
        .first()
        .filter(|first| matches!(first.kind, Kind::Heading(1)) && level != Some(1))
    {
        notes.set_title(&title.text);
    }
    match level {
        Some(level) => Ok(sections(&blocks, level)
            .filter_map(|(term, body)| defined_term(term, body, notes))
            .collect()),
        None => read_lists(blocks, options, notes),
    }
}

/// The blocks, where a line in bold and an item with others inside it count as headings.
fn outline(text: &str) -> Vec<Block> {
    let mut blocks = blocks(text);
    for index in 0..blocks.len() {
        let (block, next) = (&blocks[index], blocks.get(index + 1));
        let is_term = block.term > 0
            && split_aside(block.text.trim_end_matches(JOINTS)).0.len() <= block.term;
        let goes_on = next.is_some_and(|next| match (&block.kind, &next.kind) {
            (Kind::Item(depth), Kind::Item(inner)) => inner > depth,
            (Kind::Item(_), kind) => matches!(kind, Kind::Wrapped),
            (_, Kind::Heading(_)) => false,
            _ => next.term == 0 || next.term < next.text.len(),
        });
        let is_parent = matches!(block.kind, Kind::Item(1))
            && likely_answer(block.text.trim_end_matches(JOINTS)).is_some_and(|(_, clued)| !clued);
        if goes_on
            && (is_term && matches!(block.kind, Kind::Paragraph | Kind::Item(1)) || is_parent)
        {
            blocks[index].kind = Kind::Heading(TERM_LEVEL);
        }
    }
    blocks
}

/// The headings of a level, each with what stands below it.
fn sections(blocks: &[Block], level: usize) -> impl Iterator<Item = (&Block, &[Block])> {
    let runs = blocks
        .chunk_by(move |_, next| !matches!(next.kind, Kind::Heading(other) if other <= level));
    runs.filter_map(|run| run.split_first())
        .filter(move |(head, _)| matches!(head.kind, Kind::Heading(other) if other == level))
}

/// The level at which most headings are terms with a definition, and not names of lists.
fn term_level(blocks: &[Block]) -> Option<usize> {
    // What recurs from term to term, as `Meaning:` does, is a label and no answer.
    let mut uses: HashMap<&str, usize> = HashMap::new();
    blocks
        .iter()
        .filter_map(entry_answer)
        .for_each(|answer| *uses.entry(answer).or_default() += 1);
    let is_entry = |block: &Block| {
        entry_answer(block).is_some_and(|answer| uses[answer] == 1 && kind_of(answer).is_none())
    };
    let entries = |body: &[Block]| -> usize {
        body.iter()
            .map(|block| match &block.kind {
                Kind::Table(rows) => rows.len(),
                _ if !is_entry(block) => 0,
                // A bare word may be a translation, but a word with its clue is an entry.
                Kind::Heading(_) => 1,
                _ => {
                    1 + usize::from(
                        block.term > 0
                            || likely_answer(&block.text).is_some_and(|(_, clued)| clued)
                                && word_count(&block.text) < 12,
                    )
                }
            })
            .sum()
    };
    let defines = |(term, body): (&Block, &[Block])| {
        let starts_in_prose = body.first().is_some_and(|first| {
            matches!(first.kind, Kind::Paragraph | Kind::Wrapped) && !is_entry(first)
        });
        is_entry(term) && !body.is_empty() && entries(body) <= if starts_in_prose { 2 } else { 1 }
    };
    let terms = |level: usize| {
        sections(blocks, level)
            .filter(|&section| defines(section))
            .count()
    };
    let level = (1..=TERM_LEVEL).rev().max_by_key(|&level| terms(level))?;
    let others: usize = sections(blocks, level)
        .filter(|&section| !defines(section))
        .map(|(_, body)| entries(body))
        .sum();
    (terms(level) > 1 && terms(level) * 2 > others && share(sections(blocks, level), defines) > 0.5)
        .then_some(level)
}

/// The answer of a block that reads as an entry, and not as prose.
fn entry_answer(block: &Block) -> Option<&str> {
    match block.kind {
        Kind::Heading(_) => Some(without_number(&block.text)),
        _ if block.term > 0 => Some(block.text[..block.term].trim_matches(JOINTS)),
        _ => likely_answer(block.text.trim()).map(|(answer, _)| answer),
    }
}

fn without_number(heading: &str) -> &str {
    guess::after_number(heading)
        .unwrap_or(heading)
        .trim()
        .trim_end_matches([':', '：'])
}

/// A term's clue is what is labelled as its definition, or else its first paragraph.
fn defined_term(term: &Block, body: &[Block], notes: &mut Notes) -> Option<Draft> {
    let paragraphs: Vec<&[Block]> = body
        .chunk_by(|_, next| matches!(next.kind, Kind::Wrapped) && next.term == 0)
        .collect();
    let text_of = |lines: &[Block]| {
        lines
            .iter()
            .map(|block| block.text.trim())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let labelled = |kind: Named, text: &str| {
        let (label, rest) = text.split_once([':', '：'])?;
        (kind_of(label) == Some(kind)).then(|| rest.trim().to_owned())
    };
    let texts = || {
        paragraphs
            .iter()
            .filter(|lines| !matches!(lines[0].kind, Kind::Heading(..TERM_LEVEL) | Kind::Table(_)))
            .map(|lines| text_of(lines))
    };
    let is_clue = |text: &String| {
        !text.is_empty()
            && !text.ends_with(':')
            && [Named::Other, Named::Note]
                .iter()
                .all(|&kind| labelled(kind, text).is_none())
    };
    let defined =
        texts().find_map(|text| labelled(Named::Clue, &text).filter(|rest| !rest.is_empty()));
    let Some(clue) = defined.or_else(|| texts().find(is_clue)) else {
        notes.warn_at(
            term.line,
            format!("left out {}, which has no definition", quote(&term.text)),
        );
        return None;
    };
    Some(Draft::new(term.line, without_number(&term.text), &clue, ""))
}

/// Reads the tables, and the lines that are entries.
fn read_lists(
    blocks: Vec<Block>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    let mut tables: Vec<Vec<Row>> = Vec::new();
    let (mut items, mut paragraphs): (Vec<Block>, Vec<Block>) = (Vec::new(), Vec::new());
    let mut in_item = false;
    for block in blocks {
        match block.kind {
            Kind::Table(rows) => match tables.last_mut() {
                Some(last) if last[0].texts().eq(rows[0].texts()) => {
                    last.extend(rows.into_iter().skip(1))
                }
                _ => tables.push(rows),
            },
            Kind::Heading(_) => in_item = false,
            Kind::Wrapped if in_item && block.term == 0 => items
                .last_mut()
                .into_iter()
                .for_each(|item| item.text.extend([" ", block.text.trim()])),
            _ => {
                in_item = matches!(block.kind, Kind::Item(_)) || block.term > 0;
                if in_item {
                    items.push(block)
                } else {
                    paragraphs.push(block)
                }
            }
        }
    }
    let like_entries = |blocks: &[Block]| {
        blocks
            .iter()
            .filter(|block| entry_answer(block).is_some())
            .count()
    };
    let rows: usize = tables.iter().map(Vec::len).sum();
    let with_items = rows == 0 || like_entries(&items) * 2 > items.len() && items.len() * 4 > rows;
    let with_paragraphs =
        rows + items.len() <= like_entries(&paragraphs) || rows + items.len() == 0;
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (blocks, wanted) in [(items, with_items), (paragraphs, with_paragraphs)] {
        for block in blocks {
            match wanted {
                true => lines.push((block.line, as_line(&block))),
                false => notes.warn_at(
                    block.line,
                    format!("left out {} as prose", quote(&block.text)),
                ),
            }
        }
    }
    lines.sort_by_key(|&(number, _)| number);
    let lines: Vec<Line> = lines
        .iter()
        .map(|(number, text)| Line::new(*number, text))
        .collect();
    let mut drafts = Vec::new();
    for mut rows in tables {
        let mut options = Options {
            skip: Some(0),
            ..options.clone()
        };
        // A script may count the empty field before the first `|`.
        if let Some(roles) = options
            .columns
            .as_mut()
            .filter(|roles| roles.len() == rows[0].cells.len() + 1 && roles[0] == Column::Skip)
        {
            roles.remove(0);
        }
        let headed =
            guess::may_be_header(&rows[0]) || rows[0].texts().any(|text| kind_of(text).is_some());
        let body = rows.split_off(1).into_iter().filter(|row| row.filled() > 0);
        rows.extend(body);
        drafts.extend(guess::read_rows(rows, headed, &options, notes)?);
    }
    if !lines.is_empty() {
        drafts.extend(guess::read_lines(
            guess::content(&lines, options, notes),
            options,
            notes,
        )?);
    }
    drafts.sort_by_key(|draft| draft.line);
    Ok(drafts)
}

/// The line of a block, with a tab after a term in bold.
fn as_line(block: &Block) -> String {
    let (term, rest) = block.text.split_at(block.term);
    let noted = rest
        .trim_start()
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
        .filter(|(_, after)| after.trim_start().starts_with(JOINTS));
    match (term.trim_end_matches(JOINTS), noted) {
        ("", _) => block.text.clone(),
        (term, Some((note, rest))) => {
            format!("{term} ({note})\t{}", rest.trim_start_matches(JOINTS))
        }
        (term, None) => format!("{term}\t{}", rest.trim_start_matches(JOINTS)),
    }
}
