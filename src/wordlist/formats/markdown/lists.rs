//! Tables and lists, without the prose between them.

use super::blocks::{Block, JOINTS, Kind, TERM_LEVEL};
use crate::wordlist::entry::Drafts;
use crate::wordlist::guess::{self, Line};
use crate::wordlist::message::quote;
use crate::wordlist::names::kind_of;
use crate::wordlist::row::Row;
use crate::wordlist::{Column, Notes, Options};

/// Beside tables with so many times as many rows, a list is only notes on them.
const ROWS_TO_ITEMS: usize = 4;

pub fn read(blocks: Vec<Block>, options: &Options, notes: &mut Notes) -> Drafts {
    let mut tables: Vec<Vec<Row>> = Vec::new();
    let (mut items, mut paragraphs): (Vec<Block>, Vec<Block>) = (Vec::new(), Vec::new());
    let mut in_item = false;
    for block in blocks {
        let goes_on =
            in_item && matches!(block.kind, Kind::Wrapped) && block.term == 0 && !block.has_clue();
        in_item = matches!(block.kind, Kind::Item(_))
            || block.level().is_none() && block.term > 0
            || in_item && matches!(block.kind, Kind::Wrapped);
        match (block.kind, tables.last_mut(), items.last_mut()) {
            (Kind::Table(rows), Some(last), _) if last[0].texts().eq(rows[0].texts()) => {
                last.extend(rows.into_iter().skip(1))
            }
            (Kind::Table(rows), ..) => tables.push(rows),
            (Kind::Heading(TERM_LEVEL), ..) => {
                let cause = format!("left out {} as a heading", quote(&block.text));
                notes.warn_at(block.line, cause);
            }
            (Kind::Heading(_), ..) => {}
            (_, _, Some(item)) if goes_on => item.text.extend([" ", block.text.trim()]),
            (kind, ..) if in_item => items.push(Block { kind, ..block }),
            (kind, ..) => paragraphs.push(Block { kind, ..block }),
        }
    }
    let entries = |blocks: &[Block]| blocks.iter().filter_map(Block::answer).count();
    let rows: usize = tables.iter().map(Vec::len).sum();
    let with_items =
        rows == 0 || entries(&items) * 2 > items.len() && items.len() * ROWS_TO_ITEMS > rows;
    let with_paragraphs = rows + items.len() <= entries(&paragraphs);
    let mut texts: Vec<(usize, String)> = Vec::new();
    for (blocks, wanted) in [(items, with_items), (paragraphs, with_paragraphs)] {
        for block in blocks {
            let prose = || format!("left out {} as prose", quote(&block.text));
            match wanted {
                true => texts.push((block.line, as_line(&block))),
                false => notes.warn_at(block.line, prose()),
            }
        }
    }
    texts.sort_unstable();
    let mut drafts = Vec::new();
    let is_only_list = tables.len() == 1 && texts.is_empty();
    for rows in tables {
        match read_table(rows, options.clone(), notes) {
            Err(mut fault) if !is_only_list => {
                fault.cause.insert_str(0, "left out a table: ");
                notes.warn(fault);
            }
            read => drafts.extend(read?),
        }
    }
    if !texts.is_empty() {
        let lines = Vec::from_iter(texts.iter().map(|(number, text)| Line::new(*number, text)));
        let lines = guess::content(&lines, options, notes);
        drafts.extend(guess::read_lines(lines, options, notes)?);
    }
    drafts.sort_by_key(|draft| draft.line);
    Ok(drafts)
}

fn read_table(mut rows: Vec<Row>, mut options: Options, notes: &mut Notes) -> Drafts {
    options.skip = Some(0);
    // A script may count the empty field before the first `|`.
    if let Some(roles) = &mut options.columns
        && (roles.len() == rows[0].cells.len() + 1 && roles[0] == Column::Skip)
    {
        roles.remove(0);
    }
    let (first, line) = (&rows[0], rows[0].line);
    let headed = guess::may_be_header(first) || first.texts().any(|text| kind_of(text).is_some());
    rows.retain(|row| row.filled() > 0 || row.line == line);
    guess::read_rows(rows, headed, &options, notes)
}

/// The line of a block, with a tab after a term in bold and after any `(note)` on it.
fn as_line(block: &Block) -> String {
    let (term, rest) = block.text.split_at(block.term);
    let (term, rest) = (term.trim_end_matches(JOINTS), rest.trim_start());
    let (note, clue) = match rest.split_once(')') {
        _ if term.is_empty() => return block.text.clone(),
        Some((note, after)) if note.starts_with('(') && after.trim_start().starts_with(JOINTS) => {
            (&rest[..=note.len()], after)
        }
        _ => ("", rest),
    };
    format!("{term} {note}\t{}", clue.trim_start_matches(JOINTS))
}
