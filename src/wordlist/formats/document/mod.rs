//! Markdown and Word documents: terms as headings, tables, or lists, with prose between them.

mod blocks;
mod docx;
mod glossary;
pub mod markdown;

pub use blocks::{Outline, html_text};

use crate::wordlist::names::kind_of;
use crate::wordlist::shape::{Case, case_of, share};
use crate::wordlist::{Column, Drafts, Format, Notes, Options, Row, Setting, guess};
use blocks::{Block, Kind, TERM_LEVEL};

pub fn read(outline: Outline, format: Format, options: &Options, notes: &mut Notes) -> Drafts {
    let mut blocks = outline.blocks();
    blocks.retain(|block| block.line > options.skip.unwrap_or(0));
    blocks.iter().for_each(|it| notes.saw(it.line, &it.text));
    let top = blocks.first().map(|block| block.line);
    let mut drafts = glossary::take_terms(&mut blocks);
    for heading in blocks.iter().filter(|block| block.level() > 0) {
        let is_title = Some(heading.line) == top && matches!(heading.level(), 1 | TERM_LEVEL);
        if is_title || heading.level() < TERM_LEVEL {
            notes.set_aside(heading.line, is_title.then_some(&heading.text));
        }
    }
    let rows = Vec::from_iter(blocks.extract_if(.., |it| matches!(it.kind, Kind::Row(_))));
    let lines = list_lines(blocks, drafts.len() + rows.len());
    let tables = Vec::from_iter(rows.chunk_by(|above, next| above.kind == next.kind));
    let is_only_list = tables.len() == 1 && lines.is_empty() && drafts.is_empty();
    // Tables with the same header are one, so that a short one is read like the rest.
    for parts in tables.chunk_by(|above, next| above[0].text == next[0].text) {
        match read_table(&parts.concat(), format, options, notes) {
            // Its rows are then accounted for as unused.
            Err(_) if !is_only_list => {}
            read => drafts.extend(read?),
        }
    }
    if !lines.is_empty() {
        drafts.extend(guess::read_lines(lines, options, notes)?);
    }
    drafts.sort_by_key(|draft| draft.line);
    Ok(drafts)
}

/// The items and the paragraphs that are a list, in a document that has so many `others` entries.
fn list_lines(blocks: Vec<Block>, others: usize) -> Vec<Row> {
    /// Beside so many times as many entries, a list is only notes on them.
    const ENTRIES_TO_NOTES: usize = 4;
    let mut lines = Vec::<(Block, Row)>::new();
    let most_have_clues = share(blocks.iter().filter(|it| it.is_item()), |it| it.has_clue) > 0.5;
    // Among entries with clues, a section with none is one of references or the like.
    let sections = blocks.chunk_by(|_, next| next.level() == 0);
    let sections = sections.filter(|it| !most_have_clues || it.iter().any(|it| it.has_clue));
    for block in sections.flatten().filter(|it| it.level() == 0).cloned() {
        let adds_to = |above: &Block| above.is_item() && (above.bold > 0 || !block.has_clue);
        match (lines.last_mut(), block.kind) {
            // What is listed below a whole entry only adds to it.
            (Some((above, _)), Kind::Item(2..)) if above.kind < block.kind && above.has_clue => {}
            (Some((above, _)), Kind::Wrapped) if above.has_clue && block.is_label => {}
            (Some((above, row)), _) if block.wraps(row.last) && adds_to(above) => {
                row.cells[0].raw.extend([" ", block.text.trim()]);
                row.last = block.line;
            }
            _ => {
                let row = Row::of(block.line, [block.as_line()]).reaching(block.line);
                lines.push((block, row));
            }
        }
    }
    let is_entry = |it: &Block| it.has_clue || others == 0 && it.answer.is_some();
    let count = |test: &dyn Fn(&Block) -> bool| lines.iter().filter(|it| test(&it.0)).count();
    let items = count(&Block::is_item);
    let is_list = others == 0 || most_have_clues && items * ENTRIES_TO_NOTES >= others.min(20);
    let are_entries = others + items <= count(&|it| !it.is_item() && is_entry(it));
    // Among terms in bold, one may have been left plain.
    let in_bold = count(&|it| it.bold > 0 && it.kind == Kind::Paragraph) > 0;
    let is_named = |answer: &String| answer.split(' ').any(|word| kind_of(word).is_some());
    let is_like = |it: &Block| in_bold && it.has_clue && !it.answer.iter().any(is_named);
    lines.retain(|(it, _)| match it.is_item() {
        true => is_list && (others == 0 || it.has_clue),
        false => are_entries || is_list && is_like(it),
    });
    lines.into_iter().map(|(_, row)| row).collect()
}

fn read_table(blocks: &[Block], format: Format, options: &Options, notes: &mut Notes) -> Drafts {
    // A row in bold is a header, or a second row of it, or a heading.
    let is_rare = blocks.iter().filter(|it| it.is_all_bold()).count() * 2 <= blocks.len();
    let is_marked = |it: &Block| is_rare && it.is_all_bold();
    let is_kept = |it: &&Block| it.text == blocks[0].text || !is_marked(it);
    let row = |it: &Block| Row::of(it.line, it.text.split_terminator('\t'));
    let mut rows = Vec::from_iter(blocks.iter().filter(is_kept).map(row));
    rows.retain(|row| row.filled() > 0);
    let first = &row(&blocks[0]);
    // In Markdown every table has a header, so some put their first entry there, in small letters.
    let has_header = format == Format::Markdown || is_marked(&blocks[0]) && first.filled() > 1;
    if !has_header || first.filled() == 0 {
        return guess::read_cells(&rows, options, notes);
    }
    let is_named = first.texts().any(|text| kind_of(text).is_some());
    let headed = is_named || guess::may_be_header(first);
    if headed && !is_named && case_of(&first.joined()) == Case::Lower && options.header.is_none() {
        let guess = first.said("took", "for a header");
        notes.warn(guess.advise("if it is an entry", Setting::Header, "no"));
    }
    let mut options = options.for_table(headed);
    // A script may count the empty field before the first `|`.
    if let Some(roles) = &mut options.columns
        && (roles.len() == first.cells.len() + 1 && roles[0] == Column::Skip)
    {
        roles.remove(0);
    }
    guess::read_rows(&rows, &options, notes)
}
