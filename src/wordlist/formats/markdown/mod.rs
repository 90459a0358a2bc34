//! Markdown: terms as headings, tables, or lists, with prose between them.

mod blocks;
mod glossary;

use crate::wordlist::names::kind_of;
use crate::wordlist::shape::{Case, case_of};
use crate::wordlist::{Column, Draft, Drafts, Error, Notes, Options, Row, Setting, guess};
use blocks::{Block, JOINTS, Kind, TERM_LEVEL, blocks};

/// In any list, `#` begins a comment and `-` is a bullet, so it takes more than those.
pub fn is_meant(text: &str, options: &Options) -> bool {
    /// Among more lines than this to each, a few that begin in bold are no sign of Markdown.
    const LINES_TO_TERMS: usize = 8;
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let rule = regex!(r"^[-|: ]*(--|\|-\|)[-|: ]*$");
    let is_rule = |line: &str| line.contains('|') && rule.is_match(line);
    let is_bold =
        |line: &&str| line.contains("**") && regex!(r"^([-+ .\d]|\* )*\*\*").is_match(line);
    let bold = lines().filter(is_bold).count();
    let is_glossary = || blocks(text).is_ok_and(|blocks| glossary::terms(&blocks).is_some());
    options.is_named(&["md", "markdown"])
        || lines().any(is_rule)
        || bold > 1
            && bold * LINES_TO_TERMS >= lines().count()
            && !options.is_named(&["csv", "tsv"])
        || (text.contains("## ") || text.contains("\n: ")) && is_glossary()
}

pub fn read(text: &str, options: &Options, notes: &mut Notes) -> Drafts {
    if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, it)| it.contains('\x1b')) {
        let cause =
            "holds a terminal's colour code, which can hide a bullet or shift a table's row";
        notes.warn(Error::at(line, cause));
    }
    let mut blocks = blocks(text)?;
    blocks.retain(|block| block.line > options.skip.unwrap_or(0));
    let terms = glossary::terms(&blocks);
    let term_kind = terms.as_ref().map(|terms| terms[0].0.kind);
    if let Some(first) = blocks.first().filter(|it| Some(it.kind) != term_kind)
        && first.kind == Kind::Heading(1)
    {
        notes.set_title(&first.text);
    }
    let Some(terms) = terms else {
        return read_lists(blocks, options, notes);
    };
    let mut drafts = Vec::new();
    for (heading, definition) in terms {
        let answer = heading.answer().unwrap_or_default();
        match definition {
            Some(clue) => drafts.push(Draft::new(heading.line, answer, &clue, "")),
            None => notes.left_out(heading.line, answer, "since it has no definition"),
        }
    }
    Ok(drafts)
}

/// Tables and lists, without the prose between them.
fn read_lists(blocks: Vec<Block>, options: &Options, notes: &mut Notes) -> Drafts {
    /// Beside tables with so many times as many rows, a list is only notes on them.
    const ROWS_TO_ITEMS: usize = 4;
    let mut tables: Vec<Vec<Row>> = Vec::new();
    let (mut items, mut paragraphs, mut in_item) = (Vec::<Block>::new(), Vec::new(), false);
    for mut block in blocks {
        let is_wrapped = in_item && block.kind == Kind::Wrapped;
        let has_term =
            block.term > 0 && block.table.is_empty() && !matches!(block.kind, Kind::Heading(_));
        in_item = is_wrapped || has_term || matches!(block.kind, Kind::Item(_));
        let header = block.table.first().map(Row::joined);
        match (block.kind, tables.last_mut(), items.last_mut()) {
            (_, Some(last), _) if header == Some(last[0].joined()) => {
                last.extend(block.table.drain(1..))
            }
            _ if !block.table.is_empty() => tables.push(block.table),
            (Kind::Heading(TERM_LEVEL), ..) => {
                notes.left_out(block.line, &block.text, "as a heading")
            }
            (Kind::Heading(_), ..) => {}
            // What is listed below a whole entry only adds to it.
            (Kind::Item(depth), _, Some(above))
                if matches!(above.kind, Kind::Item(it) if it < depth) && above.has_clue() =>
            {
                notes.left_out(block.line, &block.text, "as an example or remark");
            }
            (.., Some(item)) if is_wrapped && block.term == 0 && !block.has_clue() => {
                item.text.extend([" ", block.text.trim()]);
            }
            _ if in_item => items.push(block),
            _ => paragraphs.push(block),
        }
    }
    let entries = |blocks: &[Block]| blocks.iter().filter_map(Block::answer).count();
    let (rows, listed) = (tables.iter().map(Vec::len).sum::<usize>(), items.len());
    let with_items = rows == 0 || entries(&items) * 2 > listed && listed * ROWS_TO_ITEMS > rows;
    let with_paragraphs = rows + listed <= entries(&paragraphs);
    let mut texts = Vec::new();
    for (blocks, wanted) in [(items, with_items), (paragraphs, with_paragraphs)] {
        blocks.iter().for_each(|block| match wanted {
            true => texts.push((block.line, as_line(block))),
            false => notes.left_out(block.line, &block.text, "as prose"),
        });
    }
    texts.sort_unstable();
    let (mut drafts, is_only_list) = (Vec::new(), tables.len() == 1 && texts.is_empty());
    for rows in tables {
        match read_table(rows, options, notes) {
            Err(mut fault) if !is_only_list => {
                fault.cause.insert_str(0, "left out a table: ");
                notes.warn(fault);
            }
            read => drafts.extend(read?),
        }
    }
    if !texts.is_empty() {
        // A block of code holds several lines.
        let lines = texts.iter().flat_map(|(at, it)| (*at..).zip(it.lines()));
        let lines = guess::content(lines, options, notes);
        drafts.extend(guess::read_lines(lines, options, notes)?);
    }
    drafts.sort_by_key(|draft| draft.line);
    Ok(drafts)
}

fn read_table(mut rows: Vec<Row>, options: &Options, notes: &mut Notes) -> Drafts {
    let (first, line) = (&rows[0], rows[0].line);
    let is_named = first.texts().any(|text| kind_of(text).is_some());
    // Every table must have a header, so some put their first entry there, in small letters.
    let is_small = case_of(&first.joined()) == Case::Lower;
    let headed = is_named || guess::may_be_header(first);
    if headed && !is_named && is_small && options.header.is_none() {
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
    rows.retain(|row| row.filled() > 0 || row.line == line);
    guess::read_rows(&rows, &options, notes)
}

/// The line of a block, with a tab after a term in bold and after any `(note)` on it.
fn as_line(block: &Block) -> String {
    let (term, rest) = block.text.split_at(block.term);
    let noted = regex!(r"^\s*(\([^)]*\))\s*[-:：–—=→.,]").captures(rest);
    let noted = noted.and_then(|groups| groups.get(1));
    let (note, clue) = rest.split_at(noted.map_or(0, |note| note.end()));
    match term.trim_end_matches(JOINTS) {
        "" => block.text.clone(),
        term => format!("{term}{note}\t{}", clue.trim_start_matches(JOINTS)),
    }
}
