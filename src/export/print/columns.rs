//! Sets lists in columns, and shares their lines out among columns and pages.

use super::page::{Anchor, BLACK, Page, Rule, Text};
use super::paragraph::Paragraph;

// Lengths in ems of the text.
/// Roomy enough for the stacked marks of Indic and Southeast Asian scripts.
pub const LINE_HEIGHT: f32 = 1.35;
const ITEM_GAP: f32 = 0.35;
const HEADING_GAP: f32 = 1.1;
const HEADING_SIZE: f32 = 1.1;
const HEADING_HEIGHT: f32 = 1.65;
const NUMBER_GAP: f32 = 0.6;

/// An item, or a list of words, of up to this many lines is never split between two columns.
const UNSPLIT_LINES: usize = 8;

/// A heading and its items, shaped.
pub struct List {
    pub heading: Paragraph,
    pub items: Vec<Item>,
}

pub struct Item {
    pub number: Option<Paragraph>,
    pub text: Paragraph,
}

/// The width in ems that the widest heading or item of `lists` takes on one line.
pub fn widest(lists: &[List]) -> f32 {
    let indent = indent(lists);
    let headings = lists.iter().map(|list| list.heading.width() * HEADING_SIZE);
    let items = lists
        .iter()
        .flat_map(|list| &list.items)
        .map(|item| indent + item.text.width());
    headings.chain(items).fold(0.0, f32::max)
}

/// The share of the items of `lists` that take one line in a column that is `ems` wide.
pub fn share_on_one_line(lists: &[List], ems: f32) -> f32 {
    let room = ems - indent(lists);
    let items = lists.iter().flat_map(|list| &list.items);
    let short = items.clone().filter(|item| item.text.width() <= room);
    short.count() as f32 / items.count().max(1) as f32
}

/// The room in ems for the numbers, which hang to the left of the text.
fn indent(lists: &[List]) -> f32 {
    let numbers = lists
        .iter()
        .flat_map(|list| &list.items)
        .filter_map(|item| item.number.as_ref());
    numbers
        .map(|number| number.width() + NUMBER_GAP)
        .fold(0.0, f32::max)
}

/// One line of a column.
pub struct Row {
    line: Paragraph,
    number: Option<Paragraph>,
    size: f32,
    indent: f32,
    /// Left out at the top of a column.
    gap_above: f32,
    height: f32,
    is_heading: bool,
    underlined: bool,
    /// Whether a column may end after this row.
    may_end_column: bool,
}

/// Breaks `lists` into the rows of columns that are `width` wide.
pub fn rows(lists: &[List], width: f32, size: f32) -> Vec<Row> {
    let indent = indent(lists) * size;
    let mut rows = Vec::new();
    for list in lists {
        let start = rows.len();
        rows.extend(heading_rows(&list.heading, width, size));
        rows.extend(
            list.items
                .iter()
                .flat_map(|item| item_rows(item, indent, width, size)),
        );
        // Without numbers, only the heading above a word tells which list it is in.
        if let [above @ .., _] = &mut rows[start..]
            && indent == 0.0
            && above.len() < UNSPLIT_LINES
        {
            above.iter_mut().for_each(|row| row.may_end_column = false);
        }
    }
    rows
}

/// The rows of a list whose heading spans all of its columns: first the heading's, then the rest.
pub fn rows_under_heading(list: &List, span: f32, width: f32, size: f32) -> [Vec<Row>; 2] {
    let items = list
        .items
        .iter()
        .flat_map(|item| item_rows(item, 0.0, width, size));
    [
        heading_rows(&list.heading, span, size).collect(),
        items.collect(),
    ]
}

fn heading_rows(heading: &Paragraph, width: f32, size: f32) -> impl Iterator<Item = Row> {
    let lines = heading.wrap(width / (size * HEADING_SIZE));
    let count = lines.len();
    lines.into_iter().enumerate().map(move |(place, line)| Row {
        line,
        number: None,
        size: size * HEADING_SIZE,
        indent: 0.0,
        gap_above: if place == 0 { size * HEADING_GAP } else { 0.0 },
        height: size * HEADING_HEIGHT,
        is_heading: true,
        underlined: place + 1 == count,
        may_end_column: false,
    })
}

fn item_rows(item: &Item, indent: f32, width: f32, size: f32) -> impl Iterator<Item = Row> {
    let lines = item.text.wrap((width - indent) / size);
    let count = lines.len();
    lines.into_iter().enumerate().map(move |(place, line)| Row {
        line,
        number: item.number.clone().filter(|_| place == 0),
        size,
        indent,
        gap_above: if place == 0 { size * ITEM_GAP } else { 0.0 },
        height: size * LINE_HEIGHT,
        is_heading: false,
        underlined: false,
        may_end_column: place + 1 == count || count > UNSPLIT_LINES,
    })
}

pub fn height(column: &[Row]) -> f32 {
    let with_gaps: f32 = column.iter().map(|row| row.gap_above + row.height).sum();
    with_gaps - column.first().map_or(0.0, |row| row.gap_above)
}

/// Takes from the front of `rows` what fits in `count` columns of height `room`. If that is all of
/// them, each list gets a column if the numbers match, and else the columns are evened out.
pub fn share_out(rows: &[Row], count: usize, room: f32) -> Vec<&[Row]> {
    let holds_all =
        |columns: &[&[Row]]| columns.iter().map(|column| column.len()).sum::<usize>() == rows.len();
    let full = fill(rows, count, room);
    if !holds_all(&full) {
        return full;
    }
    let by_list: Vec<&[Row]> = rows
        .chunk_by(|above, below| above.is_heading || !below.is_heading)
        .collect();
    if by_list.len() == count && by_list.iter().all(|list| height(list) <= room) {
        return by_list;
    }
    let (mut too_short, mut enough) = (0.0, room.min(height(rows) + 1.0));
    while enough - too_short > 1.0 {
        let middle = f32::midpoint(too_short, enough);
        if holds_all(&fill(rows, count, middle)) {
            enough = middle;
        } else {
            too_short = middle;
        }
    }
    fill(rows, count, enough)
}

fn fill(mut rows: &[Row], count: usize, room: f32) -> Vec<&[Row]> {
    let mut next_column = || {
        let (column, rest) = rows.split_at(fitting(rows, room));
        rows = rest;
        column
    };
    (0..count).map(|_| next_column()).collect()
}

/// How many of `rows` go in a column of height `room`.
fn fitting(rows: &[Row], room: f32) -> usize {
    let mut used = -rows.first().map_or(0.0, |row| row.gap_above);
    let mut fitting = 0;
    for (place, row) in rows.iter().enumerate() {
        used += row.gap_above + row.height;
        if used > room {
            break;
        }
        // A heading that runs on and on must be split like anything else.
        if row.may_end_column || place + 1 == rows.len() || place - fitting > UNSPLIT_LINES {
            fitting = place + 1;
        }
    }
    fitting
}

pub fn draw(page: &mut Page, column: &[Row], left: f32, top: f32, width: f32) {
    let mut y = top - column.first().map_or(0.0, |row| row.gap_above);
    for row in column {
        y += row.gap_above;
        let text = |line: &Paragraph, x, anchor| Text {
            line: line.clone(),
            x,
            anchor,
            baseline: y + row.size,
            size: row.size,
            grey: BLACK,
        };
        let start = left + row.indent;
        page.texts.extend(
            row.number
                .iter()
                .map(|number| text(number, start - NUMBER_GAP * row.size, Anchor::Right)),
        );
        page.texts.push(text(&row.line, start, Anchor::Left));
        y += row.height;
        if row.underlined {
            page.rules.push(Rule {
                left,
                right: left + width,
                y,
            });
        }
    }
}
